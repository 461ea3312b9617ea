# yaml-language-server: $schema=policy.schema.json
#
# For an exercise that only computes. The build's main output is supervised.
# An empty file says the same, but for `environment`.
version: 1
commands: deny
environment: deny
files: deny
network: deny
threads: deny
exit: deny
native-code: deny
reflection: deny
