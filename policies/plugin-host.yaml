# yaml-language-server: $schema=policy.schema.json
#
# For a host that loads plugins from plugins/. What a sandbox leaves out is denied, and the first that matches holds.
version: 1
sandboxes:
  # A plugin that you know gets what it needs.
  kafka:
    locations: ["plugins/kafka-*.jar"]
    network:
      connect: ["10.0.0.0/8:9092-9094"]
    threads: {max: 8}
    environment: {read: ["KAFKA_*"]}

  # The kernel holds this one's commands to its rules, which takes Linux 6.12.
  python:
    locations: ["plugins/python-*.jar"]
    commands:
      allow: [[/usr/bin/python3, "**"]]
    files:
      write: ["${run.workdir}"]
    environment: {read: [LANG, PATH]}

  # Each of the others is a sandbox of its own. It keeps to the folder that the host gives each run.
  community:
    locations: ["plugins/*"]
    separate: true
    files:
      write: ["${run.workdir}"]
    environment: deny

  # For Sandbox.named("scripts").run()
  scripts:
    environment: deny
