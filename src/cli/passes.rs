//! Makes a program of each fragment shader in a chain of filters.

use crate::failure::{Failure, Result};
use crate::input::{Input, Kind};
use crate::naming::Place;
use crate::session::Session;
use crate::stages::{Stages, Unit};
use esslc::render::{full_screen_vertex_shader, preview_vertex_shader};
use esslc::{Program, Stage};
use std::borrow::Cow;
use std::path::PathBuf;

/// One fragment shader, linked.
pub struct Pass {
    pub program: Program,
    /// The vertex shader's source is in the last pass.
    pub stages: Stages,
}

impl Pass {
    pub fn name(&self) -> Cow<'_, str> {
        self.stages.fragment.as_ref().map_or("the program".into(), |unit| unit.input.name())
    }
}

/// Links each fragment shader with the one vertex shader, or else with a full-screen quad's.
pub fn link_passes(paths: &[PathBuf], is_preview: bool, session: &mut Session) -> Result<Vec<Pass>> {
    let mut inputs = paths.iter().map(|path| Input::read(path, session)).collect::<Result<Vec<_>>>()?;
    if is_preview {
        inputs.iter_mut().for_each(|input| input.prepare_for_preview(session));
    }
    // Two files are the two stages, unless both may be filters. IL says what it is, so it needs no pairing.
    let may_filter = |input: &Input| {
        input.kind() != Kind::Source || input.stated_stage(Place::Title, session) == Some(Stage::Fragment)
    };
    let is_pair = paths.len() == 2 && session.stage.is_none() && !inputs.iter().all(may_filter);
    let groups = if is_pair { vec![inputs] } else { inputs.into_iter().map(|input| vec![input]).collect() };
    let loaded: Vec<_> = groups.into_iter().map(|inputs| Stages::of(inputs, session)).collect();
    let mut loaded = loaded.into_iter().collect::<Result<Vec<_>>>()?;
    let mut vertex: Option<Unit> = None;
    if loaded.iter().any(|stages| stages.fragment.is_some()) {
        for stages in loaded.extract_if(.., |stages| stages.vertex.is_some() && stages.fragment.is_none()) {
            if std::mem::replace(&mut vertex, stages.vertex).is_some() {
                return Err(Failure::Other("only one vertex shader can be drawn with".into()));
            }
        }
    }
    let mut passes: Vec<Pass> = Vec::new();
    let quad_shader = if is_preview { preview_vertex_shader } else { full_screen_vertex_shader };
    let has_vertex = vertex.is_some();
    for mut stages in loaded {
        match &stages.fragment {
            Some(_) if has_vertex => {
                stages.vertex =
                    vertex.take().or_else(|| passes.iter_mut().find_map(|pass| pass.stages.vertex.take()));
            }
            Some(fragment) if stages.vertex.is_none() => {
                stages.vertex = Some(Unit { input: Input::default(), shader: quad_shader(&fragment.shader) });
            }
            _ => {}
        }
        passes.push(Pass { program: stages.link(Default::default(), session)?, stages });
    }
    Ok(passes)
}
