//! Whether supervised code may have steered trusted code through a system property.
//!
//! Supervised code can change system properties in many ways, so nothing watches it do so. Instead, the properties
//! are compared with what they were when the first supervised class was loaded.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ares_policy::Request;
use ares_policy::paths::covers;
use ares_policy::rules::network::{Endpoint, NetworkAccess};
use percent_encoding::percent_decode_str;

use super::classes::{self, Author};
use crate::jvmti::{Env, Field, Object, Result};
use crate::state::{self, agent};

static DEFAULTS: Field = Field::new("java/util/Properties", "defaults");
static MAP: Field = Field::new("java/util/Properties", "map");
static TABLE: Field = Field::new("java/util/concurrent/ConcurrentHashMap", "table");
static KEY: Field = Field::new(NODE, "key");
static VALUE: Field = Field::new(NODE, "val");
static NEXT: Field = Field::new(NODE, "next");
const NODE: &str = "java/util/concurrent/ConcurrentHashMap$Node";

static BASELINE: OnceLock<HashMap<String, String>> = OnceLock::new();

pub fn take_baseline(env: Env<'_>) -> Result<()> {
    let _ = BASELINE.set(read(env)?.unwrap_or_default());
    Ok(())
}

/// The system properties, or None if they could say anything: they are of a supervised class, or their table is being
/// rebuilt or has been made to collide. Reading fields is ten times faster than Java code in a JVM that has just started.
fn read(env: Env<'_>) -> Result<Option<HashMap<String, String>>> {
    let mut all = HashMap::new();
    let mut next = env.find_class("java/lang/System")?.static_field("props", "Ljava/util/Properties;")?;
    while let Some(properties) = next {
        if classes::author(&properties.class()?)? == Author::Supervised {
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

/// Whether `test` holds for the name and value of a property that has changed.
pub fn any_changed(env: Env<'_>, test: impl Fn(&str, &str) -> bool) -> Result<bool> {
    let Some(baseline) = BASELINE.get() else { return Ok(state::has_supervised_class()) };
    Ok(read(env)?
        .is_none_or(|now| now.iter().any(|(name, value)| baseline.get(name) != Some(value) && test(name, value))))
}

/// Whether a changed property names what `request` is about.
pub fn is_chosen(env: Env<'_>, request: &Request) -> Result<bool> {
    let names_file = |value: &str, file: &Path| paths_in(value).any(|named| covers(&named, file));
    match request {
        Request::File(access) => {
            access.real_path().map_or(Ok(true), |real| any_changed(env, |_, value| names_file(value, &real)))
        }
        Request::NativeCode(library) => {
            any_changed(env, |_, value| names_file(value, &agent().site.real_path(library)))
        }
        Request::Command(command) => {
            any_changed(env, |_, value| command.words.iter().any(|word| is_part(value, word) || is_part(word, value)))
        }
        Request::Network(NetworkAccess::LookUp(name)) => any_changed(env, |_, value| is_part(name, value)),
        Request::Network(NetworkAccess::Endpoint(_, Endpoint::Inet { address, names })) => {
            let port = address.port().to_string();
            let hosts: Vec<String> = names.iter().cloned().chain([address.ip().to_string()]).collect();
            any_changed(env, |_, value| value == port || hosts.iter().any(|host| is_part(host, value)))
        }
        Request::Network(NetworkAccess::Endpoint(_, Endpoint::Unix(path))) => {
            any_changed(env, |_, value| names_file(value, path))
        }
        _ => Ok(false),
    }
}

/// Whether `whole` is `part`, or holds it and that is no accident.
fn is_part(part: &str, whole: &str) -> bool {
    !part.is_empty() && (part == whole || (part.len() > 4 && whole.contains(part)))
}

/// Whether a property named this very file before supervised code ran, as `-Djavax.net.ssl.trustStore` does.
pub fn is_configured(env: Env<'_>, real: &Path) -> Result<bool> {
    let is_setting = |name: &str| !matches!(name, "sun.java.command" | "java.class.path");
    let names_it = |(name, value): (&String, &String)| is_setting(name) && paths_in(value).any(|named| named == real);
    match BASELINE.get() {
        Some(baseline) => Ok(baseline.iter().any(names_it)),
        None => Ok(!state::has_supervised_class() && read(env)?.iter().flatten().any(names_it)),
    }
}

/// The real paths that a property's value could mean: as a path, a URL or a list of them.
fn paths_in(value: &str) -> impl Iterator<Item = PathBuf> {
    let decoded = percent_decode_str(value).decode_utf8_lossy().into_owned();
    let parts =
        [value, &decoded].into_iter().flat_map(|text| text.split([':', ',', ';', '=', '!', '?', '#']).chain([text]));
    let parts: Vec<&str> = parts
        .flat_map(|part| [part, part.trim(), part.strip_prefix("//localhost").unwrap_or(part)])
        .filter(|part| !part.is_empty())
        .collect();
    parts.into_iter().map(|part| agent().site.real_path(part)).collect::<Vec<_>>().into_iter()
}
