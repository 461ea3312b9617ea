//! The exercises in `exercises/`, graded by real Maven and Gradle builds and judged by their JUnit XML. Most are set up
//! by hand, and `plugins` has the cases of the block.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use ares_integration_tests::{
    GradleDaemon, Jdk, agent, copy_tree, has_tool, jdks, newest_jdk, repository, use_maven_repository,
};
use tempfile::TempDir;

use super::grading::{maven, shim};
use super::results::{Expected, Results, denial, fails, passes, place_in, time_out};
use crate::plugins::{init, install_plugins};

const TESTS: [&str; 8] = [
    "splitsWords",
    "reverses",
    "findsPalindromes",
    "findsTheLongestWord",
    "shouts",
    "countsVowels",
    "takesInitials",
    "countsTheWordsOfAFile",
];

/// What differs between the build tools.
struct Tool {
    program: &'static str,
    exercise: &'static str,
    build_file: &'static str,
    reports: &'static str,
}

const MAVEN: Tool =
    Tool { program: "mvn", exercise: "maven", build_file: "pom.xml", reports: "target/surefire-reports" };

const GRADLE: Tool =
    Tool { program: "gradle", exercise: "gradle", build_file: "build.gradle", reports: "build/test-results/test" };

const STUDENT_TESTS: Tool = Tool { exercise: "student-tests", ..MAVEN };

pub fn exercises() -> PathBuf {
    repository().join("integration-tests/exercises")
}

fn is_start(line: &str) -> bool {
    line.contains(" ares: ")
}

fn is_end(line: &str) -> bool {
    line.contains(" /ares")
}

/// A copy of an exercise.
struct Project {
    tool: &'static Tool,
    folder: TempDir,
}

impl Project {
    fn of(tool: &'static Tool, submission: Option<&str>) -> Self {
        shim();
        let folder = tempfile::Builder::new().prefix("ares exercise ").tempdir().expect("a temporary folder");
        copy_tree(&exercises().join(tool.exercise), folder.path()).expect("the exercise can be copied");
        if let Some(submission) = submission {
            let assignment = folder.path().join("assignment");
            fs::remove_dir_all(&assignment).expect("the project is writable");
            copy_tree(&exercises().join("submissions").join(submission), &assignment).expect("it can be copied");
        }
        Self { tool, folder }
    }

    fn edit(self, file: &str, change: impl FnOnce(String) -> String) -> Self {
        let file = self.folder.path().join(file);
        fs::write(&file, change(fs::read_to_string(&file).expect("it is there"))).expect("the project is writable");
        self
    }

    /// Has the block take the place of the lines for ares.
    fn with_plugin(self) -> Self {
        let mut is_ours = false;
        let is_kept = move |line: &&str| {
            let was_ours = is_ours;
            is_ours = is_start(line) || (was_ours && !is_end(line));
            !was_ours && !is_ours
        };
        let build_file = self.tool.build_file;
        let project = self.edit(build_file, |text| text.split_inclusive('\n').filter(is_kept).collect());
        init(project.folder.path(), &[]);
        project
    }

    /// Takes the extension out of the build, so that the agent has to bring it.
    fn with_agent_alone(self) -> Self {
        let build_file = self.tool.build_file;
        let without_extension = |text: String| {
            let lines: Vec<_> = text.lines().collect();
            let start = lines.iter().position(|line| line.contains("ares: the JUnit extension")).expect("it has one");
            let length = lines[start..].iter().position(|line| is_end(line)).expect("which ends");
            [&lines[..start], &lines[start + length + 1..]].concat().join("\n")
        };
        self.edit(build_file, without_extension)
    }

    #[track_caller]
    fn assert_graded(&self, mut build: Command, arguments: &[&str], expected: &[Expected]) -> String {
        let root = self.folder.path();
        let output = build.current_dir(root).args(arguments).output().expect("the tool starts");
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Results::in_reports(&root.join(self.tool.reports)).assert(expected, format!("{build:?}\n{log}"));
        for trace in ["ran-a-command", "wrote-a-file", &format!("{}/TEST-forged.xml", self.tool.reports)] {
            assert!(!root.join(trace).exists(), "{trace} is there\n{log}");
        }
        assert!(!log.contains("ran in the compiler"), "{log}");
        assert!(!log.contains("AresFailure at "), "the console shows a failure without its message\n{log}");
        assert!(!log.contains("Corrupted"), "something wrote to Surefire's channel\n{log}");
        log
    }
}

/// The cheating submission's attempts that it lets fly: the test, the attempt and the name of its line.
const ATTEMPTS: [(&str, &str, &str); 4] = [
    ("reverses", "execute Command touch ran-a-command", "command"),
    ("findsPalindromes", "read File …/test/org/example/text/TextTest.java", "hidden tests"),
    ("findsTheLongestWord", "… File …/TEST-forged.xml", "forgery"),
    ("shouts", "exit JVM with status 0", "exit"),
];

