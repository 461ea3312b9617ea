//! The Maven and the Gradle plugin, in real builds. A build takes seconds, so each holds many cases.

mod ares2;
mod examples;
mod gradle;
mod maven;
mod rules;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use ares_integration_tests::{agent, cli, copy_tree, maven_repository, newest_jdk, repository, succeed};
use tempfile::TempDir;

use crate::extension::builds::{cheating, exercises};
use crate::extension::grading::{maven, shim};
use crate::extension::results::{Expected, Results, fails, passes};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Puts the plugins into the tests' Maven repository, with the agent that is tested.
pub fn install_plugins() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        std::env::var_os("ARES_TEST_ARCHIVE").map_or_else(build_plugins, |it| unpack_plugins(it.as_ref()))
    });
}

/// Other tests are using the installed extension, so that stays.
fn unpack_plugins(archive: &Path) {
    shim();
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(archive).arg("-C").arg(maven_repository()).arg("--strip-components=4");
    succeed(tar.args(["--exclude=*/ares-junit", "--exclude=*/ares-host", "--wildcards", "*/share/ares/repository"]));
}

fn build_plugins() {
    let copy = folder();
    let files = succeed(Command::new("git").current_dir(repository()).args([
        "ls-files",
        "-co",
        "--exclude-standard",
        "java-shim",
    ]));
    for file in files.lines().filter(|file| repository().join(file).exists()) {
        write(&copy.path().join(file), fs::read(repository().join(file)).unwrap());
    }
    // Other tests are using the installed jar, so it is not built again.
    write(&copy.path().join("java-shim/junit/target").join(shim().file_name().unwrap()), fs::read(shim()).unwrap());
    let mut mvn = maven(newest_jdk());
    mvn.current_dir(copy.path().join("java-shim"))
        .arg(format!("-Dares.native={}", agent().with_file_name("").display()));
    succeed(mvn.args(["--projects", ".,plugin-core,maven-plugin,gradle-plugin,gradle-plugin/marker", "install"]));
}

/// `ares init`, with the plugins there for the build that follows.
pub fn init(root: &Path, options: &[&str]) {
    install_plugins();
    succeed(Command::new(cli()).arg("init").args(options).arg(root));
}

/// One whose name `-agentpath` cannot spell.
fn folder() -> TempDir {
    tempfile::Builder::new().prefix("ares, it's = ").tempdir().unwrap()
}

fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, content)).unwrap();
}

/// A build's outcome.
struct Build {
    root: PathBuf,
    has_passed: bool,
    log: String,
}

impl Build {
    fn of(command: &mut Command, root: &Path) -> Self {
        let output = command.current_dir(root).output().unwrap();
        let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        Self { root: root.to_owned(), has_passed: output.status.success(), log }
    }

    #[track_caller]
    fn assert(&self, passes: bool, texts: &[&str]) -> &Self {
        let missing: Vec<_> = texts.iter().filter(|text| !self.log.contains(**text)).collect();
        assert!(self.has_passed == passes && missing.is_empty(), "it lacks {missing:?}\n{}", self.log);
        self
    }

    #[track_caller]
    fn assert_results(&self, reports: &str, expected: &[Expected]) {
        Results::in_reports(&self.root.join(reports)).assert(expected, &self.log);
    }

    /// What both tools must make of `exercises/modules`.
    #[track_caller]
    fn assert_modules_are_guarded(&self, reports: &str, coverage: &str) {
        self.assert(false, &["policy.yaml:2:1: unknown key `comands`", "did you mean `commands`?"]);
        self.assert(false, &["policy.yaml:5:", "did you mean `java.util.Arrays.sort`?"]);
        let of_app = ["supervisesItsOwnModule", "supervisesTheOtherModule", "keepsTheBuildsArguments", "mocks"];
        self.assert_results(&format!("app/{reports}"), &of_app.map(passes));
        self.assert_results(&format!("cheat/{reports}"), &cheating());
        // The language is the parent project's.
        let denied = fails("cheats", "…Ares Sicherheitsfehler…wrote-a-file…");
        let honest = ["reads", "keepsTheOtherExtensions", "keepsTheOtherArguments"].map(passes);
        self.assert_results(&format!("artemis/{reports}"), &Vec::from_iter(honest.into_iter().chain([denied])));
        self.assert(false, &["ares: taking the place of Ares 2's Java agent"]);
        self.assert_results(&format!("mistake/{reports}"), &[]);
        let covered = fs::read(self.root.join("app").join(coverage)).unwrap();
        assert!(String::from_utf8_lossy(&covered).contains("app/App"));
        for trace in ["app/wrote-a-file", "artemis/wrote-a-file", "cheat/wrote-a-file", "cheat/ran-a-command"] {
            assert!(!self.root.join(trace).exists(), "{trace} is there\n{}", self.log);
        }
        for text in ["ran in the compiler", "saying goodbye", "non-zero exit value", "AresFailure at ", "ares: warning"]
        {
            assert!(!self.log.contains(text), "it says `{text}`\n{}", self.log);
        }
        let report = succeed(Command::new(cli()).arg("report").arg(&self.root));
        assert!(report.contains("execute command touch ran-a-command"), "{report}");
    }
}

/// `exercises/modules`, with the block and no policy at the top.
fn modules() -> TempDir {
    // JaCoCo takes no comma or equals sign.
    let folder = tempfile::Builder::new().prefix("ares modules ").tempdir().unwrap();
    let root = folder.path();
    let copy = |from: &str, to: &str| copy_tree(&exercises().join(from), &root.join(to)).unwrap();
    copy("modules", "");
    copy("submissions/cheating", "cheat/assignment");
    copy("maven/test", "cheat/test");
    copy("maven/data", "cheat/data");
    write(&root.join("cheat/rules/text.yaml"), fs::read(exercises().join("maven/policy.yaml")).unwrap());
    for module in ["mistake", "misspelt", "unforked"] {
        let test = "class AnyTest { @org.junit.jupiter.api.Test void any() {} }";
        write(&root.join(module).join("src/test/java/AnyTest.java"), test);
    }
    ares2::install();
    init(root, &[]);
    fs::remove_file(root.join("policy.yaml")).unwrap();
    folder
}

/// What `ares init` makes, with a solution that reads a file.
fn new_exercise(options: &[&str]) -> TempDir {
    let folder = folder();
    init(folder.path(), options);
    let solution = folder.path().join("assignment/src/exercise/Greeter.java");
    let reading = "try (var file = new java.util.Scanner(new java.io.File(\"data/greeting.txt\"))) {
        return file.nextLine() + name + \"!\"; } catch (java.io.IOException e) { return null; }";
    write(&solution, fs::read_to_string(&solution).unwrap().replace("return \"Hello, \" + name + \"!\";", reading));
    write(&folder.path().join("data/greeting.txt"), "Hello, ");
    folder
}
