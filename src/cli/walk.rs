//! Lists the files under a folder.

use crate::failure::{Failure, Result};
use crate::includes::identity;
use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// What is under a folder, each folder's entries in the order of their names' bytes.
#[derive(Default)]
pub struct Tree {
    /// Ordinary files, and links to them or to nothing.
    pub files: Vec<PathBuf>,
    /// The root first.
    pub folders: Vec<PathBuf>,
}

/// Leaves out hidden files and folders, and the folder `excluded`. Enters no folder twice, whatever links to it.
pub fn walk(root: &Path, excluded: Option<&Path>) -> Result<Tree> {
    let home = identity(root);
    let mut entered: HashSet<PathBuf> = excluded.map(identity).into_iter().collect();
    let mut is_new_folder = |entry: &DirEntry| {
        let folder = identity(entry.path());
        let leads_back = entry.path_is_symlink() && (folder.starts_with(&home) || home.starts_with(&folder));
        !leads_back && entered.insert(folder)
    };
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0
            || !is_hidden(entry.path()) && (!entry.file_type().is_dir() || is_new_folder(entry))
    };
    let mut tree = Tree::default();
    for entry in WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => tree.folders.push(entry.into_path()),
            Ok(entry) if entry.file_type().is_file() => tree.files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                match error.io_error() {
                    // A loop of links, or what would have been left out.
                    None => {}
                    Some(_) if error.depth() > 0 && is_hidden(path) => {}
                    // A broken link matters only to whoever wants to read it.
                    Some(cause) if cause.kind() != ErrorKind::PermissionDenied && path.is_symlink() => {
                        tree.files.push(path.into())
                    }
                    Some(cause) => {
                        return Err(Failure::Other(format!("cannot read {}: {cause}", path.display())));
                    }
                }
            }
        }
    }
    Ok(tree)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
