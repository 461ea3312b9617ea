//! A JVM's status as text for a terminal.

use ares_policy::message::printable;
use ares_policy::operator::{SandboxStatus, Status};

const HEADINGS: [&str; 9] = ["SANDBOX", "CLASSES", "THREADS", "PROCESSES", "RUNS", "MEMORY", "DENIALS", "BUSY", "CPU"];

pub fn of(status: &Status) -> String {
    let rows: Vec<_> = [HEADINGS.map(str::to_owned)].into_iter().chain(status.sandboxes.iter().map(cells)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let remarks = [String::new()].into_iter().chain(status.sandboxes.iter().map(remark));
    let line = |(row, remark): (&[String; 9], String)| {
        let figures: String = (1..row.len()).map(|column| format!("  {:>1$}", row[column], width(column))).collect();
        format!("{:1$}{figures}{remark}\n", row[0], width(0))
    };
    let unknown =
        status.unknown_code.iter().map(|place| format!("Code that the policy does not name: {}\n", printable(place)));
    rows.iter().zip(remarks).map(line).chain(unknown).collect()
}

fn cells(it: &SandboxStatus) -> [String; 9] {
    let megabytes = |bytes: u64| bytes.div_ceil(1 << 20);
    let memory = match (it.live_memory.map(megabytes), it.memory_limit.map(megabytes)) {
        (Some(live), Some(limit)) => format!("{live} of {limit} MB"),
        (Some(live), None) => format!("{live} MB"),
        (None, _) => "-".to_owned(),
    };
    let [classes, threads, processes, runs, denials, busy] =
        [it.classes, it.threads, it.processes, it.runs, it.denials, it.busy_threads].map(|count| count.to_string());
    [printable(&it.name), classes, threads, processes, runs, memory, denials, busy, format!("{}%", it.cpu_percent)]
}

fn remark(sandbox: &SandboxStatus) -> String {
    match &sandbox.busiest_line {
        _ if sandbox.barred => "  barred until it keeps less".to_owned(),
        Some(line) => format!("  at {}", printable(line)),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_a_file_stays_text() {
        let spinning = SandboxStatus {
            name: "apps/\u{1b}[2J".to_owned(),
            busy_threads: 1,
            cpu_percent: 99,
            busiest_line: Some("Blog.java:7".to_owned()),
            live_memory: Some(3 << 20),
            memory_limit: Some(64 << 20),
            ..SandboxStatus::default()
        };
        let text = of(&Status { sandboxes: vec![spinning], unknown_code: vec!["/opt/a\n.jar".to_owned()] });
        let expected = [
            "SANDBOX         CLASSES  THREADS  PROCESSES  RUNS      MEMORY  DENIALS  BUSY  CPU",
            "apps/\\u{1b}[2J        0        0          0     0  3 of 64 MB        0     1  99%  at Blog.java:7",
            "Code that the policy does not name: /opt/a\\n.jar",
        ];
        assert_eq!(text.lines().collect::<Vec<_>>(), expected);
    }
}
