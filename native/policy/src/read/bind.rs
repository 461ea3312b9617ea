//! Binds serde types to the tree, as leniently as is unambiguous, and blames the node that does not fit.
//!
//! A key left empty is an empty list or section, one value stands for a list of one, and
//! a scalar is whatever the type wants it to be.

use std::slice;
use std::str::FromStr;

use serde::de::{self, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};

use super::error::Fault;
use super::tree::{Node, Value};

impl Node {
    fn mismatch(&self, expected: &str) -> Fault {
        let found = match &self.value {
            Value::Null(_) => Unexpected::Unit,
            Value::Text(text) => Unexpected::Str(text),
            Value::List(_) => Unexpected::Seq,
            Value::Map(_) => Unexpected::Map,
        };
        Fault::invalid_type(found, &expected)
    }

    pub(super) fn not_a_map(&self, keys: &[&str]) -> Fault {
        self.mismatch("keys with values").help(format!("the keys here are `{}`", keys.join("`, `")))
    }

    fn number<T: FromStr>(&self, max: u64) -> Result<T, Fault> {
        let digits = self.text().strip_suffix(".0").unwrap_or(self.text());
        digits.parse().map_err(|_| self.mismatch(&format!("a whole number from 0 to {max}")))
    }
}

impl<'de> Deserializer<'de> for &'de Node {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.value {
            Value::Null(_) => visitor.visit_unit(),
            Value::Text(text) => visitor.visit_str(text),
            Value::List(items) => visitor.visit_seq(Items(items.iter())),
            Value::Map(entries) => visitor.visit_map(Entries { rest: entries.iter(), value: None }),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.value {
            Value::Null(text) if text.is_empty() => Err(self.mismatch("a value")),
            Value::Null(text) | Value::Text(text) if text.contains('\0') => {
                Err(Fault::new("a value cannot hold a NUL"))
            }
            Value::Null(text) | Value::Text(text) => visitor.visit_str(text),
            Value::List(_) => Err(self.mismatch("one value")),
            Value::Map(_) => Err(self.mismatch("one value").help("put a value that holds `: ` or `{` in quotes")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(self.text().to_ascii_lowercase().parse().map_err(|_| self.mismatch("`true` or `false`"))?)
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u16(self.number(u16::MAX.into())?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u32(self.number(u32::MAX.into())?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::Null(_) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let items = match &self.value {
            Value::Null(_) => &[],
            Value::List(items) => items.as_slice(),
            Value::Text(_) | Value::Map(_) => slice::from_ref(self),
        };
        visitor.visit_seq(Items(items.iter()))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.value {
            Value::Null(_) | Value::Map(_) => visitor.visit_map(Entries { rest: self.entries().iter(), value: None }),
            _ => Err(self.not_a_map(keys)),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match &self.value {
            Value::Text(text) => {
                let lower_case = text.to_lowercase();
                let word = if words.contains(&lower_case.as_str()) { &lower_case } else { text };
                visitor.visit_enum(word.as_str().into_deserializer())
            }
            _ => Err(self.mismatch(&format!("`{}`", words.join("` or `")))),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_string(visitor)
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u64 f32 f64 char str bytes byte_buf unit unit_struct tuple tuple_struct map ignored_any
    }
}

fn bind<'de, S: DeserializeSeed<'de>>(seed: S, node: &'de Node) -> Result<S::Value, Fault> {
    seed.deserialize(node).map_err(|fault| fault.at(node))
}

struct Items<'de>(slice::Iter<'de, Node>);

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        self.0.next().map(|item| bind(seed, item)).transpose()
    }
}

struct Entries<'de> {
    rest: slice::Iter<'de, (Node, Node)>,
    value: Option<&'de Node>,
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Some(value);
        bind(seed, key).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        bind(seed, self.value.take().ok_or_else(|| Fault::new("a value has no key"))?)
    }
}

/// The keys of the struct `T`, which serde tells only to a deserializer.
pub fn keys_of<T: for<'de> Deserialize<'de>>() -> &'static [&'static str] {
    struct Listener<'k>(&'k mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Listener<'_> {
        type Error = Fault;

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Fault> {
            Err(Fault::new("there is no value"))
        }

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &'static str,
            keys: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, Fault> {
            *self.0 = keys;
            self.deserialize_any(visitor)
        }

        forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
            newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut keys: &[&str] = &[];
    drop(T::deserialize(Listener(&mut keys)));
    keys
}
