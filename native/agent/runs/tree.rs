//! The runs that are going on, each within its parent.

use std::collections::BTreeMap;
use std::iter;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use ares_jvm::ThreadId;

use super::Breach;
use super::calls::Call;
use crate::sandboxes::{RunRules, SandboxId};
use crate::threads::{LAST_RUN, Member, RunId, Tie};

pub const NO_RUN: RunId = 0;

/// So many runs are remembered to have been ended.
const MOST_ENDED: usize = 4096;

/// What a run is to be.
pub struct Plan {
    pub parent: RunId,
    pub sandbox: SandboxId,
    pub rules: RunRules,
    pub kind: Kind,
    /// Whether its own code is supervised too, as a test that a student wrote is.
    pub is_supervised: bool,
}

pub enum Kind {
    Test,
    /// It is there to hold other runs, as a class of tests is.
    Group,
    /// A host's. Unlike tests, calls are strangers to each other and to every thread that they did not start.
    Call(Call),
}

pub struct Run {
    pub id: RunId,
    pub plan: Plan,
    pub has_started_something: AtomicBool,
    pub has_handed_over: AtomicBool,
    /// Whether a task of a test's, on one of the JDK's shared threads, has handed over another since the last look.
    pub has_relayed: AtomicBool,
    /// The budget that it has gone over, and whether that has been recorded.
    pub breach: Mutex<Option<(Breach, bool)>>,
    /// The threads that were running supervised code before it began.
    busy_before: Vec<ThreadId>,
}

impl Plan {
    fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Group)
    }
}

impl Run {
    pub fn call(&self) -> Option<&Call> {
        if let Kind::Call(call) = &self.plan.kind { Some(call) } else { None }
    }
}

/// A run's place among the others.
#[derive(Default)]
pub struct Surroundings {
    pub ancestors: Vec<RunId>,
    /// All that are neither it nor its ancestors.
    pub others: Vec<RunId>,
    /// Whether one of the others is no mere group.
    pub has_other_work: bool,
    /// The threads that were running supervised code before it began.
    pub busy_before: Vec<ThreadId>,
}

#[derive(Default)]
pub struct Tree {
    runs: BTreeMap<RunId, Arc<Run>>,
    last: RunId,
    /// Runs whose code has been ended, each with the sandbox that the order was for.
    ended: BTreeMap<RunId, Option<SandboxId>>,
}

impl Tree {
    pub fn open(&mut self, plan: Plan, busy_before: Vec<ThreadId>) -> RunId {
        let mut numbers = iter::successors(Some(self.last), |run| Some(run % LAST_RUN + 1)).skip(1);
        self.last = numbers.find(|run| !self.is_open(*run)).unwrap_or(NO_RUN);
        self.ended.remove(&self.last);
        let run = Run {
            id: self.last,
            plan,
            has_started_something: AtomicBool::new(false),
            has_handed_over: AtomicBool::new(false),
            has_relayed: AtomicBool::new(false),
            breach: Mutex::default(),
            busy_before,
        };
        self.runs.insert(self.last, Arc::new(run));
        self.last
    }

    pub fn close(&mut self, run: RunId) -> Option<Arc<Run>> {
        self.runs.remove(&run)
    }

    pub fn note_ending(&mut self, run: RunId, sandbox: Option<SandboxId>) {
        if self.ended.len() == MOST_ENDED {
            self.ended.pop_first();
        }
        self.ended.insert(run, sandbox);
    }

    pub fn ending_of(&self, run: RunId) -> Option<Option<SandboxId>> {
        self.ended.get(&run).copied()
    }

    pub fn get(&self, run: RunId) -> Option<&Arc<Run>> {
        self.runs.get(&run)
    }

    pub fn calls_into(&self, sandbox: SandboxId) -> impl Iterator<Item = &Arc<Run>> {
        self.runs.values().filter(move |run| run.call().is_some() && run.plan.sandbox == sandbox)
    }

    /// The test or call that is going on in a sandbox, if there is just one.
    pub fn only_work_in(&self, sandbox: SandboxId) -> Option<RunId> {
        let mut all = self.runs.values().filter(|run| run.plan.sandbox == sandbox && !run.plan.is_group());
        all.next().filter(|_| all.next().is_none()).map(|run| run.id)
    }

    pub fn is_open(&self, run: RunId) -> bool {
        self.runs.contains_key(&run)
    }

    /// Those of tests and groups.
    pub fn plans(&self) -> impl Iterator<Item = (RunId, &Plan)> + Clone {
        self.runs.values().filter(|run| run.call().is_none()).map(|run| (run.id, &run.plan))
    }

    fn ancestors(&self, run: RunId) -> impl Iterator<Item = RunId> {
        let parent = |run: &RunId| self.runs.get(run).map(|run| run.plan.parent);
        iter::successors(parent(&run), parent)
    }

