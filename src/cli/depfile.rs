//! Writes what each result was made from, in the part of Make's syntax that Ninja and CMake read too.

use crate::failure::{Failure, Result};
use crate::input::is_standard_stream;
use crate::session::Session;
use crate::{files, output};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Make gives these a meaning, and Ninja would keep a backslash put before them.
const SPECIAL_TO_MAKE: &[u8] = b"%=;|";

/// From `--depfile` and `--depfile-target`.
#[derive(Clone)]
pub struct Depfile {
    pub path: PathBuf,
    pub target: Option<PathBuf>,
}

/// Files that a command writes, and those that it read to make them.
#[derive(Clone, Default)]
pub struct Rule {
    pub outputs: Vec<PathBuf>,
    pub inputs: Vec<PathBuf>,
}

/// After a failure the old depfile stays, as the old results do.
pub fn write(session: &mut Session) -> Result<()> {
    let Some(depfile) = session.depfile.take().filter(|_| session.status == 0) else { return Ok(()) };
    let rules = depfile.retarget(std::mem::take(&mut session.rules), &session.folders);
    let text = text(&rules)?;
    caution(&rules).map_or(Ok(()), |caution| session.warn(&caution))?;
    files::named(Some(&depfile.path)).map_or_else(|| output::print(&text), |path| files::replace(path, &text))
}

impl Depfile {
    /// Joins the rules into one where a single target stands for the whole command. That one also depends on the
    /// folders that were searched for shaders, so that a new shader is noticed.
    fn retarget(&self, rules: Vec<Rule>, folders: &[PathBuf]) -> Vec<Rule> {
        if self.target.is_none() && rules.iter().all(|rule| !rule.outputs.is_empty()) {
            return rules;
        }
        let target = self.target.as_ref().unwrap_or(&self.path);
        // Writing a file changes its folder, which would then be newer than the target for ever.
        let homes = [target, &self.path].map(|file| Path::new(".").join(file).with_file_name(""));
        let is_home =
            |folder: &Path| homes.iter().any(|home| same_file::is_same_file(home, folder).unwrap_or(false));
        let folders = folders.iter().filter(|folder| !is_home(folder)).cloned();
        let inputs = rules.into_iter().flat_map(|rule| rule.inputs).chain(folders).collect();
        vec![Rule { outputs: vec![target.clone()], inputs }]
    }
}

/// The rules, and then an empty one for each input, so that Make goes on when that file is deleted.
fn text(rules: &[Rule]) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for rule in rules {
        let outputs: Vec<_> = rule.outputs.iter().map(|path| escaped(path)).collect::<Result<_>>()?;
        text.extend(outputs.join(&b' '));
        text.push(b':');
        for input in distinct_files(rule.inputs.iter()) {
            text.extend(b" \\\n  ");
            text.extend(escaped(input)?);
        }
        text.push(b'\n');
    }
    for input in distinct_files(rules.iter().flat_map(|rule| &rule.inputs)) {
        text.extend(escaped(input)?);
        text.extend(b":\n");
    }
    Ok(text)
}

/// A warning for the first path that Make will misread.
fn caution(rules: &[Rule]) -> Option<String> {
    rules.iter().flat_map(|rule| rule.outputs.iter().chain(&rule.inputs)).find_map(|path| {
        let special =
            path.as_os_str().as_encoded_bytes().iter().find(|byte| SPECIAL_TO_MAKE.contains(byte))?;
        Some(format!("Make will misread the `{}` of {} in the depfile", char::from(*special), path.display()))
    })
}

fn distinct_files<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> impl Iterator<Item = &'a PathBuf> {
    let mut seen = HashSet::new();
    paths.filter(move |path| !is_standard_stream(path) && seen.insert(*path))
}

fn escaped(path: &Path) -> Result<Vec<u8>> {
    // Both tools know a folder without its last slash.
    let name = path.components().as_path().as_os_str().as_encoded_bytes();
    let refusal =
        |what: &str| Failure::Other(format!("a depfile cannot name {}, which has {what}", path.display()));
    if name.iter().any(u8::is_ascii_control) {
        return Err(refusal("a control character"));
    } else if name.ends_with(b"\\") || name.ends_with(b":") {
        return Err(refusal("a backslash or a colon at its end"));
    }
    let (mut text, mut backslashes) = (Vec::new(), 0);
    for &byte in name {
        match byte {
            b' ' => text.extend(std::iter::repeat_n(b'\\', backslashes + 1)),
            // Make wants those backslashes doubled, and Ninja does not.
            b'#' | b':' | b'$' if backslashes > 0 => {
                return Err(refusal("a backslash before `#`, `:` or `$`"));
            }
            // On Windows it follows a drive's letter, and both tools expect it bare.
            b':' if cfg!(windows) => {}
            b'#' | b':' => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        text.push(byte);
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Ok(text)
}
