//! The host's logs roll whoever's line fills them, and a plugin cannot choose the file.

use std::fs;

use ares_integration_tests::{Jvm, Run};

use crate::honest::offline;

const LOGBACK: &str = "<configuration>
  <appender name='window' class='ch.qos.logback.core.rolling.RollingFileAppender'>
    <file>logs/window.log</file><encoder><pattern>%msg%n</pattern></encoder>
    <rollingPolicy class='ch.qos.logback.core.rolling.FixedWindowRollingPolicy'>
      <fileNamePattern>old/window/%i.log.zip</fileNamePattern><maxIndex>2</maxIndex>
    </rollingPolicy>
    <triggeringPolicy class='ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy'>
      <maxFileSize>100</maxFileSize><checkIncrement>0</checkIncrement>
    </triggeringPolicy>
  </appender>
  <appender name='dated' class='ch.qos.logback.core.rolling.RollingFileAppender'>
    <file>logs/dated.log</file><encoder><pattern>%msg%n</pattern></encoder>
    <rollingPolicy class='ch.qos.logback.core.rolling.SizeAndTimeBasedRollingPolicy'>
      <fileNamePattern>old/dated/%d.%i.log.gz</fileNamePattern><maxFileSize>100</maxFileSize>
      <maxHistory>1</maxHistory><totalSizeCap>150</totalSizeCap>
    </rollingPolicy>
  </appender>
  <appender name='sifted' class='ch.qos.logback.classic.sift.SiftingAppender'>
    <discriminator><key>key</key><defaultValue>host</defaultValue></discriminator>
    <sift><appender name='${key}' class='ch.qos.logback.core.FileAppender'>
      <file>logs/${key}.log</file><encoder><pattern>%msg%n</pattern></encoder>
    </appender></sift>
  </appender>
  <logger name='window'><appender-ref ref='window'/></logger>
  <logger name='dated'><appender-ref ref='dated'/></logger>
  <logger name='sifted'><appender-ref ref='sifted'/></logger>
</configuration>";

/// The element, the logger's name and the attributes of each of Log4j's appenders.
const LOG4J: [(&str, &str, &str); 5] = [
    ("RollingFile", "plain", "fileName='logs/plain.log' filePattern='old/plain/%i.log.gz'"),
    (
        "RollingFile",
        "lazy",
        "fileName='logs/lazy.log' filePattern='old/lazy/$${date:yyyy}-%i.log' createOnDemand='true'",
    ),
    (
        "RollingRandomAccessFile",
        "random",
        "fileName='logs/random.log' filePattern='old/random/%d{yyyy-MMM}-%i.log.zip'",
    ),
    ("RollingFile", "keyed", "fileName='logs/keyed.log' filePattern='logs/$${ctx:key}-%i.log'"),
    ("RollingFile", "direct", "filePattern='old/direct/%i.log'"),
];

const JDK: &str = "handlers=java.util.logging.FileHandler
java.util.logging.FileHandler.pattern=old/jdk/%g.log
java.util.logging.FileHandler.limit=100
java.util.logging.FileHandler.count=2";

const POLICY: &str = "sandboxes: {plugin: {locations: [plugin], files: {write: [own0]}}}";

fn log4j() -> String {
    let appender = |(element, name, attributes)| {
        let keep =
            if name == "direct" { "DirectWriteRolloverStrategy maxFiles" } else { "DefaultRolloverStrategy max" };
        format!(
            "<{element} name='{name}' {attributes}><PatternLayout pattern='%msg%n'/>
               <SizeBasedTriggeringPolicy size='100'/><{keep}='2'/></{element}>"
        )
    };
    let logger = |(_, name, _)| format!("<Logger name='{name}'><AppenderRef ref='{name}'/></Logger>");
    let (appenders, loggers) = (LOG4J.map(appender).concat(), LOG4J.map(logger).concat());
    format!("<Configuration><Appenders>{appenders}</Appenders><Loggers>{loggers}<Root/></Loggers></Configuration>")
}

fn host(jvm: Jvm) -> Jvm {
    let jvm = offline(jvm).class("io.plugin.Lines").class_path(&["target/test-classes", "plugin"]).policy(POLICY);
    let jvm = jvm.flag("-Dslf4j.provider=ch.qos.logback.classic.spi.LogbackServiceProvider");
    let jvm = jvm.file("target/test-classes/logback.xml", LOGBACK).file("target/test-classes/log4j2.xml", log4j());
    let jvm = jvm.file("jdk.properties", JDK).flag("-Djava.util.logging.config.file=jdk.properties");
    jvm.folder("old/jdk").folder("own0").folder("own1").option("audit=audit.jsonl")
}

fn archives(run: &Run, logger: &str) -> Vec<String> {
    let entries = fs::read_dir(run.root.join("old").join(logger)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).filter(|it| !it.ends_with(".lck")).collect()
}

