//! Applies the rules of the walk to the current thread's real stack.

use std::path::{Path, PathBuf};

use ares_jvm::{Error, Frame, Result, Stack};
use ares_policy::roles::Roles;
use ares_policy::rules::files::FileAccess;
use ares_policy::{Request, Site};

use super::frame_info::FrameInfo;
use super::properties::Changes;
use super::walk::{self, Cause, Frames};
use super::{Attribution, Author, CallSite, KnownMethod, Owned, Owner, code_sources};
use crate::sandboxes::SandboxId;
use crate::watch::Condition;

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
        let table = self.attribution.agent.sandboxes.all();
        let unknown = |(sandbox, _)| Offender { sandbox, call_site: CallSite::unknown() };
        walk::offenders(&self, request, if table.only.is_some() { 1 } else { usize::MAX })
            .and_then(|causes| causes.into_iter().map(|cause| self.name(cause)).collect())
            .unwrap_or_else(|_| table.in_use().map(unknown).collect())
    }

    /// The binary names of the trusted classes between the call and the nearest supervised code, innermost first.
    pub fn libraries(self) -> Result<Vec<String>> {
        walk::trusted_frames(&self)?
            .into_iter()
            .map(|depth| Ok(self.frame(depth)?.class_name(self.stack.env)))
            .collect()
    }

    /// The package of the innermost of those, unless it only does what a script or reflection has named.
    pub fn library(self) -> Result<Option<String>> {
        let Some(depth) = walk::trusted_frames(&self)?.first().copied() else { return Ok(None) };
        if self.is_interpreter_calling()? || self.is_within(KnownMethod::Invocation)? {
            return Ok(None);
        }
        Ok(self.frame(depth)?.class_name(self.stack.env).rsplit_once('.').map(|(package, _)| package.to_owned()))
    }

    /// The places in a sandbox's code that are on the stack, innermost first.
    pub fn call_sites_in(self, sandbox: SandboxId) -> Result<Vec<CallSite>> {
        let frames = self.stack.frames().collect::<Result<Vec<_>>>()?;
        let is_its =
            |it: &Frame| self.at(it.depth).is_ok_and(|it| it.and_then(|it| it.author.sandbox()) == Some(sandbox));
        frames.into_iter().filter(is_its).map(|frame| CallSite::of(self.stack.env, frame)).collect()
    }

    /// The folder or jar of the innermost of those.
    pub fn place_of(self, sandbox: SandboxId) -> Result<Option<PathBuf>> {
        let mut infos = (0..).map_while(|depth| self.at(depth).ok().flatten());
        let Some(depth) = infos.position(|info| info.author.sandbox() == Some(sandbox)) else { return Ok(None) };
        code_sources::place_of(&self.frame(depth)?.method.class(self.stack.env)?, &self.attribution.agent.site)
    }

    /// The innermost of a trusted library's methods that says whose a new thread or pool is, with its depth.
    pub fn library_starter(self) -> Result<Option<(KnownMethod, usize)>> {
        let known = |depth| Some((self.at(depth).ok()??.known()?, depth));
        let mut methods = walk::trusted_frames(&self)?.into_iter().filter_map(known);
        Ok(methods.find(|(known, _)| matches!(known, KnownMethod::Pool | KnownMethod::SharedThread)))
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

    /// Whether the code that has called the JDK is an interpreter's.
    pub fn is_interpreter_calling(self) -> Result<bool> {
        let caller = self.at(self.jdk_frames()?.len())?;
        Ok(caller.and_then(FrameInfo::known).is_some_and(|known| known.interpreter().is_some()))
    }

    /// Whether one of those frames is that method.
    pub fn is_within(self, method: KnownMethod) -> Result<bool> {
        let mut infos = (0..).map_while(|depth| self.at(depth).transpose());
        let last = infos.find(|info| !info.is_ok_and(|it| it.author == Author::Jdk && !it.is(method))).transpose()?;
        Ok(last.is_some_and(|info| info.author == Author::Jdk))
    }

    /// Whether that method is among the trusted frames that come before any supervised code.
    pub fn is_called_from(self, method: KnownMethod) -> Result<bool> {
        let is_it = |depth| self.at(depth).is_ok_and(|info| info.is_some_and(|info| info.is(method)));
        Ok(walk::trusted_frames(&self)?.into_iter().any(is_it))
    }

    pub fn is_in_supervised_initialiser(self) -> bool {
        let mut infos = (0..).map_while(|depth| self.at(depth).ok().flatten());
        infos.any(|info| info.is_initialiser && info.author.is_supervised())
    }

    /// Whether the frame is trusted code from a folder, in a JVM that runs tests. Libraries come in jars.
    pub fn is_test_code(self, depth: usize) -> Result<bool> {
        Ok(self.attribution.agent.watch.holds(Condition::TestTool)
            && self.at(depth)?.is_some_and(|info| info.author == Author::Trusted)
            && code_sources::is_from_folder(&self.frame(depth)?.method.class(self.stack.env)?)?)
    }

    /// Whether the frame is a static method, and not the body of a lambda.
    pub fn is_plain_static(self, depth: usize) -> Result<bool> {
        let method = self.frame(depth)?.method;
        Ok(method.is_static()? && !method.name()?.contains("lambda$"))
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

    #[inline]
    fn is_hosts(&self) -> bool {
        Callers::is_hosts(*self)
    }

    fn has_parameters(&self, depth: usize) -> Result<bool> {
        Ok(self.frame(depth)?.method.descriptor()?.parameters().next().is_some())
    }

    fn receiver_owner(&self, depth: usize, method: KnownMethod) -> Result<Option<Owner>> {
        // A pool lends its owner to its workers, and to nothing else that it does.
        if method == KnownMethod::Pool { Ok(None) } else { self.owner_at(depth, method) }
    }

    fn is_test_helper(&self, depth: usize) -> Result<bool> {
        Ok(self.is_plain_static(depth)? && self.is_test_code(depth)?)
    }

    fn thread_owner(&self) -> Result<Option<Owner>> {
        self.attribution.owners.find(Owned::Thread, || self.stack.env.current_thread().map(Some))
    }

    fn run_sandbox(&self) -> Result<Option<SandboxId>> {
        self.attribution.run_sandbox(self.stack.env)
    }

    fn logging_configurer(&self, method: KnownMethod) -> Result<Option<SandboxId>> {
        self.attribution.logging_configurer(self.stack.env, method)
    }

    fn is_hosts_log(&self, access: &FileAccess) -> bool {
        self.attribution.log_names.cover(access)
    }

    fn changed_properties(&self) -> Result<Changes> {
        Ok(self.attribution.changed_properties())
    }

    fn is_configured(&self, real: &Path) -> Result<bool> {
        self.attribution.is_configured(self.stack.env, real)
    }

    fn roles(&self) -> &Roles {
        &self.attribution.agent.roles
    }

    fn site(&self) -> &Site {
        &self.attribution.agent.site
    }
}
