//! Estimates how much of what some code has allocated is still alive.
//!
//! The JVM reports one allocation in so many bytes. Each such sample stands for those bytes for as long as its object lives.

use std::collections::HashMap;

use ares_jvm::{Env, Weak, jdk};

use crate::attribution::Owner;

pub struct Sample {
    pub object: Weak,
    pub bytes: u64,
    pub allocator: Owner,
}

#[derive(Default)]
pub struct Samples {
    all: Vec<Sample>,
    /// What they stand for. Those since the last collection may be garbage.
    pub bytes: u64,
    /// The part of that which has survived a collection.
    pub survivors: u64,
    /// An object that nothing refers to, and so is gone after any collection.
    canary: Option<Weak>,
}

/// The bytes that a sampled object stands for. The larger it is, the likelier it was to be sampled.
pub fn weight(size: u64, interval: u64) -> u64 {
    (size as f64 / -(-(size as f64) / interval as f64).exp_m1()) as u64
}

impl Samples {
    pub fn add(&mut self, sample: Sample) {
        self.bytes += sample.bytes;
        self.all.push(sample);
    }

    /// Whether the JVM has collected since the last [`Self::drop_garbage`].
    pub fn is_outdated(&self, env: Env<'_>) -> bool {
        self.canary.as_ref().is_none_or(|canary| canary.is_gone(env))
    }

    pub fn drop_garbage(&mut self, env: Env<'_>, canary: Option<Weak>) {
        self.all.retain(|sample| !sample.object.is_gone(env));
        self.bytes = self.all.iter().map(|sample| sample.bytes).sum();
        (self.survivors, self.canary) = (self.bytes, canary);
    }

    /// The place that allocated most of what is alive.
    pub fn main_allocator(&self) -> Option<Owner> {
        let mut shares = HashMap::<Owner, u64>::new();
        self.all.iter().for_each(|sample| *shares.entry(sample.allocator).or_default() += sample.bytes);
        shares.into_iter().max_by_key(|(_, bytes)| *bytes).map(|(allocator, _)| allocator)
    }
}

/// It may be sampled itself, so no lock must be held.
pub fn new_canary(env: Env<'_>) -> Option<Weak> {
    jdk::new_object(env).and_then(|canary| canary.downgrade()).ok()
}

#[cfg(test)]
mod tests {
    use super::weight;

    #[test]
    fn a_small_object_stands_for_the_interval_and_a_huge_one_for_itself() {
        assert!((1_000_000..1_000_020).contains(&weight(16, 1_000_000)));
        assert_eq!(weight(1 << 30, 1_000_000), 1 << 30);
    }
}
