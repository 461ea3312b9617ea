//! Remembers how many frames JVMTI has counted in a stack. Stacks with the same marks have the same number.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};

use ares_jvm::{FrameMark, Result};

use super::Callers;
use crate::log;
use crate::options::StackCheck;

const PLACES: usize = 1 << 12;

/// An entry holds the upper bits of a stack's hash, and then its height.
pub(super) struct Heights {
    entries: Box<[AtomicU64]>,
    seed: u64,
}

impl Heights {
    pub fn new() -> Self {
        Self { entries: (0..PLACES).map(|_| AtomicU64::new(0)).collect(), seed: RandomState::new().hash_one("seed") }
    }
}

fn mix(hash: u64, mark: FrameMark) -> u64 {
    let word = match mark {
        FrameMark::Interpreted(method) => method as u64,
        FrameMark::Compiled(number, offset) => !(u64::from(number) << 32 | u64::from(offset)),
    };
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

impl Callers<'_, '_> {
    /// How many frames the stack has. The first time that takes a walk.
    pub(super) fn height(self) -> Result<usize> {
        let (Heights { entries, seed }, mode) = (&self.attribution.heights, self.attribution.agent.options.stack_check);
        let hash = self.attribution.stack_check.fold(self.stack.env, *seed ^ self.stack.offset(), mix);
        let place = hash.and_then(|hash| Some((entries.get(hash as usize % PLACES)?, hash >> u16::BITS << u16::BITS)));
        let known =
            place.and_then(|(entry, start)| u16::try_from(entry.load(Ordering::Relaxed) ^ start).ok()).map(usize::from);
        if let Some(height) = known.filter(|_| mode == StackCheck::On) {
            return Ok(height);
        }
        self.stack.expect_whole_walk();
        let height = self.stack.count()?;
        if known.is_some_and(|known| known != height) {
            log::stop(format_args!("the stack check has miscounted a stack of {height} frames"));
        }
        if let Some(((entry, start), height)) = place.zip(u16::try_from(height).ok()) {
            entry.store(start | u64::from(height), Ordering::Relaxed);
        }
        Ok(height)
    }
}
