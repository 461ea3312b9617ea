//! Whether supervised code may have steered trusted code through a system property.
//!
//! The properties are compared with what they were when the first supervised class was loaded. If `jvm-settings` has
//! been guarded since the start, only those count that supervised code was seen to set. Otherwise all changes do.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ares_jvm::{Env, Field, Object, Result, jdk};
use ares_policy::paths::covers;
use ares_policy::rules::network::{Endpoint, NetworkAccess};
use ares_policy::{Request, Site};
use percent_encoding::percent_decode_str;

use super::Attribution;

static DEFAULTS: Field = Field::new("java/util/Properties", "defaults");
static MAP: Field = Field::new("java/util/Properties", "map");
static TABLE: Field = Field::new("java/util/concurrent/ConcurrentHashMap", "table");
static KEY: Field = Field::new(NODE, "key");
static VALUE: Field = Field::new(NODE, "val");
static NEXT: Field = Field::new(NODE, "next");
const NODE: &str = "java/util/concurrent/ConcurrentHashMap$Node";

pub(super) type Properties = HashMap<String, String>;

/// The properties that have changed since supervised code began to run.
pub enum Changes {
    /// Their names and new values.
    Known(Vec<(String, String)>),
    /// Any property could say anything.
    Unknown,
}

impl Changes {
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
    /// Says that every change to the properties will be noted, and that no supervised code has run yet.
    pub fn expect_property_changes(&self) {
        self.set_properties.begin();
    }

    pub(super) fn keep_first_properties(&self, env: Env<'_>) -> Result<()> {
        let _ = self.first_properties.set(self.read_properties(env)?.unwrap_or_default());
        Ok(())
    }

    pub(super) fn changed_properties(&self, env: Env<'_>) -> Result<Changes> {
        let Some(first) = self.first_properties.get() else {
            return Ok(if self.agent.has_supervised_class() { Changes::Unknown } else { Changes::Known(Vec::new()) });
        };
        if self.set_properties.is_empty() {
            return Ok(Changes::Known(Vec::new()));
        }
        let is_changed =
            |(name, value): &(String, String)| first.get(name) != Some(value) && self.set_properties.may_hold(name);
        let changed = |now: Properties| now.into_iter().filter(is_changed).collect();
        Ok(self.read_properties(env)?.map(changed).map_or(Changes::Unknown, Changes::Known))
    }

    /// Whether a property named this very file before supervised code ran, as `-Djavax.net.ssl.trustStore` does.
    pub(super) fn is_configured(&self, env: Env<'_>, real: &Path) -> Result<bool> {
        let names_it = |(name, value): (&String, &String)| {
            !matches!(name.as_str(), "sun.java.command" | "java.class.path")
                && paths_in(value, &self.agent.site).iter().any(|named| named == real)
        };
        match self.first_properties.get() {
            Some(first) => Ok(first.iter().any(names_it)),
            None => Ok(!self.agent.has_supervised_class() && self.read_properties(env)?.iter().flatten().any(names_it)),
        }
    }

    /// The system properties, or None if they could say anything: they are of a supervised class, or their table is being
    /// rebuilt or has been made to collide. Reading fields is ten times faster than Java code in a JVM that has just started.
    fn read_properties(&self, env: Env<'_>) -> Result<Option<Properties>> {
        let mut all = HashMap::new();
        let mut next = Some(jdk::system_properties(env)?);
        while let Some(properties) = next {
            if self.author(&properties.class()?)?.is_supervised() {
                return Ok(None);
            }
            let table = TABLE.get(&MAP.require(&properties)?)?;
            for bin in table.iter().map(Object::elements).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
                let mut next = bin?;
                while let Some(node) = next {
                    let (Some(key), Some(value)) = (KEY.get(&node)?, VALUE.get(&node)?) else { return Ok(None) };
                    if let (Ok(key), Ok(value)) = (key.text(), value.text()) {
                        all.entry(key).or_insert(value);
                    }
                    next = NEXT.get(&node)?;
                }
            }
            next = DEFAULTS.get(&properties)?;
        }
        Ok(Some(all))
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
