//! Writes results to the paths that `-o` names, never leaving half a file or destroying an input or a log.

use crate::failure::{Failure, Result};
use crate::input::is_standard_stream;
use crate::output;
use same_file::Handle;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use tempfile::NamedTempFile;

/// As many symbolic links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// What a path leads to, after its symbolic links.
enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a pipe, or a file that is open already, such as `/dev/fd/3`. It is added to, not replaced.
    Stream,
    /// An ordinary file, which need not exist yet, by its one true path.
    File(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Destination> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let name = path.file_name().filter(|_| !ends_as_folder(&path)).ok_or(ErrorKind::IsADirectory)?;
            let folder = fs::canonicalize(Path::new(".").join(&path).with_file_name(""))?;
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
                let is_ours = fs::canonicalize("/dev/fd").is_ok_and(|ours| ours == folder);
                return Ok(match name.to_str() {
                    Some("1") if is_ours => Destination::StandardOutput,
                    Some("2") if is_ours => Destination::StandardError,
                    _ => Destination::Stream,
                });
            }
            let file = folder.join(name);
            match fs::symlink_metadata(&file) {
                Ok(found) if found.is_symlink() => path = folder.join(fs::read_link(file)?),
                Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
                Ok(found) if !found.is_file() => return Ok(Destination::Stream),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => return Ok(Destination::File(file)),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// The path that `-o` gives, unless it means standard output.
pub fn named(output: Option<&Path>) -> Option<&Path> {
    output.filter(|path| {
        !is_standard_stream(path) && !matches!(Destination::of(path), Ok(Destination::StandardOutput))
    })
}

pub fn ends_as_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator)
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| Failure::Other(format!("cannot make the folder {}: {error}", path.display())))
}

/// Fails if an output is an input, or the same file as another output.
pub fn refuse_overwriting(outputs: &[impl AsRef<Path>], inputs: &[impl AsRef<Path>]) -> Result<()> {
    let mut files = HashMap::new();
    for output in outputs.iter().map(AsRef::as_ref) {
        let file = match Destination::of(output) {
            Ok(Destination::File(file)) => Some(file),
            // Devices such as /dev/null cannot be lost, but a stream may be open on an input.
            _ => fs::canonicalize(output).ok().filter(|file| file.is_file()),
        };
        if let Some(other) = file.and_then(|file| files.insert(file, output)) {
            let (first, second) = (other.display(), output.display());
            return Err(Failure::Other(format!("the outputs {first} and {second} are the same file")));
        }
    }
    files.retain(|file, _| file.exists());
    for input in inputs.iter().map(AsRef::as_ref).filter(|_| !files.is_empty()) {
        let (output, name) = if is_standard_stream(input) {
            let output = files.iter().find_map(|(file, output)| is_standard_input(file).then_some(output));
            (output, Path::new("<stdin>"))
        } else {
            (fs::canonicalize(input).ok().and_then(|file| files.get(&file)), input)
        };
        if let Some(output) = output {
            let (output, input) = (output.display(), name.display());
            return Err(Failure::Other(format!("the output {output} would overwrite the input {input}")));
        }
    }
    Ok(())
}

fn is_standard_input(file: &Path) -> bool {
    matches!((Handle::stdin(), Handle::from_path(file)), (Ok(input), Ok(file)) if input == file)
}

/// Fails now, before long work, where `replace` would fail after it.
pub fn require_writable(path: &Path) -> Result<()> {
    writing(path, |destination| match destination {
        Destination::File(file) => successor(&file).map(drop),
        _ => Ok(()),
    })
}

/// Writes a whole file, or leaves what was there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    writing(path, |destination| match destination {
        Destination::StandardOutput => output::send(io::stdout().lock(), bytes),
        Destination::StandardError => output::send(io::stderr().lock(), bytes),
        Destination::Stream => output::send(File::options().append(true).open(path)?, bytes),
        Destination::File(file) => {
            let mut successor = successor(&file)?;
            successor.as_file_mut().write_all(bytes)?;
            successor.persist(file).map(drop).map_err(|error| error.error)
        }
    })
}

fn writing(path: &Path, write: impl FnOnce(Destination) -> io::Result<()>) -> Result<()> {
    let written = Destination::of(path).and_then(write);
    written.map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
}

/// An empty temporary file that can take this one's place: beside it, and with its permissions.
fn successor(file: &Path) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(file).ok().map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let create = |path: &Path| File::create_new(path);
    let temporary = tempfile::Builder::new().prefix(".esslc").make_in(file.with_file_name(""), create)?;
    permissions.map_or(Ok(()), |permissions| temporary.as_file().set_permissions(permissions))?;
    Ok(temporary)
}
