//! `ares report`: sums up audit logs.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ares_policy::audit::Record;
use ares_policy::message::{Kind, printable};
use serde::Serialize;

use crate::{NO, log, words};

/// A table tells this many names apart, so that its memory is bounded.
const MAX_ROWS: usize = 100_000;
/// A name is cut after this many characters.
const MAX_NAME: usize = 200;
/// A table shows this many rows unless told otherwise.
pub const TOP: usize = 20;

/// Sum up audit logs by action, target and offender
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares report audit.jsonl
  ares report --top 5 submissions/
  ares report --json logs/*.jsonl

Exit status: 0, 1 if some lines were no records, 2 if a log cannot be read.")]
pub struct Report {
    /// Logs, folders to search for *.jsonl, or - for standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// How many rows each table shows
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let mut tally = Tally::default();
        for path in &self.logs {
            let before = tally.logs;
            tally.add_all(path)?;
            ensure!(tally.logs > before, "there is no *.jsonl file in {}", path.display());
        }
        let summary = tally.summary(self.top);
        if self.json {
            // Escapes are spelled out already, so the text is safe to print after decoding too.
            writeln!(out, "{}", serde_json::to_string_pretty(&summary)?)?;
        } else {
            summary.print(out)?;
        }
        Ok(if summary.skipped_lines > 0 { NO } else { 0 })
    }
}

/// The sums so far.
#[derive(Default)]
pub struct Tally {
    logs: u64,
    denials: u64,
    let_through: u64,
    skipped_lines: u64,
    actions: Table,
    targets: Table,
    offenders: Table,
}

#[derive(Default)]
struct Table(HashMap<String, Sum>);

#[derive(Default)]
struct Sum {
    count: u64,
    logs: u64,
    last_log: u64,
}

impl Tally {
    /// Adds the log at `path`, or the logs in that folder. Links to folders in it are not followed.
    pub fn add_all(&mut self, path: &Path) -> Result<()> {
        if !path.is_dir() {
            self.logs += 1;
            self.skipped_lines += log::read(path, |record| self.add(&record))?;
            return Ok(());
        }
        for entry in fs::read_dir(path).with_context(|| format!("cannot list {}", path.display()))? {
            let entry = entry?;
            let is_log = |path: &Path| path.extension().is_some_and(|it| it == "jsonl") && path.is_file();
            if entry.file_type()?.is_dir() || is_log(&entry.path()) {
                self.add_all(&entry.path())?;
            }
        }
        Ok(())
    }

    fn add(&mut self, Record { denial, count, .. }: &Record) {
        self.denials = self.denials.saturating_add(*count);
        self.let_through = self.let_through.saturating_add(if denial.enforced { 0 } else { *count });
        let noun = match denial.kind {
            Kind::Command => "command",
            Kind::File => "file",
            Kind::Network => "network",
            Kind::Thread => "thread",
            Kind::Exit => "JVM",
            Kind::NativeCode => "native code",
            Kind::Reflection => "member",
            Kind::Signal => "process",
            Kind::Api => "API",
            Kind::Setting => "setting",
            Kind::Refusal => "code",
        };
        let action = format!("{} {noun}", denial.action);
        self.targets.add(&format!("{action} {}", denial.target), *count, self.logs);
        self.actions.add(&action, *count, self.logs);
        self.offenders.add(&log::offender(denial), *count, self.logs);
    }

    pub fn summary(self, top: usize) -> Summary {
        Summary {
            logs: self.logs,
            denials: self.denials,
            let_through: self.let_through,
            skipped_lines: self.skipped_lines,
            actions: self.actions.ranking(top),
            targets: self.targets.ranking(top),
            offenders: self.offenders.ranking(top),
        }
    }
}

impl Table {
    fn add(&mut self, name: &str, count: u64, log: u64) {
        let mut name = match name.char_indices().nth(MAX_NAME) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name.to_owned(),
        };
        if self.0.len() >= MAX_ROWS && !self.0.contains_key(&name) {
            name = format!("(all past the first {MAX_ROWS} different ones)");
        }
        let sum = self.0.entry(name).or_default();
        *sum = Sum {
            count: sum.count.saturating_add(count),
            logs: sum.logs + u64::from(sum.last_log != log),
            last_log: log,
        };
    }

    fn ranking(self, top: usize) -> Ranking {
        let mut sums: Vec<(String, Sum)> = self.0.into_iter().collect();
        sums.sort_unstable_by(|(a, x), (b, y)| (Reverse((x.logs, x.count)), a).cmp(&(Reverse((y.logs, y.count)), b)));
        let row = |(name, sum): &(String, Sum)| Row { name: printable(name), count: sum.count, logs: sum.logs };
        Ranking { rows: sums.iter().take(top).map(row).collect(), more: sums.len().saturating_sub(top) }
    }
}

/// What is printed.
#[derive(Serialize)]
pub struct Summary {
    logs: u64,
    pub denials: u64,
    let_through: u64,
    skipped_lines: u64,
    actions: Ranking,
    targets: Ranking,
    offenders: Ranking,
}

/// What most logs have comes first, so that one submission's flood does not top a course's report.
#[derive(Serialize)]
struct Ranking {
    rows: Vec<Row>,
    more: usize,
}

#[derive(Serialize)]
struct Row {
    name: String,
    count: u64,
    logs: u64,
}

impl Summary {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{} in {}", words::count(self.denials, "denial"), words::count(self.logs, "log"))?;
        if self.let_through > 0 {
            write!(out, ", {} of them let through by mode=audit", self.let_through)?;
        }
        writeln!(out)?;
        let width = self.denials.to_string().len().max("count".len());
        let tables = [("action", &self.actions), ("target", &self.targets), ("offender", &self.offenders)];
        for (title, Ranking { rows, more }) in tables.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
            writeln!(out, "\n{:>width$}  {:>5}  {title}", "count", "logs")?;
            for Row { name, count, logs } in rows {
                writeln!(out, "{count:>width$}  {logs:>5}  {name}")?;
            }
            if *more > 0 {
                writeln!(out, "{:width$}  {:5}  and {more} more", "", "")?;
            }
        }
        Ok(())
    }
}
