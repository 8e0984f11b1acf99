//! Drawing and clearing: GL's state, handed to the library's pipeline.

use crate::boundary::{In, Result, natural, require};
use crate::context::Context;
use crate::enums::*;
use crate::textures::{TARGETS, Texture};
use esslc::exec::{Engine, Executor, TextureUnits};
use esslc::raster::{DrawCall, IndexType, Merger, Mode, Rasteriser, VertexInput, VertexStage};
use esslc::{GlError, Program, Stage, UniformStore};

/// A linked program, and the pipeline that runs it.
pub struct Executable {
    pub uniforms: UniformStore,
    /// The location of each sampler that can be read, and its place in `TARGETS`.
    samplers: Vec<(i32, usize)>,
    vertex: Executor,
    fragment: Executor,
    vertex_stage: VertexStage,
    rasteriser: Rasteriser,
    merger: Merger,
}

impl Executable {
    pub fn new(program: &Program) -> Executable {
        let [vertex, fragment] =
            [Stage::Vertex, Stage::Fragment].map(|it| Executor::new(program.il(it), Engine::Simd));
        let samplers =
            program.samplers().filter(|sampler| program.reads_sampler(sampler)).filter_map(|sampler| {
                let (first, target) =
                    (sampler.location?, TARGETS.iter().position(|it| it.sampler == sampler.ty)?);
                Some((first..first + sampler.size as i32).map(move |location| (location, target)))
            });
        Executable {
            uniforms: UniformStore::new(program),
            samplers: samplers.flatten().collect(),
            vertex_stage: VertexStage::new(program),
            rasteriser: Rasteriser::new(program, &fragment),
            merger: Merger::new(program),
            vertex,
            fragment,
        }
    }

    /// Each sampler's unit and texture.
    fn textures(&self, gl: &Context) -> Vec<(u32, Texture)> {
        let texture = |&(location, target): &(i32, usize)| {
            let unit = self.uniforms.ints(location).ok()?.next()?;
            Some((unit as u32, gl.units[unit as usize][target].borrow().clone()))
        };
        self.samplers.iter().filter_map(texture).collect()
    }
}

fn draw(gl: &Context, call: DrawCall) -> Result {
    let framebuffer = gl.complete_framebuffer(&gl.draw_surface)?;
    let Some(program) = &gl.program else { return Ok(()) };
    let mut program = program.program()?;
    let Some(executable) = &mut program.executable else { return Ok(()) };
    executable.uniforms.validate().map_err(GlError::gl_enum)?;

    let (textures, mut units) = (executable.textures(gl), TextureUnits::default());
    for (unit, view) in textures.iter().filter_map(|(unit, texture)| Some((*unit, texture.view()?))) {
        units.bind(unit, view);
    }

    let Executable { uniforms, vertex, fragment, vertex_stage, rasteriser, merger, .. } = executable;
    uniforms.set_depth_range(gl.state.depth_range[0], gl.state.depth_range[1]);
    vertex.set_uniforms_from(uniforms);
    fragment.set_uniforms_from(uniforms);

    let buffers: Vec<_> =
        gl.attributes.iter().map(|it| it.buffer.as_ref().map(|buffer| buffer.borrow())).collect();
    let input = |location: usize, vertices| match gl.attributes.get(location) {
        Some(attribute) => attribute.input(buffers[location].as_deref(), vertices),
        None => VertexInput::Constant([0.0; 4]),
    };
    let (state, operations) =
        (gl.state.raster_state(framebuffer.size(), framebuffer.bits()[4]), gl.state.operations());
    let drawn = framebuffer.draw(|target| {
        vertex_stage.shade(call, input, vertex, &units, |mode, vertices, indices| {
            rasteriser.draw(&state, mode, vertices, indices, fragment, &mut |batch, fragment| {
                merger.shade(&operations, target, batch, fragment, &units)
            })
        })
    });
    // A shader that overruns its budget ends the draw. GL has no nearer error for that.
    drawn?.map_err(|_| GL_OUT_OF_MEMORY)
}

entry_points! { with_context;
    fn glDrawArrays(gl, mode: u32, first: i32, count: i32) {
        let mode = Mode::from_gl(mode).ok_or(GL_INVALID_ENUM)?;
        draw(gl, DrawCall::arrays(mode, natural(first)?, natural(count)?))?
    }

    fn glDrawElements(gl, mode: u32, count: i32, ty: u32, indices: In<u8>) {
        let (mode, ty) = Mode::from_gl(mode).zip(IndexType::from_gl(ty)).ok_or(GL_INVALID_ENUM)?;
        let length = natural::<usize, _>(count)? * ty.bytes();
        let buffer = gl.element_buffer.as_ref().map(|buffer| buffer.borrow());
        let bytes = match &buffer {
            Some(buffer) => buffer.bytes.get(indices.address()..).map(|rest| &rest[..length.min(rest.len())]),
            None => indices.slice(length),
        };
        draw(gl, DrawCall::elements(mode, ty, bytes.unwrap_or_default()))?
    }

    fn glClear(gl, mask: u32) {
        require(mask & !(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT) == 0, GL_INVALID_VALUE)?;
        let (state, scissor) = (&gl.state, gl.state.active_scissor());
        gl.complete_framebuffer(&gl.draw_surface)?.draw(|target| {
            if mask & GL_COLOR_BUFFER_BIT != 0 {
                target.clear_color(scissor, state.clear_color, state.color_mask);
            }
            if mask & GL_DEPTH_BUFFER_BIT != 0 && state.depth_mask {
                target.clear_depth(scissor, state.clear_depth);
            }
            if mask & GL_STENCIL_BUFFER_BIT != 0 {
                target.clear_stencil(scissor, state.clear_stencil, state.stencil[0].write_mask);
            }
        })?
    }

    // Each call has done its work when it returns.
    fn glFlush(_) {}
    fn glFinish(_) {}
}
