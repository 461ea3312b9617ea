//! The system properties that `${property.NAME}` stands for, as far as they can be told without a JVM.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use ares_policy::command_line::split_quoted;

/// The options of `java` whose value is the next word.
const WITH_A_VALUE: [&str; 14] = [
    "-cp",
    "-classpath",
    "--class-path",
    "-p",
    "--module-path",
    "--upgrade-module-path",
    "--add-modules",
    "--limit-modules",
    "--add-opens",
    "--add-exports",
    "--add-reads",
    "--patch-module",
    "--enable-native-access",
    "--source",
];

#[derive(clap::Args, Clone, Default)]
pub struct Properties {
    /// A system property of the JVM, for ${property.NAME}
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = assignment)]
    properties: Vec<(String, String)>,
}

/// Reads an option's `NAME=VALUE`.
pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Properties {
    /// These, and those that `command` and its environment give a JVM.
    pub fn with_those_of(&self, command: &[OsString]) -> Self {
        let variable = |name| split_quoted(&env::var(name).unwrap_or_default());
        let words: Vec<String> = command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let given = match words.iter().position(is_java) {
            Some(java) => jvm_options(&words[java + 1..]),
            None => words,
        };
        // In the order in which the JVM reads them.
        let options = [variable("JAVA_TOOL_OPTIONS"), variable("JDK_JAVA_OPTIONS"), given, variable("_JAVA_OPTIONS")];
        let found = options.iter().flatten().filter_map(|word| assignment(word.strip_prefix("-D")?).ok());
        Self { properties: found.chain(self.properties.clone()).collect() }
    }

    /// The last value that was given.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.properties.iter().rfind(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}

pub fn is_java(program: impl AsRef<Path>) -> bool {
    program.as_ref().ends_with("java")
}

/// The arguments of `java` before the program's own, with those in `@FILE`.
fn jvm_options(arguments: &[String]) -> Vec<String> {
    let expand = |word: &String| match word.strip_prefix('@').filter(|file| Path::new(file).is_file()) {
        Some(file) => {
            let text = fs::read_to_string(file).unwrap_or_default();
            text.lines().map(str::trim).filter(|line| !line.starts_with('#')).flat_map(split_quoted).collect()
        }
        None => vec![word.clone()],
    };
    let mut is_value = false;
    let is_option = |word: &String| {
        std::mem::replace(&mut is_value, WITH_A_VALUE.contains(&word.as_str())) || word.starts_with('-')
    };
    arguments.iter().flat_map(expand).take_while(is_option).collect()
}
