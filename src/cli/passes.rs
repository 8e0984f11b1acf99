//! Makes a program of each fragment shader in a chain of filters.

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::naming::stage_from_name;
use crate::session::Session;
use crate::stages::{Stages, Unit};
use esslc::render::full_screen_vertex_shader;
use esslc::{Program, Stage};
use std::path::PathBuf;

/// One fragment shader, linked.
pub struct Pass {
    pub program: Program,
    /// The vertex shader's source is in the last pass.
    pub stages: Stages,
}

/// Links each fragment shader with the one vertex shader, or else with a full-screen quad's.
pub fn link_passes(paths: &[PathBuf], session: &mut Session) -> Result<Vec<Pass>> {
    let may_filter = |path: &PathBuf| {
        stage_from_name(path) == Some(Stage::Fragment)
            || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("il"))
    };
    let is_pair = paths.len() == 2 && session.stage.is_none() && !paths.iter().all(may_filter);
    let loaded: Vec<_> =
        paths.chunks(if is_pair { 2 } else { 1 }).map(|paths| Stages::load(paths, session)).collect();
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
    let has_vertex = vertex.is_some();
    for mut stages in loaded {
        match &stages.fragment {
            Some(_) if has_vertex => {
                stages.vertex =
                    vertex.take().or_else(|| passes.iter_mut().find_map(|pass| pass.stages.vertex.take()));
            }
            Some(fragment) if stages.vertex.is_none() => {
                stages.vertex = Some(Unit {
                    input: Input::default(),
                    shader: full_screen_vertex_shader(&fragment.shader),
                });
            }
            _ => {}
        }
        passes.push(Pass { program: stages.link(Default::default(), session)?, stages });
    }
    Ok(passes)
}
