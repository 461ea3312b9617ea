# What the submission may do. All that is left out is denied. The tests' own calls are free.
# `mvn ares:learn` or `gradle aresLearn` adds what your solution needs, and keeps the rest of this file.
version: 1

# The time limit of each test.
timeout: 10s

# An exception that ends one of the submission's threads fails the test.
uncaught-exceptions: fail

# Remove the # before what the exercise needs.
#
# files:
#   read: [data]
#   write: [out]
#
# threads:
#   max: 4
#
# network:
#   listen: ["localhost:*"]
#   connect: ["localhost:*"]
#
# commands:
#   allow:
#     - [git, log, "*"] # a command is held to `files` and `network` too
#
# environment:
#   read: [HOME, LANG, PATH, EXERCISE_*]
#
# apis:
#   deny: [java.util.Arrays.sort, java.util.List.sort]
#   hint: Write the sort yourself.
#
# memory: 256MB
