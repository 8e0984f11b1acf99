//! The per-fragment operations, against chapter 4 of OpenGL ES 2.0 done one fragment at a time.

use crate::raster::{Pipeline, Random, Vertex};
use esslc::exec::{Compare, Format};
use esslc::raster::{
    AttachError, Blend, Equation, Factor, Framebuffer, Merger, Mode, Operations, RasterState, Rect, Stencil,
    StencilOp,
};

const SHOW: &str = "out vec4 color; void main() { color = flat_value; }";

/// Those with a value in GL.
fn all<T>(from_gl: fn(u32) -> Option<T>, count: usize) -> Vec<T> {
    let all: Vec<T> = (0..0x9000).filter_map(from_gl).collect();
    assert_eq!(all.len(), count);
    all
}

/// A rectangle of whole pixels with one colour and depth.
#[derive(Clone, Copy, Debug)]
struct Patch {
    rect: Rect,
    color: [f32; 4],
    depth: f32,
    is_front: bool,
}

impl Patch {
    fn random(random: &mut Random, size: [u32; 2]) -> Patch {
        let [x, y] = size.map(|side| random.below(side + 1) as i32 - 1);
        let [width, height] = size.map(|side| 1 + random.below(side));
        Patch {
            rect: Rect { x, y, width, height },
            color: [0; 4].map(|_| random.below(141) as f32 / 100.0 - 0.2),
            depth: random.pick(&[0.0, 0.25, 0.625, 1.0]),
            is_front: random.below(2) == 0,
        }
    }

    fn triangles(&self, size: [u32; 2]) -> [Vertex; 6] {
        let Rect { x, y, width, height } = self.rect;
        let corners = if self.is_front { [0, 1, 2, 2, 1, 3] } else { [0, 2, 1, 1, 2, 3] };
        corners.map(|corner| {
            let [x, y] =
                [x + corner % 2 * width as i32, y + corner / 2 * height as i32].map(|at| 2.0 * at as f32);
            [[x / size[0] as f32 - 1.0, y / size[1] as f32 - 1.0, 2.0 * self.depth - 1.0, 1.0], self.color]
        })
    }

