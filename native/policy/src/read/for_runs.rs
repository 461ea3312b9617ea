//! The rules with `${run.NAME}` in them, which hold only within a run that gives each name a value.

use std::path::{Component, Path};

use super::endpoint::Address;
use super::values::{expand_with, place};
use crate::rules::commands::{CommandRule, Word};
use crate::rules::files::{DenyRule, Grant, Right};
use crate::rules::network::Use;
use crate::{Policy, Site};

const START: &str = "${run.";

/// Names and their values.
pub type Values = [(String, String)];

/// As they were written.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ForRuns {
    /// A path with no rights is denied.
    pub files: Vec<(String, Vec<Right>)>,
    /// Each command's words.
    pub commands: Vec<Vec<String>>,
    /// An endpoint with no use is denied.
    pub network: Vec<(String, Option<Use>)>,
}

pub(super) fn is_placeholder(text: &str) -> bool {
    text.strip_prefix(START).is_some_and(|rest| rest.len() > 1 && rest.ends_with('}'))
}

pub(super) fn is_in(text: &str) -> bool {
    text.contains(START)
}

/// The value of the placeholder at the start of `text`, and what follows that.
pub(super) fn value_at<'v, 't>(text: &'t str, values: &'v Values) -> Option<(&'v str, &'t str)> {
    let (name, after) = text.strip_prefix(START)?.split_once('}')?;
    values.iter().find(|(known, _)| known == name).map(|(_, value)| (value.as_str(), after))
}

/// Whether each placeholder in `text` has a value. An error unless `fits` holds for each, which is told if it comes first.
fn has_values(text: &str, values: &Values, fits: impl Fn(&str, bool) -> bool) -> Result<bool, String> {
    for (at, _) in text.match_indices(START) {
        match value_at(text.split_at(at).1, values) {
            None | Some(("", _)) => return Ok(false),
            Some((value, _)) if value.contains('\0') || !fits(value, at == 0) => {
                return Err(format!("the value `{value}` does not fit the rule `{text}`"));
            }
            Some(_) => {}
        }
    }
    Ok(true)
}

/// A value within a path cannot lead out of what comes before it.
fn fits_path(value: &str, is_first: bool) -> bool {
    is_first || Path::new(value).components().all(|part| matches!(part, Component::Normal(_)))
}

impl ForRuns {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.commands.is_empty() && self.network.is_empty()
    }

    /// Whether a run can lose a right by them.
    pub fn has_denials(&self) -> bool {
        self.files.iter().any(|(_, rights)| rights.is_empty()) || self.network.iter().any(|(_, it)| it.is_none())
    }
}

impl Policy {
    /// The policy of a run with these values, or why one of them does not fit.
    pub fn with_values(&self, values: &Values) -> Result<Self, String> {
        let (mut policy, site) = (Self { for_runs: ForRuns::default(), ..self.clone() }, &*self.site);
        for (text, rights) in &self.for_runs.files {
            match has_values(text, values, fits_path)?.then(|| place(text, site, values)).zip(policy.files.rules_mut())
            {
                Some((place, files)) if rights.is_empty() => files.deny.push(DenyRule(place)),
                Some((place, files)) => files.grants.push(Grant { place, rights: rights.clone() }),
                None => {}
            }
        }
        for words in &self.for_runs.commands {
            let filled = words.iter().map(|word| has_values(word, values, fits_path)).collect::<Result<Vec<_>, _>>()?;
            if let Some(commands) = policy.commands.rules_mut().filter(|_| !filled.contains(&false)) {
                commands.allow.push(CommandRule(words.iter().map(|text| word(text, site, values)).collect()));
            }
        }
        for (text, opening) in &self.for_runs.network {
            if let Some((address, network)) = address(text, site, values)?.zip(policy.network.rules_mut()) {
                let rules = if opening.is_some() { &mut network.rules } else { &mut network.deny };
                rules.push(address.into_rule(*opening, site));
            }
        }
        Ok(policy)
    }
}

/// A word of a native rule.
pub(super) fn word(text: &str, site: &Site, values: &Values) -> Word {
    match text {
        "*" => Word::AnyOne,
        "**" => Word::Rest,
        _ => Word::SameFile(expand_with(text, site, values).to_string_lossy().into_owned()),
    }
}

fn address(text: &str, site: &Site, values: &Values) -> Result<Option<Address>, String> {
    let is_range = |value: &str| {
        value.rsplit(':').next().is_some_and(|end| end.replace('-', "").parse::<u64>().is_ok() && end.contains('-'))
    };
    let is_one = |value: &str, _| !value.contains(['*', '/']) && !is_range(value);
    let (bare, is_socket) = text.strip_prefix("unix:").map_or((text, false), |path| (path, true));
    if !if is_socket { has_values(bare, values, fits_path)? } else { has_values(bare, values, is_one)? } {
        return Ok(None);
    }
    let filled = expand_with(text, site, values).to_string_lossy().into_owned();
    Address::parse(&filled).map(Some).map_err(|fault| format!("the rule `{text}` cannot have these values: {fault}"))
}
