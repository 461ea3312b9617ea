//! Sandboxes: each is some untrusted code, and the rules that hold for it.

mod owner;
mod separate;
mod table;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use arc_swap::{ArcSwap, Guard};
use ares_policy::rules::locations::Finder;
use ares_policy::{Policy, Site, UNKNOWN_SANDBOX};

pub use self::owner::{Owned, Owner};
pub use self::table::{Sandbox, Table};
use crate::sync::lock;
use crate::watch::{Needs, Topic, Watch};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SandboxId(pub u32);

impl SandboxId {
    /// That of the policy's top level.
    pub const DEFAULT: Self = Self(0);
    /// Stands for one that could not be told from the others. It may do nothing.
    pub const UNKNOWN: Self = Self(2_000_000);
}

/// The policies of a run, each of which must permit a call. With none, it has that of its sandbox.
pub type RunRules = Vec<Arc<Policy>>;

pub struct Sandboxes {
    table: ArcSwap<Table>,
    matches: separate::Matches,
    /// Keeps the watched topics in step with the rules.
    changing: Mutex<()>,
    is_guarded: fn(Topic, &Policy) -> bool,
}

impl Sandboxes {
    pub fn new(policy: Policy, watch: &Watch, is_guarded: fn(Topic, &Policy) -> bool) -> Self {
        let (table, matches, changing) = Default::default();
        let sandboxes = Self { table, matches, changing, is_guarded };
        sandboxes.declare(watch, policy);
        sandboxes
    }

    /// Those that the policy declares, as they are now. Takes no lock.
    pub fn all(&self) -> Guard<Arc<Table>> {
        self.table.load()
    }

    /// Those that can have code, with each separate match in the place of the sandbox that it shares its rules with.
    pub fn with_code(&self) -> Vec<SandboxId> {
        let table = self.all();
        let declared = table.in_use().filter(|(_, it)| !it.supervision().is_separate).map(|(id, _)| id);
        declared.chain(self.matches.ids()).collect()
    }

    /// The first for which `test` holds.
    pub fn find(&self, mut test: impl FnMut(&Sandbox) -> bool) -> Option<SandboxId> {
        self.all().in_order().find(|(_, sandbox)| test(sandbox)).map(|(id, _)| id)
    }

    /// The one whose rules hold for `id`. That is another only for a separate match.
    pub fn declared(&self, id: SandboxId) -> SandboxId {
        self.matches.get(id).map_or(id, |it| it.declared)
    }

    /// The folder or jar of a separate match.
    pub fn own_place(&self, id: SandboxId) -> Option<Arc<Path>> {
        self.matches.get(id).map(|it| it.path)
    }

    pub fn with<T>(&self, id: SandboxId, read: impl FnOnce(&Sandbox) -> T) -> Option<T> {
        self.all().get(self.declared(id).0 as usize).map(read)
    }

    /// Whose something is that is supervised, if no more can be told.
    pub fn when_unknown(&self) -> SandboxId {
        self.all().only.unwrap_or(SandboxId::UNKNOWN)
    }

    pub fn name(&self, id: SandboxId) -> Option<String> {
        let name = self.with(id, |sandbox| sandbox.starting_policy.name.clone())?;
        let file = self.own_place(id).and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        Some(file.map_or(name.clone(), |file| format!("{name}/{file}")))
    }

    pub fn named(&self, name: &str) -> Option<SandboxId> {
        let Some((declared, file)) = name.split_once('/') else { return self.all().id_of(name) };
        let declared = self.all().id_of(declared)?;
        let on_disk = |sandbox: &Sandbox| {
            let locations = sandbox.supervision().locations.iter().filter(|_| sandbox.supervision().is_separate);
            let site = &sandbox.starting_policy.site;
            let mut paths = locations.flat_map(|place| place.matches()).filter(|path| path.ends_with(file));
            paths.find_map(|path| self.locate(site, &path, &site.real_path(&path)))
        };
        let found = self.matches.named(declared, file).or_else(|| Some(self.with(declared, on_disk)??.0));
        found.filter(|id| self.name(*id).as_deref() == Some(name))
    }

    /// The sandbox of the folder or jar that a loader was given as `spelled`, and what its location has matched.
    pub fn locate(&self, site: &Site, spelled: &Path, real: &Path) -> Option<(SandboxId, PathBuf)> {
        let mut finder = Finder::new(site, spelled, real);
        self.all().in_order().find_map(|(id, sandbox)| {
            let path = finder.find(sandbox.supervision())?;
            Some((if sandbox.supervision().is_separate { self.matches.id_of(id, path.clone()) } else { id }, path))
        })
    }

    /// Takes the sandboxes and libraries of a policy file, in the place of those before.
    pub fn declare(&self, watch: &Watch, policy: Policy) {
        self.change(watch, |table| table.declare(policy));
    }

    /// The sandbox `unknown`, which is about to get code. Until then it costs nothing.
    pub fn for_unknown_code(&self, watch: &Watch) -> SandboxId {
        if self.all().id_of(UNKNOWN_SANDBOX).is_none() {
            self.change(watch, Table::add_unknown);
        }
        let id = self.all().id_of(UNKNOWN_SANDBOX).unwrap_or(SandboxId::UNKNOWN);
        self.put_to_use(watch, id);
        id
    }

    /// Comes before a host puts code into a sandbox.
    pub fn put_to_use(&self, watch: &Watch, id: SandboxId) {
        if self.with(id, |sandbox| sandbox.is_in_use) == Some(false) {
            self.change_one(watch, id, |sandbox| sandbox.is_in_use = true);
        }
    }

    /// Takes the rules of all runs that are going on in a sandbox.
    pub fn set_run_rules(&self, watch: &Watch, id: SandboxId, rules: impl Iterator<Item = RunRules>) {
        let each = |rules: RunRules| rules.is_empty().then_some(None).into_iter().chain(rules.into_iter().map(Some));
        let mut rules: Vec<_> = rules.flat_map(each).collect();
        rules.sort_by_key(|rules| rules.as_ref().map(Arc::as_ptr));
        rules.dedup_by_key(|rules| rules.as_ref().map(Arc::as_ptr));
        self.change_one(watch, id, |sandbox| sandbox.of_runs = if rules.is_empty() { vec![None] } else { rules });
    }

    fn change_one(&self, watch: &Watch, id: SandboxId, change: impl FnOnce(&mut Sandbox)) {
        self.change(watch, |table| table.by_id.get_mut(id.0 as usize).map_or((), change));
    }

    fn change(&self, watch: &Watch, change: impl FnOnce(&mut Table)) {
        let _alone = lock(&self.changing);
        let mut table = Table::clone(&self.all());
        change(&mut table);
        table.sum_up();
        let is_watched =
            |topic| table.iter().flat_map(Sandbox::policies).any(|policy| (self.is_guarded)(topic, policy));
        watch.switch(Needs::topics(is_watched), || self.table.store(Arc::new(table)));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

    use ares_policy::Permission;
    use ares_policy::rules::supervision::Supervision;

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
        let count_faults = |policy: Policy| {
            let is_fault = |_: &u32| {
                step.wait();
                (0..20).for_each(|_| sandboxes.declare(&watch, policy.clone()));
                step.wait();
                !is_in_step()
            };
            (0..2000).filter(is_fault).count()
        };
        let faults = thread::scope(|scope| {
            policies.map(|policy| scope.spawn(|| count_faults(policy))).map(|thread| thread.join().unwrap())
        });
        assert_eq!(faults, [0, 0]);
    }
}
