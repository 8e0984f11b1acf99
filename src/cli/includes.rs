//! Finds and reads the files that `--include` and `#include` name.

use crate::failure::{Failure, Result};
use crate::naming::{self, Place};
use esslc::{Include, SourceFile, Stage};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// What the command line says of them.
#[derive(Default)]
pub struct Includes {
    /// From `-I`.
    folders: Vec<PathBuf>,
    preludes: Vec<Prelude>,
    /// `limits.source_bytes`.
    most_bytes: u64,
}

struct Prelude {
    path: PathBuf,
    identity: PathBuf,
    file: SourceFile,
    /// The only stage that it is for, if its name gives one.
    stage: Option<Stage>,
}

/// What all the paths to one file have in common. A pipe has only the path that it was given by.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

impl Includes {
    /// Reads each prelude, from the working folder or else from the first of `folders` that has it.
    pub fn new(folders: &[PathBuf], preludes: &[PathBuf], most_bytes: u64) -> Result<Includes> {
        let mut includes = Includes { folders: folders.into(), preludes: Vec::new(), most_bytes };
        for given in preludes {
            let mut places =
                [given.clone()].into_iter().chain(folders.iter().map(|folder| folder.join(given)));
            let path = places.find(|path| path.exists()).unwrap_or_else(|| given.clone());
            let file = includes.read(&path).map_err(|error| {
                Failure::Other(format!("cannot read the prelude {}: {error}", path.display()))
            })?;
            let stage = naming::stage_at(Place::Title, &path);
            includes.preludes.push(Prelude { identity: identity(&path), path, file, stage });
        }
        Ok(includes)
    }

    /// The preludes of a shader, in order. Without a stage, those that all shaders have.
    pub fn preludes(&self, stage: Option<Stage>) -> Vec<SourceFile> {
        self.preludes_of(stage).map(|prelude| prelude.file.clone()).collect()
    }

    /// The preludes of both stages.
    pub fn prelude_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.preludes.iter().map(|prelude| &prelude.path)
    }

    pub fn differ_by_stage(&self) -> bool {
        self.preludes.iter().any(|prelude| prelude.stage.is_some())
    }

    fn preludes_of(&self, stage: Option<Stage>) -> impl Iterator<Item = &Prelude> {
        self.preludes.iter().filter(move |prelude| prelude.stage.is_none() || prelude.stage == stage)
    }

    fn read(&self, path: &Path) -> io::Result<SourceFile> {
        let mut bytes = Vec::new();
        File::open(path)?.take(self.most_bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > self.most_bytes {
            return Err(io::Error::other(format!(
                "it is too large; `limits.source_bytes` is {}",
                self.most_bytes
            )));
        }
        Ok(SourceFile::new(path.to_string_lossy(), bytes))
    }
}

/// Answers the `#include`s of one shader. The compiler knows a file by its name, so each file gets only one.
pub struct Search<'a> {
    includes: &'a Includes,
    shader: &'a Path,
    by_identity: HashMap<PathBuf, SourceFile>,
    /// A name is text, which a path need not be.
    by_name: HashMap<String, PathBuf>,
    /// The preludes, and then each file in the order that it was first included.
    pub found: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new(includes: &'a Includes, shader: &'a Path, stage: Option<Stage>) -> Search<'a> {
        let mut search = Search {
            includes,
            shader,
            by_identity: HashMap::new(),
            by_name: HashMap::new(),
            found: Vec::new(),
        };
        for Prelude { path, identity, file, .. } in includes.preludes_of(stage) {
            search.remember(path.clone(), identity.clone(), file);
        }
        search
    }

    pub fn find(&mut self, include: &Include) -> std::result::Result<SourceFile, String> {
        let includer = self.by_name.get(include.from).map_or(self.shader, PathBuf::as_path);
        let beside = includer.parent().filter(|_| !include.is_angled);
        let folders: Vec<&Path> =
            beside.into_iter().chain(self.includes.folders.iter().map(PathBuf::as_path)).collect();
        let name = Path::new(include.name);
        let folders = if name.is_absolute() { vec![Path::new("")] } else { folders };
        // Only an ordinary file will do: reading a pipe or a terminal might never end.
        let Some(path) = folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file()) else {
            return Err(not_found(name, &folders));
        };
        let identity = identity(&path);
        if let Some(file) = self.by_identity.get(&identity) {
            return Ok(file.clone());
        }
        let path = if identity == self::identity(self.shader) {
            self.shader.into()
        } else {
            tidied(path, &identity)
        };
        let file = self.includes.read(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        self.remember(path, identity, &file);
        Ok(file)
    }

    fn remember(&mut self, path: PathBuf, identity: PathBuf, file: &SourceFile) {
        self.by_identity.insert(identity, file.clone());
        self.by_name.insert(file.name().into(), path.clone());
        self.found.push(path);
    }
}

fn not_found(name: &Path, folders: &[&Path]) -> String {
    if name.is_absolute() {
        return "there is no such file".into();
    } else if folders.is_empty() {
        return "a name in angle brackets is looked for only in the folders that -I gives".into();
    }
    let shown = |folder: &&Path| match folder.to_string_lossy() {
        name if name.is_empty() => "the working folder".into(),
        name => format!("`{name}`"),
    };
    let folders: Vec<String> = folders.iter().map(shown).collect();
    format!("there is no such file in {} (-I adds a folder)", folders.join(" or "))
}

/// The path without its `.` and `folder/..`, unless a symbolic link makes that another file's.
fn tidied(path: PathBuf, identity: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    if tidy == path || self::identity(&tidy) == identity { tidy } else { path }
}
