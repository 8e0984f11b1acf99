//! A small GL ES-shaped context on top of esslc.
//! It draws a lit, textured cube: `cargo run --example emulator -- cube.png`.
//!
//! The context holds the memory and the state. esslc does the shaders, the sampling and the rasterising.

use esslc::exec::{
    Compare, Engine, Executor, Filter, Format, SamplerState, TextureImage, TextureUnits, TextureView,
};
use esslc::il::Target;
use esslc::raster::{Framebuffer, Merger, Mode, Operations, RasterState, Rasteriser};
use esslc::{Options, Program, Shader, Stage, UniformStore};
use std::error::Error;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Vec4 = [f32; 4];

/// A square RGBA image, sampled at the nearest texel and repeated.
struct Texture {
    side: u32,
    texels: Vec<[u8; 4]>,
}

impl Texture {
    fn view(&self) -> Result<TextureView<'_>> {
        let image = TextureImage::new(Format::Rgba8, [self.side, self.side, 1], self.texels.as_flattened())?;
        let mut state = SamplerState::default();
        (state.minify, state.magnify) = (Filter::Nearest, Filter::Nearest);
        Ok(TextureView::new(Target::Texture2D, state, |level, _| (level == 0).then_some(image)))
    }
}

/// What a GL program object holds after a successful link.
struct ProgramObject {
    program: Program,
    uniforms: UniformStore,
    vertex: Executor,
    fragment: Executor,
    rasteriser: Rasteriser,
    merger: Merger,
}

impl ProgramObject {
    fn uniform_location(&self, name: &str) -> i32 {
        self.program.uniform_location(name).unwrap_or(-1)
    }
}

struct Context {
    options: Options,
    side: u32,
    color: Vec<[u8; 4]>,
    depth: Vec<[u8; 2]>,
    /// The array of each attribute location.
    arrays: Vec<Vec<Vec4>>,
    /// The texture bound to each unit.
    units: Vec<Option<Texture>>,
}

impl Context {
    /// A square window on a small device: these limits are the least that ES 2.0 allows.
    fn new(side: u32, clear_color: [u8; 4]) -> Context {
        let mut options = Options::default();
        options.limits.vertex_attribs = 8;
        options.limits.varying_vectors = 8;
        options.limits.fragment_uniform_vectors = 16;
        options.limits.combined_texture_image_units = 8;
        Context {
            options,
            side,
            color: vec![clear_color; (side * side) as usize],
            depth: vec![u16::MAX.to_le_bytes(); (side * side) as usize],
            arrays: vec![Vec::new(); 8],
            units: (0..8).map(|_| None).collect(),
        }
    }

    fn compile_shader(&self, stage: Stage, source: &str) -> Result<Shader> {
        let outcome = esslc::compile(stage, &[source], &self.options);
        let info_log = outcome.info_log(false);
        Ok(outcome.value.ok_or(info_log)?)
    }

    fn link_program(
        &self,
        vertex: &Shader,
        fragment: &Shader,
        bindings: &[(&str, u32)],
    ) -> Result<ProgramObject> {
        let outcome = esslc::link(vertex, fragment, bindings, &self.options);
        let info_log = outcome.info_log(false);
        let program = outcome.value.ok_or(info_log)?;
        let fragment = Executor::new(program.il(Stage::Fragment), Engine::Simd);
        Ok(ProgramObject {
            uniforms: UniformStore::new(&program),
            vertex: Executor::new(program.il(Stage::Vertex), Engine::Simd),
            rasteriser: Rasteriser::new(&program, &fragment),
            merger: Merger::new(&program),
            fragment,
            program,
        })
    }

    /// `glDrawElements(GL_TRIANGLES, ...)`, with the depth test on.
    fn draw_elements(&mut self, object: &mut ProgramObject, indices: &[u32]) -> Result<()> {
        let ProgramObject { uniforms, vertex, fragment, rasteriser, merger, .. } = object;
        uniforms.validate()?;
        vertex.set_uniforms_from(uniforms);
        fragment.set_uniforms_from(uniforms);
        let mut textures = TextureUnits::default();
        for (unit, texture) in (0..).zip(&self.units) {
            if let Some(texture) = texture {
                textures.bind(unit, texture.view()?);
            }
        }

        // An attribute's location is its input register.
        let count = indices.iter().max().map_or(0, |&last| last as usize + 1);
        let arrays = &self.arrays[..vertex.input_registers()];
        let fetch =
            |index| arrays.iter().map(move |array| *array.get(index).unwrap_or(&[0.0, 0.0, 0.0, 1.0]));
        let inputs: Vec<Vec4> = (0..count).flat_map(fetch).collect();
        let mut shaded = vec![[0.0; 4]; count * vertex.output_registers()];
        vertex.shade_vertices(count, &inputs, &mut shaded, &textures)?;

        let (state, mut framebuffer) = (RasterState::new([self.side; 2]), Framebuffer::new([self.side; 2]));
        framebuffer.attach_color(0, Format::Rgba8, self.color.as_flattened_mut())?;
        framebuffer.attach_depth(Format::Depth16, self.depth.as_flattened_mut())?;
        let mut operations = Operations::default();
        operations.depth_test = Some(Compare::Less);
        rasteriser.draw(
            &state,
            Mode::Triangles,
            &shaded,
            Some(indices),
            fragment,
            &mut |batch, fragment| merger.shade(&operations, &mut framebuffer, batch, fragment, &textures),
        )?;
        Ok(())
    }

