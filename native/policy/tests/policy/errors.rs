//! The exact words for each way in which a policy can be wrong.

use std::fs;
use std::path::Path;
use std::process::Command;

use ares_policy::Policy;
use ares_policy::read::MAX_SIZE;
use insta::assert_snapshot;

use crate::project::{ARES2, Project, ares2};

fn errors(texts: &[&str]) -> String {
    let project = Project::with(&[]);
    texts.iter().map(|text| project.error(text)).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn keys() {
    assert_snapshot!(errors(&[
        "version: 1\ncomands:\n  allow: []\n",
        "aopmode: ASPECTJ",
        "colour: red",
        "files:\n  raed: [data]",
        "native_code: deny",
        "files:\n  read: [a]\n  read: [b]\n",
        "files: deny\naopMode: ASPECTJ",
        "version: 2",
        "- files",
        "42",
    ]));
}

#[test]
fn values() {
    assert_snapshot!(errors(&[
        "exit: alow",
        "exit: false",
        "files: true",
        "files: [data]",
        "threads: 4",
        "supervise: target/classes",
        "supervise: {packages: de/student}",
        "threads: {max: -1}",
        "timeout: 10",
        "timeout: 0s",
        "files: {deny: ['data/**.txt']}",
        "files: {deny: ['data\\answers.txt']}",
        "files: {read: ['~/data']}",
        "files: {read: ['${PROJECTROOT}/data']}",
        "files: {read: ['']}",
        "files: {read: [\"a\\0\"]}",
        "files:\n  read:\n    - a\n    -\n",
    ]));
}

#[test]
fn commands() {
    assert_snapshot!(errors(&[
        "commands:\n  allow: [echo, hello]",
        "commands:\n  allow:\n    - echo 'a b'",
        "commands:\n  allow: [[]]",
        "commands:\n  allow: [[a, '**', b]]",
        "commands:\n  allow: [[a, [b]]]",
        "commands:\n  environment: [LANG=C]",
    ]));
}

#[test]
fn endpoints() {
    let endpoints =
        ["localhost", "8080", "https://example.org", "::1", "[::1]", "::1:*", "a:http", "a:65536", "127.1:1", "a*:1"];
    let texts = endpoints.map(|endpoint| format!("network: {{connect: '{endpoint}'}}"));
    assert_snapshot!(errors(&texts.each_ref().map(String::as_str)));
}

#[test]
fn syntax() {
    assert_snapshot!(errors(&[
        "commands:\n  allow: [[git, *]]",
        "files:\n\tread: [a]",
        "files:\n  read: [a\n",
        "files:\n  read: [a]\n write: [b]",
        "files: {read: \"C:\\data\"}",
        "files: !set {read: a}",
        "files: deny\n---\nexit: allow",
        "files: {read: [!a, b]}",
        "files: {read: *data}",
        "files: {read: 'a}",
        "files: {<<: a}",
    ]));
}

#[test]
fn pasted_text() {
    assert_snapshot!(errors(&[
        "exit:\u{a0}deny",
        "files:\n\u{a0}\u{a0}read: a",
        "exit:\u{a0}deny\nfiles: deny",
        "files:\n  deny:\n  - a\n   \u{a0}- b",
        "files:\n  deny:\n  - a\n  -\u{a0}b\nexit: deny",
        "files: {deny: [“answers.txt”]}",
        "files: {deny: ['answers.txt ']}",
        "```yaml\nexit: deny\n```",
    ]));
}

#[test]
fn ares_formats() {
    assert_snapshot!(errors(&[
        &format!("{ARES2}  theFollowingTestBehaviorIsConfigured: {{regardingStrictTimeouts: {{theTimeoutIs: 2}}}}"),
        "aopMode: instrumentation",
        "aopMode: ASPECTJ\ncommandsAllowedToBeExecuted: [ls, echo]\nargumentsAllowedToBePassed: [[-l]]",
        &ARES2.replace("    regardingTimeouts: []\n", ""),
        &ARES2.replace("WALA", "WALLA"),
        &ARES2.replace("de.student\n", "com.sun.x\n"),
        &ares2("Timeouts", "timeout: 0"),
        &ares2("Interactions", "onThisPathAndAllPathsBelow: a/../b"),
        &ares2("Interactions", "readAllFiles: yes"),
        &ares2("Connections", "onThePort: 70000"),
        &ares2("Creations", "ofThisClass: Lambda-expression"),
    ]));
}

#[test]
fn the_caret_is_right_and_the_text_is_harmless() {
    assert_snapshot!(errors(&[
        "\u{feff}# Größe\r\nfiles: {read: [größe], wirte: a}\r\n",
        "exit: deny\rexot: deny",
        "files: {read: [データ], wirte: a}",
        "\"\\e[2J\\n\": 1",
        "exit: \u{1b}[2J",
        &format!("files: {{read: [{0}], wirte: [{0}]}}", "data, ".repeat(100)),
    ]));
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let cause =
        |text: &str| Project::with(&[]).error(text).lines().next().unwrap().split_once(' ').unwrap().1.to_owned();
    let deep = "the policy nests more than 32 levels deep";
    let large = "the policy is too large once its aliases and lists are written out";
    assert_eq!(cause(&"#".repeat(MAX_SIZE + 1)), "the policy is larger than the limit of 1 MiB");
    assert_eq!(cause(&"[".repeat(MAX_SIZE)), deep);
    assert_eq!(cause(&"{a: ".repeat(MAX_SIZE / 4)), deep);
    assert_eq!(cause(&"[']', ".repeat(MAX_SIZE / 6)), deep);
    assert_eq!(cause(&"- ".repeat(10_000)), deep);
    assert_eq!(cause("files: &a [*a]"), deep);
    assert_eq!(cause(&format!("a: &a {0}{1}\nb: {0}*a{1}", "[".repeat(20), "]".repeat(20))), deep);
    for scalar in ["x", "1"] {
        assert_eq!(cause(&format!("a: &a 0.{}\nb: [{}]", scalar.repeat(100_000), "*a,".repeat(10_000))), large);
    }
    assert_eq!(cause(&format!("a: &a [{}]\nb: [{}]", "x,".repeat(10_000), "*a,".repeat(10_000))), large);
    let levels = (1..20).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)));
    assert!(cause(&format!("a0: &a0 x\n{}", levels.collect::<String>())).contains("aliases"));
}

