//! The way from file names to a program, for every command that needs one.

use crate::failure::{Failure, Result};
use crate::input::{Input, Kind};
use crate::naming::Place;
use crate::session::Session;
use esslc::{Diagnostic, FeedbackMode, Linker, Program, Reporter, Shader, Stage};
use std::path::PathBuf;

/// A shader, and the file that it came from.
pub struct Unit {
    pub input: Input,
    pub shader: Shader,
}

/// What one or two files hold: a shader for either stage, or a program that is linked already.
#[derive(Default)]
pub struct Stages {
    pub vertex: Option<Unit>,
    pub fragment: Option<Unit>,
    linked: Option<Program>,
    /// What to call the program as a whole.
    name: String,
}

/// What the command line adds to a link.
#[derive(Clone, Copy, Default)]
pub struct LinkState<'a> {
    pub bindings: &'a [(&'a str, u32)],
    pub feedback: Option<(FeedbackMode, &'a [String])>,
}

impl Stages {
    pub fn load(paths: &[PathBuf], session: &mut Session) -> Result<Stages> {
        Stages::of(paths.iter().map(|path| Input::read(path, session)).collect::<Result<_>>()?, session)
    }

    pub fn of(inputs: Vec<Input>, session: &mut Session) -> Result<Stages> {
        let name = inputs.iter().map(Input::name).collect::<Vec<_>>().join(" + ");
        let mut stages = Stages { name, ..Stages::default() };
        if let [only] = &inputs[..]
            && only.kind() == Kind::Program
        {
            stages.linked = Some(only.program(session)?);
            return Ok(stages);
        }
        let chosen = match &inputs[..] {
            [first, second] => stages_of_pair([first, second], session).map(Some),
            _ => [None; 2],
        };
        // Both are compiled before either fails, so that one run shows all the errors.
        let shaders: Vec<_> =
            inputs.iter().zip(chosen).map(|(input, stage)| input.shader(stage, session)).collect();
        for (input, shader) in inputs.into_iter().zip(shaders) {
            let shader = shader?;
            let stage = shader.stage();
            let slot = if stage == Stage::Vertex { &mut stages.vertex } else { &mut stages.fragment };
            if let Some(other) = slot {
                let (first, second) = (other.input.name(), input.name());
                return Err(Failure::Other(format!("{first} and {second} are both {stage} shaders")));
            }
            *slot = Some(Unit { input, shader });
        }
        Ok(stages)
    }

    pub fn link(&self, state: LinkState, session: &mut Session) -> Result<Program> {
        let (vertex, fragment) = match (&self.linked, &self.vertex, &self.fragment) {
            (Some(program), ..) if state.bindings.is_empty() && state.feedback.is_none() => {
                return Ok(program.clone());
            }
            (Some(_), ..) => {
                let flag = if state.bindings.is_empty() { "--feedback" } else { "--bind" };
                return Err(Failure::Other(format!(
                    "{} is linked already, so {flag} cannot change it",
                    self.name
                )));
            }
            (None, Some(vertex), Some(fragment)) => (vertex, fragment),
            (None, vertex, _) => {
                let missing = if vertex.is_some() { Stage::Fragment } else { Stage::Vertex };
                return Err(Failure::Other(format!("a {missing} shader is needed to go with {}", self.name)));
            }
        };
        let options = session.options_for(vertex.shader.version().max(fragment.shader.version()));
        let mut linker = Linker::new(&vertex.shader, &fragment.shader, options).bindings(state.bindings);
        if let Some((mode, names)) = state.feedback {
            linker = linker.feedback(mode, names);
        }
        let outcome = linker.link();
        self.report(&outcome.diagnostics, None, session)
            .inspect_err(|_| fragment.input.hint_at_preview(session))?;
        session.flush();
        outcome.value.ok_or(Failure::Shaders)
    }

    pub fn unit(&self, stage: Stage) -> Option<&Unit> {
        [&self.vertex, &self.fragment][stage as usize].as_ref()
    }

    /// Reports each diagnostic against the file of its own stage, or else of `stage`.
    pub fn report(
        &self,
        diagnostics: &[Diagnostic],
        stage: Option<Stage>,
        session: &mut Session,
    ) -> Result<()> {
        let mut result = Ok(());
        for group in diagnostics.chunk_by(|first, second| first.stage() == second.stage()) {
            let reported = match group[0].stage().or(stage).and_then(|stage| self.unit(stage)) {
                Some(unit) => {
                    let other = self.unit(opposite(unit.shader.stage())).map(|other| other.input.reporter());
                    session.report(
                        &other.into_iter().fold(unit.input.reporter(), Reporter::with_other_stage),
                        group,
                    )
                }
                None => session.report(&Reporter::without_source(&self.name), group),
            };
            result = result.and(reported);
        }
        result
    }
}

fn opposite(stage: Stage) -> Stage {
    if stage == Stage::Vertex { Stage::Fragment } else { Stage::Vertex }
}

/// A file that does not state its stage gets the one that is left, and if neither does, the vertex shader is first.
/// A weaker mention counts only where the stronger ones are silent, and one within a name only if both have one.
fn stages_of_pair(pair: [&Input; 2], session: &Session) -> [Stage; 2] {
    for least in [Place::Extension, Place::Title, Place::Within] {
        match pair.map(|input| input.stated_stage(least, session)) {
            [Some(first), Some(second)] if first != second || least == Place::Extension => {
                return [first, second];
            }
            [Some(first), None] if least > Place::Within => return [first, opposite(first)],
            [None, Some(second)] if least > Place::Within => return [opposite(second), second],
            _ => {}
        }
    }
    [Stage::Vertex, Stage::Fragment]
}
