//! `ares init`: adds the plugin and a policy to an exercise, or makes a new one.

mod gradle;
mod maven;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ares_policy::message::printable;
use tempfile::NamedTempFile;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Where Artemis's templates have their policy.
pub const OF_ARES_2: &str = "SecurityPolicy.yaml";
const POLICY: &str = include_str!("templates/policy.yaml");
const POM: &str = include_str!("templates/pom.xml");
const BUILD_GRADLE: &str = include_str!("templates/build.gradle");
const NEW_FILES: [(&str, &str); 3] = [
    ("assignment/src/exercise/Greeter.java", include_str!("templates/Greeter.java")),
    ("test/exercise/GreeterTest.java", include_str!("templates/GreeterTest.java")),
    (".gitignore", "/target/\n/build/\n/.gradle/\n"),
];

/// Add the plugin and a policy to an exercise, or make a new one in Artemis's layout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ares init                    in an exercise with a pom.xml or build.gradle
  ares init sorting            a new exercise for Maven
  ares init --gradle sorting   a new exercise for Gradle

Exit status: 0, or 2 if it cannot. It replaces no file, and only adds lines to a build file.")]
pub struct Init {
    /// The exercise's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Build a new exercise with Gradle [default: Maven]
    #[arg(long)]
    gradle: bool,
}

/// A file's name in the exercise, and its text with a character for each byte. So any encoding that has ASCII is kept.
type Change = (&'static str, String);

impl Init {
    pub fn perform(self, out: &mut impl Write) -> Result<u8> {
        ensure!(!self.folder.exists() || self.folder.is_dir(), "{} is not a folder", self.folder.display());
        // All is worked out first, so that a build file which cannot be changed leaves the folder as it was.
        let (changes, tool) = self.plan()?;
        for (name, text) in &changes {
            let file = self.folder.join(name);
            let verb = if file.exists() { "changed" } else { "created" };
            write(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
            writeln!(out, "{verb} {}", printable(&file.to_string_lossy()))?;
        }
        if changes.is_empty() {
            writeln!(out, "This exercise has the plugin and a policy already.")?;
        }
        let learn = if tool == "mvn" { "mvn ares:learn" } else { "gradle aresLearn" };
        writeln!(out, "`{tool} test` runs the tests under policy.yaml, and `{learn}` writes what the solution needs.")?;
        if self.has(OF_ARES_2) {
            writeln!(
                out,
                "Tests whose @Policy names {OF_ARES_2} keep its rules, and ares enforces them in Ares 2's place."
            )?;
        }
        Ok(0)
    }

    fn plan(&self) -> Result<(Vec<Change>, &'static str)> {
        let has_maven = self.has("pom.xml");
        let script = ["build.gradle", "build.gradle.kts"].into_iter().find(|name| self.has(name));
        let is_new = !has_maven && script.is_none();
        let is_gradle = script.is_some() || (is_new && self.gradle);
        ensure!(is_gradle || !self.gradle, "--gradle is for a new exercise, and this one is built with Maven");
        let settings = ["settings.gradle", "settings.gradle.kts"].into_iter().find(|name| self.has(name));
        if let Some(settings) = settings.filter(|_| is_new) {
            bail!("there is a {settings} and no build file; run `ares init` in the project that has the tests");
        }

        let mut changes = Vec::new();
        if has_maven || !is_gradle {
            changes.extend(self.edit("pom.xml", POM, maven::with_plugin)?);
        }
        if is_gradle {
            let script = script.unwrap_or("build.gradle");
            let is_kotlin = script.ends_with(".kts");
            changes.extend(self.edit(script, BUILD_GRADLE, |text| gradle::with_plugin(text, is_kotlin))?);
            let own = if is_kotlin { "settings.gradle.kts" } else { "settings.gradle" };
            // Settings of its own would cut a subproject off from its build.
            if let Some(settings) = settings.or(Some(own).filter(|_| is_new || !self.is_subproject())) {
                changes.extend(self.edit(settings, "", gradle::with_repository)?);
            }
        }
        // The plugins refuse to choose between the two endings.
        let policy = Some(("policy.yaml", POLICY)).filter(|_| !self.has("policy.yml"));
        let files = NEW_FILES.into_iter().filter(|_| is_new).chain(policy);
        changes.extend(files.filter(|(name, _)| !self.has(name)).map(|(name, text)| (name, text.to_owned())));
        Ok((changes, if is_gradle { "gradle" } else { "mvn" }))
    }

    fn has(&self, name: &str) -> bool {
        self.folder.join(name).symlink_metadata().is_ok()
    }

    fn is_subproject(&self) -> bool {
        let has_settings = |it: &Path| it.join("settings.gradle").exists() || it.join("settings.gradle.kts").exists();
        self.folder.canonicalize().is_ok_and(|folder| folder.ancestors().skip(1).any(has_settings))
    }

    /// `change` gives nothing if the file has what it needs. A missing file starts as `template`.
    fn edit(
        &self,
        name: &'static str,
        template: &str,
        change: impl Fn(&str) -> Result<Option<String>>,
    ) -> Result<Option<Change>> {
        let file = self.folder.join(name);
        let mut text = template.to_owned();
        if self.has(name) {
            let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            text = bytes.into_iter().map(char::from).collect();
        }
        ensure!(
            !text.lines().any(|line| line.contains("-agentpath:") && line.contains("policy") | line.contains("ares")),
            "{} gives the JVM an -agentpath by hand, which keeps working; to use the plugin, remove that flag first",
            file.display()
        );
        let (mark, body) = text.split_at(if text.starts_with("\u{ef}\u{bb}\u{bf}") { 6 } else { 0 });
        let changed = change(body).with_context(|| format!("cannot add ares to {}", file.display()))?;
        Ok(changed.map(|body| (name, mark.to_owned() + &body)))
    }
}

/// `text` with `lines` at `place`, which end as its own lines do.
fn insert(text: &str, place: usize, lines: &str) -> String {
    let lines = if text.contains("\r\n") { lines.replace('\n', "\r\n") } else { lines.to_owned() };
    [&text[..place], &lines, &text[place..]].concat()
}

/// A file that is there keeps its permissions, and stays as it was unless the new text is complete.
fn write(file: &Path, text: &str) -> Result<()> {
    let bytes = text.chars().map(u8::try_from).collect::<Result<Vec<_>, _>>()?;
    let Ok(real) = file.canonicalize() else {
        fs::create_dir_all(file.with_file_name(""))?;
        return Ok(fs::File::create_new(file)?.write_all(&bytes)?);
    };
    let mut staged = NamedTempFile::new_in(real.with_file_name(""))?;
    staged.write_all(&bytes)?;
    staged.as_file().set_permissions(real.metadata()?.permissions())?;
    Ok(staged.persist(real).map(drop)?)
}
