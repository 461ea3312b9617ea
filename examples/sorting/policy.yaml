version: 1
timeout: 10s
uncaught-exceptions: fail
environment: deny

apis:
  deny:
    - java.util.Arrays.sort
    - java.util.Arrays.parallelSort
    - java.util.Collections.sort
    - java.util.List.sort
    - java.util.PriorityQueue
    - java.util.TreeMap
    - java.util.TreeSet
    - java.util.concurrent
    - java.util.stream
  hint: Write the sort yourself.
