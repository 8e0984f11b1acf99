//! Turns each folder on the command line into the shaders under it.

use crate::failure::{Failure, Result};
use crate::includes::identity;
use crate::input::{Input, is_standard_stream};
use crate::naming::{self, Place};
use crate::session::Session;
use crate::walk::walk;
use esslc::Stage;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The files that `compile` or `check` works on.
#[derive(Default)]
pub struct Shaders {
    pub paths: Vec<PathBuf>,
    /// For each, the folder on the command line that it was found under.
    roots: Vec<Option<PathBuf>>,
}

impl Shaders {
    /// Nothing under `output` is taken for a shader.
    pub fn find(operands: &[PathBuf], output: Option<&Path>, session: &mut Session) -> Result<Shaders> {
        if operands.iter().filter(|path| is_standard_stream(path)).count() > 1 {
            return Err(Failure::Other("standard input can be read only once".into()));
        }
        let mut shaders = Shaders::default();
        for operand in operands {
            if is_standard_stream(operand) || !operand.is_dir() {
                shaders.paths.push(operand.clone());
                shaders.roots.push(None);
            } else {
                shaders.paths.extend(shaders_under(operand, output, session)?);
                shaders.roots.resize(shaders.paths.len(), Some(operand.clone()));
            }
        }
        Ok(shaders)
    }

    pub fn has_folder(&self) -> bool {
        self.roots.iter().any(Option::is_some)
    }

    /// The part of a shader's path that an output folder repeats.
    pub fn mirrored(&self, index: usize) -> &Path {
        let path = &self.paths[index];
        let below_root = self.roots[index].as_ref().and_then(|root| path.strip_prefix(root).ok());
        let name = path.file_name().filter(|_| !is_standard_stream(path));
        below_root.unwrap_or(Path::new(name.unwrap_or("stdin".as_ref())))
    }
}

/// A GLSL file in a folder, which may be a shader or only a part of some.
struct Candidate {
    path: PathBuf,
    has_stage: bool,
    has_own_main: bool,
    /// Once the preludes and the included files are added, or for all that can be told.
    has_main: bool,
}

fn shaders_under(root: &Path, output: Option<&Path>, session: &mut Session) -> Result<Vec<PathBuf>> {
    let tree = walk(root, output)?;
    session.folders.extend(tree.folders);
    let mut scout = session.fork();
    let files = tree.files.into_iter().filter(|path| naming::is_glsl(path));
    let candidates: Vec<Candidate> = files.map(|path| examine(path, &mut scout)).collect();
    let preludes: HashSet<PathBuf> = session.includes.prelude_paths().map(|path| identity(path)).collect();
    let included: HashSet<&PathBuf> = scout.included.iter().collect();
    let included: HashSet<PathBuf> = included.into_iter().map(|path| identity(path)).collect();

    let mut shaders = Vec::new();
    for Candidate { path, has_stage, has_own_main, has_main } in candidates {
        let is_among = |files: &HashSet<PathBuf>| !files.is_empty() && files.contains(&identity(&path));
        let has_extension = naming::stage_at(Place::Extension, &path).is_some();
        if is_among(&preludes) || is_among(&included) && !(has_extension && has_own_main) {
            continue;
        }
        if has_extension || has_stage && has_main {
            shaders.push(path);
        } else if has_own_main {
            let warned = session.warn(&format!(
                "{} is left out, as its stage is not known; name it .vert or .frag, or add `#pragma shader_stage`",
                path.display()
            ));
            session.settle(warned);
        }
    }
    if shaders.is_empty() {
        return Err(Failure::Other(format!("there are no shaders under {}", root.display())));
    }
    Ok(shaders)
}

/// Also adds to `scout.included` what the file includes.
fn examine(path: PathBuf, scout: &mut Session) -> Candidate {
    // Compiling it will say why it cannot be read.
    let Ok(input) = Input::read(&path, scout) else {
        return Candidate { path, has_stage: true, has_own_main: true, has_main: true };
    };
    // Without its zeros, UTF-16 spells these words as UTF-8 does.
    let text = String::from_utf8_lossy(&input.bytes).replace('\0', "");
    let (stage, has_own_main) = (input.stage(scout).ok(), defines_main(&text));
    let may_gain_text = text.contains("include") || scout.includes.prelude_paths().next().is_some();
    let mut has_main = has_own_main;
    if may_gain_text && (stage.is_some() || has_own_main) {
        let stage = stage.unwrap_or(Stage::Fragment);
        let whole = input.with_source(stage, scout, |source, options| source.preprocess(stage, options));
        has_main |= whole.value.is_none_or(|text| defines_main(&text));
    }
    Candidate { path, has_stage: stage.is_some(), has_own_main, has_main }
}

/// Whether `void main` is there as two words, and not after `//`.
fn defines_main(text: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let code = text.split(['\n', '\r']).map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    let words = code.flat_map(|code| code.split(move |c| !is_in_name(c))).filter(|word| !word.is_empty());
    words.clone().zip(words.skip(1)).any(|pair| pair == ("void", "main"))
}
