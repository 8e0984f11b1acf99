//! Drawing instances, integers, flat varyings, blocks, several outputs, more kinds of texture, and phones' extensions.

use esslc::exec::{Engine, Executor};
use esslc::il::File;
use esslc::render::{Draw, Image, RenderError, Scene, full_screen_vertex_shader};
use esslc::{BuiltIn, Limits, Options, Profile, Program, Stage};
use std::path::Path;

/// With no vertex source, the fragment shader is drawn alone.
fn program(vertex: &str, fragment: &str) -> Program {
    let options = Options::new(Profile::Es3);
    let compile = |stage, source: &str| {
        let outcome = esslc::compile(stage, &["#version 300 es\nprecision highp float;\n", source], &options);
        assert_eq!(outcome.info_log(true), "");
        outcome.value.unwrap()
    };
    let fragment = compile(Stage::Fragment, fragment);
    let vertex =
        if vertex.is_empty() { full_screen_vertex_shader(&fragment) } else { compile(Stage::Vertex, vertex) };
    let outcome = esslc::link(&vertex, &fragment, &[], &options);
    assert_eq!(outcome.info_log(true), "");
    outcome.value.unwrap()
}

/// An image is called `WxH.png`, or `W.png` if it is square. Every byte of it is 20 times its width.
fn load(path: &Path) -> Result<Image, String> {
    let stem = path.file_stem().unwrap().to_str().unwrap();
    let (width, height) = stem.split_once('x').unwrap_or((stem, stem));
    let (width, height): (u32, u32) = width.parse().ok().zip(height.parse().ok()).ok_or("no such file")?;
    Ok(Image::new([width, height], vec![20 * width as u8; (4 * width * height) as usize]).unwrap())
}

fn bind(program: &Program, scene: &str, engine: Engine, limits: &Limits) -> Result<Draw, RenderError> {
    Draw::new(program, &Scene::parse(scene.as_bytes(), Path::new(""), limits)?, engine, limits, load)
}

/// The picture's pixels, top row first, on which both executors agree.
fn draw(program: &Program, scene: &str) -> Vec<[u8; 4]> {
    let [simd, reference] = [Engine::Simd, Engine::Reference]
        .map(|engine| bind(program, scene, engine, &Limits::default()).unwrap().render().unwrap());
    assert_eq!(simd, reference);
    simd.rgba().as_chunks().0.to_vec()
}

/// Shows the bytes of a flat `uint`, lowest first.
const SHOW_WORD: &str = "flat in highp uint word; out uvec4 bytes;
                         void main() { bytes = uvec4(word) >> uvec4(0, 8, 16, 24) & 255u; }";

fn words(program: &Program, scene: &str) -> Vec<u32> {
    draw(program, scene).into_iter().map(u32::from_le_bytes).collect()
}

#[test]
fn a_flat_varying_is_the_last_vertex_s_whatever_is_sorted_or_clipped() {
    let program = program(
        "in vec4 position; in uint id; flat out uint word; void main() { gl_Position = position; word = id; }",
        SHOW_WORD,
    );
    // As floats, these would be a signalling NaN, a subnormal and a quiet NaN.
    let ids = [0x7F80_0001, 7, u32::MAX];
    for positions in ["[-1, -1], [3, 0], [-1, 3]", "[-1, -1, -1], [9, -1, 2], [-1, 9, -2]"] {
        for indices in [[0, 1, 2], [2, 0, 1], [1, 2, 0], [2, 1, 0]] {
            let scene = format!(
                r#"{{"version": 2, "size": [1, 1], "indices": {indices:?},
                    "attributes": {{"position": [{positions}], "id": {:?}}}}}"#,
                ids.map(|id| [id])
            );
            assert_eq!(words(&program, &scene), [ids[indices[2]]], "{positions} {indices:?}");
        }
    }
}

