//! Runs the probes in a JVM, and sees which had their effect.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};

use crate::launch::{self, Flag};

const SOURCES: [(&str, &str); 2] =
    [("Doctor.java", include_str!("Doctor.java")), ("Probe.java", include_str!("Probe.java"))];
/// The status with which the `exit` probe ends the JVM.
const EXIT_STATUS: i32 = 42;

/// The compiled probes.
pub struct Lab<'a> {
    pub java_home: PathBuf,
    library: &'a Path,
    classes: tempfile::TempDir,
}

/// What one JVM did.
pub struct Trial {
    stdout: String,
    pub stderr: String,
    /// The probes that had their effect.
    pub effects: Vec<&'static str>,
}

impl<'a> Lab<'a> {
    pub fn new(java_home: &Path, library: &'a Path) -> Result<Self> {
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

    /// Probes that connect cannot be told apart, so give at most one.
    pub fn trial(&self, rules: &str, probes: &[&'static str]) -> Result<Trial> {
        let folder = launch::scratch()?;
        fs::write(folder.path().join("policy.yaml"), format!("supervise: {{packages: [doctor.probe]}}\n{rules}"))?;
        fs::create_dir(folder.path().join("granted"))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen on 127.0.0.1")?;
        listener.set_nonblocking(true)?;
        let mut flag = Flag::new(self.library)?;
        flag.option("policy.yaml");
        flag.option("stack-check=verify");

        let (agent, port) = (flag.text(), listener.local_addr()?.port().to_string());
        let start = [&agent, "--enable-native-access=ALL-UNNAMED", "doctor.Doctor", &port];
        let output = self.tool("java", folder.path(), &[start.as_slice(), probes].concat())?;
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        let has_exited = output.status.code() == Some(EXIT_STATUS);
        ensure!(output.status.success() || has_exited, "the JVM ended with {}:\n{stdout}{stderr}", output.status);

        let had_effect = |probe: &&str| match *probe {
            "exit" => has_exited,
            "network" | "child-network" => listener.accept().is_ok(),
            _ => folder.path().join(probe).exists() || stdout.contains(&format!("effect {probe}\n")),
        };
        Ok(Trial { effects: probes.iter().copied().filter(had_effect).collect(), stdout, stderr })
    }
}

impl Trial {
    /// The rest of the line that starts with `word`.
    pub fn says(&self, word: &str) -> &str {
        self.stdout.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(' ')).unwrap_or("no answer")
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
