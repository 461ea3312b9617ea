# yaml-language-server: $schema=policy.schema.json
#
# For an exercise that runs commands. The kernel holds each child to `files` and `network`, which grant nothing here.
version: 1
commands:
  allow:
    - [echo, "**"] # any arguments
    - [sleep, "*"] # any one argument
    - [uname, -s] # exactly this
  executables: [/usr/bin, /bin]
  environment: [LANG]
environment:
  read: [HOME, LANG, PATH]
timeout: 10s
