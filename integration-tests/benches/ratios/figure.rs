//! Paired, interleaved measurements, and what is made of them.

use std::env;
use std::process::Command;
use std::time::Instant;

use ares_integration_tests::succeed;

/// The median of paired comparisons, and an interval that holds the true median with about 95 % confidence.
#[derive(Debug, Clone, Copy)]
pub struct Figure {
    pub median: f64,
    pub low: f64,
    pub high: f64,
}

impl Figure {
    /// Compares each of `samples` with the bare sample of the same round.
    pub fn of(samples: &[f64], bare: &[f64], compare: fn(f64, f64) -> f64) -> Self {
        let mut values: Vec<f64> = samples.iter().zip(bare).map(|(sample, bare)| compare(*sample, *bare)).collect();
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        // The sign test's interval, by the normal approximation.
        let outside = (values.len() as f64 / 2.0 - 0.98 * (values.len() as f64).sqrt()).max(0.0) as usize;
        Self {
            median: (values[last / 2] + values[last.div_ceil(2)]) / 2.0,
            low: values[outside],
            high: values[last - outside],
        }
    }

    pub fn ratio(samples: &[f64], bare: &[f64]) -> Self {
        Self::of(samples, bare, |sample, bare| sample / bare)
    }
}

/// Takes one sample of each of `count` things in every round, in an order that turns.
pub fn interleave(count: usize, rounds: usize, mut sample: impl FnMut(usize) -> f64) -> Vec<Vec<f64>> {
    let factor =
        env::var("ARES_BENCH_ROUNDS").map_or(1.0, |factor| factor.parse().expect("ARES_BENCH_ROUNDS is a number"));
    let mut samples = vec![Vec::new(); count];
    for round in 0..(rounds as f64 * factor).ceil() as usize {
        for index in (0..count).map(|turn| (turn + round) % count) {
            samples[index].push(sample(index));
        }
    }
    samples
}

/// The seconds from a process's start to its end.
pub fn wall_time(command: &mut Command) -> f64 {
    let start = Instant::now();
    succeed(command);
    start.elapsed().as_secs_f64()
}

/// The number that a process prints.
pub fn printed(command: &mut Command) -> f64 {
    succeed(command).trim().parse().expect("the workload prints one number")
}
