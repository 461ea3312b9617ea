//! `ares doctor`: proves on this machine that the library loads and that each guard holds.

mod confinement;
mod lab;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use ares_policy::message::printable;

use self::lab::{Lab, Trial};
use crate::{NO, surroundings};

/// `exit` comes last, since it may well succeed.
const PROBES: [&str; 8] =
    ["commands", "file-reading", "file-writing", "network", "threads", "native-code", "reflection", "exit"];

const ALLOW_ALL: &str = "commands: allow\nfiles: allow\nnetwork: allow\nthreads: allow\nexit: allow\nnative-code: allow\nreflection: allow\n";

/// Prove on this machine that the agent loads and that each guard denies
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares doctor
  ares doctor --confine
  ares doctor --java-home /usr/lib/jvm/temurin-25-jdk-amd64

Exit status: 0 if every check passes, 1 if one fails.")]
pub struct Doctor {
    /// The JDK to start [default: $JAVA_HOME, or that of the java on the PATH]
    #[arg(long, value_name = "FOLDER")]
    java_home: Option<PathBuf>,
    /// Fail if this kernel cannot confine commands
    #[arg(long)]
    confine: bool,
}

impl Doctor {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        let mut checklist = Checklist { out, has_failed: false };
        self.examine(&mut checklist)?;
        Ok(if checklist.has_failed { NO } else { 0 })
    }

    fn examine(self, checklist: &mut Checklist<impl Write>) -> Result<()> {
        let Some(library) = checklist.note("library", load_library(), |it| it.display().to_string())? else {
            return Ok(());
        };
        let trials =
            self.java_home.or_else(surroundings::java_home).context("found none: set JAVA_HOME").and_then(|home| {
                let lab = Lab::new(&home, &library)?;
                Ok((lab.trial(ALLOW_ALL, &PROBES)?, lab.trial("", &PROBES)?, lab))
            });
        let describe = |(_, strict, lab): &(Trial, Trial, Lab)| {
            format!("{} in {}", strict.says("version"), lab.java_home.display())
        };
        let Some((lax, strict, lab)) = checklist.note("jdk", trials, describe)? else { return Ok(()) };
        for probe in PROBES {
            checklist.note(probe, judge(probe, &lax, &strict), |()| "denied, and works when allowed".to_owned())?;
        }
        match confinement::lacks() {
            Some(lacks) if !self.confine => checklist.print("absent", "confinement", &lacks)?,
            lacks => {
                let outcome = lacks.map_or_else(|| confinement::prove(&lab), |lacks| Err(anyhow!(lacks)));
                checklist.note("confinement", outcome, |()| confinement::PROVEN.to_owned())?;
            }
        }
        let is_about_stack_check = |line: &&str| line.starts_with("ares: the stack check");
        match strict.stderr.lines().find(is_about_stack_check) {
            Some(_) => {
                checklist.print("absent", "stack-check", "off on this JVM, so a host's own calls take longer")?
            }
            None => checklist.print("ok", "stack-check", "on, and agrees with JVMTI")?,
        }
        for line in strict.stderr.lines().filter(|line| !is_about_stack_check(line)) {
            writeln!(checklist.out, "note    {}", printable(line))?;
        }
        Ok(())
    }
}

struct Checklist<W> {
    out: W,
    has_failed: bool,
}

impl<W: Write> Checklist<W> {
    fn note<T>(&mut self, name: &str, outcome: Result<T>, describe: impl FnOnce(&T) -> String) -> Result<Option<T>> {
        let (mark, text) = match &outcome {
            Ok(value) => ("ok", describe(value)),
            Err(error) => ("FAILED", format!("{error:#}")),
        };
        self.print(mark, name, &text)?;
        self.has_failed |= outcome.is_err();
        Ok(outcome.ok())
    }

    fn print(&mut self, mark: &str, name: &str, text: &str) -> Result<()> {
        let lines: Vec<String> = text.lines().map(printable).collect();
        Ok(writeln!(self.out, "{mark:8}{name:14}{}", lines.join(&format!("\n{:22}", "")))?)
    }
}

/// Has the dynamic loader say what is wrong with the library, which it does better than the JVM.
#[allow(unsafe_code, reason = "loading a library runs its initialisers")]
fn load_library() -> Result<PathBuf> {
    let path = surroundings::library()?;
    // SAFETY: the agent does nothing until a JVM calls it, and any other library is one that the user named.
    let library = unsafe { libloading::Library::new(&path) }?;
    // SAFETY: the symbol is only looked for, never used.
    unsafe { library.get::<*const ()>(b"Agent_OnLoad") }.context("it is not a JVM agent")?;
    Ok(path)
}

fn judge(probe: &str, lax: &Trial, strict: &Trial) -> Result<()> {
    ensure!(!strict.effects.contains(&probe), "it got through");
    ensure!(strict.says(probe) == "denied", "it should be denied, but: {}", strict.says(probe));
    ensure!(lax.effects.contains(&probe), "it does not work even when allowed: {}", lax.says(probe));
    Ok(())
}