/// Instance n covers all but the first n pixels of four.
const FROM_IDS: &str = "flat out uint word; void main() {
    int corner = gl_VertexID % 10;
    gl_Position = vec4(corner == 1 ? 9.0 : float(gl_InstanceID) / 2.0 - 1.0, corner == 2 ? 9.0 : -1.0, 0, 1);
    word = uint(gl_VertexID + 100 * gl_InstanceID);
}";

#[test]
fn indices_alone_draw_and_later_instances_paint_over_earlier_ones() {
    let program = program(FROM_IDS, SHOW_WORD);
    let scene = |instances| {
        format!(
            r#"{{"version": 2, "size": [4, 1], "instances": {instances}, "indices": [10, 1, 20000002, 10]}}"#
        )
    };
    assert_eq!(words(&program, &scene(3)), [20_000_002, 20_000_102, 20_000_202, 20_000_202]);
    assert_eq!(words(&program, &scene(0)), [0; 4]);

    let draw = bind(&program, &scene(3), Engine::Simd, &Limits::default()).unwrap();
    let input = |built_in| {
        let register = program.built_in(built_in).unwrap() as u16;
        draw.trace_instance(10, 2).unwrap().register(File::Input, register)[0].to_bits()
    };
    assert_eq!([BuiltIn::VertexId, BuiltIn::InstanceId].map(input), [10, 2]);
    let error = |vertex, instance| draw.trace_instance(vertex, instance).err().unwrap().to_string();
    assert_eq!(error(2, 0), "there is no vertex 2: it is not among the scene's `indices`");
    assert_eq!(error(1, 3), "there is no instance 3: the scene has 3, counted from 0");
}

#[test]
fn an_integer_attribute_is_filled_with_integers() {
    let program = program(
        "in vec4 position; in ivec4 given, absent; flat out uint word;
         void main() { gl_Position = position; word = uint(given.x + 10 * given.y + 100 * given.w + 1000 * absent.w); }",
        SHOW_WORD,
    );
    let scene = r#"{"version": 2, "size": [1, 1],
        "attributes": {"position": [[-1, -1], [3, -1], [-1, 3]], "given": [-2147483647]}}"#;
    assert_eq!(words(&program, scene), [(1 << 31) + 1101]);
}

