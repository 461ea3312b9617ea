//! Gathers the figures that `ares status` and the MBeans show.

use std::collections::{BTreeMap, BTreeSet};
use std::thread::sleep;
use std::time::{Duration, Instant};

use ares_jvm::{Env, Result, Thread, ThreadId, add_thread_capabilities};
use ares_policy::UNKNOWN_SANDBOX;
use ares_policy::operator::{SandboxStatus, Status};

use super::Context;
use crate::attribution::place_of;
use crate::sandboxes::SandboxId;

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

/// A thread that is in a sandbox's code.
struct Busy<'e> {
    thread: Thread<'e>,
    sandbox: SandboxId,
    clock: Duration,
}

impl Context {
    /// With `may_collect`, it may force a collection to tell what is alive.
    pub fn status(&self, env: Env<'_>, may_collect: bool) -> Result<Status> {
        let mut all: BTreeMap<_, _> = self
            .agent
            .sandboxes
            .with_code()
            .into_iter()
            .map(|id| (id, self.figures_of(env, id, may_collect)))
            .collect();
        let (unknown, mut unknown_code) = (self.agent.sandboxes.all().id_of(UNKNOWN_SANDBOX), BTreeSet::new());
        for class in env.loaded_classes()? {
            let Some(sandbox) = self.attribution.author(&class)?.sandbox() else { continue };
            if !class.internal_name()?.starts_with('[') {
                all.entry(sandbox).and_modify(|figures| figures.classes += 1);
            }
            if Some(sandbox) == unknown {
                unknown_code.extend(place_of(&class, &self.agent.site)?.map(|place| place.display().to_string()));
            }
        }
        self.add_busy_threads(env, &mut all)?;
        let mut sandboxes: Vec<_> = all.into_values().collect();
        sandboxes.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Status { sandboxes, unknown_code: unknown_code.into_iter().collect() })
    }

    fn figures_of(&self, env: Env<'_>, sandbox: SandboxId, may_collect: bool) -> SandboxStatus {
        let kept = self.runs.kept_by(env, sandbox, may_collect);
        SandboxStatus {
            name: self.agent.sandboxes.name(sandbox).unwrap_or_default(),
            threads: self.runs.thread_counts.living(env, sandbox).len() as u64,
            processes: self.runs.processes.count(sandbox) as u64,
            runs: self.runs.calls_into(sandbox) as u64,
            live_memory: kept.as_ref().map(|kept| kept.bytes),
            memory_limit: self.runs.memory_limit(sandbox).and_then(|limit| limit.limit()),
            barred: kept.is_some_and(|kept| kept.is_barred),
            denials: self.enforcer.denials_of(sandbox),
            ..SandboxStatus::default()
        }
    }

    fn add_busy_threads(&self, env: Env<'_>, all: &mut BTreeMap<SandboxId, SandboxStatus>) -> Result<()> {
        add_thread_capabilities()?;
        let (start, before) = (Instant::now(), self.busy_threads(env)?);
        sleep(if before.is_empty() { Duration::ZERO } else { BETWEEN_LOOKS });
        let still_busy = |(id, now): (ThreadId, Busy<'_>)| {
            let earlier = before.get(&id).filter(|earlier| earlier.sandbox == now.sandbox)?;
            Some((now.clock.saturating_sub(earlier.clock), earlier))
        };
        let mut busy: Vec<_> = self.busy_threads(env)?.into_iter().filter_map(still_busy).collect();
        let window = start.elapsed();
        busy.sort_by_key(|(used, _)| std::cmp::Reverse(*used));
        for (used, Busy { thread, sandbox, .. }) in busy {
            let Some(figures) = all.get_mut(sandbox) else { continue };
            figures.busy_threads += 1;
            figures.cpu_percent += (100.0 * used.div_duration_f64(window)).round() as u64;
            figures.busiest_line = figures.busiest_line.take().or_else(|| Some(self.runs.place_of(thread)?.place()));
        }
        Ok(())
    }

    /// A virtual thread is seen only while it runs, and has the clock of its carrier.
    fn busy_threads<'e>(&self, env: Env<'e>) -> Result<BTreeMap<ThreadId, Busy<'e>>> {
        let look = |thread: Thread<'e>| {
            let (clock, thread) = (thread.cpu_time().ok()?, thread.mounted().unwrap_or(thread));
            let sandbox = self.attribution.innermost_sandbox(env, &thread.frames())?;
            Some((thread.id, Busy { thread, sandbox, clock }))
        };
        Ok(Thread::all(env)?.into_iter().filter_map(look).collect())
    }
}
