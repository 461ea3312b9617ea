//! What a loader searches.

use std::path::PathBuf;

use ares_jvm::{Class, Field, Object, Result, jdk};

use super::Attribution;
use super::code_sources::{self, Location};
use super::tag::Neighbours;
use crate::sandboxes::SandboxId;

pub(super) static PARENT: Field = Field::new("java/lang/ClassLoader", "parent");
static SEARCH_PATHS: [(&str, Field); 2] = [
    ("java/net/URLClassLoader", Field::new("java/net/URLClassLoader", "ucp")),
    ("jdk/internal/loader/BuiltinClassLoader", Field::new("jdk/internal/loader/BuiltinClassLoader", "ucp")),
];
static GIVEN_URLS: Field = Field::new("jdk/internal/loader/URLClassPath", "path");
static BASE_URL: Field = Field::new("jdk/internal/loader/URLClassPath$Loader", "base");

impl Attribution {
    /// Learns the whole class path of a loader and its parents, so that supervised code cannot change any of it.
    pub fn survey_class_path(&self, loader: &Object<'_>) -> Result<()> {
        self.survey(loader)?;
        PARENT.get(loader)?.map_or(Ok(()), |parent| self.survey_class_path(&parent))
    }

    /// The trusted folders and jars that a loader searches.
    pub fn neighbours_in(&self, loader: &Object<'_>) -> Result<Neighbours> {
        let trusted = self.survey(loader)?.into_iter().filter(|location| location.sandbox.is_none());
        Ok(self.trusted_names.number(trusted.map(|location| location.real).collect()))
    }

    /// The sandbox of a loader that was given supervised places only. What their manifests add is supervised too.
    pub(super) fn plugin_of(&self, loader: &Object<'_>) -> Result<Option<SandboxId>> {
        let given = self.given_locations(loader)?;
        let sandboxes: Option<Vec<_>> = given.into_iter().map(|location| location?.sandbox).collect();
        Ok(sandboxes.and_then(|sandboxes| sandboxes.first().copied()))
    }

    /// The sandbox of all that a loader defines, if there is one.
    pub fn sandbox_of_loader(&self, loader: &Object<'_>) -> Result<Option<SandboxId>> {
        if let Some(sandbox) = self.loader_author(loader)?.sandbox() {
            return Ok(Some(sandbox));
        }
        let given: Vec<_> = self.given_locations(loader)?.into_iter().map(|location| location?.sandbox).collect();
        Ok(given.first().copied().flatten().filter(|first| given.iter().all(|it| *it == Some(*first))))
    }

    /// For each URL that a `URLClassLoader` was given, the folder or jar if it names one.
    pub(super) fn given_locations(&self, loader: &Object<'_>) -> Result<Vec<Option<Location>>> {
        let [(class, search_path), _] = &SEARCH_PATHS;
        if !loader.class()?.extends(class)? {
            return Ok(Vec::new());
        }
        let urls = jdk::to_array(&GIVEN_URLS.require(&search_path.require(loader)?)?)?;
        urls.elements()?.map(|url| url?.map_or(Ok(None), |url| self.location_of(&url))).collect()
    }

    /// Adds what a loader searches to the site's class path, with all that manifests add. Surefire's class path is one
    /// such manifest.
    fn survey(&self, loader: &Object<'_>) -> Result<Vec<Location>> {
        if self.plugin_of(loader)?.is_some() || self.loader_author(loader)?.is_supervised() {
            return Ok(Vec::new());
        }
        let locations = self.search_path(loader)?;
        self.agent.site.class_path().extend(&locations.iter().map(|it| it.real.clone()).collect::<Vec<_>>());
        Ok(locations)
    }

    /// The `URLClassPath` of a loader that has one.
    pub fn url_class_path<'e>(&self, loader: &Object<'e>) -> Result<Option<Object<'e>>> {
        for (class, field) in &SEARCH_PATHS {
            if loader.class()?.extends(class)? {
                return field.get(loader);
            }
        }
        Ok(None)
    }

    /// The folder that a class was loaded from. None for a jar's.
    pub fn folder_of(&self, class: &Class<'_>) -> Result<Option<PathBuf>> {
        if code_sources::is_from_folder(class)? { code_sources::place_of(class, &self.agent.site) } else { Ok(None) }
    }

    pub(super) fn search_path(&self, loader: &Object<'_>) -> Result<Vec<Location>> {
        let mut locations = Vec::new();
        if let Some(search_path) = self.url_class_path(loader)? {
            for entry in (0..).map_while(|index| jdk::class_path_entry(&search_path, index).transpose()) {
                locations.extend(self.location_of(&BASE_URL.require(&entry?)?)?);
            }
        }
        Ok(locations)
    }
}
