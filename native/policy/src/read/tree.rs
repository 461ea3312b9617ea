//! A YAML document as a tree of the texts that were typed.
//!
//! `serde_yaml` gives a scalar's type or its text, never both, and a position only with an error.
//! So a document with numbers in it is walked twice, and once more to find the place of a fault.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::MAX_SIZE;
use super::error::Fault;
use super::screen::{MAX_DEPTH, too_deep};

/// With its aliases written out, a document may come to this many bytes.
const MAX_EXPANDED_SIZE: usize = 2 * MAX_SIZE;
/// What a node counts for, besides its text.
const NODE_SIZE: usize = 8;

#[derive(Debug)]
pub struct Node {
    /// Its number in the order of the walk.
    pub id: usize,
    pub value: Value,
}

#[derive(Debug)]
pub enum Value {
    /// Nothing at all, `~` or `null`, as typed.
    Null(String),
    /// A text, number or boolean, as typed.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// What was typed for a scalar.
    pub fn text(&self) -> &str {
        match &self.value {
            Value::Null(text) | Value::Text(text) => text,
            Value::List(_) | Value::Map(_) => "",
        }
    }

    /// The first value within it that is this text.
    pub fn find(&self, text: &str) -> Option<&Self> {
        match &self.value {
            Value::List(items) => items.iter().find_map(|item| item.find(text)),
            Value::Map(entries) => entries.iter().find_map(|(_, value)| value.find(text)),
            _ => (self.text() == text).then_some(self),
        }
    }

    /// The keys and values of a map.
    pub fn entries(&self) -> &[(Self, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }
}

pub fn parse(text: &str) -> Result<Node, Fault> {
    let mut first = Walk::new(text);
    let root = first.run()?;
    if first.typed.is_empty() || matches!(root.value, Value::Null(_)) {
        return Ok(root);
    }
    Walk { known: first.typed, ..Walk::new(text) }.run()
}

/// The byte offset of the node with this id.
pub fn locate(text: &str, id: usize) -> Option<usize> {
    locate_in(serde_yaml::Deserializer::from_str(text), text, id)
}

fn locate_in(document: serde_yaml::Deserializer<'_>, text: &str, id: usize) -> Option<usize> {
    let mut walk = Walk { stop_at: Some(id), ..Walk::new(text) };
    Some(Seed(&mut walk).deserialize(document).err()?.location()?.index())
}

/// The scalars that YAML does not take for text.
#[derive(Clone, Copy)]
enum Typed {
    Null,
    Other,
}

struct Walk<'t> {
    text: &'t str,
    next_id: usize,
    depth: usize,
    size: usize,
    /// A number counts for this much, since its own length is not told.
    longest_number: usize,
    /// The scalars whose text this walk did not get, by id.
    typed: Vec<(usize, Typed)>,
    /// Those of an earlier walk. This one asks for their text.
    known: Vec<(usize, Typed)>,
    stop_at: Option<usize>,
    fault: Option<Fault>,
}

impl<'t> Walk<'t> {
    fn new(text: &'t str) -> Self {
        let longest_number = text.as_bytes().split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max().unwrap_or(0);
        let (typed, known) = (Vec::new(), Vec::new());
        Self { text, next_id: 0, depth: 0, size: 0, longest_number, typed, known, stop_at: None, fault: None }
    }

    fn run(&mut self) -> Result<Node, Fault> {
        let document = serde_yaml::Deserializer::from_str(self.text);
        Seed(self).deserialize(document).map_err(|error| self.fault.take().unwrap_or_else(|| syntax(&error, self.text)))
    }

    fn fail<E: de::Error>(&mut self, fault: Fault) -> E {
        self.fault = Some(fault);
        E::custom("the walk has the fault")
    }

    /// Starts a node whose text has `size` bytes.
    fn open<E: de::Error>(&mut self, size: usize) -> Result<usize, E> {
        let id = self.next_id;
        self.next_id += 1;
        self.size += NODE_SIZE + size;
        if self.stop_at == Some(id) {
            Err(E::custom("this is the node"))
        } else if self.size > MAX_EXPANDED_SIZE {
            Err(self.fail(Fault::new("the policy is too large once its aliases and lists are written out")))
        } else if self.depth > MAX_DEPTH {
            Err(self.fail(too_deep().at(&Node { id, value: Value::Null(String::new()) })))
        } else {
            Ok(id)
        }
    }

    fn typed<E: de::Error>(&mut self, typed: Typed) -> Result<Node, E> {
        let id = self.open(self.longest_number)?;
        self.typed.push((id, typed));
        let value = match typed {
            Typed::Null => Value::Null(String::new()),
            Typed::Other => Value::Text(String::new()),
        };
        Ok(Node { id, value })
    }

    fn known(&self, id: usize) -> Option<Typed> {
        let index = self.known.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(self.known.get(index)?.1)
    }
}

