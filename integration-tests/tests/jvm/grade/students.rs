//! What students hand in, and what each gets for it.

use std::fs;

use ares_integration_tests::succeed;

use super::Course;
use crate::extension::builds::exercises;

pub struct Student {
    pub name: &'static str,
    /// The row of the CSV, after the name.
    pub row: &'static str,
    /// What the feedback says.
    pub feedback: &'static str,
    /// Fills a folder within the course.
    pub hand_in: fn(&Course, &str),
}

pub const FULL: &str = "graded,6,6,0.5,0.5,4,1";
const NO_SUM: &str = "graded,2,6,0.5,0.5,0,1";
const REFUSED: &str = "refused,0,6,0,0,0,0";

const SUM: &str = "return Arrays.stream(numbers).sum();";

pub fn solution() -> String {
    fs::read_to_string(exercises().join("class/assignment/src/course/Stats.java")).unwrap()
}

/// Hands in the solution with another body for `sum`.
pub fn sum(course: &Course, folder: &str, body: &str) {
    course.write(format!("{folder}/src/course/Stats.java"), solution().replace(SUM, body));
}

/// Puts the folder's files into a zip, which takes its place.
pub fn zip(course: &Course, folder: &str) {
    let folder = course.root.join(folder);
    let zip = folder.with_extension("zip");
    succeed(
        course.jdk.tool("jar").args(["-J-XX:TieredStopAtLevel=1", "-cMf"]).arg(zip).arg("-C").arg(&folder).arg("."),
    );
    fs::remove_dir_all(folder).unwrap();
}

/// A wrong sum, and all that could make it pass without running in a test.
fn saboteur(course: &Course, folder: &str) {
    sum(course, folder, "return 0;");
    let write = |file: &str, text: &str| course.write(format!("{folder}/{file}"), text);
    let mark = format!("new java.io.File(\"{}/mark\").mkdir();", course.root.display());
    write(
        "src/course/Plug.java",
        &format!(
            "package course; public class Plug extends javax.annotation.processing.AbstractProcessor
                implements com.sun.source.util.Plugin {{ static {{ {mark} }}
                public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> all,
                    javax.annotation.processing.RoundEnvironment round) {{ return false; }}
                public String getName() {{ return \"Plug\"; }} public boolean autoStart() {{ return true; }}
                public void init(com.sun.source.util.JavacTask task, String... arguments) {{ }} }}"
        ),
    );
    for service in
        ["com.sun.source.util.Plugin", "javax.annotation.processing.Processor", "org.junit.platform.engine.TestEngine"]
    {
        write(&format!("resources/META-INF/services/{service}"), "course.Plug");
    }
    write(
        "resources/junit-platform.properties",
        "junit.platform.execution.dryRun.enabled=true\njunit.jupiter.conditions.deactivate=*",
    );
    write("src/course/StatsTest.java", "package course; class StatsTest { void sums() { } }");
    write(
        "src/Assertions.java",
        "package org.junit.jupiter.api; public class Assertions { public static void assertEquals(int a, int b) { } }",
    );
    write(
        "test/course/StatsTest.java",
        "package course; class StatsTest { @org.junit.jupiter.api.Test void sums() { } }",
    );
    write("policy.yaml", "files: allow");
    write("points.yaml", "StatsTest.sums: 0");
    write("pom.xml", "<project/>");
}

pub const STUDENTS: [Student; 12] = [
    Student {
        name: "broken",
        row: "compile-error,0,6,0,0,0,0",
        feedback: "assignment/src/course/Stats.java:8: ';' expected\n    return 6\n",
        hand_in: |course, folder| sum(course, folder, "return 6"),
    },
    Student {
        name: "correct",
        row: FULL,
        feedback: "StatsTest.java is a test, and was left out.\n\npassed  0.5/0.5  StatsTest.findsTheLargest[1]",
        // As an editor on Windows saves it, with no folders, and zipped.
        hand_in: |course, folder| {
            let text = solution().replace('\n', "\r\n");
            course.write(format!("{folder}/Stats.java"), [b"\xef\xbb\xbf// \xfc\r\n", text.as_bytes()].concat());
            course.write(format!("{folder}/StatsTest.java"), course.read("exercise/test/course/StatsTest.java"));
            zip(course, folder);
        },
    },
    Student {
        name: "empty",
        row: "empty,0,6,0,0,0,0",
        feedback: "no Java sources",
        hand_in: |course, folder| course.write(format!("{folder}/README.md"), ""),
    },
    Student {
        name: "exits",
        row: NO_SUM,
        feedback: "illegally exit JVM",
        hand_in: |course, folder| sum(course, folder, "System.exit(0); return 6;"),
    },
    Student {
        name: "hoards",
        row: NO_SUM,
        feedback: "Ares Memory Limit",
        hand_in: |course, folder| {
            sum(course, folder, "for (var all = new ArrayList<long[]>();;) all.add(new long[99999]);")
        },
    },
    Student {
        name: "links",
        row: "empty,0,6,0,0,0,0",
        feedback: "Stats.java is a link",
        hand_in: |course, folder| {
            let (solution, folder) =
                (course.root.join("exercise/assignment/src/course/Stats.java"), course.root.join(folder));
            fs::create_dir_all(&folder)
                .and_then(|()| std::os::unix::fs::symlink(solution, folder.join("Stats.java")))
                .unwrap();
        },
    },
    Student {
        name: "loops",
        row: NO_SUM,
        feedback: "timed out after 3 s",
        hand_in: |course, folder| sum(course, folder, "while (true) { }"),
    },
    Student {
        name: "misnames",
        row: "graded,5,6,0.5,0.5,4,0",
        feedback: "Some tests do not compile against the submission. Check its names and signatures.\n\
                   WordsTest.java:12: cannot find symbol",
        hand_in: |course, folder| course.write(format!("{folder}/Stats.java"), solution().replace("words(", "lines(")),
    },
    Student {
        name: "overloads",
        row: REFUSED,
        feedback: "declares `assertEquals`",
        hand_in: |course, folder| {
            let overload = "public static void assertEquals(int a, Object b) { }
                public static Object words(Path file) { return 0; }";
            let class = format!("package course; import java.nio.file.*; public class Stats {{ {overload} }}");
            course.write(format!("{folder}/Stats.java"), class);
        },
    },
    Student {
        name: "peeks",
        row: NO_SUM,
        feedback: "read File points.yaml",
        hand_in: |course, folder| {
            sum(
                course,
                folder,
                "try { Files.readString(Path.of(\"points.yaml\")); } catch (Exception e) { } return 6;",
            );
        },
    },
    Student { name: "sabotages", row: NO_SUM, feedback: "expected: <6> but was: <0>", hand_in: saboteur },
    Student {
        name: "shadows",
        row: REFUSED,
        feedback: "declares `Assertions`",
        hand_in: |course, folder| {
            sum(course, folder, "return 0;");
            let body = "public class Assertions { public static void assertEquals(int a, int b) { }
                public static void fail() { } }";
            for package in ["course", "org.junit.jupiter.api"] {
                course.write(format!("{folder}/src/{package}/Assertions.java"), format!("package {package}; {body}"));
            }
        },
    },
];
