//! `allow` and `deny`, alone or in the place of a section.

use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::read::bind::keys_of;
use crate::read::error::{Fault, nearest};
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
        const WORDS: &[&str] = &["allow", "deny"];
        match word.to_lowercase().as_str() {
            "allow" => Ok(Section::Unguarded),
            "deny" => Ok(Section::default()),
            _ if nearest(word, WORDS).is_some() => Err(E::unknown_variant(word, WORDS)),
            "true" | "false" | "yes" | "no" | "on" | "off" => Err(E::unknown_variant(word, WORDS)),
            // Whoever writes `threads: 4` wants a rule, and must not be sent to `allow`.
            _ => Err(misplaced::<T, E>(&format!("`{word}`"), "it")),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        if items.next_element::<de::IgnoredAny>()?.is_none() {
            return Ok(Section::default());
        }
        Err(misplaced::<T, A::Error>("a list", "the list"))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(entries)).map(Section::Guarded)
    }
}

/// For a value that stands where the keys of the section `T` belong.
fn misplaced<T: de::DeserializeOwned, E: de::Error>(found: &str, noun: &str) -> E {
    let help = format!("put {noun} under one of `{}`", keys_of::<T>().join("`, `"));
    Fault::new(format!("expected `allow`, `deny` or keys with values, found {found}")).help(help).raise()
}

/// For a section that is off when it is left out, and has no rules when it is left empty.
pub fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
