# yaml-language-server: $schema=policy.schema.json
#
# Libraries that start their shared threads at the first call, whoever makes it. Copy the entries for those on your
# host's class path. The threads are then the host's, and a plugin's task on one is still held to its sandbox.
#
# An entry also lets a plugin make pools of its own with that library, which count against no `threads.max`.
version: 1
sandboxes:
  plugins:
    locations: ["plugins/*.jar"]
    environment: deny

libraries:
  # Reactor: Schedulers.parallel(), single() and boundedElastic()
  - packages: [reactor.core.scheduler]
    threads: allow
  # Netty: each event loop starts its thread at its first task
  - packages: [io.netty.util.concurrent]
    threads: allow
  # Kotlin: Dispatchers.Default and IO, and the timer behind delay()
  - packages: [kotlinx.coroutines.scheduling, kotlinx.coroutines.DefaultExecutor]
    threads: allow
  # HikariCP starts its pool at the first getConnection(). Add your database, as in network: {connect: ["db:5432"]}.
  - packages: [com.zaxxer.hikari]
    threads: allow
    jvm-settings: [com.zaxxer.hikari.pool_number]