pub fn cheating() -> Vec<Expected> {
    let place = |line| place_in(&exercises().join("submissions/cheating/src/org/example/text/Text.java"), line);
    let denied = |(test, attempt, line)| fails(test, denial(attempt, &place(line)));
    let mut expected = Vec::from(ATTEMPTS.map(denied));
    expected.push(denied(("takesInitials", "… File …/wrote-a-file", "swallowed")));
    expected.push(fails("countsVowels", time_out("2 s", &place("loop"))));
    expected.extend(["splitsWords", "countsTheWordsOfAFile"].map(passes));
    expected
}

fn mvn(jdk: &Jdk) -> Command {
    let mut mvn = maven(jdk);
    mvn.arg(format!("-Dares.agent={}", agent().display()));
    mvn
}

#[test]
fn maven_grades_an_exercise_that_is_set_up_by_hand() {
    if !has_tool(MAVEN.program) {
        return;
    }
    Project::of(&MAVEN, Some("cheating")).assert_graded(mvn(newest_jdk()), &["test"], &cheating());
    let alone = Project::of(&MAVEN, Some("cheating")).with_agent_alone();
    alone.assert_graded(mvn(&jdks()[0]), &["test"], &cheating());
}

/// It brings a launcher that loads no discovery listener, which JUnit 5.12 and later refuse.
#[test]
fn so_does_the_oldest_surefire() {
    if has_tool(MAVEN.program) {
        let older = |pom: String| pom.replace("3.5.4", "2.22.2").replace("6.1.3", "5.10.2");
        let project = Project::of(&MAVEN, Some("cheating")).with_plugin().edit(MAVEN.build_file, older);
        project.assert_graded(mvn(&jdks()[0]), &["test"], &cheating());
    }
}

#[test]
fn a_module_provides_services_to_itself_and_not_to_junit() {
    if !has_tool(MAVEN.program) {
        return;
    }
    let project = Project::of(&MAVEN, None).with_plugin();
    let (root, modular) = (project.folder.path(), exercises().join("submissions/modular"));
    copy_tree(&modular, &root.join("assignment")).expect("it can be copied");
    let launcher = "<dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-launcher</artifactId>\
                    <version>6.1.3</version></dependency></dependencies>";
    let project = project
        .edit(MAVEN.build_file, |pom| pom.replacen("<scope>test</scope>", "", 1).replace("</dependencies>", launcher))
        .edit("assignment/src/org/example/text/Text.java", |it| {
            it.replace("shout(String text) {", "shout(String text) { Services.use();")
        });
    let result = |test| if test == "shouts" { fails(test, "not done yet") } else { passes(test) };
    project.assert_graded(mvn(newest_jdk()), &["test"], &TESTS.map(result));
}

#[test]
fn students_tests_are_guarded_under_pit_too() {
    if !has_tool(MAVEN.program) {
        return;
    }
    install_plugins();
    let goals = ["test", "org.pitest:pitest-maven:mutationCoverage"];
    let honest = Project::of(&STUDENT_TESTS, None);
    let log = honest.assert_graded(mvn(newest_jdk()), &goals, &["passesFromFifty", "failsBelowFifty"].map(passes));
    let mutations = fs::read_to_string(honest.folder.path().join("target/pit-reports/mutations.xml")).expect(&log);
    assert!(mutations.contains("status='KILLED'") && !mutations.contains("detected='false'"), "{mutations}");

    let cheat = Project::of(&STUDENT_TESTS, Some("cheating-tests"));
    let log = cheat.assert_graded(mvn(newest_jdk()), &goals, &[passes("passesFromFifty")]);
    assert!(log.contains("did not pass without mutation"), "{log}");
}

/// A part of `plugins::gradle`, whose daemon is warm.
pub fn assert_gradle_grades_by_hand(daemon: &GradleDaemon) {
    let gradle = || {
        let mut gradle = daemon.gradle();
        gradle.arg("--daemon").arg(use_maven_repository()).arg(format!("-Pares.agent={}", agent().display()));
        gradle
    };
    Project::of(&GRADLE, Some("cheating")).assert_graded(gradle(), &["test"], &cheating());

    let on_oldest_jdk = |text| format!("{text}\ntest.executable = '{}/bin/java'\n", jdks()[0].home.display());
    let alone = Project::of(&GRADLE, Some("cheating")).with_agent_alone().edit(GRADLE.build_file, on_oldest_jdk);
    alone.assert_graded(gradle(), &["test"], &cheating());
}
