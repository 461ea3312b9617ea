//! Estimates how much of what some code has allocated is still alive.
//!
//! The JVM reports one allocation in so many bytes. Each such sample stands for those bytes for as long as its object lives.

use std::collections::HashMap;
use std::time::Instant;

use ares_jvm::{Env, Weak};

use crate::attribution::Owner;

pub struct Sample {
    pub object: Weak,
    pub bytes: u64,
    pub allocator: Owner,
    pub taken: Instant,
}

#[derive(Default)]
pub struct Samples {
    all: Vec<Sample>,
    /// What they stand for. Those since the last collection may be garbage.
    pub bytes: u64,
    /// The part of that which has survived a whole collection.
    pub survivors: u64,
    /// An object that nothing refers to, and so is gone after any collection that begins after this moment.
    pub canary: Option<(Weak, Instant)>,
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

    /// Comes after a collection. A concurrent one keeps all that was allocated since it `began`.
    pub fn drop_garbage(&mut self, env: Env<'_>, began: Instant) {
        self.all.retain(|sample| !sample.object.is_gone(env));
        self.bytes = self.all.iter().map(|sample| sample.bytes).sum();
        self.survivors = self.all.iter().filter(|sample| sample.taken <= began).map(|sample| sample.bytes).sum();
        self.canary = None;
    }

    /// The place that allocated most of what is alive.
    pub fn main_allocator(&self) -> Option<Owner> {
        let mut shares = HashMap::<Owner, u64>::new();
        self.all.iter().for_each(|sample| *shares.entry(sample.allocator).or_default() += sample.bytes);
        shares.into_iter().max_by_key(|(_, bytes)| *bytes).map(|(allocator, _)| allocator)
    }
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
