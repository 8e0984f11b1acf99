//! Makes text from outside safe to print. Every message goes through this one escaper.

use std::borrow::Cow;

/// Whether a character could move the cursor, or reorder the text around it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Spells out each character that could act on a terminal: the controls, tabs and line ends among them, and
/// the marks that reorder text. Diagnostics and the library's other errors have been through this already.
///
/// ```
/// assert_eq!(esslc::escape_controls("é\x1b[2J\u{202e}\n"), r"é\u{1b}[2J\u{202e}\n");
/// ```
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Makes a message that may quote a user's text fit to print: escaped, and of a bounded length.
pub(crate) fn printable(text: &str) -> String {
    const LONGEST: usize = 600;
    let (kept, cut) = text.split_at(text.ceil_char_boundary(LONGEST));
    escape_controls(kept).into_owned() + if cut.is_empty() { "" } else { "..." }
}
