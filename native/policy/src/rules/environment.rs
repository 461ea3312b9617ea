//! What the JVM was started with, as supervised code sees it: environment variables and system properties.

use std::path::Path;

use glob::Pattern;

use crate::paths::covers;
use crate::{Ground, Policy, Verdict};

/// The variables that a policy without `environment` shows.
pub const HARMLESS_VARIABLES: [&str; 9] = ["PATH", "HOME", "LANG", "LC_*", "TZ", "TERM", "USER", "TMPDIR", "JAVA_HOME"];

/// The property that has the program's arguments.
pub const COMMAND_LINE: &str = "sun.java.command";

/// The properties with which the JDK describes itself and the machine. A trailing `*` is any rest.
#[rustfmt::skip]
const STANDARD_PROPERTIES: &[&str] = &[
    "java.awt.headless", "java.class.path", "java.class.version", "java.compiler", "java.home", "java.io.tmpdir",
    "java.library.path", "java.runtime.*", "java.specification.*", "java.vendor*", "java.version*", "java.vm.*",
    "jdk.debug", "jdk.module.*", "os.arch", "os.name", "os.version", "file.separator", "line.separator", "path.separator",
    "user.country*", "user.dir", "user.extensions*", "user.home", "user.language*", "user.name", "user.region",
    "user.script*", "user.timezone", "user.variant*", "file.encoding", "native.encoding", "stderr.encoding",
    "stdin.encoding", "stdout.encoding", "sun.arch.*", "sun.boot.library.path", "sun.cpu.*", "sun.io.unicode.encoding",
    "sun.java.launcher", "sun.jnu.encoding", "sun.management.compiler", "sun.os.patch.level", "sun.stderr.encoding",
    "sun.stdout.encoding",
];

/// The `environment` or the `properties` section. What it leaves out looks unset.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VisibleNames {
    /// Names, in which `*` is any text.
    pub read: Vec<Pattern>,
}

impl VisibleNames {
    /// What holds for a policy without `environment`.
    pub fn harmless_variables() -> Self {
        Self { read: HARMLESS_VARIABLES.iter().filter_map(|name| Pattern::new(name).ok()).collect() }
    }

    /// Whether a rule matches `name`.
    pub fn shows(&self, name: &str) -> bool {
        self.decide(name).is_allowed()
    }

    pub(crate) fn decide(&self, name: &str) -> Verdict<'_> {
        let rule = self.read.iter().find(|rule| rule.matches(name));
        rule.map_or(Verdict::unmatched(!self.read.is_empty()), |rule| Verdict::Allow(Ground::Rule(rule)))
    }
}

/// Whether every policy shows the property of this name.
pub fn is_standard_property(name: &str) -> bool {
    STANDARD_PROPERTIES.iter().any(|it| it.strip_suffix('*').map_or(name == *it, |start| name.starts_with(start)))
}

/// The refusal of a file that lists the variables or the arguments of some process, if `policy` hides any.
pub(crate) fn closed_listing(policy: &Policy, real: &Path) -> Option<Verdict<'static>> {
    let is_of_process = |name| covers(Path::new("/proc"), real) && real.ends_with(name);
    let is_counters = || {
        let folder = real.parent().and_then(Path::file_name);
        folder.is_some_and(|name| name.as_encoded_bytes().starts_with(b"hsperfdata_"))
    };
    let why = if policy.environment.is_guarded() && is_of_process("environ") {
        "it lists the variables that `environment` hides"
    } else if policy.properties.is_guarded() && (is_of_process("cmdline") || is_counters()) {
        "it lists the arguments that `properties` hides"
    } else {
        return None;
    };
    Some(Verdict::refused(Ground::Always(why)))
}
