//! The log over hours, on a clock that the tests set.

use std::fs;
use std::path::PathBuf;

use ares_policy::Reason;
use ares_policy::message::Kind;
use tempfile::TempDir;

use super::*;

struct Server {
    folder: TempDir,
    log: Log,
    start: Instant,
}

impl Server {
    fn start() -> Self {
        let (folder, start) = (TempDir::new().unwrap(), Instant::now());
        fs::create_dir(folder.path().join("logs")).unwrap();
        let log = Log::new(LogFile::open(&folder.path().join("logs/audit")).unwrap(), None, start);
        Self { folder, log, start }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn deny(&mut self, second: u64, target: &str) {
        let denial = Denial {
            kind: Kind::File,
            action: "read".to_owned(),
            target: target.to_owned(),
            offender: "a.B.c".to_owned(),
            file: None,
            line: None,
            via: "d.E.f()".to_owned(),
            test: None,
            reason: Reason::NoRule,
            enforced: true,
            details: Details { sandbox: Some("kafka".to_owned()), ..Details::default() },
        };
        self.log.record(denial, "main".to_owned(), self.start + Duration::from_secs(second));
    }

    /// Does what the timer does, and gives the seconds that it would sleep.
    fn wake(&mut self, second: u64) -> u64 {
        self.log.advance(self.start + Duration::from_secs(second)).as_secs()
    }

    fn records(&self, name: &str) -> Vec<Record> {
        fs::read_to_string(self.path(name)).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn lines(&self, name: &str) -> Vec<String> {
        self.records(name).iter().map(|record| format!("{} {}", record.denial.target, record.count)).collect()
    }
}

#[test]
fn a_repeat_shows_within_a_minute_even_if_it_is_the_last() {
    let mut server = Server::start();
    (0..13).for_each(|second| server.deny(second, "a"));
    assert_eq!((server.wake(45), server.lines("logs/audit")), (15, vec!["a 1".into(), "a 9".into()]));
    assert_eq!((server.wake(60), server.lines("logs/audit").pop()), (60, Some("a 3".into())));
    server.deny(61, "a");
    server.deny(62, "a");
    // Without the timer, any denial ends the period.
    server.deny(120, "b");
    assert_eq!(server.lines("logs/audit")[3..], ["a 1", "a 1", "b 1"]);
}

#[test]
fn a_flood_is_held_to_a_rate_adds_up_and_leaves_nobody_blind() {
    let (mut server, padding) = (Server::start(), "x".repeat(60_000));
    let (mut denied, mut most_held) = (0, 0);
    for minute in 0..30 {
        for number in 0..if minute == 0 { 300 } else { 10 } {
            (0..2).for_each(|_| server.deny(minute * 60, &format!("{minute} {number} {padding}")));
            denied += 2;
        }
        most_held = most_held.max(server.log.counts.keys().map(|denial| denial.target.len()).sum());
    }
    server.deny(30 * 60, "news");
    let (records, size) = (server.records("logs/audit"), server.path("logs/audit").metadata().unwrap().len());
    assert_eq!(records.iter().map(|record| record.count).sum::<u64>(), denied + 1);
    assert_eq!(records.last().unwrap().denial.target, "news");
    assert!((24 << 20..26 << 20).contains(&size) && most_held < 17 << 20, "{size} {most_held}");
    assert_eq!(server.log.counts.len(), 1);
    let folded = records.iter().find(|record| record.denial.target == FOLDED).unwrap();
    assert_eq!(folded.denial.details.sandbox.as_deref(), Some("kafka"));
    server.wake(100 * 3600);
    assert_eq!(server.log.output.bytes_left, MAX_BYTES);
}

#[test]
fn the_log_follows_its_name_when_it_is_moved_replaced_deleted_or_truncated() {
    let mut server = Server::start();
    let log = server.path("logs/audit");
    server.deny(0, "a");
    fs::rename(&log, server.path("1")).unwrap();
    server.deny(0, "b");
    fs::rename(&log, server.path("2")).and_then(|()| fs::write(&log, "")).unwrap();
    server.deny(0, "c");
    assert_eq!(["1", "2", "logs/audit"].map(|name| server.lines(name)), [["a 1"], ["b 1"], ["c 1"]]);
    fs::remove_file(&log).unwrap();
    server.deny(0, "d");
    assert_eq!(server.lines("logs/audit"), ["d 1"]);
    fs::write(&log, "").unwrap();
    server.deny(0, "e");
    assert_eq!(server.lines("logs/audit"), ["e 1"]);
}

#[test]
fn no_line_is_lost_while_the_name_cannot_be_opened() {
    let mut server = Server::start();
    fs::rename(server.path("logs"), server.path("old")).unwrap();
    server.deny(0, "a");
    fs::create_dir(server.path("logs")).unwrap();
    server.deny(0, "b");
    assert_eq!(["old/audit", "logs/audit"].map(|name| server.lines(name)), [["a 1"], ["b 1"]]);
}
