//! Reads the policy before anything runs, and draws from it what grading must know.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ares_policy::rules::files::{FileAccess, Operation};
use ares_policy::{Policy, Request, Size, look_up};

use super::exercise::Exercise;
use super::room::Room;
use crate::properties::Properties;
use crate::surroundings;

/// What Gradle gives its tests, and the JVM takes on a grading machine with 2 GB.
const USUAL_HEAP: u64 = 512 << 20;

pub struct Rules(pub Policy);

impl Rules {
    /// Reads `file` as the agent will in such a room, and keeps a `copy` for it.
    pub fn read(file: Option<&Path>, copy: &Path, exercise: &Exercise, room: &Room) -> Result<Self> {
        let java = ["java"].into_iter().chain(exercise.jvm_arguments.iter().map(String::as_str));
        let temporary = format!("-Djava.io.tmpdir={}", room.temporary().display());
        let command: Vec<OsString> = java.chain([temporary.as_str()]).map(Into::into).collect();
        let mut site = surroundings::site(&room.project(), &Properties::default().with_those_of(&command))?;
        let outputs: Vec<PathBuf> = exercise.main.outputs().map(|it| room.project().join(it)).collect();
        Arc::get_mut(&mut site).context("the site is in use")?.main_output.clone_from(&outputs);

        let policy = match file {
            Some(file) => {
                let policy = Policy::load(&std::path::absolute(file)?, site)?;
                fs::write(copy, fs::read(file)?)?;
                policy
            }
            None => {
                fs::write(copy, "version: 1\n")?;
                Policy::load(copy, site)?
            }
        };
        ensure!(
            policy.enabled && policy.supervision.covers_location(&outputs[0]),
            "the policy does not supervise {}, so a submission could run unguarded. Remove `supervise` from it.",
            exercise.main.classes.display()
        );
        Ok(Self(policy))
    }

    /// Leaves room for the policy's `memory` to be reached.
    pub fn heap(&self) -> u64 {
        self.0.memory.and_then(Size::limit).map_or(USUAL_HEAP, |it| it.saturating_mul(2).max(USUAL_HEAP))
    }

    /// Whether submissions that run at once could meet at a port.
    pub fn allows_network(&self) -> bool {
        self.0.network.rules().is_none_or(|it| !it.rules.is_empty())
    }

    pub fn allows_reading(&self, path: &Path) -> bool {
        self.0.decide(&Request::File(FileAccess::new(Operation::Read, path)), look_up::never).is_allowed()
    }

    /// Whether a class of this binary name could be trusted, even among the submission's.
    pub fn trusts(&self, class: &str) -> bool {
        let supervision = &self.0.supervision;
        // The extension may come after the submission on the class path.
        class.starts_with("io.github.aresagent.")
            || supervision.except.iter().chain(&supervision.privileged).any(|it| it.matches(class))
    }
}