    fn pixels(&self, [width, height]: [u32; 2]) -> impl Iterator<Item = usize> {
        let has = |start: i32, length: u32, at: u32| (start..start + length as i32).contains(&(at as i32));
        let rect = self.rect;
        let covers = move |index: &u32| {
            has(rect.x, rect.width, index % width) && has(rect.y, rect.height, index / width)
        };
        (0..width * height).filter(covers).map(|index| index as usize)
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Memory {
    size: [u32; 2],
    formats: [Format; 2],
    colors: Vec<u8>,
    depths: Vec<u8>,
    stencils: Vec<u8>,
}

impl Memory {
    fn random(random: &mut Random, color: Format, depth: Format) -> Memory {
        let size = [random.pick(&[1, 3, 8, 13, 70]), random.pick(&[1, 4, 7])];
        let mut bytes = |each: usize| -> Vec<u8> {
            let count = (size[0] * size[1]) as usize * each;
            (0..count).map(|_| random.pick(&[0, 1, 2, 77, 130, 254, 255])).collect()
        };
        let (colors, mut depths, stencils) =
            (bytes(color.texel_bytes()), bytes(depth.texel_bytes()), bytes(1));
        for texel in depths.chunks_mut(depth.texel_bytes()) {
            depth.encode([random.pick(&[0.25, 0.625]); 4], texel);
        }
        Memory { size, formats: [color, depth], colors, depths, stencils }
    }

    fn framebuffer(&mut self) -> Framebuffer<'_> {
        let mut framebuffer = Framebuffer::new(self.size);
        framebuffer.attach_color(0, self.formats[0], &mut self.colors).unwrap();
        framebuffer.attach_depth(self.formats[1], &mut self.depths).unwrap();
        framebuffer.attach_stencil(&mut self.stencils).unwrap();
        framebuffer
    }

    fn draw(&mut self, pipeline: &mut Pipeline, operations: &Operations, patches: &[Patch]) {
        draw(pipeline, operations, self.size, &mut self.framebuffer(), patches);
    }

    fn color(&self, pixel: usize) -> [f32; 4] {
        self.formats[0].decode(&self.colors[pixel * self.formats[0].texel_bytes()..])
    }

    fn set_color(&mut self, pixel: usize, color: [f32; 4], mask: [bool; 4]) {
        let old = self.color(pixel);
        let color = [0, 1, 2, 3].map(|channel| if mask[channel] { color[channel] } else { old[channel] });
        self.formats[0].encode(color, &mut self.colors[pixel * self.formats[0].texel_bytes()..]);
    }

    /// What GL does with one fragment.
    fn merge(&mut self, operations: &Operations, patch: &Patch, pixel: usize) {
        let format = self.formats[1];
        let stored = &mut self.depths[pixel * format.texel_bytes()..][..format.texel_bytes()];
        let mut incoming = stored.to_vec();
        format.encode([patch.depth; 4], &mut incoming);
        let mut passes = operations
            .depth_test
            .is_none_or(|test| holds(test, format.decode(&incoming)[0], format.decode(stored)[0]));
        if let Some(faces) = operations.stencil {
            let (face, old) = (faces[usize::from(!patch.is_front)], self.stencils[pixel]);
            let (reference, mask) = (face.reference.clamp(0, 255) as u8, face.value_mask as u8);
            let passes_stencil = holds(face.compare, (reference & mask).into(), (old & mask).into());
            let new = match if !passes_stencil {
                face.fail
            } else if passes {
                face.pass
            } else {
                face.depth_fail
            } {
                StencilOp::Keep => old,
                StencilOp::Zero => 0,
                StencilOp::Replace => reference,
                StencilOp::Increment => old.saturating_add(1),
                StencilOp::Decrement => old.saturating_sub(1),
                StencilOp::Invert => !old,
                StencilOp::IncrementWrap => old.wrapping_add(1),
                StencilOp::DecrementWrap => old.wrapping_sub(1),
                _ => unreachable!(),
            };
            self.stencils[pixel] = new & face.write_mask as u8 | old & !face.write_mask as u8;
            passes &= passes_stencil;
        }
        if !passes {
            return;
        }
        if operations.depth_test.is_some() && operations.depth_mask {
            stored.copy_from_slice(&incoming);
        }
        let source = patch.color.map(|channel| channel.clamp(0.0, 1.0));
        let color = operations.blend.map_or(source, |blend| blended(&blend, source, self.color(pixel)));
        self.set_color(pixel, color, operations.color_mask);
    }
}

fn draw(
    pipeline: &mut Pipeline,
    operations: &Operations,
    size: [u32; 2],
    framebuffer: &mut Framebuffer,
    patches: &[Patch],
) {
    let vertices: Vec<_> = patches.iter().flat_map(|patch| patch.triangles(size)).collect();
    let mut merger = Merger::new(&pipeline.program);
    let result =
        pipeline.draw(&RasterState::new(size), Mode::Triangles, &vertices, None, &mut |batch, fragment| {
            merger.shade(operations, framebuffer, batch, fragment, &())
        });
    result.unwrap();
}

fn holds(compare: Compare, left: f32, right: f32) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => left < right,
        Compare::Equal => left == right,
        Compare::LessEqual => left <= right,
        Compare::Greater => left > right,
        Compare::NotEqual => left != right,
        Compare::GreaterEqual => left >= right,
        _ => true,
    }
}

fn blended(blend: &Blend, s: [f32; 4], d: [f32; 4]) -> [f32; 4] {
    let constant = blend.color.map(|channel| channel.clamp(0.0, 1.0));
    [0, 1, 2, 3].map(|c| {
        let weight = |factors: [Factor; 2]| match factors[c / 3] {
            Factor::Zero => 0.0,
            Factor::SourceColor => s[c],
            Factor::OneMinusSourceColor => 1.0 - s[c],
            Factor::SourceAlpha => s[3],
            Factor::OneMinusSourceAlpha => 1.0 - s[3],
            Factor::DestinationColor => d[c],
            Factor::OneMinusDestinationColor => 1.0 - d[c],
            Factor::DestinationAlpha => d[3],
            Factor::OneMinusDestinationAlpha => 1.0 - d[3],
            Factor::ConstantColor => constant[c],
            Factor::OneMinusConstantColor => 1.0 - constant[c],
            Factor::ConstantAlpha => constant[3],
            Factor::OneMinusConstantAlpha => 1.0 - constant[3],
            Factor::SourceAlphaSaturate if c < 3 => s[3].min(1.0 - d[3]),
            _ => 1.0,
        };
        let (source, destination) = (s[c] * weight(blend.source), d[c] * weight(blend.destination));
        match blend.equation[c / 3] {
            Equation::Add => source + destination,
            Equation::Subtract => source - destination,
            Equation::ReverseSubtract => destination - source,
            Equation::Min => s[c].min(d[c]),
            _ => s[c].max(d[c]),
        }
    })
}

const COLOR_FORMATS: [Format; 9] = [
    Format::Rgba8,
    Format::Bgra8,
    Format::Rgb8,
    Format::Rg8,
    Format::R8,
    Format::Rgb565,
    Format::Rgba4444,
    Format::Rgba5551,
    Format::Rgb10A2,
];
const DEPTH_FORMATS: [Format; 3] = [Format::Depth16, Format::Depth24Stencil8, Format::Depth32f];

