# yaml-language-server: $schema=../../policies/policy.schema.json
version: 1
sandboxes:
  reports:
    locations: ["plugins/reports*.jar"]
    files:
      write: ["${run.workdir}"]
    environment: deny
  prices:
    locations: ["plugins/prices*.jar"]
    network:
      connect: ["127.0.0.1:*"]
    environment: deny
  # Any other jar that turns up is a sandbox of its own, with no rights.
  others:
    locations: ["plugins/*"]
    separate: true
    environment: deny
  # The host runs the users' scripts in this one.
  scripts:
    environment: deny
