version: 1
timeout: 10s
uncaught-exceptions: fail
environment: deny

# Clearing the screen is denied, and fails no test.
harmless:
  commands:
    - [clear]
