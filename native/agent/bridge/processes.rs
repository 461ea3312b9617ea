//! The processes that a scope's supervised code has started.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};
use std::{fs, iter, process};

use super::scopes::{self, NO_SCOPE, ScopeId};
use crate::guards::signal;
use crate::jvmti::{Object, Result, os};
use crate::state::lock;

/// A killed process takes a moment to let go of its ports and files.
const PATIENCE: Duration = Duration::from_millis(200);

static STARTED: Mutex<BTreeMap<ScopeId, Family>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
struct Family {
    children: BTreeSet<i32>,
    /// The pipes that were made for the children's standard streams, as `/proc` names them. A descendant whose parent
    /// has ended is still known by these.
    pipes: BTreeSet<PathBuf>,
}

impl Family {
    /// Those that are there now, with their descendants.
    fn members(&self) -> Vec<i32> {
        let jvm = process::id().cast_signed();
        let all = fs::read_dir("/proc").into_iter().flatten().flatten();
        let all = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|pid| *pid != jvm);
        let parents: BTreeMap<i32, i32> = all.filter_map(|pid| Some((pid, signal::parent(pid)?))).collect();
        let has_pipe = |pid| (0..3).filter_map(|fd| target(pid, fd)).any(|stream| self.pipes.contains(&stream));
        let is_known = |(&pid, &parent): (&i32, &i32)| match parent == jvm {
            true => self.children.contains(&pid) && signal::is_supervised(pid),
            false => has_pipe(pid),
        };
        let known: BTreeSet<i32> = parents.iter().filter(|entry| is_known(*entry)).map(|(pid, _)| *pid).collect();
        let lineage = |pid| iter::successors(Some(pid), |pid| parents.get(pid).copied()).take(parents.len());
        parents.keys().copied().filter(|pid| lineage(*pid).any(|ancestor| known.contains(&ancestor))).collect()
    }
}

fn target(pid: i32, fd: i32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/fd/{fd}")).ok()
}

/// Notes a child of supervised code. `streams` is the `int[]` of the JVM's ends of its pipes, with -1 for none.
pub fn note_child(pid: i32, streams: &Object<'_>) -> Result<()> {
    let scope = scopes::account(streams.env());
    if scope != NO_SCOPE {
        let pipes = streams.ints()?.into_iter().filter_map(|fd| target(process::id().cast_signed(), fd));
        let mut started = lock(&STARTED);
        let family = started.entry(scope).or_default();
        family.children.insert(pid);
        family.pipes.extend(pipes.filter(|pipe| pipe.to_string_lossy().starts_with("pipe:")));
    }
    Ok(())
}

/// Kills the scope's processes, again and again while they make new ones.
pub fn kill(scope: ScopeId) {
    let Some(family) = lock(&STARTED).remove(&scope) else { return };
    let has_files = |pid: &i32| fs::read_dir(format!("/proc/{pid}/fd")).is_ok_and(|mut files| files.next().is_some());
    let (start, mut killed) = (Instant::now(), Vec::new());
    loop {
        let members = family.members();
        members.iter().copied().for_each(os::kill);
        killed.extend(members);
        killed.retain(has_files);
        if killed.is_empty() || start.elapsed() >= PATIENCE {
            return;
        }
        sleep(Duration::from_millis(1));
    }
}
