version: 1
timeout: 10s
uncaught-exceptions: fail
environment: deny

# The database is in memory, so no rule is needed. What H2 does for the submission is held to this policy too.
