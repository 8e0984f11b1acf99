//! Makes each kind of output that `--emit` names.

use crate::args::Emit;
use crate::failure::{Failure, Result};
use crate::input::{Input, Kind};
use crate::naming;
use crate::session::Session;
use crate::stages::Stages;
use clap::ValueEnum;
use esslc::emit::{self, Graph};
use esslc::{Diagnostic, Program, Shader, Stage};
use std::path::Path;

impl Emit {
    /// For the files made in a folder.
    pub fn extension(self) -> &'static str {
        match self {
            Emit::Il => "il",
            Emit::Review => "review",
            Emit::Preprocessed | Emit::Glsl => "glsl",
            Emit::Reflect | Emit::Stats | Emit::Bindings => "json",
            Emit::Binary => "bin",
            Emit::Arb => "arb",
            Emit::Spirv => "spv",
            Emit::Dot | Emit::DotData => "dot",
        }
    }

    pub fn is_text(self) -> bool {
        !matches!(self, Emit::Binary | Emit::Spirv)
    }

    /// Whether a program gives a result for each stage, which cannot share a file.
    pub fn is_per_stage(self) -> bool {
        matches!(self, Emit::Arb | Emit::Spirv | Emit::Glsl | Emit::Dot | Emit::DotData)
    }

    /// Sets the options that this output needs.
    pub fn prepare(self, session: &mut Session) {
        if self == Emit::Arb {
            for options in &mut session.options {
                let limits = &mut options.limits;
                limits.varying_vectors = limits.varying_vectors.min(limits.arb_texture_coordinates);
                options.flat = true;
            }
        }
    }

    /// The output of a back end.
    fn export(self, shader: &Shader, session: &Session) -> std::result::Result<Vec<u8>, Diagnostic> {
        let limits = &session.options_for(shader.version()).limits;
        Ok(match self {
            Emit::Arb => emit::arb(shader, limits)?.text.into_bytes(),
            Emit::Spirv => {
                let words = emit::spirv_with(shader, &session.back_ends.spirv(limits))?;
                words.iter().flat_map(|word| word.to_le_bytes()).collect()
            }
            Emit::Glsl => emit::glsl(shader, &session.back_ends.glsl(limits))?.text.into_bytes(),
            Emit::Dot => emit::dot(shader, Graph::ControlFlow)?.into_bytes(),
            Emit::DotData => emit::dot(shader, Graph::DataFlow)?.into_bytes(),
            _ => unreachable!("only the kinds that are per stage have a back end"),
        })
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
            Emit::Review => out.extend(input.shader(None, session)?.review_text().as_bytes()),
            Emit::Stats => out.extend(stats(&[&input.shader(None, session)?])),
            Emit::Preprocessed if input.kind() != Kind::Source => {
                return Err(Failure::Other(format!(
                    "{} is not GLSL, so it cannot be preprocessed",
                    input.name()
                )));
            }
            Emit::Preprocessed => {
                // The stage can matter only to the choice of preludes.
                let stage =
                    if session.includes.differ_by_stage() { input.stage(session)? } else { Stage::Fragment };
                let outcome =
                    input.with_source(stage, session, |source, options| source.preprocess(stage, options));
                out.extend(input.accept(outcome, session)?.as_bytes());
            }
            Emit::Bindings => {
                out.extend(
                    bindings(&[&input.shader(None, session)?])
                        .map_err(|error| input.reject(error, session))?,
                );
            }
            Emit::Arb | Emit::Spirv | Emit::Glsl | Emit::Dot | Emit::DotData => {
                let exported = self.export(&input.shader(None, session)?, session);
                out.extend(exported.map_err(|error| input.reject(error, session))?);
            }
            Emit::Reflect | Emit::Binary => self.require_single_shaders()?,
        }
        Ok(())
    }

    /// The output for a program: one result, or the vertex stage's and then the fragment stage's.
    pub fn program(self, program: &Program, stages: &Stages, session: &mut Session) -> Result<Vec<Vec<u8>>> {
        let shaders = [Stage::Vertex, Stage::Fragment].map(|stage| program.il(stage));
        let results = match self {
            Emit::Il => vec![Ok(program.to_string().into_bytes())],
            Emit::Review => vec![Ok(program.review_text().into_bytes())],
            Emit::Reflect => vec![Ok((program.reflection_json() + "\n").into_bytes())],
            Emit::Stats => vec![Ok(stats(&shaders))],
            Emit::Binary => vec![Ok(program.to_bytes())],
            Emit::Bindings => vec![bindings(&shaders)],
            Emit::Arb | Emit::Spirv | Emit::Glsl | Emit::Dot | Emit::DotData => {
                shaders.map(|shader| self.export(shader, session)).into()
            }
            Emit::Preprocessed => self.require_programs().map(|()| Vec::new())?,
        };
        let errors: Vec<_> = results.iter().filter_map(|result| result.as_ref().err().cloned()).collect();
        stages.report(&errors, None, session)?;
        Ok(results.into_iter().flatten().collect())
    }
}

/// Warns if IL text is about to go to a file whose extension promises something else.
pub fn warn_of_misnaming(target: &Path, session: &mut Session) -> Result<()> {
    let extension = target.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let way = match &*extension {
        "spv" | "spirv" => "--emit spirv",
        "arb" | "vp" | "fp" => "--emit arb",
        "review" => "--emit review",
        "dot" | "gv" => "--emit dot",
        "json" => "--emit stats, bindings or reflect",
        "bin" => "`esslc link --emit binary`",
        "png" | "jpg" | "jpeg" => "`esslc render`",
        _ if naming::is_glsl(target) => "--emit glsl or -E",
        _ => return Ok(()),
    };
    session.warn(&format!(
        "{} will hold IL text; for what its name suggests, use {way}, and for IL, --emit il",
        target.display()
    ))
}

/// The line of `stats` for one shader, with the name of its file.
pub fn named_stats(name: &str, shader: &Shader) -> Vec<u8> {
    let stats = serde_json::to_string(&shader.stats()).expect("plain data can be serialised");
    format!("{{\"{}\":{stats},\"file\":{}}}\n", shader.stage(), serde_json::Value::from(name)).into_bytes()
}

fn stats(shaders: &[&Shader]) -> Vec<u8> {
    by_stage(shaders.iter().map(|shader| (shader.stage(), shader.stats())))
}

fn bindings(shaders: &[&Shader]) -> std::result::Result<Vec<u8>, Diagnostic> {
    let tables = shaders.iter().map(|shader| Ok((shader.stage(), emit::bindings(shader)?)));
    tables.collect::<std::result::Result<Vec<_>, _>>().map(by_stage)
}

/// One line: an object with a key for each stage.
fn by_stage(entries: impl IntoIterator<Item = (Stage, impl serde::Serialize)>) -> Vec<u8> {
    let entries = entries.into_iter().map(|(stage, value)| {
        format!("\"{stage}\":{}", serde_json::to_string(&value).expect("plain data can be serialised"))
    });
    format!("{{{}}}\n", entries.collect::<Vec<_>>().join(",")).into_bytes()
}
