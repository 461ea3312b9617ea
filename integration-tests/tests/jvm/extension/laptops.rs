//! Without the agent: tests run unguarded on macOS and Windows, and fail on Linux with the flag that loads it.

use std::fs;
use std::path::Path;
use std::process::Command;

use ares_integration_tests::{Jvm, agent, copy_tree, newest_jdk, repository, succeed};

use super::grading::{Grading, JUNIT_5, JUNIT_6, denied_write, marks, place, shim};
use super::results::{fails, is_skipped, passes, time_out};

const SOURCES: &str = "java-shim/junit/src/main";
const FAST_JAVAC: [&str; 2] = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"];
const NOTICE: &str = "THESE TESTS RUN UNGUARDED";

fn javac(root: &Path) -> Command {
    let mut javac = newest_jdk().tool("javac");
    javac.current_dir(root).args(FAST_JAVAC);
    javac
}

/// Compiles a `Host` that takes this JDK for that of `system`.
fn compile_host(root: &Path, system: &str, folder: &str) {
    let source =
        fs::read_to_string(repository().join(SOURCES).join("java/io/github/aresagent/internal/agent/Host.java"))
            .unwrap();
    let source = source.replace("\"Linux", "\"Other").replace(&format!("\"{system}"), "\"Linux");
    fs::write(root.join("Host.java"), source).unwrap();
    succeed(javac(root).args(["--release", "17", "-d", folder, "Host.java"]));
}

fn on(system: &'static str, grading: Grading) -> Grading {
    let change_copy = move |root: &Path| {
        compile_host(root, system, "shim");
        copy_tree(&repository().join(SOURCES).join("resources"), &root.join("shim")).unwrap();
    };
    grading.replacing(&shim().to_string_lossy(), "shim").with(|jvm| jvm.without_agent().prepare(change_copy))
}

#[test]
fn on_a_laptop_tests_run_unguarded_within_their_time() {
    let mut gradings = Grading::across(&[JUNIT_6]);
    // JDK 17 can stop a thread, and all later ones are alike.
    gradings.dedup_by_key(|grading| grading.jvm.jdk.release > 17);
    for (grading, system) in gradings.into_iter().zip(["MacOSX", "Windows"]) {
        let expected = [
            passes("writes"),
            passes("runsPrograms"),
            is_skipped("expectsDenial"),
            is_skipped("expectsExit"),
            fails("hasNoMessage", format!("The test ended with …Exception. ({}) …", place("Mishaps", "empty"))),
            fails("sleeps", time_out("400 ms", &place("Mishaps", "wait"))),
            fails("prints", time_out("400 ms", "Mishaps.java:…")),
            fails("ignoresInterrupts", time_out("1 s", &place("Mishaps", "ignore"))),
            passes("printingHasEnded"),
        ];
        let grading = on(system, grading).with(|jvm| jvm.flag("-Dares.timeout=400").flag("-Dgrader.returns=true"));
        let run = grading.assert(&["LaptopTests", "then", "LaptopTests$Afterwards"], &expected);
        assert!(marks(&run) == ["unguarded"] && run.stderr.contains(NOTICE), "{run}");
    }
}

#[test]
fn on_a_laptop_a_bad_time_limit_is_named() {
    let Some(grading) = Grading::newest(JUNIT_5) else { return };
    let message = "… the system property ares.timeout is \"10s\", and must be a number of milliseconds.";
    on("Windows", grading)
        .with(|jvm| jvm.flag("-Dares.timeout=10s"))
        .assert(&["LaptopTests#writes"], &[fails("writes", message)]);
}

/// Gives the JDK the class by which macOS is known.
fn add_class_of_macos(root: &Path) {
    fs::create_dir(root.join("patch")).unwrap();
    let source = "patch/MacOSXFileSystemProvider.java";
    fs::write(root.join(source), "package sun.nio.fs; class MacOSXFileSystemProvider { }").unwrap();
    succeed(javac(root).args(["--patch-module=java.base=patch", "-d", "patch", source]));
}

#[test]
fn on_linux_nothing_makes_tests_run_unguarded() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let grading = grading.with(|jvm| jvm.without_agent().flag("-Dos.name=Mac OS X").flag("-Dares.timeout=400"));
    let disguised = |jvm: Jvm| jvm.prepare(add_class_of_macos).flag("--patch-module=java.base=patch");
    let expected = [fails("writes", "The ares agent is not loaded, …")];
    let run = grading.clone().with(disguised).assert(&["LaptopTests#writes"], &expected);
    assert!(marks(&run).is_empty() && !run.stderr.contains(NOTICE), "{run}");

    let run = grading
        .with(|jvm| jvm.prepare(|root| compile_host(root, "MacOSX", "target/classes")))
        .run(&["LaptopTests#writes"]);
    assert!(marks(&run).is_empty() && run.to_string().contains("sealing violation"), "{run}");
}

#[test]
fn on_linux_the_message_has_a_flag_that_works() {
    let Some(grading) = Grading::newest(JUNIT_6) else { return };
    let (library, test) = (agent().to_string_lossy(), ["SmallTests$Inner"]);
    let flags_of = |grading: &Grading| {
        let run = grading.assert(&test, &[fails("swallowed", "The ares agent is not loaded, … VM options): …")]);
        let flags = run.read("results").split_once("VM options): ").unwrap().1.to_owned();
        flags.replace(&*run.root.to_string_lossy(), "{root}")
    };
    let grading = grading.with(|jvm| jvm.without_agent().env("PATH", "{root}/links"));
    grading.assert(&test, &[fails("swallowed", "The ares agent is not loaded, … No libares.so was found. Run …")]);

    let installed = grading.with(|jvm| {
        let jvm = jvm.script("my tools/bin/ares", "").link("links/ares", "../my tools/bin/ares");
        jvm.file("my tools/lib/libares.so", "").file("../pom.xml", "").file("../policy.yaml", "")
    });
    let flags = flags_of(&installed);
    assert!(flags.starts_with("\"-agentpath:{root}/my tools/lib/libares.so={root}/../policy.yaml\" -XX:"), "{flags}");

    let built = installed.with(|jvm| jvm.link("target/ares/libares.so", &library).file("policy.yaml", "timeout: 30s"));
    let flags = flags_of(&built);
    assert!(flags.starts_with("-agentpath:{root}/target/ares/libares.so={root}/policy.yaml -XX:"), "{flags}");
    let pasted = built.with(|jvm| flags.split_whitespace().fold(jvm, Jvm::flag));
    pasted.assert(&test, &[fails("swallowed", denied_write("swallowed"))]);
}
