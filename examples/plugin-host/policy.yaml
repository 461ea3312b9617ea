# yaml-language-server: $schema=../../policies/policy.schema.json
version: 1
sandboxes:
  reports:
    locations: ["plugins/reports*.jar"]
    files:
      write: ["${run.workdir}"]
  prices:
    locations: ["plugins/prices*.jar"]
    network:
      connect: ["127.0.0.1:*"]
  # Any other jar that turns up is a sandbox of its own, with no rights.
  others:
    locations: ["plugins/*"]
    separate: true
  # The host runs the users' scripts in this one.
  scripts: {}
