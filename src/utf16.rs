//! Decodes UTF-16, in which some editors on Windows save shaders and scenes.

use std::char::DecodeUtf16Error;

/// The characters of UTF-16 text, from its byte-order mark on. `None` if the bytes do not start with one.
pub(crate) fn characters(bytes: &[u8]) -> Option<impl Iterator<Item = Result<char, DecodeUtf16Error>>> {
    let unit = match bytes {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return None,
    };
    Some(char::decode_utf16(bytes.as_chunks().0.iter().map(move |&pair| unit(pair))))
}
