//! The system properties, and the maps whose changes the agent hears of.
//!
//! A `Properties` keeps its entries in a `ConcurrentHashMap`, which inherits two fields from `AbstractMap` and never uses
//! them. They serve as marks, so that a patch can tell a watched map from all others without leaving compiled code.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::iter;
use std::sync::OnceLock;

use jni::objects::JObject;

use super::class_file::{ClassFile, PUBLIC, STATIC};
use super::jdk::{local, new_string};
use super::member::once;
use super::{Env, Error, Field, Global, Object, Result};

pub(super) const MAP_CLASS: &str = "java/util/concurrent/ConcurrentHashMap";
const MARKED_CLASS: &str = "java/util/AbstractMap";
const NODE: &str = "java/util/concurrent/ConcurrentHashMap$Node";
const PUT: &str = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
const REMOVE: &str = "(Ljava/lang/Object;)Ljava/lang/Object;";

static DEFAULTS: Field = Field::new("java/util/Properties", "defaults");
static MAP: Field = Field::new("java/util/Properties", "map");
static TABLE: Field = Field::new(MAP_CLASS, "table");
static KEY: Field = Field::new(NODE, "key");
static VALUE: Field = Field::new(NODE, "val");
static NEXT: Field = Field::new(NODE, "next");
static WATCH_MARK: Field = Field::new(MARKED_CLASS, "values");
static COPY_MARK: Field = Field::new(MARKED_CLASS, "keySet");

static TEST_CLASS: OnceLock<String> = OnceLock::new();

/// The class, name and descriptor of the static method that says whether a map is watched.
pub(super) fn test() -> Result<(&'static str, &'static str, &'static str)> {
    Ok((TEST_CLASS.get().ok_or(Error::Missing("test for watched maps"))?, TEST.0, TEST.1))
}

const TEST: (&str, &str) = ("isWatched", "(Ljava/util/AbstractMap;)Z");

/// Defines the class with that method, in the package that may read the mark.
pub fn define_test(env: Env<'_>) -> Result<()> {
    const ALOAD_0: u8 = 42;
    const IRETURN: u8 = 172;
    const GETFIELD: u8 = 180;
    const INSTANCEOF: u8 = 193;
    let class = format!("java/util/AresWatched{:08x}", RandomState::new().hash_one("name") as u32);
    let mut file = ClassFile::new(&class)?;
    let (marked, object) = (file.pool.class(MARKED_CLASS)?, file.pool.class("java/lang/Object")?);
    let ([a, b], [c, d]) =
        (file.pool.field(marked, "values", "Ljava/util/Collection;")?.to_be_bytes(), object.to_be_bytes());
    file.add_method(PUBLIC | STATIC, TEST.0, TEST.1, Some(vec![ALOAD_0, GETFIELD, a, b, INSTANCEOF, c, d, IRETURN]))?;
    env.define_boot_class(&class, &file)?;
    // That initialises the class, which its first caller might have no stack for.
    env.find_boot_class(&class)?;
    TEST_CLASS.set(class).map_err(|_| Error::Unexpected)
}

/// Whether `map` is that of a [`Properties::copy_without`].
pub fn is_copy(map: &Object<'_>) -> Result<bool> {
    Ok(COPY_MARK.get(map)?.is_some())
}

/// A `java.util.Properties`.
pub struct Properties<'e>(Object<'e>);

impl<'e> Properties<'e> {
    /// What `System.getProperties()` gives. It runs no Java code.
    pub fn of_system(env: Env<'e>) -> Result<Self> {
        static SYSTEM: OnceLock<Global> = OnceLock::new();
        let system = once(&SYSTEM, || env.find_boot_class("java/lang/System")?.keep())?.get(env).into_class()?;
        system.static_field("props", "Ljava/util/Properties;")?.map(Self).ok_or(Error::Unexpected)
    }

    pub fn of(object: Object<'e>) -> Result<Self> {
        if MAP.is_in(&object) { Ok(Self(object)) } else { Err(Error::Unexpected) }
    }

