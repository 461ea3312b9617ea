'touch touched.txt'.execute().waitFor()
