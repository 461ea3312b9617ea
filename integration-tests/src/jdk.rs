//! Finds the JDKs to test on.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fmt, fs};

use crate::tools::{is_ci, on_path, say, skip};

/// The oldest release that the agent supports.
pub(crate) const OLDEST: u32 = 17;

/// Flags that suit a JVM with a short life.
pub(crate) const FAST_START: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// The same for a compiler or a build tool, whose own classes need not be verified.
pub(crate) const FAST_TOOL: [&str; 6] = [
    FAST_START[0],
    FAST_START[1],
    FAST_START[2],
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-PrintWarnings",
];

const REQUIRED_IN_CI: [u32; 3] = [17, 21, 25];

/// An installed JDK.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Jdk {
    /// The feature release, such as 21.
    pub release: u32,
    /// What `JAVA_HOME` would be.
    pub home: PathBuf,
}

impl Jdk {
    fn at(home: &Path) -> Option<Self> {
        let home = home.canonicalize().ok().filter(|home| home.join("bin/javac").is_file())?;
        let properties = fs::read_to_string(home.join("release")).ok()?;
        let version = properties.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
        let release = version.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        (release >= OLDEST).then_some(Self { release, home })
    }

    /// Whether it is `release` or later, for a part of a test that needs that. Says loudly if no JDK is.
    pub fn is_since(&self, release: u32) -> bool {
        need_jdk(&(release..=u32::MAX), "a part of it");
        self.release >= release
    }

    /// One of its programs, such as `java`, out of reach of the variables that add options to every JVM.
    ///
    /// All but `java` are tuned to start fast.
    pub fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(self.home.join("bin").join(name));
        for variable in ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"] {
            command.env_remove(variable);
        }
        if name != "java" {
            command.args(FAST_TOOL.map(|flag| format!("-J{flag}")));
        }
        command.env("LC_ALL", "C.UTF-8");
        command
    }
}

impl fmt::Display for Jdk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JDK {} ({})", self.release, self.home.display())
    }
}

/// Every JDK to test on, oldest first. There is at least one.
pub fn jdks() -> &'static [Jdk] {
    static JDKS: LazyLock<Vec<Jdk>> = LazyLock::new(|| {
        let mut jdks = listed().unwrap_or_else(installed);
        jdks.sort();
        jdks.dedup();
        assert!(!jdks.is_empty(), "found no JDK {OLDEST} or later: set JAVA_HOME or ARES_TEST_JDKS");
        say(&format!("Testing on {}", jdks.iter().map(Jdk::to_string).collect::<Vec<_>>().join(", ")));
        for release in REQUIRED_IN_CI {
            assert!(!is_ci() || jdks.iter().any(|jdk| jdk.release == release), "CI needs JDK {release}");
        }
        jdks
    });
    &JDKS
}

/// The last of [`jdks`].
pub fn newest_jdk() -> &'static Jdk {
    jdks().last().expect("there is at least one")
}

/// Calls [`skip`] unless one of [`jdks`] is among `releases`, which `what` needs.
pub(crate) fn need_jdk(releases: &RangeInclusive<u32>, what: &str) {
    if !jdks().iter().any(|jdk| releases.contains(&jdk.release)) {
        let wanted = match (*releases.start().max(&OLDEST), *releases.end()) {
            (first, u32::MAX) => format!("{first} or later"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        };
        skip(&format!("{what} needs JDK {wanted}"));
    }
}

fn listed() -> Option<Vec<Jdk>> {
    let homes = env::var_os("ARES_TEST_JDKS").filter(|homes| !homes.is_empty())?;
    let jdk = |home: PathBuf| {
        Jdk::at(&home).unwrap_or_else(|| panic!("ARES_TEST_JDKS: {} is no JDK {OLDEST} or later", home.display()))
    };
    Some(env::split_paths(&homes).map(jdk).collect())
}

fn installed() -> Vec<Jdk> {
    let sdkman = env::var_os("SDKMAN_DIR").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".sdkman")));
    let collections = [Some(PathBuf::from("/usr/lib/jvm")), sdkman.map(|sdkman| sdkman.join("candidates/java"))];
    let collected = collections.into_iter().flatten().flat_map(fs::read_dir).flatten().flatten();
    let from_path = on_path("javac").filter_map(|javac| Some(javac.canonicalize().ok()?.ancestors().nth(2)?.into()));
    let java_home = env::var_os("JAVA_HOME").map(PathBuf::from);
    let homes = java_home.into_iter().chain(from_path).chain(collected.map(|entry| entry.path()));
    homes.filter_map(|home| Jdk::at(&home)).collect()
}
