//! Sandboxes: each is some untrusted code, and the rules that hold for it.

use std::sync::{Arc, Mutex};

use arc_swap::{ArcSwap, Guard};
use ares_policy::rules::supervision::Supervision;
use ares_policy::{Format, Policy};

use crate::sync::lock;
use crate::watch::{Needs, Topic, Watch};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SandboxId(pub u32);

impl SandboxId {
    /// The sandbox of the policy on the command line.
    pub const DEFAULT: Self = Self(0);
}

/// The policies of a run, each of which must permit a call. With none, it has that of its sandbox.
pub type RunRules = Vec<Arc<Policy>>;

#[derive(Clone)]
pub struct Sandbox {
    /// The policy that it was made from. Its code stays what that says, whichever rules hold later.
    pub starting_policy: Arc<Policy>,
    /// What holds where no run has rules of its own.
    policy: Arc<Policy>,
    /// The different policies of the runs that are going on. None stands for the sandbox's own.
    of_runs: Vec<Option<Arc<Policy>>>,
}

impl Sandbox {
    pub fn supervision(&self) -> &Supervision {
        &self.starting_policy.supervision
    }

    /// Whether `except` may name classes in supervised locations. Ares 2's test classes never lie there.
    pub fn excepts_in_locations(&self) -> bool {
        self.starting_policy.format != Format::Ares2
    }

    pub fn policies_for(&self, rules: RunRules) -> RunRules {
        if rules.is_empty() { vec![self.policy.clone()] } else { rules }
    }

    /// Every policy that holds for some thread now. There is at least one.
    pub fn policies(&self) -> impl Iterator<Item = &Arc<Policy>> {
        self.of_runs.iter().map(|policy| policy.as_ref().unwrap_or(&self.policy))
    }
}

pub struct Sandboxes {
    all: ArcSwap<Vec<Sandbox>>,
    /// Keeps the watched topics in step with the rules.
    changing: Mutex<()>,
    is_guarded: fn(Topic, &Policy) -> bool,
}

impl Sandboxes {
    pub fn new(policy: Policy, watch: &Watch, is_guarded: fn(Topic, &Policy) -> bool) -> Self {
        let policy = Arc::new(policy);
        let default = Sandbox { starting_policy: policy.clone(), policy, of_runs: vec![None] };
        let sandboxes = Self { all: ArcSwap::from_pointee(vec![default]), changing: Mutex::default(), is_guarded };
        sandboxes.change(watch, SandboxId::DEFAULT, |_| {});
        sandboxes
    }

    /// As they are now, in the order of their ids. Takes no lock.
    pub fn all(&self) -> Guard<Arc<Vec<Sandbox>>> {
        self.all.load()
    }

    /// The first for which `test` holds.
    pub fn find(&self, test: impl FnMut(&Sandbox) -> bool) -> Option<SandboxId> {
        self.all().iter().position(test).map(|index| SandboxId(index as u32))
    }

    pub fn with<T>(&self, id: SandboxId, read: impl FnOnce(&Sandbox) -> T) -> Option<T> {
        self.all().get(id.0 as usize).map(read)
    }

    pub fn set_policy(&self, watch: &Watch, id: SandboxId, policy: Arc<Policy>) {
        self.change(watch, id, |sandbox| sandbox.policy = policy);
    }

    /// Takes the rules of all runs that are going on in a sandbox.
    pub fn set_run_rules(&self, watch: &Watch, id: SandboxId, rules: impl Iterator<Item = RunRules>) {
        let each = |rules: RunRules| rules.is_empty().then_some(None).into_iter().chain(rules.into_iter().map(Some));
        let mut rules: Vec<_> = rules.flat_map(each).collect();
        rules.sort_by_key(|rules| rules.as_ref().map(Arc::as_ptr));
        rules.dedup_by_key(|rules| rules.as_ref().map(Arc::as_ptr));
        self.change(watch, id, |sandbox| sandbox.of_runs = if rules.is_empty() { vec![None] } else { rules });
    }

    fn change(&self, watch: &Watch, id: SandboxId, change: impl FnOnce(&mut Sandbox)) {
        let _alone = lock(&self.changing);
        let mut all = Vec::clone(&self.all());
        all.get_mut(id.0 as usize).map(change);
        let is_watched = |topic| all.iter().flat_map(Sandbox::policies).any(|policy| (self.is_guarded)(topic, policy));
        watch.switch(Needs::topics(is_watched), || self.all.store(Arc::new(all)));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

    use ares_policy::{Permission, Site};

    use super::*;

    #[test]
    fn threads_that_change_the_policy_at_once_leave_its_topics_watched() {
        let site = Arc::new(Site::new("/p".into(), "/j".into(), "/h".into(), "/t".into()));
        let policies = [Policy::denying, Policy::allowing].map(|make| make(site.clone(), Supervision::default()));
        let is_guarded = |topic, policy: &Policy| topic == Topic::Exit && policy.exit == Permission::Deny;
        let (watch, step) = (Watch::default(), Barrier::new(2));
        let sandboxes = Sandboxes::new(policies[0].clone(), &watch, is_guarded);
        let is_in_step = || {
            let is_watched = watch.meets(Needs::topics(|topic| topic == Topic::Exit));
            is_watched == is_guarded(Topic::Exit, sandboxes.all()[0].policies().next().unwrap())
        };
        let count_faults = |policy: Arc<Policy>| {
            let is_fault = |_: &u32| {
                step.wait();
                (0..20).for_each(|_| sandboxes.set_policy(&watch, SandboxId::DEFAULT, policy.clone()));
                step.wait();
                !is_in_step()
            };
            (0..2000).filter(is_fault).count()
        };
        let faults = thread::scope(|scope| {
            policies.map(|policy| scope.spawn(|| count_faults(Arc::new(policy)))).map(|thread| thread.join().unwrap())
        });
        assert_eq!(faults, [0, 0]);
    }
}
