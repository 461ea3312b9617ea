# yaml-language-server: $schema=policy.schema.json
#
# For an exercise that runs commands. A child process is not supervised, so keep its arguments narrow.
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
