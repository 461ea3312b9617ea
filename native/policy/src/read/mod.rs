//! Reads the three formats into one [`Policy`].
//!
//! The text is parsed once, into a tree (`tree`). The top-level keys then pick a format, whose types are bound to the
//! tree (`bind`) and turned into the model.

mod ares2;
mod ares_settings;
mod bind;
mod endpoint;
mod error;
mod for_runs;
mod native;
mod slips;
mod tree;
mod values;
mod variables;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use self::error::Fault;
pub use self::error::{Error, nearest};
pub use self::for_runs::{ForRuns, Values};
use self::tree::Node;
use crate::rules::supervision::Supervision;
use crate::{Format, Policy, Site};

/// A policy file may have this many bytes.
pub const MAX_SIZE: usize = 1 << 20;

impl Policy {
    /// Reads the policy file at `path`, which may be relative to the project.
    pub fn load(path: &Path, site: Arc<Site>) -> Result<Self, Error> {
        let text = read_text(&site.project_root.join(path)).map_err(|fault| Error::new(path, "", fault))?;
        let mut policy = Self { file: Some(path.to_owned()), ..Self::parse(&text, path, site)? };
        policy.named.iter_mut().for_each(|sandbox| sandbox.file = Some(path.to_owned()));
        Ok(policy)
    }

    /// Reads a policy from its text. Errors call it `name`.
    pub fn parse(text: &str, name: &Path, site: Arc<Site>) -> Result<Self, Error> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut policy = read_any_format(text, site).map_err(|fault| Error::new(name, text, fault))?;
        if policy.named.is_empty() || !policy.supervision.is_empty() {
            policy.supervision.resources = resources(&policy.supervision, &policy.site);
        }
        policy.introduce_sandboxes();
        Ok(policy)
    }

    /// The error for a value of its file that names nothing. `known` are the names that it could have had.
    pub fn unknown_name(&self, written: &str, known: &[String]) -> Error {
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        let help = match error::nearest(written, &known).or(known.first().copied().filter(|_| known.len() == 1)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "write it in full, such as `java.util.Arrays.sort`".to_owned(),
        };
        let fault = Fault::new(format!("`{written}` is no package, class or member that this JVM has")).help(help);
        let file = self.file.clone().unwrap_or_default();
        let text = read_text(&self.site.project_root.join(&file)).unwrap_or_default();
        let text = text.trim_start_matches('\u{feff}');
        let fault = match tree::parse(text).as_ref().ok().and_then(|root| root.find(written)) {
            Some(node) => fault.at(node),
            None => fault,
        };
        Error::new(&file, text, fault)
    }

    /// What an empty file says: the build's main output is supervised, and may do nothing.
    pub fn empty(site: Arc<Site>) -> Self {
        let mut supervision = Supervision::of_main_output(&site);
        supervision.resources = resources(&supervision, &site);
        Self::silent(site, supervision)
    }
}

/// Whether a network rule of the native format can be `text`.
pub fn is_endpoint(text: &str) -> bool {
    endpoint::Address::parse(text).is_ok()
}

fn read_text(path: &Path) -> Result<String, Fault> {
    let unreadable = |error: io::Error| Fault::new(format!("cannot read the policy: {error}"));
    // Opening a pipe would wait for a writer, so this comes first.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Fault::new("the policy is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    check_size(bytes.len())?;
    String::from_utf8(bytes)
        .map_err(|error| Fault::new(format!("the policy is not UTF-8 text: {error}")).help("save it as UTF-8"))
}

fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes > MAX_SIZE { Err(Fault::new("the policy is larger than the limit of 1 MiB")) } else { Ok(()) }
}

fn read_any_format(text: &str, site: Arc<Site>) -> Result<Policy, Fault> {
    check_size(text.len())?;
    let mut root = tree::parse(text)?;
    let format = format_of(&root)?;
    if format == Format::Native {
        variables::replace(&mut root, &site)?;
    }
    let root = &root;
    let policy = match format {
        Format::Native => native::read(root, site),
        Format::Ares2 => ares2::Document::deserialize(root).map(|document| document.into_policy(site)),
        Format::AresSettings => ares_settings::Document::deserialize(root)
            .and_then(|document| document.into_policy(site).map_err(|fault| ares_settings::place(fault, root))),
    };
    policy.map_err(|fault| fault.at(root))
}

/// The format that the top-level keys belong to.
fn format_of(root: &Node) -> Result<Format, Fault> {
    let formats = [
        (Format::Native, "the native format", &native::keys()[..]),
        (Format::AresSettings, "Ares's settings", bind::keys_of::<ares_settings::Document>()),
        (Format::Ares2, "Ares 2's format", bind::keys_of::<ares2::Document>()),
    ];
    let owner = |key: &Node| formats.iter().find(|(.., keys)| keys.contains(&key.text()));
    let keys = || root.entries().iter().map(|(key, _)| key);
    let Some((first, (format, name, _))) = keys().find_map(|key| Some((key, owner(key)?))) else {
        let known: Vec<&str> = formats.iter().flat_map(|(.., keys)| keys.iter().copied()).collect();
        return match keys().next().filter(|key| error::nearest(key.text(), &known).is_some()) {
            Some(key) => Err(Fault::unknown("key", key.text(), &known).at(key)),
            None => Ok(Format::Native),
        };
    };
    match keys().find_map(|key| Some((key, owner(key).filter(|(other, ..)| other != format)?))) {
        Some((key, (_, other, _))) => {
            Err(Fault::new(format!("`{}` belongs to {other}, but `{}` to {name}", key.text(), first.text()))
                .help("keep to one format in a file")
                .at(key))
        }
        None => Ok(*format),
    }
}

/// The folders besides its locations that hold supervised code's own files.
fn resources(supervision: &Supervision, site: &Site) -> Vec<PathBuf> {
    let gradle_resources = |classes: &PathBuf| {
        let all_languages =
            classes.ancestors().nth(2).filter(|it| it.ends_with("classes") && classes.ends_with("main"));
        Some(site.real_path(all_languages?.with_file_name("resources").join("main")))
    };
    let mut folders = if supervision.locations.is_empty() { Supervision::main_output(site) } else { Vec::new() };
    let beside: Vec<PathBuf> =
        supervision.locations.iter().map(|it| &it.path).chain(&folders).filter_map(gradle_resources).collect();
    folders.extend(beside);
    folders.dedup();
    folders
}
