//! Turns each folder on the command line into the shaders under it.

use crate::failure::{Failure, Result};
use crate::includes::identity;
use crate::input::{Input, is_standard_stream};
use crate::naming::{self, Place};
use crate::session::Session;
use crate::tokens::tokens;
use crate::walk::walk;
use esslc::{Diagnostic, Stage};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MAIN: (&str, &str) = ("void", "main");
const INCLUDE: (&str, &str) = ("#", "include");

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
    stage: Option<Stage>,
    has_own_main: bool,
    /// Once it is preprocessed, or for all that can be told.
    has_main: bool,
    includes_itself: bool,
}

impl Candidate {
    fn read(path: PathBuf, session: &Session) -> Candidate {
        let (stage, has_own_main) = match Input::read(&path, session) {
            Ok(input) => (input.known_stage(session), has_pair(&input.bytes, MAIN)),
            // Compiling it will say why it cannot be read.
            Err(_) => (Some(Stage::Fragment), true),
        };
        Candidate { path, stage, has_own_main, has_main: has_own_main, includes_itself: false }
    }

    fn has_extension(&self) -> bool {
        naming::stage_at(Place::Extension, &self.path).is_some()
    }

    /// Whether it is a shader even if another includes it. Otherwise the files of a cycle would all be left out.
    fn stands_alone(&self) -> bool {
        self.has_own_main && self.has_extension() || self.has_main && self.includes_itself
    }

    /// Looks for `main` in the whole text, and adds the files that it is made of to `scout.included`.
    fn preprocess(&mut self, scout: &mut Session) {
        let stage = self.stage.or(self.has_own_main.then_some(Stage::Fragment));
        let (Some(stage), Ok(input)) = (stage, Input::read(&self.path, scout)) else { return };
        let earlier = scout.included.len();
        let outcome = input.with_source(stage, scout, |source, options| source.preprocess(stage, options));
        self.includes_itself = scout.included[earlier..].contains(&self.path);
        // A part may fail for want of its includer's macros, but a shader's `main` may be in the file that failed.
        let is_elsewhere =
            |error: &Diagnostic| error.location().is_some_and(|location| location.file.is_some());
        self.has_main |= match outcome.value {
            Some(text) => has_pair(text.as_bytes(), MAIN),
            None => outcome.diagnostics.iter().any(is_elsewhere) || has_pair(&input.bytes, INCLUDE),
        };
    }
}

fn shaders_under(root: &Path, output: Option<&Path>, session: &mut Session) -> Result<Vec<PathBuf>> {
    let tree = walk(root, output)?;
    session.folders.extend(tree.folders);
    let files = tree.files.into_iter().filter(|path| naming::is_glsl(path));
    let mut candidates: Vec<Candidate> = files.map(|path| Candidate::read(path, session)).collect();
    let mut scout = session.fork();
    if !candidates.iter().all(Candidate::stands_alone) {
        candidates.iter_mut().for_each(|candidate| candidate.preprocess(&mut scout));
    }
    let preludes: HashSet<PathBuf> = session.includes.prelude_paths().map(|path| identity(path)).collect();
    let included: HashSet<&PathBuf> = scout.included.iter().collect();
    let included: HashSet<PathBuf> = included.into_iter().map(|path| identity(path)).collect();

    let mut shaders = Vec::new();
    for candidate in candidates {
        let is_among =
            |files: &HashSet<PathBuf>| !files.is_empty() && files.contains(&identity(&candidate.path));
        if is_among(&preludes) || !candidate.stands_alone() && is_among(&included) {
            continue;
        }
        if candidate.has_extension() || candidate.stage.is_some() && candidate.has_main {
            shaders.push(candidate.path);
        } else if candidate.has_own_main {
            let warned = session.warn(&format!(
                "{} is left out, as its stage is not known; name it .vert or .frag, or add `#pragma shader_stage`",
                candidate.path.display()
            ));
            session.settle(warned);
        }
    }
    if shaders.is_empty() {
        return Err(Failure::Other(format!("there are no shaders under {}", root.display())));
    }
    Ok(shaders)
}

/// Whether one token follows another anywhere in a file's bytes.
fn has_pair(bytes: &[u8], pair: (&str, &str)) -> bool {
    // Without its zeros, UTF-16 spells ASCII as UTF-8 does.
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    let mut previous = "";
    tokens(&text).any(|token| (std::mem::replace(&mut previous, token), token) == pair)
}
