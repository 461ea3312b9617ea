//! Puts a supervised call into the words of a message. Nothing here changes a verdict.

use ares_policy::message::{UNKNOWN, shorten};

use super::classes::Author;
use super::{Landmark, Role, jdk_frames};
use crate::jvmti::{Class, Frame, Result, Stack};

/// Ares leaves frames out of its messages whose class names start like this.
const IGNORED: &[&str] = &[
    "java.lang.ClassLoader",
    "de.tum.cit.ase.ares.api.",
    "com.intellij.rt.debugger.",
    "jdk.internal.loader.",
    "jdk.internal.reflect.",
];

/// A place in the code.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Origin {
    /// A binary name. A hidden class's is cut to that of the class that it came from.
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl Origin {
    pub fn unknown() -> Self {
        Self { class: UNKNOWN.to_owned(), method: String::new(), file: None, line: None }
    }

    /// The best name for the supervised `frame`: that of the first frame from there on that a student would know.
    pub fn on_stack(stack: &Stack<'_>, frame: Frame) -> Result<Self> {
        for candidate in stack.frames().skip(frame.depth) {
            let candidate = candidate?;
            if Role::of(stack.env, candidate.method)?.author == Author::Supervised && is_shown(stack, candidate)? {
                return Self::of(stack, candidate);
            }
        }
        Self::of(stack, frame)
    }

    pub fn of(stack: &Stack<'_>, frame: Frame) -> Result<Self> {
        let class = frame.method.class(stack.env)?;
        let name = class.name()?;
        let name = name.split_once('/').map_or(&*name, |(hidden, _)| hidden.split("$$Lambda").next().unwrap_or(hidden));
        let short = |text: &str| shorten(text).into_owned();
        Ok(Self {
            class: short(name),
            method: short(&frame.method.name()?),
            file: class.source_file().as_deref().map(short),
            line: frame.method.line(frame.location),
        })
    }

    /// `class.method`.
    pub fn qualified_method(&self) -> String {
        if self.method.is_empty() { self.class.clone() } else { format!("{}.{}", self.class, self.method) }
    }
}

/// Whether Ares would see the frame: it is neither hidden nor ignored.
fn is_shown(stack: &Stack<'_>, frame: Frame) -> Result<bool> {
    let class = frame.method.class(stack.env)?.name()?;
    Ok(!class.contains('/') && !IGNORED.iter().any(|start| class.starts_with(start)))
}

/// Who made a denied call, and how.
pub struct Culprit {
    pub origin: Origin,
    /// The JDK method that was called from outside the JDK.
    pub via: String,
    /// The first method below the supervised code that is neither ignored nor the JDK's.
    pub called_by: Option<String>,
}

impl Culprit {
    pub fn describe(stack: &Stack<'_>, origin: Origin) -> Self {
        Self {
            origin,
            via: via(stack).ok().flatten().unwrap_or_else(|| UNKNOWN.to_owned()),
            called_by: called_by(stack).ok().flatten(),
        }
    }
}

fn via(stack: &Stack<'_>) -> Result<Option<String>> {
    let frames = jdk_frames(stack)?;
    // On a thread with nothing but the JDK's frames, the outermost would be `Thread.run`.
    let is_called_from_outside = stack.frame(frames.len())?.is_some();
    let mut chosen = None;
    for (frame, role) in frames {
        if frame.depth > 0 && role.landmark() == Some(Landmark::Invocation) {
            break;
        }
        let class = frame.method.class(stack.env)?;
        if !class.name()?.contains('/') {
            chosen = Some(frame.method);
        }
        if !is_called_from_outside && is_api(&class)? && frame.method.is_public()? {
            break;
        }
    }
    let Some(method) = chosen else { return Ok(None) };
    let (class, name, descriptor) = (method.class(stack.env)?, method.name()?, method.descriptor()?);
    let api = if is_api(&class)? { None } else { declaring_api(&class, &name, &descriptor.0)? };
    let class = api.map_or_else(|| class.name(), Ok)?;
    Ok(Some(format!("{class}.{name}({})", descriptor.in_source_form())))
}

fn is_api(class: &Class<'_>) -> Result<bool> {
    let name = class.name()?;
    Ok((name.starts_with("java.") || name.starts_with("javax.")) && class.is_public()?)
}

/// The nearest public type that has the method. A student calls `SocketChannel`, and knows no `SocketChannelImpl`.
fn declaring_api(class: &Class<'_>, name: &str, descriptor: &str) -> Result<Option<String>> {
    if is_api(class)? {
        for method in class.methods()? {
            if method.name()? == name && method.descriptor()?.0 == descriptor {
                return class.name().map(Some);
            }
        }
    }
    if name.starts_with('<') {
        return Ok(None);
    }
    let mut supertypes = class.superclass().into_iter().chain(class.interfaces()?);
    supertypes.find_map(|supertype| declaring_api(&supertype, name, descriptor).transpose()).transpose()
}

fn called_by(stack: &Stack<'_>) -> Result<Option<String>> {
    let mut is_below_supervised = false;
    for frame in stack.frames() {
        let frame = frame?;
        let role = Role::of(stack.env, frame.method)?;
        match role.author {
            Author::Supervised => is_below_supervised = true,
            Author::Trusted | Author::Privileged
                if is_below_supervised && role.landmark() != Some(Landmark::Proxy) && is_shown(stack, frame)? =>
            {
                return Ok(Some(Origin::of(stack, frame)?.qualified_method()));
            }
            _ => {}
        }
    }
    Ok(None)
}
