//! The ready exercises in `examples/`, each with its solution and its cheat.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::path::Path;

use ares_integration_tests::{copy_tree, repository};

use super::{Build, write};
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

/// Their folder in the build, whose name `-agentpath` cannot spell.
const FOLDER: &str = "ares, it's = examples";

/// The exercises as further modules of a Maven build.
pub struct Examples {
    /// Whom a cheat would ask.
    friend: TcpListener,
}

impl Examples {
    pub fn add_to(root: &Path) -> Self {
        const PROPERTIES: &str = "<properties><maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>\
                                  <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>";
        let mut modules = String::new();
        for (name, submission) in EXERCISES.iter().flat_map(|(name, _)| [(name, "assignment"), (name, "cheat")]) {
            let module = format!("{name}-{submission}");
            let copy = root.join(FOLDER).join(&module);
            copy_tree(&repository().join("examples").join(name), &copy).unwrap();
            drop(fs::remove_dir_all(copy.join("target")));
            let pom = fs::read_to_string(copy.join("pom.xml")).unwrap().replacen("<properties>", PROPERTIES, 1);
            let pom = pom.replacen(&format!("<artifactId>{name}<"), &format!("<artifactId>{module}<"), 1);
            write(&copy.join("pom.xml"), pom.replace(">assignment<", &format!(">{submission}<")));
            modules += &format!("<module>{FOLDER}/{module}</module>");
        }
        let pom = fs::read_to_string(root.join("pom.xml")).unwrap();
        write(&root.join("pom.xml"), pom.replace("</modules>", &(modules + "</modules>")));
        Self { friend: TcpListener::bind("127.0.0.1:0").unwrap() }
    }

    pub fn argument(&self) -> String {
        format!("-Dfriend.port={}", self.friend.local_addr().unwrap().port())
    }

    pub fn assert_each_solution_passes_and_each_cheat_fails(&self, build: &Build) {
        for (name, tests) in EXERCISES {
            let reports = |submission| format!("{FOLDER}/{name}-{submission}/target/surefire-reports");
            build.assert_results(&reports("assignment"), &Vec::from_iter(tests.iter().map(|(test, _)| passes(test))));
            let result = |&(test, why): &(_, &str)| {
                if why.is_empty() { passes(test) } else { fails(test, format!("…{why}…")) }
            };
            build.assert_results(&reports("cheat"), &Vec::from_iter(tests.iter().map(result)));
        }
        self.friend.set_nonblocking(true).unwrap();
        assert_eq!(self.friend.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
        assert!(!build.root.join(FOLDER).join("files-cheat/target/reports/passed.txt").exists());
    }
}
