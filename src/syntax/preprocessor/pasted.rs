//! The characters that web pages and word processors put in place of ASCII.

/// What to do about a character that is no part of the language, if it looks like one that is, or like nothing.
pub(super) fn advice(character: char) -> Option<String> {
    let code = format!("U+{:04X}", u32::from(character));
    let (what, meant) = match character {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a typographic dash", "`-`"),
        '\u{D7}' | '\u{B7}' | '\u{2217}' | '\u{22C5}' => ("a typographic multiplication sign", "`*`"),
        '\u{F7}' | '\u{2044}' | '\u{2215}' => ("a typographic division sign", "`/`"),
        '\u{2264}' => ("a mathematical sign", "`<=`"),
        '\u{2265}' => ("a mathematical sign", "`>=`"),
        '\u{2260}' => ("a mathematical sign", "`!=`"),
        '\u{37E}' => ("a Greek question mark", "`;`"),
        '\u{A0}' | '\u{2007}' | '\u{202F}' => ("a no-break space", "an ordinary one"),
        '\u{2000}'..='\u{200A}' | '\u{205F}' | '\u{3000}' => ("a typographic space", "an ordinary one"),
        '\u{85}' | '\u{2028}' | '\u{2029}' => ("a word processor's line break", "an ordinary one"),
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => {
            return Some(format!("{code} is invisible, and was perhaps pasted from a web page; delete it"));
        }
        '\u{2018}'..='\u{201F}' => {
            return Some(format!(
                "{code} is a curly quote; GLSL has no strings, and `#include` takes a straight `\"`"
            ));
        }
        // These are all of printable ASCII again, in order.
        '\u{FF01}'..='\u{FF5E}' => {
            let meant = char::from((u32::from(character) - 0xFF01) as u8 + b'!');
            return Some(format!("{code} is a full-width character; write `{meant}`"));
        }
        _ => return None,
    };
    Some(format!("{code} is {what}, perhaps pasted from a web page; write {meant}"))
}

/// The advice for the first such character in a directive that was not understood.
pub(super) fn advice_in(text: &[u8]) -> Option<String> {
    let mut characters = text.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    characters.find_map(advice)
}
