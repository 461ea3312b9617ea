# What the agent knows about libraries. It is part of every policy, and grants no right by itself.
# An entry in your own `libraries` can give `roles` to other code. native/policy/src/roles.rs says what each means.
version: 1
libraries:
  - packages: [org.slf4j]
    roles:
      logging: ["org.slf4j.*"]
      logging-set-up: ["org.slf4j.LoggerFactory#performInitialization"]
      logging-property: [org.slf4j.simpleLogger.logFile]

  - packages: [ch.qos.logback]
    roles:
      logging: ["ch.qos.logback.*"]
      logging-property: ["logback*"]
      rolling:
        - ch.qos.logback.core.rolling.RollingFileAppender#rollover
        - ch.qos.logback.core.rolling.helper.Compressor$*#run
        - ch.qos.logback.core.rolling.helper.TimeBasedArchiveRemover$*#run
        - ch.qos.logback.core.ContextBase#getExecutorService|getAlternateExecutorService
        - ch.qos.logback.core.recovery.ResilientOutputStreamBase#attemptRecovery
      owned:
        - ch.qos.logback.core.ContextBase
        - ch.qos.logback.core.FileAppender
        - ch.qos.logback.core.rolling.RollingPolicyBase
        - ch.qos.logback.core.rolling.helper.Compressor$CompressionRunnable
        - ch.qos.logback.core.rolling.helper.TimeBasedArchiveRemover$ArchiveRemoverRunnable
      redirects-log:
        - ch.qos.logback.core.FileAppender#setFile
        - ch.qos.logback.core.rolling.RollingPolicyBase#setFileNamePattern|setParent
        - ch.qos.logback.core.rolling.RollingFileAppender#setRollingPolicy|setTriggeringPolicy
        - ch.qos.logback.core.rolling.TimeBasedRollingPolicy#setTimeBasedFileNamingAndTriggeringPolicy
      names-log: ["ch.qos.logback.core.FileAppender#setFile"]
      names-log-pattern: ["ch.qos.logback.core.rolling.RollingPolicyBase#setFileNamePattern"]

  - packages: [org.apache.logging.log4j, org.apache.log4j]
    roles:
      logging: ["org.apache.logging.log4j.*", "org.apache.log4j.*"]
      logging-set-up:
        - org.apache.logging.log4j.core.LoggerContext#start
        - org.apache.log4j.LogManager#<clinit>
      logging-property: ["log4j*"]
      rolling:
        - org.apache.logging.log4j.core.appender.rolling.RollingFileManager#checkRollover|rollover
        - org.apache.logging.log4j.core.appender.FileManager#createOutputStream
        - org.apache.logging.log4j.core.appender.rolling.action.AbstractAction#run
      owned:
        - org.apache.logging.log4j.core.appender.FileManager
        - org.apache.logging.log4j.core.appender.rolling.action.AbstractAction
      redirects-log:
        - org.apache.logging.log4j.core.appender.rolling.RollingFileManager#setRolloverStrategy|setPatternProcessor|setTriggeringPolicy
      names-log: ["org.apache.logging.log4j.core.appender.FileManager#<init>"]
      names-log-pattern: ["org.apache.logging.log4j.core.appender.rolling.PatternProcessor#<init>"]

  - packages: [groovy, org.codehaus.groovy, org.apache.groovy]
    roles:
      script-runtime: ["groovy.*", "org.codehaus.groovy.*", "org.apache.groovy.*"]
      reads-classes: ["org.codehaus.groovy.ast.decompiled.AsmDecompiler#parseClass"]
      reads-settings: ["groovy.grape.Grape#getInstance"]
      generated-location: [/groovy/script, /groovy/shell]
      settings-file: [.groovy/grapeConfig.xml]
      calls-compiled-function:
        - groovy.lang.Closure#call
        - org.codehaus.groovy.runtime.MethodClosure#call|doCall
        - org.codehaus.groovy.runtime.CurriedClosure#call|doCall
      function: [org.codehaus.groovy.runtime.MethodClosure, org.codehaus.groovy.runtime.CurriedClosure]
      copies-function: ["groovy.lang.Closure#clone"]

  - packages: [bsh]
    roles:
      interpreter: ["bsh.*"]
      calls-interpreted-function: ["bsh.BshMethod#invoke", "bsh.Interpreter#run"]
      owned: [bsh.BshMethod, bsh.Interpreter]

  - packages: [org.mozilla.javascript]
    roles:
      interpreter: ["org.mozilla.javascript.*"]

  - packages: [org.apache.tomcat, org.eclipse.jetty]
    roles:
      pool:
        - org.apache.tomcat.util.threads.ThreadPoolExecutor#addWorker
        - org.apache.tomcat.util.threads.VirtualThreadExecutor#execute
        - org.eclipse.jetty.util.thread.QueuedThreadPool#startThread

  - packages: [io.netty]
    roles:
      pool: ["io.netty.util.concurrent.SingleThreadEventExecutor#doStartThread", "io.netty.util.HashedWheelTimer#start"]
      takes-task:
        - io.netty.util.concurrent.SingleThreadEventExecutor#addTask
        - io.netty.util.concurrent.GlobalEventExecutor#addTask
        - io.netty.util.concurrent.AbstractScheduledEventExecutor#schedule
      runs-task: ["io.netty.util.concurrent.AbstractEventExecutor#runTask"]
      shared-threads:
        - io.netty.util.concurrent.GlobalEventExecutor#startThread
        # The traffic on a channel that is open is its event loop's own work.
        - io.netty.channel.AbstractChannelHandlerContext#read|write|flush

  - packages: [reactor.core.scheduler, io.reactivex.rxjava3]
    roles:
      pool:
        - reactor.core.scheduler.BoundedElasticScheduler$BoundedServices#pick
        - io.reactivex.rxjava3.internal.schedulers.IoScheduler$CachedWorkerPool#get
      shared-threads: ["reactor.core.scheduler.Schedulers#cache"]

  - packages: [kotlinx.coroutines]
    roles:
      pool: ["kotlinx.coroutines.scheduling.CoroutineScheduler#createNewWorker"]
      shared-threads: ["kotlinx.coroutines.DefaultExecutor#createThreadSync"]

  - packages: [com.zaxxer.hikari, org.postgresql]
    roles:
      pool: ["com.zaxxer.hikari.HikariDataSource#getConnection"]
      shared-threads: ["org.postgresql.util.SharedTimer#getTimer", "org.postgresql.util.LazyCleaner*#startThread"]
      sets-own-property: ["com.zaxxer.hikari.HikariConfig#generatePoolName"]

  - packages: [org.junit, org.testng, org.pitest, org.apache.maven.surefire, worker.org.gradle, com.intellij, org.eclipse.jdt]
    roles:
      test-runner:
        - com.intellij.rt.*
        - org.apache.maven.surefire.*
        - org.eclipse.jdt.internal.junit.*
        - org.junit.*
        - org.pitest.*
        - org.testng.*
        - worker.org.gradle.*
      reflection-helper: ["org.junit.platform.commons.*"]
      asserts: [org.junit.jupiter.api.Assertions, org.junit.Assert]
      test-folder: ["org.junit.jupiter.engine.extension.TempDirectory*", "org.junit.rules.TemporaryFolder#create"]

  - packages: [de.tum, net.jqwik, org.apache.commons, org.assertj, org.hamcrest, org.mockito, org.powermock, org.springframework]
    roles:
      asserts: [org.assertj.core.api.Assertions, org.hamcrest.MatcherAssert, org.mockito.Mockito]
      reflection-helper:
        - de.tum.cit.ase.ares.api.dynamic.*
        - de.tum.cit.ase.ares.api.util.*
        - de.tum.in.test.api.dynamic.*
        - de.tum.in.test.api.util.*
        - net.jqwik.engine.support.JqwikReflectionSupport
        - org.apache.commons.lang.reflect.*
        - org.apache.commons.lang3.reflect.*
        - org.assertj.*
        - org.mockito.internal.util.reflection.*
        - org.powermock.reflect.*
        - org.springframework.test.util.*
        - org.springframework.util.ReflectionUtils*
