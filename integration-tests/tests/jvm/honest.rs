//! No false denials: ordinary programs behave under the empty policy as they do without the agent.

use std::fs;

use ares_integration_tests::{Jvm, repository};

/// Runs `topic` as the first thing in a JVM, and gives what differs from a run without the agent.
///
/// A denial that the JDK swallowed is a difference too: the audit log must stay empty.
pub fn difference(jvm: &Jvm, topic: &str) -> Option<String> {
    let free = jvm.without_agent().run(&[topic]);
    let expected = (free.value(topic), &free.stdout, &free.stderr);
    let run = jvm.clone().option("audit=audit.jsonl").run(&[topic]);
    let denials = run.read("audit.jsonl");
    let is_same = run.outcome(topic).result.as_deref().is_ok_and(|value| (value, &run.stdout, &run.stderr) == expected);
    (!is_same || !denials.is_empty() || run.status != Some(0))
        .then(|| format!("{}: {topic}\nexpected {expected:?}\n{run}denials: {denials}\n", jvm.jdk))
}

/// Has host names resolved from a file, since some topics ask for the machine's own, which might go to a DNS server.
pub fn offline(jvm: Jvm) -> Jvm {
    let machine = fs::read_to_string("/proc/sys/kernel/hostname").unwrap();
    jvm.file("hosts", format!("127.0.0.1 localhost {machine}")).flag("-Djdk.net.hosts.file={root}/hosts")
}

/// Each `public static Object` method of the fixture `class` is a topic.
fn assert_undisturbed(class: &str) {
    let source = repository().join(format!("integration-tests/fixtures/honest/student/de/student/{class}.java"));
    let source = fs::read_to_string(source).unwrap();
    let topics: Vec<_> = source.split("public static Object ").skip(1).filter_map(|it| it.split('(').next()).collect();
    assert!(!topics.is_empty());
    let mut differences = String::new();
    for jvm in Jvm::each("honest") {
        let jvm = offline(jvm).class(&format!("de.student.{class}")).flag("-Djava.awt.headless=true");
        differences.extend(topics.iter().filter_map(|topic| difference(&jvm, topic)));
    }
    assert!(differences.is_empty(), "{differences}");
}

macro_rules! corpus {
    ($($test:ident: $class:literal,)*) => {$(
        #[test]
        fn $test() {
            assert_undisturbed($class);
        }
    )*};
}

corpus! {
    addresses: "Addresses",
    concurrency: "Concurrency",
    cryptography: "Cryptography",
    graphics: "Graphics",
    language: "Language",
    platform: "Platform",
    randomness: "Randomness",
    texts: "Texts",
    times: "Times",
    xml: "Xml",
}