#[test]
fn every_blend_and_mask_is_right_in_every_format() {
    let (mut pipeline, mut random) = (Pipeline::new("", SHOW), Random(1));
    let (factors, equations) = (all(Factor::from_gl, 15), all(Equation::from_gl, 5));
    for case in 0..1500 {
        let format = random.pick(&COLOR_FORMATS);
        let mut memory = Memory::random(&mut random, format, Format::Depth16);
        let mut operations = Operations::default();
        operations.color_mask = [0; 4].map(|_| random.below(6) > 0);
        operations.blend = (case % 10 > 0).then(|| Blend {
            equation: [0; 2].map(|_| random.pick(&equations)),
            source: [0; 2].map(|_| random.pick(&factors)),
            destination: [0; 2].map(|_| random.pick(&factors)),
            color: [0.3, 1.5, -1.0, 0.8],
        });
        let (patch, before) = (Patch::random(&mut random, memory.size), memory.clone());
        memory.draw(&mut pipeline, &operations, &[patch]);
        // A result that is half way between two steps may go either way, so each is rounded from a little to each side.
        let [low, high] = [-1e-5, 1e-5].map(|error| {
            let mut bound = before.clone();
            for pixel in patch.pixels(bound.size) {
                let source = patch.color.map(|channel| channel.clamp(0.0, 1.0));
                let exact =
                    operations.blend.map_or(source, |blend| blended(&blend, source, bound.color(pixel)));
                bound.set_color(pixel, exact.map(|channel| channel + error), operations.color_mask);
            }
            bound
        });
        for pixel in 0..memory.stencils.len() {
            let [low, found, high] = [&low, &memory, &high].map(|memory| memory.color(pixel));
            assert!(
                (0..4).all(|c| (low[c]..=high[c]).contains(&found[c])),
                "{found:?} {low:?} {format:?} {operations:?}"
            );
        }
    }
}

#[test]
fn overlapping_fragments_go_through_the_stencil_and_depth_tests_in_order() {
    type Shader = fn(Patch) -> Option<Patch>;
    let shaders: [(&str, Shader); 3] = [
        ("", Some),
        ("if (color.x < 0.405) discard;", |patch| (patch.color[0] >= 0.405).then_some(patch)),
        ("gl_FragDepth = color.y < 0.505 ? 0.25 : 7.0;", |patch| {
            Some(Patch { depth: if patch.color[1] < 0.505 { 0.25 } else { 1.0 }, ..patch })
        }),
    ];
    let (compares, updates, mut random) = (all(Compare::from_gl, 8), all(StencilOp::from_gl, 8), Random(2));
    for (statement, shader) in shaders {
        let mut pipeline =
            Pipeline::new("", &format!("out vec4 color; void main() {{ color = flat_value; {statement} }}"));
        for _ in 0..300 {
            let depth_format = random.pick(&DEPTH_FORMATS);
            let mut memory = Memory::random(&mut random, Format::Rgba8, depth_format);
            let mut operations = Operations::default();
            operations.depth_test = (random.below(5) > 0).then(|| random.pick(&compares));
            (operations.depth_mask, operations.color_mask) = (random.below(4) > 0, [random.below(4) > 0; 4]);
            let faces = [0; 2].map(|_| Stencil {
                compare: random.pick(&compares),
                reference: random.pick(&[-1, 1, 77, 300]),
                value_mask: random.pick(&[u32::MAX, 0x10F]),
                write_mask: random.pick(&[u32::MAX, 0x1F1]),
                fail: random.pick(&updates),
                depth_fail: random.pick(&updates),
                pass: random.pick(&updates),
            });
            operations.stencil = (random.below(3) > 0).then_some(faces);
            let mut patches = [0; 6].map(|_| Patch::random(&mut random, memory.size));
            patches
                .iter_mut()
                .for_each(|patch| patch.color = patch.color.map(|channel| (channel * 15.0).round() / 15.0));
            let mut expected = memory.clone();
            for patch in patches.into_iter().filter_map(shader) {
                patch.pixels(memory.size).for_each(|pixel| expected.merge(&operations, &patch, pixel));
            }
            memory.draw(&mut pipeline, &operations, &patches);
            assert_eq!(memory, expected, "{statement} {operations:?} {patches:?}");
        }
    }
}

fn whole(size: [u32; 2], color: [f32; 4]) -> Patch {
    Patch { rect: Rect { x: 0, y: 0, width: size[0], height: size[1] }, color, depth: 0.5, is_front: true }
}

