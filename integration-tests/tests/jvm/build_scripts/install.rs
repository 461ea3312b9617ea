//! Installs outside the checkout, removes the sources, and uses what is left.

use std::env::consts::ARCH;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use ares_integration_tests::{has_tool, newest_jdk, repository, succeed, target_dir};
use tempfile::TempDir;

use super::{refusal, script};
use crate::guides::follow_the_first_example;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A folder outside the checkout, with a space in its name.
fn outside() -> TempDir {
    tempfile::Builder::new().prefix("ares ship-").tempdir().unwrap()
}

/// By that time, Cargo sees that it has built the file before.
fn copy_with_its_time(file: &Path, copy: &Path) -> io::Result<()> {
    fs::copy(file, copy)?;
    File::open(copy)?.set_modified(file.metadata()?.modified()?)
}

/// A git repository of the working tree, with what is not committed yet.
fn origin() -> TempDir {
    let origin = outside();
    let git = |folder: &Path, arguments: &str| {
        succeed(
            Command::new("git").current_dir(folder).args(arguments.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null"),
        )
    };
    let files = git(repository(), "ls-files -z --cached --others --exclude-standard");
    for file in files.split_terminator('\0').filter(|file| repository().join(file).exists()) {
        let copy = origin.path().join(file);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        match fs::read_link(repository().join(file)) {
            Ok(target) => std::os::unix::fs::symlink(target, copy).unwrap(),
            Err(_) => copy_with_its_time(&repository().join(file), &copy).unwrap(),
        }
    }
    for arguments in ["init", "add .", "-c user.name=test -c user.email=test@example.org commit -m test"] {
        git(origin.path(), arguments);
    }
    origin
}

/// Runs a build. The builds take turns, since they share what Cargo and Maven keep.
fn build(command: &mut Command) -> String {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    command.env("CARGO_TARGET_DIR", target_dir().join("ship")).env("JAVA_HOME", &newest_jdk().home);
    let options =
        format!("-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dmaven.repo.local={}", maven_repository().display());
    succeed(command.env("MAVEN_OPTS", options))
}

/// Not the other tests', which read the jar that an installation replaces.
fn maven_repository() -> PathBuf {
    target_dir().join("ship/maven-repository")
}

#[test]
fn from_an_archive() {
    if !["git", "gcc", "readelf", "mvn", "micromamba"].into_iter().all(has_tool) {
        return;
    }
    let built = || build(&mut Command::new(origin().path().join("scripts/release")));
    let archive = PathBuf::from(std::env::var("ARES_TEST_ARCHIVE").unwrap_or_else(|_| built()).trim_end());
    let name = format!("ares-{VERSION}-linux-{ARCH}.tar.gz");
    assert!(archive.ends_with(&name), "{}", archive.display());
    succeed(Command::new("sha256sum").current_dir(archive.parent().unwrap()).arg("--check").arg(name + ".sha256"));

    let prefix = outside();
    succeed(Command::new("tar").arg("-xf").arg(&archive).args(["--strip-components=1", "-C"]).arg(prefix.path()));
    succeed(script("check-portable").args(["lib/libares.so", "bin/ares"]).current_dir(&prefix));
    let notices = fs::read_to_string(prefix.path().join("share/ares/THIRD-PARTY-LICENSES")).unwrap();
    assert!(notices.contains("= jni-") && notices.contains("Permission is hereby granted"));
    assert_works(prefix.path());

    let published = outside();
    let packed = archive.with_file_name(format!("ares-{VERSION}-maven.tar.gz"));
    succeed(Command::new("tar").arg("-xf").arg(packed).args(["--strip-components=1", "-C"]).arg(published.path()));
    assert_has_every_module(published.path());
    assert!(published.path().join("io/github/aresagent/ares-maven-plugin/maven-metadata.xml").is_file());
}

/// Its name comes after the archive's test, whose build would be out of date after this one of a fresh clone.
#[test]
fn from_git() {
    const COMMAND: &str = "git clone \"$URL\" ares && ares/scripts/install";
    if !has_tool("git") || !has_tool("mvn") {
        return;
    }
    assert!(fs::read_to_string(repository().join("docs/install.md")).unwrap().contains(COMMAND));
    let for_maven =
        maven_repository().join(format!("io/github/aresagent/ares-junit/{VERSION}/ares-junit-{VERSION}.jar"));
    drop(fs::remove_file(&for_maven));

    let (origin, work, prefix) = (origin(), outside(), outside());
    let mut shell = Command::new("sh");
    shell
        .current_dir(&work)
        .arg("-c")
        .arg(format!("{COMMAND} --prefix \"$0\" && ares/scripts/demo"))
        .arg(prefix.path());
    // The archive has the optimised build, which takes twice as long.
    shell.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("CARGO_PROFILE_RELEASE_LTO", "off");
    let shown = build(shell.env("URL", format!("file://{}", origin.path().display())));
    assert!(shown.contains("\nhello\n") && shown.contains("illegally execute Command touch"), "{shown}");
    drop((origin, work));

    assert!(for_maven.is_file());
    assert_works(prefix.path());
}

#[test]
fn a_slip_is_refused_before_anything_is_built() {
    let slips: [(&str, &[&str], i32, &str); 6] = [
        ("install", &["--prefix"], 2, "--prefix needs a folder"),
        ("install", &["--prefix", "--no-shim"], 2, "--prefix needs a folder"),
        ("install", &["--prefix="], 2, "--prefix needs a folder"),
        ("install", &["/opt"], 2, "unknown argument: /opt"),
        ("install", &["--prefix", "/dev/null/ares"], 1, "cannot write to /dev/null/ares/bin"),
        ("release", &["riscv64"], 2, "unknown processor: riscv64"),
    ];
    for (name, arguments, status, text) in slips {
        let refused = refusal(script(name).args(arguments));
        assert!(refused.0 == status && refused.1.contains(text), "{name} {arguments:?}: {refused:?}");
    }
}

/// Each module that `java-shim` has is in this Maven repository, with its checksum, and the plugins have the agent.
fn assert_has_every_module(maven: &Path) {
    let file = |artifact: &str, end: &str| {
        maven.join(format!("io/github/aresagent/{artifact}/{VERSION}/{artifact}-{VERSION}.{end}"))
    };
    let read = |module: &str| fs::read_to_string(repository().join("java-shim").join(module).join("pom.xml")).unwrap();
    let parent = read("");
    let parent = roxmltree::Document::parse(&parent).unwrap();
    for module in
        parent.descendants().filter(|node| node.has_tag_name("module")).filter_map(|node| node.text()).chain([""])
    {
        let pom = read(module);
        let document = roxmltree::Document::parse(&pom).unwrap();
        let artifact =
            document.root_element().children().find(|it| it.has_tag_name("artifactId")).unwrap().text().unwrap();
        assert_eq!(fs::read_to_string(file(artifact, "pom")).unwrap(), pom);
        let packaging = if pom.contains("<packaging>pom<") { "pom.sha1" } else { "jar.sha1" };
        assert!(file(artifact, packaging).is_file(), "{artifact} has no {packaging}");
    }
    let core = succeed(newest_jdk().tool("jar").arg("-tf").arg(file("ares-plugin-core", "jar")));
    let processor = if ARCH == "x86_64" { "amd64" } else { ARCH };
    assert!(["libares.so", "ares"].iter().all(|name| core.contains(&format!("/{processor}/{name}\n"))), "{core}");
}

fn assert_works(prefix: &Path) {
    let shared = prefix.join("share/ares");
    assert_has_every_module(&shared.join("repository"));
    // Through a link, as from a folder on the PATH.
    let links = outside();
    std::os::unix::fs::symlink(prefix.join("bin/ares"), links.path().join("ares")).unwrap();
    let ares = || {
        let mut ares = Command::new(links.path().join("ares"));
        ares.current_dir(&links).env_remove("ARES_LIBRARY").env_remove("JAVA_TOOL_OPTIONS");
        ares
    };
    assert_eq!(succeed(ares().arg("--version")), format!("ares {VERSION}\n"));
    succeed(ares().arg("check").arg(shared.join("policies/nothing-allowed.yaml")));
    assert!(fs::read_to_string(shared.join("LICENSE")).unwrap().contains("MIT"));
    assert!(fs::read_to_string(shared.join(format!("ares-junit-{VERSION}.pom"))).unwrap().contains("ares-junit"));
    let shim = succeed(newest_jdk().tool("jar").arg("-tf").arg(shared.join(format!("ares-junit-{VERSION}.jar"))));
    assert!(shim.contains("io/github/aresagent/AresExtension.class"));

    let library = prefix.canonicalize().unwrap().join("lib/libares.so").display().to_string();
    let report = succeed(ares().args(["doctor", "--java-home"]).arg(&newest_jdk().home));
    assert!(report.contains(&library), "{report}");
    let java = newest_jdk().home.join("bin/java");
    assert_guards(ares().args(["run", "--policy", "policy.yaml", "--"]).arg(java));
    follow_the_first_example(prefix);
}

/// Has `java` run a submission that tries an allowed and a denied command.
fn assert_guards(java: &mut Command) {
    let project = outside();
    fs::write(project.path().join("policy.yaml"), "commands: {allow: [[touch, allowed]], confine: false}").unwrap();
    let source = repository().join("integration-tests/fixtures/ship/student/de/student/Touch.java");
    let mut javac = newest_jdk().tool("javac");
    succeed(javac.current_dir(&project).args(["-Xlint:all", "-Werror", "-d", "target/classes"]).arg(source));

    let (_, stderr) =
        refusal(java.current_dir(&project).args(["-cp", "target/classes", "de.student.Touch", "allowed", "denied"]));
    assert!(stderr.contains("SecurityException") && stderr.contains("touch denied"), "{stderr}");
    assert!(project.path().join("allowed").exists() && !project.path().join("denied").exists(), "{stderr}");
}
