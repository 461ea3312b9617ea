//! The threads and the memory that are kept from one run to the next.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use ares_jvm::{Class, Env, Layouts, Object, Result, Slot, Thread, ThreadId, jdk};

use super::Runs;
use crate::attribution::Author;
use crate::sandboxes::SandboxId;

/// Instances of these lead to all else in the JVM, and are nobody's own.
const SHARED: [&str; 6] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/Thread",
    "java/lang/ThreadGroup",
    "java/lang/ref/Reference",
];
/// A singleton's scheduler has its worker nine references from the static field.
const MOST_STEPS_TO_THREAD: u32 = 12;
const MOST_OBJECTS_SEARCHED: usize = 20_000;
const MOST_OBJECTS_OF_LIBRARIES: usize = 200_000;
/// A structure with more objects than this on its sampled paths counts as large.
const MOST_OBJECTS_WEIGHED: usize = 300_000;
const ELEMENTS_WEIGHED: usize = 64;
const MOST_LEVELS_EMPTIED: u32 = 4;
/// A class with more instances is that of a structure's parts, and not of what keeps it.
const MOST_KEEPERS_OF_A_CLASS: usize = 256;

/// Whose fields may keep what a submission has filled the heap with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keepers {
    SupervisedClasses,
    /// Whoever refers to them.
    SupervisedObjects,
    /// The tests' classes and their instances.
    Tests,
}

struct Heap<'e> {
    layouts: Layouts<'e>,
    shared: Vec<Class<'e>>,
    /// The fewest steps in which a search for threads has reached each object, by its hash.
    searched: HashMap<i32, u32>,
}

impl<'e> Heap<'e> {
    fn new(env: Env<'e>) -> Result<Self> {
        Ok(Self {
            layouts: Layouts::default(),
            searched: HashMap::new(),
            shared: SHARED.iter().map(|it| env.find_class(it)).collect::<Result<_>>()?,
        })
    }

    fn is_shared(&self, object: &Object<'_>) -> bool {
        self.shared.iter().any(|class| object.is_instance_of(class))
    }

    /// What an object refers to. Of an array, that is at most `most` elements, each of which stands for so many.
    fn references(&mut self, object: &Object<'e>, most: usize) -> Result<(Vec<Object<'e>>, u64)> {
        match object.spaced_elements(most) {
            Ok(sample) => Ok(sample),
            Err(_) => Ok((self.layouts.slots(object)?.into_iter().map(|slot| slot.value).collect(), 1)),
        }
    }

    fn is_nearer_than_before(&mut self, object: &Object<'e>, steps: u32) -> Result<bool> {
        let before = self.searched.entry(object.identity_hash()?).or_insert(MOST_STEPS_TO_THREAD);
        Ok(std::mem::replace(before, steps.min(*before)) > steps)
    }

    /// The threads within a few steps of these objects, apart from those that an earlier search has found.
    fn threads_near(&mut self, roots: Vec<Object<'e>>) -> Result<BTreeSet<ThreadId>> {
        let mut pending: VecDeque<_> = roots.into_iter().map(|root| (root, 0)).collect();
        let (mut threads, most) = (BTreeSet::new(), self.searched.len() + MOST_OBJECTS_SEARCHED);
        while let Some((object, steps)) = pending.pop_front().filter(|_| self.searched.len() < most) {
            if self.is_shared(&object) {
                threads.extend(Thread::of(object).map(|thread| thread.id));
            } else if pending.len() < MOST_OBJECTS_SEARCHED && self.is_nearer_than_before(&object, steps)? {
                object.env().expect_references(pending.len() + 256);
                pending.extend(self.references(&object, 256)?.0.into_iter().map(|reference| (reference, steps + 1)));
            }
        }
        Ok(threads)
    }

    /// Whether about that many bytes hang from an object.
    fn reaches(&mut self, object: &Object<'e>, bytes: u64) -> Result<bool> {
        let (mut pending, mut seen, mut total) = (vec![(object.duplicate()?, 1_u64)], HashSet::new(), 0_u64);
        while let Some((object, count)) = pending.pop() {
            if self.is_shared(&object) {
                continue;
            }
            object.env().expect_references(pending.len() + ELEMENTS_WEIGHED);
            let (references, each) = self.references(&object, ELEMENTS_WEIGHED)?;
            // Among so many objects, some have the same hash, and a chain would seem to end there.
            let neighbour = references.last().map(Object::identity_hash).transpose()?;
            if !seen.insert((object.identity_hash()?, neighbour)) {
                continue;
            }
            total = total.saturating_add(object.size()?.saturating_mul(count));
            if total >= bytes || seen.len() > MOST_OBJECTS_WEIGHED {
                return Ok(true);
            }
            pending.extend(references.into_iter().map(|reference| (reference, count.saturating_mul(each))));
        }
        Ok(false)
    }

