//! The kinds of output that `--emit` names.

use crate::input::{Input, Kind};
use crate::link::Stages;
use crate::session::Session;
use crate::{Failure, Result};
use clap::ValueEnum;
use esslc::{Program, Shader, Stage};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Emit {
    /// IL text
    Il,
    /// The source after preprocessing (`compile` only)
    Preprocessed,
    /// Attributes, uniforms, varyings and flags, as JSON (`link` only)
    Reflect,
    /// Counts of instructions and registers, as a line of JSON
    Stats,
    /// A program binary (`link` only)
    Binary,
}

impl Emit {
    /// For the files made in a folder.
    pub fn extension(self) -> &'static str {
        match self {
            Emit::Il => "il",
            Emit::Preprocessed => "glsl",
            Emit::Reflect | Emit::Stats => "json",
            Emit::Binary => "bin",
        }
    }

    pub fn is_text(self) -> bool {
        self != Emit::Binary
    }

    pub fn require_single_shaders(self) -> Result<()> {
        if matches!(self, Emit::Reflect | Emit::Binary) {
            return Err(self.belongs_to("describes a program; use `esslc link A.vert B.frag`"));
        }
        Ok(())
    }

    pub fn require_programs(self) -> Result<()> {
        if self == Emit::Preprocessed {
            return Err(self.belongs_to("describes one source file; use `esslc compile`"));
        }
        Ok(())
    }

    fn belongs_to(self, advice: &str) -> Failure {
        let value = self.to_possible_value().expect("no kind is skipped");
        Failure::Other(format!("--emit {} {advice}", value.get_name()))
    }

    /// Appends the output for one file, or nothing if that fails.
    pub fn shader(self, input: &Input, session: &mut Session, out: &mut Vec<u8>) -> Result<()> {
        match self {
            Emit::Il => input.shader(None, session)?.write_text(out),
            Emit::Stats => out.extend(stats(&[&input.shader(None, session)?])),
            Emit::Preprocessed if input.kind() != Kind::Source => {
                return Err(Failure::Other(format!(
                    "{} is not GLSL, so it cannot be preprocessed",
                    input.name()
                )));
            }
            Emit::Preprocessed => {
                let outcome = esslc::preprocess(input.stage(session)?, &[&input.bytes], &session.options);
                out.extend(session.accept(input, outcome)?.as_bytes());
            }
            Emit::Reflect | Emit::Binary => self.require_single_shaders()?,
        }
        Ok(())
    }

    pub fn program(self, program: &Program, _stages: &Stages, _session: &mut Session) -> Result<Vec<u8>> {
        Ok(match self {
            Emit::Il => program.to_string().into_bytes(),
            Emit::Reflect => (program.reflection_json() + "\n").into_bytes(),
            Emit::Stats => stats(&[program.il(Stage::Vertex), program.il(Stage::Fragment)]),
            Emit::Binary => program.to_bytes(),
            Emit::Preprocessed => self.require_programs().map(|()| Vec::new())?,
        })
    }
}

/// One line: an object with a key for each shader's stage.
fn stats(shaders: &[&Shader]) -> Vec<u8> {
    let entry = |shader: &&Shader| {
        let stats = serde_json::to_string(&shader.stats()).expect("numbers can be serialised");
        format!("\"{}\":{stats}", shader.stage())
    };
    format!("{{{}}}\n", shaders.iter().map(entry).collect::<Vec<_>>().join(",")).into_bytes()
}
