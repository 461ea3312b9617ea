//! The few instances of `ConcurrentHashMap` whose changes the agent hears of.
//!
//! They are in the static fields of a generated class, so that a patch can tell them from all other maps without
//! leaving compiled code. The class is in the map's own package, and so as far from reflection as the map's own fields.

use std::hash::{BuildHasher, RandomState};

use std::sync::{Mutex, OnceLock, PoisonError};

use super::class_file::{ClassFile, STATIC};
use super::member::once;
use super::{Env, Error, Global, Object, Result};

pub(super) const MAP: &str = "java/util/concurrent/ConcurrentHashMap";
pub(super) const METHOD: &str = "has";
const OBJECT: &str = "Ljava/lang/Object;";
/// The first map stays. The others take turns.
const FIELDS: [&str; 4] = ["first", "second", "third", "fourth"];

static WATCHED: OnceLock<WatchedMaps> = OnceLock::new();

pub struct WatchedMaps {
    pub(super) class: String,
    defined: Global,
    /// The fields in the order in which they will be written.
    turns: Mutex<Vec<&'static str>>,
}

impl WatchedMaps {
    /// Defines the class, unless that has been done.
    pub fn define(env: Env<'_>) -> Result<&'static Self> {
        once(&WATCHED, || {
            const PRIVATE: u16 = 0x2;
            let class = format!("java/util/concurrent/AresWatched{:08x}", RandomState::new().hash_one("name") as u32);
            let fields = FIELDS.map(|name| (PRIVATE | STATIC, name, OBJECT, Vec::new()));
            let mut file = ClassFile::with_fields(&class, "java/lang/Object", &fields)?;
            file.add_comparison(METHOD, &FIELDS)?;
            let defined = env.define_boot_class(&class, &file)?;
            // That initialises the class, which its first caller might have no stack for.
            defined.static_field(FIELDS[0], OBJECT)?;
            Ok(Self { class, defined: defined.keep()?, turns: Mutex::new(FIELDS.into()) })
        })
    }

    /// Fails before [`Self::define`].
    pub(super) fn get() -> Result<&'static Self> {
        WATCHED.get().ok_or(Error::Missing("class for watched maps"))
    }

    /// Watches `map`, and keeps it alive, until three others have been added. The very first is watched for ever.
    pub fn add(&self, map: &Object<'_>) -> Result<()> {
        let class = self.defined.get(map.env()).into_class()?;
        let mut turns = self.turns.lock().unwrap_or_else(PoisonError::into_inner);
        let mut chosen = *turns.first().ok_or(Error::Unexpected)?;
        for field in FIELDS {
            if class.static_field(field, OBJECT)?.is_some_and(|held| held.is_same(map)) {
                chosen = field;
            }
        }
        let (class, value) = (class.as_jni_class(), map.as_jni());
        map.env().with(|env| env.set_static_field(&class, (&class, chosen, OBJECT), (&value).into()))?;
        turns.retain(|field| *field != chosen);
        turns.extend((chosen != FIELDS[0]).then_some(chosen));
        Ok(())
    }
}
