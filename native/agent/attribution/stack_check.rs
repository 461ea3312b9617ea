//! Remembers, for each frame as HotSpot lays it out, whose code it can hold at most.
//!
//! It learns that from stacks that JVMTI has shown. A frame can hold no more than any stack that it has been seen in, so
//! those which several sandboxes share with the host soon count as nobody's.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use ares_jvm::{Env, Frame, FrameMark, RawStacks};

use crate::sandboxes::SandboxId;

/// A frame's key is split into its place in the table and the rest, which an entry keeps with the frame's [`Holds`].
const KEY_BITS: u32 = 58;
const INDEX_BITS: u32 = 16;
const REST_BITS: u32 = KEY_BITS - INDEX_BITS;
const HOLDS_BITS: u32 = u64::BITS - REST_BITS;

/// An address leaves that many bits of a key for the epoch.
const EPOCH_BITS: u32 = 12;

/// Learning is in vain while classes are being loaded, so it takes that many unknown stacks since the last.
const MISSES_FOR_LESSON: u32 = 8;

/// What some frames hold at most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Holds {
    pub code_of: Option<SandboxId>,
    /// The frame of a host's run, whose sandbox only the thread knows.
    pub run: bool,
    /// The frame in which a carrier runs a virtual thread.
    pub carrier: bool,
}

impl Holds {
    pub fn code_of(sandbox: Option<SandboxId>) -> Self {
        Self { code_of: sandbox, ..Self::default() }
    }

    /// What both hold together. None if that is the code of two sandboxes.
    #[inline]
    pub fn and(self, other: Self) -> Option<Self> {
        let is_one = self.code_of.is_none() || other.code_of.is_none() || self.code_of == other.code_of;
        is_one.then_some(Self {
            code_of: self.code_of.or(other.code_of),
            run: self.run || other.run,
            carrier: self.carrier || other.carrier,
        })
    }

    pub fn common_with(self, other: Self) -> Self {
        Self {
            code_of: self.code_of.filter(|_| self.code_of == other.code_of),
            run: self.run && other.run,
            carrier: self.carrier && other.carrier,
        }
    }

    /// Never 0. None if the sandbox's number is too large.
    fn pack(self) -> Option<u64> {
        let sandbox = self.code_of.map_or(1, |sandbox| u64::from(sandbox.0) + 2);
        Some(sandbox << 2 | u64::from(self.run) << 1 | u64::from(self.carrier)).filter(|bits| bits >> HOLDS_BITS == 0)
    }

    #[inline]
    fn unpack(entry: u64) -> Self {
        let bits = (entry % (1 << HOLDS_BITS)) as u32;
        Self { code_of: (bits >> 2).checked_sub(2).map(SandboxId), run: bits & 2 != 0, carrier: bits & 1 != 0 }
    }
}

/// Why there is no answer.
pub(super) enum Miss {
    /// A frame has not been seen yet.
    Unknown,
    /// The frames have been seen with the code of several sandboxes.
    Mixed,
    /// A stub, a deoptimised frame or the frozen part of a virtual thread is in the way, or the check is off.
    Unreadable,
}

#[derive(Default)]
pub struct StackCheck {
    stacks: OnceLock<Option<RawStacks>>,
    /// It is made once the self-check has passed.
    table: OnceLock<Table>,
    /// It goes up with each class, since a new method may get the address of one that has gone.
    epoch: AtomicU64,
    misses: AtomicU32,
}

/// Two places for each frame. A newcomer pushes another out.
struct Table(Box<[[AtomicU64; 2]]>);

impl Table {
    fn new() -> Self {
        Self((0..1 << INDEX_BITS).map(|_| Default::default()).collect())
    }

    /// The places of a frame, and what its entry starts with. No two frames have both in common.
    #[inline]
    fn locate(&self, mark: FrameMark, epoch: u64) -> Option<(&[AtomicU64; 2], u64)> {
        let key = match mark {
            FrameMark::Interpreted(method) => {
                (method as u64 >> 3).checked_mul(2 << EPOCH_BITS)? | (epoch % (1 << EPOCH_BITS)) << 1 | 1
            }
            FrameMark::Compiled(number, offset) => u64::from(offset).checked_mul(1 << 33)? | u64::from(number) << 1,
        };
        let mixed = (key >> KEY_BITS == 0).then(|| key.wrapping_mul(0x9e37_79b9_7f4a_7c15) % (1 << KEY_BITS))?;
        Some((self.0.get((mixed >> REST_BITS) as usize)?, mixed << HOLDS_BITS))
    }

    #[inline]
    fn find(&self, mark: FrameMark, epoch: u64) -> Option<(&AtomicU64, Holds)> {
        let (places, start) = self.locate(mark, epoch)?;
        let mut entries = places.iter().map(|place| (place, place.load(Ordering::Relaxed)));
        let (place, entry) = entries.find(|(_, entry)| *entry != 0 && (entry ^ start) >> HOLDS_BITS == 0)?;
        Some((place, Holds::unpack(entry)))
    }

