//! The few changes to a child's environment without which common programs fail when they are confined.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use ares_policy::confinement::Access;

use super::Job;
use crate::os::{library, path_from_bytes};

/// Every JVM takes options from these.
const JVM_OPTIONS: &[&str] = &["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

pub fn adjust(job: &mut Job, scratch: Option<&Path>) {
    if let Some(scratch) = scratch {
        set(job, "TMPDIR", scratch.as_os_str().as_bytes());
    }
    // Git gives up if the user's settings are there and cannot be read.
    let home = path(job, "HOME");
    let settings = path(job, "XDG_CONFIG_HOME").or_else(|| Some(home.as_ref()?.join(".config")));
    let files = [home.map(|it| it.join(".gitconfig")), settings.map(|it| it.join("git/config"))];
    let files = path(job, "GIT_CONFIG_GLOBAL").map_or(files, |file| [Some(file), None]);
    let is_hidden = |real: PathBuf| job.plans.iter().any(|plan| !plan.permits(Access::Read, &real));
    if files.iter().flatten().filter(|file| file.exists()).flat_map(|file| file.canonicalize()).any(is_hidden) {
        set(job, "GIT_CONFIG_GLOBAL", b"/dev/null");
    }
    // A JVM with the agent would not start, since it cannot read the policy. The kernel holds it instead.
    for name in JVM_OPTIONS {
        let Some((options, agent)) = value(job, name).and_then(|it| Some((it, library::own_path()?))) else { continue };
        let rest = without_agent(options, agent.as_os_str().as_bytes());
        if rest != options {
            set(job, name, rest.trim_ascii());
        }
    }
}

/// Options are parted by white space, unless that is in quotes.
fn without_agent(options: &[u8], agent: &[u8]) -> Vec<u8> {
    let mut quote = None;
    let words = options.split_inclusive(|byte| {
        match (quote, *byte) {
            (None, b'"' | b'\'') => quote = Some(*byte),
            (Some(open), close) if open == close => quote = None,
            _ => {}
        }
        quote.is_none() && byte.is_ascii_whitespace()
    });
    let is_agent = |word: &[u8]| {
        let bare: Vec<u8> = word.trim_ascii().iter().copied().filter(|byte| !matches!(byte, b'"' | b'\'')).collect();
        let flag = bare.split(|byte| *byte == b'=').next().unwrap_or_default();
        flag.strip_prefix(b"-agentpath:") == Some(agent) || flag == b"-agentlib:ares"
    };
    words.filter(|word| !is_agent(word)).flatten().copied().collect()
}

fn value_in<'v>(variable: &'v [u8], name: &str) -> Option<&'v [u8]> {
    variable.strip_prefix(name.as_bytes())?.strip_prefix(b"=")
}

fn value<'j>(job: &'j Job, name: &str) -> Option<&'j [u8]> {
    job.variables.iter().find_map(|variable| value_in(variable, name))
}

/// The value of a variable, if that is an absolute path.
pub fn path(job: &Job, name: &str) -> Option<PathBuf> {
    value(job, name).map(path_from_bytes).filter(|path| path.is_absolute())
}

/// An empty value takes the variable away.
fn set(job: &mut Job, name: &str, value: &[u8]) {
    job.variables.retain(|variable| value_in(variable, name).is_none());
    job.variables.extend((!value.is_empty()).then(|| [name.as_bytes(), b"=", value].concat()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_agents_own_flag_is_taken_out() {
        let rest = |options: &str| String::from_utf8(without_agent(options.as_bytes(), b"/a b/libares.so")).unwrap();
        assert_eq!(rest(r#"-Xmx1g "-agentpath:/a b/libares.so=p q.yaml" -Da='b c'"#), "-Xmx1g -Da='b c'");
        assert_eq!(rest("-agentlib:ares=p.yaml -agentpath:/libother.so"), "-agentpath:/libother.so");
    }
}
