//! What `examples/c` does not show: bad arguments, panics, the calls of OpenGL ES 3.0, and each export.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each call keeps the rules at the top of the header")]

use super::blocks::*;
use super::colors::*;
use super::compile::*;
use super::export::*;
use super::export_options::*;
use super::link_state::*;
use super::log::*;
use super::options::*;
use super::program::*;
use super::reflect::*;
use super::shade::*;
use super::textures::*;
use super::uniforms::*;
use super::*;
use std::ptr::{null, null_mut};

pub(super) fn log_text(log: MaybeUninit<*mut EsslcLog>) -> String {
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
pub(super) fn shade_quad(
    program: &EsslcProgram,
    textures: Option<&EsslcTextures>,
) -> (EsslcStatus, [f32; 4]) {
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
    assert_eq!(
        esslc_program_variable(Some(&program()), 99, 0, Some(&mut MaybeUninit::uninit())),
        ESSLC_INVALID_VALUE
    );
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

pub(super) fn program_300(
    vertex: &CStr,
    fragment: &CStr,
    state: Option<&EsslcLinkState>,
) -> Option<Box<EsslcProgram>> {
    let options = esslc_options_new(ESSLC_PROFILE_ES3);
    let [vertex, fragment] = [(ESSLC_VERTEX, vertex), (ESSLC_FRAGMENT, fragment)].map(|(stage, source)| {
        let strings =
            [c"#version 300 es\nprecision highp float; precision highp int;".as_ptr(), source.as_ptr()];
        unsafe { esslc_compile(stage, 2, strings.as_ptr(), null(), options.as_deref(), None) }.unwrap()
    });
    esslc_link_with(Some(&vertex), Some(&fragment), state, options.as_deref(), None)
}

#[track_caller]
pub(super) fn written<T>(call: impl FnOnce(Out<T>) -> EsslcStatus) -> T {
    let mut value = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut value)), ESSLC_OK);
    unsafe { value.assume_init() }
}

pub(super) fn lent<'a, T>(call: impl FnOnce(Out<usize>) -> *const T) -> &'a [T] {
    let mut count = MaybeUninit::uninit();
    let first = call(Some(&mut count));
    unsafe { array(first, count.assume_init()) }.unwrap()
}

