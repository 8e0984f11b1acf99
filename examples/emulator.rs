//! A small GL ES-shaped context on top of esslc, with its own rasteriser, depth buffer and textures.
//! It draws a lit, textured cube: `cargo run --example emulator -- cube.png`.
//!
//! esslc does the shaders. What a real emulator would add is all fixed-function: clipping, blending, mipmaps.

use esslc::exec::{Engine, Executor, Lookup, Textures};
use esslc::{BuiltIn, Options, Program, Shader, Stage, UniformStore};
use std::error::Error;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Vec4 = [f32; 4];

/// A square RGBA image, sampled at the nearest texel and repeated.
struct Texture {
    side: usize,
    texels: Vec<[u8; 4]>,
}

/// The texture bound to each unit.
struct Units(Vec<Option<Texture>>);

impl Textures for Units {
    fn sample(&self, lookup: &Lookup<'_>, mut channels: [&mut [f32]; 4]) {
        let Some(Some(texture)) = self.0.get(lookup.unit as usize) else {
            return ().sample(lookup, channels);
        };
        // Unused invocations may hold NaN or infinity, which the cast and `min` make harmless.
        let nearest = |at: f32| (((at - at.floor()) * texture.side as f32) as usize).min(texture.side - 1);
        for (invocation, (&s, &t)) in lookup.coordinates[0].iter().zip(lookup.coordinates[1]).enumerate() {
            for (channel, byte) in
                channels.iter_mut().zip(texture.texels[nearest(t) * texture.side + nearest(s)])
            {
                channel[invocation] = f32::from(byte) / 255.0;
            }
        }
    }
}

/// What a GL program object holds after a successful link.
struct ProgramObject {
    program: Program,
    uniforms: UniformStore,
    vertex: Executor,
    fragment: Executor,
}

impl ProgramObject {
    fn uniform_location(&self, name: &str) -> i32 {
        self.program.uniform_location(name).unwrap_or(-1)
    }
}

/// A shaded vertex: its place in the window as `gl_FragCoord` has it, and its output registers.
struct Corner<'a> {
    window: Vec4,
    outputs: &'a [Vec4],
}

/// One triangle's quads. The buffers are kept from triangle to triangle.
#[derive(Default)]
struct Quads {
    coverage: Vec<u8>,
    /// Each fragment's pixel and depth.
    fragments: Vec<(usize, f32)>,
    inputs: Vec<Vec4>,
    outputs: Vec<Vec4>,
}

struct Context {
    options: Options,
    side: usize,
    color: Vec<[u8; 4]>,
    depth: Vec<f32>,
    /// The array of each attribute location.
    arrays: Vec<Vec<Vec4>>,
    units: Units,
    quads: Quads,
}

