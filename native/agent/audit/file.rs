//! The audit log's file, which `logrotate` may move, delete or truncate at any time.
//!
//! Each line goes out in one `write` to a file opened for appending, so lines stay whole beside other
//! JVMs and after `kill -9`.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::mem;
use std::path::{Path, PathBuf};

use crate::log;

pub struct LogFile {
    file: File,
    /// The real path, which supervised code cannot change. None for a pipe or a device, which nobody rotates.
    path: Option<PathBuf>,
    /// Whether the last line may have been cut short.
    is_torn: bool,
    cannot_open: bool,
    cannot_write: bool,
}

fn open(path: &Path) -> io::Result<File> {
    OpenOptions::new().append(true).create(true).open(path)
}

impl LogFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        let path = path.canonicalize().ok().filter(|real| real.is_file());
        Ok(Self { file, path, is_torn: false, cannot_open: false, cannot_write: false })
    }

    /// Says whether the whole line was written. A failure is reported once, until a line gets through again.
    pub fn append(&mut self, line: &str) -> bool {
        self.reopen();
        let failure = self.write(line).err();
        let was_known = mem::replace(&mut self.cannot_write, failure.is_some());
        if let Some(cause) = failure.filter(|_| !was_known) {
            log::warn(format_args!("cannot write to the audit log, and verdicts stay as they are: {cause}"));
        }
        !self.cannot_write
    }

    /// Changes over to the file that has the log's name now.
    fn reopen(&mut self) {
        let Some(path) = &self.path else { return };
        let failure = open(path).map(|file| self.file = file).err();
        let was_known = mem::replace(&mut self.cannot_open, failure.is_some());
        if let Some(cause) = failure.filter(|_| !was_known) {
            log::warn(format_args!("cannot open the audit log anew, so the file that is open gets the lines: {cause}"));
        }
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        let line = format!("{}{line}\n", if self.is_torn { "\n" } else { "" });
        // A second `write` for the rest could land after another JVM's line.
        self.is_torn = self.file.write(line.as_bytes())? < line.len();
        if self.is_torn { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}
