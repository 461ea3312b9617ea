version: 1
comands: allow
