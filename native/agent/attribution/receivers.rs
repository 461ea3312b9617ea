//! The owner of the object for which a frame works.
//!
//! Reading a frame's receiver stops all threads, and cannot be done at all with `breakpoints=off`. So the JDK's methods
//! have a patch that notes the owner with the frame's height. Only a later frame of that height can replace the note.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ares_jvm::{Class, Frame, Method, Object, Result, Thread, ThreadId, Weak};
use rustc_hash::FxHashMap;

use super::known_methods::Holder;
use super::{Attribution, Author, CallSite, Callers, KnownMethod, Offender, Owned, Owner};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::threads::RunId;

#[derive(Default)]
pub(super) struct Receivers {
    /// Spares the lock until some method has worked for an owner.
    has_notes: AtomicBool,
    notes: Mutex<Notes>,
    /// With `breakpoints=off`: the names of the classes and interfaces of which some instance has an owner.
    by_class: Mutex<FxHashMap<String, Owner>>,
    /// The names of the classes of which supervised code has cloned an instance.
    copied: Mutex<FxHashMap<String, Owner>>,
}

#[derive(Default)]
struct Notes {
    /// Each thread's are in the order of their heights.
    by_thread: FxHashMap<ThreadId, (Weak, Vec<Note>)>,
    /// The number of threads at which those that have ended are dropped.
    sweep_at: usize,
}

struct Note {
    /// How many frames there are from this one outwards.
    height: usize,
    method: Method,
    sort: Owned,
    owner: Owner,
    /// The one in which a task was handed over.
    run: Option<RunId>,
}

fn sort_and_holder(method: KnownMethod) -> Option<(Owned, Holder)> {
    Some(match method {
        KnownMethod::Loading => (Owned::Loader, Holder::Itself),
        KnownMethod::Proxy => (Owned::Proxy, Holder::Itself),
        KnownMethod::Task => (Owned::Task, Holder::Itself),
        KnownMethod::Pool => (Owned::Pool, Holder::Itself),
        KnownMethod::Adapter(holder) => (Owned::Adapter, holder),
        KnownMethod::Rolling => (Owned::Adapter, Holder::Itself),
        KnownMethod::Function(_) => (Owned::Adapter, Holder::Original),
        _ => return None,
    })
}

/// Whether it works for whoever has made its receiver.
pub(super) fn has_receiver(method: KnownMethod) -> bool {
    sort_and_holder(method).is_some()
}

impl Attribution {
    /// The sandbox and the run in which the task was handed over that `thread` runs now.
    pub fn task_on(&self, thread: &Thread<'_>) -> Option<(SandboxId, RunId)> {
        let notes = self.owners.has_any(Owned::Task).then(|| lock(&self.receivers.notes))?;
        let of_tasks = notes
            .by_thread
            .get(&thread.id)?
            .1
            .iter()
            .filter_map(|it| Some((it.height, it.method, it.owner.sandbox, it.run?)));
        let of_tasks: Vec<_> = of_tasks.collect();
        drop(notes);
        let frames = (!of_tasks.is_empty()).then(|| thread.frames())?;
        let is_task =
            |frame: &&Frame| self.frame_info(thread.env(), frame.method).is_ok_and(|it| it.is(KnownMethod::Task));
        let innermost = frames.iter().find(is_task).map(|frame| (frames.len() - frame.depth, frame.method))?;
        of_tasks.into_iter().find(|it| (it.0, it.1) == innermost).map(|(.., sandbox, run)| (sandbox, run))
    }

    /// Says that an instance of `class` has this owner, or works for an object that has.
    pub fn note_owned_instance(&self, class: &Class<'_>, owner: Owner) -> Result<()> {
        if self.agent.options.is_without_breakpoints {
            let name = class.internal_name()?;
            lock(&self.receivers.by_class).entry(name).or_insert(owner);
            class.superclass().map_or(Ok(()), |superclass| self.note_owned_instance(&superclass, owner))?;
        }
        Ok(())
    }

    /// Says that an instance of `class` is being cloned for `owner`. Nothing sees the copy, so all copies are its.
    pub fn note_copy(&self, class: &Class<'_>, owner: Owner) -> Result<()> {
        let name = class.internal_name()?;
        // Copies of two sandboxes cannot be told apart.
        let unknown = Owner { sandbox: SandboxId::UNKNOWN, ..owner };
        let merge = |known: &mut Owner| *known = if known.sandbox == owner.sandbox { owner } else { unknown };
        lock(&self.receivers.copied).entry(name).and_modify(merge).or_insert(owner);
        self.owners.note_sort(Owned::Adapter);
        self.note_owned_instance(class, owner)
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
                let name = receiver.class()?.internal_name()?;
                Ok(lock(&self.receivers.copied).get(&name).copied())
            }
            Holder::Request => self.owners.of(&receiver)?.map_or_else(|| held_in("client"), |owner| Ok(Some(owner))),
            Holder::Client => held_in("client"),
            Holder::Target => held_in("target"),
        }
    }
}

