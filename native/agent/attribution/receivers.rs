//! The owner of the object for which a frame works.
//!
//! To read a frame's receiver, an agent needs a capability that slows the whole JVM. So such methods have a patch that notes
//! the owner with the frame's height. Only a later frame of that height can replace the note.

use std::sync::Mutex;

use ares_jvm::{Class, Frame, Method, Object, Result, Thread};
use rustc_hash::FxHashMap;

use super::known_methods::Holder;
use super::{Attribution, CallSite, Callers, KnownMethod, Offender, Owned, Owner};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::{Note, RunId};

/// The names of the classes of which supervised code has cloned an instance.
#[derive(Default)]
pub(super) struct Copies(Mutex<FxHashMap<String, Owner>>);

fn sort_and_holder(method: KnownMethod) -> Option<(Owned, Holder)> {
    Some(match method {
        KnownMethod::Loading => (Owned::Loader, Holder::Itself),
        KnownMethod::Proxy => (Owned::Proxy, Holder::Itself),
        KnownMethod::Task | KnownMethod::MaybeTask => (Owned::Task, Holder::Itself),
        KnownMethod::Pool => (Owned::Pool, Holder::Itself),
        KnownMethod::Adapter(holder) => (Owned::Adapter, holder),
        KnownMethod::Rolling => (Owned::Adapter, Holder::Itself),
        KnownMethod::Function(_) => (Owned::Adapter, Holder::Original),
        _ => return None,
    })
}

impl Attribution {
    /// The sandbox and the run in which the task was handed over that `thread` runs now.
    pub fn task_on(&self, thread: &Thread<'_>) -> Option<(SandboxId, RunId)> {
        let notes = self.owners.has_any(Owned::Task).then(|| self.agent.threads.notes(thread.id))?;
        let frames = notes.iter().any(|note| note.run.is_some()).then(|| thread.frames())?;
        let of_task = |frame: &Frame| {
            let note = notes.iter().find(|it| (it.height, it.method) == (frames.len() - frame.depth, frame.method));
            let is_task = || self.frame_info(thread.env(), frame.method).is_ok_and(|it| it.is(KnownMethod::Task));
            let task = note.and_then(|note| Some((note.owner.sandbox, note.run?)));
            (task.is_some() || is_task()).then_some(task)
        };
        frames.iter().find_map(of_task)?
    }

    /// Says that an instance of `class` is being cloned for `owner`. Nothing sees the copy, so all copies are its.
    pub fn note_copy(&self, class: &Class<'_>, owner: Owner) -> Result<()> {
        let name = class.internal_name()?;
        // Copies of two sandboxes cannot be told apart.
        let unknown = Owner { sandbox: SandboxId::UNKNOWN, ..owner };
        let merge = |known: &mut Owner| *known = if known.sandbox == owner.sandbox { owner } else { unknown };
        lock(&self.copies.0).entry(name).and_modify(merge).or_insert(owner);
        self.owners.note_sort(Owned::Adapter);
        Ok(())
    }

    /// A supervised subclass can clone itself, and the copy has no tag.
    fn owner_by_class(&self, object: &Object<'_>) -> Result<Option<Owner>> {
        let maker = |sandbox| Offender { sandbox, call_site: CallSite::unknown() };
        Ok(self.author(&object.class()?)?.sandbox().map(|sandbox| self.owners.for_maker(maker(sandbox))))
    }

    fn owner_through(&self, receiver: Object<'_>, holder: Holder) -> Result<Option<Owner>> {
        let held_in = |field| receiver.field(field)?.map_or(Ok(None), |object| self.owners.of(&object));
        match holder {
            Holder::Itself => {
                self.owners.of(&receiver)?.map_or_else(|| self.owner_by_class(&receiver), |it| Ok(Some(it)))
            }
            Holder::Original if self.owners.is_marked(&receiver)? => self.owners.of(&receiver),
            Holder::Original => {
                let name = (!lock(&self.copies.0).is_empty()).then(|| receiver.class()?.internal_name()).transpose()?;
                Ok(name.and_then(|name| lock(&self.copies.0).get(&name).copied()))
            }
            Holder::Request => self.owners.of(&receiver)?.map_or_else(|| held_in("client"), |owner| Ok(Some(owner))),
            Holder::Client => held_in("client"),
            Holder::Target => held_in("target"),
        }
    }
}