    pub fn object(&self) -> &Object<'e> {
        &self.0
    }

    pub fn is_copy(&self) -> Result<bool> {
        is_copy(&MAP.require(&self.0)?)
    }

    /// Itself, its defaults, and theirs.
    pub fn layers(&self) -> Result<Vec<Object<'e>>> {
        const MOST: usize = 16;
        let below = |layer: &Result<Object<'e>>| DEFAULTS.get(layer.as_ref().ok()?).transpose();
        let layers = iter::successors(Some(self.0.duplicate()), below).take(MOST + 1).collect::<Result<Vec<_>>>()?;
        if layers.len() > MOST { Err(Error::Unexpected) } else { Ok(layers) }
    }

    /// From now on, each change to one of its layers passes the patches' test. None of them is a copy any more.
    pub fn watch(&self) -> Result<()> {
        for layer in self.layers()? {
            let map = MAP.require(&layer)?;
            if WATCH_MARK.get(&map)?.is_none() || is_copy(&map)? {
                mark(&map, false)?;
            }
        }
        Ok(())
    }

    /// The entries that are text. Fails while a table is being rebuilt, or has been made to collide.
    ///
    /// Reading fields is ten times faster than Java code in a JVM that has just started.
    pub fn read(&self) -> Result<HashMap<String, String>> {
        let mut all = HashMap::new();
        for layer in self.layers()? {
            let Some(table) = TABLE.get(&MAP.require(&layer)?)? else { continue };
            for bin in table.elements()? {
                let mut next = bin?;
                while let Some(node) = next {
                    if let (Ok(key), Ok(value)) = (KEY.require(&node)?.text(), VALUE.require(&node)?.text()) {
                        all.entry(key).or_insert(value);
                    }
                    next = NEXT.get(&node)?;
                }
            }
        }
        Ok(all)
    }

    /// A watched copy in one layer, without the entries of `names` for whose name and value `is_left_out` holds.
    pub fn copy_without<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        is_left_out: impl Fn(&str, &Object<'_>) -> bool,
    ) -> Result<Self> {
        let (env, class) = (self.0.env(), self.0.env().find_boot_class("java/util/Properties")?);
        let copy = local(env, |env| env.new_object(class.as_jni_class(), "()V", &[]))?.ok_or(Error::Unexpected)?;
        for layer in self.layers()?.iter().rev() {
            env.with(|env| {
                env.call_method(copy.as_jni(), "putAll", "(Ljava/util/Map;)V", &[(&layer.as_jni()).into()])
            })?;
        }
        for name in names {
            let key = new_string(env, name)?;
            if super::jdk::value_in(&copy, &key)?.is_some_and(|value| is_left_out(name, &value)) {
                local(env, |env| env.call_method(copy.as_jni(), "remove", REMOVE, &[(&key.as_jni()).into()])?.l())?;
            }
        }
        mark(&MAP.require(&copy)?, true).map(|()| Self(copy))
    }

    /// Puts an entry in or, with no value, takes it out. What that throws stays pending.
    pub fn set(&self, key: &Object<'_>, value: Option<&Object<'_>>) -> Result<()> {
        let (this, key) = (self.0.as_jni(), key.as_jni());
        self.0.env().on_callers_behalf(|env| match value {
            Some(value) => env.call_method(this, "put", PUT, &[(&key).into(), (&value.as_jni()).into()]).map(drop),
            None => env.call_method(this, "remove", REMOVE, &[(&key).into()]).map(drop),
        })
    }

    /// What that throws stays pending.
    pub fn clear(&self) -> Result<()> {
        self.0.env().on_callers_behalf(|env| env.call_method(self.0.as_jni(), "clear", "()V", &[]).map(drop))
    }
}

/// Each field gets what the JDK would keep there: the map's own view.
fn mark(map: &Object<'_>, is_copy: bool) -> Result<()> {
    map.env().with(|env| {
        let map = map.as_jni();
        let values = env.call_method(&map, "values", "()Ljava/util/Collection;", &[])?.l()?;
        let keys =
            if is_copy { env.call_method(&map, "keySet", "()Ljava/util/Set;", &[])?.l()? } else { JObject::null() };
        env.set_field(&map, "keySet", "Ljava/util/Set;", (&keys).into())?;
        env.set_field(&map, "values", "Ljava/util/Collection;", (&values).into())
    })
}
