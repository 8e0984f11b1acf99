//! The rasteriser's rules, through its public API.

use esslc::exec::{Engine, Executor, ShadeError};
use esslc::raster::{Batch, Face, Mode, RasterState, Rasteriser, Rect};
use esslc::{Options, Profile, Program, Stage};
use std::collections::BTreeSet;

/// Reproducible numbers.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as u32 % end
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }
}

/// A clip position, and a value that becomes the varyings `smooth_value` and `flat_value`. Its w is the point size.
pub type Vertex = [[f32; 4]; 2];

pub struct Pipeline {
    pub program: Program,
    vertex: Executor,
    fragment: Executor,
    rasteriser: Rasteriser,
}

impl Pipeline {
    /// `rest` is a fragment shader of GLSL ES 3.00, without its varyings.
    pub fn new(directives: &str, rest: &str) -> Pipeline {
        let vertex = "#version 300 es
            layout(location = 0) in vec4 position; layout(location = 1) in vec4 value;
            out vec4 smooth_value; flat out vec4 flat_value;
            void main() { gl_Position = position; gl_PointSize = value.w; smooth_value = flat_value = value; }";
        let fragment = format!(
            "#version 300 es\n{directives}\nprecision highp float; in vec4 smooth_value; flat in vec4 flat_value; {rest}"
        );
        let mut options = Options::new(Profile::Es3);
        options.extensions.shader_framebuffer_fetch = true;
        let [vertex, fragment] =
            [(Stage::Vertex, vertex), (Stage::Fragment, &fragment)].map(|(stage, source)| {
                let outcome = esslc::compile(stage, &[source], &options);
                let log = outcome.info_log(false);
                outcome.value.expect(&log)
            });
        let program = esslc::link(&vertex, &fragment, &[], &options).value.unwrap();
        let [vertex, fragment] =
            [Stage::Vertex, Stage::Fragment].map(|stage| Executor::new(program.il(stage), Engine::Simd));
        Pipeline { rasteriser: Rasteriser::new(&program, &fragment), program, vertex, fragment }
    }

    fn showing(color: &str) -> Pipeline {
        Pipeline::new("", &format!("out vec4 color; void main() {{ color = {color}; }}"))
    }

    pub fn draw(
        &mut self,
        state: &RasterState,
        mode: Mode,
        vertices: &[Vertex],
        indices: Option<&[u32]>,
        shade: &mut dyn FnMut(&Batch, &mut Executor) -> Result<(), ShadeError>,
    ) -> Result<(), ShadeError> {
        let mut shaded = vec![[0.0; 4]; vertices.len() * self.vertex.output_registers()];
        self.vertex.shade_vertices(vertices.len(), vertices.as_flattened(), &mut shaded, &())?;
        self.rasteriser.draw(state, mode, &shaded, indices, &mut self.fragment, shade)
    }

    fn indexed(
        &mut self,
        state: &RasterState,
        mode: Mode,
        vertices: &[Vertex],
        indices: Option<&[u32]>,
    ) -> Vec<Fragment> {
        let (mut fragments, color) = (Vec::new(), 4 * self.program.color_outputs().start);
        let mut collect = |batch: &Batch, executor: &mut Executor| {
            executor.shade_rows(batch.covered(), &())?;
            let mut taken = BTreeSet::new();
            for (invocation, pixel) in batch.pixels(batch.covered()) {
                assert!(taken.insert(pixel), "a batch has {pixel:?} twice");
                fragments.push(Fragment {
                    pixel,
                    depth: batch.depths()[invocation],
                    is_front: batch.front_facing() >> invocation & 1 != 0,
                    color: [0, 1, 2, 3].map(|channel| executor.output_row(color + channel)[invocation]),
                });
            }
            Ok(())
        };
        self.draw(state, mode, vertices, indices, &mut collect).unwrap();
        fragments
    }

    fn fragments(&mut self, state: &RasterState, mode: Mode, vertices: &[Vertex]) -> Vec<Fragment> {
        self.indexed(state, mode, vertices, None)
    }

