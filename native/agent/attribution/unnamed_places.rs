//! Whose the code is that comes from a place which no sandbox's location names. What is not known is not trusted.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ares_jvm::{Object, Result, Weak, jdk, vm};
use ares_policy::Place;
use ares_policy::paths::covers;
use ares_policy::roles::Role;

use super::class_path::PARENT;
use super::code_sources::Location;
use super::{Attribution, Author};
use crate::sandboxes::SandboxId;
use crate::sync::lock;
use crate::watch::Condition::TestRunner;

const BUILT_IN_LOADER: &str = "jdk/internal/loader/BuiltinClassLoader";

/// That of `java Main.java`.
const SOURCE_LOADER: &str = "com/sun/tools/javac/launcher/";

/// Where an unpacked application has its jars, if it is on the class path.
const UNPACKED: [&str; 2] = ["BOOT-INF", "WEB-INF"];

/// The trusted loaders that have defined a sandbox's classes.
#[derive(Default)]
pub(super) struct Loaders(Mutex<Vec<(Weak, SandboxId)>>);

impl Loaders {
    pub fn note(&self, loader: &Object<'_>, sandbox: SandboxId) -> Result<()> {
        if !self.sandboxes_of(loader).contains(&sandbox) {
            let mut all = lock(&self.0);
            all.retain(|(known, _)| known.upgrade(loader.env()).is_some());
            all.push((loader.downgrade()?, sandbox));
        }
        Ok(())
    }

    fn sandboxes_of(&self, loader: &Object<'_>) -> BTreeSet<SandboxId> {
        let is_it = |known: &Weak| known.upgrade(loader.env()).is_some_and(|it| it.is_same(loader));
        lock(&self.0).iter().filter(|(known, _)| is_it(known)).map(|(_, sandbox)| *sandbox).collect()
    }
}

fn only<T>(all: BTreeSet<T>) -> Option<T> {
    (all.len() == 1).then(|| all.into_iter().next())?
}

impl Attribution {
    /// `real` is None for a URL that names no file.
    pub(super) fn author_elsewhere(&self, real: Option<&Path>, loader: &Object<'_>) -> Result<Author> {
        let writer = real.filter(|_| self.agent.has_supervised_class()).and_then(|it| (self.writer_of)(self.agent, it));
        // Supervised code could have put it there, or a plugin's manifest names it.
        if let Some(sandbox) = writer.map_or_else(|| self.plugin_of(loader), |writer| Ok(Some(writer)))? {
            return Ok(Author::Supervised(sandbox));
        }
        let is_under_tests = || Ok(self.agent.watch.holds(TestRunner) && !self.descends_from_sandbox(loader)?);
        if self.is_hosts(real, loader)? || is_under_tests()? {
            self.agent.site.class_path().extend(real.map(Path::to_owned).as_slice());
            return Ok(Author::Trusted);
        }
        let sandbox = self.sandbox_by_lineage(loader)?.or_else(|| only(self.originals_of(real?)));
        let sandbox = sandbox.unwrap_or_else(|| self.agent.sandboxes.for_unknown_code(&self.agent.watch));
        if let Some(real) =
            real.filter(|real| self.further_place(loader.env(), sandbox, || Some(real.to_path_buf())).is_none())
        {
            self.note_further_place(loader, sandbox, self.copy_around(real, sandbox).unwrap_or(real).to_owned())?;
        }
        Ok(Author::Supervised(sandbox))
    }

    /// Whether the JVM was started with it, or the policy trusts it.
    fn is_hosts(&self, real: Option<&Path>, loader: &Object<'_>) -> Result<bool> {
        let class = loader.class()?;
        let name = class.internal_name()?;
        if class.extends(BUILT_IN_LOADER)? || name.starts_with(SOURCE_LOADER) {
            return Ok(true);
        }
        let Some(real) = real else {
            // An agent keeps its loader on the boot class path, and its classes behind a protocol of its own.
            return Ok(
                class.loader()?.is_none() && !["java/", "javax/", "jdk/", "sun/"].iter().any(|it| name.starts_with(it))
            );
        };
        let is_generated = self.agent.roles.with(Role::GeneratedLocation).any(|part| real == Path::new(&part.name));
        let is_trusted = self.agent.sandboxes.with(SandboxId::DEFAULT, |top| {
            top.starting_policy.trusted.iter().any(|place| place.followed().covers(real))
        });
        let holds = |entry: &PathBuf| {
            entry == real
                || (covers(entry, real) && entry.is_file())
                || UNPACKED.iter().any(|it| covers(&entry.join(it), real))
        };
        Ok(is_generated
            || is_trusted == Some(true)
            || covers(&self.agent.site.java_home, real)
            || self.started_with(loader)?.iter().any(holds))
    }

