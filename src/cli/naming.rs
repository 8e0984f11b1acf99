//! What a file's name says of the shader in it.

use esslc::Stage;
use std::path::Path;

/// Each stage's names, as an extension or as a word in a file's name.
const STAGE_WORDS: [(Stage, &[&str]); 2] = [
    (Stage::Vertex, &["vert", "vertex", "vs", "vsh", "vp", "vshader", "vertshader", "vertexshader", "glslv"]),
    (
        Stage::Fragment,
        &["frag", "fragment", "fs", "fsh", "fp", "fshader", "fragshader", "fragmentshader", "glslf"],
    ),
];
/// The extensions that mean GLSL, of no stage in particular.
const LANGUAGE_EXTENSIONS: [&str; 2] = ["glsl", "essl"];

/// Where a name mentions a stage, the least telling place first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Place {
    /// As in `vertex_color.glsl`, which may be a fragment shader's name too.
    Within,
    /// As in `sky_vertex.glsl` or `vertex_shader_sky.glsl`.
    Title,
    /// As in `sky.vert` or `sky.vert.glsl`.
    Extension,
}

/// The stage, if the name mentions it in a place that is at least this telling.
pub fn stage_at(least: Place, path: &Path) -> Option<Stage> {
    mention(path).filter(|&(_, place)| place >= least).map(|(stage, _)| stage)
}

/// Whether the extension is a stage's or the language's.
pub fn is_glsl(path: &Path) -> bool {
    let name = file_name(path);
    split_extension(&name).is_some_and(|(_, end)| is_language(end) || stage_of_word(end).is_some())
}

/// An extension settles it. Words do only if they all agree.
fn mention(path: &Path) -> Option<(Stage, Place)> {
    let name = file_name(path);
    let stem = split_extension(&name).filter(|(_, end)| is_language(end)).map_or(&*name, |(stem, _)| stem);
    if let Some(stage) = split_extension(stem).and_then(|(_, end)| stage_of_word(end)) {
        return Some((stage, Place::Extension));
    }
    let words = words(stem);
    let is_at = |index: usize, word: &str| words.get(index).is_some_and(|at| at.eq_ignore_ascii_case(word));
    let mentions = words.iter().enumerate().filter_map(|(index, word)| {
        // `per_vertex` tells how a thing is lit.
        let stage = stage_of_word(word).filter(|_| !is_at(index.wrapping_sub(1), "per"))?;
        let is_title = index + 1 == words.len() || is_at(index + 1, "shader");
        Some((stage, if is_title { Place::Title } else { Place::Within }))
    });
    let mentions: Vec<_> = mentions.collect();
    let &(stage, place) = mentions.last()?;
    mentions.iter().all(|&(other, _)| other == stage).then_some((stage, place))
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Unlike `Path::extension`, this finds one in `.frag`.
fn split_extension(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.')
}

fn is_language(extension: &str) -> bool {
    LANGUAGE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn stage_of_word(word: &str) -> Option<Stage> {
    let has_word = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    STAGE_WORDS.iter().find(|(_, names)| has_word(names)).map(|&(stage, _)| stage)
}

/// The runs of letters, split where a capital starts a word: `skyVS` and `VSMain` have two each.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphabetic()).filter(|run| !run.is_empty()) {
        let (bytes, mut start) = (run.as_bytes(), 0);
        for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
            if !bytes[at - 1].is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
}
