//! Measures what the agent costs on the newest JDK, as ratios between two JVMs in the same run.
//!
//! ```text
//! cargo bench -p ares-integration-tests --bench ratios [-- WORD...]
//! ```
//!
//! With no word it measures the headline rows. With words it measures all rows whose names hold one of them. The table goes
//! to stdout, and the chart to `target/ratios.svg`. `ARES_BENCH_PATIENCE` multiplies the time that a row may take.

mod chart;
mod figure;
mod lab;
mod rows;
mod steady;
mod whole;

use std::{env, fs};

use ares_integration_tests::target_dir;

use crate::figure::Figure;
use crate::lab::Lab;
use crate::rows::{Row, Work};

fn main() {
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let is_named = |row: &&Row| words.iter().any(|word| row.name.contains(word.as_str()));
    let rows: Vec<_> = match words.is_empty() {
        true => rows::HEADLINE.iter().collect(),
        false => rows::HEADLINE.iter().chain(rows::FURTHER).filter(is_named).collect(),
    };
    let lab = Lab::create();
    println!("| Work | Ratio | Interval | Target |\n|---|---|---|---|");
    let figures: Vec<_> = rows.into_iter().map(|row| (row, measure(&lab, row))).inspect(print).collect();
    fs::write(target_dir().join("ratios.svg"), chart::draw(&figures)).expect("the target folder is writable");
}

fn measure(lab: &Lab, row: &Row) -> Figure {
    Figure::of(row.seconds, |is_turned| match row.work {
        Work::Loop(method, clock) => steady::in_loop(lab, row.sides, method, clock),
        Work::Tomcat => steady::in_tomcat(),
        Work::Process(arguments) => whole::compare(is_turned, row.sides.map(|side| lab.java(side, arguments))),
        Work::ShortTests => whole::compare(is_turned, lab.short_tests()),
    })
}

fn print((row, figure): &(&Row, Figure)) {
    let target = match row.target {
        Some(target) if figure.misses(target) => format!("{target}, **missed**"),
        Some(target) => target.to_string(),
        None => String::new(),
    };
    println!("| {} | {:.2} | ± {:.0} % | {target} |", row.name, figure.ratio, 100.0 * figure.margin);
}
