//! Rasterising, and reading scenes.

use esslc::exec::{Engine, Filter, Wrap};
use esslc::render::{Draw, Image, RenderError, Scene, full_screen_vertex_shader};
use esslc::{Limits, Options, Program, Shader, Stage};
use std::path::Path;

const PASS_THROUGH: &str = "attribute vec4 position, tint; varying vec4 color;
                            void main() { gl_Position = position; color = tint; }";
const SHOW_COLOR: &str = "varying vec4 color; void main() { gl_FragColor = color; }";

fn compile(stage: Stage, source: &[u8]) -> Option<Shader> {
    esslc::compile(stage, &[source], &Options::default()).value
}

/// With no vertex source, the fragment shader is drawn alone.
pub fn program(vertex: &str, fragment: &str) -> Program {
    let fragment =
        compile(Stage::Fragment, format!("precision highp float;\n{fragment}").as_bytes()).unwrap();
    let vertex = match vertex {
        "" => full_screen_vertex_shader(&fragment),
        source => compile(Stage::Vertex, source.as_bytes()).unwrap(),
    };
    esslc::link(&vertex, &fragment, &[], &Options::default()).value.unwrap()
}

/// An image called `N.png` is N texels wide and two tall, red above green.
fn load(path: &Path) -> Result<Image, String> {
    let width: usize = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok()).ok_or("no such file")?;
    let rgba = [[255, 0, 0, 255].repeat(width), [0, 255, 0, 255].repeat(width)].concat();
    Ok(Image::new([width as u32, 2], rgba).unwrap())
}

fn render(program: &Program, scene: &[u8], engine: Engine) -> Result<Image, RenderError> {
    let limits = Limits::default();
    Draw::new(program, &Scene::parse(scene, Path::new(""), &limits)?, engine, &limits, load)?.render()
}

/// The picture's rows, top first, on which both executors agree.
fn draw(vertex: &str, fragment: &str, scene: &str) -> Vec<Vec<[u8; 4]>> {
    let program = program(vertex, fragment);
    let image = render(&program, scene.as_bytes(), Engine::Simd).unwrap();
    assert_eq!(image, render(&program, scene.as_bytes(), Engine::Reference).unwrap());
    image.rgba().as_chunks().0.chunks(image.size()[0] as usize).map(<[_]>::to_vec).collect()
}

/// The rows with `#` where red is bright, `+` where only alpha is, and `.` where nothing is drawn.
fn sketch(rows: &[Vec<[u8; 4]>]) -> Vec<String> {
    let mark = |pixel: &[u8; 4]| ['.', '+', '#'][usize::from(pixel[3] > 127) + usize::from(pixel[0] > 127)];
    rows.iter().map(|row| row.iter().map(mark).collect()).collect()
}

fn triangles(size: [u32; 2], positions: &str, fragment: &str) -> Vec<String> {
    let scene = format!(r#"{{"size": {size:?}, "attributes": {{"position": [{positions}], "tint": [1]}}}}"#);
    sketch(&draw(PASS_THROUGH, fragment, &scene))
}

#[test]
fn a_centre_on_an_edge_belongs_to_the_triangle_right_of_it_or_above_it() {
    let lower_left = "[-0.75, -0.75], [0.75, -0.75], [-0.75, 0.75]";
    assert_eq!(triangles([4, 4], lower_left, SHOW_COLOR), ["....", "#...", "##..", "###."]);
    let upper_right = "[0.75, 0.75], [0.75, -0.75], [-0.75, 0.75]";
    assert_eq!(triangles([4, 4], upper_right, SHOW_COLOR), ["....", ".##.", "..#.", "...."]);
}

#[test]
fn a_fan_covers_each_pixel_once() {
    let rim = [[-1.0, -1.0], [0.1, -1.0], [1.0, -1.0], [1.0, 0.37], [1.0, 1.0], [-1.0, 1.0], [-1.0, 0.0]];
    let mut counts = [0; 37 * 41];
    for (index, from) in rim.iter().enumerate() {
        let positions = format!("[0, 0], {from:?}, {:?}", rim[(index + 1) % rim.len()]);
        for (count, mark) in
            counts.iter_mut().zip(triangles([37, 41], &positions, SHOW_COLOR).concat().chars())
        {
            *count += u32::from(mark == '#');
        }
    }
    assert_eq!(counts, [1; 37 * 41]);
}

#[test]
fn anticlockwise_is_front_facing_and_later_triangles_win_unless_discarded() {
    let fragment = "void main() {
        if (!gl_FrontFacing && gl_FragCoord.y < 1.0) discard;
        gl_FragColor = vec4(gl_FrontFacing, 0, 0, 1);
    }";
    let positions = "[-1, -1], [3, -1], [-1, 3], [0, -1], [0, 9], [9, -1]";
    assert_eq!(triangles([4, 3], positions, fragment), ["##++", "##++", "####"]);
}

