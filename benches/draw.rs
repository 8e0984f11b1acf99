//! Drawing on one thread: whole frames, an emulator's quads and draws, small triangles, texture filters, and getting ready.

use divan::Bencher;
use divan::counter::ItemsCount;
use esslc::exec::{Compare, Engine, Executor, Filter, Format, Texture, Wrap};
use esslc::il::Target;
use esslc::raster::{Blend, Factor, Framebuffer, Merger, Mode, Operations, RasterState, Rasteriser};
use esslc::render::{Draw, Image, Scene, full_screen_vertex_shader};
use esslc::{BuiltIn, Limits, Options, Program, Stage, UniformStore};
use serde_json::{Value, json};
use std::path::Path;

fn main() {
    divan::main();
}

const SHADERS: &[&str] = &["blur", "clouds", "crt", "mandelbrot", "raymarch"];

fn source(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/shaders/realistic/{name}.frag", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn program(vertex: Option<&str>, fragment: &str) -> Program {
    let compile = |stage, source| esslc::compile(stage, &[source], &Options::default()).value.unwrap();
    let fragment = compile(Stage::Fragment, fragment);
    let vertex =
        vertex.map_or_else(|| full_screen_vertex_shader(&fragment), |source| compile(Stage::Vertex, source));
    esslc::link(&vertex, &fragment, &[], &Options::default()).value.unwrap()
}

fn scene(side: u32, filter: &str) -> Value {
    json!({
        "size": [side, side],
        "uniforms": {
            "time": 1, "centre": [-0.6, 0], "zoom": 1, "stride": [0.002, 0], "sourceSize": [256, 256], "curvature": 0.1,
            "turn": [0.8, 0.6, -0.6, 0.8],
        },
        "textures": {"image": {"image": "noise", "filter": filter}},
    })
}

/// 256x256 RGBA texels.
fn noise() -> Vec<u8> {
    (0..256 * 256 * 4u32).map(|index| (index.wrapping_mul(0x9E37_79B9) >> 24) as u8).collect()
}

fn bench(bencher: Bencher, program: &Program, scene: &Value, engine: Engine, items: u32) {
    let noise = |_: &Path| Ok(Image::new([256, 256], noise()).unwrap());
    let scene = Scene::parse(scene.to_string().as_bytes(), Path::new(""), &Limits::default()).unwrap();
    let mut draw = Draw::new(program, &scene, engine, &Limits::default(), noise).unwrap();
    let mut image = draw.blank_image();
    bencher.counter(ItemsCount::new(items)).bench_local(|| {
        let frame = draw.start_frame().unwrap();
        let mut painter = frame.painter();
        frame.bands(&mut image).for_each(|band| _ = painter.paint(band).unwrap());
    });
}

/// Items are pixels.
#[divan::bench(args = SHADERS, sample_count = 10)]
fn frame_512(bencher: Bencher, name: &str) {
    bench(bencher, &program(None, &source(name)), &scene(512, "linear"), Engine::Simd, 512 * 512);
}

