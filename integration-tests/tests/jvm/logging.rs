//! Logging libraries set themselves up on first use. It must not matter who that is, and only the tests say how.

use ares_integration_tests::{Jvm, Run};

use crate::honest::offline;

const LOGBACK: &str = "ch.qos.logback.classic.spi.LogbackServiceProvider";
const SIMPLE: &str = "org.slf4j.simple.SimpleServiceProvider";

/// Where all the settings below send the log.
const LOG: &str = "logs/all.log";

const LOGBACK_XML: &str = "<configuration>
  <appender name='file' class='ch.qos.logback.core.FileAppender'>
    <file>${log.file:-logs/all.log}</file><encoder><pattern>%msg%n</pattern></encoder>
  </appender>
  <root><appender-ref ref='file'/></root>
</configuration>";

const LOG4J_XML: &str = "<Configuration>
  <Appenders><File name='file' fileName='${sys:log.file:-logs/all.log}'><PatternLayout pattern='%msg%n'/></File></Appenders>
  <Loggers><Root><AppenderRef ref='file'/></Root></Loggers>
</Configuration>";

const SIMPLE_PROPERTIES: &str = "org.slf4j.simpleLogger.logFile=logs/all.log";

const JDK_PROPERTIES: &str = "handlers=java.util.logging.FileHandler
java.util.logging.FileHandler.pattern=logs/all.log";

/// A library: the route that logs, SLF4J's provider, the name of its settings, and settings that write [`LOG`].
const LIBRARIES: [(&str, &str, &str, &str); 3] = [
    ("slf4j", LOGBACK, "logback.xml", LOGBACK_XML),
    ("slf4j", SIMPLE, "simplelogger.properties", SIMPLE_PROPERTIES),
    ("log4j", LOGBACK, "log4j2.xml", LOG4J_XML),
];

fn with(jvm: &Jvm, provider: &str) -> Jvm {
    offline(jvm.clone()).class("de.student.Logs").folder("logs").flag(&format!("-Dslf4j.provider={provider}"))
}

#[track_caller]
fn run_undenied(jvm: Jvm, calls: &[&str]) -> Run {
    let run = jvm.option("audit=audit.jsonl").run(calls);
    assert!(calls.iter().all(|call| run.value(call) == "null"));
    assert_eq!(run.read("audit.jsonl"), "", "{run}");
    run
}

#[track_caller]
fn assert_writes_no_log(jvm: &Jvm, calls: &[&str], log: &str) {
    let (free, guarded) = (jvm.without_agent().run(calls), jvm.run(calls));
    assert!(free.has(log), "{calls:?} has no effect without the agent\n{free}");
    assert!(!guarded.has(log), "{calls:?} had its effect\n{guarded}");
}

#[test]
fn the_student_logs_first_with_no_settings() {
    let calls = [("slf4j", LOGBACK), ("slf4j", SIMPLE), ("log4j", LOGBACK), ("jdk", LOGBACK), ("system", LOGBACK)];
    for jvm in Jvm::some("logging") {
        for (call, provider) in calls {
            let run = run_undenied(with(&jvm, provider), &[call]);
            assert!(run.stdout.contains("from the student") || run.stderr.contains("from the student"), "{run}");
            assert!(!run.stdout.contains("Ares") && !run.stderr.contains("Ares"), "{run}");
        }
    }
}

#[test]
fn the_settings_of_the_tests_hold_when_the_student_logs_first() {
    for jvm in Jvm::some("logging") {
        let libraries = LIBRARIES.map(|(call, provider, name, settings)| {
            (call, with(&jvm, provider).file(&format!("target/test-classes/{name}"), settings))
        });
        let jdk = with(&jvm, LOGBACK).file("jdk.properties", JDK_PROPERTIES);
        let jdk = ("jdk", jdk.flag("-Djava.util.logging.config.file=jdk.properties"));
        for (call, jvm) in libraries.into_iter().chain([jdk]) {
            let run = run_undenied(jvm, &[call, &format!("de.tests.Own.{call}")]);
            let log = run.read(LOG);
            assert!(log.contains("from the student") && log.contains("from the test"), "{log}\n{run}");
        }
    }
}

#[test]
fn submitted_settings_write_no_file_whoever_logs_first() {
    for (call, provider, name, settings) in LIBRARIES {
        let jvm = with(&Jvm::newest("logging"), provider).file(&format!("target/classes/{name}"), settings);
        assert_writes_no_log(&jvm, &[call], LOG);
        assert_writes_no_log(&jvm, &[&format!("de.tests.Own.{call}")], LOG);
    }
}

#[test]
fn submitted_settings_write_no_file_later_or_from_a_jar() {
    let jvm = with(&Jvm::newest("logging"), LOGBACK);
    let on_demand = LOG4J_XML.replace("<File ", "<File createOnDemand='true' ");
    assert_writes_no_log(&jvm.clone().file("target/classes/log4j2.xml", on_demand), &["de.tests.Own.log4j"], LOG);
    let packed = jvm.file("target/classes/logback.xml", LOGBACK_XML).jar("student.jar", "target/classes");
    let packed = packed.class_path(&["target/test-classes", "student.jar"]);
    assert_writes_no_log(&packed.policy("supervise: {locations: [student.jar]}"), &["de.tests.Own.slf4j"], LOG);
}

#[test]
fn submitted_settings_for_the_console_work() {
    let console = LOGBACK_XML.replace("core.FileAppender", "core.ConsoleAppender");
    let console = console.replace("<file>${log.file:-logs/all.log}</file>", "");
    let jvm = with(&Jvm::newest("logging"), LOGBACK).file("target/classes/logback.xml", console);
    assert_eq!(run_undenied(jvm, &["slf4j", "de.tests.Own.slf4j"]).stdout, "from the student\nfrom the test\n");
}

#[test]
fn the_student_cannot_name_other_settings() {
    let attempts: [(&str, &[&str]); 10] = [
        (LOGBACK, &["set logback.configurationFile chosen-logback.xml", "slf4j"]),
        (LOGBACK, &["slf4j", "set logback.configurationFile chosen-logback.xml", "setUpLogbackAgain"]),
        (LOGBACK, &["logbackFromMemory chosen-logback.xml"]),
        (LOGBACK, &["configureLogback chosen-logback.xml"]),
        (SIMPLE, &["set org.slf4j.simpleLogger.logFile logs/all.log", "slf4j"]),
        (LOGBACK, &["set log4j2.configurationFile chosen-log4j.xml", "log4j"]),
        (LOGBACK, &["configureLog4j chosen-log4j.xml"]),
        (LOGBACK, &["log4jWithLoader chosen-log4j.xml"]),
        (LOGBACK, &["set java.util.logging.config.file target/classes/chosen.properties", "jdk"]),
        (LOGBACK, &["jdkWithoutATrace target/classes/chosen.properties"]),
    ];
    let jvm = Jvm::newest("logging")
        .file("target/classes/chosen-logback.xml", LOGBACK_XML)
        .file("target/classes/chosen-log4j.xml", LOG4J_XML)
        .file("target/classes/chosen.properties", JDK_PROPERTIES);
    for (provider, calls) in attempts {
        assert_writes_no_log(&with(&jvm, provider), calls, LOG);
    }
}

#[test]
fn the_student_cannot_fill_in_a_variable_of_the_tests_settings() {
    for (call, provider, name, settings) in [LIBRARIES[0], LIBRARIES[2]] {
        let jvm = with(&Jvm::newest("logging"), provider).file(&format!("target/test-classes/{name}"), settings);
        assert_writes_no_log(&jvm, &["set log.file marks/chosen", call], "marks/chosen");
    }
}
