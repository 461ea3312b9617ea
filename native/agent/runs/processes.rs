//! The processes that supervised code has started.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::os::process::{self, Pipe};

use super::confined::Confined;
use super::{NO_RUN, RunId};
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// A killed process takes a moment to let go of its ports and files.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Processes {
    /// The kernel's limit on process ids bounds it.
    children: Mutex<BTreeMap<i32, SandboxId>>,
    of_runs: Mutex<BTreeMap<RunId, Family>>,
    pub confined: Confined,
}

#[derive(Default)]
struct Family {
    children: BTreeSet<i32>,
    /// Those that were made for the children's standard streams. A descendant whose parent has ended is still known by
    /// these.
    pipes: BTreeSet<Pipe>,
}

impl Processes {
    /// `streams` are the JVM's ends of the child's pipes.
    pub fn note_supervised_child(&self, pid: i32, sandbox: SandboxId, run: RunId, streams: &[i32]) {
        lock(&self.children).insert(pid, sandbox);
        if run != NO_RUN {
            let mut of_runs = lock(&self.of_runs);
            let family = of_runs.entry(run).or_default();
            family.children.insert(pid);
            family.pipes.extend(streams.iter().filter_map(|fd| Pipe::of(process::own_id(), *fd)));
        }
    }

    /// It may have got the id of a supervised child that has ended.
    pub fn note_trusted_child(&self, pid: i32) {
        lock(&self.children).remove(&pid);
    }

    /// The sandbox that started the process, or one of its ancestors.
    pub fn sandbox_of(&self, pid: i32) -> Option<SandboxId> {
        // One that has ended has no parent, and a signal does nothing to it.
        let is_child = |pid| process::parent(pid).is_none_or(|parent| parent == process::own_id());
        let starter = |pid| lock(&self.children).get(&pid).copied().filter(|_| is_child(pid));
        iter::successors(Some(pid), |pid| process::parent(*pid)).take(1024).find_map(starter)
    }

    /// How many of a sandbox's children are alive.
    pub fn count(&self, sandbox: SandboxId) -> usize {
        let is_alive = |pid: i32| process::parent(pid) == Some(process::own_id());
        lock(&self.children).iter().filter(|(pid, own)| **own == sandbox && is_alive(**pid)).count()
    }

    pub(super) fn kill(&self, run: RunId) {
        let family = lock(&self.of_runs).remove(&run);
        self.confined.kill_run(run, || family.iter().for_each(|family| self.kill_family(family)));
    }

    pub(super) fn kill_sandbox(&self, sandbox: SandboxId) {
        let children = lock(&self.children).iter().filter(|(_, own)| **own == sandbox).map(|(pid, _)| *pid).collect();
        let family = Family { children, pipes: BTreeSet::new() };
        self.confined.kill_sandbox(sandbox, || {
            if !family.children.is_empty() {
                self.kill_family(&family);
                lock(&self.children).retain(|pid, _| !family.children.contains(pid));
            }
        });
    }

    /// Again and again, while its members make new ones.
    fn kill_family(&self, family: &Family) {
        let (start, mut killed) = (Instant::now(), Vec::new());
        loop {
            let members = self.members(family);
            members.iter().copied().for_each(process::kill);
            killed.extend(members);
            killed.retain(|pid| process::has_open_files(*pid));
            if killed.is_empty() || start.elapsed() >= PATIENCE {
                return;
            }
            sleep(Duration::from_millis(1));
        }
    }

    /// Those of a family that are there now, with their descendants.
    fn members(&self, family: &Family) -> Vec<i32> {
        let jvm = process::own_id();
        let others = process::all().filter(|pid| *pid != jvm);
        let parents: BTreeMap<i32, i32> = others.filter_map(|pid| Some((pid, process::parent(pid)?))).collect();
        let is_known = |(&pid, &parent): (&i32, &i32)| match parent == jvm {
            true => family.children.contains(&pid) && self.sandbox_of(pid).is_some(),
            false => (0..3).filter_map(|fd| Pipe::of(pid, fd)).any(|pipe| family.pipes.contains(&pipe)),
        };
        let known: BTreeSet<i32> = parents.iter().filter(|entry| is_known(*entry)).map(|(pid, _)| *pid).collect();
        let lineage = |pid| iter::successors(Some(pid), |pid| parents.get(pid).copied()).take(parents.len());
        parents.keys().copied().filter(|pid| lineage(*pid).any(|ancestor| known.contains(&ancestor))).collect()
    }
}
