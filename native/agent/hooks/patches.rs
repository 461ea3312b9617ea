//! Patches the JDK's methods as their classes are loaded or changed, and sends the probe's calls to the guards.

use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use ares_jvm::{Class, ClassFile, Declared, Descriptor, Error, Probe, ProbeCall, Result, Type, retransform};

use super::{Call, FailClosed, Hook, Hooks, Kind, admits, lacks};
use crate::sync::lock;
use crate::watch::{Condition, Needs};

const MOST_SITES: usize = 1024;
const FIRST_REACH: usize = 12;

/// The patched methods, by the number that each passes to the probe. Reading takes no lock.
pub(super) struct Sites<S: 'static>(Box<[OnceLock<Box<Site<S>>>]>);

struct Site<S: 'static> {
    hook: &'static Hook<S>,
    needs: Needs,
    signature: Option<(String, Descriptor)>,
    parameters: Vec<Type>,
    /// How many frames its guard looked at last. The next call is likely to be the same, and the JVM charges by the frame.
    reach: AtomicUsize,
}

impl<S> Sites<S> {
    pub fn new() -> Self {
        Self((0..MOST_SITES).map(|_| OnceLock::new()).collect())
    }

    /// A method keeps its number when its class is changed. With none, one number serves all methods of the row.
    pub fn number(&self, hook: &'static Hook<S>, method: Option<&Declared>) -> Result<u16> {
        let signature = method.map(|it| (it.name.clone(), it.descriptor.clone()));
        let new = || {
            let parameters = method.into_iter().flat_map(|it| it.descriptor.parameters()).collect();
            let reach = AtomicUsize::new(FIRST_REACH);
            Box::new(Site { hook, needs: hook.needs(), signature: signature.clone(), parameters, reach })
        };
        let is_it = |site: &Site<S>| ptr::eq(site.hook, hook) && site.signature == signature;
        let number = self.0.iter().position(|place| is_it(place.get_or_init(new)));
        number.map(|number| number as u16).ok_or(Error::Missing("room for another patch"))
    }
}

impl<S: FailClosed> Hooks<S> {
    /// The rows that change a class's code now. Without breakpoints, theirs are among them.
    pub(super) fn patches_of(&self, class: &str) -> impl DoubleEndedIterator<Item = &'static Hook<S>> {
        self.by_class.get(class).into_iter().flatten().copied().filter(|hook| {
            let changes_code = match hook.kind {
                Kind::Patch | Kind::Filter | Kind::Omission => true,
                Kind::Breakpoint => !self.watch.holds(Condition::Breakpoints),
                Kind::Gate => false,
            };
            changes_code && hook.is_due(self.watch) && !hook.is_outdated()
        })
    }

    pub fn has_patches_in(&self, class: &str) -> bool {
        self.patches_of(class).next().is_some()
    }

    /// Whether a class has been patched, and so has been loaded.
    pub fn has_patched(&self, class: &str) -> bool {
        self.patches_of(class).any(|hook| self.is_in_place(hook))
    }

    /// Patches the file of a class of the JDK, and stops the JVM if it lacks a hooked method.
    pub fn patch(&self, class: &str, bytes: &[u8]) -> Result<ClassFile> {
        let mut file = ClassFile::parse(bytes)?;
        // The last call that is put in is the first to run.
        for hook in self.patches_of(class).rev() {
            let mut methods = file.methods(|name| hook.has_name(name) || hook.has_name("*"))?;
            methods.retain(|method| {
                (hook.has_name(&method.name) || (method.is_public() && method.name != "<init>"))
                    && hook.has_descriptor(&method.descriptor.0)
                    && (method.has_code() || hook.kind == Kind::Omission)
            });
            if methods.is_empty() && hook.is_required() {
                lacks("method", hook);
            }
            for method in &methods {
                match hook.kind {
                    Kind::Omission => file.drop_calls(class, method)?,
                    Kind::Filter => file.add_filter(method, Probe::get()?, self.sites.number(hook, Some(method))?)?,
                    _ => file.add_probe(method, Probe::get()?, self.sites.number(hook, Some(method))?, hook.test)?,
                }
                if hook.is_out_of_line {
                    file.keep_out_of_line(method)?;
                }
            }
            if !self.is_in_place(hook) {
                lock(&self.in_place).push(hook);
            }
        }
        Ok(file)
    }

    /// Catches up with a class whose file came by before one of its patches was due.
    pub(super) fn require_patches(&self, class: &Class<'_>, internal_name: &str) -> Result<()> {
        let is_patched = || self.patches_of(internal_name).all(|hook| self.is_in_place(hook));
        if !is_patched() {
            retransform(&[class])?;
        }
        if is_patched() { Ok(()) } else { Err(Error::Missing("way to patch this class")) }
    }

    /// Runs the guard of a patched method.
    #[inline]
    pub fn on_probe(&self, state: &'static S, call: &ProbeCall<'_>) {
        let site = self.sites.0.get(usize::from(call.site)).and_then(OnceLock::get);
        if let Some(site) = site.filter(|site| self.watch.meets(site.needs)) {
            let (call, expected) = (Call::at_patch(state, call, &site.parameters), site.reach.load(Ordering::Relaxed));
            call.stack.expect(expected);
            admits(site.hook, &call);
            if ![0, expected].contains(&call.stack.reach()) {
                site.reach.store(call.stack.reach(), Ordering::Relaxed);
            }
        }
    }
}
