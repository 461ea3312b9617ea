//! What a test's supervised code has scheduled on the JDK's shared timers. Left alone, it would go off in another test.

use std::collections::BTreeMap;
use std::sync::Mutex;

use ares_jvm::{Env, Object, Result, Weak, jdk};

use super::{NO_RUN, RunId, Runs};
use crate::sync::lock;

#[derive(Default)]
pub struct Scheduled(Mutex<BTreeMap<RunId, Vec<Weak>>>);

impl Runs {
    /// Takes a future or a Swing timer.
    pub fn note_scheduled(&self, task: &Object<'_>) -> Result<()> {
        let run = self.handing_run(task.env());
        if run == NO_RUN || self.is_call(run) {
            return Ok(());
        }
        let mut by_run = lock(&self.scheduled.0);
        let tasks = by_run.entry(run).or_default();
        if tasks.len() == tasks.capacity() {
            tasks.retain(|it| !it.is_gone(task.env()) && !it.refers_to(task));
            tasks.reserve(tasks.len());
        }
        task.downgrade().map(|task| tasks.push(task))
    }

    /// Cancels all but those that a static field keeps. What this fails on stays as it would without the agent.
    pub(super) fn unschedule(&self, env: Env<'_>, run: RunId) {
        let Some(tasks) = lock(&self.scheduled.0).remove(&run) else { return };
        let Ok(is_held) = self.held_objects(env) else { return };
        let loose = tasks.iter().filter_map(|it| it.upgrade(env)).filter(|it| !is_held(it));
        loose.for_each(|task| _ = jdk::unschedule(&task));
    }
}