impl<'e> Callers<'_, 'e> {
    /// Notes whom the innermost frame works for, which is one of `method`. Gives the run, if it begins a task of one.
    pub fn note_entry(
        self,
        method: KnownMethod,
        receiver: impl FnOnce() -> Result<Object<'e>>,
    ) -> Result<Option<RunId>> {
        let (owners, threads) = (&self.attribution.owners, &self.attribution.agent.threads);
        let Some((sort, holder)) = sort_and_holder(method).filter(|it| owners.has_any(it.0)) else { return Ok(None) };
        let owner = match sort {
            Owned::Task => owners.of_task(&receiver()?)?,
            _ => self.attribution.owner_through(receiver()?, holder)?.map(|owner| (owner, None)),
        };
        if owner.is_none() && !threads.may_have_notes(true) {
            return Ok(None);
        }
        let thread = Thread::current(self.stack.env)?;
        let mut notes = threads.notes(thread.id);
        if owner.is_none() && notes.iter().all(|note| note.sort != sort) {
            return Ok(None);
        }
        let height = self.height()?;
        notes.retain(|note| note.height < height && (!self.stack.is_fetched() || self.is_on_stack(note, height)));
        if let Some((owner, run)) = owner {
            self.stack.expect(1);
            notes.push(Note { height, method: self.frame(0)?.method, sort, owner, run });
        }
        threads.set_notes(&thread, notes).map(|()| owner.and_then(|(_, run)| run))
    }

    /// Drops the notes of frames that have ended, with which the thread would never count as the host's again.
    pub(super) fn drop_old_notes(self) -> Result<()> {
        let (threads, thread) = (&self.attribution.agent.threads, Thread::current(self.stack.env)?);
        let (mut notes, height) = (threads.notes(thread.id), self.stack.count()?);
        let dropped = notes.extract_if(.., |note| !self.is_on_stack(note, height)).count();
        if dropped == 0 { Ok(()) } else { threads.set_notes(&thread, notes) }
    }

    /// Whether the frame at the note's height may be its own. A method that has been changed since may have another id.
    fn is_on_stack(self, note: &Note, height: usize) -> bool {
        let (env, noted) = (self.stack.env, note.method);
        let is_same_class = |method: Method| Some(method.class(env).ok()?.is_same(&*noted.class(env).ok()?));
        let is_it = |Frame { method, .. }| {
            method == noted || (method.name() == noted.name() && is_same_class(method) == Some(true))
        };
        height.checked_sub(note.height).is_some_and(|depth| self.frame(depth).map_or(true, is_it))
    }

    /// The owner of the object for which the frame at `depth` works, which is one of `method`.
    pub fn owner_at(self, depth: usize, method: KnownMethod) -> Result<Option<Owner>> {
        let threads = &self.attribution.agent.threads;
        let Some((sort, _)) = sort_and_holder(method).filter(|_| threads.may_have_notes(true)) else { return Ok(None) };
        let mut notes = threads.notes(Thread::current(self.stack.env)?.id);
        notes.retain(|note| note.sort == sort);
        // Counting the frames costs most.
        if notes.is_empty() {
            return Ok(None);
        }
        // A class of which no instance has an owner has no patch, and so its frames leave an old note in place.
        let height = self.height()?;
        let is_its = |note: &&Note| note.height == height - depth && self.is_on_stack(note, height);
        Ok(notes.iter().find(is_its).map(|note| note.owner))
    }
}
