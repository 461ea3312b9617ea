//! Applies the rules of the walk to the current thread's real stack.

use std::path::Path;

use ares_jvm::{Error, Frame, Result, Stack};
use ares_policy::{Request, Site};

use super::frame_info::FrameInfo;
use super::properties::Changes;
use super::walk::{self, Cause, Frames};
use super::{Attribution, CallSite, KnownMethod, Owned, Owner};
use crate::sandboxes::SandboxId;

/// Supervised code that is behind a call.
#[derive(Debug, Clone)]
pub struct Offender {
    pub sandbox: SandboxId,
    pub call_site: CallSite,
}

#[derive(Clone, Copy)]
pub struct Callers<'a, 'e> {
    pub(super) attribution: &'a Attribution,
    pub(super) stack: &'a Stack<'e>,
}

impl Callers<'_, '_> {
    /// One for each sandbox on whose behalf `request` is made. If the stack cannot be read, that is all of them.
    pub fn offenders(self, request: &Request) -> Vec<Offender> {
        // Most requests that the policy does not permit are trusted code's. Only a class's file has its loader near the top.
        if !matches!(request, Request::File(access) if access.is_class_file()) {
            self.stack.expect_whole_walk();
        }
        let count = self.attribution.agent.sandboxes.all().len();
        let unknown = |id| Offender { sandbox: SandboxId(id), call_site: CallSite::unknown() };
        walk::offenders(&self, request, count)
            .and_then(|causes| causes.into_iter().map(|cause| self.name(cause)).collect())
            .unwrap_or_else(|_| (0..count as u32).map(unknown).collect())
    }

    /// See [`walk::maker`].
    pub fn maker(self) -> Result<Option<Offender>> {
        walk::maker(&self)?.map(|cause| self.name(cause)).transpose()
    }

    /// As [`Self::maker`], without the cost of naming a place.
    pub fn making_sandbox(self) -> Result<Option<SandboxId>> {
        Ok(walk::maker(&self)?.map(Cause::sandbox))
    }

    /// See [`walk::suspect`]. It is cheaper than reading a breakpoint's arguments.
    pub fn suspect(self) -> Result<Option<SandboxId>> {
        Ok(walk::suspect(&self)?.map(Cause::sandbox))
    }

    /// See [`walk::direct_caller`].
    pub fn direct_caller(self) -> Result<Option<Offender>> {
        walk::direct_caller(&self)?.map(|cause| self.name(cause)).transpose()
    }

    /// The frames at the top of the stack that are the JDK's.
    pub fn jdk_frames(self) -> Result<Vec<FrameInfo>> {
        walk::jdk_frames(&self)
    }

    /// Whether one of those frames is that method.
    pub fn is_within(self, method: KnownMethod) -> Result<bool> {
        Ok(self.jdk_frames()?.iter().any(|info| info.is(method)))
    }

    pub fn at(self, depth: usize) -> Result<Option<FrameInfo>> {
        self.info(depth)
    }

    pub(super) fn frame(self, depth: usize) -> Result<Frame> {
        self.stack.frame(depth)?.ok_or(Error::Unexpected)
    }

    fn name(self, cause: Cause) -> Result<Offender> {
        Ok(match cause {
            Cause::Frame { sandbox, depth } => Offender { sandbox, call_site: self.call_site(depth)? },
            Cause::Owner(owner) => self.attribution.owners.maker(owner),
        })
    }
}

impl Frames for Callers<'_, '_> {
    #[inline]
    fn info(&self, depth: usize) -> Result<Option<FrameInfo>> {
        self.stack.frame(depth)?.map(|frame| self.attribution.frame_info(self.stack.env, frame.method)).transpose()
    }

    fn has_parameters(&self, depth: usize) -> Result<bool> {
        Ok(self.frame(depth)?.method.descriptor()?.parameters().next().is_some())
    }

    fn receiver_owner(&self, depth: usize, method: KnownMethod) -> Result<Option<Owner>> {
        // A pool lends its owner to its workers, and to nothing else that it does.
        if method == KnownMethod::Pool { Ok(None) } else { self.owner_at(depth, method) }
    }

    fn thread_owner(&self) -> Result<Option<Owner>> {
        self.attribution.owners.find(Owned::Thread, || self.stack.env.current_thread().map(Some))
    }

    fn logging_configurer(&self, method: KnownMethod) -> Result<Option<SandboxId>> {
        self.attribution.logging_configurer(self.stack.env, method)
    }

    fn changed_properties(&self) -> Result<Changes> {
        self.attribution.changed_properties(self.stack.env)
    }

    fn is_configured(&self, real: &Path) -> Result<bool> {
        self.attribution.is_configured(self.stack.env, real)
    }

    fn site(&self) -> &Site {
        &self.attribution.agent.site
    }
}
