//! The fixed-function state, and the calls that set it.

use crate::boundary::{Result, natural, one_of, require};
use crate::enums::*;
use esslc::exec::Compare;
use esslc::raster::{
    Blend, Equation, Face, Factor, MAX_SIDE, Operations, RasterState, Rect, Stencil, StencilOp,
};

const CAPABILITIES: [u32; 9] = [
    GL_DITHER,
    GL_BLEND,
    GL_CULL_FACE,
    GL_DEPTH_TEST,
    GL_POLYGON_OFFSET_FILL,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_COVERAGE,
    GL_SCISSOR_TEST,
    GL_STENCIL_TEST,
];

pub struct State {
    enabled: [bool; CAPABILITIES.len()],
    pub viewport: Rect,
    pub depth_range: [f32; 2],
    pub line_width: f32,
    pub cull_face: Face,
    pub front_face: u32,
    pub polygon_offset: [f32; 2],
    pub sample_coverage: (f32, bool),
    pub scissor: Rect,
    /// Front, then back.
    pub stencil: [Stencil; 2],
    pub depth_function: Compare,
    pub blend: Blend,
    pub color_mask: [bool; 4],
    pub depth_mask: bool,
    pub clear_color: [f32; 4],
    pub clear_depth: f32,
    pub clear_stencil: i32,
    pub pack_alignment: usize,
    pub unpack_alignment: usize,
    pub mipmap_hint: u32,
    pub derivative_hint: u32,
}

impl Default for State {
    fn default() -> State {
        let nowhere = Rect { x: 0, y: 0, width: 0, height: 0 };
        State {
            enabled: CAPABILITIES.map(|capability| capability == GL_DITHER),
            viewport: nowhere,
            depth_range: [0.0, 1.0],
            line_width: 1.0,
            cull_face: Face::Back,
            front_face: GL_CCW,
            polygon_offset: [0.0; 2],
            sample_coverage: (1.0, false),
            scissor: nowhere,
            stencil: Default::default(),
            depth_function: Compare::Less,
            blend: Blend::default(),
            color_mask: [true; 4],
            depth_mask: true,
            clear_color: [0.0; 4],
            clear_depth: 1.0,
            clear_stencil: 0,
            pack_alignment: 4,
            unpack_alignment: 4,
            mipmap_hint: GL_DONT_CARE,
            derivative_hint: GL_DONT_CARE,
        }
    }
}

fn capability_index(capability: u32) -> Result<usize> {
    CAPABILITIES.iter().position(|&known| known == capability).ok_or(GL_INVALID_ENUM)
}

