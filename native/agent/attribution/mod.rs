//! Finds out whether supervised code is behind a call.
//!
//! The stack is walked from the innermost frame outwards. A supervised frame, or an object that carries the
//! supervision of its maker, makes the call supervised. A privileged class or the JDK's own work ends the walk
//! before that. If the walk reaches the bottom, the thread's owner decides.

mod carriers;
mod class_path;
pub mod classes;
mod culprit;
mod definitions;
mod errands;
mod landmarks;
pub mod logging;
pub mod marks;
mod neighbours;
pub mod places;
mod properties;
mod roles;

use ares_policy::Request;

pub use class_path::survey_class_path;
pub use culprit::{Culprit, Origin};
pub use landmarks::Landmark;
pub use neighbours::names_in_jar;
pub use roles::Role;

use self::classes::Author;
use crate::hooks::Hook;
use crate::jvmti::{Frame, Result, Stack};

/// The hooks that keep track of who is supervised.
pub static HOOKS: &[&[Hook]] = &[carriers::HOOKS, logging::HOOKS, definitions::HOOKS];

/// What makes a call supervised. Putting it into words is left until somebody needs them.
enum Cause {
    Frame(Frame),
    Mark(marks::Mark),
}

impl Cause {
    fn origin(self, stack: &Stack<'_>) -> Result<Origin> {
        match self {
            Self::Frame(frame) => Origin::on_stack(stack, frame),
            Self::Mark(mark) => Ok(mark.origin()),
        }
    }
}

/// Walks until `is_boundary` says that a frame works on its own account.
fn walk(stack: &Stack<'_>, mut is_boundary: impl FnMut(Frame, Role) -> Result<bool>) -> Result<Option<Cause>> {
    for frame in stack.frames() {
        let frame = frame?;
        let role = Role::of(stack.env, frame.method)?;
        match role.author {
            Author::Supervised => return Ok(Some(Cause::Frame(frame))),
            Author::Privileged => return Ok(None),
            Author::Jdk | Author::Trusted if role.is_plain() => {}
            Author::Jdk | Author::Trusted => match carriers::mark_of(stack, frame, role)? {
                Some(mark) => return Ok(Some(Cause::Mark(mark))),
                None if is_boundary(frame, role)? => return Ok(None),
                None if logging::is_steered(stack.env, role)? => return Ok(Some(Cause::Frame(frame))),
                None => {}
            },
        }
    }
    Ok(marks::of_current_thread(stack.env)?.map(Cause::Mark))
}

/// The supervised code on whose behalf `request` is made, if there is any.
pub fn offender(stack: &Stack<'_>, request: &Request) -> Result<Option<Origin>> {
    // Most requests that the policy does not permit are trusted code's. Only a class's file has its loader near the top.
    if !matches!(request, Request::File(access) if access.is_class_file()) {
        stack.expect_whole_walk();
    }
    let mut is_excusable = true;
    let is_boundary = |frame, role: Role| {
        is_excusable &= role.landmark() != Some(Landmark::Entropy);
        Ok(is_excusable && errands::covers(stack, frame, role, request)?)
    };
    match walk(stack, is_boundary)? {
        Some(_) if errands::is_library_reading_jar(stack, request)? => Ok(None),
        cause => cause.map(|cause| cause.origin(stack)).transpose(),
    }
}

/// The supervised code to which a class, pool or thread belongs that is being made now, if there is any.
pub fn maker(stack: &Stack<'_>) -> Result<Option<Origin>> {
    walk(stack, |frame, role| errands::makes_for_itself(stack, frame, role))?
        .map(|cause| cause.origin(stack))
        .transpose()
}

/// Whether [`offender`] could find somebody, for some request. Cheaper than reading a breakpoint's arguments.
pub fn may_be_supervised(stack: &Stack<'_>) -> Result<bool> {
    Ok(walk(stack, |_, _| Ok(false))?.is_some())
}

/// The supervised code that calls the hooked method itself, or has reflection call it.
///
/// What a trusted library does with reflection is its own business, which is why Gson and Jackson work.
pub fn direct_caller(stack: &Stack<'_>) -> Result<Option<Origin>> {
    // The JDK never opens a member reflectively for itself. Below a reflective call, its frames only carry out data.
    let mut is_reflective = false;
    for frame in stack.frames() {
        let frame = frame?;
        let role = Role::of(stack.env, frame.method)?;
        if let Some(mark) = carriers::mark_of(stack, frame, role)? {
            return Ok(Some(mark.origin()));
        }
        match (role.author, role.landmark()) {
            (Author::Supervised, _) => return Origin::on_stack(stack, frame).map(Some),
            (_, Some(Landmark::Invocation)) => is_reflective = true,
            (Author::Trusted, Some(Landmark::ReflectionHelper)) if !role.is_initialiser => is_reflective = true,
            (Author::Jdk, Some(Landmark::Opening)) | (_, Some(Landmark::Proxy)) => {}
            (Author::Jdk, _) if is_reflective || frame.depth == 0 => {}
            _ => return Ok(None),
        }
    }
    Ok(marks::of_current_thread(stack.env)?.map(marks::Mark::origin))
}

/// The frames at the top of the stack that are the JDK's.
pub fn jdk_frames(stack: &Stack<'_>) -> Result<Vec<(Frame, Role)>> {
    let roles = stack.frames().map(|frame| frame.and_then(|frame| Ok((frame, Role::of(stack.env, frame.method)?))));
    roles.take_while(|entry| !matches!(entry, Ok((_, role)) if role.author != Author::Jdk)).collect()
}
