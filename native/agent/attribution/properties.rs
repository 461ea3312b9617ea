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
use crate::jvmti::{Argument, Env, Error, Field, Global, Object, Result};
use crate::state::{self, agent};

static DEFAULTS: Field = Field::new("java/util/Properties", "defaults");
static BASELINE: OnceLock<Global> = OnceLock::new();

pub fn take_baseline(env: Env<'_>) -> Result<()> {
    let copy = system_properties(env)?.call("clone", "()Ljava/lang/Object;", &[])?.ok_or(Error::Unexpected)?;
    let _ = BASELINE.set(copy.keep()?);
    Ok(())
}

fn system_properties(env: Env<'_>) -> Result<Object<'_>> {
    env.find_class("java/lang/System")?.static_field("props", "Ljava/util/Properties;")?.ok_or(Error::Unexpected)
}

fn baseline(env: Env<'_>) -> Result<&'static HashMap<String, String>> {
    static READ: OnceLock<HashMap<String, String>> = OnceLock::new();
    match READ.get() {
        Some(read) => Ok(read),
        None => read(&BASELINE.get().ok_or(Error::Unexpected)?.get(env)).map(|read| READ.get_or_init(|| read)),
    }
}

fn read(properties: &Object<'_>) -> Result<HashMap<String, String>> {
    let names =
        properties.call("stringPropertyNames", "()Ljava/util/Set;", &[])?.ok_or(Error::Unexpected)?.to_array()?;
    let mut all = HashMap::new();
    for name in names.elements()? {
        let name = name?.ok_or(Error::Unexpected)?;
        if let Some(value) =
            properties.call("getProperty", "(Ljava/lang/String;)Ljava/lang/String;", &[Argument::Object(&name)])?
        {
            all.insert(name.text()?, value.text()?);
        }
    }
    Ok(all)
}

/// Whether `test` holds for the name and value of a property that has changed. Properties of a supervised class could say anything.
pub fn any_changed(env: Env<'_>, test: impl Fn(&str, &str) -> bool) -> Result<bool> {
    if BASELINE.get().is_none() && !state::has_supervised_class() {
        return Ok(false);
    }
    let properties = system_properties(env)?;
    if is_supervised(&properties)? {
        return Ok(true);
    }
    let baseline = baseline(env)?;
    Ok(read(&properties)?.iter().any(|(name, value)| baseline.get(name) != Some(value) && test(name, value)))
}

fn is_supervised(properties: &Object<'_>) -> Result<bool> {
    let mut defaults = DEFAULTS.get(properties)?;
    let mut is_found = classes::author(&properties.class()?)? == Author::Supervised;
    while let Some(further) = defaults.filter(|_| !is_found) {
        is_found = classes::author(&further.class()?)? == Author::Supervised;
        defaults = DEFAULTS.get(&further)?;
    }
    Ok(is_found)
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
    if state::has_supervised_class() {
        Ok(baseline(env)?.iter().any(names_it))
    } else {
        Ok(read(&system_properties(env)?)?.iter().any(names_it))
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
