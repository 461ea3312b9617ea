//! Refuses, in one quick pass, the texts that the YAML parser would misread, explain badly or take minutes over.

use std::collections::HashSet;

use super::MAX_SIZE;
use super::error::Fault;

/// Lists and keys may nest this deep. No format needs more than six levels.
pub const MAX_DEPTH: usize = 32;

pub fn check_size(bytes: usize) -> Result<(), Fault> {
    if bytes > MAX_SIZE { Err(Fault::new("the policy is larger than the limit of 1 MiB")) } else { Ok(()) }
}

pub fn too_deep() -> Fault {
    Fault::new(format!("the policy nests more than {MAX_DEPTH} levels deep"))
}

pub fn check(text: &str) -> Result<(), Fault> {
    check_size(text.len())?;
    // The parser refuses these too, but cannot say where they are.
    if let Some((offset, _)) = text.char_indices().find(|(_, c)| c.is_control() && !matches!(c, '\t' | '\n' | '\r')) {
        return Err(Fault::new("the policy holds a control character").help("save it as UTF-8 text").at_offset(offset));
    }
    let mut depth = 0_usize;
    let mut anchors = HashSet::new();
    for (offset, character, starts_value) in unquoted(text) {
        match character {
            // The parser's time grows with the square of the depth.
            '[' | '{' if depth == MAX_DEPTH => return Err(too_deep().at_offset(offset)),
            '[' | '{' if starts_value => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            // Once an anchor is set again, the parser takes later aliases for one another.
            '&' if starts_value => {
                let name = text.get(offset + 1..).and_then(|rest| rest.split(|c| !is_in_anchor(c)).next());
                if let Some(name) = name.filter(|name| !name.is_empty() && !anchors.insert(*name)) {
                    let fault = Fault::new(format!("the anchor `&{name}` is set twice"));
                    return Err(fault.help("give each anchor a name of its own").at_offset(offset));
                }
            }
            _ => check_pasted(text, offset, character, starts_value).map_err(|fault| fault.at_offset(offset))?,
        }
    }
    Ok(())
}

/// Refuses what comes with text from a web page or word processor, and that YAML would take into a value.
fn check_pasted(text: &str, offset: usize, character: char, starts_value: bool) -> Result<(), Fault> {
    let (before, rest) = text.split_at_checked(offset).unwrap_or_default();
    match character {
        '\u{a0}' if starts_value || before.ends_with(':') => {
            Err(Fault::new("this is a no-break space").help("type an ordinary one"))
        }
        '“' | '”' | '„' | '‘' | '’' if starts_value => {
            Err(Fault::new("this is a typographic quote").help("type `\"` or `'`"))
        }
        '`' if starts_value && rest.starts_with("```") => {
            Err(Fault::new("this is a Markdown code fence").help("remove the line"))
        }
        _ => Ok(()),
    }
}

fn is_in_anchor(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

/// The characters outside quotes and comments, each with its offset and whether a value can start there.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let mut characters = text.char_indices().peekable();
    let (mut starts_value, mut follows_space) = (true, true);
    std::iter::from_fn(move || {
        let (offset, character) = characters.next()?;
        let item = (offset, character, starts_value);
        match character {
            '#' if follows_space || starts_value => {
                while characters.next_if(|(_, c)| !matches!(c, '\n' | '\r')).is_some() {}
            }
            // A doubled single quote reads as two texts in a row, which comes to the same.
            '\'' | '"' if starts_value => {
                while let Some((_, inner)) = characters.next().filter(|(_, inner)| *inner != character) {
                    if (character, inner) == ('"', '\\') {
                        characters.next();
                    }
                }
            }
            '&' | '!' if starts_value => while characters.next_if(|(_, c)| *c == '!' || is_in_anchor(*c)).is_some() {},
            '[' | '{' | ',' | '\n' | '\r' => starts_value = true,
            ':' => starts_value |= characters.peek().is_some_and(|(_, c)| matches!(c, ' ' | '\t' | '[' | '{')),
            ' ' | '\t' | '-' | '?' => {}
            _ => starts_value = false,
        }
        follows_space = character.is_whitespace();
        Some(item)
    })
}
