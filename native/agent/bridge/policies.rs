//! The policies that tests can select, by number.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};

use ares_policy::message::printable;
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Format, Permission, Policy, Section};

use crate::jvmti::{Error, Result};
use crate::state::{agent, lock};

/// The command line's, the empty one and the open one. Only the extension activates another, so the first is still
/// active when this is first used.
static BUILT_IN: LazyLock<[Arc<Policy>; 3]> = LazyLock::new(|| {
    let empty = Policy::denying(agent().site.clone(), agent().supervision.clone());
    let open = Policy {
        commands: Section::Unguarded,
        files: Section::Unguarded,
        network: Section::Unguarded,
        threads: Section::Unguarded,
        exit: Permission::Allow,
        native_code: Permission::Allow,
        reflection: Permission::Allow,
        ..empty.clone()
    };
    [Arc::clone(&agent().policy()), Arc::new(empty), Arc::new(open)]
});

/// Those from files, which are numbered after the others. A file is read once, even if that fails.
static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());

struct Loaded {
    real_path: PathBuf,
    policy: std::result::Result<Arc<Policy>, String>,
}

pub fn empty() -> Arc<Policy> {
    let [_, empty, _] = &*BUILT_IN;
    empty.clone()
}

pub fn get(number: i32) -> Result<Arc<Policy>> {
    let number = usize::try_from(number).map_err(|_| Error::Unexpected)?;
    let loaded = || lock(&LOADED).get(number - BUILT_IN.len())?.policy.clone().ok();
    BUILT_IN.get(number).cloned().or_else(loaded).ok_or(Error::Unexpected)
}

/// The number of the policy in `file`, or why there is none. From now on supervised code cannot change the file.
pub fn load(file: &Path) -> std::result::Result<i32, String> {
    let real_path = agent().site.real_path(file);
    let mut loaded = lock(&LOADED);
    let index = loaded.iter().position(|known| known.real_path == real_path).unwrap_or(loaded.len());
    if index == loaded.len() {
        agent().site.protected().extend(std::slice::from_ref(&real_path));
        loaded.push(Loaded { real_path, policy: read(file).map(Arc::new) });
    }
    match loaded.get(index).map(|known| &known.policy) {
        Some(Err(cause)) => Err(cause.split_whitespace().map(printable).collect::<Vec<_>>().join(" ")),
        _ => Ok((BUILT_IN.len() + index) as i32),
    }
}

fn read(file: &Path) -> std::result::Result<Policy, String> {
    let policy = Policy::load(file, agent().site.clone()).map_err(|cause| cause.to_string())?;
    if let Some(more) = beyond_supervision(&policy) {
        return Err(format!(
            "{} supervises {more}, and the JVM's starting policy does not. Only that one can say who is supervised.",
            file.display()
        ));
    }
    Ok(Policy { supervision: agent().supervision.clone(), ..policy })
}

/// Something that `policy` wants supervised and that is not. It must not go unguarded in silence.
fn beyond_supervision(policy: &Policy) -> Option<String> {
    let (wanted, given) = (&policy.supervision, &agent().supervision);
    // The main output is what a policy gets when it names nobody, and is where an Ares policy's package lies.
    let main_output = Supervision::main_output(&agent().site);
    let covers_main_output = !main_output.is_empty() && main_output.iter().all(|folder| given.covers_location(folder));
    let is_implied = policy.format != Format::Native && covers_main_output;
    let location = wanted.locations.iter().find(|it| !given.covers_location(it) && !main_output.contains(it));
    let package = wanted.packages.iter().find(|it| !is_implied && !given.covers_package(it.as_str()));
    location.map(|it| it.display().to_string()).or_else(|| package.map(|it| format!("the package {it}")))
}
