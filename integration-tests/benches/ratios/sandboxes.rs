//! What many sandboxes cost against one, and what a host's run costs.

use ares_integration_tests::{Jdk, jdks};

use crate::contender::Contender::Agent;
use crate::figure::{Figure, interleave, printed};
use crate::project::Project;
use crate::report::{Cell, Row};

const ROUNDS: usize = 9;

pub struct Comparison {
    pub name: &'static str,
    /// What the other 499 may read.
    others_read: &'static str,
    frames: &'static str,
}

pub const ALL: [Comparison; 3] = [
    Comparison { name: "500 sandboxes against one: an open that all may make", others_read: "data", frames: "80" },
    Comparison { name: "500 sandboxes against one: its own file, 5 frames deep", others_read: "out", frames: "0" },
    Comparison { name: "500 sandboxes against one: its own file, 80 frames deep", others_read: "out", frames: "80" },
];

pub const EMPTY_RUN: &str = "An empty `run().call` in one of 500 sandboxes, in µs";

/// The measured code's sandbox comes last.
fn write_policy(project: &Project, others: usize, others_read: &str) -> String {
    let mut policy = "sandboxes:\n".to_owned();
    for number in 0..others {
        project.write(&format!("plugins/{number}/empty"), "");
        policy +=
            &format!("  s{number}: {{locations: [plugins/{number}], files: {{read: [{others_read}, own{number}]}}}}\n");
    }
    let file = format!("{others}-others-{others_read}.yaml");
    project.write(&file, policy + "  measured: {locations: [target/classes], files: {read: [data]}}\n");
    file
}

fn row(name: &'static str, target: f64, is_absolute: bool, figure: impl Fn(&Jdk) -> Figure) -> Row {
    let cell = |jdk| Cell { contender: Agent, figure: figure(jdk), release: jdk.release };
    Row { name, target: Some(target), is_absolute, cells: jdks().iter().map(cell).collect() }
}

impl Comparison {
    pub fn measure(&self, project: &Project) -> Row {
        let policies = [0, 499].map(|others| write_policy(project, others, self.others_read));
        row(self.name, 1.2, false, |jdk| {
            let sample =
                |index: usize| printed(&mut Agent.java(jdk, project, &policies[index], &["open", self.frames]));
            let samples = interleave(policies.len(), ROUNDS, sample);
            Figure::ratio(&samples[1], &samples[0])
        })
    }
}

pub fn measure_empty_run(project: &Project) -> Row {
    let policy = write_policy(project, 499, "out");
    row(EMPTY_RUN, 5.0, true, |jdk| {
        // A batch has a thousand.
        let nanoseconds =
            &interleave(1, ROUNDS, |_| printed(&mut Agent.java(jdk, project, &policy, &["runs"])) / 1000.0)[0];
        Figure::of(nanoseconds, nanoseconds, |own, _| own / 1000.0)
    })
}
