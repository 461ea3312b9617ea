//! What a host has put into sandboxes by hand: the threads that are in a run, and class loaders.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use ares_jvm::{Env, Object, Result, Thread, Weak, jdk};
use ares_policy::paths::covers;

use super::class_path::PARENT;
use super::tag::Tag;
use super::{Attribution, Author, Owned, Owner};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::Tie;
use crate::watch::Condition;

#[derive(Default)]
pub(super) struct Hosted {
    has_loaders: AtomicBool,
    further_places: Mutex<Vec<FurtherPlace>>,
}

/// A folder or jar with a sandbox's code that the policy does not name, for as long as a loader uses it.
struct FurtherPlace {
    loader: Weak,
    sandbox: SandboxId,
    real: Arc<Path>,
}

impl Attribution {
    /// The sandbox of the call that the current thread is in.
    pub(super) fn run_sandbox(&self, env: Env<'_>) -> Result<Option<SandboxId>> {
        if !self.agent.watch.holds(Condition::Runs) {
            return Ok(None);
        }
        let tie = self.agent.threads.member(Thread::current(env)?.id).map(|member| member.tie);
        Ok(if let Some(Tie::Calling(sandbox)) = tie { Some(sandbox) } else { None })
    }

    /// Gives a sandbox every class that a trusted loader or one of its children defines from now on.
    pub fn supervise_loader(&self, loader: &Object<'_>, sandbox: SandboxId) -> Result<()> {
        self.hosted.has_loaders.store(true, Ordering::Release);
        for location in self.given_locations(loader)?.into_iter().flatten() {
            self.note_further_place(loader, sandbox, location.real)?;
        }
        Tag::Author(Author::Supervised(sandbox)).put_on(loader)
    }

    /// The sandbox of the nearest of a loader's parents that has one, once a host has supervised any loader.
    pub(super) fn sandbox_of_parents(&self, loader: &Object<'_>) -> Result<Option<SandboxId>> {
        let mut next = if self.hosted.has_loaders.load(Ordering::Acquire) { PARENT.get(loader)? } else { None };
        while let Some(parent) = next {
            if let Some(Tag::Author(Author::Supervised(sandbox)) | Tag::Owner(Owner { sandbox, .. })) =
                Tag::of(&parent)?
            {
                return Ok(Some(sandbox));
            }
            next = PARENT.get(&parent)?;
        }
        Ok(None)
    }

    /// Whether any loader can be a sandbox's as a whole.
    pub fn has_supervised_loaders(&self) -> bool {
        self.hosted.has_loaders.load(Ordering::Acquire) || self.owners.has_any(Owned::Loader)
    }

    /// The nearest of a loader and its parents that is no sandbox's. Failing that, the system's.
    pub fn trusted_ancestor<'e>(&self, loader: Object<'e>) -> Result<Object<'e>> {
        if !self.loader_author(&loader)?.is_supervised() {
            return Ok(loader);
        }
        PARENT.get(&loader)?.map_or_else(|| jdk::system_loader(loader.env()), |parent| self.trusted_ancestor(parent))
    }

    pub(super) fn note_further_place(&self, loader: &Object<'_>, sandbox: SandboxId, real: PathBuf) -> Result<()> {
        let (env, mut places) = (loader.env(), lock(&self.hosted.further_places));
        if places.len() == places.capacity() {
            places.retain(|place| !place.loader.is_gone(env));
        }
        places.push(FurtherPlace { loader: loader.downgrade()?, sandbox, real: real.into() });
        Ok(())
    }

    /// Such a place of the sandbox's, if the file at this real path is one or lies in one.
    pub fn further_place(
        &self,
        env: Env<'_>,
        sandbox: SandboxId,
        real: impl FnOnce() -> Option<PathBuf>,
    ) -> Option<Arc<Path>> {
        let has_any = || lock(&self.hosted.further_places).iter().any(|it| it.sandbox == sandbox);
        let real = has_any().then(real)??;
        let is_it = |it: &&FurtherPlace| it.sandbox == sandbox && covers(&it.real, &real) && !it.loader.is_gone(env);
        lock(&self.hosted.further_places).iter().find(is_it).map(|place| place.real.clone())
    }
}
