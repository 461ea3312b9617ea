//! No false denials: ordinary programs behave under the strictest policy as they do without the agent.

use std::fs;

use ares_integration_tests::{Jvm, repository};

/// Runs the topics, so many in each JVM, and gives what differs from one run of them all without the agent.
///
/// A denial that the JDK swallowed is a difference too: the audit log must stay empty.
fn differences(jvm: &Jvm, topics: &[&str], in_each_jvm: usize) -> String {
    let free = jvm.without_agent().run(topics);
    let (mut differences, mut stdout, mut stderr) = (String::new(), String::new(), String::new());
    for some in topics.chunks(in_each_jvm) {
        let run = jvm.clone().option("audit=audit.jsonl").run(some);
        for topic in some {
            let (expected, denials) = (free.value(topic), run.read("audit.jsonl"));
            let is_same = run.outcome(topic).result.as_deref().is_ok_and(|value| value == expected);
            if !is_same || !denials.is_empty() || run.status != Some(0) {
                differences += &format!("{}: {topic}\nexpected {expected:?}\n{run}denials: {denials}\n", jvm.jdk);
            }
        }
        stdout += &run.stdout;
        stderr += &run.stderr;
    }
    let (printed, expected) = ((&stdout, &stderr), (&free.stdout, &free.stderr));
    if printed != expected {
        differences += &format!("{}: printed {printed:?}\nexpected {expected:?}\n", jvm.jdk);
    }
    differences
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
    let furnish = |jvm| {
        offline(jvm).policy("jvm-settings: deny").class(&format!("de.student.{class}")).flag("-Djava.awt.headless=true")
    };
    // On some JDKs, each topic is the first thing in a JVM.
    let in_each_jvm = |jvm: &Jvm| if jvm.is_among_some() { 1 } else { topics.len() };
    let jvms = Jvm::each("honest").into_iter().map(furnish);
    let found: String = jvms.map(|jvm| differences(&jvm, &topics, in_each_jvm(&jvm))).collect();
    assert!(found.is_empty(), "{found}");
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
