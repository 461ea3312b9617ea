//! Patches for classes that no row can name, such as that of a proxy. A guard asks for them once they are needed.

use std::sync::Mutex;

use ares_jvm::{Class, ClassFile, Edit, Env, NewClass, Object, Probe, Result, Weak, retransform};
use rustc_hash::FxHashMap;

use super::{FailClosed, Hook, Hooks};
use crate::sync::lock;

/// The names of methods, each with its row. Such a row names no class, and its guard gets only the receiver.
pub type Wanted<S> = Vec<(String, &'static Hook<S>)>;

/// Gives every method but the constructors that row.
pub fn all_methods<S>(file: &ClassFile, hook: &'static Hook<S>) -> Result<Wanted<S>> {
    Ok(file.methods(|name| name != "<init>")?.into_iter().map(|it| (it.name, hook)).collect())
}

/// By the classes' names.
pub(super) struct Found<S: 'static>(Mutex<FxHashMap<String, Vec<Entry<S>>>>);

struct Entry<S: 'static> {
    /// None for the boot loader.
    loader: Option<Weak>,
    wanted: Wanted<S>,
    is_patched: bool,
}

impl<S> Entry<S> {
    fn is_in(&self, loader: Option<&Object<'_>>) -> bool {
        match (&self.loader, loader) {
            (Some(own), Some(loader)) => own.refers_to(loader),
            (own, loader) => own.is_none() && loader.is_none(),
        }
    }
}

impl<S> Found<S> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn with<T>(&self, loader: Option<&Object<'_>>, name: &str, work: impl FnOnce(&mut Entry<S>) -> T) -> Option<T> {
        lock(&self.0).get_mut(name)?.iter_mut().find(|entry| entry.is_in(loader)).map(work)
    }

    fn add(&self, env: Env<'_>, loader: Option<&Object<'_>>, name: &str, wanted: Wanted<S>) -> Result<()> {
        let is_loaded = |entry: &Entry<S>| !entry.loader.as_ref().is_some_and(|loader| loader.is_gone(env));
        let mut all = lock(&self.0);
        if all.len() == all.capacity() {
            all.retain(|_, entries| entries.iter().any(is_loaded));
        }
        let entries = all.entry(name.to_owned()).or_default();
        entries.retain(is_loaded);
        entries.push(Entry { loader: loader.map(Object::downgrade).transpose()?, wanted, is_patched: false });
        Ok(())
    }

    fn note_patched(&self, loader: Option<&Object<'_>>, name: &str) {
        self.with(loader, name, |entry| entry.is_patched = true);
    }
}

impl<S: FailClosed> Hooks<S> {
    /// Returns once a prepared class has the patches that `wanted` gives. That is asked only the first time.
    pub fn add_patches(&self, class: &Class<'_>, wanted: impl Fn() -> Result<Wanted<S>>) -> Result<()> {
        let (name, loader) = (class.internal_name()?, class.loader()?);
        match self.found.with(loader.as_ref(), &name, |entry| entry.is_patched || entry.wanted.is_empty()) {
            Some(true) => Ok(()),
            // It runs Java code, so threads that get here together do not wait for each other. Each does all of it.
            Some(false) => retransform(&[class]).map(|()| self.found.note_patched(loader.as_ref(), &name)),
            None => {
                self.found.add(class.env(), loader.as_ref(), &name, wanted()?)?;
                self.add_patches(class, wanted)
            }
        }
    }

    /// Patches all methods of a class as it is defined, which spares the JVM a pause. Its loader must not have it yet.
    pub fn patch_from_the_start(&self, class: &NewClass<'_>, hook: &'static Hook<S>) -> Result<Edit> {
        let (file, loader) = (ClassFile::parse(class.bytes)?, class.loader.as_ref());
        let wanted = all_methods(&file, hook)?;
        let edit = self.patch_methods(file, &wanted)?;
        self.found.add(class.env, loader, class.name, wanted)?;
        self.found.note_patched(loader, class.name);
        Ok(edit)
    }

    /// Adds those patches to what else becomes of a class that is being changed.
    pub fn with_added_patches(&self, class: &NewClass<'_>, edit: Edit) -> Result<Edit> {
        let added = || self.found.with(class.loader.as_ref(), class.name, |it| it.wanted.clone());
        match (edit, class.replaced.as_ref().and_then(|_| added()).filter(|wanted| !wanted.is_empty())) {
            (Edit::Changed(file), Some(wanted)) => self.patch_methods(file, &wanted),
            (Edit::Unchanged, Some(wanted)) => self.patch_methods(ClassFile::parse(class.bytes)?, &wanted),
            (edit, _) => Ok(edit),
        }
    }

    pub fn patch_methods(&self, mut file: ClassFile, wanted: &Wanted<S>) -> Result<Edit> {
        let hook_for = |name: &str| wanted.iter().find(|(it, _)| it == name).map(|(_, hook)| *hook);
        for method in file.methods(|name| hook_for(name).is_some())? {
            if let Some(hook) = hook_for(&method.name).filter(|_| method.has_code() && !method.is_static()) {
                file.add_probe(&method, Probe::get()?, self.sites.number(hook, None)?, None)?;
            }
        }
        Ok(Edit::Changed(file))
    }
}
