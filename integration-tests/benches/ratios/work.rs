//! What is measured, and the target for each.

use ares_integration_tests::{Jdk, newest_jdk};

use crate::contender::Contender;
use crate::figure::{Figure, interleave, printed, wall_time};
use crate::project::Project;
use crate::report::{Cell, Growth};

#[derive(Clone, Copy)]
pub struct Work {
    pub name: &'static str,
    /// A ratio or, for memory, megabytes. Work without one is only reported.
    pub target: Option<f64>,
    /// For `bench.Main`.
    arguments: &'static [&'static str],
    policy: &'static str,
    rounds: usize,
}

const fn reported(name: &'static str, arguments: &'static [&'static str], rounds: usize) -> Work {
    Work { name, target: None, arguments, policy: "policy.yaml", rounds }
}

const fn work(name: &'static str, target: f64, arguments: &'static [&'static str], rounds: usize) -> Work {
    Work { target: Some(target), ..reported(name, arguments, rounds) }
}

const START: Work = work("JVM start, all guards on", 1.05, &["start"], 200);
const OPEN: Work = work("Allowed open, 80 frames deep", 1.4, &["open", "80"], 7);
const TRUSTED_OPEN: Work =
    work("Trusted code's open outside the policy, 80 frames deep", 3.2, &["trusted-open", "80"], 7);
const CLASSES: Work = work("Loading 10,000 classes", 1.05, &["classes", "10000"], 41);

pub const ALL: &[Work] = &[
    START,
    work("More memory at start, in MB", 3.0, &["memory"], 15),
    work("Compute", 1.01, &["compute"], 9),
    work("Reads and writes on open streams", 1.01, &["stream"], 9),
    OPEN,
    Work { policy: "unguarded.yaml", ..work("Open under `files: allow`", 1.02, &["open", "80"], 9) },
    TRUSTED_OPEN,
    work("Allowed command", 1.05, &["command"], 15),
    CLASSES,
];

impl Work {
    pub fn is_memory(&self) -> bool {
        self.arguments == ["memory"]
    }

    fn sample(&self, contender: Contender, jdk: &Jdk, project: &Project) -> f64 {
        let mut java = contender.java(jdk, project, self.policy, self.arguments);
        if matches!(self.arguments, ["start"] | ["classes", _]) { wall_time(&mut java) } else { printed(&mut java) }
    }

    /// A cell for each of `contenders` but the first, which is the bare JVM.
    pub fn measure(&self, jdk: &Jdk, contenders: &[Contender], project: &Project) -> Vec<Cell> {
        // The peers have nothing like another policy of ours.
        let takes_part =
            |contender: &Contender| self.policy == "policy.yaml" || *contender <= Contender::WithoutBreakpoints;
        let contenders: Vec<Contender> = contenders.iter().copied().filter(takes_part).collect();
        let samples = interleave(contenders.len(), self.rounds, |index| self.sample(contenders[index], jdk, project));
        let figure = |own: &[f64]| match self.is_memory() {
            true => Figure::of(own, &samples[0], |kilobytes, bare| (kilobytes - bare) / 1024.0),
            false => Figure::ratio(own, &samples[0]),
        };
        let cell =
            |(&contender, own): (&Contender, &Vec<f64>)| Cell { contender, release: jdk.release, figure: figure(own) };
        contenders.iter().zip(&samples).skip(1).map(cell).collect()
    }
}

/// How the time with the agent and without it grows with ten times the work, on the newest JDK.
pub fn growth(project: &Project) -> Vec<Growth> {
    let threads = reported("", &["threads", "100"], 0);
    let pairs = [
        (
            "Allowed open: 100 rules, then 1,000",
            Work { policy: "100-rules.yaml", ..OPEN },
            Work { policy: "1000-rules.yaml", ..OPEN },
        ),
        (
            "Trusted open: 80 frames, then 800",
            TRUSTED_OPEN,
            Work { arguments: &["trusted-open", "800"], ..TRUSTED_OPEN },
        ),
        ("Loading 1,000 classes, then 10,000", Work { arguments: &["classes", "1000"], ..CLASSES }, CLASSES),
        ("Starting 100 threads, then 1,000", threads, Work { arguments: &["threads", "1000"], ..threads }),
    ];
    let measure = |(name, small, large): (&'static str, Work, Work)| {
        let runs =
            [(small, Contender::Bare), (large, Contender::Bare), (small, Contender::Agent), (large, Contender::Agent)];
        let samples = interleave(runs.len(), 5, |index| runs[index].0.sample(runs[index].1, newest_jdk(), project));
        Growth { name, bare: Figure::ratio(&samples[1], &samples[0]), agent: Figure::ratio(&samples[3], &samples[2]) }
    };
    pairs.into_iter().map(measure).collect()
}
