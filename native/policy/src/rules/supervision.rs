//! Which classes a policy applies to.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::paths::covers;
use crate::rules::locations::Locations;
use crate::{Place, Site};

/// The `supervise` section.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Supervision {
    /// Folders (with the jars in them) and jars.
    pub locations: Vec<Place>,
    /// Whether each match of a location is a sandbox of its own.
    pub is_separate: bool,
    /// Packages, with their subpackages.
    pub packages: Vec<ClassPattern>,
    /// Classes in those locations and packages that are not supervised.
    pub except: Vec<ClassPattern>,
    /// Trusted classes that act on their own authority when supervised code calls them.
    pub privileged: Vec<ClassPattern>,
    /// Real paths of further folders that hold the supervised code's own resources.
    pub resources: Vec<PathBuf>,
    /// With several sandboxes, the locations of them all.
    pub everybody: Arc<Locations>,
    /// Its place in the order in which sandboxes match. None if no location is its own.
    pub rank: Option<usize>,
}

impl Supervision {
    /// The build's main output: what the build tool has named, or what exists of `target/classes` and
    /// `build/classes/*/main`.
    pub fn main_output(site: &Site) -> Vec<PathBuf> {
        if !site.main_output.is_empty() {
            return site.main_output.clone();
        }
        let languages = fs::read_dir(site.project_root.join("build/classes")).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> = languages.map(|language| language.path().join("main")).collect();
        folders.sort();
        folders.insert(0, site.project_root.join("target/classes"));
        folders.into_iter().filter(|folder| folder.is_dir()).map(|folder| site.real_path(folder)).collect()
    }

    /// Whether classes from the folder or jar at this real path are supervised.
    pub fn covers_location(&self, real: &Path) -> bool {
        // Gradle keeps a location's resources in a folder of their own, and a resource can be a class file.
        let is_resource = !self.locations.is_empty() && self.resources.iter().any(|folder| covers(folder, real));
        is_resource || self.locations.iter().any(|place| place.covers(real))
    }

    /// The build's main output, and nothing else.
    pub fn of_main_output(site: &Site) -> Self {
        Self { locations: Self::main_output(site).into_iter().map(Place::from).collect(), ..Self::default() }
    }

    /// Whether it names no code.
    pub fn is_empty(&self) -> bool {
        self.locations.is_empty() && self.packages.is_empty()
    }

    /// Whether the class of this binary name lies in a supervised package.
    pub fn covers_package(&self, class: &str) -> bool {
        self.packages.iter().any(|package| package.matches(class))
    }
}

/// A class with its nested classes, a package with its subpackages or, with a trailing `*`, a raw prefix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClassPattern(String);

/// How a [`ClassPattern`] matches a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Match {
    /// The name alone settles it.
    Named,
    /// The name is that of a nested class. A top-level class can have such a name too.
    Nested,
}

impl ClassPattern {
    /// A pattern from its text. A trailing dot, as in Ares's `restrictedPackage`, means nothing.
    pub fn new(text: &str) -> Self {
        Self(text.strip_suffix('.').unwrap_or(text).to_owned())
    }

    /// The pattern's text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// How the pattern matches the class of this binary name, if it does.
    pub fn find(&self, class: &str) -> Option<Match> {
        if let Some(prefix) = self.0.strip_suffix('*') {
            return class.starts_with(prefix).then_some(Match::Named);
        }
        match class.strip_prefix(&self.0)?.chars().next() {
            None | Some('.') => Some(Match::Named),
            Some('$') => Some(Match::Nested),
            Some(_) => None,
        }
    }

    /// Whether the pattern matches the class of this binary name.
    pub fn matches(&self, class: &str) -> bool {
        self.find(class).is_some()
    }
}

impl Display for ClassPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
