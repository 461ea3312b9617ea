//! Who wrote a class. It is settled when the class is loaded, and kept in the class's tag.
//!
//! A class that is supervised for its origin stays so whoever defined it, and is settled only if somebody asks.

use std::cell::Cell;

use ares_jvm::{Class, Error, Getter, NewClass, Object, Result, Stack};
use ares_policy::rules::supervision::{ClassPattern, Match, Supervision};

use super::tag::Tag;
use super::{Attribution, Author, CodeSource};
use crate::sandboxes::{Sandbox, SandboxId};
use crate::watch::Condition;

static NEST_HOST: Getter = Getter::new("java/lang/Class", c"getNestHost0", c"()Ljava/lang/Class;");

thread_local! {
    /// Whether the class that this thread is defining can be settled later. Every way of defining a class sets it anew.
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

impl Attribution {
    pub fn author(&self, class: &Class<'_>) -> Result<Author> {
        self.settle(class, || self.definitions.definer_of(class))
    }

    /// The sandbox of a class, if that has been settled. It takes one call into the JVM.
    pub fn settled_sandbox(&self, class: &Object<'_>) -> Result<Option<SandboxId>> {
        Ok(if let Some(Tag::Author(author)) = Tag::of(class)? { author.sandbox() } else { None })
    }

    /// Says that the current thread is about to define some class.
    pub fn expect_class(&self) {
        CAN_WAIT.set(false);
    }

    /// Says more of that class, and returns whether its origin alone makes it supervised.
    pub fn expect_class_from(&self, loader: &Object<'_>, source: CodeSource, name: &str) -> Result<bool> {
        let sandboxes = &self.agent.sandboxes;
        let by_package =
            || sandboxes.find(|it| source.author == Author::Trusted && it.supervision().covers_package(name));
        let is_certain = |sandbox: &Sandbox| !sandbox.supervision().except.iter().any(|it| it.matches(name));
        let sandbox = source.author.sandbox().or_else(by_package);
        let is_supervised = sandbox.and_then(|id| sandboxes.with(id, is_certain)).unwrap_or(false);
        if is_supervised {
            self.wake(loader)?;
        }
        CAN_WAIT.set(is_supervised);
        Ok(is_supervised)
    }

    /// Settles the author of a class that the current thread has just loaded or defined.
    pub fn on_load(&self, class: &Class<'_>) {
        // If this is a superclass that the JVM has found by itself, it can wait just as well.
        if CAN_WAIT.take() {
            return;
        }
        let stack = Stack::new(class.env());
        let definer = || self.definer(&stack);
        // The stack cannot be looked at again later, and supervised code can bring a failure about by using up its stack.
        if self.settle(class, definer).is_err() && !matches!(class.loader(), Ok(None)) {
            let sandbox = definer().unwrap_or(Some(self.agent.sandboxes.when_unknown()));
            let _ = sandbox.map(|sandbox| Tag::Author(Author::Supervised(sandbox)).put_on(class));
        }
    }

    /// The author of a class that the current thread is about to define. A class that `except` names counts as supervised.
    pub fn foreseen_author(&self, class: &NewClass<'_>) -> Result<Author> {
        let Some(loader) = &class.loader else { return Ok(Author::Jdk) };
        if let Some(replaced) = &class.replaced {
            return self.author(replaced);
        }
        let by_loader = self.loader_author(loader)?;
        if by_loader != Author::Trusted {
            return Ok(by_loader);
        }
        if let Some(sandbox) = self.definer(&Stack::new(class.env))? {
            return Ok(Author::Supervised(sandbox));
        }
        let source = |domain| CodeSource::known(domain)?.map_or_else(|| self.code_source(domain, loader), Ok);
        let by_place = class.domain.as_ref().map(source).transpose()?.map_or(Author::Trusted, |it| it.author);
        let name = class.name.replace('/', ".");
        let may_cover = |it: &Supervision| it.covers_package(&name) || (name.is_empty() && !it.packages.is_empty());
        let by_package = self.agent.sandboxes.find(|it| by_place == Author::Trusted && may_cover(it.supervision()));
        Ok(by_package.map_or(by_place, Author::Supervised))
    }

    /// The sandbox whose code is defining a class on this stack.
    pub fn definer(&self, stack: &Stack<'_>) -> Result<Option<SandboxId>> {
        stack.expect(FRAMES_TO_LOADER);
        if self.agent.has_supervised_class() { self.callers(stack).making_sandbox() } else { Ok(None) }
    }

    fn settle(&self, class: &Class<'_>, definer: impl FnOnce() -> Result<Option<SandboxId>>) -> Result<Author> {
        let Some(loader) = class.loader()? else { return Ok(Author::Jdk) };
        if let Some(Tag::Author(author)) = Tag::of(class)? {
            return Ok(author);
        }
        let author = match self.loader_author(&loader)? {
            Author::Trusted => match definer()? {
                Some(sandbox) => Author::Supervised(sandbox),
                None => self.author_by_origin(class, &loader)?,
            },
            author => author,
        };
        // A thread that finds the tag goes on to run the class, so the hooks are awake first.
        let woken = if author.is_supervised() { self.wake(&loader) } else { Ok(()) };
        Tag::Author(author).put_on(class)?;
        woken.map(|()| author)
    }

    /// Gets ready for the first supervised class. All that can be seen now is trusted code's doing.
    ///
    /// It runs Java code, so threads that get here together do not wait for each other. Each does all of it.
    pub fn wake(&self, loader: &Object<'_>) -> Result<()> {
        if self.agent.has_supervised_class() {
            return Ok(());
        }
        let prepared = self.keep_first_properties(loader.env()).and_then(|()| self.survey_class_path(loader));
        self.agent.watch.note(Condition::Awake);
        self.agent.watch.note(Condition::SupervisedClass);
        prepared
    }

    /// The author of all classes of a loader, or [`Author::Trusted`] if that depends on the class.
    pub fn loader_author(&self, loader: &Object<'_>) -> Result<Author> {
        match Tag::of(loader)? {
            Some(Tag::Author(Author::Trusted)) => return self.author_by_parents(loader),
            Some(Tag::Author(author)) => return Ok(author),
            Some(Tag::Owner(owner)) => return Ok(Author::Supervised(owner.sandbox)),
            _ => {}
        }
        let class = loader.class()?;
        let author = match self.author(&class)? {
            Author::Jdk if JDK_LOADERS.contains(&class.internal_name()?.as_str()) => Author::Jdk,
            supervised @ Author::Supervised(_) => supervised,
            _ => Author::Trusted,
        };
        Tag::Author(author).put_on(loader)?;
        if author == Author::Trusted { self.author_by_parents(loader) } else { Ok(author) }
    }

    fn author_by_parents(&self, loader: &Object<'_>) -> Result<Author> {
        Ok(self.sandbox_of_parents(loader)?.map_or(Author::Trusted, Author::Supervised))
    }

    fn author_by_origin(&self, class: &Class<'_>, loader: &Object<'_>) -> Result<Author> {
        let name = class.name()?;
        // A lambda is its class's, whoever runs it first.
        if name.contains('/') {
            let host = nest_host(class)?;
            if let Some(sandbox) = if host.is_same(class) { None } else { self.author(&host)?.sandbox() } {
                return Ok(Author::Supervised(sandbox));
            }
        }
        let by_place = self.code_source_of_class(class, loader)?.author;
        if by_place == Author::Jdk {
            return Ok(by_place);
        }
        let mut is_privileged = false;
        for (id, sandbox) in self.agent.sandboxes.all().in_order() {
            let supervision = sandbox.supervision();
            let is_excepted = |is_name_trusted| names(&supervision.except, class, &name, is_name_trusted);
            if let Some(owner) = by_place.sandbox().filter(|owner| self.agent.sandboxes.declared(*owner) == id) {
                if !(sandbox.excepts_in_locations() && is_excepted(false)?) {
                    return Ok(Author::Supervised(owner));
                }
            // With no supervised location, the supervised package's author may have written any class in it.
            } else if supervision.covers_package(&name) && !is_excepted(!supervision.locations.is_empty())? {
                return Ok(Author::Supervised(id));
            }
            is_privileged |= names(&supervision.privileged, class, &name, true)?;
        }
        if by_place == Author::Supervised(SandboxId::UNKNOWN) {
            return Ok(by_place);
        }
        Ok(if is_privileged { Author::Privileged } else { Author::Trusted })
    }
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