    /// Lets go of what a field holds, if that is large. It empties a container rather than take it away, where it can.
    fn free(&mut self, slot: &Slot<'_, 'e>, bytes: u64, level: u32) -> Result<()> {
        let value = &slot.value;
        if !self.reaches(value, bytes)? || jdk::empty(value)? {
            return Ok(());
        }
        // The nodes of a list or a tree are let go of as a whole.
        let (class, fields) = (value.class()?, self.layouts.slots(value)?);
        let is_node = fields.iter().any(|field| field.value.is_instance_of(&class));
        if (is_node && slot.clear()) || level == MOST_LEVELS_EMPTIED {
            slot.clear();
            return Ok(());
        }
        fields.iter().try_for_each(|field| self.free(field, bytes, level + 1))?;
        if self.reaches(value, bytes)? {
            slot.clear();
        }
        Ok(())
    }
}

fn static_values<'e>(classes: &[Class<'e>]) -> Result<Vec<Object<'e>>> {
    let mut values = Vec::new();
    for class in classes {
        class.env().expect_references(classes.len() + values.len());
        values.extend(class.static_slots()?.into_iter().map(|slot| slot.value));
    }
    Ok(values)
}

impl Runs {
    fn classes_by<'e>(&self, env: Env<'e>, is_wanted: impl Fn(Author) -> bool) -> Result<Vec<Class<'e>>> {
        let mut classes = env.loaded_classes()?;
        classes.retain(|class| class.is_prepared() == Ok(true) && self.attribution.author(class).is_ok_and(&is_wanted));
        Ok(classes)
    }

    /// The threads that the classes of one sandbox or of all keep, as in a static timer or pool, or that `holder` does.
    pub(super) fn held_threads<'e>(
        &self,
        env: Env<'e>,
        sandbox: Option<SandboxId>,
        holder: Option<&Object<'e>>,
    ) -> Result<BTreeSet<ThreadId>> {
        let is_wanted = |author: Author| author.is_supervised() && (sandbox.is_none() || author.sandbox() == sandbox);
        let mut roots = static_values(&self.classes_by(env, is_wanted)?)?;
        roots.extend(holder.map(Object::duplicate).transpose()?);
        Heap::new(env)?.threads_near(roots)
    }

    /// Tells which objects the supervised classes keep.
    pub(super) fn held_objects(&self, env: Env<'_>) -> Result<impl Fn(&Object<'_>) -> bool> {
        let mut heap = Heap::new(env)?;
        heap.threads_near(static_values(&self.classes_by(env, Author::is_supervised)?)?)?;
        let reached = heap.searched;
        Ok(move |object: &Object<'_>| object.identity_hash().is_ok_and(|hash| reached.contains_key(&hash)))
    }

    /// The threads that trusted classes keep. A library starts its shared timer or pool for whoever calls it first.
    pub(super) fn libraries_threads(&self, env: Env<'_>) -> Result<BTreeSet<ThreadId>> {
        let classes = self.classes_by(env, |author| matches!(author, Author::Trusted | Author::Privileged))?;
        let (mut heap, mut threads) = (Heap::new(env)?, BTreeSet::new());
        // One at a time, or one library's cache would use up the search for all others.
        for class in classes.chunks(1) {
            threads.append(&mut heap.threads_near(static_values(class)?)?);
            if heap.searched.len() > MOST_OBJECTS_OF_LIBRARIES {
                break;
            }
        }
        Ok(threads)
    }

    /// Empties those fields of the keepers that each keep about that many bytes alive.
    pub fn free_hoards(&self, env: Env<'_>, keepers: Keepers, bytes: u64) -> Result<()> {
        let mut classes = match keepers {
            Keepers::Tests => self.classes_by(env, |author| author == Author::Trusted)?,
            _ => self.classes_by(env, Author::is_supervised)?,
        };
        // Libraries come in jars.
        classes.retain(|class| keepers != Keepers::Tests || matches!(self.attribution.folder_of(class), Ok(Some(_))));
        let mut heap = Heap::new(env)?;
        if keepers != Keepers::SupervisedObjects {
            for class in &classes {
                class.static_slots()?.iter().try_for_each(|slot| heap.free(slot, bytes, 0))?;
            }
        }
        if keepers != Keepers::SupervisedClasses {
            for object in &env.rare_instances(&classes, MOST_KEEPERS_OF_A_CLASS)? {
                heap.layouts.slots(object)?.iter().try_for_each(|slot| heap.free(slot, bytes, 0))?;
            }
        }
        Ok(())
    }
}
