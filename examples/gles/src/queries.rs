//! `glGetError`, `glGetString`, and the one table behind `glGetBooleanv`, `glGetIntegerv` and `glGetFloatv`.

use crate::boundary::{Out, Result};
use crate::context::Context;
use crate::enums::*;
use crate::framebuffers::COLOR_ATTACHMENTS;
use crate::names::name_of;
use crate::textures::{MAX_3D_SIZE, MAX_SIZE, TARGETS};
use esslc::exec::Compare;
use esslc::raster::{MAX_LINE_WIDTH, MAX_POINT_SIZE, MAX_SIDE, Rect, SUBPIXEL_BITS};
use std::ffi::{CStr, c_char};

const EXTENSIONS: &CStr = c"GL_EXT_draw_buffers GL_EXT_frag_depth GL_EXT_shader_texture_lod \
    GL_OES_EGL_image_external GL_OES_depth24 GL_OES_element_index_uint GL_OES_mapbuffer GL_OES_rgb8_rgba8 \
    GL_OES_standard_derivatives GL_OES_surfaceless_context GL_OES_texture_3D GL_OES_texture_npot";

/// `glGetIntegerv` scales these, so that 1 becomes the greatest integer.
const FRACTIONS: [u32; 4] = [GL_BLEND_COLOR, GL_COLOR_CLEAR_VALUE, GL_DEPTH_CLEAR_VALUE, GL_DEPTH_RANGE];

fn one(value: impl Into<f64>) -> Vec<f64> {
    vec![value.into()]
}

fn all<const N: usize>(values: [impl Into<f64>; N]) -> Vec<f64> {
    values.map(Into::into).into()
}

fn rectangle(Rect { x, y, width, height }: Rect) -> Vec<f64> {
    vec![x.into(), y.into(), width.into(), height.into()]
}

fn function(compare: Compare) -> Vec<f64> {
    (GL_NEVER..=GL_ALWAYS).filter(|&name| Compare::from_gl(name) == Some(compare)).map(f64::from).collect()
}

