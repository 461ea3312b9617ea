# The submission is supervised, since it is the build's main output. What is not listed here is denied.
version: 1
files:
  read: [data]
timeout: 2s
