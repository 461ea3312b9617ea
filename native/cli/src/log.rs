//! Reads audit logs, one line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use ares_policy::audit::{Denial, Record, VERSION};
use serde::Deserialize;

use crate::{note, words};

/// No line that the agent writes is as long as this.
const MAX_LINE: u64 = 16 << 20;

/// Calls `take` with each record of the log at `path`, which is `-` for stdin.
///
/// Gives the number of lines that are no records, and names the first of them on stderr.
pub fn read(path: &Path, take: impl FnMut(Record)) -> Result<u64> {
    let skipped = if path == Path::new("-") {
        read_from(io::stdin().lock(), take)
    } else {
        File::open(path).and_then(|file| read_from(BufReader::new(file), take))
    };
    let skipped = skipped.with_context(|| format!("cannot read {}", path.display()))?;
    if let Some((line, why)) = skipped.first {
        note(&format!("{}:{line}: {why}; skipped {} in this log", path.display(), words::count(skipped.lines, "line")));
    }
    Ok(skipped.lines)
}

#[derive(Default)]
struct Skipped {
    lines: u64,
    first: Option<(u64, String)>,
}

fn read_from(mut log: impl BufRead, mut take: impl FnMut(Record)) -> io::Result<Skipped> {
    let mut skipped = Skipped::default();
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        let record = match log.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? as u64 {
            0 => break,
            MAX_LINE if !line.ends_with(b"\n") => {
                log.skip_until(b'\n')?;
                Err("the line is longer than 16 MiB".to_owned())
            }
            _ if line.trim_ascii().is_empty() => continue,
            _ => parse(&line),
        };
        match record {
            Ok(record) => take(record),
            Err(why) => {
                skipped.lines += 1;
                skipped.first.get_or_insert((number, why));
            }
        }
    }
    Ok(skipped)
}

fn parse(line: &[u8]) -> Result<Record, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    match serde_json::from_slice::<Record>(line) {
        Ok(record) if record.version == VERSION => Ok(record),
        _ => Err(match serde_json::from_slice(line) {
            Ok(Versioned { version }) if version != VERSION => {
                format!("the record has version {version}, and this ares reads version {VERSION}")
            }
            _ => "the line is not an audit record".to_owned(),
        }),
    }
}

/// The supervised code behind a denial, as a stack trace shows it.
pub fn offender(denial: &Denial) -> String {
    match (&denial.file, denial.line) {
        (Some(file), Some(line)) => format!("{} ({file}:{line})", denial.offender),
        (Some(file), None) => format!("{} ({file})", denial.offender),
        (None, _) => denial.offender.clone(),
    }
}
