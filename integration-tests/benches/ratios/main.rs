//! Measures what the agent and its peers cost, as ratios to a bare JVM in the same run.
//!
//! ```text
//! cargo bench -p ares-integration-tests --bench ratios [-- WORD...]
//! ```
//!
//! With words, only the rows whose names hold one of them are measured. The tables go to stdout, and the chart to
//! `target/ratios.svg`. `ARES_BENCH_ROUNDS` multiplies the number of rounds.

mod chart;
mod contender;
mod figure;
mod maven;
mod project;
mod report;
mod work;

use std::{env, fs};

use ares_integration_tests::{jdks, say, target_dir};

use crate::contender::Contender;
use crate::project::Project;
use crate::report::Row;

fn main() {
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word.as_str()));
    let project = Project::create();
    let contenders: Vec<_> = jdks().iter().map(|jdk| (jdk, Contender::proven_on(jdk, &project))).collect();
    let mut rows = Vec::new();
    for work in work::ALL.iter().filter(|work| is_wanted(work.name)) {
        say(work.name);
        let able = contenders.iter().filter(|(jdk, _)| jdk.release >= work.since);
        let cells = able.flat_map(|(jdk, contenders)| work.measure(jdk, contenders, &project));
        rows.push(Row { name: work.name, target: work.target, is_memory: work.is_memory(), cells: cells.collect() });
    }
    if is_wanted(maven::NAME) {
        say(maven::NAME);
        rows.push(maven::measure());
    }
    println!("{}", report::table(&rows));
    if is_wanted("growth") {
        println!("{}", report::growth(&work::growth(&project)));
    }
    fs::write(target_dir().join("ratios.svg"), chart::draw(&rows)).expect("the target folder is writable");
}
