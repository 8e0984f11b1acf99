//! Writes results, never leaving half a file or destroying an input.

use crate::input::is_standard_stream;
use crate::session::printable;
use crate::{Failure, Result};
use std::collections::HashMap;
use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How much longer than the new text a stored file may be, for a diff to show all of it.
const MAX_DIFF_SURPLUS: u64 = 1 << 20;

pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Other(format!("cannot write to standard output: {error}")),
    })
}

/// The file that `-o` names, unless it means standard output.
pub fn file(output: Option<&Path>) -> Option<&Path> {
    output.filter(|path| !is_standard_stream(path) && *path != Path::new("/dev/stdout"))
}

pub fn refuse_terminal() -> Result<()> {
    if io::stdout().is_terminal() {
        return Err(Failure::Other("this output is not text; give -o FILE, or redirect it".into()));
    }
    Ok(())
}

pub fn needs_folder() -> Failure {
    Failure::Other("several results that are not text cannot share standard output; give -o FOLDER".into())
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| Failure::Other(format!("cannot make the folder {}: {error}", path.display())))
}

/// Fails if an output is an input, or the same file as another output.
pub fn refuse_overwriting(outputs: &[impl AsRef<Path>], inputs: &[impl AsRef<Path>]) -> Result<()> {
    // Only files that exist can be lost, and devices such as /dev/null never are.
    let identity = |path: &Path| fs::canonicalize(path).ok().filter(|path| path.is_file());
    let mut existing = HashMap::new();
    for output in outputs.iter().map(AsRef::as_ref) {
        if let Some(other) = identity(output).and_then(|file| existing.insert(file, output)) {
            let (first, second) = (other.display(), output.display());
            return Err(Failure::Other(format!("the outputs {first} and {second} are the same file")));
        }
    }
    let files =
        inputs.iter().map(AsRef::as_ref).filter(|input| !existing.is_empty() && !is_standard_stream(input));
    for input in files {
        if let Some(output) = identity(input).and_then(|file| existing.get(&file)) {
            let (output, input) = (output.display(), input.display());
            return Err(Failure::Other(format!("the output {output} would overwrite the input {input}")));
        }
    }
    Ok(())
}

/// Writes a whole file, or leaves what was there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    try_replace(path, bytes)
        .map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}

fn try_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let target: PathBuf = match &existing {
        // Devices and pipes are written in place. For a folder, this gives the right error.
        Some(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        Some(metadata) if metadata.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Some(_) => fs::canonicalize(path)?,
        None => path.into(),
    };
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".esslc").make_in(folder, create)?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.persist(target).map(drop).map_err(|error| error.error)
}

/// How the stored file differs from `bytes`, if it does. Line ends that git may have rewritten do not count.
pub fn difference(path: &Path, bytes: &[u8], is_text: bool) -> Result<Option<String>> {
    let name = printable(&path.to_string_lossy());
    let mut stored = Vec::new();
    let most = 2 * bytes.len() as u64 + MAX_DIFF_SURPLUS;
    match fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut stored)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(Some(format!("{name} is missing\n")));
        }
        Err(error) => return Err(Failure::Other(format!("cannot read {name}: {error}"))),
        Ok(_) if stored == bytes => return Ok(None),
        Ok(_) if !is_text => return Ok(Some(format!("{name} differs\n"))),
        Ok(_) => {}
    }
    let (old, new) = (String::from_utf8_lossy(&stored).replace("\r\n", "\n"), String::from_utf8_lossy(bytes));
    if old == new {
        return Ok(None);
    }
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&*old, &*new);
    let diff = diff.unified_diff().header(&format!("{name} (stored)"), &format!("{name} (now)")).to_string();
    Ok(Some(diff.lines().map(|line| printable(line) + "\n").collect()))
}
