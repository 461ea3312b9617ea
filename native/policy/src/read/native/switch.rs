//! `allow` and `deny`, alone or in the place of a section.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use crate::read::bind::keys_of;
use crate::read::error::Fault;
use crate::{Permission, Section};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Switch {
    Allow,
    Deny,
}

impl From<Switch> for Permission {
    fn from(switch: Switch) -> Self {
        match switch {
            Switch::Allow => Self::Allow,
            Switch::Deny => Self::Deny,
        }
    }
}

/// A section as it is written. `deny` is a section with no rules.
pub struct Switched<T>(Section<T>);

impl<T: Default> Default for Switched<T> {
    fn default() -> Self {
        Self(Section::default())
    }
}

impl<T> Switched<T> {
    pub fn map<R>(self, into_rules: impl FnOnce(T) -> R) -> Section<R> {
        match self.0 {
            Section::Unguarded => Section::Unguarded,
            Section::Guarded(written) => Section::Guarded(into_rules(written)),
        }
    }
}

impl<'de, T: Default + de::DeserializeOwned> Deserialize<'de> for Switched<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SectionVisitor(PhantomData)).map(Self)
    }
}

struct SectionVisitor<T>(PhantomData<T>);

impl<'de, T: Default + de::DeserializeOwned> Visitor<'de> for SectionVisitor<T> {
    type Value = Section<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`allow`, `deny` or keys with values")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(Section::default())
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self::Value, E> {
        Switch::deserialize(word.into_deserializer()).map(|switch| match switch {
            Switch::Allow => Section::Unguarded,
            Switch::Deny => Section::default(),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        if items.next_element::<de::IgnoredAny>()?.is_none() {
            return Ok(Section::default());
        }
        let help = format!("put the list under one of `{}`", keys_of::<T>().join("`, `"));
        Err(Fault::new("expected `allow`, `deny` or keys with values, found a list").help(help).raise())
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(Section::Guarded)
    }
}
