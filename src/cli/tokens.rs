//! A rough scanner of GLSL, for finding names in text that may not compile.

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The words, and each other character that is no space, outside comments.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = skip_blanks(text);
        let word = text.len() - text.trim_start_matches(is_in_word).len();
        let token;
        (token, text) = text.split_at(word.max(text.chars().next()?.len_utf8()));
        Some(token)
    })
}

/// What follows any spaces and comments.
fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let comment = match text.as_bytes() {
            [b'/', b'/', ..] => text.split_once(['\n', '\r']),
            [b'/', b'*', ..] => text[2..].split_once("*/"),
            _ => return text,
        };
        text = comment.map_or("", |(_, rest)| rest);
    }
}
