//! A YAML document as a tree of the texts that were typed, each with its place.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput};
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::Fault;
use super::{MAX_SIZE, slips};

/// Lists and keys may nest this deep. No format needs more than six levels.
const MAX_DEPTH: usize = 32;
/// With its aliases written out, a document may come to this many bytes.
const MAX_EXPANDED_SIZE: usize = 2 * MAX_SIZE;
/// What a node counts for, besides its text.
const NODE_SIZE: usize = 8;
/// Each takes a further parse.
const MAX_MENDED: usize = 100;

#[derive(Debug, Clone)]
pub struct Node {
    /// The bytes of a scalar, or those that open a list or map.
    pub span: Range<usize>,
    pub value: Value,
}

#[derive(Debug, Clone)]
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

    /// Tells `count` of it and of each node in it, with their depths.
    fn walk(&self, depth: usize, count: &mut impl FnMut(&Self, usize) -> Result<(), Fault>) -> Result<(), Fault> {
        count(self, depth)?;
        let items = if let Value::List(items) = &self.value { &items[..] } else { &[] };
        let in_entries = self.entries().iter().flat_map(|(key, value)| [key, value]);
        items.iter().chain(in_entries).try_for_each(|inner| inner.walk(depth + 1, count))
    }
}

pub fn parse(text: &str) -> Result<Node, Fault> {
    slips::refuse_control_characters(text)?;
    let (mut source, mut mended) = (slips::with_plain_line_ends(text), 0);
    loop {
        let error = match Reader::new(text, &source).root() {
            Ok(root) => return Ok(root),
            Err(Stop::Fault(fault)) => return Err(fault),
            Err(Stop::Syntax(error)) => error,
        };
        mended += 1;
        if mended > MAX_MENDED || !slips::mend(source.to_mut(), &error) {
            return Err(slips::explain(&error, text));
        }
    }
}

enum Stop {
    Syntax(ScanError),
    Fault(Fault),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

struct Reader<'t> {
    /// As it was typed.
    text: &'t str,
    parser: Parser<'t, StrInput<'t>>,
    anchors: FxHashMap<usize, Node>,
    size: Size,
    /// That of the copies in `anchors`, which may lie within each other.
    anchored: Size,
}

/// What has been read so far, with the aliases written out.
struct Size(usize);

impl Size {
    fn add(&mut self, node: &Node, depth: usize) -> Result<(), Fault> {
        self.0 += NODE_SIZE + node.text().len();
        if self.0 > MAX_EXPANDED_SIZE {
            Err(Fault::new("the policy is too large once its aliases and lists are written out"))
        } else if depth > MAX_DEPTH {
            Err(too_deep().at(node))
        } else {
            Ok(())
        }
    }
}

pub fn too_deep() -> Fault {
    Fault::new(format!("the policy nests more than {MAX_DEPTH} levels deep"))
}

impl<'t> Reader<'t> {
    /// `source` is `text` with its slips mended.
    fn new(text: &'t str, source: &'t str) -> Self {
        let options = granit_parser::options! { emit_comments: false, block_scalar_eof_without_line_feed: true };
        let parser = Parser::new_from_str_with_options(source, options);
        Self { text, parser, anchors: FxHashMap::default(), size: Size(0), anchored: Size(0) }
    }

    fn root(mut self) -> Result<Node, Stop> {
        let root = self.document()?.unwrap_or(Node { span: 0..0, value: Value::Null(String::new()) });
        let Some(second) = self.document()? else { return Ok(root) };
        let fault = Fault::new("a second YAML document starts here")
            .help("a policy is one document: check what comes before this, and remove any `---`");
        Err(fault.at_offset(second.span.start).into())
    }

    /// The root of the next document, if there is one.
    fn document(&mut self) -> Result<Option<Node>, Stop> {
        while let Some((event, _)) = self.parser.next().transpose().map_err(Stop::Syntax)? {
            if matches!(event, Event::DocumentStart { .. }) {
                return self.node(0);
            }
        }
        Ok(None)
    }

