# The students write the tests, so the tests are what is supervised.
supervise:
  locations: [target/test-classes]
timeout: 2s
