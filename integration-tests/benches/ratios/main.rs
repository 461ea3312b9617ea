//! Measures what the agent and its peers cost, as ratios to a bare JVM in the same run.
//!
//! ```text
//! cargo bench -p ares-integration-tests --bench ratios [-- WORD...]
//! ```
//!
//! With words, only the rows whose names hold one of them are measured. The tables go to stdout, and the chart to
//! `target/ratios.svg`. `ARES_BENCH_ROUNDS` multiplies the number of rounds, and may be a fraction.

mod applications;
mod chart;
mod confined;
mod contender;
mod figure;
mod hooks;
mod maven;
mod memory_limit;
mod project;
mod report;
mod sandboxes;
mod work;

use std::cell::LazyCell;
use std::{env, fs};

use ares_integration_tests::{jdks, say, target_dir};

use crate::applications::Applications;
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
        let cells = contenders.iter().flat_map(|(jdk, contenders)| work.measure(jdk, contenders, &project));
        rows.push(Row { name: work.name, target: work.target, is_absolute: work.is_memory(), cells: cells.collect() });
    }
    if is_wanted(confined::NAME) {
        say(confined::NAME);
        rows.push(confined::measure(&project));
    }
    for comparison in sandboxes::ALL.iter().filter(|comparison| is_wanted(comparison.name)) {
        say(comparison.name);
        rows.push(comparison.measure(&project));
    }
    if is_wanted(sandboxes::EMPTY_RUN) {
        rows.push(sandboxes::measure_empty_run(&project));
    }
    let applications = LazyCell::new(Applications::create);
    for application in applications::ALL.iter().filter(|application| is_wanted(application.name)) {
        rows.push(application.measure(&applications));
        say(report::table(&rows[rows.len() - 1..]).lines().last().unwrap_or_default());
    }
    if is_wanted(maven::NAME) {
        say(maven::NAME);
        rows.push(maven::measure());
    }
    for (name, method) in memory_limit::ALL.into_iter().filter(|(name, _)| is_wanted(name)) {
        say(name);
        rows.push(memory_limit::measure(name, method));
    }
    println!("{}", report::table(&rows));
    if is_wanted("hooks") {
        println!("{}", hooks::table(&applications));
    }
    if is_wanted("growth") {
        println!("{}", report::growth(&work::growth(&project)));
    }
    fs::write(target_dir().join("ratios.svg"), chart::draw(&rows)).expect("the target folder is writable");
}