    /// In rising order, with any that are drawn twice.
    fn pixels(&mut self, state: &RasterState, mode: Mode, vertices: &[Vertex]) -> Vec<[u32; 2]> {
        let mut pixels: Vec<_> = self.fragments(state, mode, vertices).iter().map(|it| it.pixel).collect();
        pixels.sort();
        pixels
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Fragment {
    pixel: [u32; 2],
    depth: f32,
    is_front: bool,
    color: [f32; 4],
}

const SIDE: u32 = 32;
const MODES: [Mode; 7] = [
    Mode::Points,
    Mode::Lines,
    Mode::LineLoop,
    Mode::LineStrip,
    Mode::Triangles,
    Mode::TriangleStrip,
    Mode::TriangleFan,
];

fn window() -> RasterState {
    RasterState::new([SIDE; 2])
}

/// A vertex at these window coordinates, whose value is all `value`.
fn at(x: f32, y: f32, value: f32) -> Vertex {
    [[2.0 * x / SIDE as f32 - 1.0, 2.0 * y / SIDE as f32 - 1.0, 0.0, 1.0], [value; 4]]
}

/// The same, with a z in normalised device coordinates, and a w.
fn deep([[x, y, ..], value]: Vertex, z: f32, w: f32) -> Vertex {
    [[x * w, y * w, z * w, w], value]
}

fn block(columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> Vec<[u32; 2]> {
    columns.flat_map(|x| rows.clone().map(move |y| [x, y])).collect()
}

fn whole_window() -> [Vertex; 4] {
    [at(0.0, 0.0, 0.0), at(32.0, 0.0, 1.0), at(0.0, 32.0, 0.0), at(32.0, 32.0, 1.0)]
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

#[test]
fn a_centre_on_an_edge_belongs_to_the_triangle_right_of_it_or_above_it() {
    let square = [at(1.5, 2.5, 0.0), at(5.5, 2.5, 0.0), at(1.5, 6.5, 0.0), at(5.5, 6.5, 0.0)];
    assert_eq!(
        Pipeline::showing("vec4(0)").pixels(&window(), Mode::TriangleStrip, &square),
        block(1..5, 2..6)
    );
}

#[test]
fn a_fan_covers_each_pixel_once_however_far_it_is_clipped() {
    let (mut pipeline, mut random) = (Pipeline::showing("vec4(0)"), Random(1));
    for reach in [100.0, 1e4, 1e6, 1e9] {
        for _ in 0..10 {
            let [x, y] = [0; 2].map(|_| random.below(64) as f32 / 2.0);
            let mut fan = vec![at(x, y, 0.0)];
            for spoke in 0..12 {
                let (sin, cos) = ((spoke * 30 + random.below(2) * 15) as f32).to_radians().sin_cos();
                fan.push(deep(at(x + reach * cos, y + reach * sin, 0.0), 0.0, random.pick(&[0.5, 1.0, 3.0])));
            }
            fan.push(fan[1]);
            assert_eq!(
                pipeline.pixels(&window(), Mode::TriangleFan, &fan),
                block(0..SIDE, 0..SIDE),
                "{fan:?}"
            );
        }
    }
}

#[test]
fn each_mode_joins_its_vertices_and_takes_flat_varyings_from_the_last() {
    let mut pipeline = Pipeline::showing("flat_value");
    let corners = [[4.0, 4.0], [28.0, 4.0], [28.0, 20.0], [16.0, 28.0], [4.0, 20.0]];
    let vertices: Vec<_> = corners.iter().zip(1..).map(|(&[x, y], number)| at(x, y, number as f32)).collect();
    let cases: [(Mode, Mode, &[u32], &[f32]); 7] = [
        (Mode::Points, Mode::Points, &[0, 1, 2, 3, 4], &[1.0, 2.0, 3.0, 4.0, 5.0]),
        (Mode::Lines, Mode::Lines, &[0, 1, 2, 3], &[2.0, 4.0]),
        (Mode::LineStrip, Mode::Lines, &[0, 1, 1, 2, 2, 3, 3, 4], &[2.0, 3.0, 4.0, 5.0]),
        (Mode::LineLoop, Mode::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 0], &[2.0, 3.0, 4.0, 5.0, 1.0]),
        (Mode::Triangles, Mode::Triangles, &[0, 1, 2], &[3.0]),
        (Mode::TriangleStrip, Mode::Triangles, &[0, 1, 2, 2, 1, 3, 2, 3, 4], &[3.0, 4.0, 5.0]),
        (Mode::TriangleFan, Mode::Triangles, &[0, 1, 2, 0, 2, 3, 0, 3, 4], &[3.0, 4.0, 5.0]),
    ];
    for (mode, plain, indices, last_values) in cases {
        let fragments = pipeline.fragments(&window(), mode, &vertices);
        assert_eq!(fragments, pipeline.indexed(&window(), plain, &vertices, Some(indices)), "{mode:?}");
        let mut values: Vec<_> = fragments.iter().map(|fragment| fragment.color[0]).collect();
        values.dedup();
        assert_eq!(values, last_values, "{mode:?}");
        assert_eq!(Mode::from_gl(mode as u32), Some(mode));
    }
}

#[test]
fn facing_follows_the_winding_and_culling_spares_points_and_lines() {
    let mut pipeline = Pipeline::showing("vec4(gl_FrontFacing)");
    let anticlockwise = [at(1.0, 1.0, 1.0), at(9.0, 1.0, 1.0), at(1.0, 9.0, 1.0)];
    for (indices, front_is_clockwise, is_front) in [
        ([0, 1, 2], false, true),
        ([0, 2, 1], false, false),
        ([0, 1, 2], true, false),
        ([0, 2, 1], true, true),
    ] {
        for (cull, is_drawn) in [
            (None, true),
            (Some(Face::Back), is_front),
            (Some(Face::Front), !is_front),
            (Some(Face::FrontAndBack), false),
        ] {
            let mut state = window();
            (state.cull, state.front_is_clockwise) = (cull, front_is_clockwise);
            let fragments = pipeline.indexed(&state, Mode::Triangles, &anticlockwise, Some(&indices));
            assert_eq!(!fragments.is_empty(), is_drawn);
            assert!(fragments.iter().all(|it| it.is_front == is_front && it.color[0] == f32::from(is_front)));
            for mode in [Mode::Points, Mode::LineLoop] {
                let fragments = pipeline.indexed(&state, mode, &anticlockwise, Some(&indices));
                assert!(
                    !fragments.is_empty() && fragments.iter().all(|it| it.is_front && it.color[0] == 1.0)
                );
            }
        }
    }
}

#[test]
fn fragments_stay_within_the_viewport_the_scissor_and_the_framebuffer() {
    let (mut pipeline, mut state) = (Pipeline::showing("vec4(gl_FragCoord.xy, smooth_value.x, 0)"), window());
    state.viewport = Rect { x: -5, y: 3, width: 20, height: 40 };
    for fragment in pipeline.fragments(&state, Mode::TriangleStrip, &whole_window()) {
        assert_eq!(fragment.color[..2], fragment.pixel.map(|pixel| pixel as f32 + 0.5));
        assert_near(fragment.color[2], (fragment.color[0] + 5.0) / 20.0);
    }
    state.line_width = 200.0;
    let line = [at(-99.0, 16.0, 0.0), at(99.0, 16.0, 0.0)];
    for (mode, vertices) in [
        (Mode::TriangleStrip, &whole_window()[..]),
        (Mode::Points, &[at(40.0, 9.0, 99.0)]),
        (Mode::Lines, &line),
    ] {
        state.scissor = None;
        assert_eq!(pipeline.pixels(&state, mode, vertices), block(0..15, 3..SIDE));
        state.scissor = Some(Rect { x: 3, y: -9, width: 99, height: 18 });
        assert_eq!(pipeline.pixels(&state, mode, vertices), block(3..15, 3..9));
    }
}

#[test]
fn the_near_and_far_planes_cut_triangles_and_lines_and_drop_points() {
    let mut pipeline = Pipeline::showing("smooth_value");
    let slope = whole_window().map(|vertex| deep(vertex, 2.0 * vertex[0][0], 1.0));
    assert_eq!(pipeline.pixels(&window(), Mode::TriangleStrip, &slope), block(8..24, 0..SIDE));
    let line = [deep(at(0.0, 4.5, 0.0), -2.0, 1.0), deep(at(32.0, 4.5, 1.0), 2.0, 1.0)];
    assert_eq!(pipeline.pixels(&window(), Mode::Lines, &line), block(7..23, 4..5));
    for (mode, vertices) in [(Mode::TriangleStrip, &slope[..]), (Mode::Lines, &line)] {
        for fragment in pipeline.fragments(&window(), mode, vertices) {
            assert_near(fragment.color[0], (fragment.pixel[0] as f32 + 0.5) / 32.0);
        }
    }
    let points = [-1.01, -1.0, 1.0, 1.01].map(|z| deep(at(4.5, 4.5, 1.0), z, 2.0));
    let depths: Vec<_> =
        pipeline.fragments(&window(), Mode::Points, &points).iter().map(|it| it.depth).collect();
    assert_eq!(depths, [0.0, 1.0]);
}

#[test]
fn only_the_part_in_front_of_the_eye_is_drawn() {
    // A floor that runs from behind the eye to w = 2.
    let floor =
        [[-99.0, -1.0], [99.0, -1.0], [-99.0, 2.0], [99.0, 2.0]].map(|[x, w]| [[x, -1.0, 0.0, w], [w; 4]]);
    let mut pipeline = Pipeline::showing("smooth_value * gl_FragCoord.w");
    assert_eq!(pipeline.pixels(&window(), Mode::TriangleStrip, &floor), block(0..SIDE, 0..8));
    for fragment in pipeline.fragments(&window(), Mode::TriangleStrip, &floor) {
        assert!((fragment.color[0] - 1.0).abs() < 0.01, "{fragment:?}");
    }
}

/// The weights of a triangle's corners at a pixel, with perspective, from its clip positions alone.
fn exact_weights(corners: [[f32; 4]; 3], pixel: [u32; 2]) -> [f64; 3] {
    let [x, y] = pixel.map(|it| f64::from(2 * it + 1) / f64::from(SIDE) - 1.0);
    let seen = corners.map(|it| it.map(f64::from)).map(|it| [it[0] - x * it[3], it[1] - y * it[3]]);
    let areas = [[1, 2], [2, 0], [0, 1]].map(|[a, b]| seen[a][0] * seen[b][1] - seen[a][1] * seen[b][0]);
    areas.map(|area| area / areas.iter().sum::<f64>())
}

#[test]
fn a_triangle_that_passes_the_eye_has_accurate_varyings_and_depths() {
    let (mut pipeline, mut random, mut drawn) = (Pipeline::showing("smooth_value"), Random(4), 0);
    for _ in 0..200 {
        // The near plane is at a distance of 0.01.
        let corners = [-20.0, 0.0, 30.0].map(|least| {
            let [x, y, w] = [0; 3].map(|_| random.below(4000) as f32 / 100.0);
            [x - 20.0, y - 20.0, 1.0002 * (least + w) - 0.02, least + w]
        });
        let vertices = [0, 1, 2].map(|i| [corners[i], [0, 1, 2, 3].map(|it| f32::from(it == i))]);
        for Fragment { pixel, depth, color, .. } in pipeline.fragments(&window(), Mode::Triangles, &vertices)
        {
            let weights = exact_weights(corners, pixel);
            let [z, w] = [2, 3].map(|c| (0..3).map(|i| weights[i] * f64::from(corners[i][c])).sum::<f64>());
            assert!((0..3).all(|i| (f64::from(color[i]) - weights[i]).abs() < 0.01), "{corners:?} {pixel:?}");
            assert!((f64::from(depth) - (z / w + 1.0) / 2.0).abs() < 1e-5, "{corners:?} {pixel:?}");
            drawn += 1;
        }
    }
    assert!(drawn > 10_000, "{drawn}");
}

#[test]
fn a_long_thin_triangle_has_accurate_varyings() {
    let corners = [[-30_000.0, -29_900.0], [30_200.0, 29_900.0], [30_000.0, 30_100.0]];
    let vertices = corners.map(|[x, y]| at(x, y, x));
    let fragments = Pipeline::showing("smooth_value").fragments(&window(), Mode::Triangles, &vertices);
    assert_eq!(fragments.len(), 32 * 32);
    for Fragment { pixel: [x, _], color, .. } in fragments {
        assert!((color[0] - (x as f32 + 0.5)).abs() < 0.05, "{} at {x}", color[0]);
    }
}

#[test]
fn depths_follow_the_range_and_the_polygon_offset() {
    let mut pipeline = Pipeline::showing("gl_FragCoord");
    let slope = whole_window().map(|vertex| deep(vertex, vertex[0][0], 1.0 + vertex[1][0]));
    for (range, offset, [at_left, at_right]) in [
        ([0.25, 0.75], None, [0.25, 0.75]),
        ([7.0, -7.0], None, [1.0, 0.0]),
        ([0.0, 1.0], Some([8.0, 0.0]), [0.25, 1.25]),
        ([0.0, 1.0], Some([0.0, -16.0]), [-0.125, 0.875]),
    ] {
        let mut state = window();
        (state.depth_range, state.polygon_offset, state.depth_bits) = (range, offset, 8);
        for fragment in pipeline.fragments(&state, Mode::TriangleStrip, &slope) {
            let expected: f32 = at_left + (at_right - at_left) * fragment.color[0] / 32.0;
            assert_near(fragment.depth, expected.clamp(0.0, 1.0));
            assert_near(fragment.color[2], fragment.depth);
        }
    }
    let mut state = window();
    state.polygon_offset = Some([9.0, 1e6]);
    assert_eq!(pipeline.fragments(&state, Mode::Points, &[at(1.5, 1.5, 1.0)])[0].depth, 0.5);
}

#[test]
fn a_point_is_a_square_whose_coordinates_run_right_and_down() {
    let mut pipeline = Pipeline::showing("vec4(gl_PointCoord, dFdx(gl_PointCoord.x), smooth_value.x)");
    for (size, pixels) in [(4.0, block(6..10, 3..7)), (2.6, block(7..10, 4..6)), (-1.0, block(8..9, 4..5))] {
        assert_eq!(pipeline.pixels(&window(), Mode::Points, &[at(8.25, 4.875, size)]), pixels);
    }
    for Fragment { pixel: [x, y], color, .. } in
        pipeline.fragments(&window(), Mode::Points, &[at(8.25, 5.0, 4.0)])
    {
        assert_eq!(
            color,
            [0.5 + (x as f32 + 0.5 - 8.25) / 4.0, 0.5 - (y as f32 + 0.5 - 5.0) / 4.0, 0.25, 4.0]
        );
    }
}

/// Section 3.4.1 of OpenGL ES 2.0, word for word.
fn leaves_diamond(ends: [[f32; 2]; 2], pixel: [i32; 2]) -> bool {
    // Turned by an eighth, the diamond is a square.
    let [a, b] = ends.map(|end| {
        let [x, y] =
            [0, 1].map(|axis| f64::from(end[axis]) - [1e-4, 1e-8][axis] - f64::from(pixel[axis]) - 0.5);
        [x + y, x - y]
    });
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let [p, q] = [-0.5, 0.5].map(|side| (side - a[axis]) / (b[axis] - a[axis]));
        (enters, leaves) = (enters.max(p.min(q)), leaves.min(p.max(q)));
    }
    enters < leaves && !b.iter().all(|offset| offset.abs() < 0.5)
}

#[test]
fn lines_follow_the_diamond_exit_rule_at_any_width() {
    let (mut pipeline, mut random) = (Pipeline::showing("smooth_value"), Random(2));
    for case in 0..1500 {
        let (reach, mut state) = (random.pick(&[8, 24, 160]), window());
        let ends @ [a, b] = [0; 2].map(|_| [0; 2].map(|_| (random.below(reach) as f32 - 2.0) / 4.0));
        let (width, minor) =
            (1 + case % 2 * random.below(4) as i32, usize::from((b[0] - a[0]).abs() >= (b[1] - a[1]).abs()));
        state.line_width = width as f32 + random.pick(&[-0.4, 0.4]);
        let moved = ends.map(|mut end| {
            end[minor] -= (width - 1) as f32 / 2.0;
            end
        });
        let mut expected = Vec::new();
        for root in
            (-4..32).flat_map(|x| (-4..32).map(move |y| [x, y])).filter(|&root| leaves_diamond(moved, root))
        {
            let along =
                |to: [f32; 2]| (to[0] - moved[0][0]) * (b[0] - a[0]) + (to[1] - moved[0][1]) * (b[1] - a[1]);
            let t = along(root.map(|pixel| pixel as f32 + 0.5)) / along(moved[1]);
            for copy in 0..width {
                let mut pixel = root;
                pixel[minor] += copy;
                expected.extend(
                    pixel.iter().all(|it| (0..32).contains(it)).then_some((pixel.map(|it| it as u32), t)),
                );
            }
        }
        expected.sort_by_key(|&(pixel, _)| pixel);
        let mut found = pipeline.fragments(&state, Mode::Lines, &[at(a[0], a[1], 0.0), at(b[0], b[1], 1.0)]);
        found.sort_by_key(|fragment| fragment.pixel);
        let pixels: Vec<_> = found.iter().map(|fragment| fragment.pixel).collect();
        assert_eq!(pixels, expected.iter().map(|it| it.0).collect::<Vec<_>>(), "{ends:?}, {width} wide");
        found.iter().zip(expected).for_each(|(fragment, (_, t))| assert_near(fragment.color[0], t));
    }
}

#[test]
fn a_line_has_perspective_in_its_varyings_but_not_in_its_depth() {
    let line = [deep(at(0.5, 0.5, 0.0), -1.0, 1.0), deep(at(16.5, 8.5, 1.0), 1.0, 3.0)];
    let fragments = Pipeline::showing("smooth_value").fragments(&window(), Mode::Lines, &line);
    let middle = fragments.iter().find(|fragment| fragment.pixel == [8, 4]).unwrap();
    assert_near(middle.color[0], 0.25);
    assert_near(middle.depth, 0.5);
}

#[test]
fn a_primitive_with_a_bad_index_is_left_out() {
    let (mut pipeline, corners) = (Pipeline::showing("smooth_value"), whole_window());
    let found =
        pipeline.indexed(&window(), Mode::Triangles, &corners, Some(&[0, 1, 4, 2, 1, 3, u32::MAX, 0, 1, 0]));
    assert_eq!(found, pipeline.indexed(&window(), Mode::Triangles, &corners, Some(&[2, 1, 3])));
}

#[test]
fn a_long_strip_loses_nothing() {
    let strip: Vec<_> =
        (0..=1024).flat_map(|step| [-1e7, 32.0].map(|y| at(step as f32 / 32.0, y, 0.0))).collect();
    assert_eq!(
        Pipeline::showing("vec4(0)").pixels(&window(), Mode::TriangleStrip, &strip),
        block(0..SIDE, 0..SIDE)
    );
}

#[test]
fn any_numbers_give_fragments_inside_the_framebuffer() {
    let floats = [
        0.0,
        -0.0,
        0.3,
        -0.7,
        1.0,
        1.0,
        -1.0,
        2.0,
        1e-40,
        1e-20,
        1e9,
        -1e30,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let (mut pipeline, mut random) =
        (Pipeline::showing("smooth_value + gl_FragCoord + gl_PointCoord.x"), Random(3));
    let mut drawn = 0;
    for _ in 0..3000 {
        let mut state = RasterState::new([0; 2].map(|_| random.pick(&[0, 1, 7, 9, 9])));
        let [viewport, scissor] = [0; 2].map(|_| {
            let [x, y] = [0; 2].map(|_| random.pick(&[0, 0, 0, 3, -16_380, -32_765, i32::MIN, i32::MAX]));
            let [width, height] = [0; 2].map(|_| random.pick(&[0, 1, 8, 32_768, u32::MAX]));
            Rect { x, y, width, height }
        });
        (state.viewport, state.scissor) =
            (random.pick(&[viewport, state.viewport]), random.pick(&[None, None, Some(scissor)]));
        (state.line_width, state.depth_bits) = (random.pick(&floats), random.pick(&[0, 24, u32::MAX]));
        state.depth_range = [0; 2].map(|_| random.pick(&floats));
        state.polygon_offset = Some([0; 2].map(|_| random.pick(&floats)));
        let vertices: Vec<Vertex> =
            (0..random.below(9)).map(|_| [0; 2].map(|_| [0; 4].map(|_| random.pick(&floats)))).collect();
        for fragment in pipeline.fragments(&state, random.pick(&MODES), &vertices) {
            assert!(fragment.pixel[0] < state.size[0] && fragment.pixel[1] < state.size[1]);
            assert!((0.0..=1.0).contains(&fragment.depth));
            drawn += 1;
        }
    }
    assert!(drawn > 500, "{drawn}");
}

#[test]
fn a_failure_ends_the_draw_and_leaves_nothing_for_the_next() {
    let (mut pipeline, mut calls) = (Pipeline::showing("smooth_value"), 0);
    let result = pipeline.draw(&window(), Mode::TriangleStrip, &whole_window(), None, &mut |_, _| {
        calls += 1;
        Err(ShadeError::OverBudget { limit: 1 })
    });
    assert_eq!((result, calls), (Err(ShadeError::OverBudget { limit: 1 }), 1));
    assert_eq!(pipeline.pixels(&window(), Mode::Points, &[at(0.5, 0.5, 1.0)]), [[0, 0]]);

    pipeline.fragment = Pipeline::showing("vec4(0)").fragment;
    let result = pipeline.draw(&window(), Mode::Points, &whole_window(), None, &mut |_, _| Ok(()));
    assert_eq!(result, Err(ShadeError::ShortBuffer));
}
