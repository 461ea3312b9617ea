//! Patches for classes that no row can name, such as that of a proxy. A guard asks for them once they are needed.

use std::sync::Mutex;

use ares_jvm::{Class, ClassFile, Edit, NewClass, Probe, Result, Weak, retransform};
use rustc_hash::FxHashMap;

use super::{FailClosed, Hook, Hooks};
use crate::sync::lock;

/// The names of methods, each with its row. Such a row names no class, and its guard gets only the receiver.
pub type Wanted<S> = Vec<(String, &'static Hook<S>)>;

/// By the classes' names.
pub(super) struct Found<S: 'static>(Mutex<FxHashMap<String, Vec<Entry<S>>>>);

struct Entry<S: 'static> {
    class: Weak,
    wanted: Wanted<S>,
    is_patched: bool,
}

impl<S> Found<S> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn with<T>(&self, class: &Class<'_>, name: &str, work: impl FnOnce(&mut Entry<S>) -> T) -> Option<T> {
        lock(&self.0).get_mut(name)?.iter_mut().find(|entry| entry.class.refers_to(class)).map(work)
    }

    fn add(&self, class: &Class<'_>, name: &str, wanted: Wanted<S>) -> Result<()> {
        let mut all = lock(&self.0);
        if all.len() == all.capacity() {
            all.retain(|_, entries| entries.iter().any(|entry| !entry.class.is_gone(class.env())));
        }
        let entries = all.entry(name.to_owned()).or_default();
        entries.retain(|entry| !entry.class.is_gone(class.env()));
        entries.push(Entry { class: class.downgrade()?, wanted, is_patched: false });
        Ok(())
    }
}

impl<S: FailClosed> Hooks<S> {
    /// Returns once a prepared class has the patches that `wanted` gives. That is asked only the first time.
    pub fn add_patches(&self, class: &Class<'_>, wanted: impl Fn() -> Result<Wanted<S>>) -> Result<()> {
        let name = class.internal_name()?;
        match self.found.with(class, &name, |entry| entry.is_patched || entry.wanted.is_empty()) {
            Some(true) => Ok(()),
            // It runs Java code, so threads that get here together do not wait for each other. Each does all of it.
            Some(false) => retransform(&[class]).map(|()| _ = self.found.with(class, &name, |it| it.is_patched = true)),
            None => self.found.add(class, &name, wanted()?).and_then(|()| self.add_patches(class, wanted)),
        }
    }

    /// Adds those patches to what else becomes of a class that is being changed.
    pub fn with_added_patches(&self, class: &NewClass<'_>, edit: Edit) -> Result<Edit> {
        let wanted = class.replaced.as_ref().and_then(|it| self.found.with(it, class.name, |it| it.wanted.clone()));
        match (edit, wanted.filter(|wanted| !wanted.is_empty())) {
            (Edit::Changed(file), Some(wanted)) => self.patch_methods(file, &wanted),
            (Edit::Unchanged, Some(wanted)) => self.patch_methods(ClassFile::parse(class.bytes)?, &wanted),
            (edit, _) => Ok(edit),
        }
    }

    pub fn patch_methods(&self, mut file: ClassFile, wanted: &Wanted<S>) -> Result<Edit> {
        for (name, hook) in wanted {
            for method in file.methods(|own| own == name)?.iter().filter(|it| it.has_code() && !it.is_static()) {
                file.add_probe(method, Probe::get()?, self.sites.number(hook, None)?, None)?;
            }
        }
        Ok(Edit::Changed(file))
    }
}
