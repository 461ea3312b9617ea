//! The rules that say which sandboxes are behind a call.
//!
//! The stack is walked from the innermost frame outwards. A supervised frame, or one that works for an object which
//! supervised code made, adds its sandbox. So does a host's run. Privileged code or trusted code's own work ends the walk.
//! If the walk reaches the bottom, the thread's owner is added too.

#[cfg(test)]
mod tests;

use std::path::Path;

use ares_jvm::Result;
use ares_policy::roles::Roles;
use ares_policy::rules::files::FileAccess;
use ares_policy::{Request, Site};

use super::frame_info::FrameInfo;
use super::known_methods::Scripts;
use super::properties::Changes;
use super::{Author, KnownMethod, Owner, exemptions};
use crate::sandboxes::SandboxId;

/// All that the rules ask about a thread. Depth 0 is the innermost frame.
pub trait Frames {
    /// None past the outermost frame.
    fn info(&self, depth: usize) -> Result<Option<FrameInfo>>;
    /// Whether it is certain, without a look at any frame, that the walk would find nobody.
    fn is_hosts(&self) -> bool;
    fn has_parameters(&self, depth: usize) -> Result<bool>;
    /// The owner of the object for which a known method works.
    fn receiver_owner(&self, depth: usize, method: KnownMethod) -> Result<Option<Owner>>;
    /// Whether the frame is a static method that the tests bring along, and so works for whoever calls it.
    fn is_test_helper(&self, depth: usize) -> Result<bool>;
    fn thread_owner(&self) -> Result<Option<Owner>>;
    /// The sandbox of the thread's innermost run. No walk gets to another, since only privileged code can begin a second.
    fn run_sandbox(&self) -> Result<Option<SandboxId>>;
    /// The sandbox that may have chosen the settings on which a logging library's method acts.
    fn logging_configurer(&self, method: KnownMethod) -> Result<Option<SandboxId>>;
    /// Whether `access` keeps to files that trusted code has named as its logs.
    fn is_hosts_log(&self, access: &FileAccess) -> bool;
    fn changed_properties(&self) -> Result<Changes>;
    /// Whether a system property named this very file before supervised code ran.
    fn is_configured(&self, real: &Path) -> Result<bool>;
    fn roles(&self) -> &Roles;
    fn site(&self) -> &Site;
}

/// What makes a call a sandbox's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Frame { sandbox: SandboxId, depth: usize },
    Owner(Owner),
}

impl Cause {
    pub fn sandbox(self) -> SandboxId {
        match self {
            Self::Frame { sandbox, .. } | Self::Owner(Owner { sandbox, .. }) => sandbox,
        }
    }
}

/// The innermost cause for each sandbox, up to `most` of them, until `is_own_work` ends the walk.
fn walk(
    frames: &impl Frames,
    most: usize,
    mut is_own_work: impl FnMut(usize, FrameInfo) -> Result<bool>,
) -> Result<Vec<Cause>> {
    let mut causes = Vec::<Cause>::new();
    if frames.is_hosts() {
        return Ok(causes);
    }
    let mut add = |cause: Cause| {
        if causes.iter().all(|known| known.sandbox() != cause.sandbox()) {
            causes.push(cause);
        }
        causes.len() >= most
    };
    // A loader that compiles a script runs what the script says, which is not loading.
    let (mut is_in_script, mut is_in_task) = (false, false);
    for depth in 0.. {
        let Some(info) = frames.info(depth)? else {
            frames.thread_owner()?.map(Cause::Owner).map(&mut add);
            break;
        };
        is_in_script |= info.known().is_some_and(|known| known.interpreter().is_some());
        let is_over = match info.author {
            Author::Supervised(sandbox) => add(Cause::Frame { sandbox, depth }),
            Author::Jdk | Author::Trusted if info.is_plain() => false,
            _ if info.is(KnownMethod::Run) => {
                add(Cause::Frame { sandbox: frames.run_sandbox()?.unwrap_or(SandboxId::UNKNOWN), depth })
            }
            // A task that completes a future runs the stages that others have added.
            _ if info.is(KnownMethod::Task) && std::mem::replace(&mut is_in_task, true) => false,
            Author::Privileged => true,
            _ if info.is(KnownMethod::Privilege) => true,
            Author::Jdk | Author::Trusted => match receiver_owner(frames, depth, info)? {
                Some(owner) => add(Cause::Owner(owner)),
                None if is_in_script && info.is(KnownMethod::Loading) => false,
                None if is_own_work(depth, info)? => true,
                None => {
                    let configurer = info.known().map_or(Ok(None), |known| frames.logging_configurer(known))?;
                    configurer.is_some_and(|sandbox| add(Cause::Frame { sandbox, depth }))
                }
            },
        };
        if is_over {
            break;
        }
    }
    Ok(causes)
}

