//! `ares check`, `explain` and `report` with several sandboxes.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::Project;
use crate::check::warns;
use crate::learn::record;

const HOST: &str = r#"
sandboxes:
  kafka:
    locations: ["plugins/kafka-*.jar"]
    commands: {allow: [[cat, "${run.input}"]]}
    network:
      connect: ["10.0.0.0/8:9092-9094", "${run.broker}:9092"]
      deny: ["10.0.0.1:*"]
    threads: {max: 8}
    jvm-settings: ["kafka.*"]
  community:
    locations: ["plugins/*.jar"]
    separate: true
    files:
      read: ["${property.app.home}/shared/**/*.csv"]
      write: ["${run.workdir}"]
    apis: {deny: [java.util.Arrays], allow: [java.util.Arrays.asList]}
    harmless: {commands: [[clear]], files: [.env], network: ["192.0.2.1:80"]}
  scripts: {}
libraries:
  - packages: [ch.qos.logback]
    files: {write: [logs]}
  - packages: [reactor.core.scheduler]
    threads: allow
uncaught-exceptions: fail
"#;

fn host() -> Project {
    let files = ["plugins/kafka-3.jar", "plugins/a.jar", "plugins/b.jar", "app/shared/x/in.csv"];
    files.into_iter().fold(Project::new().file("p", HOST), |project, name| project.file(name, ""))
}

#[test]
fn check_describes_each() {
    assert_snapshot!(host().ares("check --strict -D app.home=app p"));
}

#[test]
fn a_property_comes_from_an_option_or_the_command() {
    let project = host().file("java", "#!/bin/sh\necho started").file("options", "# mine\n-Dapp.home=app\n");
    let answer = project.ares("check p");
    assert!(answer.status == 1 && answer.stderr.contains("-D NAME=VALUE"), "{answer}");
    assert_eq!(project.ares("check -D app.home p").status, 2);
    for (command, starts) in [
        ("./java -cp lib -Dapp.home=app Main", true),
        ("./java @options -jar host.jar", true),
        ("./java -jar host.jar -Dapp.home=app", false),
        ("sh -c ./java", true),
    ] {
        let answer = project.ares(&format!("run -p p -- {command}"));
        assert_eq!((answer.stdout == "started\n", answer.status == 0), (starts, starts), "{command}: {answer}");
    }
    let answer = project.ares("learn --force -o p -- ./java Main");
    assert!(answer.status == 125 && answer.stdout.is_empty() && answer.stderr.contains("app.home"), "{answer}");
    assert_eq!(project.ares("learn --force -o p -- ./java -Dapp.home=app Main").stdout, "started\n");
}

#[test]
fn check_warns_of_code_in_the_wrong_sandbox() {
    warns("sandboxes: {a: {locations: [nil, 'bin/*.jar']}}", &["sandbox a: its locations match nothing: nil and"]);
    warns("sandboxes: {a: {locations: [bin, 'bin/*.jar']}}", &["bin/*.jar, which is supervised, matches nothing"]);
    warns("sandboxes: {a: {locations: 'tool.sh/BOOT-INF/lib/*.jar'}}", &["its locations match nothing"]);
    warns("sandboxes: {a: {locations: 'bin/*'}, b: {locations: 'bin/g*'}}", &["b: all of its code belongs to a"]);
    warns("sandboxes: {a: {locations: 'bin/g*'}, b: {locations: 'bin/*t'}}", &[]);
    warns("sandboxes: {a: {locations: '*/git'}, b: {locations: '**/git'}}", &[]);
    warns("sandboxes: {a: {locations: bin}, b: {locations: [bin/git, data]}}", &[]);
    warns("sandboxes: {a: {packages: x}, b: {packages: x.y}}", &["a: it is chosen by", "b: all of its", "b: it is"]);
    warns("sandboxes: {a: {locations: bin, separate: true}}", &["one sandbox of all that is in bin"]);
    warns("{sandboxes: {a: {locations: bin}}, threads: {max: 1}}", &["no sandbox inherits"]);
}

#[test]
fn check_warns_of_rights_that_reach_too_far() {
    warns("sandboxes: {a: {}, b: {native-code: allow}}", &["sandbox b: native code"]);
    warns("sandboxes: {a: {commands: {confine: false, allow: [[env, '${run.x}', '**']]}}}", &["run anything"]);
    warns("sandboxes: {a: {files: allow}, b: {locations: bin}}", &["a: it may write where the code of b lies"]);
    warns("sandboxes: {a: {files: {write: bin}}, b: {locations: bin}}", &[]);
    warns("sandboxes: {a: {files: {write: out}}, b: {locations: .}}", &["code of b lies", "tests' sources"]);
    warns("supervise: {privileged: host.Storage}", &[]);
    warns("libraries: [{packages: a.b, files: allow}]", &["library a.b: it may read any file and write anywhere"]);
    warns("libraries: [{packages: a.b, network: {connect: '*:443'}, commands: allow}]", &["any command and connect"]);
    warns("libraries: [{packages: [org.apache, 'co*'], threads: allow}]", &["org.apache covers", "co* covers"]);
    warns("libraries: [{packages: groovy.lang, threads: allow}]", &["runs scripts"]);
    warns("libraries: [{packages: io.netty, threads: allow, native-code: allow, files: {write: out}}]", &[]);
}

#[test]
fn explain_answers_for_a_sandbox() {
    let project = host();
    let questions = [
        "network 10.1.2.3:9093",
        "--sandbox kafka network 10.1.2.3:9093",
        "network 10.0.0.1:9093 --sandbox kafka",
        "--sandbox kafka property kafka.id",
        "--sandbox kafka property user.timezone",
        "jvm-settings",
        "--sandbox community file app/shared/x/in.csv",
        "--sandbox community file write job/out",
        "--sandbox community --with workdir=job file write job/out",
        "--sandbox community --with wrokdir=job file write job/out",
        "--sandbox kafka --with broker=* network a.test:9092",
        "--sandbox community api java.util.Arrays sort",
        "--sandbox community/a.jar --with workdir=job file plugins/a.jar",
        "--sandbox community/a.jar --with workdir=job file plugins/b.jar",
        "--sandbox community/kafka-3.jar exit",
        "--sandbox community/a.jra exit",
        "--sandbox kakfa exit",
        "--sandbox \u{1b}[2J exit",
    ];
    let answer = |it: &str| project.ares(&format!("explain p -D app.home=app {it}"));
    assert_snapshot!(questions.map(|it| format!("$ {}\n{}", it.escape_debug(), answer(it))).join("\n\n"));
}

#[test]
fn report_tells_them_apart() {
    let log = [
        record("kafka", "setting", "set", "user.timezone", json!({"count": 3})),
        record("community/\u{1b}.jar", "setting", "change", "java.util.Locale.setDefault", json!({"count": 2})),
        record("", "setting", "set", "user.timezone", json!({})),
    ];
    let project = Project::new().file("log", log.concat());
    assert_snapshot!(project.ares("report log"));
    let json: Value = serde_json::from_str(&project.ares("report --json log").stdout).unwrap();
    assert_eq!(json["sandboxes"]["rows"][0], json!({"name": "kafka", "count": 3, "logs": 1}));
}
