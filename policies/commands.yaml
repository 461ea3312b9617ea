# yaml-language-server: $schema=policy.schema.json
#
# For an exercise that runs commands. The kernel holds each child to `files` and `network`, which grant nothing here.
# That takes Linux 6.12. On an older one, write `confine: best-effort` and keep the arguments narrow.
version: 1
commands:
  allow:
    - [echo, "**"] # any arguments
    - [sleep, "*"] # any one argument
    - [uname, -s] # exactly this
  executables: [/usr/bin, /bin]
  environment: [LANG]
  confine: true
environment:
  read: [HOME, LANG, PATH]
timeout: 10s