impl Context {
    /// A square window on a device with the least that ES 2.0 allows.
    fn new(side: usize, clear_color: [u8; 4]) -> Context {
        let mut options = Options::default();
        options.limits.vertex_attribs = 8;
        options.limits.varying_vectors = 8;
        options.limits.fragment_uniform_vectors = 16;
        options.limits.combined_texture_image_units = 8;
        Context {
            options,
            side,
            color: vec![clear_color; side * side],
            depth: vec![1.0; side * side],
            arrays: vec![Vec::new(); 8],
            units: Units((0..8).map(|_| None).collect()),
            quads: Quads::default(),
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
        Ok(ProgramObject {
            uniforms: UniformStore::new(&program),
            vertex: Executor::new(program.il(Stage::Vertex), Engine::Simd),
            fragment: Executor::new(program.il(Stage::Fragment), Engine::Simd),
            program,
        })
    }

    /// `glDrawElements(GL_TRIANGLES, ...)`, with the depth test on.
    fn draw_elements(&mut self, object: &mut ProgramObject, indices: &[usize]) -> Result<()> {
        let ProgramObject { program, uniforms, vertex, fragment } = object;
        uniforms.validate()?;
        vertex.set_uniforms_from(uniforms);
        fragment.set_uniforms_from(uniforms);
        let Some(position) = program.built_in(BuiltIn::Position) else { return Ok(()) };

        // An attribute's location is its input register.
        let count = indices.iter().max().map_or(0, |last| last + 1);
        let arrays = &self.arrays[..vertex.input_registers()];
        let fetch =
            |index| arrays.iter().map(move |array| *array.get(index).unwrap_or(&[0.0, 0.0, 0.0, 1.0]));
        let inputs: Vec<Vec4> = (0..count).flat_map(fetch).collect();
        let stride = vertex.output_registers();
        let mut shaded = vec![[0.0; 4]; count * stride];
        vertex.shade_vertices(count, &inputs, &mut shaded, &self.units)?;

        for triangle in indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| {
                let outputs = &shaded[index * stride..][..stride];
                let [x, y, z, w] = outputs[position];
                let (unit, side) = (|clip: f32| clip / w * 0.5 + 0.5, self.side as f32);
                Corner { window: [unit(x) * side, unit(y) * side, unit(z), 1.0 / w], outputs }
            });
            if corners.iter().all(|corner| corner.window[3] > 0.0) {
                self.rasterise(program, fragment.input_registers(), &corners);
                self.shade(program, fragment)?;
            }
        }
        Ok(())
    }

    /// Finds the quads that a triangle touches, and their fragments' inputs.
    fn rasterise(&mut self, program: &Program, input_registers: usize, corners: &[Corner; 3]) {
        let Quads { coverage, fragments, inputs, .. } = &mut self.quads;
        coverage.clear();
        fragments.clear();
        inputs.clear();
        let [a, b, c] = corners.each_ref().map(|corner| corner.window);
        let edge =
            |from: Vec4, to: Vec4, x: f32, y: f32| (from[0] - x) * (to[1] - y) - (from[1] - y) * (to[0] - x);
        let area = edge(a, b, c[0], c[1]);
        let span = |axis: usize| {
            let (low, high) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            (low as usize & !1..(high.ceil() as usize).min(self.side)).step_by(2)
        };
        for (left, bottom) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
            let pixels = [0, 1, 2, 3].map(|fragment| (left + fragment % 2, bottom + fragment / 2));
            let weights = pixels.map(|(x, y)| {
                [(b, c), (c, a), (a, b)]
                    .map(|(from, to)| edge(from, to, x as f32 + 0.5, y as f32 + 0.5) / area)
            });
            let is_inside = |weights: &[f32; 3]| weights.iter().all(|&weight| weight >= 0.0);
            let covered = weights.iter().rfold(0, |bits, weights| bits << 1 | u8::from(is_inside(weights)));
            if covered == 0 {
                continue;
            }
            coverage.push(covered);
            // Uncovered fragments get inputs too, for their neighbours' derivatives.
            for ((x, y), weights) in pixels.into_iter().zip(weights) {
                let mix = |value: &dyn Fn(&Corner) -> f32| -> f32 {
                    corners.iter().zip(weights).map(|(corner, weight)| value(corner) * weight).sum()
                };
                let (depth, inverse_w) = (mix(&|corner| corner.window[2]), mix(&|corner| corner.window[3]));
                fragments.push((y * self.side + x, depth));
                let first = inputs.len();
                inputs.resize(first + input_registers, [0.0; 4]);
                let registers = &mut inputs[first..];
                for (varying, register) in
                    registers[..program.varying_components().len()].iter_mut().enumerate()
                {
                    *register = [0, 1, 2, 3].map(|lane| {
                        mix(&|corner| corner.outputs[varying][lane] * corner.window[3]) / inverse_w
                    });
                }
                if let Some(register) = program.built_in(BuiltIn::FragCoord) {
                    registers[register] = [x as f32 + 0.5, y as f32 + 0.5, depth, inverse_w];
                }
                if let Some(register) = program.built_in(BuiltIn::FrontFacing) {
                    registers[register][0] = f32::from(area > 0.0);
                }
            }
        }
    }

    /// Shades the quads, and stores the fragments that survive and pass the depth test.
    fn shade(&mut self, program: &Program, fragment: &mut Executor) -> Result<()> {
        let Quads { coverage, fragments, inputs, outputs } = &mut self.quads;
        let stride = fragment.output_registers();
        outputs.resize(fragments.len() * stride, [0.0; 4]);
        fragment.shade_quads(coverage, inputs, outputs, &self.units)?;
        let Some(color) = program.color_outputs().next() else { return Ok(()) };
        for (index, &(pixel, depth)) in fragments.iter().enumerate() {
            if coverage[index / 4] >> (index % 4) & 1 == 1 && depth < self.depth[pixel] {
                self.depth[pixel] = depth;
                self.color[pixel] =
                    outputs[index * stride + color].map(|value| (value * 255.0).round() as u8);
            }
        }
        Ok(())
    }

    fn save(&self, path: &str) -> Result<()> {
        let mut encoder = png::Encoder::new(std::fs::File::create(path)?, self.side as u32, self.side as u32);
        encoder.set_color(png::ColorType::Rgba);
        let top_row_first: Vec<u8> =
            self.color.chunks(self.side).rev().flatten().flatten().copied().collect();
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
fn cube() -> ([Vec<Vec4>; 3], Vec<usize>) {
    let [mut positions, mut normals, mut coordinates] = [const { Vec::new() }; 3];
    let mut indices = Vec::new();
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let turned = |mut vector: Vec4| {
            vector[..3].rotate_right(axis);
            vector
        };
        indices.extend([0, 1, 2, 2, 1, 3].map(|corner| positions.len() + corner));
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
    gl.units.0[2] = Some(Texture { side: 4, texels: (0..16).map(chequer).collect() });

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
