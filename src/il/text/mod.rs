//! The IL as text, which `docs/il.md` defines. The spellings that reader and writer share are here.

mod format;
mod read;
mod scan;
mod write;

pub(crate) use read::{read_prefix, read_rest};

use super::{File, Shader, Storage, Target, Test};
use crate::diagnostic::SourceText;
use crate::{Diagnostic, Precision, Stage};
use std::{fmt, str::FromStr};
use write::Quotes;

/// How every IL text starts. The stage and the version follow.
const MAGIC: &str = "!!ESSL";

const STAGES: [(Stage, &str); 2] = [(Stage::Vertex, "vp"), (Stage::Fragment, "fp")];
const STORAGES: [(Storage, &str); 3] =
    [(Storage::Input, "INPUT"), (Storage::Output, "OUTPUT"), (Storage::Uniform, "PARAM")];
const PRECISIONS: [(Precision, &str); 3] =
    [(Precision::Low, "low"), (Precision::Medium, "medium"), (Precision::High, "high")];
const SUFFIXES: [(Precision, &str); 3] =
    [(Precision::Low, "L"), (Precision::Medium, "M"), (Precision::High, "H")];
const TESTS: [(Test, &str); 8] = [
    (Test::False, "F"),
    (Test::Less, "LT"),
    (Test::Equal, "EQ"),
    (Test::LessEqual, "LE"),
    (Test::Greater, "GT"),
    (Test::NotEqual, "NE"),
    (Test::GreaterEqual, "GE"),
    (Test::True, "T"),
];
const FILES: [File; 8] = [
    File::Temp,
    File::Input,
    File::Output,
    File::Uniform,
    File::Constant,
    File::Sampler,
    File::Address,
    File::Block,
];
/// In the order of `Selector`.
const SELECTORS: &[u8; 6] = b"xyzw01";
/// The NaN that is written as `nan` alone.
const QUIET_NAN: u32 = crate::bits::Bits::NAN.0;

impl File {
    /// The ASCII letter that starts the names of its registers.
    pub fn letter(self) -> u8 {
        b"rvopcsau"[self as usize]
    }
}

/// The letter that follows an opcode, as in `MUL.M`.
pub(crate) fn precision_suffix(precision: Precision) -> &'static str {
    SUFFIXES[precision as usize].1
}

pub(crate) fn target_name(target: Target) -> &'static str {
    Target::NAMES[target as usize].1
}

pub(crate) fn test_name(test: Test) -> &'static str {
    TESTS[test as usize].1
}

pub(super) fn is_block_label(name: &str) -> bool {
    name.strip_prefix('b')
        .is_some_and(|number| !number.is_empty() && number.bytes().all(|b| b.is_ascii_digit()))
}

impl Shader {
    /// Whether these bytes start as IL text does, which GLSL never can.
    pub fn is_text(bytes: &[u8]) -> bool {
        scan::Scanner::new(bytes, 0).starts_with(MAGIC)
    }

    /// Reads and verifies IL text, in UTF-8 or in UTF-16 with a byte-order mark. An error has its line and column.
    pub fn from_text(text: &[u8]) -> Result<Shader, Diagnostic> {
        read_rest(SourceText::new(&[text]).text(), 0)
    }

    /// Appends the IL text, which is ASCII, to a buffer. `Display` gives the same text.
    pub fn write_text(&self, buffer: &mut Vec<u8>) {
        write::shader(self, buffer, |_, _| {});
    }

    /// The IL text with comments that quote the lines of `sources` from which it was compiled.
    pub fn annotated_text(&self, sources: &[impl AsRef<[u8]>]) -> String {
        into_string(write::annotated(self, Quotes::numbered(sources)))
    }

    /// The IL with names in place of register numbers, so that a diff shows only what changed. It cannot be read back.
    /// `docs/snapshots.md` describes it.
    ///
    /// ```
    /// let source = "uniform lowp vec4 tint; void main() { gl_FragColor = tint * 0.5; }";
    /// let shader = esslc::compile(esslc::Stage::Fragment, &[source], &Default::default()).into_result()?;
    /// assert!(shader.review_text().contains("MUL.L gl_FragColor, tint, {0.5};"));
    /// # Ok::<(), esslc::Diagnostic>(())
    /// ```
    pub fn review_text(&self) -> String {
        into_string(write::review::shader(self, None))
    }

    /// [`Shader::review_text`], with comments that quote the lines of `sources` but do not number them.
    pub fn annotated_review_text(&self, sources: &[impl AsRef<[u8]>]) -> String {
        into_string(write::review::shader(self, Some(Quotes::unnumbered(sources))))
    }

    /// One instruction as the text spells it, without indentation or a line end.
    ///
    /// # Panics
    /// If there is no such instruction.
    pub fn instruction_text(&self, instruction: usize) -> String {
        into_string(write::instruction(self, &self.instructions[instruction]))
    }
}

fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).expect("the writer is given only strings")
}

impl fmt::Display for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut buffer = Vec::new();
        self.write_text(&mut buffer);
        f.write_str(&into_string(buffer))
    }
}

impl FromStr for Shader {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Shader, Diagnostic> {
        Shader::from_text(text.as_bytes())
    }
}
