//! What a loader searches.

use super::places::{self, Location};
use crate::jvmti::{Argument, Field, Object, Result};
use crate::state::agent;

static PARENT: Field = Field::new("java/lang/ClassLoader", "parent");
static SEARCH_PATHS: [(&str, Field); 2] = [
    ("jdk/internal/loader/BuiltinClassLoader", Field::new("jdk/internal/loader/BuiltinClassLoader", "ucp")),
    ("java/net/URLClassLoader", Field::new("java/net/URLClassLoader", "ucp")),
];
static BASE_URL: Field = Field::new("jdk/internal/loader/URLClassPath$Loader", "base");

/// Learns the whole class path of a loader and its parents, so that supervised code cannot change any of it.
pub fn survey_class_path(loader: &Object<'_>) -> Result<()> {
    if !places::is_for_plugins(loader)? {
        survey(loader)?;
    }
    PARENT.get(loader)?.map_or(Ok(()), |parent| survey_class_path(&parent))
}

/// Adds what a loader searches to the site's class path.
pub(super) fn survey(loader: &Object<'_>) -> Result<Vec<Location>> {
    let locations = search_path(loader)?;
    agent().site.class_path().extend(&locations.iter().map(|location| location.real.clone()).collect::<Vec<_>>());
    Ok(locations)
}

/// What a loader searches, with all that manifests add. Surefire's class path is one such manifest.
fn search_path(loader: &Object<'_>) -> Result<Vec<Location>> {
    let mut paths = Vec::new();
    for (class, field) in &SEARCH_PATHS {
        let Some(search_path) = loader.class()?.extends(class)?.then(|| field.get(loader)).transpose()?.flatten()
        else {
            continue;
        };
        for index in 0.. {
            let Some(entry) = search_path.call(
                "getLoader",
                "(I)Ljdk/internal/loader/URLClassPath$Loader;",
                &[Argument::Int(index)],
            )?
            else {
                break;
            };
            paths.extend(Location::of(&BASE_URL.require(&entry)?)?);
        }
    }
    Ok(paths)
}