struct Seed<'w, 't>(&'w mut Walk<'t>);

impl<'de> DeserializeSeed<'de> for Seed<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.0.known(self.0.next_id) {
            Some(_) => deserializer.deserialize_str(self),
            None => deserializer.deserialize_any(self),
        }
    }
}

macro_rules! visit_typed {
    ($($method:ident($($type:ty)?) => $typed:ident),*) => {$(
        fn $method<E: de::Error>(self $(, _: $type)?) -> Result<Node, E> {
            self.0.typed(Typed::$typed)
        }
    )*};
}

impl<'de> Visitor<'de> for Seed<'_, '_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    visit_typed!(
        visit_unit() => Null, visit_none() => Null, visit_bool(bool) => Other, visit_f64(f64) => Other,
        visit_i64(i64) => Other, visit_u64(u64) => Other, visit_i128(i128) => Other, visit_u128(u128) => Other
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        let id = self.0.open(text.len())?;
        let value = match self.0.known(id) {
            Some(Typed::Null) => Value::Null(text.to_owned()),
            _ => Value::Text(text.to_owned()),
        };
        Ok(Node { id, value })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let walk = self.0;
        let id = walk.open(0)?;
        let mut items = Vec::new();
        walk.depth += 1;
        while let Some(item) = access.next_element_seed(Seed(walk))? {
            items.push(item);
        }
        walk.depth -= 1;
        Ok(Node { id, value: Value::List(items) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let walk = self.0;
        let id = walk.open(0)?;
        let mut entries = Vec::new();
        walk.depth += 1;
        while let Some(key) = access.next_key_seed(Seed(walk))? {
            entries.push((key, access.next_value_seed(Seed(walk))?));
        }
        walk.depth -= 1;
        Ok(Node { id, value: Value::Map(merge(entries).map_err(|fault| walk.fail::<A::Error>(fault))?) })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        let node = Node { id: self.0.open(0)?, value: Value::Null(String::new()) };
        let fault = Fault::new("a policy has no use for YAML tags").help("put a value that starts with `!` in quotes");
        Err(self.0.fail(fault.at(&node)))
    }
}

/// Refuses a key that is written twice, and takes in the maps that `<<` names.
fn merge(entries: Vec<(Node, Node)>) -> Result<Vec<(Node, Node)>, Fault> {
    let mut keys = HashSet::new();
    if let Some((key, _)) =
        entries.iter().find(|(key, _)| !key.text().is_empty() && !keys.insert(key.text().to_owned()))
    {
        return Err(Fault::new(format!("duplicate key `{}`", key.text())).help("join the two into one").at(key));
    }
    let (merges, mut entries): (Vec<_>, Vec<_>) = entries.into_iter().partition(|(key, _)| key.text() == "<<");
    let sources = merges.into_iter().flat_map(|(_, node)| match node.value {
        Value::List(sources) => sources,
        _ => vec![node],
    });
    for source in sources {
        let Value::Map(inherited) = source.value else {
            return Err(Fault::new("`<<` can take in only keys with values").at(&source));
        };
        entries.extend(inherited.into_iter().filter(|(key, _)| keys.insert(key.text().to_owned())));
    }
    Ok(entries)
}

/// Puts the parser's own error into words, with a guess at the slip behind it.
fn syntax(error: &serde_yaml::Error, text: &str) -> Fault {
    let message = error.to_string();
    let Some(place) = error.location() else {
        return if message.contains("more than one document") {
            let second = serde_yaml::Deserializer::from_str(text).nth(1).and_then(|it| locate_in(it, text, 0));
            Fault::new("a second YAML document starts here")
                .help("a policy is one document: check what comes before this, and remove any `---`")
                .at_offset(second.unwrap_or(text.len()))
        } else {
            Fault::new(format!("the policy's aliases cannot be written out: {message}"))
        };
    };
    let message = message.replacen(&format!(" at line {} column {}", place.line(), place.column()), "", 1);
    let fault = Fault::new(format!("invalid YAML: {message}")).at_offset(place.index());
    let rest = text.get(place.index()..).unwrap_or_default();
    if message.contains("alias") || message.contains("unknown anchor") {
        fault.help("put a value that starts with `*` in quotes")
    } else if rest.starts_with('\t') || message.contains("tab character") {
        fault.help("indent with spaces, not tabs")
    } else if message.contains("escape") || message.contains("hexdecimal") {
        fault.help("put a value with a backslash in single quotes")
    } else if message.contains("flow") {
        fault.help("close each bracket, and put a value with any of `[]{},` in quotes")
    } else if message.contains("block") || message.contains("not allowed in this context") {
        fault.help("check the indentation, and put a value that holds `: ` or starts with `[` in quotes")
    } else {
        fault
    }
}
