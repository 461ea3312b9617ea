//! This project's own format. The comments on the types are the JSON Schema's descriptions.

mod apis;
mod command_rules;
mod confine;
mod environment;
mod jvm_settings;
mod limits;
mod rules;
mod sandboxes;
#[cfg(test)]
mod schema;
mod switch;

use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::rules::Rules;
use super::bind::keys_of;
use super::error::Fault;
use super::tree::{Node, Value};
use super::values::{LocationText, Pattern, Version, checked, patterns, place};
use crate::rules::supervision::Supervision;
use crate::{Policy, Site, Size, TimeLimit};

const SANDBOXES: &str = "sandboxes";
const LIBRARIES: &str = "libraries";

/// What supervised code may do. What is left out is denied.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(title = "ares policy"))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Head {
    /// The format's version.
    #[serde(rename = "version")]
    _version: Option<Version>,
    /// Whom the policy applies to. Without locations or packages, that is the build's main output.
    supervise: SuperviseSection,
    /// Folders and jars of the host's own code, beyond what the JVM was started with. All other code is in the sandbox unknown.
    trusted: Vec<LocationText>,
    /// The time limit of each test, such as 30s or 500ms, or unlimited. 10s if left out. The JUnit extension enforces it.
    timeout: Option<Timeout>,
    /// The processor time that each test may use, such as 2s, or unlimited. With it, timeout is at least ten times as long if left out.
    cpu: Option<Timeout>,
    /// How much of each test's stdout and stderr is kept, such as 64KB, or unlimited. The JUnit extension keeps 1MB if left out.
    output: Option<Amount>,
    /// How much memory a test's supervised code may keep alive, such as 256MB, or unlimited. The JUnit extension enforces it.
    memory: Option<Amount>,
    /// Whether a test fails if an exception ends a thread that supervised code started. Ignored if left out.
    uncaught_exceptions: Option<Uncaught>,
}

#[derive(PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Uncaught {
    Fail,
    Ignore,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct SuperviseSection {
    /// Folders (with the jars in them) and jars whose classes are supervised. `*` is any part of a name, and `**` any folders.
    locations: Vec<LocationText>,
    /// Packages whose classes are supervised, with their subpackages.
    packages: Vec<Pattern>,
    /// Classes there that are not supervised. They do not excuse a supervised caller.
    except: Vec<Pattern>,
    /// Trusted classes that act on their own authority when supervised code calls them.
    privileged: Vec<Pattern>,
}

checked!(Timeout(TimeLimit), limits::timeout);
checked!(Amount(Size), limits::amount);

/// Those of the top level.
pub(super) fn keys() -> Vec<&'static str> {
    [&keys_with_rules::<Head>()[..], &[SANDBOXES, LIBRARIES]].concat()
}

fn keys_with_rules<H: DeserializeOwned>() -> Vec<&'static str> {
    [keys_of::<H>(), keys_of::<Rules>()].concat()
}

/// Reads a map that has the keys of `H` beside those of the rules. It leaves the `further` ones unread.
fn with_rules<H: DeserializeOwned>(node: &Node, further: &[&'static str]) -> Result<(H, Rules), Fault> {
    let known = [&keys_with_rules::<H>(), further].concat();
    if let Some((key, _)) = node.entries().iter().find(|(key, _)| !known.contains(&key.text())) {
        return Err(String::deserialize(key)
            .err()
            .unwrap_or_else(|| Fault::unknown("key", key.text(), &known))
            .at(key));
    }
    if matches!(node.value, Value::Text(_) | Value::List(_)) {
        return Err(node.not_a_map(&known).at(node));
    }
    let part = |keys: &[&str]| {
        let entries = node.entries().iter().filter(|(key, _)| keys.contains(&key.text())).cloned();
        Node { span: node.span.clone(), value: Value::Map(entries.collect()) }
    };
    Ok((H::deserialize(&part(keys_of::<H>()))?, Rules::deserialize(&part(keys_of::<Rules>()))?))
}

pub(super) fn read(root: &Node, site: Arc<Site>) -> Result<Policy, Fault> {
    let (head, rules): (Head, Rules) = with_rules(root, &[SANDBOXES, LIBRARIES])?;
    let under = |wanted: &str| root.entries().iter().find(|(key, _)| key.text() == wanted).map(|(_, node)| node);
    let named = under(SANDBOXES).map_or(Ok(Vec::new()), |node| sandboxes::sandboxes(node, &site))?;
    let supervision = head.supervise.into_rules(&site, named.is_empty());
    Ok(Policy {
        named,
        libraries: under(LIBRARIES).map_or(Ok(Vec::new()), |node| sandboxes::libraries(node, &site))?,
        trusted: head.trusted.iter().map(|text| place(&text.0, &site, &[])).collect(),
        timeout: head.timeout.map(|timeout| timeout.0),
        cpu: head.cpu.map(|time| time.0),
        output: head.output.map(|amount| amount.0),
        memory: head.memory.map(|amount| amount.0),
        fails_on_uncaught: head.uncaught_exceptions.map(|it| it == Uncaught::Fail),
        ..rules.into_policy(&site, supervision, Policy::silent)
    })
}

impl SuperviseSection {
    fn into_rules(self, site: &Site, is_only_sandbox: bool) -> Supervision {
        let locations = match self.locations.is_empty() && self.packages.is_empty() && is_only_sandbox {
            true => Supervision::of_main_output(site).locations,
            false => self.locations.iter().map(|text| place(&text.0, site, &[])).collect(),
        };
        Supervision {
            locations,
            packages: patterns(self.packages),
            except: patterns(self.except),
            privileged: patterns(self.privileged),
            ..Supervision::default()
        }
    }
}
