//! The sandboxes that the policy declares, as they are at one moment.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use ares_policy::rules::supervision::Supervision;
use ares_policy::{Format, Library, Policy, UNKNOWN_SANDBOX};

use super::{RunRules, SandboxId};

#[derive(Clone)]
pub struct Sandbox {
    /// It holds where no run has rules of its own. Whichever rules a test selects, it says which code is the sandbox's.
    pub starting_policy: Arc<Policy>,
    /// The different policies of the runs that are going on. None stands for the sandbox's own.
    pub(super) of_runs: Vec<Option<Arc<Policy>>>,
    /// False while it can have no code.
    pub(super) is_in_use: bool,
}

impl Sandbox {
    fn new(policy: Policy, was_in_use: bool) -> Self {
        let is_in_use = was_in_use || !policy.supervision.is_empty();
        Self { starting_policy: Arc::new(policy), of_runs: vec![None], is_in_use }
    }

    pub fn supervision(&self) -> &Supervision {
        &self.starting_policy.supervision
    }

    /// Whether `except` may name classes in supervised locations. Ares 2's test classes never lie there.
    pub fn excepts_in_locations(&self) -> bool {
        self.starting_policy.format != Format::Ares2
    }

    pub fn policies_for(&self, rules: RunRules) -> RunRules {
        if rules.is_empty() { vec![self.starting_policy.clone()] } else { rules }
    }

    /// Every policy that holds for some thread now. There is at least one.
    pub fn policies(&self) -> impl Iterator<Item = &Arc<Policy>> {
        self.of_runs.iter().map(|policy| policy.as_ref().unwrap_or(&self.starting_policy))
    }
}

/// As a slice, it has the sandboxes in the order of their ids.
#[derive(Clone, Default)]
pub struct Table {
    pub(super) by_id: Vec<Sandbox>,
    ids: HashMap<String, SandboxId>,
    /// The order in which they match.
    order: Vec<SandboxId>,
    pub libraries: Vec<Library>,
    /// The one sandbox that has any code, if that is so.
    pub only: Option<SandboxId>,
    /// Otherwise, what all that have code may do.
    common: Option<Arc<Policy>>,
}

impl Deref for Table {
    type Target = [Sandbox];

    fn deref(&self) -> &[Sandbox] {
        &self.by_id
    }
}

impl Table {
    /// Takes the sandboxes of a policy file. Each keeps its id. One that the file lacks keeps its code, and no rights.
    pub(super) fn declare(&mut self, mut top: Policy) {
        let named = std::mem::take(&mut top.named);
        self.libraries = std::mem::take(&mut top.libraries);
        let (default, earlier) = (self.put(top), std::mem::take(&mut self.order));
        self.order = named.into_iter().map(|policy| self.put(policy)).chain([default]).collect();
        for id in earlier {
            if let Some(Sandbox { starting_policy, .. }) = self.get(id.0 as usize).filter(|_| !self.order.contains(&id))
            {
                let supervision = Supervision { rank: None, ..starting_policy.supervision.clone() };
                let nothing = Policy::denying(starting_policy.site.clone(), supervision);
                self.put(Policy { name: starting_policy.name.clone(), ..nothing });
                self.order.push(id);
            }
        }
    }

    /// It has no rights, since the policy gives it none.
    pub(super) fn add_unknown(&mut self) {
        let Some(top) =
            self.first().filter(|_| self.id_of(UNKNOWN_SANDBOX).is_none()).map(|it| it.starting_policy.clone())
        else {
            return;
        };
        let supervision = Supervision { everybody: top.supervision.everybody.clone(), ..Supervision::default() };
        let id = self.put(Policy {
            name: UNKNOWN_SANDBOX.to_owned(),
            ..Policy::of_silent_sandbox(top.site.clone(), supervision)
        });
        self.order.push(id);
    }

    fn put(&mut self, policy: Policy) -> SandboxId {
        let id = *self.ids.entry(policy.name.clone()).or_insert(SandboxId(self.by_id.len() as u32));
        match self.by_id.get_mut(id.0 as usize) {
            Some(old) => *old = Sandbox { of_runs: old.of_runs.clone(), ..Sandbox::new(policy, old.is_in_use) },
            None => self.by_id.push(Sandbox::new(policy, false)),
        }
        id
    }

    /// Works out anew what follows from all sandboxes together.
    pub(super) fn sum_up(&mut self) {
        let in_use: Vec<_> = self.in_use().collect();
        let only = match in_use[..] {
            [(id, sandbox)] if !sandbox.supervision().is_separate => Some(id),
            _ => None,
        };
        let policies: Vec<&Policy> = in_use.iter().flat_map(|(_, it)| it.policies()).map(|it| &**it).collect();
        (self.only, self.common) = (only, only.is_none().then(|| Policy::common_to(&policies)).flatten().map(Arc::new));
    }

    pub fn id_of(&self, name: &str) -> Option<SandboxId> {
        self.ids.get(name).copied()
    }

    pub fn in_order(&self) -> impl Iterator<Item = (SandboxId, &Sandbox)> {
        self.order.iter().filter_map(|id| Some((*id, self.get(id.0 as usize)?)))
    }

    pub fn in_use(&self) -> impl Iterator<Item = (SandboxId, &Sandbox)> {
        self.in_order().filter(|(_, sandbox)| sandbox.is_in_use)
    }

    /// Policies that between them permit only what every sandbox may do. None if the stack has to say.
    pub fn speaking_for_all(
        &self,
        suits_common_rules: impl FnOnce() -> bool,
    ) -> Option<impl Iterator<Item = &Arc<Policy>>> {
        let only = self.only.and_then(|id| self.get(id.0 as usize));
        let only = only.filter(|sandbox| !sandbox.starting_policy.for_runs.has_denials());
        let common = self.common.as_ref().filter(|_| suits_common_rules());
        (only.is_some() || common.is_some()).then(|| only.into_iter().flat_map(Sandbox::policies).chain(common))
    }
}
