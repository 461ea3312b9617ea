//! Whose code lies where, among all sandboxes of a policy.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::paths::{below, covers};
use crate::rules::supervision::Supervision;
use crate::{Place, Site};

/// The locations of all sandboxes, by the folder in which each starts. A look-up costs the same however many there are.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Locations(FxHashMap<Vec<u8>, Vec<(usize, Place)>>);

impl Locations {
    /// Takes the sandboxes in the order in which they match.
    pub fn of<'s>(sandboxes: impl Iterator<Item = &'s Supervision>) -> Self {
        let mut all = Self::default();
        for (rank, supervision) in sandboxes.enumerate() {
            for place in &supervision.locations {
                all.0.entry(place.path.as_os_str().as_encoded_bytes().into()).or_default().push((rank, place.clone()));
            }
        }
        all
    }

    /// The first location that covers this real path, with the rank of its sandbox.
    pub fn first_over(&self, real: &Path) -> Option<&(usize, Place)> {
        let bytes = real.as_os_str().as_encoded_bytes();
        let ends = (1..=bytes.len()).filter(|end| *end == 1 || bytes.get(*end).is_none_or(|byte| *byte == b'/'));
        let around = ends.take_while(|_| !self.0.is_empty()).filter_map(|end| self.0.get(bytes.get(..end)?));
        around.filter_map(|places| places.iter().find(|(_, place)| place.covers(real))).min_by_key(|(rank, _)| *rank)
    }

    /// Each, with the rank of its sandbox.
    pub fn iter(&self) -> impl Iterator<Item = &(usize, Place)> {
        self.0.values().flatten()
    }

    /// Whether moving what is at this real path could move a location.
    pub fn has_any_in(&self, real: &Path) -> bool {
        self.0.values().flatten().any(|(_, place)| place.may_lie_in(real))
    }
}

/// Finds the location that a folder or jar belongs to at this moment, whichever links lead to it.
pub struct Finder<'a> {
    site: &'a Site,
    real: &'a Path,
    /// For each folder that has been looked at: where it leads now, and the links in it that lead to [`Self::real`].
    folders: HashMap<PathBuf, (PathBuf, Vec<PathBuf>)>,
    /// The spelled path, with more and more of its links followed.
    ways: Vec<PathBuf>,
}

impl<'a> Finder<'a> {
    /// For a folder or jar that a loader has been given as `spelled`.
    pub fn new(site: &'a Site, spelled: &Path, real: &'a Path) -> Self {
        let starts = spelled.ancestors().take_while(|start| spelled != real && !start.ends_with(".."));
        let way = |start: &Path| {
            Some(site.real_path(start).components().chain(below(start, spelled)?.components()).collect())
        };
        Self { site, real, folders: HashMap::new(), ways: starts.filter_map(way).collect() }
    }

    /// The file or folder that a location of `supervision` matches, and that is or holds ours.
    pub fn find(&mut self, supervision: &Supervision) -> Option<PathBuf> {
        let mut in_resources = supervision.resources.iter().filter(|_| !supervision.locations.is_empty());
        let resources = in_resources.find(|folder| covers(folder, self.real)).cloned();
        supervision.locations.iter().find_map(|place| self.match_of(place)).or(resources)
    }

    fn match_of(&mut self, place: &Place) -> Option<PathBuf> {
        let (site, real) = (self.site, self.real);
        let (now, links) = self.folders.entry(place.spelled.clone()).or_insert_with(|| {
            let now = site.real_path(&place.spelled);
            let entries = fs::read_dir(&now).into_iter().flatten().flatten();
            let links = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_symlink())).map(|it| it.path());
            let links = links.filter(|link| site.real_path(link) == real).collect();
            (now, links)
        });
        let mut paths = [real].into_iter().chain(self.ways.iter().chain(&*links).map(PathBuf::as_path));
        paths.find_map(|path| place.match_in(&place.path, path).or_else(|| place.match_in(now, path)))
    }
}
