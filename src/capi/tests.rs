//! What `examples/c` does not show: bad arguments, short buffers and panics.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each call keeps the rules at the top of the header")]

use super::compile::*;
use super::log::*;
use super::options::*;
use super::program::*;
use super::shade::*;
use super::textures::*;
use super::uniforms::*;
use super::*;
use std::ptr::{null, null_mut};

fn log_text(log: MaybeUninit<*mut EsslcLog>) -> String {
    let log = unsafe { Box::from_raw(log.assume_init()) };
    let mut buffer = [1; 256];
    unsafe { esslc_log_text(Some(&log), false, buffer.as_mut_ptr(), buffer.len()) };
    unsafe { string(buffer.as_ptr()) }.unwrap().to_owned()
}

fn shader(stage: u32, source: &CStr) -> Option<Box<EsslcShader>> {
    unsafe { esslc_compile(stage, 1, &source.as_ptr(), null(), None, None) }
}

fn linked(fragment: &CStr, options: Option<&EsslcOptions>) -> Box<EsslcProgram> {
    let (vertex, fragment) = (shader(ESSLC_VERTEX, c"void main() {}"), shader(ESSLC_FRAGMENT, fragment));
    unsafe { esslc_link(vertex.as_deref(), fragment.as_deref(), null(), 0, options, None) }.unwrap()
}

/// Shades a quad with a new executor. Gives the first fragment's colour.
fn shade_quad(program: &EsslcProgram, textures: Option<&EsslcTextures>) -> (EsslcStatus, [f32; 4]) {
    let (mut executor, mut colors) = (esslc_executor_new(Some(program), ESSLC_FRAGMENT), [[0.0; 4]; 4]);
    let outputs = colors.as_mut_ptr().cast();
    (unsafe { esslc_shade_quads(executor.as_deref_mut(), 1, &mut 15, null(), outputs, textures) }, colors[0])
}

fn program() -> Box<EsslcProgram> {
    let vertex = shader(
        ESSLC_VERTEX,
        c"attribute vec4 p; uniform vec2 u[2]; void main() { gl_Position = p * u[1].y; }",
    );
    let fragment = shader(ESSLC_FRAGMENT, c"void main() { discard; }");
    unsafe { esslc_link(vertex.as_deref(), fragment.as_deref(), null(), 0, None, None) }.unwrap()
}

#[test]
fn null_arguments_are_refused() {
    let mut log = MaybeUninit::uninit();
    unsafe {
        assert!(esslc_compile(ESSLC_VERTEX, 1, null(), null(), None, Some(&mut log)).is_none());
        assert!(log_text(log).contains("null"));
        assert!(esslc_compile(ESSLC_VERTEX, 1, &null(), null(), None, None).is_none());
        assert!(esslc_link(None, None, null(), 0, None, None).is_none());
        assert!(esslc_program_from_binary(null(), 9, None, None).is_none());
        assert_eq!(esslc_options_set(None, null(), 0), ESSLC_INVALID_VALUE);
        assert_eq!(esslc_program_uniform_location(Some(&program()), null()), -1);
        assert_eq!(esslc_program_text(None, ESSLC_VERTEX, null_mut(), 9), 0);
        assert_eq!(esslc_uniforms_set_floats(None, 0, 1, 1, null()), ESSLC_INVALID_VALUE);
        let mut executor = esslc_executor_new(Some(&program()), ESSLC_VERTEX);
        assert_eq!(
            esslc_shade_vertices(executor.as_deref_mut(), 1, null(), null_mut(), None),
            ESSLC_INVALID_VALUE
        );
        let wrong_stage = esslc_shade_quads(executor.as_deref_mut(), 0, null_mut(), null(), null_mut(), None);
        assert_eq!(wrong_stage, ESSLC_INVALID_OPERATION);
    }
    assert!(shader(7, c"void main() {}").is_none());
    assert_eq!(esslc_program_variable(Some(&program()), 3, 0, None), ESSLC_INVALID_VALUE);
    assert!(esslc_uniforms_registers(None, ESSLC_VERTEX, None).is_null());
}

#[test]
fn a_panic_becomes_an_error() {
    assert_eq!(status(|| panic!("on purpose")), ESSLC_INTERNAL_ERROR);
    let mut log = MaybeUninit::uninit();
    assert!(logged::<()>(Some(&mut log), || panic!("on purpose")).is_none());
    assert!(log_text(log).contains("esslc itself failed"));
}

#[test]
fn each_string_has_its_own_length() {
    let strings = [c"void maXXXX".as_ptr(), c"in() {\n nothing; }".as_ptr()];
    let mut log = MaybeUninit::uninit();
    let compiled =
        unsafe { esslc_compile(ESSLC_VERTEX, 2, strings.as_ptr(), [7, -1].as_ptr(), None, Some(&mut log)) };
    assert!(compiled.is_none());
    let text = log_text(log);
    assert!(text.starts_with("ERROR: 1:2: L0002") && text.lines().count() == 1, "{text}");
}

