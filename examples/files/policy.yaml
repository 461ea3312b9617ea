version: 1
timeout: 10s
uncaught-exceptions: fail
environment: deny

files:
  read: [data]
  write: [target/reports]
  deny: [data/expected.txt]
