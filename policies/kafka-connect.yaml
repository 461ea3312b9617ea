# Kafka Connect with plugin.path=/opt/connectors. Each connector is a sandbox, and the worker's own clients stay the host's.
version: 1
sandboxes:
  files:
    locations: [/opt/connectors/file]
    files: {read: [/var/lib/connect/in], write: [/var/lib/connect/out]}
  others: # each further connector has no rights until it gets an entry
    locations: ["/opt/connectors/*"]
    separate: true
