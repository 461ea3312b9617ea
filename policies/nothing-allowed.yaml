# yaml-language-server: $schema=policy.schema.json
#
# For an exercise that only computes. The build's main output is supervised.
# An empty file says the same, since what is left out is denied.
version: 1
commands: deny
files: deny
network: deny
threads: deny
exit: deny
native-code: deny
reflection: deny
