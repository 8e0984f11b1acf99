//! Scene files. docs/rendering.md defines them.

use super::numbers::{Hex, Numbers, Whole};
use super::texture_files::TextureFiles;
use super::{RenderError, json_errors};
use crate::exec::{Filter, Wrap};
use crate::{Limits, Program};
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

const LATEST_VERSION: u32 = 2;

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
    pub instances: Option<Whole>,
    uniforms: BTreeMap<String, Numbers>,
    /// The uniforms that the caller has set since. They are apart so that `weights` wins over the file's `weights[1]`.
    #[serde(skip)]
    overrides: BTreeMap<String, Numbers>,
    pub blocks: Option<BTreeMap<String, Hex>>,
    pub textures: BTreeMap<String, TextureFiles>,
    pub output: Option<Whole>,
}

impl Contents {
    pub fn version(&self) -> u32 {
        self.version.map_or(1, |version| version.0)
    }

    /// In the order in which to store them.
    pub fn uniforms(&self) -> impl Iterator<Item = (&String, &Numbers)> {
        self.uniforms.iter().chain(&self.overrides)
    }

    /// The first thing in it that version 1 lacks.
    fn novelty(&self) -> Option<String> {
        let keys = [
            (self.instances.is_some(), "`instances`"),
            (self.blocks.is_some(), "`blocks`"),
            (self.output.is_some(), "`output`"),
        ];
        let mut textures = self.textures.iter();
        (keys.into_iter().find_map(|(is_used, key)| is_used.then(|| key.into()))).or_else(|| {
            textures.find_map(|(name, files)| {
                Some(files.novelty()?.replacen('`', &format!("`textures.{name}."), 1))
            })
        })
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
                return Err(RenderError::scene(json_errors::explain::<Contents>(&text, &error)));
            }
        };
        let checked = contents.size.map(|size| check_size(size.map(|side| side.0), limits));
        checked.transpose().map_err(|error| RenderError::scene(format!("in `size`: {error}")))?;
        if let Some(novelty) = (contents.version() == 1).then(|| contents.novelty()).flatten() {
            return Err(RenderError::scene(format!("{novelty} needs a scene with `\"version\": 2`")));
        }
        for (name, files) in &mut contents.textures {
            files
                .resolve(folder)
                .map_err(|error| RenderError::scene(format!("`textures.{name}` {error}")))?;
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
        self.set_uniform_exactly(name, &values.iter().copied().map(f64::from).collect::<Vec<_>>());
    }

    /// The same, or a member of a uniform block, with numbers that hold any `int` or `uint`.
    pub fn set_uniform_exactly(&mut self, name: &str, values: &[f64]) {
        for uniforms in [&mut self.0.uniforms, &mut self.0.overrides] {
            uniforms.remove(name);
            uniforms.remove(&format!("{name}[0]"));
        }
        self.0.overrides.insert(name.into(), Numbers::flat(values));
    }

    /// Whether a scene's name for a uniform, a block's member or a sampler means anything to a program.
    pub fn can_set(program: &Program, name: &str) -> bool {
        program.uniform_location(name).is_some() || super::blocks::find_member(program, name).is_some()
    }

    /// Gives a 2D sampler an image.
    pub fn set_texture(&mut self, name: &str, image: &Path, filter: Filter, wrap: Wrap) {
        self.0.textures.remove(&format!("{name}[0]"));
        self.0.textures.insert(name.into(), TextureFiles::of_image(image, filter, wrap));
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
        None | Some(1..=LATEST_VERSION) => Ok(()),
        Some(other) => Err(RenderError::scene(format!(
            "in `version`: the scene is of version {other}, and this release reads versions 1 to {LATEST_VERSION}"
        ))),
    }
}

pub(super) fn check_size([width, height]: [u32; 2], limits: &Limits) -> Result<(), RenderError> {
    let limit = limits.image_side.min(crate::raster::MAX_SIDE);
    if (1..=limit).contains(&width) && (1..=limit).contains(&height) {
        return Ok(());
    }
    Err(RenderError::scene(format!(
        "the size is {width}x{height}, but each side must be from 1 to {limit} (`image_side`)"
    )))
}
