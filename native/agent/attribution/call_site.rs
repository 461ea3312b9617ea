//! Puts a supervised call into the words of a message. Nothing here changes a verdict.

use std::sync::Mutex;

use ares_jvm::{Class, Env, Frame, Method, Result};
use ares_policy::message::{UNKNOWN, printable, shorten};
use rustc_hash::FxHashMap;

use super::{Author, Callers, KnownMethod};
use crate::sync::lock;

/// Messages leave out frames whose class names start like this, as Ares's do.
const IGNORED: &[&str] = &[
    "java.lang.ClassLoader",
    "de.tum.cit.ase.ares.api.",
    "io.github.aresagent.",
    "com.intellij.rt.debugger.",
    "jdk.internal.loader.",
    "jdk.internal.reflect.",
];

/// The cache starts anew when it has this many places.
const MOST_CACHED: usize = 4096;

/// The name of each place that has been asked for, or none if it is not shown. Making one takes microseconds.
#[derive(Default)]
pub(super) struct Cache(Mutex<FxHashMap<(Method, i64), Option<CallSite>>>);

/// A place in the code.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CallSite {
    /// A binary name. A hidden class's is cut to that of the class that it came from.
    pub class: String,
    pub method: String,
    pub file: Option<String>,
    pub line: Option<u32>,
}

impl CallSite {
    pub fn unknown() -> Self {
        Self { class: UNKNOWN.to_owned(), method: String::new(), file: None, line: None }
    }

    pub fn of(env: Env<'_>, frame: Frame) -> Result<Self> {
        let class = frame.method.class(env)?;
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

    /// `File.java:line`, or the method of a class that was compiled without them.
    pub fn place(&self) -> String {
        printable(&match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}"),
            _ => self.qualified_method(),
        })
    }
}

/// How a denied call came about.
pub struct Route {
    /// The JDK method that was called from outside the JDK.
    pub via: String,
    /// The first method below the supervised code that is neither ignored nor the JDK's.
    pub called_by: Option<String>,
}

impl Callers<'_, '_> {
    pub fn route(self) -> Route {
        let via = self.via().ok().flatten().unwrap_or_else(|| UNKNOWN.to_owned());
        Route { via, called_by: self.called_by().ok().flatten() }
    }

    /// The best name for the supervised frame at `depth`: that of the first from there on that a student would know.
    pub(super) fn call_site(self, depth: usize) -> Result<CallSite> {
        if self.at(depth)?.is_some_and(|info| info.is(KnownMethod::Run)) {
            return self.work_of_run(depth);
        }
        for frame in self.stack.frames().skip(depth) {
            let frame = frame?;
            if self.at(frame.depth)?.is_some_and(|info| info.author.is_supervised())
                && let Some(call_site) = self.shown_call_site(frame)?
            {
                return Ok(call_site);
            }
        }
        CallSite::of(self.stack.env, self.frame(depth)?)
    }

    /// The host's code that the run at `depth` has called.
    fn work_of_run(self, depth: usize) -> Result<CallSite> {
        let mut sites = (0..depth).rev().filter_map(|depth| self.shown_call_site(self.frame(depth).ok()?).ok()?);
        Ok(sites.next().unwrap_or_else(CallSite::unknown))
    }

    fn shown_call_site(self, frame: Frame) -> Result<Option<CallSite>> {
        let (Cache(cache), place) = (&self.attribution.call_sites, (frame.method, frame.location));
        if let Some(known) = lock(cache).get(&place) {
            return Ok(known.clone());
        }
        let call_site = self.is_shown(frame)?.then(|| CallSite::of(self.stack.env, frame)).transpose()?;
        let mut cache = lock(cache);
        if cache.len() >= MOST_CACHED {
            cache.clear();
        }
        cache.insert(place, call_site.clone());
        Ok(call_site)
    }

    /// Whether Ares would see the frame: it is neither hidden nor ignored.
    fn is_shown(self, frame: Frame) -> Result<bool> {
        let class = frame.method.class(self.stack.env)?.name()?;
        Ok(!class.contains('/') && !IGNORED.iter().any(|start| class.starts_with(start)))
    }

    fn via(self) -> Result<Option<String>> {
        let (env, frames) = (self.stack.env, self.jdk_frames()?);
        // On a thread with nothing but the JDK's frames, the outermost would be `Thread.run`.
        let is_called_from_outside = self.stack.frame(frames.len())?.is_some();
        let mut chosen = None;
        for (depth, info) in frames.into_iter().enumerate() {
            if depth > 0 && info.is(KnownMethod::Invocation) {
                break;
            }
            let method = self.frame(depth)?.method;
            let class = method.class(env)?;
            if !class.name()?.contains('/') {
                chosen = Some(method);
            }
            if !is_called_from_outside && is_api(&class)? && method.is_public()? {
                break;
            }
        }
        let Some(method) = chosen else { return Ok(None) };
        let (class, name, descriptor) = (method.class(env)?, method.name()?, method.descriptor()?);
        let api = if is_api(&class)? { None } else { declaring_api(&class, &name, &descriptor.0)? };
        let class = api.map_or_else(|| class.name(), Ok)?;
        Ok(Some(format!("{class}.{name}({})", descriptor.in_source_form())))
    }

    fn called_by(self) -> Result<Option<String>> {
        let mut is_below_supervised = false;
        for frame in self.stack.frames() {
            let frame = frame?;
            let info = self.attribution.frame_info(self.stack.env, frame.method)?;
            match info.author {
                Author::Supervised(_) => is_below_supervised = true,
                Author::Trusted | Author::Privileged
                    if is_below_supervised && !info.is(KnownMethod::Proxy) && self.is_shown(frame)? =>
                {
                    return Ok(Some(CallSite::of(self.stack.env, frame)?.qualified_method()));
                }
                _ => {}
            }
        }
        Ok(None)
    }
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
