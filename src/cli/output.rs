//! What goes to standard output and standard error. A user's text never acts on a terminal.

use crate::failure::{Failure, Result};
use crate::session::Session;
use esslc::escape_controls;
use std::io::{self, IsTerminal, Write};

/// Escapes all that could act on a terminal, but for line feeds and tabs.
pub fn escape_lines(text: &str) -> String {
    const LAYOUT: [char; 2] = ['\n', '\t'];
    let mut escaped = String::with_capacity(text.len());
    for piece in text.split_inclusive(LAYOUT) {
        let (words, layout) = piece.split_at(piece.trim_end_matches(LAYOUT).len());
        escaped.extend([&escape_controls(words), layout]);
    }
    escaped
}

/// Writes a result: escaped to a terminal, whatever its kind, and byte for byte to anything else.
pub fn send(mut stream: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    if stream.is_terminal() {
        stream.write_all(escape_lines(&String::from_utf8_lossy(bytes)).as_bytes())?;
    } else {
        stream.write_all(bytes)?;
    }
    stream.flush()
}

/// Writes messages that are escaped already, and may be in colour.
pub fn print_messages(messages: &str) {
    // If standard error cannot be written, there is nowhere to say so.
    let _ = io::stderr().write_all(messages.as_bytes());
}

pub fn print(bytes: &[u8]) -> Result<()> {
    send(io::stdout().lock(), bytes).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Other(format!("cannot write to standard output: {error}")),
    })
}

pub fn refuse_terminal() -> Result<()> {
    if io::stdout().is_terminal() {
        return Err(Failure::Other("this output is not text; give -o FILE, or redirect it".into()));
    }
    Ok(())
}

/// Refuses the options that mean nothing when results go to standard output.
pub fn require_no_file(check: bool, session: &Session) -> Result<()> {
    if check {
        return Err(Failure::Other("--check needs -o to name the stored file or folder".into()));
    } else if session.depfile.as_ref().is_some_and(|depfile| depfile.target.is_none()) {
        return Err(Failure::Other(
            "--depfile needs -o or --depfile-target to name what depends on the files".into(),
        ));
    }
    Ok(())
}

pub fn needs_folder() -> Failure {
    Failure::Other("several results that are not text cannot share standard output; give -o FOLDER".into())
}