#[test]
fn text_is_cut_to_the_buffer() {
    let program = program();
    let mut buffer = [1; 8];
    let needed = unsafe { esslc_program_text(Some(&program), ESSLC_FRAGMENT, buffer.as_mut_ptr(), 7) };
    assert_eq!(needed, program.program.il(Stage::Fragment).to_string().len() + 1);
    assert_eq!(buffer.map(|byte| byte as u8), *b"!!ESSL\0\x01");
}

#[test]
fn a_negative_count_is_an_invalid_value() {
    let mut uniforms = esslc_uniforms_new(Some(&program()));
    let mut set =
        |count| unsafe { esslc_uniforms_set_floats(uniforms.as_deref_mut(), 0, 2, count, [1.0; 4].as_ptr()) };
    assert_eq!([set(-1), set(2)], [GlError::InvalidValue.gl_enum(), ESSLC_OK]);
}

#[test]
fn location_minus_one_reads_no_values() {
    let mut uniforms = esslc_uniforms_new(Some(&program())).unwrap();
    unsafe {
        assert_eq!(esslc_uniforms_set_floats(Some(&mut uniforms), -1, 2, 3, null()), ESSLC_OK);
        assert_eq!(esslc_uniforms_set_ints(Some(&mut uniforms), -1, 1, 1, null()), ESSLC_OK);
        assert_eq!(esslc_uniforms_set_matrices(Some(&mut uniforms), -1, 4, 1, false, null()), ESSLC_OK);
        assert_eq!(esslc_uniforms_set_floats(Some(&mut uniforms), -1, 2, -1, null()), ESSLC_INVALID_VALUE);
        assert_eq!(esslc_uniforms_set_floats(Some(&mut uniforms), 0, 2, 1, null()), ESSLC_INVALID_VALUE);
    }
}

#[test]
fn linking_names_the_shader_that_did_not_compile() {
    let (vertex, broken) = (shader(ESSLC_VERTEX, c"void main() {}"), shader(ESSLC_FRAGMENT, c"void main("));
    let mut log = MaybeUninit::uninit();
    assert!(
        unsafe { esslc_link(vertex.as_deref(), broken.as_deref(), null(), 0, None, Some(&mut log)) }
            .is_none()
    );
    let text = log_text(log);
    assert!(text.contains("the fragment shader is missing, or did not compile"), "{text}");
    assert_eq!(text.lines().count(), 1);
}

#[test]
fn a_new_executor_has_the_budget_of_the_options() {
    let source = c"void main() { for (int i = 0; i < 900; i++) gl_FragColor += 1.0; }";
    let mut options = esslc_options_new(ESSLC_PROFILE_ES);
    let name = c"limits.executed_instructions".as_ptr();
    assert_eq!(unsafe { esslc_options_set(options.as_deref_mut(), name, 500) }, ESSLC_OK);
    let program = linked(source, options.as_deref());
    let bytes = program.program.to_bytes();
    let loaded =
        unsafe { esslc_program_from_binary(bytes.as_ptr().cast(), bytes.len(), options.as_deref(), None) };
    assert_eq!(shade_quad(&program, None).0, ESSLC_OVER_BUDGET);
    assert_eq!(shade_quad(&loaded.unwrap(), None).0, ESSLC_OVER_BUDGET);
    assert_eq!(shade_quad(&linked(source, None), None), (ESSLC_OK, [900.0; 4]));
}

#[test]
fn an_external_texture_is_told_from_a_2d_one_on_its_unit() {
    unsafe extern "C" fn sample(_: *mut std::ffi::c_void, lookup: *const EsslcLookup) {
        let lookup = unsafe { &*lookup };
        let red = if unsafe { esslc_lookup_is_external(Some(lookup)) } { 7.0 } else { 2.0 };
        unsafe { array_mut(lookup.texels[0], lookup.lanes) }.unwrap().fill(red);
    }
    let source = c"#extension GL_OES_EGL_image_external : require
        uniform sampler2D wall; uniform samplerExternalOES camera;
        void main() { gl_FragColor = vec4(texture2D(wall, vec2(0)).r, texture2D(camera, vec2(0)).r, 0, 0); }";
    let textures = EsslcTextures { sample: Some(sample), user: null_mut() };
    assert_eq!(shade_quad(&linked(source, None), Some(&textures)), (ESSLC_OK, [2.0, 7.0, 0.0, 0.0]));
}

#[test]
fn the_flags_say_when_the_colour_goes_to_every_draw_buffer() {
    let flags = |source| esslc_program_flags(Some(&linked(source, None)));
    assert_eq!(flags(c"void main() { gl_FragColor = vec4(1); }"), 0);
    let enabled = c"#extension GL_EXT_draw_buffers : enable\nvoid main() { gl_FragColor = vec4(1); }";
    assert_eq!(flags(enabled), ESSLC_BROADCASTS_COLOR);
}
