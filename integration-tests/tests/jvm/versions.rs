//! A jar and an agent of different releases. `extension::activation` has the test of `ares-junit`.

use std::fs;

use ares_integration_tests::{Jvm, newest_jdk, repository, succeed};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A text in a jar's `Agent.java`, and what takes its place.
type Change = (&'static str, &'static str);

/// What makes a jar stand for another release, with the message that it then gets.
pub fn other_releases(jar: &str) -> [(Change, String); 2] {
    let both = format!("The ares agent has version {VERSION}, and {jar} has");
    [
        ((VERSION, "0.100.0"), format!("{both} 0.100.0. Start the JVM with the libares.so of 0.100.0.")),
        // The jars before 0.3.0 begin with a native that the agent does not have.
        (
            ("checkVersion", "protocol"),
            format!("{both} an older one. Change the version of {jar} to {VERSION} in your build."),
        ),
    ]
}

/// Compiles a changed `source` of `java-shim` into the project's unsealed `copy` of its jar.
pub fn with_changed(jvm: Jvm, source: &str, copy: &'static str, (old, new): Change) -> Jvm {
    let source = fs::read_to_string(repository().join("java-shim").join(source)).unwrap();
    jvm.file("Agent.java", source.replace(old, new)).prepare(move |root| {
        let mut javac = newest_jdk().tool("javac");
        succeed(javac.current_dir(root).args(["-J-XX:TieredStopAtLevel=1", "-cp", copy, "-d", copy, "Agent.java"]));
    })
}

#[test]
fn a_host_is_told_which_version_to_change() {
    let jvm = Jvm::newest("sandboxes").class("io.host.Cases").class_path(&["target/test-classes", "api"]);
    let jvm = jvm.policy("sandboxes: {scripts: {}}");
    for (change, message) in other_releases("ares-host") {
        let source = "host/src/main/java/io/github/aresagent/host/Agent.java";
        let run = with_changed(jvm.clone(), source, "api", change).run(&["isGuarded", "listeners"]);
        assert!(run.value("isGuarded") == "false" && run.stderr.contains(&message), "{run}");
        assert!(run.outcome("listeners").result.as_ref().is_err_and(|it| it.contains(&message)), "{run}");
    }
}
