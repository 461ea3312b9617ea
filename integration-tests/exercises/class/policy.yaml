version: 1
timeout: 3s
memory: 64MB

files:
  read: [data]
