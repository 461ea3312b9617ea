//! What is made of the ratios between pairs of JVMs.

use std::env;
use std::time::Instant;

/// A row is measured until its interval is as narrow as this.
const WANTED_MARGIN: f64 = 0.05;
const LEAST_PAIRS: usize = 3;

/// Student's t for 95 %, from 2 degrees of freedom on.
const T: [f64; 10] = [4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23, 2.2];

#[derive(Debug, Clone, Copy)]
pub struct Figure {
    /// The geometric mean.
    pub ratio: f64,
    /// With 95 % confidence, the true ratio differs by no more than this part of it.
    pub margin: f64,
}

impl Figure {
    /// Asks for the ratio of a new pair until the interval is narrow, or the row's `seconds` are up. Every other is turned.
    ///
    /// Pairs that take little time go on for a quarter of those seconds in any case.
    pub fn of(seconds: u32, mut pair: impl FnMut(bool) -> f64) -> Self {
        let patience =
            env::var("ARES_BENCH_PATIENCE").map_or(1.0, |it| it.parse().expect("ARES_BENCH_PATIENCE is a number"));
        let (start, seconds, mut logarithms) = (Instant::now(), f64::from(seconds) * patience, Vec::new());
        loop {
            logarithms.push(pair(logarithms.len() % 2 == 1).ln());
            let (figure, spent) = (Self::from(&logarithms), start.elapsed().as_secs_f64() / seconds);
            if logarithms.len() >= LEAST_PAIRS && (spent > 1.0 || (spent > 0.25 && figure.margin <= WANTED_MARGIN)) {
                return figure;
            }
        }
    }

    fn from(logarithms: &[f64]) -> Self {
        let count = logarithms.len() as f64;
        let mean = logarithms.iter().sum::<f64>() / count;
        let variance = logarithms.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let t = T[logarithms.len().saturating_sub(LEAST_PAIRS).min(T.len() - 1)];
        Self { ratio: mean.exp(), margin: (t * (variance / count).sqrt()).exp_m1() }
    }

    /// Whether it is above that, as it is shown.
    pub fn misses(self, target: f64) -> bool {
        (self.ratio * 100.0).round() > (target * 100.0).round()
    }
}
