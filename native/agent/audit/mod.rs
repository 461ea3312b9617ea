//! Appends denials to the audit log, for as long as a server runs.
//!
//! Repeats are counted for a minute at a time, and the bytes that a JVM writes are held to a rate.

mod file;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant, SystemTime};
use std::{io, mem, process, thread};

use ares_policy::audit::{Denial, Details, FOLDED, Folders, Record, VERSION};

use self::file::LogFile;
use crate::sync::lock;

/// After this long, the repeats that no line stands for are written, and counting starts anew.
const PERIOD: Duration = Duration::from_secs(60);
/// What a JVM may write at once, and in an hour. Past that, denials are told apart by sandbox, kind and action only.
const MAX_BYTES: usize = 16 << 20;
const BYTES_PER_PERIOD: usize = MAX_BYTES / 60;

pub struct AuditLog {
    log: Arc<Mutex<Option<Log>>>,
    timer: Once,
}

struct Log {
    output: Output,
    /// The denials of this period. Each that is not folded has cost a line, so the rate bounds the table too.
    counts: HashMap<Denial, Count>,
    period_start: Instant,
}

struct Output {
    file: LogFile,
    folders: Option<Folders>,
    bytes_left: usize,
}

#[derive(Default)]
struct Count {
    seen: u64,
    written: u64,
    last_thread: String,
}

impl AuditLog {
    pub fn open(path: &Path, folders: Option<Folders>) -> io::Result<Self> {
        let log = Log::new(LogFile::open(path)?, folders, Instant::now());
        Ok(Self { log: Arc::new(Mutex::new(Some(log))), timer: Once::new() })
    }

    pub fn record(&self, denial: Denial, thread: String) {
        let is_held_back = lock(&self.log).as_mut().is_some_and(|log| !log.record(denial, thread, Instant::now()));
        if is_held_back {
            self.timer.call_once(|| self.start_timer());
        }
    }

    /// The thread is unknown to the JVM. If there is no room for it, the next denial ends the period.
    fn start_timer(&self) {
        let log = self.log.clone();
        let advance = move || lock(&log).as_mut().map(|log| log.advance(Instant::now()));
        let _ = thread::Builder::new().name("ares audit log".to_owned()).spawn(move || {
            while let Some(rest_of_period) = advance() {
                thread::sleep(rest_of_period);
            }
        });
    }

    /// Writes the repeats that no line stands for yet, and nothing after that: a dead JVM cannot say whose a call is.
    pub fn close(&self) {
        lock(&self.log).take().iter_mut().for_each(Log::write_repeats);
    }
}

impl Log {
    fn new(file: LogFile, folders: Option<Folders>, now: Instant) -> Self {
        Self { output: Output { file, folders, bytes_left: MAX_BYTES }, counts: HashMap::new(), period_start: now }
    }

    /// Writes a denial when it is seen for the 1st, 10th, 100th… time in a period, and says whether it did.
    fn record(&mut self, denial: Denial, thread: String, now: Instant) -> bool {
        self.advance(now);
        let denial = if self.output.bytes_left == 0 { fold(denial) } else { denial };
        let count = self.counts.entry(denial.clone()).or_default();
        count.seen += 1;
        count.last_thread = thread;
        if count.seen == 10_u64.pow(count.seen.ilog10()) {
            self.output.write(denial, count);
        }
        count.written == count.seen
    }

    /// Ends the period if it is over, and gives the time until the next end.
    fn advance(&mut self, now: Instant) -> Duration {
        let periods = now.duration_since(self.period_start).as_secs() / PERIOD.as_secs();
        if periods > 0 {
            let earned = BYTES_PER_PERIOD.saturating_mul(periods as usize);
            // What is earned comes after the repeats, so that each period has room for new denials.
            self.write_repeats();
            self.output.bytes_left = self.output.bytes_left.saturating_add(earned).min(MAX_BYTES);
            self.period_start = now;
        }
        PERIOD.saturating_sub(now.duration_since(self.period_start))
    }

    /// Empties the table.
    fn write_repeats(&mut self) {
        let mut folded = HashMap::<Denial, Count>::new();
        for (denial, mut count) in mem::take(&mut self.counts).into_iter().filter(|(_, it)| it.seen > it.written) {
            if self.output.bytes_left > 0 {
                self.output.write(denial, &mut count);
            } else {
                let sum = folded.entry(fold(denial)).or_default();
                sum.seen += count.seen - count.written;
                sum.last_thread = count.last_thread;
            }
        }
        folded.into_iter().for_each(|(denial, mut count)| self.output.write(denial, &mut count));
    }
}

fn fold(denial: Denial) -> Denial {
    let folded = || FOLDED.to_owned();
    Denial {
        target: folded(),
        offender: folded(),
        via: folded(),
        file: None,
        line: None,
        test: None,
        details: Details { sandbox: denial.details.sandbox, ..Details::default() },
        ..denial
    }
}

impl Output {
    fn write(&mut self, denial: Denial, count: &mut Count) {
        let record = Record {
            version: VERSION,
            time: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            process: process::id(),
            thread: count.last_thread.clone(),
            denial,
            count: count.seen - count.written,
            folders: self.folders.clone(),
        };
        let Ok(line) = serde_json::to_string(&record) else { return };
        self.bytes_left = self.bytes_left.saturating_sub(line.len() + 1);
        if self.file.append(&line) {
            count.written = count.seen;
        }
    }
}