impl<'e> Callers<'_, 'e> {
    /// Notes whom the innermost frame works for, which is one of `method`.
    pub fn note_entry(self, method: KnownMethod, receiver: impl FnOnce() -> Result<Object<'e>>) -> Result<()> {
        let Attribution { owners, receivers, .. } = self.attribution;
        let Some((sort, holder)) = sort_and_holder(method).filter(|it| owners.has_any(it.0)) else { return Ok(()) };
        let owner = match sort {
            Owned::Task => owners.of_task(&receiver()?)?,
            _ => self.attribution.owner_through(receiver()?, holder)?.map(|owner| (owner, None)),
        };
        if owner.is_none() && !receivers.has_notes.load(Ordering::Acquire) {
            return Ok(());
        }
        let thread = Thread::current(self.stack.env)?;
        let has_own = || {
            lock(&receivers.notes)
                .by_thread
                .get(&thread.id)
                .is_some_and(|(_, own)| own.iter().any(|it| it.sort == sort))
        };
        if owner.is_none() && !has_own() {
            return Ok(());
        }
        let (height, method) = (self.stack.count()?, self.frame(0)?.method);
        // Notes of frames that have ended would make this thread count its frames for ever.
        let is_on_stack = |note: &Note| {
            note.height < height && self.frame(height - note.height).is_ok_and(|it| it.method == note.method)
        };
        receivers.has_notes.store(true, Ordering::Release);
        let Notes { by_thread, sweep_at } = &mut *lock(&receivers.notes);
        if !by_thread.contains_key(&thread.id) {
            if by_thread.len() >= *sweep_at {
                by_thread.retain(|_, (weak, _)| weak.keep_unless_ended(self.stack.env));
                *sweep_at = by_thread.len() * 2 + 64;
            }
            by_thread.insert(thread.id, (thread.downgrade()?, Vec::new()));
        }
        if let Some((_, own)) = by_thread.get_mut(&thread.id) {
            own.retain(is_on_stack);
            own.extend(owner.map(|(owner, run)| Note { height, method, sort, owner, run }));
        }
        Ok(())
    }

    /// The owner of the object for which the frame at `depth` works, which is one of `method`.
    pub fn owner_at(self, depth: usize, method: KnownMethod) -> Result<Option<Owner>> {
        let Attribution { agent, owners, receivers, .. } = self.attribution;
        let Some((sort, holder)) = sort_and_holder(method).filter(|it| owners.has_any(it.0)) else { return Ok(None) };
        let is_generated = sort == Owned::Proxy || holder == Holder::Target;
        if sort == Owned::Pool || (!is_generated && self.at(depth)?.is_some_and(|info| info.author == Author::Jdk)) {
            return self.noted_owner(depth, sort);
        }
        if !agent.options.is_without_breakpoints {
            return self.attribution.owner_through(self.stack.receiver(depth)?, holder);
        }
        // The receiver could be any instance of its class, so it counts as one that has an owner if there is one.
        let class = self.frame(depth)?.method.class(self.stack.env)?;
        let types = if holder == Holder::Target { class.interfaces()? } else { vec![class] };
        let names = types.iter().map(Class::internal_name).collect::<Result<Vec<_>>>()?;
        Ok(names.iter().find_map(|name| lock(&receivers.by_class).get(name).copied()))
    }

    /// Whether the current thread may be running a task of supervised code's.
    pub(super) fn may_run_task(self) -> bool {
        let Attribution { owners, receivers, .. } = self.attribution;
        let has_note = |thread: Thread<'_>| {
            lock(&receivers.notes)
                .by_thread
                .get(&thread.id)
                .is_some_and(|(_, own)| own.iter().any(|it| it.sort == Owned::Task))
        };
        owners.has_any(Owned::Task) && Thread::current(self.stack.env).map_or(true, has_note)
    }

    fn noted_owner(self, depth: usize, sort: Owned) -> Result<Option<Owner>> {
        let receivers = &self.attribution.receivers;
        if !receivers.has_notes.load(Ordering::Acquire) {
            return Ok(None);
        }
        let thread = Thread::current(self.stack.env)?.id;
        let find = |is_it: &dyn Fn(&Note) -> bool| {
            let notes = lock(&receivers.notes);
            notes.by_thread.get(&thread)?.1.iter().find(|note| note.sort == sort && is_it(note)).map(|note| note.owner)
        };
        // Counting the frames costs most.
        if find(&|_| true).is_none() {
            return Ok(None);
        }
        let height = self.stack.count()? - depth;
        Ok(find(&|note| note.height == height))
    }
}
