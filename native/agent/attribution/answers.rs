//! Remembers what JVMTI has said of a stack. Frames with the same marks get the same answer.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};

use ares_jvm::{Error, FrameMark, Result};

use super::{Author, Callers};
use crate::log;
use crate::options::StackCheck;

const PLACES: usize = 1 << 12;

/// An entry holds the upper bits of a stack's hash, and then the answer.
pub(super) struct Answers {
    entries: Box<[AtomicU64]>,
    seed: u64,
}

impl Answers {
    pub fn new() -> Self {
        Self { entries: (0..PLACES).map(|_| AtomicU64::new(0)).collect(), seed: RandomState::new().hash_one("seed") }
    }
}

fn word(mark: FrameMark) -> u64 {
    match mark {
        FrameMark::Interpreted(method) => method as u64,
        FrameMark::Compiled(number, offset) => !(u64::from(number) << 32 | u64::from(offset)),
    }
}

fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Callers<'_, '_> {
    /// How many frames the stack has.
    pub(super) fn height(self) -> Result<usize> {
        self.remembered(0, usize::MAX, || {
            self.stack.expect_whole_walk();
            self.stack.count()
        })
    }

    /// Whether the frame at that depth is a trusted class's, and not the JDK's.
    pub fn is_trusted_at(self, depth: u8) -> bool {
        // Once a class has been loaded, a method may have the address of one that has gone.
        let question = (self.attribution.stack_check.epoch() + 1) << u8::BITS | u64::from(depth);
        let is_trusted = || {
            self.stack.expect(usize::from(depth) + 1);
            let author = self.at(depth.into())?.ok_or(Error::Unexpected)?.author;
            Ok(matches!(author, Author::Trusted | Author::Privileged).into())
        };
        self.remembered(question, usize::from(depth) + 1 + self.stack.offset(), is_trusted) == Ok(1)
    }

    /// For a question whose answer follows from so many of the thread's innermost frames.
    fn remembered(self, question: u64, frames: usize, ask: impl FnOnce() -> Result<usize>) -> Result<usize> {
        let (Answers { entries, seed }, mode) = (&self.attribution.answers, self.attribution.agent.options.stack_check);
        let start = mix(mix(*seed, question), self.stack.offset() as u64);
        let hash = self.attribution.stack_check.fold(self.stack.env, frames, start, |hash, mark| mix(hash, word(mark)));
        let place = hash.and_then(|hash| Some((entries.get(hash as usize % PLACES)?, hash >> u16::BITS << u16::BITS)));
        let known = place.and_then(|(entry, start)| u16::try_from(entry.load(Ordering::Relaxed) ^ start).ok());
        if let Some(known) = known.filter(|_| mode == StackCheck::On) {
            return Ok(known.into());
        }
        let answer = ask()?;
        if known.is_some_and(|known| usize::from(known) != answer) {
            log::stop("the stack check has taken one stack for another");
        }
        if let Some(((entry, start), answer)) = place.zip(u16::try_from(answer).ok()) {
            entry.store(start | u64::from(answer), Ordering::Relaxed);
        }
        Ok(answer)
    }
}