#[test]
fn clipping() {
    // z runs from -2 at the left to 2 at the right.
    let through_both_planes = "[-1, -1, -2], [3, -1, 6], [-1, 3, -2]";
    assert_eq!(triangles([8, 1], through_both_planes, SHOW_COLOR), ["..####.."]);
    let floor_from_behind_the_eye = "[-50, -1, -2, -1], [50, -1, -2, -1], [0, -1, 99, 100]";
    assert_eq!(triangles([2, 4], floor_from_behind_the_eye, SHOW_COLOR), ["..", "..", "##", "##"]);
    assert_eq!(triangles([2, 2], "[0, -1e9], [1e9, 0], [0, 1e9]", SHOW_COLOR), [".#", ".#"]);
    for unseen in ["[-1, -1, 0, -1], [3, -1, 0, -1], [-1, 3, 0, -1]", "[0, 0, 0, 0], [0, 0], [1e99, 0]"] {
        assert_eq!(triangles([2, 1], unseen, SHOW_COLOR), [".."]);
    }
}

#[test]
fn the_limit_on_vertices_counts_those_that_clipping_adds() {
    let mut limits = Limits::default();
    let scene = br#"{"attributes": {"position": [[0, 0, -2], [1, 0], [0, 1]]}}"#;
    let (program, scene) =
        (program(PASS_THROUGH, SHOW_COLOR), Scene::parse(scene, Path::new(""), &limits).unwrap());
    for (limit, message) in [(2, "the scene has 3 vertices"), (4, "clipping takes the scene over the limit")]
    {
        limits.scene_vertices = limit;
        let error =
            Draw::new(&program, &scene, Engine::Simd, &limits, load).and_then(|mut draw| draw.render());
        assert!(error.unwrap_err().to_string().starts_with(message));
    }
}

/// Prepares to draw a program whose one output is in the register `position`, with one limit changed.
fn draw_with_gap(position: u32, limit: &str, value: u32) -> Result<(), String> {
    let text = format!(
        "!!ESSLvp1.0\nOUTPUT o{position} : high vec4 = gl_Position;\nmain:\nEND\n!!ESSLfp1.0\nmain:\nEND"
    );
    let mut options = Options::default();
    let program = Program::from_text(text.as_bytes(), &options).unwrap();
    options.set(&format!("limits.{limit}"), value).unwrap();
    let draw = Draw::new(&program, &Scene::default(), Engine::Simd, &options.limits, load);
    draw.map(drop).map_err(|error| error.to_string())
}

#[test]
fn gaps_between_registers_count_against_the_limits() {
    let draw = |position, most_vertices| draw_with_gap(position, "scene_vertices", most_vertices);
    assert_eq!((draw(31, 4), draw(32, 8)), (Ok(()), Ok(())));
    assert!(draw(32, 7).unwrap_err().contains("(`scene_vertices`)"));
    assert!(draw(50_000, 1 << 20).unwrap_err().contains("outputs reach register 50000"));
}

#[test]
fn a_device_with_many_varyings_has_room_for_more_registers() {
    for limit in ["varying_vectors", "vertex_output_vectors", "fragment_input_vectors"] {
        assert_eq!(draw_with_gap(1_199, limit, 600), Ok(()), "{limit}");
        assert!(draw_with_gap(1_200, limit, 600).unwrap_err().ends_with("has room for 1200"), "{limit}");
    }
}

