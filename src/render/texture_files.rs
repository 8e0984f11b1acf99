//! What a scene says of one texture.

use crate::exec::form::{Form, Layers};
use crate::exec::{Compare, Filter, Format, TextureOptions, Wrap};
use crate::il::Target;
use serde::de::{self, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object such as {\"image\": \"wall.png\"}")]
pub(super) struct TextureFiles {
    image: Option<PathBuf>,
    faces: Option<Vec<PathBuf>>,
    slices: Option<Vec<PathBuf>>,
    layers: Option<Vec<PathBuf>>,
    /// From level 1 on.
    pub levels: Option<Vec<LevelFiles>>,
    format: Option<Format>,
    compare: Option<Compare>,
    filter: Option<NamedFilter>,
    wrap: Wrap,
}

impl TextureFiles {
    pub fn of_image(image: &Path, filter: Filter, wrap: Wrap) -> TextureFiles {
        let filter = Some(NamedFilter { filter, has_gl_name: false });
        TextureFiles { image: Some(image.into()), filter, wrap, ..TextureFiles::default() }
    }

    /// The first thing in it that version 1 of the format lacks.
    pub fn novelty(&self) -> Option<&'static str> {
        let uses = [
            (self.layers.is_some(), "`layers`"),
            (self.levels.is_some(), "`levels`"),
            (self.format.is_some(), "`format`"),
            (self.compare.is_some(), "`compare`"),
            (self.filter.is_some_and(|filter| filter.has_gl_name), "`filter` with one of GL's names"),
        ];
        uses.into_iter().find_map(|(is_used, name)| is_used.then_some(name))
    }

    /// Checks its shape, and makes its paths relative to a folder.
    pub fn resolve(&mut self, folder: &Path) -> Result<(), &'static str> {
        let lists = [&mut self.faces, &mut self.slices, &mut self.layers];
        if lists.iter().filter(|list| list.is_some()).count() + usize::from(self.image.is_some()) != 1 {
            return Err("needs just one of `image`, `faces`, `slices` and `layers`");
        }
        if self.levels.iter().flatten().any(|level| level.is_list == self.image.is_some()) {
            return Err("needs a file for each of the `levels` of an `image`, and otherwise a list of files");
        }
        let levels = self.levels.iter_mut().flatten().map(|level| &mut level.paths);
        let paths = lists.into_iter().flatten().chain(levels).flatten().chain(&mut self.image);
        paths.for_each(|path| *path = folder.join(&*path));
        Ok(())
    }

    /// What a texture of this kind needs, in words, and its base level's files if it has that.
    pub fn paths(&self, target: Target) -> (&'static str, Option<&[PathBuf]>) {
        let (key, paths) = match Form::of(target) {
            Form { layers: Layers::One, .. } => ("an `image`", self.image.as_ref().map(std::slice::from_ref)),
            Form { layers: Layers::Slices, is_volume: true } => ("`slices`", self.slices.as_deref()),
            Form { layers: Layers::Slices, is_volume: false } => ("`layers`", self.layers.as_deref()),
            Form { layers: Layers::Faces, .. } => {
                ("six `faces`", self.faces.as_deref().filter(|faces| faces.len() == 6))
            }
        };
        (key, paths.filter(|paths| !paths.is_empty()))
    }

    pub fn options(&self) -> TextureOptions {
        let (format, wrap, compare) = (self.format.unwrap_or_default(), self.wrap, self.compare);
        let options = TextureOptions { format, filter: Filter::Nearest, wrap, compare };
        let default = if options.can_blend() { Filter::Linear } else { Filter::Nearest };
        TextureOptions { filter: self.filter.map_or(default, |named| named.filter), ..options }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct NamedFilter {
    filter: Filter,
    /// It has one of GL's names of three words.
    has_gl_name: bool,
}

impl<'de> Deserialize<'de> for NamedFilter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<NamedFilter, D::Error> {
        let name = String::deserialize(deserializer)?;
        let has_gl_name = name.contains('_');
        Filter::deserialize(name.into_deserializer()).map(|filter| NamedFilter { filter, has_gl_name })
    }
}

/// One file, or a list of them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LevelFiles {
    pub paths: Vec<PathBuf>,
    is_list: bool,
}

impl<'de> Deserialize<'de> for LevelFiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<LevelFiles, D::Error> {
        deserializer.deserialize_any(LevelReader)
    }
}

struct LevelReader;

impl<'de> Visitor<'de> for LevelReader {
    type Value = LevelFiles;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a file or a list of files")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<LevelFiles, E> {
        Ok(LevelFiles { paths: vec![path.into()], is_list: false })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, paths: A) -> Result<LevelFiles, A::Error> {
        let paths = Vec::deserialize(de::value::SeqAccessDeserializer::new(paths))?;
        Ok(LevelFiles { paths, is_list: true })
    }
}
