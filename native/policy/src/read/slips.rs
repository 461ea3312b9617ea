//! Names the slips behind a text that the YAML parser would misread or explain badly.

use std::borrow::Cow;
use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use super::error::Fault;
use super::tree::too_deep;

pub const QUOTE_BANG: &str = "put a value that starts with `!` in quotes";

/// They are the mark of another encoding, such as UTF-16.
pub fn refuse_control_characters(text: &str) -> Result<(), Fault> {
    let is_refused =
        |c: char| (c.is_control() && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.find(is_refused).map_or(Ok(()), |offset| {
        Err(Fault::new("the policy holds a control character").help("save it as UTF-8 text").at_offset(offset))
    })
}

/// Some editors end a line with a character that only YAML 1.1 takes for that. Every byte keeps its place.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.replace(['\u{2028}', '\u{2029}'], "  \n").into() }
}

/// Refuses what comes with text from a web page or word processor, where a value can start in that part of `text`.
pub fn refuse_pasted(text: &str, part: Range<usize>) -> Result<(), Fault> {
    let piece = text.get(part.clone()).unwrap_or_default();
    for (at, character) in piece.char_indices() {
        let (before, rest) = piece.split_at(at);
        let (cause, help) = match character {
            '\u{a0}' => ("this is a no-break space", "type an ordinary one"),
            '“' | '”' | '„' | '‘' | '’' => ("this is a typographic quote", "type `\"` or `'`"),
            '`' if rest.starts_with("```") => ("this is a Markdown code fence", "remove the line"),
            _ => continue,
        };
        let before = before.trim_end_matches([' ', '\t', '-']);
        if before.is_empty() || before.ends_with(['\n', '\r', '[', '{', ',', ':']) {
            return Err(Fault::new(cause).help(help).at_offset(part.start + at));
        }
    }
    Ok(())
}

/// Mends what YAML forbids and can mean only one thing, such as `[cat, -]`. Every byte keeps its place.
pub fn mend(text: &mut String, error: &ScanError) -> bool {
    let start = error.marker().byte_offset().unwrap_or_default();
    let rest = text.get(start..).unwrap_or_default();
    let mended = match error.kind() {
        ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => "_".to_owned(),
        ErrorKind::CommentNotSeparated if rest.starts_with('#') => {
            " ".repeat(rest.find(['\n', '\r']).unwrap_or(rest.len()))
        }
        _ => return false,
    };
    text.replace_range(start..start + mended.len(), &mended);
    true
}

/// Puts the parser's own error into words, with a guess at the slip behind it.
pub fn explain(error: &ScanError, text: &str) -> Fault {
    let offset = error.marker().byte_offset().unwrap_or_default();
    if let Err(pasted) = refuse_pasted_around(text, offset) {
        return pasted;
    }
    let rest = text.get(offset..).unwrap_or_default();
    let help = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return too_deep().at_offset(offset),
        _ if rest.starts_with('*') => "put a value that starts with `*` in quotes",
        _ if rest.starts_with('!') => QUOTE_BANG,
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => "indent with spaces, not tabs",
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
            "put a value with a backslash in single quotes"
        }
        ErrorKind::UnclosedQuotedScalar => "close the quote",
        ErrorKind::UnclosedFlowCollection { .. }
        | ErrorKind::MismatchedFlowCollectionEnd { .. }
        | ErrorKind::MisplacedFlowCollectionEnd
        | ErrorKind::ExpectedFlowMappingSeparator
        | ErrorKind::ExpectedFlowSequenceSeparator => {
            "close each bracket, and put a value with any of `[]{},` in quotes"
        }
        _ => "check the indentation, and put a value that holds `: ` or starts with a symbol in quotes",
    };
    Fault::new(format!("invalid YAML: {}", error.info())).help(help).at_offset(offset)
}

/// The parser often stumbles only in the line after a pasted character.
fn refuse_pasted_around(text: &str, offset: usize) -> Result<(), Fault> {
    let before = text.get(..offset).unwrap_or_default();
    let mut start = before.rmatch_indices('\n').nth(1).map_or(0, |(end, _)| end + 1);
    for line in text.get(start..).unwrap_or_default().split_inclusive('\n').take(2) {
        refuse_pasted(text, start..start + line.find('#').unwrap_or(line.len()))?;
        start += line.len();
    }
    Ok(())
}
