//! The two ways in which one string becomes a command's words.

/// Splits as Ares does: at spaces, honouring single quotes, double quotes and backslashes.
/// Empty words vanish.
pub fn split_quoted(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word = String::new();
    let mut quote = None;
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', None | Some('"')) => word.push(characters.next().unwrap_or('\\')),
            ('\'' | '"', None) => quote = Some(character),
            (_, Some(open)) if character == open => quote = None,
            (' ', None) => words.push(std::mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// Splits as `Runtime.exec(String)` does: at white space, with no regard for quotes.
pub fn split_as_jdk(line: &str) -> Vec<String> {
    line.split([' ', '\t', '\n', '\r', '\x0c']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