#[test]
fn only_a_regular_text_file_is_read() {
    let project = Project::with(&["folder/"]);
    assert!(Command::new("mkfifo").arg(project.path("pipe")).status().unwrap().success());
    fs::write(project.path("latin1"), b"# Gr\xf6\xdfe").unwrap();
    fs::write(project.path("full"), "#".repeat(MAX_SIZE)).unwrap();
    fs::File::create(project.path("huge")).unwrap().set_len(1 << 36).unwrap();
    let load = |name: &str| Policy::load(Path::new(name), project.site.clone());
    assert!(load("full").is_ok());
    let names = ["missing", "folder", "pipe", "/dev/zero", "latin1", "huge"];
    assert_snapshot!(names.map(|name| load(name).unwrap_err().to_string()).join("\n"));
}

#[test]
fn sandboxes_and_libraries() {
    assert_snapshot!(errors(&[
        "sandboxes: [kafka]",
        "sandboxes:\n  locations: [a.jar]",
        "sandboxes: {default: {}}",
        "sandboxes: {'a/b': {}}",
        "sandboxes: {a: {version: 1}}",
        "sandboxes: {a: {separate: true, packages: [a]}}",
        "libraries: [{threads: allow}]",
        "libraries: [{packages: [a], threads: {max: 2}}]",
        "libraries: [{packages: [a], files: {read: ['${run.x}']}}]",
        "jvm-settings: alow",
        "jvm-settings: ['a=b']",
        "environment: [LANG]",
        "environment: {read: ['LANG, PATH']}",
        "environment: {read: [$HOME]}",
        "network: {connect: ['10.0.0.0/33:1']}",
        "network: {connect: ['a:9-1']}",
        "files: {read: ['data/*/../a']}",
        "files: {read: ['${env.ABSENT}']}",
        "files: {read: ['${property.empty}/a']}",
        "files: {read: ['${property.star}']}",
    ]));
}
