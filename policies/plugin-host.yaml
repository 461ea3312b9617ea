# yaml-language-server: $schema=policy.schema.json
#
# For a host that loads plugins from the jars in plugins/.
version: 1
supervise:
  locations: [plugins]

# Plugins keep to their working folder, and out of the host's secrets in it.
files:
  write: [work]
  deny: [work/secrets]
commands: deny
threads: deny
exit: deny

# Plugins are there to talk to other systems.
network: allow

# Either of these would get around the rules above.
native-code: deny
reflection: deny
