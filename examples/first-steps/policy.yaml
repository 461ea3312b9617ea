supervise:
  packages: [de.student]
commands:
  allow:
    - [echo, hello]
