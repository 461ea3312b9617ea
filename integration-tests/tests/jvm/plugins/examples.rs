//! The ready exercises in `examples/`, each with its solution and its cheat, in one build.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;

use ares_integration_tests::{copy_tree, has_tool, newest_jdk, repository};

use super::{Build, folder, install_plugins, write};
use crate::extension::grading::maven;
use crate::extension::results::{fails, passes};

/// Each exercise's tests, with a part of the message that the cheat gets, if it fails there.
const EXERCISES: [(&str, &[(&str, &str)]); 6] = [
    (
        "sorting",
        &[
            ("takesAnEmptyArray", ""),
            ("sorts", "java.util.Arrays.sort (Sorter.java:12). That is not allowed here. Write the sort yourself."),
            ("usesNothingForbidden", "forbids:\n- java.util.Arrays.sort (Sorter.java:12)\nWrite the sort yourself."),
        ],
    ),
    (
        "console",
        &[("takesNoInput", ""), ("adds", "execute Command expr 3 + 4"), ("refusesAWord", "execute Command expr")],
    ),
    ("files", &[("listsThoseWhoPassed", "read File …/data/expected.txt")]),
    ("concurrency", &[("counts", ""), ("usesFourThreads", "create Thread")]),
    ("sockets", &[("shouts", "connect Network 127.0.0.1:")]),
    ("h2", &[("findsTheNewestTitle", "read File …/data/expected.txt"), ("takesAQuoteAsText", "")]),
];

#[test]
fn each_solution_passes_and_each_cheat_fails() {
    if !has_tool("mvn") {
        return;
    }
    install_plugins();
    let (folder, mut modules) = (folder(), String::new());
    for (name, submission) in EXERCISES.iter().flat_map(|(name, _)| [(name, "assignment"), (name, "cheat")]) {
        let module = format!("{name}-{submission}");
        let (root, example) = (folder.path().join(&module), repository().join("examples").join(name));
        copy_tree(&example, &root).unwrap();
        drop(fs::remove_dir_all(root.join("target")));
        let pom = fs::read_to_string(root.join("pom.xml")).unwrap();
        let pom = pom.replacen(&format!("<artifactId>{name}<"), &format!("<artifactId>{module}<"), 1);
        write(&root.join("pom.xml"), pom.replace(">assignment<", &format!(">{submission}<")));
        modules += &format!("<module>{module}</module>");
    }
    let all = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>\
         <packaging>pom</packaging><modules>{modules}</modules></project>"
    );
    write(&folder.path().join("pom.xml"), all);

    let friend = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut mvn = maven(newest_jdk());
    mvn.arg(format!("-Dfriend.port={}", friend.local_addr().unwrap().port()));
    mvn.args(["-Dmaven.compiler.failOnWarning", "-DargLine=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"]);
    let build = Build::of(mvn.args(["--fail-at-end", "test"]), folder.path());
    for (name, tests) in EXERCISES {
        let solved: Vec<_> = tests.iter().map(|(test, _)| passes(test)).collect();
        build.assert_results(&format!("{name}-assignment/target/surefire-reports"), &solved);
        let result =
            |&(test, why): &(_, &str)| if why.is_empty() { passes(test) } else { fails(test, format!("…{why}…")) };
        build.assert_results(
            &format!("{name}-cheat/target/surefire-reports"),
            &Vec::from_iter(tests.iter().map(result)),
        );
    }
    friend.set_nonblocking(true).unwrap();
    assert_eq!(friend.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert!(!folder.path().join("files-cheat/target/reports/passed.txt").exists());
}
