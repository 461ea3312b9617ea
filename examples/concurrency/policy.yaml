version: 1
timeout: 10s
uncaught-exceptions: fail

threads:
  max: 4
