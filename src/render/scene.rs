//! Scene files. docs/rendering.md defines them.

use super::RenderError;
use super::numbers::{Numbers, Whole};
use crate::Limits;
use crate::diagnostic::{Tolerance, did_you_mean};
use crate::exec::form::{Form, Layers};
use crate::exec::{Filter, Wrap};
use crate::il::Target;
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

/// What to draw: a size, vertices, uniforms and textures. The default is a full-screen quad.
#[derive(Clone, Debug, Default)]
pub struct Scene(pub(super) Contents);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a JSON object")]
pub(super) struct Contents {
    version: Option<Whole>,
    size: Option<[Whole; 2]>,
    pub attributes: BTreeMap<String, Numbers>,
    pub indices: Option<Vec<Whole>>,
    pub uniforms: BTreeMap<String, Numbers>,
    pub textures: BTreeMap<String, TextureFiles>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object such as {\"image\": \"wall.png\"}")]
pub(super) struct TextureFiles {
    pub image: Option<PathBuf>,
    pub faces: Option<Vec<PathBuf>>,
    pub slices: Option<Vec<PathBuf>>,
    pub filter: Filter,
    pub wrap: Wrap,
}

impl TextureFiles {
    /// What a texture of this kind needs, in words, and its layers' files if it has that.
    pub fn paths(&self, target: Target) -> (&'static str, Option<&[PathBuf]>) {
        match Form::of(target).layers {
            Layers::One => ("an `image`", self.image.as_ref().map(std::slice::from_ref)),
            Layers::Slices => ("`slices`", self.slices.as_deref().filter(|slices| !slices.is_empty())),
            Layers::Faces => ("six `faces`", self.faces.as_deref().filter(|faces| faces.len() == 6)),
        }
    }
}

impl Scene {
    /// The size of a picture whose scene gives none.
    pub const DEFAULT_SIZE: [u32; 2] = [512, 512];

    /// Reads a scene file, in UTF-8 or marked UTF-16. Its images' paths are relative to `folder`.
    pub fn parse(bytes: &[u8], folder: &Path, limits: &Limits) -> Result<Scene, RenderError> {
        if bytes.len() > limits.scene_bytes as usize {
            let limit = limits.scene_bytes;
            return Err(RenderError::scene(format!(
                "the scene is over the limit of {limit} bytes (`scene_bytes`)"
            )));
        }
        let text = decode(bytes)?;
        let mut contents = match serde_json::from_str::<Contents>(&text) {
            Ok(contents) => check_version(contents.version).map(|()| contents)?,
            Err(error) => {
                // A later version's new keys are no misspellings.
                #[derive(Deserialize)]
                struct Versioned {
                    version: Option<Whole>,
                }
                check_version(serde_json::from_str(&text).ok().and_then(|scene: Versioned| scene.version))?;
                return Err(RenderError::scene(with_suggestion(error.to_string())));
            }
        };
        contents.size.map(|size| check_size(size.map(|side| side.0), limits)).transpose()?;
        for (name, files) in &mut contents.textures {
            if [files.image.is_some(), files.faces.is_some(), files.slices.is_some()]
                .map(u8::from)
                .iter()
                .sum::<u8>()
                != 1
            {
                return Err(RenderError::scene(format!(
                    "texture `{name}` needs just one of `image`, `faces` and `slices`"
                )));
            }
            let lists = files.faces.iter_mut().chain(&mut files.slices).flatten();
            lists.chain(&mut files.image).for_each(|path| *path = folder.join(&*path));
        }
        Ok(Scene(contents))
    }

    /// The picture's width and height, if the scene gives them.
    pub fn size(&self) -> Option<[u32; 2]> {
        self.0.size.map(|size| size.map(|side| side.0))
    }

    /// Sets the picture's width and height.
    pub fn set_size(&mut self, size: [u32; 2]) {
        self.0.size = Some(size.map(Whole));
    }

    /// Sets a uniform, by its name for `glGetUniformLocation`.
    pub fn set_uniform(&mut self, name: &str, values: &[f32]) {
        self.0.uniforms.remove(&format!("{name}[0]"));
        self.0.uniforms.insert(name.into(), Numbers::flat(values));
    }

    /// Gives a 2D sampler an image.
    pub fn set_texture(&mut self, name: &str, image: &Path, filter: Filter, wrap: Wrap) {
        self.0.textures.remove(&format!("{name}[0]"));
        let files = TextureFiles { image: Some(image.into()), filter, wrap, ..TextureFiles::default() };
        self.0.textures.insert(name.into(), files);
    }
}

/// The text of a scene file, without any byte-order mark.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, RenderError> {
    if let Some(characters) = crate::utf16::characters(bytes) {
        let text: Result<String, _> = characters.skip(1).collect();
        return text.map(Cow::Owned).map_err(|_| RenderError::scene("the scene is not valid UTF-16"));
    }
    let text = std::str::from_utf8(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes));
    text.map(Cow::Borrowed)
        .map_err(|error| RenderError::scene(format!("the scene is not UTF-8 text: {error}")))
}

fn check_version(version: Option<Whole>) -> Result<(), RenderError> {
    match version.map(|version| version.0) {
        None | Some(VERSION) => Ok(()),
        Some(other) => Err(RenderError::scene(format!(
            "the scene is of version {other}, and this release reads version {VERSION}"
        ))),
    }
}

pub(super) fn check_size([width, height]: [u32; 2], limits: &Limits) -> Result<(), RenderError> {
    let limit = limits.image_side.min(super::geometry::LONGEST_SIDE);
    if (1..=limit).contains(&width) && (1..=limit).contains(&height) {
        return Ok(());
    }
    Err(RenderError::scene(format!(
        "the size is {width}x{height}, but each side must be from 1 to {limit} (`image_side`)"
    )))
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
