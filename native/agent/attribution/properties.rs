//! Whether supervised code may have steered trusted code through a system property.
//!
//! Every value that supervised code gives a property is noted, and stays suspect: trusted code may have read it already.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ares_jvm::properties::Properties;
use ares_jvm::{Env, Result};
use ares_policy::paths::covers;
use ares_policy::rules::network::{Endpoint, NetworkAccess};
use ares_policy::{Request, Site};
use percent_encoding::percent_decode_str;

use super::Attribution;
use crate::sync::lock;

/// With more entries than this, or a longer one, any property could say anything.
const MOST_ENTRIES: usize = 4096;
const LONGEST_ENTRY: usize = 16 * 1024;

/// What supervised code has set properties to.
#[derive(Clone)]
pub enum Changes {
    /// Their names and values.
    Known(BTreeSet<(String, String)>),
    /// Any property could say anything.
    Unknown,
}

impl Default for Changes {
    fn default() -> Self {
        Self::Known(BTreeSet::new())
    }
}

impl Changes {
    pub(super) fn add(&mut self, more: Self) {
        let is_short = |(name, value): &(String, String)| name.len() + value.len() <= LONGEST_ENTRY;
        match (&mut *self, more) {
            (Self::Known(all), Self::Known(more))
                if all.len() + more.len() <= MOST_ENTRIES && more.iter().all(is_short) =>
            {
                all.extend(more);
            }
            _ => *self = Self::Unknown,
        }
    }

    pub fn any(&self, test: impl Fn(&str, &str) -> bool) -> bool {
        match self {
            Self::Known(changed) => changed.iter().any(|(name, value)| test(name, value)),
            Self::Unknown => true,
        }
    }

    /// Whether one of them names what `request` is about.
    pub fn name(&self, request: &Request, site: &Site) -> bool {
        let names_file = |file: &Path| self.any(|_, value| paths_in(value, site).iter().any(|it| covers(it, file)));
        match request {
            Request::File(access) => access.real_path().is_none_or(|real| names_file(&real)),
            Request::NativeCode(library) => names_file(&site.real_path(library)),
            Request::Command(command) => {
                self.any(|_, value| command.words.iter().any(|word| is_part(value, word) || is_part(word, value)))
            }
            Request::Network(NetworkAccess::LookUp(name)) => self.any(|_, value| is_part(name, value)),
            Request::Network(NetworkAccess::Endpoint(_, Endpoint::Inet { address, names })) => {
                let port = address.port().to_string();
                let hosts: Vec<String> = names.iter().cloned().chain([address.ip().to_string()]).collect();
                self.any(|_, value| value == port || hosts.iter().any(|host| is_part(host, value)))
            }
            Request::Network(NetworkAccess::Endpoint(_, Endpoint::Unix(path))) => names_file(path),
            _ => false,
        }
    }
}

impl Attribution {
    pub(super) fn keep_first_properties(&self, env: Env<'_>) -> Result<()> {
        let _ = self.first_properties.set(Properties::of_system(env)?.read().unwrap_or_default());
        Ok(())
    }

    pub(super) fn changed_properties(&self) -> Changes {
        lock(&self.changed_properties).clone()
    }

    /// What would change if `new` became the system properties. A supervised class of properties could say anything.
    pub fn changes_in(&self, new: &Properties<'_>) -> Changes {
        let differences = || {
            for layer in new.layers().ok()? {
                self.author(&layer.class().ok()?).ok().filter(|author| !author.is_supervised())?;
            }
            let old = Properties::of_system(new.object().env()).ok()?.read().ok()?;
            Some(new.read().ok()?.into_iter().filter(|(name, value)| old.get(name) != Some(value)).collect())
        };
        differences().map_or(Changes::Unknown, Changes::Known)
    }

    /// Whether a property named this very file before supervised code ran, as `-Djavax.net.ssl.trustStore` does.
    pub(super) fn is_configured(&self, env: Env<'_>, real: &Path) -> Result<bool> {
        let names_it = |(name, value): (&String, &String)| {
            !matches!(name.as_str(), "sun.java.command" | "java.class.path")
                && paths_in(value, &self.agent.site).iter().any(|named| named == real)
        };
        match self.first_properties.get() {
            Some(first) => Ok(first.iter().any(names_it)),
            None => Ok(!self.agent.has_supervised_class() && Properties::of_system(env)?.read()?.iter().any(names_it)),
        }
    }
}

/// Whether `whole` is `part`, or holds it and that is no accident.
fn is_part(part: &str, whole: &str) -> bool {
    !part.is_empty() && (part == whole || (part.len() > 4 && whole.contains(part)))
}

/// The real paths that a property's value could mean: as a path, a URL or a list of them.
fn paths_in(value: &str, site: &Site) -> Vec<PathBuf> {
    let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
    let parts =
        [value, &decoded].into_iter().flat_map(|text| text.split([':', ',', ';', '=', '!', '?', '#']).chain([text]));
    let parts: Vec<&str> = parts
        .flat_map(|part| [part, part.trim(), part.strip_prefix("//localhost").unwrap_or(part)])
        .filter(|part| !part.is_empty())
        .collect();
    parts.into_iter().map(|part| site.real_path(part)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_property_is_suspect_unless_all_changes_are_known() {
        let entry = |name: String| Changes::Known([(name, String::new())].into());
        let after = |changes: Vec<Changes>| {
            let mut all = Changes::default();
            changes.into_iter().for_each(|change| all.add(change));
            ["a", "b"].map(|name| all.any(|changed, _| changed == name))
        };
        assert_eq!(after(vec![entry("a".into())]), [true, false]);
        assert_eq!(after(vec![Changes::Unknown, entry("a".into())]), [true, true]);
        assert_eq!(after(vec![entry("c".repeat(LONGEST_ENTRY + 1))]), [true, true]);
        assert_eq!(after((0..=MOST_ENTRIES).map(|number| entry(number.to_string())).collect()), [true, true]);
    }
}