#[test]
fn blocks_are_described_bound_and_read() {
    let fragment = c"uniform uint bias; layout(std140) uniform Idle { float f; };
        layout(std140, row_major) uniform Light { uvec2 id; mat2x3 turns[2]; } light[2];
        layout(location = 1) out uvec4 color; void main() { color = uvec4(light[1].id.y + bias); }";
    let program = program_300(c"void main() {}", fragment, None).unwrap();
    let it = Some(&*program);
    assert_eq!((esslc_program_version(it), esslc_program_has_exact_ints(it)), (300, true));
    assert_eq!(
        [ESSLC_UNIFORMS, ESSLC_UNIFORMS_AND_MEMBERS].map(|list| esslc_program_count(it, list)),
        [1, 4]
    );
    let index = unsafe { esslc_program_block_index(it, c"Light[1]".as_ptr()) };
    assert_eq!((index, esslc_program_block_count(it)), (2, 3));
    assert_eq!(unsafe { esslc_program_block_index(it, c"light".as_ptr()) }, ESSLC_INVALID_INDEX);
    let block = written(|out| esslc_program_block(it, 2, out));
    assert_eq!(unsafe { string(block.name) }, Some("Light[1]"));
    assert_eq!((block.size, block.first_member, block.member_count, block.vertex.index), (112, 2, 2, -1));
    assert_eq!(esslc_program_block(it, 3, Some(&mut MaybeUninit::uninit())), ESSLC_INVALID_VALUE);

    assert_eq!(unsafe { esslc_program_uniform_index(it, c"Light.turns".as_ptr()) }, 3);
    let turns = written(|out| esslc_program_variable(it, ESSLC_UNIFORMS_AND_MEMBERS, 3, out));
    assert_eq!((turns.gl_type, turns.size, turns.location, turns.base_name_length), (0x8B65, 2, -1, 11));
    let layout = |index| {
        let at = written(|out| esslc_program_uniform_layout(it, index, out));
        ([at.block_index, at.offset, at.array_stride, at.matrix_stride], at.row_major)
    };
    assert_eq!([layout(0), layout(3)], [([-1; 4], false), ([1, 16, 48, 16], true)]);

    let mut uniforms = esslc_uniforms_new(it).unwrap();
    let bound = [(2, 23), (2, 24), (3, 0)]
        .map(|(block, binding)| esslc_uniforms_set_block_binding(Some(&mut uniforms), block, binding, None));
    assert_eq!(bound, [ESSLC_OK, ESSLC_INVALID_VALUE, ESSLC_INVALID_VALUE]);
    assert_eq!(lent(|count| esslc_uniforms_block_bindings(Some(&uniforms), count)), [0, 0, 23]);

    let (mut executor, mut colors) = (esslc_executor_new(it, ESSLC_FRAGMENT), [[0_u32; 4]; 8]);
    unsafe {
        assert_eq!(esslc_uniforms_set_uints(Some(&mut uniforms), 0, 1, 1, &0xFF80_0000), ESSLC_OK);
        esslc_executor_set_uniforms(executor.as_deref_mut(), Some(&uniforms));
        let bytes = [9, 0, 0, 0, 1, 0, 0, 0_u8];
        let mut set =
            |index| esslc_executor_set_block(executor.as_deref_mut(), index, bytes.as_ptr().cast(), 8);
        assert_eq!([block.fragment.index, -1, -2].map(&mut set), [ESSLC_OK, ESSLC_OK, ESSLC_INVALID_VALUE]);
        esslc_shade_quads(executor.as_deref_mut(), 1, &mut 15, null(), colors.as_mut_ptr().cast(), None);
        assert_eq!(esslc_program_frag_data_location(it, c"color".as_ptr()), 1);
    }
    let output = written(|out| esslc_program_variable(it, ESSLC_OUTPUTS, 0, out));
    assert_eq!((output.gl_type, output.location, output.fragment.first_register), (0x8DC8, 1, 1));
    assert_eq!(colors[..2], [[0; 4], [0xFF80_0001; 4]]);
}

