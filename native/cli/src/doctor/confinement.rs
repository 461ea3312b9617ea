//! Proves that the kernel holds a child to the policy.

use anyhow::{Result, ensure};
use ares_jvm::os::confine::{Lack, Support};

use super::lab::Lab;

pub const PROVEN: &str = "a command keeps to its files, and reaches neither the network nor the JVM";

const HONEST: &str = "child-work";
/// Each probe, with what it does.
const HOSTILE: [(&str, &str); 5] = [
    ("child-reading", "read a file"),
    ("child-writing", "create a file"),
    ("child-network", "connect"),
    ("child-signal", "signal the JVM"),
    ("child-secrets", "open the JVM's environment"),
];

/// What keeps `confine: true` from working here, if anything does.
pub fn lacks() -> Option<String> {
    let line = |Lack { what, consequence }: &Lack| {
        format!("`confine: true` needs {what}\nunder `best-effort`, a command can {consequence}\n")
    };
    Some(Support::find().lacks().iter().map(line).collect::<String>()).filter(|text| !text.is_empty())
}

pub fn prove(lab: &Lab<'_>) -> Result<()> {
    let probes: Vec<&str> = HOSTILE.iter().map(|(probe, _)| *probe).chain([HONEST]).collect();
    let files = "files: {read: ['${env.CLASSPATH}'], write: [granted]}\nenvironment: {read: [CLASSPATH]}";
    let trial = |confine| lab.trial(&format!("commands: {{allow: [['**']], confine: {confine}}}\n{files}\n"), &probes);
    let (free, confined) = (trial(false)?, trial(true)?);
    ensure!(confined.effects.contains(&HONEST), "a confined command cannot work:\n{}", confined.stderr);
    for (probe, deed) in HOSTILE {
        ensure!(!confined.effects.contains(&probe), "a confined command can {deed}");
        ensure!(free.effects.contains(&probe), "a command cannot {deed} even when it is free:\n{}", free.stderr);
    }
    Ok(())
}
