//! Who wrote a class. It is settled when the class is loaded, and kept in the class's tag.
//!
//! A class that is supervised for its origin stays so whoever defined it, and is settled only if somebody asks.

use std::cell::Cell;
use std::sync::Mutex;

use ares_policy::rules::supervision::{ClassPattern, Match};

use super::places::{self, Place, Source};
use super::{class_path, maker, marks, properties};
use crate::hooks::breakpoints;
use crate::jvmti::{Class, Error, Getter, Object, Result, Stack};
use crate::state::{self, agent, lock};

static NEST_HOST: Getter = Getter::new("java/lang/Class", c"getNestHost0", c"()Ljava/lang/Class;");

/// Another thread can find and run a new class before the one that defines it has got to [`on_load`].
static BEING_DEFINED: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    /// Whether the class that this thread is defining can wait. Every way of defining a class sets it anew.
    static CAN_WAIT: Cell<bool> = const { Cell::new(false) };
}

/// From the native method that defines a class down to the method of the application loader that found it.
const FRAMES_TO_LOADER: usize = 4;

/// The JDK's own loaders, apart from the boot loader. Those that it makes for reflection are among them.
const JDK_LOADERS: &[&str] = &[
    "jdk/internal/loader/ClassLoaders$PlatformClassLoader",
    "jdk/internal/reflect/DelegatingClassLoader",
    "sun/reflect/misc/MethodUtil",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Jdk = 1,
    /// Tests, libraries, the host.
    Trusted = 2,
    /// Trusted, and acts on its own authority.
    Privileged = 3,
    Supervised = 4,
}

impl Author {
    pub(super) fn from_code(code: i64) -> Option<Self> {
        [Self::Jdk, Self::Trusted, Self::Privileged, Self::Supervised].into_iter().find(|author| *author as i64 == code)
    }
}

/// The author of any class.
pub fn author(class: &Class<'_>) -> Result<Author> {
    settle(class, || class.name().map(|name| lock(&BEING_DEFINED).contains(&name)))
}

/// Runs `define`, with which supervised code defines the class of that binary name in a trusted loader.
pub(super) fn define_as_supervised(name: String, define: impl FnOnce()) {
    lock(&BEING_DEFINED).push(name.clone());
    define();
    let mut names = lock(&BEING_DEFINED);
    if let Some(index) = names.iter().position(|other| *other == name) {
        names.swap_remove(index);
    }
}

/// Says that the current thread is about to define a class, with its place and binary name if they are known.
pub(super) fn announce(origin: Option<(Place, &str)>) {
    let supervision = &agent().supervision;
    let is_supervised = |(place, name): (Place, &str)| {
        (place.source == Source::Supervised || (place.source == Source::Other && supervision.covers_package(name)))
            && !supervision.except.iter().any(|excepted| excepted.matches(name))
    };
    // The first supervised class is what wakes the agent.
    CAN_WAIT.set(state::has_supervised_class() && origin.is_some_and(is_supervised));
}

/// Settles the author of a class that the current thread has just loaded or defined.
pub fn on_load(class: &Class<'_>) {
    // If this is a superclass that the JVM has found by itself, it can wait just as well.
    if CAN_WAIT.take() {
        return;
    }
    let stack = Stack::new(class.env());
    stack.expect(FRAMES_TO_LOADER);
    let is_defined_by_supervised = || Ok(state::has_supervised_class() && maker(&stack)?.is_some());
    // The stack cannot be looked at again later, and supervised code can bring a failure about by using up its stack.
    if settle(class, is_defined_by_supervised).is_err()
        && !is_from_boot_loader(class)
        && is_defined_by_supervised().unwrap_or(true)
    {
        let _ = class.set_tag(Author::Supervised as i64);
    }
}

fn is_from_boot_loader(class: &Class<'_>) -> bool {
    matches!(class.loader(), Ok(None))
}

fn settle(class: &Class<'_>, is_defined_by_supervised: impl FnOnce() -> Result<bool>) -> Result<Author> {
    let Some(loader) = class.loader()? else { return Ok(Author::Jdk) };
    if let Some(author) = Author::from_code(class.tag()?) {
        return Ok(author);
    }
    let author = match loader_author(&loader)? {
        Author::Trusted if is_defined_by_supervised()? => Author::Supervised,
        Author::Trusted => author_by_origin(class, &loader)?,
        author => author,
    };
    class.set_tag(author as i64)?;
    if author == Author::Supervised && !state::has_supervised_class() {
        // Supervised code has not run yet, so all that can be seen now is the trusted code's doing.
        let prepared = properties::take_baseline(class.env()).and_then(|()| class_path::survey_class_path(&loader));
        state::note_supervised_class();
        prepared?;
    }
    Ok(author)
}

/// The author of all classes of a loader, or [`Author::Trusted`] if that depends on the class.
pub(super) fn loader_author(loader: &Object<'_>) -> Result<Author> {
    if let Some(author) = Author::from_code(loader.tag()?) {
        return Ok(author);
    }
    if marks::of(loader)?.is_some() {
        return Ok(Author::Supervised);
    }
    let class = loader.class()?;
    let author = match author(&class)? {
        Author::Jdk if JDK_LOADERS.contains(&class.internal_name()?.as_str()) => Author::Jdk,
        Author::Supervised => Author::Supervised,
        // Without breakpoints, nobody saw the loader being made. Its first class is the next best thing.
        _ if !breakpoints::are_enabled() && is_first_used_by_supervised(loader)? => Author::Supervised,
        _ => Author::Trusted,
    };
    loader.set_tag(author as i64).map(|()| author)
}

fn is_first_used_by_supervised(loader: &Object<'_>) -> Result<bool> {
    Ok(state::has_supervised_class() && super::may_be_supervised(&Stack::new(loader.env()))?)
}

fn author_by_origin(class: &Class<'_>, loader: &Object<'_>) -> Result<Author> {
    let agent = agent();
    let name = class.name()?;
    // A lambda is its class's, whoever runs it first.
    if name.contains('/') {
        let host = nest_host(class)?;
        if !host.is_same(class) && author(&host)? == Author::Supervised {
            return Ok(Author::Supervised);
        }
    }
    let is_excepted = |is_name_trusted| names(&agent.supervision.except, class, &name, is_name_trusted);
    let is_supervised = match places::of_class(class, loader)?.source {
        Source::Jdk => return Ok(Author::Jdk),
        Source::Supervised => !(agent.excepts_in_locations && is_excepted(false)?),
        // With no supervised location, the supervised package's author may have written any class in it.
        Source::Other => {
            agent.supervision.covers_package(&name) && !is_excepted(!agent.supervision.locations.is_empty())?
        }
    };
    Ok(match is_supervised {
        true => Author::Supervised,
        false if names(&agent.supervision.privileged, class, &name, true)? => Author::Privileged,
        false => Author::Trusted,
    })
}

/// Whether one of `patterns` names the class. Anyone can call a class `Helper$Evil`, so the JVM is asked whether it is nested.
fn names(patterns: &[ClassPattern], class: &Class<'_>, name: &str, is_name_trusted: bool) -> Result<bool> {
    for pattern in patterns {
        let is_named = match pattern.find(name) {
            Some(Match::Nested) if !is_name_trusted => {
                ClassPattern::new(&nest_host(class)?.name()?).matches(pattern.as_str())
            }
            found => found.is_some(),
        };
        if is_named {
            return Ok(true);
        }
    }
    Ok(false)
}

fn nest_host<'e>(class: &Class<'e>) -> Result<Class<'e>> {
    NEST_HOST.get(class)?.ok_or(Error::Unexpected)?.into_class()
}
