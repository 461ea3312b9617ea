//! What confining a command adds to it.

use ares_integration_tests::{Jdk, jdks};

use crate::contender::Contender::Agent;
use crate::figure::{Figure, interleave, printed};
use crate::project::Project;
use crate::report::{Cell, Row};

pub const NAME: &str = "A confined command against an unconfined one, in ms more";

const ROUNDS: usize = 15;
const POLICIES: [&str; 2] = ["policy.yaml", "confined.yaml"];

pub fn measure(project: &Project) -> Row {
    let cell = |jdk: &Jdk| {
        let sample = |index: usize| printed(&mut Agent.java(jdk, project, POLICIES[index], &["command"]));
        let nanoseconds = interleave(POLICIES.len(), ROUNDS, sample);
        let figure = Figure::of(&nanoseconds[1], &nanoseconds[0], |confined, free| (confined - free) / 1e6);
        Cell { contender: Agent, figure, release: jdk.release }
    };
    Row { name: NAME, target: Some(1.0), is_absolute: true, cells: jdks().iter().map(cell).collect() }
}
