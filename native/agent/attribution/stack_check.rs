//! Tells in a fraction of a microsecond that a stack has nothing of interest, as nearly all of a host's have.
//!
//! It remembers the frames of the stacks that JVMTI has shown to be plain. So it only ever saves time, and each denial still
//! comes from JVMTI's frames.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use ares_jvm::{Env, FrameMark, RawStacks};

const INDEX_BITS: u32 = 16;

/// An address leaves that many bits for the epoch.
const EPOCH_BITS: u32 = 18;

#[derive(Default)]
pub struct StackCheck {
    reader: OnceLock<Option<Reader>>,
    /// It goes up with each class, since a new method may get the address of one that has gone.
    epoch: AtomicU64,
}

struct Reader {
    stacks: RawStacks,
    /// Two places for each frame that is known to be plain. A newcomer pushes another out.
    plain: Box<[[AtomicU64; 2]]>,
}

impl Reader {
    fn places(&self, key: u64) -> Option<&[AtomicU64; 2]> {
        self.plain.get((key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - INDEX_BITS)) as usize)
    }
}

/// Never 0. The lowest bit tells the two kinds apart.
fn key(mark: FrameMark, epoch: u64) -> u64 {
    match mark {
        FrameMark::Interpreted(method) => ((method as u64 >> 3) << EPOCH_BITS | (epoch % (1 << EPOCH_BITS))) << 1 | 1,
        FrameMark::Compiled(number, offset) => u64::from(number) << 32 | u64::from(offset) << 1,
    }
}

impl StackCheck {
    pub fn start(&self, env: Env<'_>) {
        let plain = || (0..1 << INDEX_BITS).map(|_| Default::default()).collect();
        self.reader.get_or_init(|| RawStacks::find(env).map(|stacks| Reader { stacks, plain: plain() }));
    }

    /// Comes before any method of a class that is loaded or changed can run.
    pub fn note_new_methods(&self) {
        if (self.epoch.fetch_add(1, Ordering::AcqRel) + 1).is_multiple_of(1 << (EPOCH_BITS - 1)) {
            let places = self.reader.get().into_iter().flatten().flat_map(|reader| reader.plain.iter().flatten());
            places.for_each(|place| place.store(0, Ordering::Relaxed));
        }
    }

    /// Whether the current thread certainly has only plain frames.
    #[inline]
    pub(super) fn is_plain(&self, env: Env<'_>) -> bool {
        let (Some(Some(reader)), epoch) = (self.reader.get(), self.epoch.load(Ordering::Acquire)) else { return false };
        let is_known =
            |key| reader.places(key).is_some_and(|it| it.iter().any(|place| place.load(Ordering::Relaxed) == key));
        reader.stacks.all(env, |mark| is_known(key(mark, epoch)))
    }

    /// JVMTI has just shown that it has.
    pub(super) fn note_plain(&self, env: Env<'_>) {
        let (Some(Some(reader)), epoch) = (self.reader.get(), self.epoch.load(Ordering::Acquire)) else { return };
        reader.stacks.all(env, |mark| {
            let key = key(mark, epoch);
            if let Some([first, second]) =
                reader.places(key).filter(|it| it.iter().all(|it| it.load(Ordering::Relaxed) != key))
            {
                second.store(first.swap(key, Ordering::Relaxed), Ordering::Relaxed);
            }
            true
        });
    }
}
