//! The owners of the objects that supervised code makes.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex};

use ares_jvm::{Object, Result};

use super::tag::Tag;
use super::{Author, CallSite, Offender, Owned, Owner};
use crate::sync::lock;
use crate::threads::RunId;

/// Past this many different places in the code, an owner names none. It still owns.
const MAX_CALL_SITES: u16 = 1 << 14;

#[derive(Default)]
pub struct Owners {
    /// A bit for each sort of which some object has an owner. Getting at an object and reading its tag take locks in
    /// the JVM, and are needless until then.
    sorts: AtomicU8,
    call_sites: Mutex<CallSites>,
}

#[derive(Default)]
struct CallSites {
    by_number: Vec<Arc<CallSite>>,
    numbers: HashMap<Arc<CallSite>, u16>,
}

impl Owners {
    /// The owner of what `maker` makes.
    pub fn for_maker(&self, maker: Offender) -> Owner {
        let CallSites { by_number, numbers } = &mut *lock(&self.call_sites);
        let number = numbers.get(&maker.call_site).copied().unwrap_or(by_number.len() as u16);
        if usize::from(number) == by_number.len() && number < MAX_CALL_SITES {
            let call_site = Arc::new(maker.call_site);
            numbers.insert(call_site.clone(), number);
            by_number.push(call_site);
        }
        Owner { sandbox: maker.sandbox, is_counted: true, call_site: number }
    }

    pub fn maker(&self, owner: Owner) -> Offender {
        let call_site = lock(&self.call_sites).by_number.get(usize::from(owner.call_site)).cloned();
        Offender { sandbox: owner.sandbox, call_site: call_site.map_or_else(CallSite::unknown, Arc::unwrap_or_clone) }
    }

    pub fn set(&self, sort: Owned, object: &Object<'_>, owner: Owner) -> Result<()> {
        self.note_sort(sort);
        Tag::Owner(owner).put_on(object)
    }

    /// Says whose a task is from now on. One that is a thread or an adapter too keeps the owner that it has for that.
    pub fn set_for_task(&self, task: &Object<'_>, owner: Option<(Owner, RunId)>) -> Result<()> {
        if owner.is_none() && !self.has_any(Owned::Task) {
            return Ok(());
        }
        match (Tag::of(task)?, owner) {
            (None | Some(Tag::Task(..)), Some((owner, run))) => {
                self.note_sort(Owned::Task);
                Tag::Task(owner, run).put_on(task)
            }
            (Some(Tag::Task(..)), None) => task.set_tag(0),
            _ => Ok(()),
        }
    }

    pub fn of_task(&self, task: &Object<'_>) -> Result<Option<(Owner, Option<RunId>)>> {
        Ok(match Tag::of(task)? {
            Some(Tag::Task(owner, run)) => Some((owner, Some(run))),
            Some(Tag::Owner(owner)) => Some((owner, None)),
            _ => None,
        })
    }

    /// Tells an object that trusted code has made from a copy, which has no tag.
    pub fn set_trusted(&self, object: &Object<'_>) -> Result<()> {
        Tag::Author(Author::Trusted).put_on(object)
    }

    /// Whether it has an owner, or is known to have none.
    pub fn is_marked(&self, object: &Object<'_>) -> Result<bool> {
        Ok(Tag::of(object)?.is_some())
    }

    pub(super) fn note_sort(&self, sort: Owned) {
        if !self.has_any(sort) {
            self.sorts.fetch_or(1 << sort as u8, Ordering::AcqRel);
        }
    }

    pub fn of(&self, object: &Object<'_>) -> Result<Option<Owner>> {
        Ok(if let Some(Tag::Owner(owner)) = Tag::of(object)? { Some(owner) } else { None })
    }

    pub(super) fn has_any(&self, sort: Owned) -> bool {
        self.sorts.load(Ordering::Acquire) & 1 << sort as u8 != 0
    }

    /// The owner of what `object` gives, which is not asked while nothing of that sort has one.
    pub fn find<'e>(&self, sort: Owned, object: impl FnOnce() -> Result<Option<Object<'e>>>) -> Result<Option<Owner>> {
        if !self.has_any(sort) {
            return Ok(None);
        }
        object()?.map_or(Ok(None), |object| self.of(&object))
    }
}