    fn has_child(&self, run: RunId) -> bool {
        self.plans().any(|(_, plan)| plan.parent == run)
    }

    /// The runs within `outer`, itself included, that hold no other.
    fn innermost(&self, outer: RunId) -> impl Iterator<Item = (RunId, &Plan)> + Clone {
        let is_within = move |run: RunId| run == outer || outer == NO_RUN || self.ancestors(run).any(|it| it == outer);
        self.plans().filter(move |(run, _)| is_within(*run) && !self.has_child(*run))
    }

    pub fn concerned(&self, member: Option<Member>) -> Vec<RunId> {
        let member = member.filter(|member| self.is_open(member.run));
        let is_bound =
            |it: &Member| it.tie == Tie::Assigned || self.get(it.run).is_some_and(|run| run.call().is_some());
        if let Some(Member { run, .. }) = member.filter(is_bound) {
            return vec![run];
        }
        let innermost = self.innermost(member.map_or(NO_RUN, |member| member.run));
        let are_all_groups = innermost.clone().all(|(_, plan)| plan.is_group());
        innermost.filter(|(_, plan)| plan.is_group() == are_all_groups).map(|(run, _)| run).collect()
    }

    /// A run that holds others lends them its threads, and its own rules wait.
    pub fn rules_in_force(&self, sandbox: SandboxId) -> impl Iterator<Item = RunRules> {
        self.innermost(NO_RUN).filter(move |(_, plan)| plan.sandbox == sandbox).map(|(_, plan)| plan.rules.clone())
    }

    pub fn rules_for(&self, member: Option<Member>, sandbox: SandboxId) -> Vec<(RunId, RunRules)> {
        let outer = match member.filter(|member| self.is_open(member.run)) {
            // While it waits for the runs within its own, a pool's worker takes up anybody's tasks.
            Some(Member { run, tie: Tie::Assigned }) if self.has_child(run) => NO_RUN,
            Some(Member { tie: Tie::Resident, .. }) | None => NO_RUN,
            Some(Member { run, .. }) if self.get(run).is_some_and(|run| run.call().is_some()) => NO_RUN,
            Some(Member { run, .. }) => run,
        };
        let runs = self.innermost(outer).filter(|(_, plan)| plan.sandbox == sandbox);
        runs.map(|(run, plan)| (run, plan.rules.clone())).collect()
    }

    pub fn surroundings(&self, run: RunId) -> Surroundings {
        let ancestors: Vec<_> = self.ancestors(run).filter(|ancestor| *ancestor != NO_RUN).collect();
        let others = self.plans().filter(|(other, _)| *other != run && !ancestors.contains(other));
        Surroundings {
            has_other_work: others.clone().any(|(_, other)| !other.is_group()),
            others: others.map(|(other, _)| other).collect(),
            busy_before: self.runs.get(&run).map(|run| run.busy_before.clone()).unwrap_or_default(),
            ancestors,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Group 1 holds the runs 2 and 3, group 4 holds 5, and group 6 holds nothing.
    fn tree() -> Tree {
        let mut tree = Tree::default();
        for (parent, is_group) in [(0, true), (1, false), (1, false), (0, true), (4, false), (0, true)] {
            tree.open(
                Plan {
                    parent,
                    sandbox: SandboxId::DEFAULT,
                    rules: Vec::new(),
                    kind: if is_group { Kind::Group } else { Kind::Test },
                    is_supervised: false,
                },
                Vec::new(),
            );
        }
        tree
    }

    fn member(run: RunId, tie: Tie) -> Option<Member> {
        Some(Member { run, tie })
    }

    #[test]
    fn a_denial_concerns_the_runs_that_the_thread_may_work_for() {
        assert_eq!(tree().concerned(member(1, Tie::Assigned)), [1]);
        assert_eq!(tree().concerned(member(2, Tie::Supervised)), [2]);
        assert_eq!(tree().concerned(member(1, Tie::Trusted)), [2, 3]);
        assert_eq!(tree().concerned(member(6, Tie::Trusted)), [6]);
        assert_eq!(tree().concerned(member(99, Tie::Assigned)), [2, 3, 5]);
    }

    #[test]
    fn a_thread_that_may_work_for_several_runs_has_the_rules_of_all() {
        let runs = |member| tree().rules_for(member, SandboxId::DEFAULT).iter().map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(runs(member(2, Tie::Assigned)), [2]);
        assert_eq!(runs(member(2, Tie::Supervised)), [2]);
        assert_eq!(runs(member(1, Tie::Trusted)), [2, 3]);
        for shared in [None, member(2, Tie::Resident), member(1, Tie::Assigned), member(99, Tie::Supervised)] {
            assert_eq!(runs(shared), [2, 3, 5, 6]);
        }
        assert!(tree().rules_for(None, SandboxId(1)).is_empty());
    }
}