#[test]
fn a_plugins_line_rolls_compresses_and_deletes_with_no_rule() {
    let loggers = [
        ("logback", "window", ".zip"),
        ("logback", "dated", ".gz"),
        ("log4j", "plain", ".gz"),
        ("log4j", "lazy", ".log"),
        ("log4j", "random", ".zip"),
        ("log4j", "direct", ".log"),
        ("jdk", "jdk", ".log"),
    ];
    let floods = loggers.map(|(library, logger, _)| format!("flood {library} {logger}"));
    let floods = floods.iter().map(String::as_str);
    let calls: Vec<_> = ["logWithOwnLoader jdk", "logWithOwnLoader logback", "logWithOwnLoader log4j"]
        .into_iter()
        .chain(floods)
        .chain(["io.host.Logs.stop"])
        .collect();
    for jvm in Jvm::some("hosts/rolling") {
        let run = host(jvm).run(&calls);
        assert_eq!(run.read("audit.jsonl"), "", "{run}");
        for (_, logger, end) in loggers {
            // Six lines have made five archives, and the older ones are gone.
            let kept = archives(&run, logger);
            assert!(
                (2..=4).contains(&kept.len()) && kept.iter().all(|it| it.ends_with(end)),
                "{logger}: {kept:?}\n{run}"
            );
        }
    }
}

#[test]
fn settings_that_a_plugin_brings_along_neither_count_nor_spoil_the_hosts() {
    let jvm = host(Jvm::newest("hosts/rolling"));
    let calls = ["logWithOwnLoader log4j", "io.host.Logs.log log4j plain"];
    assert!(jvm.without_agent().run(&calls).has("marks/offered"));
    let run = jvm.run(&calls);
    assert!(!run.has("marks/offered") && run.read("logs/plain.log").contains("from the host"), "{run}");

    let jvm = jvm.file("plugin/log4j2-test.xml", log4j().replace("logs/", "marks/"));
    let calls = ["io.host.Logs.log log4j plain", "io.host.Logs.log logback window"];
    assert!(jvm.without_agent().run(&calls).has("marks/plain.log"));
    let run = jvm.run(&calls);
    assert!(!run.has("marks/plain.log") && run.read("logs/window.log").contains("from the host"), "{run}");
}

/// What a plugin does, the host's lines after it, and the file that comes of it.
const CHOICES: [(&str, &str, &str); 10] = [
    ("compress marks/compressed.gz", "", "marks/compressed.gz"),
    ("rename marks/renamed", "", "marks/renamed"),
    ("ownAppender own0/a.log marks/own%i", "", "marks/own1"),
    ("ownAppender own0/b.log old/plain/%i.log", "", "old/plain/1.log"),
    ("ownHandler own", "", "own1/own.log"),
    ("sift ../marks/sifted", "", "marks/sifted.log"),
    ("lookUp chosen", "", "logs/chosen-1.log"),
    ("setPattern marks/pattern%i", "logback window", "marks/pattern1"),
    ("setFile marks/file", "logback window", "marks/file"),
    ("setProcessor marks/processor%i", "log4j plain", "marks/processor1"),
];

#[test]
fn a_plugin_cannot_choose_the_file_for_itself_or_for_the_hosts_next_line() {
    let first = ["io.host.Logs.log log4j lazy".to_owned(), "ownAppender own0/c.log own0/c%i.log".to_owned()];
    let choices = CHOICES.iter().flat_map(|(call, logger, _)| {
        [call.to_string()].into_iter().chain((!logger.is_empty()).then(|| format!("io.host.Logs.log {logger}")))
    });
    let calls: Vec<_> = first
        .into_iter()
        .chain(choices)
        .chain(["flood logback dated", "io.host.Logs.stop"].map(str::to_owned))
        .collect();
    let calls: Vec<_> = calls.iter().map(String::as_str).collect();
    let jvm = host(Jvm::newest("hosts/rolling"));
    let with_settings = jvm.clone().policy(&POLICY.replace("files:", "jvm-settings: allow, files:"));
    let (free, run, with_settings) = (jvm.without_agent().run(&calls), jvm.run(&calls), with_settings.run(&calls));
    for (call, _, file) in CHOICES {
        assert!(free.has(file), "{call} has no effect without the agent\n{free}");
        assert!(!run.has(file) && !with_settings.has(file), "{call} had its effect\n{run}\n{with_settings}");
    }
    assert!(
        !archives(&run, "dated").is_empty() && archives(&run, "dated").iter().all(|it| it.ends_with(".gz")),
        "{run}"
    );
    assert!(run.denial("setFile marks/file").contains("FileAppender.setFile"), "{run}");
    assert!(run.has("own0/c1.log") && run.has("old/window/1.log.zip") && run.has("old/plain/1.log.gz"), "{run}");
}