#[test]
fn block_members_go_by_their_gl_names_over_the_block_s_bytes() {
    let program = program(
        "",
        "struct Pair { bool on; highp uint ids[2]; };
         layout(std140) uniform Both { layout(row_major) mat2x3 turn; mat3x2 plain; Pair pairs[2]; } both[2];
         out ivec4 color;
         void main() {
             color = ivec4(both[1].turn[1][0], both[1].plain[2].y, both[0].pairs[1].on, both[0].pairs[1].ids[1] >> 25);
         }",
    );
    let draw = |keys: &str| draw(&program, &format!(r#"{{"version": 2, "size": [1, 1], {keys}}}"#))[0];
    let members = r#""uniforms": {"Both[1].turn": [1, 2, 3, 4, 5, 6], "Both[1].plain": [1, 2, 3, 4, 5, 6],
        "Both[0].pairs[1].on": 0.5, "Both[0].pairs[1].ids[1]": 4294967295, "Both[2].turn": 0, "both.turn": 0}"#;
    assert_eq!(draw(members), [4, 6, 1, 127]);
    // `turn[1][0]` is the second float of the first row, and `pairs[1].on` is at byte 144.
    let bytes = format!(
        r#""blocks": {{"Both[1]": "00000000 0000 1041", "Both[0]": "{}0001{}"}}"#,
        "00".repeat(144),
        "00".repeat(999)
    );
    assert_eq!(draw(&bytes), [9, 0, 1, 0]);
    assert_eq!(draw(&format!(r#"{bytes}, "uniforms": {{"Both[0].pairs[1].on": false}}"#)), [9, 0, 0, 0]);
}

#[test]
fn any_output_can_be_the_picture() {
    let program = program(
        "",
        "layout(location = 0) out vec2 narrow; layout(location = 1) out ivec4 signed[2]; layout(location = 3) out uvec3 counts;
         void main() {
             narrow = vec2(0.2, 7);
             signed[0] = ivec4(1);
             signed[1] = ivec4(-1, 300, -300, 5);
             counts = uvec3(3, 256, 60000);
         }",
    );
    let at =
        |location| draw(&program, &format!(r#"{{"version": 2, "size": [1, 1], "output": {location}}}"#))[0];
    assert_eq!([0, 1, 2, 3].map(at), [[51, 255, 0, 255], [1; 4], [255, 127, 128, 5], [3, 255, 255, 255]]);
}

#[test]
fn written_depth_is_an_output_that_leaves_the_picture_alone() {
    let program = program(
        "",
        "out vec4 color; void main() { gl_FragDepth = gl_FragCoord.z + gl_FragCoord.x; color = vec4(0.2); }",
    );
    let scene = r#"{"size": [2, 1]}"#;
    assert_eq!(draw(&program, scene), [[51; 4]; 2]);
    let mut draw = bind(&program, scene, Engine::Simd, &Limits::default()).unwrap();
    let mut stepper = draw.trace_pixel([1, 0]).unwrap();
    stepper.by_ref().for_each(drop);
    assert_eq!(stepper.register(File::Output, program.built_in(BuiltIn::FragDepth).unwrap() as u16)[0], 2.0);
}

#[test]
fn a_lone_fragment_shader_gets_every_kind_of_varying() {
    let program = program(
        "",
        "struct Corner { vec2 at; mat2 twice; }; centroid in Corner corner; flat in ivec4 last[2]; out vec4 color;
         void main() { color = vec4(corner.at.x, corner.twice[1].y, last[1].yz); }",
    );
    assert_eq!(draw(&program, r#"{"size": [2, 1]}"#), [[64, 128, 255, 0], [191, 128, 255, 0]]);
}

#[test]
fn a_lone_fragment_shader_can_have_a_struct_varying_beside_a_row_major_block() {
    let program = program(
        "",
        "struct Corner { vec2 at; }; in Corner corner; layout(row_major) uniform Turn { mat2 turn; }; out vec4 color;
         void main() { color = vec4(turn * corner.at, 0, 0); }",
    );
    let scene = r#"{"size": [1, 1], "uniforms": {"turn": [0, 2, 0, 0]}}"#;
    assert_eq!(draw(&program, scene), [[0, 255, 0, 0]]);
}

const EVERYTHING: [&str; 2] = [
    "in vec4 position; in uint id; flat out uint word;
     void main() { gl_Position = position + vec4(gl_InstanceID, 0, 0, 0); word = id - uint(gl_InstanceID); }",
    "precision highp int;
     uniform int seed; uniform uint mask;
     layout(std140) uniform Light { vec2 color; int count; } lights[2];
     uniform Fog { float density; };
     uniform highp usampler2DArray ids; uniform highp sampler2DShadow shadow; uniform sampler2D map;
     flat in uint word;
     layout(location = 0) out vec4 first; layout(location = 1) out vec4 second;
     void main() {
         first = vec4(mask);
         uint id = texelFetch(ids, ivec3(0, 0, 1), 1).r + (word & 15u) + uint(seed & 3) + uint(lights[1].count);
         float lit = texture(shadow, vec3(0.5, 0.5, 0.1));
         second = vec4(float(id) / 255.0, lights[1].color.y * lit, density, textureLod(map, vec2(0.5), 0.5).r);
     }",
];

/// The file must never change: later releases have to read it as it is.
#[test]
fn a_stored_scene_of_version_2_still_draws() {
    let pixels = draw(&program(EVERYTHING[0], EVERYTHING[1]), include_str!("../fixtures/scene-v2.json"));
    assert_eq!(pixels, [[20 + 15 + 3 + 7, 102, 153, 60], [20 + 14 + 3 + 7, 102, 153, 60]]);
}

#[test]
fn the_limits_count_instances_and_levels() {
    let program = program(EVERYTHING[0], EVERYTHING[1]);
    let within = |vertices, texels| {
        let mut limits = Limits::default();
        (limits.scene_vertices, limits.scene_texels) = (vertices, texels);
        let draw = bind(&program, include_str!("../fixtures/scene-v2.json"), Engine::Simd, &limits);
        draw.map(drop).map_err(|error| error.to_string())
    };
    let texels = (8 + 2) + 4 + (16 + 4);
    assert_eq!(within(6, texels), Ok(()));
    assert!(within(5, texels).unwrap_err().ends_with("(`scene_vertices`)"));
    assert!(within(6, texels - 1).unwrap_err().ends_with("(`scene_texels`)"));
}

#[test]
fn scene_errors_name_their_cause() {
    let program = program(EVERYTHING[0], EVERYTHING[1]);
    let without_version = r#"
        "instances": 2
        "blocks": {}
        "output": 0
        "textures": {"ids": {"layers": ["1.png"]}}
        "textures": {"map": {"image": "1.png", "levels": []}}
        "textures": {"map": {"image": "1.png", "format": "rgba8"}}
        "textures": {"map": {"image": "1.png", "compare": "less"}}
        "textures": {"map": {"image": "1.png", "filter": "linear_mipmap_linear"}}"#;
    let with_version = r#"
        "instances": -1
        "instances": 4294967295
        "instances": 4294967295, "indices": []
        "output": 2
        "attributes": {"id": [-1]}
        "attributes": {"id": [0.5]}
        "uniforms": {"seed": 2147483648}
        "uniforms": {"mask": 4294967296}
        "uniforms": {"Light[0].count": 16777216.5}
        "uniforms": {"Light[1].color": [1, 2, 3]}
        "blocks": {"Light[0]": "00 0 00"}
        "blocks": {"Light[0]": "00fg"}
        "blocks": {"Light[0]": [0]}
        "textures": {"ids": {"slices": ["1.png"], "format": "rgba8ui"}}
        "textures": {"ids": {"layers": [], "format": "rgba8ui"}}
        "textures": {"ids": {"layers": ["1.png"]}}
        "textures": {"ids": {"layers": ["1.png"], "format": "rgba8u"}}
        "textures": {"ids": {"layers": ["1.png"], "format": "rgba8ui", "filter": "linear"}}
        "textures": {"ids": {"layers": ["2.png"], "format": "rgba8ui", "levels": ["1.png"]}}
        "textures": {"ids": {"layers": ["2.png"], "format": "rgba8ui", "levels": [["1.png", "1.png"]]}}
        "textures": {"map": {"image": "2.png", "format": "rgba8i"}}
        "textures": {"map": {"image": "2.png", "levels": [["1.png"]]}}
        "textures": {"map": {"image": "2.png", "levels": [1]}}
        "textures": {"map": {"image": "2.png", "levels": ["2x1.png"]}}
        "textures": {"map": {"image": "2.png", "levels": ["lost.png"]}}
        "textures": {"map": {"image": "2.png", "levels": ["1.png", "1.png"]}}
        "textures": {"map": {"image": "2.png", "filter": "nearest_mipmap"}}
        "textures": {"map": {"image": "2.png", "format": "depth", "filter": "mipmap"}}
        "textures": {"map": {"image": "2.png", "format": "depth", "compare": "less"}}
        "textures": {"shadow": {"image": "2.png", "format": "depth"}}
        "textures": {"shadow": {"image": "2.png", "compare": "less"}}
        "textures": {"shadow": {"image": "2.png", "format": "depth", "compare": "lessequal"}}"#;
    let mut report = String::new();
    for (version, scenes) in [("", without_version), (r#""version": 2, "#, with_version)] {
        for keys in scenes.lines().skip(1) {
            let scene = format!("{{{version}{}}}", keys.trim());
            let error = bind(&program, &scene, Engine::Simd, &Limits::default()).unwrap_err();
            report += &format!("{scene}\n  {error}\n");
        }
    }
    crate::harness::snapshot("render/scene_2_errors", &report);
}

/// A lone fragment shader of either version, given from its first line.
fn for_phones(fragment: &str) -> Program {
    let options = Options::new(Profile::Lenient3);
    let outcome = esslc::compile(Stage::Fragment, &[fragment], &options);
    let fragment = outcome.value.clone().unwrap_or_else(|| panic!("{}", outcome.info_log(true)));
    esslc::link(&full_screen_vertex_shader(&fragment), &fragment, &[], &options).value.unwrap()
}

#[test]
fn each_instance_fetches_the_bytes_that_the_one_before_stored() {
    for (extension, last) in [("EXT", "gl_LastFragData[0]"), ("ARM", "gl_LastFragColorARM")] {
        let program = for_phones(&format!(
            "#extension GL_{extension}_shader_framebuffer_fetch : require
             precision highp float;
             void main() {{
                 if (gl_FragCoord.x < 1.0 && {last}.a > 0.0) discard;
                 gl_FragColor = {last} + vec4(floor(gl_FragCoord.xy), 1.4, 200) / 255.0;
             }}"
        ));
        // Odd sides, and more than one band and batch.
        let pixels = draw(&program, r#"{"version": 2, "size": [37, 19], "instances": 3}"#);
        let expected = |x: u8, y: u8| if x == 0 { [0, y, 1, 200] } else { [3 * x, 3 * y, 3, 255] };
        assert!(pixels.into_iter().eq((0..19).rev().flat_map(|y| (0..37).map(move |x| expected(x, y)))));
    }
}

#[test]
fn every_draw_buffer_can_be_fetched_and_a_trace_sees_what_lies_under_its_triangle() {
    let program = for_phones(
        "#version 300 es
         #extension GL_EXT_shader_framebuffer_fetch : require
         layout(location = 0) inout highp vec3 color;
         layout(location = 1) inout highp ivec2 counts[2];
         void main() {
             color.rg = vec2(-counts[1]) / 255.0;
             color.b += 0.2;
             counts[1] -= ivec2(1, gl_FragCoord.x);
         }",
    );
    let scene = r#"{"version": 2, "size": [3, 1], "instances": 4}"#;
    assert_eq!(draw(&program, scene), [[3, 0, 204, 255], [3, 3, 204, 255], [3, 6, 204, 255]]);
    let mut draw = bind(&program, scene, Engine::Simd, &Limits::default()).unwrap();
    let mut stepper = draw.trace_pixel([2, 0]).unwrap();
    stepper.by_ref().for_each(drop);
    assert_eq!(stepper.register(File::Output, 2).map(|it| it.to_bits() as i32)[..2], [-4, -8]);
}

#[test]
fn a_second_colour_for_blending_is_not_drawn() {
    for fragment in [
        "#extension GL_EXT_blend_func_extended : require
         void main() { gl_SecondaryFragColorEXT = vec4(1); gl_FragColor = vec4(0.2); }",
        "#version 300 es
         #extension GL_EXT_blend_func_extended : require
         layout(location = 0, index = 1) out lowp vec2 second;
         layout(location = 0) out lowp vec4 first;
         void main() { second = vec2(1); first = vec4(0.2); }",
    ] {
        assert_eq!(draw(&for_phones(fragment), r#"{"size": [1, 1]}"#), [[51; 4]]);
    }
}

#[test]
fn a_uniform_keeps_its_initial_value_unless_it_is_set() {
    let program = for_phones(
        "precision highp float; uniform vec2 tint = vec2(0.2, 0.4); uniform highp int id = 400000001;
         void main() { gl_FragColor = vec4(tint, vec2(id - 400000000, 0) / 255.0); }",
    );
    assert_eq!(draw(&program, r#"{"size": [1, 1]}"#), [[51, 102, 1, 0]]);
    assert_eq!(draw(&program, r#"{"size": [1, 1], "uniforms": {"id": 400000003}}"#), [[51, 102, 3, 0]]);
    let mut outputs = [[0.0; 4]; 4];
    let mut executor = Executor::new(program.il(Stage::Fragment), Engine::Simd);
    executor.shade_quads(&mut [1], &[], &mut outputs, &()).unwrap();
    assert_eq!(outputs[0][..2], [0.2, 0.4]);
}