/// The fragments of `frame_512` through the public `shade_quads`, as an emulator shades them. Their inputs are
/// ready beforehand and their colours go nowhere, so no rasterising is timed. Items are pixels.
#[divan::bench(args = SHADERS, sample_count = 10)]
fn shade_quads_512(bencher: Bencher, name: &str) {
    const SIDE: usize = 512;
    /// A call shades a tile of this many quads across and up, which fills one batch.
    const TILE: [usize; 2] = [8, 4];
    const QUADS: usize = TILE[0] * TILE[1];

    let program = program(None, &source(name));
    let mut uniforms = UniformStore::new(&program);
    for (name, value) in scene(SIDE as u32, "linear")["uniforms"].as_object().unwrap() {
        let Some(location) = program.uniform_location(name) else { continue };
        let numbers = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let numbers: Vec<f32> = numbers.iter().map(|number| number.as_f64().unwrap() as f32).collect();
        uniforms.set_floats(location, numbers.len(), &numbers).unwrap();
    }
    let texture =
        Texture::new(Target::Texture2D, [256, 256, 1], &noise(), Filter::Linear, Wrap::Repeat).unwrap();
    let mut executor = Executor::new(program.il(Stage::Fragment), Engine::Simd);

    // Each of these shaders has one varying, `uv`, and some also read `gl_FragCoord`.
    let (registers, uv) = (executor.input_registers(), program.varyings()[0].placement);
    let grid = |[columns, rows]: [usize; 2]| (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y]));
    let quads = grid(TILE.map(|quads| SIDE / 2 / quads))
        .flat_map(|[across, up]| grid(TILE).map(move |[x, y]| [across * TILE[0] + x, up * TILE[1] + y]));
    let pixels = quads.flat_map(|[across, up]| grid([2, 2]).map(move |[x, y]| [2 * across + x, 2 * up + y]));
    let mut inputs = vec![[0.0; 4]; SIDE * SIDE * registers];
    for (pixel, inputs) in pixels.zip(inputs.chunks_mut(registers)) {
        let [x, y] = pixel.map(|coordinate| coordinate as f32 + 0.5);
        inputs[uv.register][uv.component..][..2].copy_from_slice(&[x / SIDE as f32, y / SIDE as f32]);
        if let Some(register) = program.built_in(BuiltIn::FragCoord) {
            inputs[register] = [x, y, 0.5, 1.0];
        }
    }

    let mut outputs = vec![[0.0; 4]; 4 * QUADS * executor.output_registers()];
    bencher.counter(ItemsCount::new(SIDE * SIDE)).bench_local(|| {
        executor.set_uniforms_from(&uniforms);
        for tile in inputs.chunks(4 * QUADS * registers) {
            executor.shade_quads(&mut [0b1111; QUADS], tile, &mut outputs, &texture).unwrap();
            divan::black_box(&outputs);
        }
    });
}

#[divan::bench(sample_count = 3)]
fn frame_512_of_crt_on_the_reference(bencher: Bencher) {
    bench(bencher, &program(None, &source("crt")), &scene(512, "linear"), Engine::Reference, 512 * 512);
}

#[divan::bench(sample_count = 3)]
fn frame_4096_of_crt(bencher: Bencher) {
    bench(bencher, &program(None, &source("crt")), &scene(4096, "linear"), Engine::Simd, 4096 * 4096);
}

#[divan::bench(args = ["nearest", "linear", "mipmap"], sample_count = 20)]
fn one_minified_lookup(bencher: Bencher, filter: &str) {
    let fragment = "varying mediump vec2 uv; uniform sampler2D image;
                    void main() { gl_FragColor = texture2D(image, uv * 5.0); }";
    bench(bencher, &program(None, fragment), &scene(512, filter), Engine::Simd, 512 * 512);
}

/// A turned, lit and textured grid in a 512x512 frame. Items are triangles, of about 1.3 pixels each.
#[divan::bench(sample_count = 20)]
fn mesh_of_100_000_triangles(bencher: Bencher) {
    const CELLS: [u32; 2] = [250, 200];
    let vertex = "attribute vec2 point; uniform mat2 turn; varying vec2 uv; varying float light;
        void main() {
            uv = point;
            light = 0.5 + 0.5 * sin(20.0 * point.x);
            gl_Position = vec4(turn * (point - 0.5) * 1.4, 0.0, 0.9 + 0.2 * point.y);
        }";
    let fragment = "precision mediump float; varying vec2 uv; varying float light; uniform sampler2D image;
                    void main() { gl_FragColor = light * texture2D(image, uv); }";
    let [columns, rows] = CELLS;
    let grid = |columns, rows| (0..rows).flat_map(move |y: u32| (0..columns).map(move |x: u32| (x, y)));
    let points =
        grid(columns + 1, rows + 1).map(|(x, y)| [x as f32 / columns as f32, y as f32 / rows as f32]);
    let cell = |(x, y)| {
        [(0, 0), (1, 0), (0, 1), (0, 1), (1, 0), (1, 1)].map(|(dx, dy)| (y + dy) * (columns + 1) + x + dx)
    };
    let mut scene = scene(512, "linear");
    scene["attributes"] = json!({"point": points.collect::<Vec<_>>()});
    scene["indices"] = grid(columns, rows).flat_map(cell).collect::<Vec<u32>>().into();
    bench(bencher, &program(Some(vertex), fragment), &scene, Engine::Simd, 2 * columns * rows);
}