    fn save(&self, path: &str) -> Result<()> {
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, self.side, self.side);
        encoder.set_color(png::ColorType::Rgba);
        let top_row_first: Vec<u8> =
            self.color.chunks(self.side as usize).rev().flatten().flatten().copied().collect();
        Ok(encoder.write_header()?.write_image_data(&top_row_first)?)
    }
}

// From here on is the guest: what an app would do through GL.

const VERTEX: &str = "
    attribute vec3 position;
    attribute vec3 normal;
    attribute vec2 coordinates;
    uniform mat4 projection;
    uniform mat3 rotation;
    varying vec3 surface;
    varying vec2 uv;
    void main() {
        surface = rotation * normal;
        uv = coordinates;
        gl_Position = projection * vec4(rotation * position - vec3(0, 0, 5), 1);
    }";

const FRAGMENT: &str = "
    precision mediump float;
    struct Light { vec3 direction; vec3 color; };
    uniform Light sun;
    uniform sampler2D image;
    varying vec3 surface;
    varying vec2 uv;
    void main() {
        float diffuse = max(dot(normalize(surface), normalize(sun.direction)), 0.0);
        gl_FragColor = vec4(texture2D(image, uv).rgb * (0.2 + diffuse * sun.color), 1);
    }";

/// The positions, normals and texture coordinates of six faces, and the indices of their triangles.
fn cube() -> ([Vec<Vec4>; 3], Vec<u32>) {
    let [mut positions, mut normals, mut coordinates] = [const { Vec::new() }; 3];
    let mut indices = Vec::new();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let turned = |mut vector: Vec4| {
            vector[..3].rotate_right(axis);
            vector
        };
        indices.extend([0, 1, 2, 2, 1, 3].map(|corner| positions.len() as u32 + corner));
        for (s, t) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            positions.push(turned([sign, sign * (2.0 * s - 1.0), 2.0 * t - 1.0, 1.0]));
            normals.push(turned([sign, 0.0, 0.0, 0.0]));
            coordinates.push([s, t, 0.0, 1.0]);
        }
    }
    ([positions, normals, coordinates], indices)
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("cube.png".into());
    let background = [24, 28, 40, 255];
    let mut gl = Context::new(256, background);

    let vertex = gl.compile_shader(Stage::Vertex, VERTEX)?;
    let fragment = gl.compile_shader(Stage::Fragment, FRAGMENT)?;
    let mut object =
        gl.link_program(&vertex, &fragment, &[("position", 0), ("normal", 1), ("coordinates", 2)])?;

    let (arrays, indices) = cube();
    gl.arrays[..3].clone_from_slice(&arrays);
    let chequer = |texel: usize| [[235, 120, 40, 255], [245, 240, 225, 255]][(texel + texel / 4) % 2];
    gl.units[2] = Some(Texture { side: 4, texels: (0..16).map(chequer).collect() });

    let ((sin_y, cos_y), (sin_x, cos_x)) = (0.6_f32.sin_cos(), 0.5_f32.sin_cos());
    let rotation =
        [[cos_y, sin_x * sin_y, -cos_x * sin_y], [0.0, cos_x, sin_x], [sin_y, -sin_x * cos_y, cos_x * cos_y]];
    let projection =
        [[2.4, 0.0, 0.0, 0.0], [0.0, 2.4, 0.0, 0.0], [0.0, 0.0, -1.25, -1.0], [0.0, 0.0, -2.25, 0.0]];
    let [rotation_at, projection_at, direction_at, color_at, image_at] =
        ["rotation", "projection", "sun.direction", "sun.color", "image"]
            .map(|name| object.uniform_location(name));
    object.uniforms.set_matrices(rotation_at, 3, false, rotation.as_flattened())?;
    object.uniforms.set_matrices(projection_at, 4, false, projection.as_flattened())?;
    object.uniforms.set_floats(direction_at, 3, &[0.3, 0.7, 0.8])?;
    object.uniforms.set_floats(color_at, 3, &[0.9, 0.85, 0.8])?;
    object.uniforms.set_ints(image_at, 1, &[2])?;

    gl.draw_elements(&mut object, &indices)?;
    gl.save(&path)?;
    let drawn = gl.color.iter().filter(|&&pixel| pixel != background).count();
    println!("{path}: the cube covers {drawn} of {} pixels", gl.color.len());
    if drawn == 0 { Err("nothing was drawn".into()) } else { Ok(()) }
}
