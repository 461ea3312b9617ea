//! The records that a policy is learned from, and what else is known of their run.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use ares_policy::audit::Record;

use super::timings::Timings;
use crate::{log, note, report};

pub struct Evidence {
    pub records: Vec<Record>,
    pub started: SystemTime,
    /// The policy's line, or nothing.
    pub timeout: String,
    /// Whether the records are those of one run that came to its own end.
    pub is_whole: bool,
    /// The lines of the logs that were no records.
    pub skipped: u64,
}

impl Evidence {
    /// Of a run that has just come to its end.
    pub fn of_run(logs: &[PathBuf], started: SystemTime, timings: &Timings) -> Result<Self> {
        let mut records = Vec::new();
        for log in logs {
            ensure!(log::read(log, |record| records.push(record))? == 0, "the audit log is damaged; is the disk full?");
        }
        // A library's threads would outlive a test, and count against no limit. There they stay the supervised code's.
        for record in records.iter_mut().filter(|_| timings.has_tests()) {
            record.denial.details.library = None;
        }
        let timeout = timings.timeout(started.elapsed().unwrap_or_default().as_secs_f64());
        Ok(Self { records, started, timeout, is_whole: true, skipped: 0 })
    }

    /// Of a server that has just been stopped. How long it ran says nothing.
    pub fn of_stopped_run(log: &Path, started: SystemTime) -> Result<Self> {
        note("the command was stopped, so only what it did until then is learned");
        let evidence = Self::of_run(&[log.to_owned()], started, &Timings::since(started, &[Path::new(".")]))?;
        Ok(Self { timeout: String::new(), is_whole: false, ..evidence })
    }

    /// Of logs, and folders with logs, from earlier runs.
    pub fn of_logs(paths: &[PathBuf]) -> Result<Self> {
        let (mut records, mut skipped) = (Vec::new(), 0);
        for log in paths.iter().map(|path| report::logs_in(path)).collect::<Result<Vec<_>>>()?.concat() {
            skipped += log::read(&log, |record| records.push(record))?;
        }
        ensure!(skipped == 0 || !records.is_empty(), "no line of the logs is an audit record");
        if records.iter().any(|record| record.denial.enforced) {
            note("some denials were enforced, so the logs lack what the code would have needed next");
        }
        let times = records.iter().filter_map(|record| humantime::parse_rfc3339_weak(&record.time).ok());
        let started = times.min().unwrap_or_else(SystemTime::now);
        Ok(Self { records, started, timeout: String::new(), is_whole: false, skipped })
    }
}
