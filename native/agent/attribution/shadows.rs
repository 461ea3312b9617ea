//! Keeps a supervised class from being defined where the same loader has a trusted one of its name.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use ares_policy::message::printable;
use rawzip::{RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::classes::{self, Author};
use super::maker;
use super::places::{self, Location};
use crate::hooks::{Call, Hook, Outcome, Stop, gate};
use crate::jvmti::{Argument, Field, Object, Result};
use crate::state::Topic::{Always, Ownership};
use crate::state::{agent, lock};
use crate::{bridge, log};

#[rustfmt::skip]
pub const HOOKS: &[Hook] = &[
    gate(Always, "java/lang/ClassLoader", "defineClass1(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)", refuse_shadow),
    gate(Always, "java/lang/ClassLoader", "defineClass2(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)", refuse_shadow),
    gate(Ownership, "java/lang/ClassLoader", "defineClass0(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)", define_through_lookup),
];

/// Among the flags of `defineClass0`. Nobody can find such a class by its name.
const HIDDEN: i32 = 0x2;

static PARENT: Field = Field::new("java/lang/ClassLoader", "parent");
static SEARCH_PATHS: [(&str, Field); 2] = [
    ("jdk/internal/loader/BuiltinClassLoader", Field::new("jdk/internal/loader/BuiltinClassLoader", "ucp")),
    ("java/net/URLClassLoader", Field::new("java/net/URLClassLoader", "ucp")),
];
static BASE_URL: Field = Field::new("jdk/internal/loader/URLClassPath$Loader", "base");

/// Every different list of trusted entries. Loaders with equal lists share one, and none is referred to.
static LISTS: Mutex<Vec<Arc<[Entry]>>> = Mutex::new(Vec::new());
static REPORTED: Mutex<Vec<String>> = Mutex::new(Vec::new());
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// The trusted entries of a loader's search path, as their place in [`LISTS`] counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Neighbours(pub u32);

impl Neighbours {
    pub const NONE: Self = Self(0);

    fn entries(self) -> Option<Arc<[Entry]>> {
        let index = (self.0 as usize).checked_sub(1)?;
        lock(&LISTS).get(index).cloned()
    }
}

/// A trusted folder or jar.
struct Entry {
    path: PathBuf,
    /// For a jar, the sorted hashes of its files' names. Asking the loader would cost as much as loading the class.
    index: OnceLock<Option<Vec<u64>>>,
}

impl Entry {
    fn has(&self, file: &str) -> bool {
        match self.index.get_or_init(|| index_jar(&self.path)) {
            Some(index) => index.binary_search(&HASHER.hash_one(file.as_bytes())).is_ok(),
            None => self.path.join(file).is_file(),
        }
    }
}

fn index_jar(path: &Path) -> Option<Vec<u64>> {
    let mut index = Vec::new();
    names_in_jar(path, |name| index.push(HASHER.hash_one(name)))?;
    index.sort_unstable();
    Some(index)
}

/// Shows `visit` the name of each file in a jar, as a class loader would ask for it. None if there is no such jar.
pub fn names_in_jar(path: &Path, mut visit: impl FnMut(&[u8])) -> Option<()> {
    let file = File::open(path).ok().filter(|_| path.is_file())?;
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(file, &mut buffer).ok()?;
    let mut entries = archive.entries(&mut buffer);
    while let Ok(Some(entry)) = entries.next_entry() {
        let path = entry.file_path();
        let name: &[u8] = path.as_ref();
        let versioned =
            name.strip_prefix(b"META-INF/versions/").and_then(|rest| rest.splitn(2, |byte| *byte == b'/').nth(1));
        visit(versioned.unwrap_or(name));
    }
    Some(())
}

pub fn neighbours(loader: &Object<'_>) -> Result<Neighbours> {
    if places::is_for_plugins(loader)? {
        return Ok(Neighbours::NONE);
    }
    let trusted = survey(loader)?.into_iter().filter(|location| !location.is_supervised);
    let paths: Vec<PathBuf> = trusted.map(|location| location.real).collect();
    if paths.is_empty() {
        return Ok(Neighbours::NONE);
    }
    let mut lists = lock(&LISTS);
    let index = lists.iter().position(|list| list.iter().map(|entry| &entry.path).eq(&paths)).unwrap_or(lists.len());
    if index == lists.len() {
        lists.push(paths.into_iter().map(|path| Entry { path, index: OnceLock::new() }).collect());
    }
    Ok(Neighbours(u32::try_from(index + 1).unwrap_or(0)))
}

/// Learns the whole class path of a loader and its parents, so that supervised code cannot change any of it.
pub fn survey_class_path(loader: &Object<'_>) -> Result<()> {
    if !places::is_for_plugins(loader)? {
        survey(loader)?;
    }
    PARENT.get(loader)?.map_or(Ok(()), |parent| survey_class_path(&parent))
}

/// Adds what a loader searches to the site's class path.
fn survey(loader: &Object<'_>) -> Result<Vec<Location>> {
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

fn refuse_shadow(call: &Call<'_>) -> Outcome {
    refuse(call, shadowed(call))
}

/// The name of a class that is about to be defined, and the trusted entry that has it too.
type Clash = (String, PathBuf);

fn refuse(call: &Call<'_>, clash: Result<Option<Clash>>) -> Outcome {
    // A class that could not be compared is not defined, whoever asks for it.
    let Some((name, trusted)) = clash.map_err(|_| Stop::Thrown)? else { return Ok(()) };
    let message = printable(&format!(
        "Ares Security Error (Reason: Student-Code; Stage: Execution): the supervised class {name} shadows the trusted class of that name in {}, \
         and was not loaded. Rename or remove it.",
        trusted.display()
    ));
    let mut reported = lock(&REPORTED);
    if !reported.contains(&name) {
        reported.push(name);
        log::warn(&message);
    }
    drop(reported);
    bridge::note_refusal(call.env, &message);
    call.env.throw_security_exception(&message);
    Err(Stop::Thrown)
}

/// The clash of a class that a loader has found in a supervised place.
fn shadowed(call: &Call<'_>) -> Result<Option<Clash>> {
    let Some(loader) = trusted_loader(call)? else { return Ok(None) };
    let neighbours = places::of_domain(call.optional(5)?.as_ref(), &loader)?.neighbours;
    if neighbours == Neighbours::NONE {
        return Ok(None);
    }
    let name = call.optional(1)?.map(|name| name.text()).transpose()?;
    Ok(name.and_then(|name| clash(neighbours, &name)))
}

/// With `Lookup.defineClass`, supervised code could take a name before the loader has looked for it.
fn define_through_lookup(call: &Call<'_>) -> Outcome {
    if call.int(8)? & HIDDEN != 0 {
        return Ok(());
    }
    let Some(loader) = trusted_loader(call)? else { return Ok(()) };
    if maker(&call.stack)?.is_none() {
        return Ok(());
    }
    let (native, name) = (call.native()?, call.object(2)?.text()?.replace('/', "."));
    refuse(call, neighbours(&loader).map(|neighbours| clash(neighbours, &name)))?;
    classes::define_as_supervised(name, || {
        native.proceed();
    });
    Ok(())
}

fn trusted_loader<'e>(call: &Call<'e>) -> Result<Option<Object<'e>>> {
    let Some(loader) = call.optional(0)? else { return Ok(None) };
    Ok((classes::loader_author(&loader)? == Author::Trusted).then_some(loader))
}

fn clash(neighbours: Neighbours, name: &str) -> Option<Clash> {
    if name.ends_with("package-info") || name.ends_with("module-info") {
        return None;
    }
    let file = name.replace('.', "/") + ".class";
    neighbours.entries()?.iter().find(|entry| entry.has(&file)).map(|entry| (name.to_owned(), entry.path.clone()))
}
