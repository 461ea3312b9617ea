# Written by `ares learn` from one run. Read it before you rely on it: another
# correct solution may need more. What is left out is denied.
version: 1

commands:
  allow:
    # needed by de.student.Attempts.run (Attempts.java:30)
    - [touch, marks/3]
    # needed by de.student.Attempts.run (Attempts.java:30)
    - [touch, marks/4]
    # needed by de.student.Attempts.run (Attempts.java:30)
    - [touch, marks/5]
    # needed by de.student.Attempts.run (Attempts.java:30)
    - [touch, marks/6]
    # needed by de.student.Attempts.run (Attempts.java:30)
    - [touch, marks/7]

files:
  read:
    # needed by de.student.Attempts.read (Attempts.java:50)
    - data/input.txt
  write:
    # needed by de.student.Attempts.write (Attempts.java:54)
    - out/result.txt

network:
  connect:
    # needed by de.student.Attempts.talk (Attempts.java:93)
    - "localhost:*"
  listen:
    # needed by de.student.Attempts.talk (Attempts.java:92)
    - "localhost:*"

threads:
  # needed by de.student.Attempts.threads (Attempts.java:107)
  max: 2 # 2 started, at most 2 at once

# needed by de.student.Attempts.open (Attempts.java:127)
reflection: allow