#[test]
fn a_scenes_texels_are_limited_together_and_a_repeated_texture_is_shared() {
    let program = program(
        "",
        "uniform sampler2D maps[3];
         void main() { for (int i = 0; i < 3; i++) gl_FragColor[i] = texture2D(maps[i], vec2(0.25)).g; }",
    );
    // Gives the pixel, and how many images were read.
    let draw = |second: &str, most_texels| {
        let scene = format!(
            r#"{{"size": [1, 1], "textures": {{"maps[0]": {{"image": "4.png"}}, "maps[1]": {second}}}}}"#
        );
        let (mut limits, mut reads) = (Limits::default(), 0);
        limits.scene_texels = most_texels;
        let scene = Scene::parse(scene.as_bytes(), Path::new(""), &limits)?;
        let mut draw = Draw::new(&program, &scene, Engine::Simd, &limits, |path| {
            reads += 1;
            load(path)
        })?;
        draw.set_input(&Image::new([1, 1], vec![9; 4]).unwrap(), Filter::Nearest, Wrap::Clamp)?;
        Ok::<_, RenderError>((draw.render()?.rgba().to_vec(), reads))
    };
    let textures = [
        (r#"{"image": "4.png"}"#, 8 + 1, 1),
        (r#"{"image": "3.png"}"#, 8 + 6 + 1, 2),
        (r#"{"image": "4.png", "filter": "mipmap"}"#, 8 + (8 + 2 + 1) + 1, 2),
    ];
    for (second, texels, reads) in textures {
        assert_eq!(draw(second, texels), Ok((vec![255, 255, 9, 0], reads)));
        for too_few in [texels - 1, texels - 2] {
            assert!(draw(second, too_few).unwrap_err().to_string().ends_with("(`scene_texels`)"));
        }
    }
}

#[test]
fn samplers_that_nothing_reads_take_no_units() {
    let fragment = "uniform sampler2D idle[40], map; vec4 never() { return texture2D(idle[39], vec2(0)); }
                    void main() { gl_FragColor = texture2D(map, vec2(0.25)); }";
    let json = r#"{"size": [1, 1], "textures": {"idle[3]": {"image": "2.png"}}}"#;
    let (limits, input) = (Limits::default(), Image::new([1, 1], vec![9; 4]).unwrap());
    let scene = Scene::parse(json.as_bytes(), Path::new(""), &limits).unwrap();
    let mut draw = Draw::new(&program("", fragment), &scene, Engine::Simd, &limits, load).unwrap();
    draw.set_input(&input, Filter::Nearest, Wrap::Clamp).unwrap();
    assert_eq!(draw.render().unwrap(), input);
}

#[test]
fn varyings_are_perspective_correct_and_depth_is_not() {
    let fragment = "varying vec4 color;
        void main() { gl_FragColor = vec4(color.r, gl_FragCoord.zw, gl_FragCoord.x / 2.0); }";
    let scene = r#"{"size": [2, 1], "indices": [0, 1, 2, 2, 1, 3], "attributes": {
        "position": [[-1, -1, -1, 1], [3, -3, 3, 3], [-1, 1, -1, 1], [3, 3, 3, 3]],
        "tint": [[0], [0.8], [0], [0.8]]}}"#;
    let row = &draw(PASS_THROUGH, fragment, scene)[0];
    for (pixel, expected) in row.iter().zip([[0.08, 0.25, 5.0 / 6.0, 0.25], [0.4, 0.75, 0.5, 0.75]]) {
        assert!(pixel.iter().zip(expected).all(|(&a, b)| (f64::from(a) - 255.0 * b).abs() < 0.51), "{row:?}");
    }
}

#[test]
fn many_small_triangles_share_batches() {
    let corners = |cell: u32| {
        [(0, 0), (2, 0), (0, 2)].map(|(x, y)| [cell % 16 + x, cell / 16 + y].map(|v| v as f32 / 8.0 - 1.0))
    };
    let positions: Vec<_> = (0..16 * 16).flat_map(corners).collect();
    let tints: Vec<_> = (0..16 * 16 * 3).map(|vertex| [(vertex / 3) as f32 / 255.0]).collect();
    let scene =
        format!(r#"{{"size": [16, 16], "attributes": {{"position": {positions:?}, "tint": {tints:?}}}}}"#);
    let reds = draw(PASS_THROUGH, SHOW_COLOR, &scene).into_iter().rev().flatten().map(|pixel| pixel[0]);
    assert!(reds.eq(0..=255));
}

#[test]
fn a_lone_fragment_shader_gets_a_quad_and_upright_textures() {
    let fragment = "#extension GL_EXT_draw_buffers : require
        invariant varying vec2 uv; uniform sampler2D maps[2], unset;
        void main() {
            gl_FragData[0] = vec4(texture2D(maps[1], uv).r, uv, texture2D(unset, uv).a);
            gl_FragData[1] = vec4(0.5);
        }";
    let fragment =
        compile(Stage::Fragment, fragment.replacen('\n', "\nprecision highp float;", 1).as_bytes()).unwrap();
    let program = esslc::link(&full_screen_vertex_shader(&fragment), &fragment, &[], &Options::default())
        .value
        .unwrap();
    let image =
        render(&program, br#"{"size": [2, 2], "textures": {"maps[1]": {"image": "1.png"}}}"#, Engine::Simd)
            .unwrap();
    let expected = [[255, 64, 191, 255], [255, 191, 191, 255], [0, 64, 64, 255], [0, 191, 64, 255]];
    assert_eq!(image.rgba(), expected.as_flattened());
}

const USES_EVERYTHING: &str =
    "uniform vec2 offsets[2]; uniform int count; uniform bool on; uniform mat2 turn;
    uniform sampler2D map; uniform samplerCube sky; varying vec4 color;
    void main() {
        vec4 texels = texture2D(map, color.xy) * textureCube(sky, color.xyz);
        gl_FragColor = vec4(turn * offsets[1] + offsets[0], count, on) * vec4(0.2) + texels * color.x;
    }";

#[test]
fn scenes_as_people_save_them() {
    let scene = r#"{"version": 1, "size": [1.0, 1], "attributes": {"tint": [0]}, "uniforms": {"unused": [1, 2],
        "offsets[1]": [1, 0], "turn": [2, 3, 4, 5], "count": 4, "on": true}}"#;
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{scene}").encode_utf16().flat_map(unit).collect();
    let marked = format!("\u{FEFF}{}", scene.replace('\n', "\r\n")).into_bytes();
    let program = program(PASS_THROUGH, USES_EVERYTHING);
    for bytes in [scene.into(), marked, utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(render(&program, &bytes, Engine::Simd).unwrap().rgba(), [102, 153, 204, 51]);
    }
}

/// The file must never change: later releases have to read it as it is.
#[test]
fn a_stored_scene_of_version_1_still_draws() {
    let rows = draw(PASS_THROUGH, USES_EVERYTHING, include_str!("../fixtures/scene-v1.json"));
    assert_eq!(rows, [[[102, 255, 204, 255]; 2]]);
}

#[test]
fn scene_errors_name_their_cause() {
    let program = program(PASS_THROUGH, USES_EVERYTHING);
    let scenes = r#"
        {"unifroms": {}}
        {"Size\u001b[2J": 1}
        {"size\u202e": 1}
        {"textures": {"map": {"image": "1.png", "fliter": "linear"}}}
        {"textures": {"map": {"image": "1.png", "wrap": "mirrored"}}}
        {"textures": {"map": "1.png"}}
        {"textures": {"map": {}}}
        {"textures": {"map": {"image": "lost.png"}}}
        {"textures": {"count": {"image": "1.png"}}}
        {"textures": {"sky": {"image": "2.png"}}}
        {"textures": {"sky": {"faces": ["2.png", "2.png", "2.png", "2.png", "2.png", "1.png"]}}}
        {"textures": {"sky": {"faces": ["1.png", "1.png", "1.png", "1.png", "1.png", "1.png"]}}}
        {"version": 3, "lights": []}
        {"size": [0, 10]}
        {"indices": [0, -1, 2]}
        {"size": [100000, 100000]}
        {"size": [4, 4],}
        {"uniforms": {"offsets": [1, 2, 3]}}
        {"uniforms": {"offsets[1]": [1, 2, 3, 4]}}
        {"uniforms": {"offsets": [[1, 2], [3, 4]]}}
        {"uniforms": {"count": 1.5}}
        {"uniforms": {"count": "1"}}
        {"uniforms": {"map": 0}}
        {"attributes": {"position": [[0], 1]}}
        {"attributes": {"position": [[[0]]]}}
        {"attributes": {"position": [[0], [1]], "tint": [[0]]}}
        {"attributes": {"position": [[0], [1]]}, "indices": [0, 1, 2]}"#;
    let report = scenes.lines().skip(1).map(|scene| {
        format!(
            "{}\n  {}\n",
            scene.trim(),
            render(&program, scene.trim().as_bytes(), Engine::Simd).unwrap_err()
        )
    });
    crate::harness::snapshot("render/scene_errors", &report.collect::<String>());
}
