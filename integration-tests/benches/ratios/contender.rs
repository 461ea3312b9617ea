//! The JVMs that are compared.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use ares_integration_tests::{Jdk, agent, retransformer, say, target_dir};

use crate::figure::printed;
use crate::project::Project;

const ARES_2: &str = "de.tum.cit.ase:ares:2.1.3:jar:agent";

static IDLE_AGENT: LazyLock<PathBuf> = LazyLock::new(|| retransformer().expect("the benchmark needs a C compiler"));

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contender {
    Bare,
    Agent,
    WithoutBreakpoints,
    /// A JVMTI agent that does nothing.
    IdleAgent,
    SecurityManager,
    Ares2,
}

impl Contender {
    /// The bare JVM, which is seen to let a forbidden read through, and all that are seen to deny it.
    pub fn proven_on(jdk: &Jdk, project: &Project) -> Vec<Self> {
        let denies = |contender: Self| contender.java(jdk, project, "policy.yaml", &["denies"]);
        let mut contenders = vec![Self::Bare, Self::Agent, Self::WithoutBreakpoints];
        contenders.extend((jdk.release == 17).then_some(Self::SecurityManager));
        for &contender in &contenders {
            assert_eq!(
                printed(&mut denies(contender)) == 1.0,
                contender != Self::Bare,
                "{} on {jdk}",
                contender.name()
            );
        }
        if ares_2_agent().is_some() {
            match denies(Self::Ares2).output() {
                Ok(output) if output.stdout.trim_ascii() == b"1" => contenders.push(Self::Ares2),
                _ => say(&format!("Ares 2 is not measured on {jdk}: it was not seen to deny a forbidden read")),
            }
        }
        contenders
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bare => "bare",
            Self::Agent => "ares",
            Self::WithoutBreakpoints => "`breakpoints=off`",
            Self::IdleAgent => "an idle agent",
            Self::SecurityManager => "SecurityManager",
            Self::Ares2 => "Ares 2",
        }
    }

    pub fn is_ares(self) -> bool {
        matches!(self, Self::Agent | Self::WithoutBreakpoints)
    }

    /// `java` with this contender's flags.
    pub fn launcher(self, jdk: &Jdk, policy: &str) -> Command {
        let mut java = jdk.tool("java");
        let flag = |library: &Path, options: &str| format!("-agentpath:{}={options}", library.display());
        match (self, (self == Self::Ares2).then(ares_2_agent).flatten()) {
            (Self::Agent, _) => java.arg(flag(agent(), policy)),
            (Self::WithoutBreakpoints, _) => java.arg(flag(agent(), &format!("{policy},breakpoints=off"))),
            (Self::IdleAgent, _) => java.arg(flag(&IDLE_AGENT, "idle")),
            (Self::SecurityManager, _) => java.args(["-Djava.security.manager", "-Djava.security.policy=java.policy"]),
            (Self::Ares2, Some(jar)) => java
                .args([format!("-javaagent:{}", jar.display()), format!("-Xbootclasspath/a:{}", jar.display())])
                .args(
                    ["java.lang", "jdk.internal.misc"]
                        .map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")),
                )
                .arg("-Dbench.ares2=true"),
            _ => &mut java,
        };
        java
    }

    pub fn java(self, jdk: &Jdk, project: &Project, policy: &str, arguments: &[&str]) -> Command {
        let mut java = self.launcher(jdk, policy);
        java.current_dir(project.root())
            .args(["-cp", "target/test-classes:target/classes", "bench.Main"])
            .args(arguments);
        java
    }
}

fn ares_2_agent() -> Option<&'static PathBuf> {
    static JAR: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let folder = target_dir().join("peers");
        let mut mvn = Command::new("mvn");
        mvn.args([
            "--batch-mode",
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
            "-Dmdep.stripVersion=true",
        ]);
        mvn.arg(format!("-Dartifact={ARES_2}")).arg(format!("-DoutputDirectory={}", folder.display()));
        let jar = mvn.output().is_ok_and(|output| output.status.success()).then(|| folder.join("ares-agent.jar"));
        if jar.is_none() {
            say(&format!("Ares 2 is not measured: Maven could not fetch {ARES_2}"));
        }
        jar
    });
    JAR.as_ref()
}