#[test]
fn blending_and_framebuffer_fetch_see_the_fragment_before() {
    let mut adding = Operations::default();
    adding.blend = Some(Blend { destination: [Factor::One; 2], ..Blend::default() });
    let fetching = Pipeline::new(
        "#extension GL_EXT_shader_framebuffer_fetch : require",
        "inout vec4 color; void main() { color += flat_value; }",
    );
    for (mut pipeline, operations) in [(Pipeline::new("", SHOW), adding), (fetching, Operations::default())] {
        let (mut bytes, size) = ([5; 3 * 4], [3, 1]);
        let mut framebuffer = Framebuffer::new(size);
        framebuffer.attach_color(0, Format::Rgba8, &mut bytes).unwrap();
        draw(&mut pipeline, &operations, size, &mut framebuffer, &[whole(size, [2.0 / 255.0; 4]); 40]);
        assert_eq!(bytes, [85; 12]);
    }
}

#[test]
fn each_output_goes_to_its_draw_buffer_and_a_test_without_a_buffer_passes() {
    let mut pipeline = Pipeline::new(
        "",
        "layout(location = 0) out vec4 first; layout(location = 2) out vec3 third;
         void main() { first = flat_value; third = flat_value.zyx; }",
    );
    let mut operations = Operations::default();
    operations.depth_test = Some(Compare::Never);
    operations.stencil = Some([Stencil { compare: Compare::Never, ..Stencil::default() }; 2]);
    let (mut buffers, mut framebuffer) = ([[9; 4]; 3], Framebuffer::new([1, 1]));
    for (index, bytes) in buffers.iter_mut().enumerate() {
        framebuffer.attach_color(index, Format::Rgba8, bytes).unwrap();
    }
    draw(&mut pipeline, &operations, [1, 1], &mut framebuffer, &[whole([1, 1], [1.0, 0.2, 0.0, 0.4])]);
    assert_eq!(buffers, [[255, 51, 0, 102], [9; 4], [0, 51, 255, 255]]);
}

#[test]
fn a_hidden_fragment_is_not_shaded() {
    let endless = "out vec4 color; void main() { color = flat_value; while (color.x < 2.0) while (color.y < 2.0) color.z += 1.0; }";
    let (mut memory, mut operations) =
        (Memory::random(&mut Random(3), Format::Rgba8, Format::Depth16), Operations::default());
    memory.framebuffer().clear_depth(None, 0.0);
    operations.depth_test = Some(Compare::Less);
    let before = memory.clone();
    memory.draw(&mut Pipeline::new("", endless), &operations, &[whole(before.size, [0.0; 4])]);
    assert_eq!(memory, before);
}

#[test]
fn clearing_heeds_the_scissor_and_the_masks() {
    let mut random = Random(4);
    for _ in 0..200 {
        let (format, depth_format) = (random.pick(&COLOR_FORMATS), random.pick(&DEPTH_FORMATS));
        let mut memory = Memory::random(&mut random, format, depth_format);
        let patch = Patch { color: [1.5, 0.2, -1.0, 0.8], ..Patch::random(&mut random, memory.size) };
        let mut operations = Operations::default();
        let face = Stencil {
            reference: 0xA5,
            write_mask: random.pick(&[0x3C, 255]),
            pass: StencilOp::Replace,
            ..Stencil::default()
        };
        (operations.stencil, operations.depth_test) = (Some([face; 2]), Some(Compare::Always));
        operations.color_mask = [0; 4].map(|_| random.below(4) > 0);
        let mut expected = memory.clone();
        patch.pixels(memory.size).for_each(|pixel| expected.merge(&operations, &patch, pixel));
        let mut framebuffer = memory.framebuffer();
        framebuffer.clear_color(Some(patch.rect), patch.color, operations.color_mask);
        framebuffer.clear_depth(Some(patch.rect), patch.depth);
        framebuffer.clear_stencil(Some(patch.rect), 0x7A5, face.write_mask);
        assert_eq!(memory, expected);
    }
}

#[test]
fn unfit_memory_is_refused() {
    let attach = |size, index, format| Framebuffer::new(size).attach_color(index, format, &mut [0; 16]);
    assert_eq!(attach([2, 2], 7, Format::Rgba8), Ok(()));
    assert_eq!(attach([2, 2], 8, Format::Rgba8), Err(AttachError::NoSuchDrawBuffer));
    assert_eq!(attach([5, 1], 0, Format::Rgba8), Err(AttachError::ShortBuffer));
    assert_eq!(attach([u32::MAX; 2], 0, Format::Rgba8), Err(AttachError::ShortBuffer));
    for format in [Format::Luminance8, Format::Rgba16f, Format::Rgba8ui, Format::Srgb8Alpha8, Format::Depth16]
    {
        assert_eq!(attach([1, 1], 0, format), Err(AttachError::Format(format)));
    }
    let result = Framebuffer::new([1, 1]).attach_depth(Format::R32f, &mut [0; 4]);
    assert_eq!(result, Err(AttachError::Format(Format::R32f)));
}
