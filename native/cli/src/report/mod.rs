//! `ares report`: sums up audit logs.

mod course;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use ares_policy::DEFAULT_SANDBOX;
use ares_policy::audit::Record;
use ares_policy::message::{Kind, printable};
use serde::Serialize;

use self::course::Submission;
pub use self::course::logs_in;
use crate::{NO, log, words};

/// A table tells this many names apart, so that its memory is bounded.
const MAX_ROWS: usize = 100_000;
/// A name is cut after this many characters.
const MAX_NAME: usize = 200;
/// A table shows this many rows unless told otherwise.
pub const TOP: usize = 20;

/// Sum up audit logs, and show how many submissions hit each denial
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares report audit.jsonl
  ares report --top 5 submissions/
  ares report --names feedback/
  ares report --json logs/*.jsonl

Exit status: 0, 1 if some lines were no records, 2 if a log cannot be read.")]
pub struct Report {
    /// Logs, folders to search for *.jsonl, or - for standard input
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// How many rows each table shows
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: usize,
    /// Name the submissions behind each denial
    #[arg(long)]
    names: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let logs = self.logs.iter().map(|path| logs_in(path)).collect::<Result<Vec<_>>>()?;
        let summary = Tally { gives_names: self.names, ..Tally::of(&logs.concat())? }.summary(self.top);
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
    /// Their names.
    submissions: Vec<String>,
    gives_names: bool,
    logs: u64,
    denials: u64,
    of_children: u64,
    let_through: u64,
    skipped_lines: u64,
    actions: Table,
    targets: Table,
    offenders: Table,
    sandboxes: Table,
    /// Counts submissions where the others count logs.
    course: Table,
}

#[derive(Default)]
struct Table(HashMap<String, Sum>);

#[derive(Default)]
struct Sum {
    count: u64,
    /// The numbers of those that have it, from 1.
    logs: Vec<u64>,
}

impl Tally {
    /// The sums of these logs.
    pub fn of(logs: &[PathBuf]) -> Result<Self> {
        let mut tally = Self::default();
        for submission in course::submissions(logs) {
            tally.submissions.push(printable(submission.title()));
            for log in &submission.logs {
                tally.logs += 1;
                tally.skipped_lines += log::read(log, |record| tally.add(&record, &submission))?;
            }
        }
        Ok(tally)
    }

    fn add(&mut self, Record { denial, count, .. }: &Record, submission: &Submission) {
        self.denials = self.denials.saturating_add(*count);
        self.of_children = self.of_children.saturating_add(denial.details.child.as_ref().map_or(0, |_| *count));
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
            Kind::Setting if denial.action == "set" => "property",
            Kind::Setting => "setting",
            Kind::Property => "property",
            Kind::Variable => "variable",
            Kind::Refusal => "code",
            Kind::Budget => "budget",
        };
        let child = denial.details.child.as_ref().map(|program| format!("`{program}`: ")).unwrap_or_default();
        let action = format!("{child}{} {noun}", denial.action);
        let sandbox = denial.details.sandbox.as_deref();
        let start = sandbox.map_or_else(|| action.clone(), |sandbox| format!("{sandbox}: {action}"));
        self.sandboxes.add(sandbox.unwrap_or(DEFAULT_SANDBOX), *count, self.logs);
        self.targets.add(&format!("{start} {}", denial.target), *count, self.logs);
        self.course.add(&format!("{start} {}", submission.target(denial)), *count, self.submissions.len() as u64);
        self.actions.add(&action, *count, self.logs);
        self.offenders.add(&log::offender(denial), *count, self.logs);
    }

    pub fn summary(self, top: usize) -> Summary {
        let Ranking { rows, more } = self.course.ranking(top);
        let rows = rows.into_iter().map(|Row { name, count, logs, numbers }| {
            let names = numbers
                .iter()
                .filter(|_| self.gives_names)
                .map(|number| self.submissions[*number as usize - 1].clone())
                .collect();
            CourseRow { name, count, submissions: logs, names }
        });
        Summary {
            submissions: self.submissions.len() as u64,
            course: Ranking { rows: rows.collect(), more },
            logs: self.logs,
            denials: self.denials,
            of_children: self.of_children,
            let_through: self.let_through,
            skipped_lines: self.skipped_lines,
            actions: self.actions.ranking(top),
            targets: self.targets.ranking(top),
            offenders: self.offenders.ranking(top),
            has_sandboxes: self.sandboxes.0.keys().any(|name| name != DEFAULT_SANDBOX),
            sandboxes: self.sandboxes.ranking(top),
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
        sum.count = sum.count.saturating_add(count);
        if sum.logs.last() != Some(&log) {
            sum.logs.push(log);
        }
    }

    fn ranking(self, top: usize) -> Ranking {
        let mut sums: Vec<(String, Sum)> = self.0.into_iter().collect();
        let weight = |sum: &Sum| Reverse((sum.logs.len(), sum.count));
        sums.sort_unstable_by(|(a, x), (b, y)| (weight(x), a).cmp(&(weight(y), b)));
        let more = sums.len().saturating_sub(top);
        let row = |(name, Sum { count, logs }): (String, Sum)| Row {
            name: printable(&name),
            count,
            logs: logs.len() as u64,
            numbers: logs,
        };
        Ranking { rows: sums.into_iter().take(top).map(row).collect(), more }
    }
}

/// What is printed.
#[derive(Serialize)]
pub struct Summary {
    submissions: u64,
    logs: u64,
    pub denials: u64,
    /// Those of them that confined commands have met.
    pub of_children: u64,
    let_through: u64,
    skipped_lines: u64,
    course: Ranking<CourseRow>,
    actions: Ranking,
    targets: Ranking,
    offenders: Ranking,
    sandboxes: Ranking,
    #[serde(skip)]
    has_sandboxes: bool,
}

/// What most logs have comes first, so that one submission's flood does not top a course's report.
#[derive(Serialize)]
struct Ranking<R = Row> {
    rows: Vec<R>,
    more: usize,
}

#[derive(Serialize)]
struct Row {
    name: String,
    count: u64,
    logs: u64,
    #[serde(skip)]
    numbers: Vec<u64>,
}

#[derive(Serialize)]
struct CourseRow {
    name: String,
    count: u64,
    submissions: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
}

impl Summary {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{} in {}", words::count(self.denials, "denial"), words::count(self.logs, "log"))?;
        let is_course = self.submissions > 1;
        if is_course {
            write!(out, " of {} submissions", self.submissions)?;
        }
        if self.of_children > 0 {
            write!(out, ", {} of them to confined commands", self.of_children)?;
        }
        if self.let_through > 0 {
            write!(out, ", {} of them let through by mode=audit", self.let_through)?;
        }
        writeln!(out)?;
        let width = self.width();
        if is_course {
            self.print_course(out)?;
        }
        let tables = [("action", &self.actions), ("target", &self.targets), ("offender", &self.offenders)];
        let sandboxes = self.has_sandboxes.then_some(("sandbox", &self.sandboxes));
        let is_shown = |(title, table): &(&str, &Ranking)| !table.rows.is_empty() && (*title != "target" || !is_course);
        for (title, Ranking { rows, more }) in sandboxes.into_iter().chain(tables).filter(is_shown) {
            writeln!(out, "\n{:>width$}  {:>5}  {title}", "count", "logs")?;
            for Row { name, count, logs, .. } in rows {
                writeln!(out, "{count:>width$}  {logs:>5}  {name}")?;
            }
            if *more > 0 {
                writeln!(out, "{:width$}  {:5}  and {more} more", "", "")?;
            }
        }
        Ok(())
    }

    /// Of the column of counts.
    fn width(&self) -> usize {
        self.denials.to_string().len().max("count".len())
    }

    /// The table of the denials that most submissions have, if there are any.
    pub fn print_course(&self, out: &mut impl Write) -> io::Result<()> {
        if self.course.rows.is_empty() {
            return Ok(());
        }
        let width = self.width();
        writeln!(out, "\nsubmissions  share  {:>width$}  denial", "count")?;
        for CourseRow { name, count, submissions, names } in &self.course.rows {
            let share = (submissions * 100 + self.submissions / 2) / self.submissions;
            writeln!(out, "{submissions:>11}  {share:>4}%  {count:>width$}  {name}")?;
            names.iter().try_for_each(|name| writeln!(out, "{:20}{:width$}    {name}", "", ""))?;
        }
        if self.course.more > 0 {
            writeln!(out, "{:20}{:width$}  and {} more", "", "", self.course.more)?;
        }
        Ok(())
    }
}