fn values(gl: &Context, name: u32) -> Result<Vec<f64>> {
    let (state, limits, blend, [front, back]) =
        (&gl.state, &gl.options.limits, gl.state.blend, gl.state.stencil);
    let framebuffer = gl.framebuffer.as_ref().or(gl.draw_surface.as_ref()).map(|it| it.borrow());
    let bits = framebuffer.as_ref().map_or([0; 6], |it| it.bits());
    let reference = |value: i32| one(value.clamp(0, (1 << bits[5]) - 1));
    if let Some(target) = TARGETS.iter().position(|target| target.binding == name) {
        return Ok(one(gl.units[gl.active_unit][target].name));
    }
    Ok(match name {
        GL_ACTIVE_TEXTURE => one(GL_TEXTURE0 + gl.active_unit as u32),
        GL_ARRAY_BUFFER_BINDING => one(name_of(&gl.array_buffer)),
        GL_ELEMENT_ARRAY_BUFFER_BINDING => one(name_of(&gl.element_buffer)),
        GL_FRAMEBUFFER_BINDING => one(name_of(&gl.framebuffer)),
        GL_RENDERBUFFER_BINDING => one(name_of(&gl.renderbuffer)),
        GL_CURRENT_PROGRAM => one(name_of(&gl.program)),

        GL_VIEWPORT => rectangle(state.viewport),
        GL_SCISSOR_BOX => rectangle(state.scissor),
        GL_DEPTH_RANGE => all(state.depth_range),
        GL_LINE_WIDTH => one(state.line_width),
        GL_CULL_FACE_MODE => one(state.cull_face as u32),
        GL_FRONT_FACE => one(state.front_face),
        GL_POLYGON_OFFSET_FACTOR => one(state.polygon_offset[0]),
        GL_POLYGON_OFFSET_UNITS => one(state.polygon_offset[1]),
        GL_SAMPLE_COVERAGE_VALUE => one(state.sample_coverage.0),
        GL_SAMPLE_COVERAGE_INVERT => one(state.sample_coverage.1),
        GL_STENCIL_FUNC => function(front.compare),
        GL_STENCIL_REF => reference(front.reference),
        GL_STENCIL_VALUE_MASK => one(front.value_mask),
        GL_STENCIL_WRITEMASK => one(front.write_mask),
        GL_STENCIL_FAIL => one(front.fail as u32),
        GL_STENCIL_PASS_DEPTH_FAIL => one(front.depth_fail as u32),
        GL_STENCIL_PASS_DEPTH_PASS => one(front.pass as u32),
        GL_STENCIL_BACK_FUNC => function(back.compare),
        GL_STENCIL_BACK_REF => reference(back.reference),
        GL_STENCIL_BACK_VALUE_MASK => one(back.value_mask),
        GL_STENCIL_BACK_WRITEMASK => one(back.write_mask),
        GL_STENCIL_BACK_FAIL => one(back.fail as u32),
        GL_STENCIL_BACK_PASS_DEPTH_FAIL => one(back.depth_fail as u32),
        GL_STENCIL_BACK_PASS_DEPTH_PASS => one(back.pass as u32),
        GL_DEPTH_FUNC => function(state.depth_function),
        GL_DEPTH_WRITEMASK => one(state.depth_mask),
        GL_BLEND_COLOR => all(blend.color),
        GL_BLEND_EQUATION_RGB => one(blend.equation[0] as u32),
        GL_BLEND_EQUATION_ALPHA => one(blend.equation[1] as u32),
        GL_BLEND_SRC_RGB => one(blend.source[0] as u32),
        GL_BLEND_SRC_ALPHA => one(blend.source[1] as u32),
        GL_BLEND_DST_RGB => one(blend.destination[0] as u32),
        GL_BLEND_DST_ALPHA => one(blend.destination[1] as u32),
        GL_COLOR_WRITEMASK => all(state.color_mask),
        GL_COLOR_CLEAR_VALUE => all(state.clear_color),
        GL_DEPTH_CLEAR_VALUE => one(state.clear_depth),
        GL_STENCIL_CLEAR_VALUE => one(state.clear_stencil),
        GL_PACK_ALIGNMENT => one(state.pack_alignment as u32),
        GL_UNPACK_ALIGNMENT => one(state.unpack_alignment as u32),
        GL_GENERATE_MIPMAP_HINT => one(state.mipmap_hint),
        GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES => one(state.derivative_hint),

        GL_RED_BITS..=GL_STENCIL_BITS => one(bits[(name - GL_RED_BITS) as usize]),
        GL_DRAW_BUFFER0_EXT..=GL_DRAW_BUFFER3_EXT => {
            one(framebuffer.map_or(GL_NONE, |it| it.draw_buffers[(name - GL_DRAW_BUFFER0_EXT) as usize]))
        }
        GL_IMPLEMENTATION_COLOR_READ_FORMAT => one(GL_RGBA),
        GL_IMPLEMENTATION_COLOR_READ_TYPE => one(GL_UNSIGNED_BYTE),

        GL_MAX_VERTEX_ATTRIBS => one(limits.vertex_attribs),
        GL_MAX_VARYING_VECTORS => one(limits.varying_vectors),
        GL_MAX_VERTEX_UNIFORM_VECTORS => one(limits.vertex_uniform_vectors),
        GL_MAX_FRAGMENT_UNIFORM_VECTORS => one(limits.fragment_uniform_vectors),
        GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS => one(limits.vertex_texture_image_units),
        GL_MAX_TEXTURE_IMAGE_UNITS => one(limits.texture_image_units),
        GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS => one(limits.combined_texture_image_units),
        GL_MAX_DRAW_BUFFERS_EXT | GL_MAX_COLOR_ATTACHMENTS_EXT => one(COLOR_ATTACHMENTS as u32),
        GL_MAX_TEXTURE_SIZE | GL_MAX_CUBE_MAP_TEXTURE_SIZE | GL_MAX_RENDERBUFFER_SIZE => one(MAX_SIZE),
        GL_MAX_3D_TEXTURE_SIZE_OES => one(MAX_3D_SIZE),
        GL_MAX_VIEWPORT_DIMS => all([MAX_SIDE; 2]),
        GL_ALIASED_POINT_SIZE_RANGE => all([1.0, MAX_POINT_SIZE]),
        GL_ALIASED_LINE_WIDTH_RANGE => all([1.0, MAX_LINE_WIDTH]),
        GL_SUBPIXEL_BITS => one(SUBPIXEL_BITS),
        GL_SHADER_COMPILER => one(true),
        GL_SAMPLE_BUFFERS | GL_SAMPLES | GL_NUM_COMPRESSED_TEXTURE_FORMATS | GL_NUM_SHADER_BINARY_FORMATS => {
            one(0)
        }
        GL_COMPRESSED_TEXTURE_FORMATS | GL_SHADER_BINARY_FORMATS => Vec::new(),
        _ => one(state.is_enabled(name)?),
    })
}

fn integer(name: u32, value: f64) -> i32 {
    match name {
        _ if FRACTIONS.contains(&name) => (value * f64::from(i32::MAX)) as i32,
        GL_STENCIL_VALUE_MASK | GL_STENCIL_BACK_VALUE_MASK => value as u32 as i32,
        GL_STENCIL_WRITEMASK | GL_STENCIL_BACK_WRITEMASK => value as u32 as i32,
        _ => value.round() as i32,
    }
}

entry_points! { with_context;
    fn glGetError(gl) -> u32 { gl.error.take().unwrap_or(GL_NO_ERROR) }

    fn glGetBooleanv(gl, name: u32, out: Out<bool>) { out.write(values(gl, name)?.iter().map(|&it| it != 0.0)); }
    fn glGetIntegerv(gl, name: u32, out: Out<i32>) { out.write(values(gl, name)?.iter().map(|&it| integer(name, it))); }
    fn glGetFloatv(gl, name: u32, out: Out<f32>) { out.write(values(gl, name)?.iter().map(|&it| it as f32)); }

    fn glGetString(_, name: u32) -> *const c_char {
        match name {
            GL_VENDOR => c"esslc",
            GL_RENDERER => c"esslc on the CPU",
            GL_VERSION => c"OpenGL ES 2.0 esslc",
            GL_SHADING_LANGUAGE_VERSION => c"OpenGL ES GLSL ES 1.00",
            GL_EXTENSIONS => EXTENSIONS,
            _ => return Err(GL_INVALID_ENUM),
        }
        .as_ptr()
    }
}
