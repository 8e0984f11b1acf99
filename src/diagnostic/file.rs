//! A file that a shader is compiled with.

use super::SourceLine;
use super::text::Text;
use std::fmt;
use std::sync::Arc;

/// A prelude or an included file. Clones share one copy of the text.
#[derive(Clone)]
pub struct SourceFile(Arc<(String, Text<'static>)>);

impl SourceFile {
    /// Messages call the file by `name`, and files of one name are taken for the same file.
    /// The bytes may be in any encoding that a shader's may.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> SourceFile {
        SourceFile(Arc::new((name.into(), Text::new(&[bytes.into()]).into_owned())))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// A line, counted from 1, as [`Reporter::quote`](crate::Reporter::quote) gives one of the shader's.
    pub fn quote(&self, line: u32) -> Option<String> {
        self.text().quote(SourceLine { string: 0, line })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.text().bytes
    }

    pub(super) fn text(&self) -> &Text<'static> {
        &self.0.1
    }
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &SourceFile) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name(), self.bytes()) == (other.name(), other.bytes())
    }
}

impl Eq for SourceFile {}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SourceFile").field(&self.name()).finish()
    }
}
