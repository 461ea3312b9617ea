//! Answers `ares status`, `ares reload` and `ares stop`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::thread;
use std::time::Duration;

use ares_jvm::os::door::{Connection, Door};
use ares_jvm::{Env, attached};
use ares_policy::operator::{Command, Reply};

use super::Api;
use crate::runs::Outcome;
use crate::sandboxes::SandboxId;
use crate::watch::Condition;

const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_COMMAND: u64 = 1 << 16;

impl Api {
    /// Starts the thread that waits for operators. The JVM does not know it.
    pub fn listen_for_operators(&'static self) -> io::Result<()> {
        let door = Door::open()?;
        let listen = move || {
            loop {
                match door.next_caller() {
                    Ok((caller, None)) => drop(thread::Builder::new().spawn(move || self.serve(&caller))),
                    Ok((caller, Some(refusal))) => drop(send(&caller, &Reply::Failed(refusal.to_owned()))),
                    // The JVM may be out of descriptors.
                    Err(_) => thread::sleep(Duration::from_millis(100)),
                }
            }
        };
        thread::Builder::new().name("ares-operator".to_owned()).spawn(listen).map(drop)
    }

    fn serve(&self, caller: &Connection) -> io::Result<()> {
        let mut line = String::new();
        caller.set_read_timeout(Some(PATIENCE))?;
        BufReader::new(caller.take(LONGEST_COMMAND)).read_line(&mut line)?;
        let Ok(command) = serde_json::from_str(&line) else {
            return send(
                caller,
                &Reply::Failed(format!("its agent has version {}, and lacks this command", env!("CARGO_PKG_VERSION"))),
            );
        };
        // An operator who has given up on a JVM that hung does not expect the command to be carried out later.
        let reply =
            attached(c"ares-operator", |env| send(caller, &Reply::Working).map(|()| self.carry_out(env, command)));
        send(caller, &reply.unwrap_or_else(|cause| Ok(Reply::Failed(cause.to_string())))?)
    }

    fn carry_out(&self, env: Env<'_>, command: Command) -> Reply {
        let failed = |cause: ares_jvm::Error| Reply::Failed(cause.to_string());
        match command {
            Command::Status => self.context.status(env, true).map_or_else(failed, Reply::Status),
            Command::Reload => self.reload(env).map_or_else(Reply::BadPolicy, |()| Reply::Done),
            Command::Stop(name) => match self.sandbox_named(&name) {
                Ok(sandbox) => self.stop(env, sandbox).map_or_else(failed, |()| Reply::Done),
                Err(cause) => Reply::Failed(cause),
            },
        }
    }

    /// The name of a `separate` sandbox stands for all its matches.
    fn stop(&self, env: Env<'_>, named: SandboxId) -> ares_jvm::Result<()> {
        let sandboxes = &self.context.agent.sandboxes;
        self.context.agent.watch.note(Condition::Runs);
        let mut meant = sandboxes.with_code().into_iter().filter(|id| *id == named || sandboxes.declared(*id) == named);
        meant.try_for_each(|sandbox| self.context.runs.stop_unasked(env, sandbox, Outcome::Stopped))
    }
}

fn send(mut caller: &Connection, reply: &Reply) -> io::Result<()> {
    caller.set_write_timeout(Some(PATIENCE))?;
    caller.write_all((serde_json::to_string(reply)? + "\n").as_bytes())
}
