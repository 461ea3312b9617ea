[10, 20, 12].findAll { it > 10 }.sum()