#[test]
fn uints_and_matrices_of_any_size_are_set_and_read_back() {
    let vertex = c"uniform uvec2 u; uniform mat3x2 m; void main() { u; m; }";
    let mut uniforms = esslc_uniforms_new(program_300(vertex, c"void main() {}", None).as_deref()).unwrap();
    let (mut uints, mut floats, rows) = ([0; 2], [0.0; 6], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    unsafe {
        esslc_uniforms_set_uints(Some(&mut uniforms), 0, 2, 1, [u32::MAX, 1].as_ptr());
        esslc_uniforms_get_uints(Some(&uniforms), 0, uints.as_mut_ptr());
        let set = |[c, r]: [u32; 2]| {
            esslc_uniforms_set_matrices_of_size(Some(&mut uniforms), 1, c, r, 1, true, rows.as_ptr())
        };
        assert_eq!([[3, 2], [2, 3]].map(set), [ESSLC_OK, ESSLC_INVALID_OPERATION]);
        esslc_uniforms_get_floats(Some(&uniforms), 1, floats.as_mut_ptr());
    }
    assert_eq!((uints, floats), ([u32::MAX, 1], [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]));
}

#[test]
fn feedback_is_linked_and_described() {
    let vertex = c"flat out int id; out mat2x3 m; void main() { id = gl_VertexID; m = mat2x3(1); }";
    let link = |names: &[*const c_char], mode| {
        let mut state = esslc_link_state_new();
        if unsafe { esslc_link_state_set_feedback(Some(&mut state), names.len(), names.as_ptr(), mode) }
            != ESSLC_OK
        {
            return None;
        }
        program_300(vertex, c"flat in int id; out int o; void main() { o = id; }", Some(&state))
    };
    let names = [c"id".as_ptr(), c"m".as_ptr()];
    let program = link(&names, ESSLC_INTERLEAVED_ATTRIBS).unwrap();
    let it = Some(&*program);
    assert_eq!(esslc_program_feedback_mode(it), ESSLC_INTERLEAVED_ATTRIBS);
    let m = written(|out| esslc_program_capture(it, 1, out));
    assert_eq!([m.buffer, m.offset, m.buffer_stride, m.registers, m.components], [0, 4, 28, 2, 3]);
    assert_eq!(written(|out| esslc_program_variable(it, ESSLC_CAPTURED, 1, out)).vertex.first_register, 1);
    assert_eq!(lent(|count| esslc_program_flat_components(it, count)), [1]);
    assert_eq!(lent(|count| esslc_program_centroid_components(it, count)), [0]);
    assert_eq!(unsafe { esslc_program_built_in(it, c"gl_VertexID".as_ptr()) }, 0);

    let separate = link(&names[..1], ESSLC_SEPARATE_ATTRIBS);
    assert_eq!(esslc_program_feedback_mode(separate.as_deref()), ESSLC_SEPARATE_ATTRIBS);
    assert!(link(&names, ESSLC_SEPARATE_ATTRIBS).is_none() && link(&names, 7).is_none());
    for name in [null(), c"\xff".as_ptr()] {
        assert!(link(&[name], ESSLC_INTERLEAVED_ATTRIBS).is_none());
    }
}

#[test]
fn callbacks_answer_fetches_sizes_offsets_and_comparisons() {
    use std::ffi::c_void;
    unsafe extern "C" fn sample(_: *mut c_void, lookup: *const EsslcLookup) {
        unsafe {
            let lookup = &*lookup;
            assert_eq!((lookup.target, esslc_lookup_texel_type(Some(lookup))), (ESSLC_TEXTURE_2D, 0x1406));
            let red = *esslc_lookup_reference(Some(lookup)) + esslc_lookup_offset(Some(lookup), 1) as f32;
            array_mut(lookup.texels[0], lookup.lanes).unwrap().fill(red);
        }
    }
    unsafe extern "C" fn fetch(user: *mut c_void, fetch: *const EsslcFetch) {
        unsafe {
            let fetch = &*fetch;
            assert_eq!((fetch.target, fetch.texel_type), (ESSLC_TEXTURE_2D_ARRAY, 0x1404));
            let red = *user.cast::<i32>() + *fetch.coordinates[2] * *fetch.levels;
            array_mut(fetch.texels[0].cast(), fetch.lanes).unwrap().fill(red);
        }
    }
    unsafe extern "C" fn size(_: *mut c_void, query: *mut EsslcSizeQuery) {
        unsafe { (*query).size = [64 >> (*query).level, 1, 1] }
    }
    let fragment = c"uniform lowp sampler2DShadow depths; uniform highp isampler2DArray ids; out vec4 o;
        void main() { o = vec4(textureOffset(depths, vec3(0, 0, 0.5), ivec2(0, -3)),
                               texelFetch(ids, ivec3(0, 0, 5), 2).r, textureSize(ids, 3).x, 1); }";
    let program = program_300(c"void main() {}", fragment, None);
    let mut executor = esslc_executor_new(program.as_deref(), ESSLC_FRAGMENT).unwrap();
    let mut base = -100_i32;
    let textures = EsslcTextures { sample: Some(sample), user: (&raw mut base).cast() };
    let mut shade = |struct_size, textures| unsafe {
        let queries = EsslcTextureQueries { struct_size, fetch: Some(fetch), size: Some(size) };
        let (set, mut colors) =
            (esslc_executor_set_texture_queries(Some(&mut executor), &queries), [[0.0; 4]; 4]);
        esslc_shade_quads(Some(&mut executor), 1, &mut 15, null(), colors.as_mut_ptr().cast(), textures);
        (set, colors[0])
    };
    let whole = size_of::<EsslcTextureQueries>();
    assert_eq!(shade(whole - 1, Some(&textures)), (ESSLC_INVALID_VALUE, [-2.5_f32, 0.0, 0.0, 1.0]));
    assert_eq!(shade(whole, Some(&textures)), (ESSLC_OK, [-2.5, -90.0, 8.0, 1.0]));
    assert_eq!(shade(whole, None), (ESSLC_OK, [0.0, 0.0, 0.0, 1.0]));
}

#[test]
fn every_option_can_be_listed_and_read_back() {
    let mut options = esslc_options_new(ESSLC_PROFILE_WEBGL2).unwrap();
    let (mut name, mut count) = ([0; 80], 0);
    while unsafe { esslc_options_name(count, name.as_mut_ptr(), name.len()) } > 0 {
        let get = |options: &EsslcOptions| {
            written(|out| unsafe { esslc_options_get(Some(options), name.as_ptr(), out) })
        };
        let other = get(&options) ^ 1;
        unsafe { esslc_options_set(Some(&mut options), name.as_ptr(), other) };
        assert_eq!(get(&options), other);
        count += 1;
    }
    assert_eq!(count, crate::Options::names().count());
    assert_eq!(written(|out| unsafe { esslc_options_get(None, c"limits.draw_buffers".as_ptr(), out) }), 4);
    let unknown = unsafe { esslc_options_get(None, c"limits".as_ptr(), Some(&mut MaybeUninit::uninit())) };
    assert_eq!(unknown, ESSLC_INVALID_VALUE);
}

#[test]
fn the_link_state_binds_attributes_and_a_second_colour() {
    let shaders = [
        "!!ESSLvp3.0 INPUT v0 : high vec4 = p; main: END",
        "!!ESSLfp3.0 INPUT v0 : fetched low ivec2 = color; OUTPUT o0 : low vec4 = factor; OUTPUT o1 : low ivec2 = color;
         main: MOV o1.xy, v0; END",
    ];
    let [vertex, fragment] = shaders.map(|text| EsslcShader(text.parse().unwrap()));
    let mut state = esslc_link_state_new();
    unsafe {
        let mut bind = |at, name: &CStr| esslc_link_state_bind_attribute(Some(&mut state), at, name.as_ptr());
        assert_eq!(
            [bind(1, c"p"), bind(5, c"p"), bind(0, c"gl_p")],
            [ESSLC_OK, ESSLC_OK, ESSLC_INVALID_OPERATION]
        );
        let mut bind = |index| esslc_link_state_bind_output(Some(&mut state), 0, index, c"factor".as_ptr());
        assert_eq!([bind(1), bind(2)], [ESSLC_OK, ESSLC_INVALID_VALUE]);
    }
    let program = esslc_link_with(Some(&vertex), Some(&fragment), Some(&state), None, None);
    let it = program.as_deref();
    assert_eq!(unsafe { esslc_program_attrib_location(it, c"p".as_ptr()) }, 5);
    assert_eq!(
        [c"color", c"factor", c"p"].map(|name| unsafe { esslc_program_frag_data_index(it, name.as_ptr()) }),
        [0, 1, -1]
    );
    let mut first = MaybeUninit::uninit();
    assert_eq!(
        (esslc_program_second_color_outputs(it, Some(&mut first)), unsafe { first.assume_init() }),
        (1, 1)
    );
    let last = written(|out| esslc_program_last_color(it, 0, out));
    assert_eq!(
        (esslc_program_last_color_count(it), last.location, last.gl_type, last.input_register),
        (1, 0, 0x8B53, 0)
    );
}

#[test]
fn each_back_end_gives_what_the_rust_api_does() {
    let fragment = c"precision lowp float; uniform sampler2D image; uniform vec2 flat_at[2], smooth;
        void main() { gl_FragColor = texture2D(image, flat_at[1] + smooth); }";
    let program = linked(fragment, None);
    let (it, shader) = (Some(&*program), program.program.il(Stage::Fragment));
    let text =
        |exported: Option<&EsslcExport>| unsafe { string(esslc_export_text(exported)) }.map(str::to_owned);

    let (mut options, mut expected) = (esslc_spirv_options_new(), crate::emit::SpirvOptions::default());
    let name = c"fragment.samplers.binding".as_ptr();
    assert_eq!(unsafe { esslc_spirv_options_set(Some(&mut options), name, 8) }, ESSLC_OK);
    let get = |options| written(|out| unsafe { esslc_spirv_options_get(options, name, out) });
    assert_eq!([get(Some(&options)), get(None)], [8, 1]);
    expected.fragment.samplers.binding = 8;
    let spirv = esslc_export_spirv(it, ESSLC_FRAGMENT, Some(&options), None);
    let words = lent(|count| esslc_export_words(spirv.as_deref(), count));
    assert_eq!(
        (words, text(spirv.as_deref())),
        (&crate::emit::spirv_with(shader, &expected).unwrap()[..], None)
    );

    let mut options = esslc_glsl_options_new();
    let set = |version| unsafe { esslc_glsl_options_set(Some(&mut options), c"version".as_ptr(), version) };
    assert_eq!([120, 121].map(set), [ESSLC_OK, ESSLC_INVALID_VALUE]);
    assert_eq!(
        written(|out| unsafe { esslc_glsl_options_get(Some(&options), c"version".as_ptr(), out) }),
        120
    );
    let glsl = esslc_export_glsl(it, ESSLC_FRAGMENT, Some(&options), None);
    let source = text(glsl.as_deref()).unwrap();
    assert!(source.starts_with("#version 120") && esslc_export_words(glsl.as_deref(), None).is_null());
    let slot = |index| written(|out| esslc_export_binding(glsl.as_deref(), index, out));
    let [name, glsl_name] = [slot(2).name, slot(2).glsl_name].map(|name| unsafe { string(name) }.unwrap());
    assert!(name == "smooth" && glsl_name != name && source.contains(glsl_name), "{source}");
    assert_eq!(
        [slot(0).role, slot(1).role, slot(1).size, slot(2).slot],
        [ESSLC_ROLE_SAMPLER, ESSLC_ROLE_UNIFORM, 2, 2]
    );
    assert_eq!(
        esslc_export_binding(glsl.as_deref(), 3, Some(&mut MaybeUninit::uninit())),
        ESSLC_INVALID_VALUE
    );

    let arb = esslc_export_arb(it, ESSLC_FRAGMENT, None, None);
    assert_eq!(text(arb.as_deref()), Some(crate::emit::arb(shader, &Default::default()).unwrap().text));
    assert_eq!(esslc_export_binding_count(arb.as_deref()), 3);
    let mut json = [0; 19];
    unsafe { esslc_export_bindings_json(arb.as_deref(), json.as_mut_ptr(), json.len()) };
    assert_eq!(unsafe { string(json.as_ptr()) }, Some(r#"[{"name":"image",""#));
}

#[test]
fn a_refused_export_has_its_reason_and_line_in_the_log() {
    let program = linked(c"void main() {\n gl_FragColor = vec4(gl_FrontFacing); }", None);
    let mut log = MaybeUninit::uninit();
    assert!(esslc_export_arb(Some(&program), ESSLC_FRAGMENT, None, Some(&mut log)).is_none());
    let text = log_text(log);
    assert!(text.starts_with("ERROR: 0:2: E0201") && text.contains("gl_FrontFacing"), "{text}");
    assert!(esslc_export_spirv(Some(&program), 7, None, None).is_none());
    assert!(esslc_export_glsl(None, ESSLC_VERTEX, None, None).is_none());
}

#[test]
fn an_export_lists_last_and_second_colours_and_initial_values() {
    let shaders = ["!!ESSLvp3.0 main: END", include_str!("../../tests/fixtures/extensions-v3.il")];
    let [vertex, fragment] = shaders.map(|text| EsslcShader(text.parse().unwrap()));
    let program = esslc_link_with(Some(&vertex), Some(&fragment), None, None, None);
    let spirv = esslc_export_spirv(program.as_deref(), ESSLC_FRAGMENT, None, None);
    let slot = |index| written(|out| esslc_export_binding(spirv.as_deref(), index, out));
    let slots: Vec<_> = (0..esslc_export_binding_count(spirv.as_deref())).map(slot).collect();
    let first = |role| slots.iter().find(|slot| slot.role == role).unwrap();
    let names =
        [ESSLC_ROLE_LAST_COLOR, ESSLC_ROLE_SECOND_OUTPUT].map(|role| unsafe { string(first(role).name) });
    assert_eq!(names, [Some("color"), Some("factor")]);
    let uniform = first(ESSLC_ROLE_UNIFORM);
    assert_eq!(unsafe { array(uniform.initial_bits, uniform.initial_count) }, Some(&[5, u32::MAX][..]));
    assert!(first(ESSLC_ROLE_OUTPUT).initial_bits.is_null());
}