fn receiver_owner(frames: &impl Frames, depth: usize, info: FrameInfo) -> Result<Option<Owner>> {
    info.known().map_or(Ok(None), |known| frames.receiver_owner(depth, known))
}

/// Every sandbox on whose behalf `request` is made. The walk ends early once it has found all `sandbox_count`.
pub fn offenders(frames: &impl Frames, request: &Request, sandbox_count: usize) -> Result<Vec<Cause>> {
    let mut is_exemptible = true;
    let causes = walk(frames, sandbox_count, |depth, info| {
        is_exemptible &= !info.is(KnownMethod::Entropy);
        Ok(is_exemptible && exemptions::is_own_work(frames, depth, info, request)?)
    })?;
    Ok(if causes.is_empty() || exemptions::is_library_reading_jar(frames, request)? { Vec::new() } else { causes })
}

/// The supervised code to which a class, pool or thread belongs that is being made now.
pub fn maker(frames: &impl Frames) -> Result<Option<Cause>> {
    Ok(walk(frames, 1, |depth, info| exemptions::makes_for_itself(frames, depth, info))?.pop())
}

/// The innermost supervised code that [`offenders`] could find for some request.
pub fn suspect(frames: &impl Frames) -> Result<Option<Cause>> {
    Ok(walk(frames, 1, |_, _| Ok(false))?.pop())
}

/// The supervised code that calls the hooked method itself, or has reflection call it.
///
/// What a trusted library does with reflection is its own business, which is why Gson and Jackson work.
pub fn direct_caller(frames: &impl Frames) -> Result<Option<Cause>> {
    if frames.is_hosts() {
        return Ok(None);
    }
    // The JDK never opens a member reflectively for itself. Below a reflective call, its frames only carry out data.
    let (mut is_reflective, mut is_invoked) = (false, false);
    // A compiled script has a frame. Trusted code in its place is the host's, written in that language.
    let mut has_frames = false;
    for depth in 0.. {
        let Some(info) = frames.info(depth)? else { break };
        if let Some(owner) = receiver_owner(frames, depth, info)? {
            return Ok(Some(Cause::Owner(owner)));
        }
        match (info.author, info.known()) {
            (Author::Supervised(sandbox), _) => return Ok(Some(Cause::Frame { sandbox, depth })),
            (_, Some(KnownMethod::Invocation)) => (is_reflective, is_invoked) = (true, true),
            (Author::Trusted, Some(KnownMethod::ReflectionHelper)) if !info.is_initialiser => is_reflective = true,
            (Author::Trusted, Some(known)) if known.interpreter().is_some() && !info.is_initialiser => {
                (is_reflective, is_invoked) = (true, known.interpreter() == Some(Scripts::Interpreted));
                has_frames = !is_invoked;
            }
            (Author::Trusted, None) if !info.is_initialiser && frames.is_test_helper(depth)? => is_reflective = true,
            (Author::Jdk, Some(KnownMethod::Opening)) | (_, Some(KnownMethod::Proxy)) => {}
            (Author::Jdk, _) if is_reflective || depth == 0 => {}
            // In a run, the library may be an interpreter that calls what a script names.
            (_, known) if (is_invoked && !has_frames) || known == Some(KnownMethod::Run) => {
                return run_that_makes(frames);
            }
            _ => return Ok(None),
        }
    }
    Ok(frames.thread_owner()?.map(Cause::Owner))
}

fn run_that_makes(frames: &impl Frames) -> Result<Option<Cause>> {
    if frames.run_sandbox()?.is_some() { maker(frames) } else { Ok(None) }
}

/// The depths of the trusted frames that come before any supervised code.
pub fn trusted_frames(frames: &impl Frames) -> Result<Vec<usize>> {
    let mut depths = Vec::new();
    for depth in 0.. {
        let Some(info) = frames.info(depth)? else { break };
        if info.author.is_supervised() || info.is(KnownMethod::Run) || receiver_owner(frames, depth, info)?.is_some() {
            break;
        }
        depths.extend((info.author != Author::Jdk).then_some(depth));
    }
    Ok(depths)
}

/// The frames at the top of the stack that are the JDK's.
pub fn jdk_frames(frames: &impl Frames) -> Result<Vec<FrameInfo>> {
    let infos = (0..).map_while(|depth| frames.info(depth).transpose());
    infos.take_while(|info| !info.is_ok_and(|info| info.author != Author::Jdk)).collect()
}
