//! Has the kernel keep a JVM from the other submissions, however much the policy allows.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Result, anyhow};
use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr,
    RulesetError, path_beneath_rules,
};

use super::process::Process;

/// Behind it, a JVM writes only in its own folder, and reads all but what is hidden.
pub struct Fence {
    /// Real paths. None if the kernel has no Landlock to speak of.
    readable: Option<Vec<PathBuf>>,
    /// Whether Mockito may attach to the JVM, which then makes a socket in `/tmp`, whatever its temporary folder is.
    attaches: bool,
}

impl Fence {
    /// What is `needed` stays readable within what is `hidden`.
    pub fn new(hidden: &[PathBuf], needed: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut readable: Vec<PathBuf> = needed.into_iter().collect();
        let attaches = readable.iter().any(|it| it.to_string_lossy().contains("byte-buddy-agent"));
        all_but(hidden, Path::new("/"), &mut readable);
        Self { readable: ruleset().is_ok().then_some(readable), attaches }
    }

    pub fn holds(&self) -> bool {
        self.readable.is_some()
    }

    pub(super) fn start(&self, command: &mut Command, own: &Path) -> Result<Process> {
        let Some(readable) = &self.readable else { return Process::start(command) };
        let start = || {
            let all = AccessFs::from_all(ABI::V3);
            ruleset()?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(ABI::V3)))?
                .add_rules(path_beneath_rules([own], all))?
                .add_rules(path_beneath_rules(["/dev/null"], AccessFs::WriteFile | AccessFs::Truncate))?
                .add_rules(path_beneath_rules(
                    self.attaches.then_some("/tmp"),
                    AccessFs::MakeSock | AccessFs::RemoveFile,
                ))?
                .restrict_self()?;
            Process::start(command)
        };
        // Landlock holds for the thread that asks for it, and for that thread's children.
        thread::scope(|scope| scope.spawn(start).join()).map_err(|_| anyhow!("cannot set Landlock up"))?
    }
}

/// The first version of Landlock would keep honest code from moving a file to another folder.
fn ruleset() -> Result<RulesetCreated, RulesetError> {
    let required = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let required = required.handle_access(AccessFs::from_all(ABI::V2))?;
    required.set_compatibility(CompatLevel::BestEffort).handle_access(BitFlags::from(AccessFs::Truncate))?.create()
}

/// Landlock can only grant, so this lists what lies beside the way to each hidden place.
fn all_but(hidden: &[PathBuf], place: &Path, found: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|it| it.starts_with(place)) {
        found.push(place.to_owned());
    } else if !hidden.iter().any(|it| it == place) {
        for entry in fs::read_dir(place).into_iter().flatten().flatten() {
            // A rule for a link would be one for its target.
            if entry.file_type().is_ok_and(|it| !it.is_symlink()) {
                all_but(hidden, &entry.path(), found);
            }
        }
    }
}
