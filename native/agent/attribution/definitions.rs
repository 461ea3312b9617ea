//! The classes that supervised code is defining in trusted loaders.
//!
//! Another thread can find and run a new class before the one that defines it has settled its author.

use std::sync::Mutex;
use std::thread::{self, ThreadId};

use ares_jvm::{Class, ClassFile, NewClass, Object, Result, Weak};

use super::code_sources::domain_of;
use crate::sandboxes::SandboxId;
use crate::sync::lock;

/// Those of one thread are in the order in which they began.
#[derive(Default)]
pub struct Definitions(Mutex<Vec<Definition>>);

struct Definition {
    thread: ThreadId,
    sandbox: SandboxId,
    loader: Weak,
    domain: Option<Weak>,
    /// A binary name. None until the JVM shows its copy of a class file that came with no name.
    name: Option<String>,
}

impl Definitions {
    /// Runs `define`, with which a sandbox's code defines a class.
    pub fn during(
        &self,
        sandbox: SandboxId,
        loader: &Object<'_>,
        domain: Option<Object<'_>>,
        name: Option<String>,
        define: impl FnOnce(),
    ) -> Result<()> {
        let thread = thread::current().id();
        let (loader, domain) = (loader.downgrade()?, domain.map(|it| it.downgrade()).transpose()?);
        lock(&self.0).push(Definition { thread, sandbox, loader, domain, name });
        define();
        let mut all = lock(&self.0);
        all.iter().rposition(|it| it.thread == thread).map(|index| all.remove(index));
        Ok(())
    }

    /// Reads the name of a class that came with none. Only this copy of its file can no longer be changed.
    pub fn on_class_file(&self, class: &NewClass<'_>) -> Result<()> {
        if class.name.is_empty()
            && let Some(own) = lock(&self.0).iter_mut().rfind(|it| it.thread == thread::current().id())
            && own.name.is_none()
        {
            own.name = Some(ClassFile::parse(class.bytes)?.name()?.replace('/', "."));
        }
        Ok(())
    }

    /// The sandbox that is defining this very class.
    pub(super) fn definer_of(&self, class: &Class<'_>) -> Result<Option<SandboxId>> {
        let name = Some(class.name()?);
        if lock(&self.0).iter().all(|it| it.name != name) {
            return Ok(None);
        }
        let (loader, domain) = (class.loader()?, domain_of(class)?);
        let is_same = |weak: Option<&Weak>, object: &Option<Object<'_>>| match (weak, object) {
            (Some(weak), Some(object)) => weak.upgrade(class.env()).is_some_and(|it| it.is_same(object)),
            (weak, object) => weak.is_none() && object.is_none(),
        };
        let is_it = |it: &&Definition| {
            it.name == name && is_same(Some(&it.loader), &loader) && is_same(it.domain.as_ref(), &domain)
        };
        Ok(lock(&self.0).iter().find(is_it).map(|it| it.sandbox))
    }
}
