//! The entries of `sandboxes` and `libraries`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::rules::Rules;
use super::{Amount, Timeout, with_rules};
use crate::read::error::Fault;
use crate::read::tree::{Node, Value};
use crate::read::values::{LocationText, Pattern, patterns, place};
use crate::roles::{Part, Role};
use crate::rules::supervision::Supervision;
use crate::rules::threads::Limit;
use crate::{DEFAULT_SANDBOX, Library, Policy, Site};

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct SandboxHead {
    /// Folders (with the jars in them) and jars whose classes belong to it. `*` is any part of a name, and `**` any folders.
    locations: Vec<LocationText>,
    /// Packages whose classes belong to it, with their subpackages.
    packages: Vec<Pattern>,
    /// Classes there that are not supervised.
    except: Vec<Pattern>,
    /// Whether each match of a location is a sandbox of its own, named NAME/FILE.
    separate: bool,
    /// How much memory its code may keep alive, such as 256MB. Past that it is stopped. With unlimited it is only measured.
    memory: Option<Amount>,
    /// The processor time that each of its runs may use, such as 30s, or unlimited.
    cpu: Option<Timeout>,
    /// How long each of its runs may take, such as 5m, or unlimited.
    timeout: Option<Timeout>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct LibraryHead {
    /// The library's packages or classes.
    packages: Vec<Pattern>,
    /// What its parts are to the agent. A change takes a restart.
    #[serde(default)]
    roles: BTreeMap<Role, Vec<String>>,
}

pub fn sandboxes(node: &Node, site: &Arc<Site>) -> Result<Vec<Policy>, Fault> {
    if !matches!(node.value, Value::Map(_) | Value::Null(_)) {
        return Err(Fault::new("expected each sandbox under its name")
            .help("write `kafka:`, and its keys below that")
            .at(node));
    }
    node.entries().iter().map(|(name, entry)| sandbox(name, entry, site)).collect()
}

fn sandbox(name: &Node, entry: &Node, site: &Arc<Site>) -> Result<Policy, Fault> {
    let text = name.text();
    if text == DEFAULT_SANDBOX {
        return Err(Fault::new("the sandbox `default` is the top level of the policy")
            .help("choose another name")
            .at(name));
    }
    if text.is_empty() || !text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
        return Err(Fault::new(format!("`{text}` is not the name of a sandbox"))
            .help("use letters, digits, `-`, `_` and `.`")
            .at(name));
    }
    let (head, rules): (SandboxHead, Rules) = with_rules(entry, &[]).map_err(|fault| {
        let is_key = super::keys_with_rules::<SandboxHead>().contains(&text);
        if is_key { fault.help("put the sandbox's name above its keys") } else { fault }
    })?;
    if head.separate && (head.locations.is_empty() || !head.packages.is_empty()) {
        return Err(Fault::new("`separate` needs `locations`, and takes no `packages`").at(entry));
    }
    let supervision = Supervision {
        locations: head.locations.iter().map(|text| place(&text.0, site, &[])).collect(),
        is_separate: head.separate,
        packages: patterns(head.packages),
        except: patterns(head.except),
        ..Supervision::default()
    };
    Ok(Policy {
        name: text.to_owned(),
        memory: head.memory.map(|amount| amount.0),
        cpu: head.cpu.map(|time| time.0),
        timeout: head.timeout.map(|time| time.0),
        ..rules.into_policy(site, supervision, Policy::of_silent_sandbox)
    })
}

pub fn libraries(node: &Node, site: &Arc<Site>) -> Result<Vec<Library>, Fault> {
    let entries = match &node.value {
        Value::Null(_) => &[],
        Value::List(entries) => entries.as_slice(),
        _ => std::slice::from_ref(node),
    };
    entries.iter().map(|entry| library(entry, site).map_err(|fault| fault.at(entry))).collect()
}

fn library(entry: &Node, site: &Arc<Site>) -> Result<Library, Fault> {
    let (head, rules): (LibraryHead, Rules) = with_rules(entry, &[])?;
    let rules = rules.into_policy(site, Supervision::default(), Policy::denying);
    if head.packages.is_empty() {
        return Err(Fault::new("the entry names no package"));
    }
    if rules.threads.rules().is_some_and(|threads| threads.limit != Limit::Alive(0)) {
        return Err(
            Fault::new("a library's threads are the host's, and are not counted").help("write `threads: allow`")
        );
    }
    if !rules.for_runs.is_empty() || rules.apis.is_guarded() || rules.harmless != Default::default() {
        return Err(Fault::new("a library can have no `apis`, no `harmless` and no `${run.NAME}`"));
    }
    let packages = patterns(head.packages);
    // No sandbox has such a name, so none shares the library's temporary files.
    let name = packages.iter().fold(String::from("the library"), |name, package| format!("{name} {package}"));
    let parts = head.roles.iter().flat_map(|(role, names)| names.iter().map(|name| Part::parse(*role, name)));
    let parts = parts.collect::<Result<_, _>>().map_err(Fault::new)?;
    Ok(Library { packages, parts, rules: Policy { name, ..rules } })
}