/// An emulator's whole draw call in a 512x512 framebuffer: a textured grid of `cells` squares a side, `pixels` wide.
/// It clears the depth buffer first if it tests it. Items are triangles.
fn draw_call(bencher: Bencher, pixels: f32, cells: u32, operations: Operations) {
    const SIZE: [u32; 2] = [512, 512];
    let vertex = "attribute vec2 point; uniform vec2 place; varying vec2 uv;
                  void main() { uv = point; gl_Position = vec4(point * place.x + place.y, point.x - 0.5, 1); }";
    let fragment = "precision mediump float; varying vec2 uv; uniform vec4 tint; uniform sampler2D image;
                    void main() { gl_FragColor = tint * texture2D(image, uv); }";
    let program = program(Some(vertex), fragment);
    let [mut vertex, mut fragment] =
        [Stage::Vertex, Stage::Fragment].map(|stage| Executor::new(program.il(stage), Engine::Simd));
    let (mut rasteriser, mut merger) = (Rasteriser::new(&program, &fragment), Merger::new(&program));
    let mut uniforms = UniformStore::new(&program);
    let [place, tint] = ["place", "tint"].map(|name| program.uniform_location(name).unwrap());
    let texture =
        Texture::new(Target::Texture2D, [256, 256, 1], &noise(), Filter::Linear, Wrap::Repeat).unwrap();

    let grid = |side| (0..side).flat_map(move |y: u32| (0..side).map(move |x: u32| (x, y)));
    let points: Vec<_> =
        grid(cells + 1).map(|(x, y)| [x, y, 0, cells].map(|it| it as f32 / cells as f32)).collect();
    let cell = |(x, y)| [0, 1, 2, 2, 1, 3].map(|corner| (y + corner / 2) * (cells + 1) + x + corner % 2);
    let indices: Vec<u32> = grid(cells).flat_map(cell).collect();
    let mut shaded = vec![[0.0; 4]; points.len() * vertex.output_registers()];
    let [mut colors, mut depths] = [0; 2].map(|_| vec![0; 4 * 512 * 512]);

    bencher.counter(ItemsCount::new(2 * cells * cells)).bench_local(|| {
        uniforms.set_floats(place, 2, &[pixels / 256.0, -pixels / 512.0]).unwrap();
        uniforms.set_floats(tint, 4, &[1.0, 0.9, 0.8, 0.7]).unwrap();
        vertex.set_uniforms_from(&uniforms);
        fragment.set_uniforms_from(&uniforms);
        vertex.shade_vertices(points.len(), &points, &mut shaded, &texture).unwrap();
        let mut framebuffer = Framebuffer::new(SIZE);
        framebuffer.attach_color(0, Format::Rgba8, &mut colors).unwrap();
        if operations.depth_test.is_some() {
            framebuffer.attach_depth(Format::Depth24, &mut depths).unwrap();
            framebuffer.clear_depth(None, 1.0);
        }
        let state = RasterState::new(SIZE);
        rasteriser
            .draw(&state, Mode::Triangles, &shaded, Some(&indices), &mut fragment, &mut |batch, fragment| {
                merger.shade(&operations, &mut framebuffer, batch, fragment, &texture)
            })
            .unwrap();
    });
}

#[divan::bench(args = [2, 32, 512])]
fn draw_call_of_a_blended_sprite(bencher: Bencher, pixels: u16) {
    let mut operations = Operations::default();
    let (source, destination) = ([Factor::SourceAlpha; 2], [Factor::OneMinusSourceAlpha; 2]);
    operations.blend = Some(Blend { source, destination, ..Blend::default() });
    draw_call(bencher, pixels.into(), 1, operations);
}

#[divan::bench(args = [1, 32, 224], sample_count = 30)]
fn draw_call_of_a_mesh_with_depth(bencher: Bencher, cells: u32) {
    let mut operations = Operations::default();
    operations.depth_test = Some(Compare::Less);
    draw_call(bencher, 500.0, cells, operations);
}

/// Items are instructions.
#[divan::bench(args = SHADERS)]
fn decode(bencher: Bencher, name: &str) {
    let program = program(None, &source(name));
    let shader = program.il(Stage::Fragment);
    bencher
        .counter(ItemsCount::new(shader.instructions().len()))
        .bench(|| Executor::new(shader, Engine::Simd));
}
