//! Compares a result with the stored file, for `--check`.

use crate::failure::{Failure, Result};
use crate::output::escape_lines;
use esslc::escape_controls;
use similar::DiffOp;
use similar::algorithms::{Capture, Compact, IdentifyDistinct, Replace, myers};
use std::fs;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

/// How much longer than the new text a stored file may be, for a diff to show all of it.
const MAX_DIFF_SURPLUS: u64 = 1 << 20;
/// After this long, a diff settles for more changed lines than it needs.
const SEARCH_TIME: Duration = Duration::from_secs(1);
const CONTEXT_LINES: usize = 3;

/// How the stored file differs from `bytes`, if it does. Line ends that git may have rewritten do not count.
pub fn with_stored(path: &Path, bytes: &[u8], is_text: bool) -> Result<Option<String>> {
    let name = escape_controls(&path.to_string_lossy()).into_owned();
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
    Ok(Some(escape_lines(&format!("--- {name} (stored)\n+++ {name} (now)\n{}", hunks(&old, &new)))))
}

/// The body of a unified diff.
fn hunks(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut text = String::new();
    for hunk in similar::group_diff_ops(edits(&old, &new), CONTEXT_LINES) {
        let [first, last] = [hunk[0], hunk[hunk.len() - 1]];
        let old_lines = line_numbers(first.old_range().start..last.old_range().end);
        let new_lines = line_numbers(first.new_range().start..last.new_range().end);
        text += &format!("@@ -{old_lines} +{new_lines} @@\n");
        for change in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            let line = change.value();
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text += &format!("{}{line}{end}", change.tag());
        }
    }
    text
}

/// Calls Myers's algorithm by name. `similar::TextDiff` chooses one at run time, and so links them all.
fn edits(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let ids = IdentifyDistinct::<u32>::new(old, 0..old.len(), new, 0..new.len());
    let (old, new, deadline) = (ids.old_lookup(), ids.new_lookup(), Instant::now() + SEARCH_TIME);
    let mut edits = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut edits, old, ids.old_range(), new, ids.new_range(), Some(deadline));
    edits.into_inner().into_inner().into_ops()
}

/// A range as a hunk's header gives it: its first line, from 1, and its length unless that is 1.
fn line_numbers(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        length => format!("{},{length}", lines.start + 1),
    }
}
