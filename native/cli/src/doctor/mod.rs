//! `ares doctor`: proves on this machine that the library loads and that each guard holds.

use std::fs;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use ares_policy::message::printable;

use crate::launch::{self, Flag};
use crate::{NO, surroundings};

const SOURCES: [(&str, &str); 2] =
    [("Doctor.java", include_str!("Doctor.java")), ("Probe.java", include_str!("Probe.java"))];
/// `exit` comes last, since it may well succeed.
const PROBES: [&str; 8] =
    ["commands", "file-reading", "file-writing", "network", "threads", "native-code", "reflection", "exit"];
/// The status with which the `exit` probe ends the JVM.
const EXIT_STATUS: i32 = 42;

const DENY_ALL: &str = "supervise: {packages: [doctor.probe]}\n";
const ALLOW_ALL: &str = "commands: allow\nfiles: allow\nnetwork: allow\nthreads: allow\nexit: allow\nnative-code: allow\nreflection: allow\n";

/// Prove on this machine that the agent loads and that each guard denies
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares doctor
  ares doctor --java-home /usr/lib/jvm/temurin-25-jdk-amd64

Exit status: 0 if every check passes, 1 if one fails.")]
pub struct Doctor {
    /// The JDK to start [default: $JAVA_HOME, or that of the java on the PATH]
    #[arg(long, value_name = "FOLDER")]
    java_home: Option<PathBuf>,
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
                Ok((lab.trial(&format!("{DENY_ALL}{ALLOW_ALL}"))?, lab.trial(DENY_ALL)?, home))
            });
        let describe =
            |(_, strict, home): &(Trial, Trial, PathBuf)| format!("{} in {}", strict.says("version"), home.display());
        let Some((lax, strict, _)) = checklist.note("jdk", trials, describe)? else { return Ok(()) };
        for probe in PROBES {
            checklist.note(probe, judge(probe, &lax, &strict), |()| "denied, and works when allowed".to_owned())?;
        }
        for line in strict.stderr.lines() {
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
        let lines: Vec<String> = text.lines().map(printable).collect();
        writeln!(self.out, "{mark:8}{name:14}{}", lines.join(&format!("\n{:22}", "")))?;
        self.has_failed |= outcome.is_err();
        Ok(outcome.ok())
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

/// The compiled probes.
struct Lab<'a> {
    java_home: PathBuf,
    library: &'a Path,
    classes: tempfile::TempDir,
}

/// What one JVM did.
struct Trial {
    stdout: String,
    stderr: String,
    /// The probes that had their effect.
    effects: Vec<&'static str>,
}

impl<'a> Lab<'a> {
    fn new(java_home: &Path, library: &'a Path) -> Result<Self> {
        let lab = Self { java_home: std::path::absolute(java_home)?, library, classes: launch::scratch()? };
        for (name, source) in SOURCES {
            fs::write(lab.classes.path().join(name), source)?;
        }
        let arguments = ["-Xlint:all", "-Werror", "--release", "17", "-d", ".", SOURCES[0].0, SOURCES[1].0];
        let output = lab.tool("javac", lab.classes.path(), &arguments).context("it takes a JDK, 17 or later")?;
        ensure!(output.status.success(), "it takes JDK 17 or later, and javac says:\n{}", text(&output.stderr));
        Ok(lab)
    }

    fn tool(&self, name: &str, directory: &Path, arguments: &[&str]) -> Result<Output> {
        let program = self.java_home.join("bin").join(name);
        let mut command = Command::new(&program);
        // An image may well have the agent in these, with a policy of its own.
        command.env_remove("JAVA_TOOL_OPTIONS").env_remove("JDK_JAVA_OPTIONS").env_remove("_JAVA_OPTIONS");
        command.env("CLASSPATH", self.classes.path()).current_dir(directory).args(arguments);
        command.output().with_context(|| format!("cannot run {}", program.display()))
    }

    fn trial(&self, policy: &str) -> Result<Trial> {
        let folder = launch::scratch()?;
        fs::write(folder.path().join("policy.yaml"), policy)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
        listener.set_nonblocking(true)?;
        let mut flag = Flag::new(self.library)?;
        flag.option("policy.yaml");

        let (agent, port) = (flag.text(), listener.local_addr()?.port().to_string());
        let start = [&agent, "--enable-native-access=ALL-UNNAMED", "doctor.Doctor", &port];
        let output = self.tool("java", folder.path(), &[start.as_slice(), &PROBES].concat())?;
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        let has_exited = output.status.code() == Some(EXIT_STATUS);
        ensure!(output.status.success() || has_exited, "the JVM ended with {}:\n{stdout}{stderr}", output.status);

        let had_effect = |probe: &&str| match *probe {
            "exit" => has_exited,
            "network" => listener.accept().is_ok(),
            _ => folder.path().join(probe).exists() || stdout.contains(&format!("effect {probe}\n")),
        };
        Ok(Trial { effects: PROBES.into_iter().filter(had_effect).collect(), stdout, stderr })
    }
}

impl Trial {
    /// The rest of the line that starts with `word`.
    fn says(&self, word: &str) -> &str {
        self.stdout.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(' ')).unwrap_or("no answer")
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
