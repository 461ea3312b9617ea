//! The sentence of a denial, and the line of the audit log.

use std::path::Path;

use ares_policy::audit::{Denial, Details, Record, VERSION};
use ares_policy::message::{Attempt, Kind, Language, MAX_TARGET_LENGTH, Sentence, printable, shorten};
use ares_policy::rules::commands::{Command, Launch};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::rules::network::{Endpoint, NetworkAccess, Use};
use ares_policy::rules::threads::ThreadStart;
use ares_policy::{Reason, Request};
use insta::assert_snapshot;

fn command(words: &[&str]) -> Request {
    Request::Command(Command {
        words: words.iter().map(|&word| word.into()).collect(),
        launch: Some(Launch::default()),
    })
}

fn attempt(request: &Request, reason: Reason) -> String {
    let Attempt { kind, action, target } = Attempt::of(request, reason, Path::new("/project"));
    format!("{action} {kind:?} {target}")
}

#[test]
fn the_sentence_is_ares_own() {
    let attempt = &Attempt::of(&command(&["touch", "größe"]), Reason::NoRule, Path::new("/"));
    let via = "java.lang.Runtime.exec(java.lang.String[])";
    let mut sentences = Vec::new();
    for (reason, called_by) in
        [(Reason::NoRule, Some("a.MainTest.runs")), (Reason::NotPermitted, None), (Reason::ExecutableNotAllowed, None)]
    {
        let sentence = Sentence { offender: "a.Main.run", attempt, via, called_by, reason };
        sentences.extend([Language::English, Language::German].map(|language| sentence.in_language(language)));
    }
    assert_snapshot!(sentences.join("\n"));
}

#[test]
fn each_request_has_a_verb_and_a_target() {
    let says = |request: Request| attempt(&request, Reason::NoRule);
    let mapped = Endpoint::Inet { address: "[::ffff:127.0.0.1]:80".parse().unwrap(), names: Vec::new() };
    let thread = ThreadStart { task: vec!["a.Task".into(), "java.lang.Object".into()], ..ThreadStart::default() };
    assert_eq!(says(command(&["echo", "a b"])), "execute Command echo a b");
    assert_eq!(says(command(&[])), "execute Command <unknown>");
    assert_eq!(attempt(&command(&["./gone", "a"]), Reason::ExecutableNotAllowed), "execute File ./gone");
    assert_eq!(says(Request::File(FileAccess::new(Operation::Write, "/a/./b/../c"))), "overwrite File /a/c");
    assert_eq!(says(Request::Network(NetworkAccess::Endpoint(Use::Connect, mapped))), "connect Network 127.0.0.1:80");
    assert_eq!(says(Request::Network(NetworkAccess::LookUp("a.test".into()))), "resolve Network a.test");
    assert_eq!(says(Request::Thread(thread)), "create Thread a.Task");
    assert_eq!(says(Request::Exit(Some(3))), "exit Exit with status 3");
}

#[test]
fn a_long_target_is_cut_between_characters() {
    let full = "a".repeat(MAX_TARGET_LENGTH);
    assert_eq!(shorten(&full), full);
    assert_eq!(shorten(&format!("{}ä", &full[1..])), format!("{}…", &full[1..]));
}

#[test]
fn a_terminal_obeys_nothing_printable() {
    assert_eq!(printable("ä\u{1b}[2J\r\n\u{9b}\u{202e}"), r"ä\u{1b}[2J\r\n\u{9b}\u{202e}");
}

#[test]
fn a_record_is_one_flat_line() {
    let denial = Denial {
        kind: Kind::Command,
        action: "execute".into(),
        target: "echo a\nb".into(),
        offender: "a.Main.run".into(),
        file: Some("Main.java".into()),
        line: Some(7),
        via: "java.lang.ProcessBuilder.start()".into(),
        test: None,
        reason: Reason::NoRule,
        enforced: true,
        details: Details::of(&command(&["echo", "a\nb"])),
    };
    let time = "2026-01-02T03:04:05.678Z".into();
    let record = Record { version: VERSION, time, process: 42, thread: "main".into(), denial, count: 1, folders: None };
    let line = serde_json::to_string(&record).unwrap();
    assert_eq!(serde_json::from_str::<Record>(&line).unwrap(), record);
    assert_snapshot!(line);
}