    /// The class path as it is now, with all that manifests and agents have added, and the modules.
    fn started_with(&self, any: &Object<'_>) -> Result<Vec<PathBuf>> {
        let modules = vm::property(c"jdk.module.path").unwrap_or_default();
        let modules = std::env::split_paths(&modules)
            .filter(|it| !it.as_os_str().is_empty())
            .map(|it| self.agent.site.real_path(it));
        let modules = modules
            .flat_map(|it| fs::read_dir(&it).into_iter().flatten().flatten().map(|entry| entry.path()).chain([it]));
        Ok(self.search_path(&jdk::system_loader(any.env())?)?.into_iter().map(|it| it.real).chain(modules).collect())
    }

    fn descends_from_sandbox(&self, loader: &Object<'_>) -> Result<bool> {
        let Some(parent) = PARENT.get(loader)? else { return Ok(false) };
        Ok(self.sandbox_of_loader(&parent)?.is_some() || self.descends_from_sandbox(&parent)?)
    }

    /// The one sandbox that has code in the loader or, failing that, in the nearest of its ancestors.
    fn sandbox_by_lineage(&self, loader: &Object<'_>) -> Result<Option<SandboxId>> {
        if loader.class()?.extends(BUILT_IN_LOADER)? {
            return Ok(None);
        }
        let places = self.told_locations(loader)?;
        let mut sandboxes = self.loaders.sandboxes_of(loader);
        sandboxes.extend(places.iter().filter_map(|place| place.sandbox));
        if sandboxes.is_empty() {
            // Two applications may have the same library, but not all else too.
            let filled =
                places.iter().filter(|place| fs::read_dir(&place.real).map_or(true, |mut it| it.next().is_some()));
            let originals = filled.map(|place| self.originals_of(&place.real)).filter(|it| !it.is_empty());
            sandboxes = originals.reduce(|all, more| &all & &more).unwrap_or_default();
        }
        match PARENT.get(loader)? {
            Some(parent) if sandboxes.is_empty() => self.sandbox_by_lineage(&parent),
            _ => Ok(only(sandboxes)),
        }
    }

    /// What a trusted `URLClassLoader` says that it searches. A server's keeps the list by itself.
    fn told_locations(&self, loader: &Object<'_>) -> Result<Vec<Location>> {
        let class = loader.class()?;
        if !class.extends("java/net/URLClassLoader")? || self.author(&class)?.is_supervised() {
            return Ok(Vec::new());
        }
        let urls = jdk::urls_of(loader)?;
        urls.elements()?
            .filter_map(|url| url.and_then(|url| url.map_or(Ok(None), |url| self.location_of(&url))).transpose())
            .collect()
    }

    /// The folder around `real` that is a copy of a whole application of the sandbox's, with its pages.
    fn copy_around<'r>(&self, real: &'r Path, sandbox: SandboxId) -> Option<&'r Path> {
        let sandboxes = &self.agent.sandboxes;
        let matches =
            || sandboxes.with(sandbox, |it| it.supervision().locations.iter().flat_map(Place::matches).collect());
        let originals: Vec<PathBuf> =
            sandboxes.own_place(sandbox).map(|own| vec![own.to_path_buf()]).or_else(matches)?;
        real.ancestors().find(|folder| originals.iter().any(|original| is_same(original, folder)))
    }

    /// The sandboxes that have the same folder or jar, of which this is then a copy.
    fn originals_of(&self, copy: &Path) -> BTreeSet<SandboxId> {
        let (site, sandboxes) = (&self.agent.site, &self.agent.sandboxes);
        let table = sandboxes.all();
        let matches =
            table.iter().flat_map(|sandbox| &sandbox.supervision().locations).flat_map(|place| place.matches());
        let ends = || copy.ancestors().filter_map(|start| copy.strip_prefix(start).ok());
        let candidates = matches
            .flat_map(|found| ends().map(move |end| found.components().chain(end.components()).collect::<PathBuf>()));
        let originals = candidates.filter(|original| is_same(original, copy));
        originals.filter_map(|original| Some(sandboxes.locate(site, &original, &original)?.0)).collect()
    }
}

/// Whether two files have the same bytes, or two folders the same files. No link is followed.
fn is_same(one: &Path, other: &Path) -> bool {
    let names =
        |folder| fs::read_dir(folder).map(|all| all.flatten().map(|it| it.file_name()).collect::<BTreeSet<_>>()).ok();
    match (one.symlink_metadata(), other.symlink_metadata()) {
        (Ok(first), Ok(second)) if first.is_dir() && second.is_dir() => {
            let inside = names(one).filter(|inside| Some(inside) == names(other).as_ref());
            inside.is_some_and(|inside| inside.iter().all(|name| is_same(&one.join(name), &other.join(name))))
        }
        (Ok(first), Ok(second)) if first.is_file() && second.is_file() && first.len() == second.len() => {
            fs::read(one).is_ok_and(|bytes| fs::read(other).is_ok_and(|others| bytes == others))
        }
        _ => false,
    }
}
