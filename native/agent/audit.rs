//! Appends denials to the audit log.
//!
//! Each line goes out in one `write` to a file opened for appending, so lines stay whole beside other
//! JVMs and after `kill -9`.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::process;
use std::sync::Mutex;
use std::time::SystemTime;

use ares_policy::audit::{Denial, Details, FOLDED, Folders, Record, VERSION};

use crate::log;
use crate::sync::lock;

/// Past this many bytes of different denials, further ones are told apart by their kind and action only.
const MAX_BYTES: usize = 16 << 20;

pub struct AuditLog(Mutex<Option<Log>>);

struct Log {
    output: Output,
    counts: HashMap<Denial, Count>,
}

struct Output {
    file: File,
    folders: Option<Folders>,
    bytes: usize,
    /// Whether the last line may have been cut short.
    is_torn: bool,
    has_warned: bool,
}

#[derive(Default)]
struct Count {
    seen: u64,
    written: u64,
    last_thread: String,
}

impl AuditLog {
    pub fn open(path: &Path, folders: Option<Folders>) -> io::Result<Self> {
        let file = OpenOptions::new().append(true).create(true).open(path)?;
        Ok(Self(Mutex::new(Some(Log {
            output: Output { file, folders, bytes: 0, is_torn: false, has_warned: false },
            counts: HashMap::new(),
        }))))
    }

    /// Writes a denial when it is seen for the 1st, 10th, 100th… time.
    pub fn record(&self, denial: Denial, thread: String) {
        let Some(Log { output, counts }) = &mut *lock(&self.0) else { return };
        let denial = if output.bytes > MAX_BYTES && !counts.contains_key(&denial) { fold(denial) } else { denial };
        let count = counts.entry(denial.clone()).or_default();
        count.seen += 1;
        count.last_thread = thread;
        if count.seen == 10_u64.pow(count.seen.ilog10()) {
            output.write(denial, count);
        }
    }

    /// Writes the repeats that no line stands for yet, and nothing after that: a dead JVM cannot say whose a call is.
    pub fn close(&self) {
        let Some(Log { output, counts }) = &mut lock(&self.0).take() else { return };
        for (denial, count) in counts.iter_mut().filter(|(_, count)| count.seen > count.written) {
            output.write(denial.clone(), count);
        }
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
        details: Details::default(),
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
        match self.append(&record) {
            Ok(()) => count.written = count.seen,
            Err(cause) if !std::mem::replace(&mut self.has_warned, true) => {
                log::warn(format_args!("cannot write to the audit log, and verdicts stay as they are: {cause}"));
            }
            Err(_) => {}
        }
    }

    fn append(&mut self, record: &Record) -> io::Result<()> {
        let mut line = if self.is_torn { vec![b'\n'] } else { Vec::new() };
        serde_json::to_writer(&mut line, record)?;
        line.push(b'\n');
        self.bytes = self.bytes.saturating_add(line.len());
        // A second `write` for the rest could land after another JVM's line.
        self.is_torn = self.file.write(&line)? < line.len();
        if self.is_torn { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}