fn clamped(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

fn compare(function: u32) -> Result<Compare> {
    Compare::from_gl(function).ok_or(GL_INVALID_ENUM)
}

impl State {
    pub fn is_enabled(&self, capability: u32) -> Result<bool> {
        Ok(self.enabled[capability_index(capability)?])
    }

    fn if_enabled<T>(&self, capability: u32, value: T) -> Option<T> {
        (self.is_enabled(capability) == Ok(true)).then_some(value)
    }

    pub fn active_scissor(&self) -> Option<Rect> {
        self.if_enabled(GL_SCISSOR_TEST, self.scissor)
    }

    pub fn raster_state(&self, size: [u32; 2], depth_bits: u32) -> RasterState {
        let mut raster = RasterState::new(size);
        raster.viewport = self.viewport;
        raster.depth_range = self.depth_range;
        raster.scissor = self.active_scissor();
        raster.cull = self.if_enabled(GL_CULL_FACE, self.cull_face);
        raster.front_is_clockwise = self.front_face == GL_CW;
        raster.polygon_offset = self.if_enabled(GL_POLYGON_OFFSET_FILL, self.polygon_offset);
        raster.depth_bits = if depth_bits == 0 { raster.depth_bits } else { depth_bits };
        raster.line_width = self.line_width;
        raster
    }

    pub fn operations(&self) -> Operations {
        let mut operations = Operations::default();
        operations.stencil = self.if_enabled(GL_STENCIL_TEST, self.stencil);
        operations.depth_test = self.if_enabled(GL_DEPTH_TEST, self.depth_function);
        operations.depth_mask = self.depth_mask;
        operations.blend = self.if_enabled(GL_BLEND, self.blend);
        operations.color_mask = self.color_mask;
        operations
    }

    fn set_stencil(&mut self, face: u32, set: impl Fn(&mut Stencil)) -> Result {
        let faces = match face {
            GL_FRONT => 0..1,
            GL_BACK => 1..2,
            GL_FRONT_AND_BACK => 0..2,
            _ => return Err(GL_INVALID_ENUM),
        };
        self.stencil[faces].iter_mut().for_each(set);
        Ok(())
    }

    fn set_stencil_test(&mut self, face: u32, function: u32, reference: i32, value_mask: u32) -> Result {
        let compare = compare(function)?;
        self.set_stencil(face, |stencil| *stencil = Stencil { compare, reference, value_mask, ..*stencil })
    }

    fn set_stencil_operations(&mut self, face: u32, names: [u32; 3]) -> Result {
        let [Some(fail), Some(depth_fail), Some(pass)] = names.map(StencilOp::from_gl) else {
            return Err(GL_INVALID_ENUM);
        };
        self.set_stencil(face, |stencil| *stencil = Stencil { fail, depth_fail, pass, ..*stencil })
    }

    /// Here and below, a pair is for colour and for alpha. The library also knows names that ES 2.0 lacks.
    fn set_blend_equations(&mut self, names: [u32; 2]) -> Result {
        let [color, alpha] = names.map(|name| {
            let name = one_of(name, &[GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT])?;
            Equation::from_gl(name).ok_or(GL_INVALID_ENUM)
        });
        self.blend.equation = [color?, alpha?];
        Ok(())
    }

    fn set_blend_factors(&mut self, source: [u32; 2], destination: [u32; 2]) -> Result {
        require(!destination.contains(&GL_SRC_ALPHA_SATURATE), GL_INVALID_ENUM)?;
        let factor = |name| Factor::from_gl(name).filter(|_| name <= GL_ONE_MINUS_CONSTANT_ALPHA);
        let factors = |names: [u32; 2]| Some([factor(names[0])?, factor(names[1])?]);
        (self.blend.source, self.blend.destination) =
            factors(source).zip(factors(destination)).ok_or(GL_INVALID_ENUM)?;
        Ok(())
    }
}

entry_points! { with_context;
    fn glEnable(gl, capability: u32) { gl.state.enabled[capability_index(capability)?] = true }
    fn glDisable(gl, capability: u32) { gl.state.enabled[capability_index(capability)?] = false }
    fn glIsEnabled(gl, capability: u32) -> bool { gl.state.is_enabled(capability)? }

    fn glViewport(gl, x: i32, y: i32, width: i32, height: i32) {
        let (width, height) = (MAX_SIDE.min(natural(width)?), MAX_SIDE.min(natural(height)?));
        gl.state.viewport = Rect { x, y, width, height };
    }
    fn glScissor(gl, x: i32, y: i32, width: i32, height: i32) {
        gl.state.scissor = Rect { x, y, width: natural(width)?, height: natural(height)? };
    }
    fn glLineWidth(gl, width: f32) {
        require(width > 0.0, GL_INVALID_VALUE)?;
        gl.state.line_width = width;
    }
    fn glDepthRangef(gl, near: f32, far: f32) { gl.state.depth_range = [near, far].map(clamped) }
    fn glCullFace(gl, face: u32) { gl.state.cull_face = Face::from_gl(face).ok_or(GL_INVALID_ENUM)? }
    fn glFrontFace(gl, winding: u32) { gl.state.front_face = one_of(winding, &[GL_CW, GL_CCW])? }
    fn glPolygonOffset(gl, factor: f32, units: f32) { gl.state.polygon_offset = [factor, units] }
    fn glSampleCoverage(gl, value: f32, invert: u8) { gl.state.sample_coverage = (clamped(value), invert != 0) }

    fn glStencilFunc(gl, function: u32, reference: i32, mask: u32) {
        gl.state.set_stencil_test(GL_FRONT_AND_BACK, function, reference, mask)?
    }
    fn glStencilFuncSeparate(gl, face: u32, function: u32, reference: i32, mask: u32) {
        gl.state.set_stencil_test(face, function, reference, mask)?
    }
    fn glStencilOp(gl, fail: u32, depth_fail: u32, pass: u32) {
        gl.state.set_stencil_operations(GL_FRONT_AND_BACK, [fail, depth_fail, pass])?
    }
    fn glStencilOpSeparate(gl, face: u32, fail: u32, depth_fail: u32, pass: u32) {
        gl.state.set_stencil_operations(face, [fail, depth_fail, pass])?
    }
    fn glStencilMask(gl, mask: u32) { gl.state.set_stencil(GL_FRONT_AND_BACK, |it| it.write_mask = mask)? }
    fn glStencilMaskSeparate(gl, face: u32, mask: u32) { gl.state.set_stencil(face, |it| it.write_mask = mask)? }
    fn glDepthFunc(gl, function: u32) { gl.state.depth_function = compare(function)? }
    fn glDepthMask(gl, mask: u8) { gl.state.depth_mask = mask != 0 }

    fn glBlendColor(gl, r: f32, g: f32, b: f32, a: f32) { gl.state.blend.color = [r, g, b, a].map(clamped) }
    fn glBlendEquation(gl, both: u32) { gl.state.set_blend_equations([both; 2])? }
    fn glBlendEquationSeparate(gl, color: u32, alpha: u32) { gl.state.set_blend_equations([color, alpha])? }
    fn glBlendFunc(gl, source: u32, destination: u32) { gl.state.set_blend_factors([source; 2], [destination; 2])? }
    fn glBlendFuncSeparate(gl, source: u32, destination: u32, source_alpha: u32, destination_alpha: u32) {
        gl.state.set_blend_factors([source, source_alpha], [destination, destination_alpha])?
    }
    fn glColorMask(gl, r: u8, g: u8, b: u8, a: u8) { gl.state.color_mask = [r, g, b, a].map(|mask| mask != 0) }

    fn glClearColor(gl, r: f32, g: f32, b: f32, a: f32) { gl.state.clear_color = [r, g, b, a].map(clamped) }
    fn glClearDepthf(gl, depth: f32) { gl.state.clear_depth = clamped(depth) }
    fn glClearStencil(gl, value: i32) { gl.state.clear_stencil = value }

    fn glPixelStorei(gl, name: u32, value: i32) {
        let alignment = match name {
            GL_PACK_ALIGNMENT => &mut gl.state.pack_alignment,
            GL_UNPACK_ALIGNMENT => &mut gl.state.unpack_alignment,
            _ => return Err(GL_INVALID_ENUM),
        };
        require(matches!(value, 1 | 2 | 4 | 8), GL_INVALID_VALUE)?;
        *alignment = value as usize;
    }
    fn glHint(gl, name: u32, value: u32) {
        let hint = match name {
            GL_GENERATE_MIPMAP_HINT => &mut gl.state.mipmap_hint,
            GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES => &mut gl.state.derivative_hint,
            _ => return Err(GL_INVALID_ENUM),
        };
        *hint = one_of(value, &[GL_FASTEST, GL_NICEST, GL_DONT_CARE])?;
    }
}