    fn learn(&self, mark: FrameMark, epoch: u64, holds: Holds) {
        let Some(([first, second], start)) = self.locate(mark, epoch) else { return };
        let known = self.find(mark, epoch);
        let Some(bits) = known.map_or(holds, |(_, known)| holds.common_with(known)).pack() else { return };
        match known {
            Some((place, _)) => place.store(start | bits, Ordering::Relaxed),
            None => second.store(first.swap(start | bits, Ordering::Relaxed), Ordering::Relaxed),
        }
    }
}

impl StackCheck {
    /// Comes before any method of a class that is loaded or changed can run.
    pub fn note_new_methods(&self) {
        self.misses.store(0, Ordering::Relaxed);
        if (self.epoch.fetch_add(1, Ordering::AcqRel) + 1).is_multiple_of(1 << (EPOCH_BITS - 1)) {
            let places = self.table.get().into_iter().flat_map(|table| table.0.iter().flatten());
            places.for_each(|place| place.store(0, Ordering::Relaxed));
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.table.get().is_some()
    }

    /// What the current thread's frames hold at most.
    #[inline]
    pub(super) fn read(&self, env: Env<'_>) -> Result<Holds, Miss> {
        let (Some(table), Some(Some(stacks))) = (self.table.get(), self.stacks.get()) else {
            return Err(if matches!(self.stacks.get(), Some(None)) { Miss::Unreadable } else { Miss::Unknown });
        };
        let (epoch, mut all, mut miss) = (self.epoch(), Holds::default(), Miss::Unreadable);
        let is_read = stacks.all(env, |mark| {
            let more = table.find(mark, epoch).ok_or(Miss::Unknown).and_then(|(_, it)| all.and(it).ok_or(Miss::Mixed));
            more.map(|more| all = more).map_err(|why| miss = why).is_ok()
        });
        if is_read { Ok(all) } else { Err(miss) }
    }

    pub(super) fn epoch(&self) -> u64 {
        self.epoch.load(Ordering::Acquire)
    }

    /// What `step` makes of the marks of at most so many of the current thread's frames. None if they cannot be read.
    #[inline]
    pub(super) fn fold(
        &self,
        env: Env<'_>,
        mut most: usize,
        mut value: u64,
        step: impl Fn(u64, FrameMark) -> u64,
    ) -> Option<u64> {
        let is_read = self.table.get().and(self.stacks.get()?.as_ref())?.all(env, |mark| {
            (value, most) = (step(value, mark), most - 1);
            most > 0
        });
        (is_read || most == 0).then_some(value)
    }

    /// Counts a stack with an unknown frame, and says whether it is time to learn.
    pub(super) fn count_miss(&self) -> bool {
        self.misses.fetch_add(1, Ordering::Relaxed) % MISSES_FOR_LESSON == MISSES_FOR_LESSON - 1
    }

    /// JVMTI has just shown that the current thread has these `frames`, and what they hold.
    pub(super) fn learn(&self, env: Env<'_>, frames: &[Frame], holds: Holds) {
        let Some(stacks) = self.stacks.get_or_init(|| RawStacks::find(env)) else { return };
        if self.is_on() || stacks.agree_with(env, frames) {
            let (table, epoch) = (self.table.get_or_init(Table::new), self.epoch());
            stacks.all(env, |mark| {
                table.learn(mark, epoch, holds);
                true
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_of(sandbox: u32) -> Holds {
        Holds::code_of(Some(SandboxId(sandbox)))
    }

    #[test]
    fn a_frame_holds_what_all_its_stacks_have_in_common() {
        let (table, mark) = (Table::new(), FrameMark::Compiled(7, 40));
        let after = |holds| {
            table.learn(mark, 0, holds);
            table.find(mark, 0).unwrap().1
        };
        table.learn(mark, 0, code_of(SandboxId::UNKNOWN.0));
        assert!(table.find(mark, 0).is_none());
        let in_run = Holds { run: true, carrier: true, ..code_of(1_000_000) };
        assert_eq!(after(in_run), in_run);
        assert_eq!(after(code_of(1_000_000)), code_of(1_000_000));
        assert_eq!(after(code_of(0)), Holds::default());
        assert_eq!(after(in_run), Holds::default());
    }

    #[test]
    fn the_table_never_answers_for_another_frame() {
        let (table, method) = (Table::new(), 0xffff_8123_4568);
        table.learn(FrameMark::Interpreted(method), 5, code_of(0));
        table.learn(FrameMark::Compiled(9, 64), 5, code_of(1));
        assert_eq!(table.find(FrameMark::Interpreted(method), 5).unwrap().1, code_of(0));
        assert!(table.find(FrameMark::Interpreted(method), 6).is_none());
        let methods = (3..64).map(|bit| FrameMark::Interpreted(method ^ 1 << bit));
        let calls =
            (0..32).flat_map(|bit| [FrameMark::Compiled(9 ^ 1 << bit, 64), FrameMark::Compiled(9, 64 ^ 1 << bit)]);
        assert_eq!(methods.chain(calls).filter_map(|other| table.find(other, 5)).count(), 0);
    }
}
