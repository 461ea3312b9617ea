//! Asks a Gradle build, through `describe.gradle`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::{AGENT_OPTIONS, Exercise, ask, build_tool};

pub fn describe(root: &Path, scratch: &Path) -> Result<Exercise> {
    let properties: Vec<_> = AGENT_OPTIONS.iter().chain(&["policy"]).map(|name| format!("ares.{name}")).collect();
    perform("aresDescribe", root, &properties, scratch)
}

pub fn fetch(root: &Path, jars: &[String], scratch: &Path) -> Result<Vec<PathBuf>> {
    perform("aresFetch", root, jars, scratch)
}

fn perform<T: DeserializeOwned>(task: &str, root: &Path, wanted: &[String], scratch: &Path) -> Result<T> {
    let (script, answer) = (scratch.join("describe.gradle"), scratch.join("answer.json"));
    fs::write(&script, include_str!("describe.gradle"))?;
    let mut gradle = build_tool(root, "gradle", "gradlew");
    gradle.args(["--quiet", "--no-daemon", "--no-configuration-cache", "--init-script"]).arg(script).arg(task);
    ask(gradle.env("ARES_ANSWER", &answer).env("ARES_WANTED", wanted.join(" ")))?;
    serde_json::from_slice(&fs::read(answer)?).context("cannot read Gradle's answer")
}
