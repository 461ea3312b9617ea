//! Follows the manual as a reader would, so that its blocks cannot rot.
//!
//! A block after "… as `FILE`:" is saved, and an `sh` block is run. Each line of a `text` block must be in what the block
//! before it has printed, with `…` for any text. A block that no `text` follows must succeed.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use ares_integration_tests::{agent, cli, has_tool, newest_jdk, repository, succeed, use_maven_repository};
use tempfile::TempDir;

use crate::plugins::install_plugins;

/// Ends the output of a block.
const MARK: &str = "-- the block is done --";

struct Block<'p> {
    /// The text since the block before.
    lead: &'p str,
    language: &'p str,
    text: &'p str,
}

impl<'p> Block<'p> {
    fn all_in(page: &'p str) -> Vec<Self> {
        let parts: Vec<&str> = page.split("```").collect();
        let block = |pair: &[&'p str]| {
            let (language, text) = pair[1].split_once('\n').unwrap();
            Self { lead: pair[0], language, text }
        };
        parts.chunks_exact(2).map(block).collect()
    }

    fn file(&self) -> Option<&str> {
        Some(self.lead.trim_end().strip_suffix("`:")?.rsplit_once(" as `")?.1)
    }
}

/// Follows `page` in an empty folder, with ares installed in `prefix`.
fn follow(page: &str, prefix: &Path) {
    let (home, blocks) = (tempfile::tempdir().unwrap(), Block::all_in(page));
    let (mut script, mut expected) = (String::from("exec 2>&1; mkdir ~/work; cd ~/work\n"), Vec::new());
    for (index, block) in blocks.iter().enumerate() {
        let shown = blocks.get(index + 1).filter(|next| next.language == "text").map(|next| next.text);
        match (block.file(), block.language) {
            (Some(file), _) => script += &format!("install -D /dev/stdin {file} <<'SAVED'\n{}SAVED\n", block.text),
            (None, "sh") => {
                script += &format!("set {}e\n{}echo '{MARK}'\n", if shown.is_some() { '+' } else { '-' }, block.text);
                expected.push(shown.unwrap_or_default());
            }
            (None, language) => assert_eq!(language, "text", "nothing says what to do with\n{}", block.text),
        }
    }
    symlink(prefix, home.path().join(".local")).unwrap();
    let jdk = &newest_jdk().home;
    let path = format!("{}/bin:{}/bin:{}", prefix.display(), jdk.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-c", &script]).env("HOME", home.path()).env("PATH", path).env("JAVA_HOME", jdk);
    shell.env("MAVEN_OPTS", format!("-XX:+UseSerialGC {}", use_maven_repository()));
    shell.env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    let printed = String::from_utf8(shell.env_remove("ARES_LIBRARY").output().unwrap().stdout).unwrap();

    let outputs: Vec<&str> = printed.split(MARK).collect();
    assert!(!expected.is_empty() && outputs.len() == expected.len() + 1, "a block has failed:\n{printed}");
    for (shown, output) in expected.iter().zip(outputs) {
        let holds =
            |wanted: &str, line| wanted.split('…').try_fold(line, |rest: &str, it| Some(rest.split_once(it)?.1));
        for wanted in shown.lines() {
            assert!(output.lines().any(|line| holds(wanted, line).is_some()), "no `{wanted}` in\n{output}");
        }
    }
}

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

pub fn follow_the_first_example(prefix: &Path) {
    follow(page("README.md").split_once("## A first example").unwrap().1, prefix);
}

/// What is being tested, laid out as it is installed.
fn installed() -> TempDir {
    let prefix = tempfile::tempdir().unwrap();
    let place = |name: &str| {
        let place = prefix.path().join(name);
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        place
    };
    // The command looks for the library from where it really lies.
    fs::copy(cli(), place("bin/ares")).unwrap();
    symlink(agent(), place("lib/libares.so")).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    let api = format!("share/ares/repository/io/github/aresagent/ares-host/{version}/ares-host-{version}.jar");
    let sources = fs::read_dir(repository().join("java-shim/host/src/main/java/io/github/aresagent/host")).unwrap();
    succeed(newest_jdk().tool("javac").arg("-d").arg(place(&api)).args(sources.map(|file| file.unwrap().path())));
    prefix
}

#[test]
fn the_instructors_guide() {
    if has_tool("mvn") {
        install_plugins();
        follow(&page("docs/instructors.md"), installed().path());
    }
}

#[test]
fn the_platform_engineers_guide() {
    follow(&page("docs/platform-engineers.md"), installed().path());
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|file| file.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "examples/README.md", "examples/plugin-host/README.md"];
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    let mut broken = Vec::new();
    for page in pages.chain(others.map(|name| repository().join(name))) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            let is_there =
                target.exists() && (heading.is_empty() || fs::read_to_string(&target).is_ok_and(has_heading));
            if !is_there && !link.starts_with("https:") {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
