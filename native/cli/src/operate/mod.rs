//! `ares status`, `ares reload` and `ares stop`: an operator's handle on a running JVM.

mod table;

use std::io::{self, BufRead, BufReader, Write};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use ares_jvm::os::door;
use ares_policy::message::printable;
use ares_policy::operator::{Command, Reply};

use crate::NO;

/// A JVM that is alive says so within this time, and then has longer for its work.
const TO_GREET: Duration = Duration::from_secs(3);
const TO_ANSWER: Duration = Duration::from_secs(60);

/// Show what each sandbox of a running JVM has and uses
#[derive(clap::Args)]
pub struct Status {
    /// The JVM's process id
    #[arg(value_parser = clap::value_parser!(i32).range(1..))]
    pid: i32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Have a running JVM read its policy file again
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if the new rules hold, 1 if the file has a mistake. The old rules then stay.")]
pub struct Reload {
    /// The JVM's process id
    #[arg(value_parser = clap::value_parser!(i32).range(1..))]
    pid: i32,
}

/// End a sandbox's running code, threads, processes and sockets in a running JVM
#[derive(clap::Args)]
pub struct Stop {
    /// The JVM's process id
    #[arg(value_parser = clap::value_parser!(i32).range(1..))]
    pid: i32,
    /// Its name, as `ares status` shows it
    sandbox: String,
}

impl Status {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let Reply::Status(status) = ask(self.pid, &Command::Status)? else {
            bail!("the JVM {} gave no status", self.pid)
        };
        let text = if self.json { serde_json::to_string_pretty(&status)? + "\n" } else { table::of(&status) };
        Ok(out.write_all(text.as_bytes()).map(|()| 0)?)
    }
}

impl Reload {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        if let Reply::BadPolicy(mistake) = ask(self.pid, &Command::Reload)? {
            let lines: Vec<_> = mistake.lines().map(printable).collect();
            writeln!(io::stderr(), "ares: {}\nThe old rules stay in force.", lines.join("\n"))?;
            return Ok(NO);
        }
        Ok(writeln!(out, "The new rules hold.").map(|()| 0)?)
    }
}

impl Stop {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        ask(self.pid, &Command::Stop(self.sandbox.clone()))?;
        Ok(writeln!(out, "Stopped {}.", printable(&self.sandbox)).map(|()| 0)?)
    }
}

fn ask(pid: i32, command: &Command) -> Result<Reply> {
    let connection = door::knock(pid)?;
    // An agent that refuses the caller says why, and does not wait for the command.
    let _ = (&connection).write_all((serde_json::to_string(command)? + "\n").as_bytes());
    let mut lines = BufReader::new(&connection).lines();
    let mut next = |patience: Duration| -> Result<Reply> {
        connection.set_read_timeout(Some(patience))?;
        let line = lines.next().ok_or_else(|| anyhow!("the JVM {pid} has ended"))?;
        let line = line.map_err(|_| {
            anyhow!("the JVM {pid} has not answered for {} s. It hangs or is paused", patience.as_secs())
        })?;
        Ok(serde_json::from_str(&line)?)
    };
    let reply = match next(TO_GREET)? {
        Reply::Working => next(TO_ANSWER)?,
        other => other,
    };
    if let Reply::Failed(cause) = reply { bail!("the JVM {pid} says: {cause}") } else { Ok(reply) }
}
