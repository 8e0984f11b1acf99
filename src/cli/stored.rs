//! Where `-o` keeps each result, and what `--check` has to say of the files there.

use crate::failure::{Failure, Result};
use crate::folders::Shaders;
use crate::includes::identity;
use crate::session::Session;
use crate::walk::walk;
use crate::{diff, files, naming};
use esslc::escape_controls;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Whether `-o` names a folder for these shaders, and not the file for one.
pub fn is_folder(target: &Path, shaders: &Shaders) -> bool {
    shaders.paths.len() > 1 || shaders.has_folder() || target.is_dir() || files::ends_as_folder(target)
}

/// Each shader's file in the folder: its own name, with one more extension.
pub fn destinations(shaders: &Shaders, folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut sources = HashMap::new();
    let mut destinations = Vec::with_capacity(shaders.paths.len());
    for (index, input) in shaders.paths.iter().enumerate() {
        let mut name = shaders.mirrored(index).as_os_str().to_owned();
        name.push(format!(".{extension}"));
        let destination = folder.join(&name);
        // On these systems, names that differ only in case are usually one file.
        if cfg!(any(windows, target_os = "macos")) {
            name.make_ascii_lowercase();
        }
        if let Some(other) = sources.insert(name, input) {
            let (first, second, both) = (other.display(), input.display(), destination.display());
            return Err(Failure::Other(format!("{first} and {second} would both be written to {both}")));
        }
        destinations.push(destination);
    }
    Ok(destinations)
}

/// Fails, and appends a diff, if the stored file does not hold these bytes.
pub fn compare(path: &Path, bytes: &[u8], is_text: bool, out: &mut Vec<u8>) -> Result<()> {
    let Some(diff) = diff::with_stored(path, bytes, is_text)? else { return Ok(()) };
    out.extend(diff.as_bytes());
    Err(Failure::Shaders)
}

/// A line for each file in the folder that is named as a shader's result is, but that this command does not know.
pub fn orphans(folder: &Path, extension: &str, session: &Session) -> Result<String> {
    if !folder.is_dir() {
        return Ok(String::new());
    }
    let known = session.rules.iter().flat_map(|rule| rule.outputs.iter().chain(&rule.inputs));
    let known: HashSet<PathBuf> = known.map(|path| identity(path)).collect();
    let is_orphan = |path: &&PathBuf| {
        path.extension().is_some_and(|end| end == extension)
            && naming::is_glsl(&path.with_extension(""))
            && !known.contains(&identity(path))
    };
    let line = |path: &PathBuf| {
        format!("{} is stored, but its shader is gone\n", escape_controls(&path.to_string_lossy()))
    };
    Ok(walk(folder, None)?.files.iter().filter(is_orphan).map(line).collect())
}
