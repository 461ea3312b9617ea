//! The runs that are going on, each within its parent.

use std::collections::BTreeMap;
use std::iter;

use ares_jvm::ThreadId;
use ares_policy::Size;

use crate::sandboxes::{RunRules, SandboxId};

/// No number is used twice.
pub type RunId = i32;

pub const NO_RUN: RunId = 0;

/// What a run is to be.
pub struct Plan {
    pub parent: RunId,
    pub sandbox: SandboxId,
    pub rules: RunRules,
    /// Whether it is there to hold other runs, as a class of tests is.
    pub is_group: bool,
    /// Whether its own code is supervised too, as a test that a student wrote is.
    pub is_supervised: bool,
    pub output: Size,
    pub memory: Size,
}

/// What is known of a thread that works for a run, or has done so.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub run: RunId,
    pub tie: Tie,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    /// It does the run's own work.
    Assigned,
    /// Trusted code started it.
    Trusted,
    /// Supervised code started it.
    Supervised,
    /// A supervised static initialiser started it, and will not do so again.
    Resident,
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
    runs: BTreeMap<RunId, (Plan, Vec<ThreadId>)>,
    last: RunId,
}

impl Tree {
    pub fn open(&mut self, plan: Plan, busy_before: Vec<ThreadId>) -> RunId {
        self.last += 1;
        self.runs.insert(self.last, (plan, busy_before));
        self.last
    }

    pub fn close(&mut self, run: RunId) -> Option<Plan> {
        self.runs.remove(&run).map(|(plan, _)| plan)
    }

    pub fn is_open(&self, run: RunId) -> bool {
        self.runs.contains_key(&run)
    }

    pub fn plans(&self) -> impl Iterator<Item = (RunId, &Plan)> + Clone {
        self.runs.iter().map(|(run, (plan, _))| (*run, plan))
    }

    fn ancestors(&self, run: RunId) -> impl Iterator<Item = RunId> {
        let parent = |run: &RunId| self.runs.get(run).map(|(plan, _)| plan.parent);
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
        if let Some(Member { run, tie: Tie::Assigned }) = member {
            return vec![run];
        }
        let innermost = self.innermost(member.map_or(NO_RUN, |member| member.run));
        let are_all_groups = innermost.clone().all(|(_, plan)| plan.is_group);
        innermost.filter(|(_, plan)| plan.is_group == are_all_groups).map(|(run, _)| run).collect()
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
            Some(Member { run, .. }) => run,
        };
        let runs = self.innermost(outer).filter(|(_, plan)| plan.sandbox == sandbox);
        runs.map(|(run, plan)| (run, plan.rules.clone())).collect()
    }

    pub fn surroundings(&self, run: RunId) -> Surroundings {
        let ancestors: Vec<_> = self.ancestors(run).filter(|ancestor| *ancestor != NO_RUN).collect();
        let others = self.plans().filter(|(other, _)| *other != run && !ancestors.contains(other));
        Surroundings {
            has_other_work: others.clone().any(|(_, other)| !other.is_group),
            others: others.map(|(other, _)| other).collect(),
            busy_before: self.runs.get(&run).map(|(_, busy)| busy.clone()).unwrap_or_default(),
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
                    is_group,
                    is_supervised: false,
                    output: Size::UNLIMITED,
                    memory: Size::UNLIMITED,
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
