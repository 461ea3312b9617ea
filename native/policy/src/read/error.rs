//! What is wrong with a policy file, and where.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::de::{self, Expected, Unexpected};

use super::tree::Node;
use crate::message::printable;

/// This many characters are shown on each side of the caret.
const CONTEXT: usize = 80;
/// A cause or suggestion, which may quote the file, is cut after this many characters.
const MAX_SENTENCE: usize = 400;

/// Why a policy cannot be read. It displays as several lines that are safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    file: String,
    cause: String,
    excerpt: Option<Box<Excerpt>>,
    help: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    /// What is shown of that line.
    text: String,
    marked: Range<usize>,
}

impl Error {
    pub(super) fn new(file: &Path, text: &str, fault: Fault) -> Self {
        Self {
            file: printable(&file.to_string_lossy()),
            cause: head(&fault.cause, MAX_SENTENCE),
            excerpt: fault.span.and_then(|span| Excerpt::of(text, span)).map(Box::new),
            help: fault.help.map(|help| head(&help, MAX_SENTENCE)),
        }
    }

    /// Whether the cause is a `${property.NAME}` that has no value.
    pub fn lacks_property(&self) -> bool {
        self.cause.starts_with("the system property `") && self.cause.ends_with("` is not set")
    }

    /// Whether the cause is such a property, or a `${env.NAME}` that has no value.
    pub fn lacks_variable(&self) -> bool {
        self.lacks_property()
            || (self.cause.starts_with("the environment variable `") && self.cause.ends_with("` is not set"))
    }
}

impl Excerpt {
    fn of(text: &str, span: Range<usize>) -> Option<Self> {
        // An error at the very end belongs to the last line that has something on it.
        let (earlier, later) = text.split_at_checked(span.start.min(text.trim_end_matches(['\n', '\r']).len()))?;
        let (before, after) = (earlier.rsplit(['\n', '\r']).next()?, later.split(['\n', '\r']).next()?);
        let width = before.chars().count();
        let shown: String = before.chars().skip(width.saturating_sub(CONTEXT)).collect();
        let shown = format!("{}{}", if width > CONTEXT { "…" } else { "" }, printable(&shown));
        let marked = head(after.get(..span.len()).unwrap_or(after), CONTEXT);
        Some(Self {
            line: 1 + earlier.matches(['\n', '\r']).count() - earlier.matches("\r\n").count(),
            column: 1 + width,
            marked: shown.len()..shown.len() + marked.trim_end_matches('…').len(),
            text: shown + &head(after, CONTEXT),
        })
    }

    /// The line, with carets below what is meant.
    fn draw(&self) -> String {
        let snippet = Snippet::source(&self.text).line_start(self.line);
        let marked = snippet.annotation(AnnotationKind::Primary.span(self.marked.clone()));
        Renderer::plain().term_width(3 * CONTEXT).render(&[Group::with_level(Level::ERROR).element(marked)])
    }
}

fn head(text: &str, length: usize) -> String {
    let cut = text.char_indices().nth(length).and_then(|(end, _)| text.get(..end));
    cut.map_or_else(|| printable(text), |head| printable(head) + "…")
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, cause, excerpt, help } = self;
        match excerpt.as_deref() {
            Some(excerpt) => write!(f, "{file}:{}:{}: {cause}\n{}", excerpt.line, excerpt.column, excerpt.draw())?,
            None => write!(f, "{file}: {cause}")?,
        }
        help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl std::error::Error for Error {}

/// An [`Error`] on its way up, before it knows its file.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    cause: String,
    help: Option<String>,
    span: Option<Range<usize>>,
}

/// Parts the cause from the suggestion where a fault has to pass through serde as one text.
const HELP_MARK: &str = "\0help\0";

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: None, span: None }
    }

    /// A `what` that is none of the `known` ones.
    pub fn unknown(what: &str, found: &str, known: &[&str]) -> Self {
        Self::new(format!("unknown {what} `{found}`")).help(match nearest(found, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("write one of `{}`", known.join("`, `")),
        })
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Blames `node`, unless something in it has been blamed already.
    pub fn at(self, node: &Node) -> Self {
        self.within(node.span.clone())
    }

    pub fn at_offset(self, offset: usize) -> Self {
        self.within(offset..offset)
    }

    pub fn within(self, span: Range<usize>) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    /// The fault as the error of any deserializer. It comes out whole if that error is a `Fault`.
    pub fn raise<E: de::Error>(self) -> E {
        match self.help {
            Some(help) => E::custom(format_args!("{}{HELP_MARK}{help}", self.cause)),
            None => E::custom(self.cause),
        }
    }
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Self {
        let message = message.to_string();
        match message.rsplit_once(HELP_MARK) {
            Some((cause, help)) => Self::new(cause).help(help),
            None => Self::new(message),
        }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(match found {
            Unexpected::Str(text) => format!("expected {expected}, found `{text}`"),
            Unexpected::Unit => format!("expected {expected}, found nothing"),
            Unexpected::Seq => format!("expected {expected}, found a list"),
            Unexpected::Map => format!("expected {expected}, found `key: value`"),
            other => format!("expected {expected}, found {other}"),
        })
    }

    fn unknown_variant(found: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("value", found, known)
    }

    fn unknown_field(found: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("key", found, known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("the key `{key}` is missing here"))
    }
}

/// The one of `known` that `found` is probably a slip for.
pub fn nearest<'k>(found: &str, known: &[&'k str]) -> Option<&'k str> {
    let found = head(found, CONTEXT).to_lowercase();
    let distances = known.iter().map(|word| (strsim::osa_distance(&found, &word.to_lowercase()), *word));
    distances.filter(|(distance, word)| *distance <= word.len().div_ceil(3)).min().map(|(_, word)| word)
}
