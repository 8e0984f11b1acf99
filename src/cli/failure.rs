//! How a command fails.

use esslc::render::RenderError;

/// Why a command stopped.
#[derive(Debug)]
pub enum Failure {
    /// Whoever was reading standard output has had enough.
    ClosedPipe,
    /// The shaders have errors, which are among the session's messages already.
    Shaders,
    /// Anything else, with the message for it.
    Other(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<RenderError> for Failure {
    fn from(error: RenderError) -> Failure {
        Failure::Other(match error {
            RenderError::Shade(..) => format!("{error} (--limit executed_instructions=N allows more)"),
            _ => error.to_string(),
        })
    }
}
