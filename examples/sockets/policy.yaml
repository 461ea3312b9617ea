version: 1
timeout: 10s
uncaught-exceptions: fail
environment: deny

# It may serve this machine, and call nobody.
network:
  listen: ["localhost:*"]

threads:
  max: 1