    /// The next node, or none at the end of a list or map.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Stop> {
        let Some((event, place)) = self.parser.next().transpose().map_err(Stop::Syntax)? else { return Ok(None) };
        let span = place.byte_range().unwrap_or_default();
        let (anchor, tag, value) = match event {
            Event::Alias { anchor_id, .. } => return Ok(Some(self.alias(anchor_id, span, depth)?)),
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, anchor_id, tag, .. } => {
                (anchor_id, tag.clone(), self.plain(&value, span.clone(), tag.is_some_and(|it| it.suffix() != "null"))?)
            }
            Event::Scalar { value, anchor_id, tag, .. } => (anchor_id, tag, Value::Text(value.into_owned())),
            Event::SequenceStart { anchor_id, tag, .. } => (anchor_id, tag, Value::List(Vec::new())),
            Event::MappingStart { anchor_id, tag, .. } => (anchor_id, tag, Value::Map(Vec::new())),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return Ok(None),
            _ => return Err(Fault::new("this is no value").within(span).into()),
        };
        if tag.is_some_and(|tag| tag.original_handle() != "!!" && tag.handle().len() <= 1) {
            let fault = Fault::new("a policy has no use for YAML tags").help(slips::QUOTE_BANG);
            return Err(fault.within(place.tag_span().and_then(|it| it.byte_range()).unwrap_or(span)).into());
        }
        let mut node = Node { span, value };
        self.size.add(&node, depth)?;
        self.fill(&mut node.value, depth + 1)?;
        if anchor != 0 {
            node.walk(0, &mut |node, depth| self.anchored.add(node, depth))?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    /// A scalar without quotes.
    fn plain(&self, value: &str, span: Range<usize>, has_type: bool) -> Result<Value, Fault> {
        if !value.is_ascii() {
            slips::refuse_pasted(self.text, span.clone())?;
        }
        // The parser has `~` for nothing at all, and a mended slip for a dash.
        let typed = if value.len() == 1 { self.text.get(span).unwrap_or(value) } else { value };
        let is_null = !has_type && matches!(typed, "" | "~" | "null" | "Null" | "NULL");
        Ok(if is_null { Value::Null(typed.to_owned()) } else { Value::Text(typed.to_owned()) })
    }

    /// Reads what is in a list or map.
    fn fill(&mut self, value: &mut Value, depth: usize) -> Result<(), Stop> {
        match value {
            Value::List(items) => {
                while let Some(item) = self.node(depth)? {
                    items.push(item);
                }
            }
            Value::Map(entries) => {
                while let Some(key) = self.node(depth)? {
                    entries.extend(self.node(depth)?.map(|value| (key, value)));
                }
                refuse_duplicates(entries)?;
                merge(entries)?;
            }
            Value::Null(_) | Value::Text(_) => {}
        }
        Ok(())
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>, depth: usize) -> Result<Node, Fault> {
        // One that is not there yet lies around this alias.
        let node = self.anchors.get(&anchor).ok_or_else(|| too_deep().within(span))?;
        node.walk(depth, &mut |node, depth| self.size.add(node, depth))?;
        Ok(node.clone())
    }
}

fn refuse_duplicates(entries: &[(Node, Node)]) -> Result<(), Fault> {
    let mut seen = FxHashSet::default();
    match entries.iter().find(|(key, _)| !key.text().is_empty() && !seen.insert(key.text())) {
        Some((key, _)) => {
            Err(Fault::new(format!("duplicate key `{}`", key.text())).help("join the two into one").at(key))
        }
        None => Ok(()),
    }
}

/// Takes in the maps that `<<` names.
fn merge(entries: &mut Vec<(Node, Node)>) -> Result<(), Fault> {
    let Some(place) = entries.iter().position(|(key, _)| key.text() == "<<") else { return Ok(()) };
    let mut keys: FxHashSet<String> = entries.iter().map(|(key, _)| key.text().to_owned()).collect();
    let sources = match entries.remove(place).1 {
        Node { value: Value::List(sources), .. } => sources,
        one => vec![one],
    };
    for source in sources {
        let Value::Map(inherited) = source.value else {
            return Err(Fault::new("`<<` can take in only keys with values").at(&source));
        };
        entries.extend(inherited.into_iter().filter(|(key, _)| keys.insert(key.text().to_owned())));
    }
    Ok(())
}
