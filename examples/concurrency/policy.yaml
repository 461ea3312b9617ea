version: 1
timeout: 10s
uncaught-exceptions: fail
environment: deny

threads:
  max: 4
