//! Says which files may be used, and which of them was probably meant. It names no file that may not be read.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Advice, list};
use crate::paths::{below, normalise};
use crate::rules::files::{FileAccess, Operation, Right};
use crate::{Policy, Request, look_up};

/// The search for the nearest file looks at this many.
const MOST_SEARCHED: usize = 500;
/// A longer path is no slip of the finger.
const MOST_CHARACTERS: usize = 300;

pub fn advice(policy: &Policy, access: &FileAccess) -> Advice {
    let right = access.operation.right();
    let grants = policy.files.rules().into_iter().flat_map(|files| &files.grants);
    let places: Vec<&Path> = grants.filter(|it| it.rights.contains(&right)).map(|it| it.path.as_path()).collect();
    let (verb, german_verb) = if right == Right::Read { ("read", "lesen") } else { ("change", "ändern") };
    let Some(list) = list(places.iter().map(|place| shown(policy, place))) else {
        return Advice(format!("You may {verb} no file here."), format!("Du darfst hier keine Datei {german_verb}."));
    };
    let (may, darfst) = (format!("You may only {verb}: {list}."), format!("Du darfst nur {german_verb}: {list}."));
    match access.path.as_deref().and_then(|path| meant(policy, path, &access.operation, &places)) {
        Some(meant) => Advice(format!("{may} Did you mean {meant}?"), format!("{darfst} Meintest du {meant}?")),
        None => Advice(may, darfst),
    }
}

fn shown(policy: &Policy, path: &Path) -> String {
    match below(&policy.site.project_root, path) {
        Some(rest) if rest.as_os_str().is_empty() => ".".to_owned(),
        rest => rest.unwrap_or(path).display().to_string(),
    }
}

fn meant(policy: &Policy, asked: &Path, operation: &Operation, places: &[&Path]) -> Option<String> {
    let asked = Some(shown(policy, &normalise(asked)).replace('\\', "/")).filter(|it| it.len() <= MOST_CHARACTERS)?;
    let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let candidates = match operation {
        Operation::Read => files_in(places),
        _ => places.iter().map(|place| if place.is_file() { place.into() } else { place.join(name(&asked)) }).collect(),
    };
    let distance = |one: &str, other: &str| strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase());
    let rank = |file: PathBuf| {
        let text = shown(policy, &file);
        let by_name = distance(&name(&text), &name(&asked));
        (by_name <= name(&text).len().div_ceil(4)).then(|| ((by_name, distance(&text, &asked)), text, file))
    };
    let mut ranked: Vec<_> = candidates.into_iter().filter_map(rank).collect();
    ranked.sort();
    let is_allowed = |file: &Path| {
        policy.decide(&Request::File(FileAccess::new(operation.clone(), file)), look_up::never).is_allowed()
    };
    ranked.into_iter().find(|(.., file)| is_allowed(file)).map(|(_, text, _)| text)
}

/// Those nearest to the top come first. No link is followed.
fn files_in(places: &[&Path]) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), VecDeque::from_iter(places.iter().map(PathBuf::from)));
    while let Some(path) = pending.pop_front() {
        if !path.is_symlink() {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path());
            pending.extend(entries.take(MOST_SEARCHED.saturating_sub(found.len() + pending.len())));
        }
        found.push(path);
    }
    found
}
