//! Says what is wrong with a scene's JSON, and under which key.

use crate::diagnostic::{Tolerance, did_you_mean};
use serde::de::DeserializeOwned;
use serde_path_to_error::Segment;

/// The message for the error that reading `text` as a `T` gave.
pub(super) fn explain<T: DeserializeOwned>(text: &str, error: &serde_json::Error) -> String {
    let message = match not_json(text, error) {
        Some(cause) => format!("{cause}, at line {} column {}", error.line(), error.column()),
        None if text.trim().is_empty() => "the scene is empty; the least is `{}`".into(),
        None if error.is_syntax() && !text.trim_start().starts_with('{') => {
            "a scene is a JSON object, and must start with `{`".into()
        }
        None => with_suggestion(error.to_string()),
    };
    match path_of_error::<T>(text) {
        path if path.is_empty() => message,
        path => format!("in `{path}`: {message}"),
    }
}

/// Such as `textures.wall.faces[2]`. Following the path slows reading, so only a bad scene is read this way.
fn path_of_error<T: DeserializeOwned>(text: &str) -> String {
    let read = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
    let mut path = String::new();
    for segment in read.err().iter().flat_map(|error| error.path()) {
        match segment {
            Segment::Seq { index } => path += &format!("[{index}]"),
            Segment::Map { key } if path.is_empty() => path += key,
            Segment::Map { key } => path += &format!(".{key}"),
            Segment::Enum { .. } | Segment::Unknown => {}
        }
    }
    path
}

/// The cause, if it is something that JavaScript or Python has and JSON lacks.
fn not_json(text: &str, error: &serde_json::Error) -> Option<String> {
    if error.to_string().starts_with("trailing comma") {
        return Some("JSON allows no trailing comma".into());
    }
    let line = text.split('\n').nth(error.line().checked_sub(1)?).filter(|_| error.is_syntax())?;
    // The column counts bytes, up to the one that was not expected.
    let (before, after) = line.split_at_checked(error.column().checked_sub(1)?)?;
    if ["//", "/*", "#"].iter().any(|start| after.starts_with(start)) {
        return Some("JSON allows no comments".into());
    }
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let start = before.trim_end_matches(is_letter).len();
    let word = &line[start..line.len() - after.trim_start_matches(is_letter).len()];
    let is_non_finite = ["nan", "inf", "infinity"].iter().any(|name| word.eq_ignore_ascii_case(name));
    is_non_finite.then(|| format!("JSON has only finite numbers, and no `{word}`"))
}

/// serde's complaint about a key or keyword quotes the unknown word, then those that it knows.
fn with_suggestion(message: String) -> String {
    let mut words = message.split('`').skip(1).step_by(2);
    let Some(unknown) = words.next().filter(|_| message.starts_with("unknown ")) else {
        return message;
    };
    let help = did_you_mean(unknown, words, Tolerance::Half).map(|it| format!("; {it}")).unwrap_or_default();
    message.replacen("unknown field", "unknown key", 1).replacen("unknown variant", "unknown value", 1)
        + &help
}
