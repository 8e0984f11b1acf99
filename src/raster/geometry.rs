//! From shaded vertices to primitives in the window: the viewport, assembly, and culling.

use super::coverage::{Line, Outline, SUBPIXELS, first_pixel_from, within};
use super::state::{Bounds, pixels_inside};
use super::{Face, MAX_LINE_WIDTH, MAX_POINT_SIZE, Mode, RasterState};
use crate::exec::math::clamp;
use crate::exec::wide::Vectors;
use crate::il::File;
use crate::{BuiltIn, Program, Stage};
use std::ops::Range;

/// The guard band ends at most this many pixels from the viewport's centre. Within that, products of snapped
/// coordinates are exact in doubles.
const MAX_GUARD_BAND: f32 = 32_768.0;
/// Primitives are skipped this many at a time when none reaches the rows that are wanted.
const GROUP: usize = 32;
/// Primitives are assembled this many at a time, so that their user can bound the memory that clipping takes.
pub(crate) const AT_ONCE: usize = 256;

/// Where primitives are clipped along a side of the viewport, in normalised device coordinates. It is far enough for
/// few to need it, and for the widest line. It is no further, because interpolation's errors grow with its square.
fn guard_band(side: u32) -> f64 {
    let pixels = (2.0 * (side as f32 + MAX_LINE_WIDTH)).min(MAX_GUARD_BAND);
    (2.0 * pixels / side as f32).into()
}

/// A vertex in the window.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    /// x, y, z and 1/w, as in `gl_FragCoord`.
    pub position: [f32; 4],
    pub snapped: [i32; 2],
    /// The clipping planes that it is outside, a bit each.
    pub outside: u8,
}

/// A vertex with a coordinate that is not finite, or with w = 0, cannot be put in the window.
pub(super) const UNPLACED: u8 = 1 << 6;
const NEAR_AND_FAR: u8 = 0b11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Point,
    Line,
    Triangle,
}

#[derive(Clone, Debug)]
pub(crate) struct Primitive {
    /// A triangle's from the lowest to the highest, a line's start, end and start, or a point's one three times.
    pub(super) vertices: [u32; 3],
    /// The vertex whose flat varyings it has: the last of the primitive that was drawn, before any clipping.
    pub(super) provoking: u32,
    pub(super) front_facing: bool,
    /// The rows of pixels that it can cover.
    pub(super) rows: Range<u16>,
}

/// One draw's vertices and primitives. The shaded vertices stay with the caller, who passes them to each method.
#[derive(Clone, Debug)]
pub(crate) struct Geometry {
    /// How many output registers a vertex has, and which hold `gl_Position` and `gl_PointSize`.
    pub(super) stride: usize,
    position: Option<usize>,
    point_size: Option<usize>,

    pub(super) state: RasterState,
    mode: Mode,
    pub(super) bounds: Bounds,
    /// In x and y.
    guard_band: [f64; 2],

    /// How many of the vertices were shaded. Clipping made the rest.
    shaded: usize,
    pub(super) vertices: Vec<Placed>,
    /// The output registers of those that clipping made.
    pub(super) clipped_outputs: Vec<[f32; 4]>,
    /// What a triangle is clipped from, and to.
    pub(super) polygons: [Vec<u32>; 2],
    primitives: Vec<Primitive>,
    /// The rows that each [`GROUP`] of primitives can cover.
    group_rows: Vec<Range<u16>>,
}

impl Geometry {
    pub fn new(program: &Program) -> Geometry {
        Geometry {
            stride: program.il(Stage::Vertex).register_count(File::Output),
            position: program.built_in(BuiltIn::Position),
            point_size: program.built_in(BuiltIn::PointSize),
            state: RasterState::new([0; 2]),
            mode: Mode::Points,
            bounds: [0..0, 0..0],
            guard_band: [0.0; 2],
            shaded: 0,
            vertices: Vec::new(),
            clipped_outputs: Vec::new(),
            polygons: Default::default(),
            primitives: Vec::new(),
            group_rows: Vec::new(),
        }
    }

    /// Starts a draw, and puts its vertices in the window.
    pub fn start(&mut self, state: &RasterState, mode: Mode, shaded: &[[f32; 4]], vectors: Vectors) {
        (self.state, self.mode, self.shaded) = (state.clamped(), mode, 0);
        self.forget_primitives();
        let RasterState { size, viewport, scissor, .. } = self.state;
        self.bounds = pixels_inside(size, [Some(viewport), scissor]);
        self.guard_band = [viewport.width, viewport.height].map(guard_band);
        // If the bounds have any pixels, the viewport's corner is near enough for snapped coordinates not to overflow.
        let Some(position) = self.position.filter(|_| !self.bounds.iter().any(Range::is_empty)) else {
            return;
        };
        vectors.run(
            #[inline(always)]
            || {
                for registers in shaded.chunks_exact(self.stride).take(i32::MAX as usize) {
                    self.vertices.push(self.place(registers[position]));
                }
            },
        );
        self.shaded = self.vertices.len();
    }

    /// How many primitives the draw has before clipping and culling.
    pub fn primitive_count(&self, indices: Option<&[u32]>) -> usize {
        let count = indices.map_or(self.shaded, <[u32]>::len);
        match self.mode {
            Mode::Points => count,
            Mode::Lines => count / 2,
            Mode::LineLoop if count > 1 => count,
            Mode::LineLoop | Mode::LineStrip => count.saturating_sub(1),
            Mode::Triangles => count / 3,
            Mode::TriangleStrip | Mode::TriangleFan => count.saturating_sub(2),
        }
    }

    /// How many vertices there are, with those that clipping has made.
    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn forget_primitives(&mut self) {
        self.vertices.truncate(self.shaded);
        self.clipped_outputs.clear();
        self.primitives.clear();
        self.group_rows.clear();
    }

    /// Clips and culls some of the draw's primitives, and adds what is left.
    pub fn assemble(&mut self, shaded: &[[f32; 4]], indices: Option<&[u32]>, numbers: Range<usize>) {
        let count = indices.map_or(self.shaded, <[u32]>::len);
        let vertex = |place: usize| indices.map_or(place as u32, |indices| indices[place]);
        let (shape, first_new) = (self.shape(), self.primitives.len());
        for n in numbers {
            let [a, b, c] = match self.mode {
                Mode::Points => [n; 3],
                Mode::Lines => [2 * n, 2 * n + 1, 2 * n + 1],
                Mode::LineLoop if n + 1 == count => [n, 0, 0],
                Mode::LineLoop | Mode::LineStrip => [n, n + 1, n + 1],
                Mode::Triangles => [3 * n, 3 * n + 1, 3 * n + 2],
                Mode::TriangleStrip => [n + n % 2, n + 1 - n % 2, n + 2],
                Mode::TriangleFan => [0, n + 1, n + 2],
            };
            let vertices @ [first, second, last] = [vertex(a), vertex(b), vertex(c)];
            if first.max(second).max(last) as usize >= self.shaded {
                continue;
            }
            let outside = |vertex: u32| self.vertices[vertex as usize].outside;
            let [a, b, c] = [outside(first), outside(second), outside(last)];
            match (shape, a | b | c, a & b & c) {
                (Shape::Triangle, 0, _) => self.add_triangle(vertices, last),
                (Shape::Triangle, _, 0) => self.clip_triangle(shaded, vertices),
                (Shape::Line, 0, _) => self.add_line([first, last], last),
                (Shape::Line, _, 0) => self.clip_line(shaded, [first, last]),
                (Shape::Point, outside, _) if outside & (NEAR_AND_FAR | UNPLACED) == 0 => {
                    self.add_point(shaded, first)
                }
                _ => {}
            }
        }
        self.group_rows.truncate(first_new / GROUP);
        for group in self.primitives.chunks(GROUP).skip(self.group_rows.len()) {
            let rows = group.iter().map(|primitive| primitive.rows.clone());
            self.group_rows.extend(rows.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)));
        }
    }

    #[inline(always)]
    pub(super) fn shape(&self) -> Shape {
        match self.mode {
            Mode::Points => Shape::Point,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => Shape::Line,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Shape::Triangle,
        }
    }

    #[inline(always)]
    pub fn view<'a>(&'a self, shaded: &'a [[f32; 4]]) -> View<'a> {
        View { geometry: self, shaded }
    }

    /// How far inside each clipping plane a position is.
    #[inline(always)]
    pub(super) fn distances(&self, [x, y, z, w]: [f32; 4]) -> [f64; 6] {
        let [x, y, z, w] = [f64::from(x), f64::from(y), f64::from(z), f64::from(w)];
        let [across, up] = [w * self.guard_band[0], w * self.guard_band[1]];
        [w + z, w - z, across + x, across - x, up + y, up - y]
    }

    #[inline(always)]
    pub(super) fn place(&self, clip @ [x, y, z, w]: [f32; 4]) -> Placed {
        let RasterState { viewport, depth_range: [near, far], .. } = self.state;
        let scaled = |value: f32, side: u32| (value / w + 1.0) * (0.5 * side as f32);
        let [x, y, z] = [scaled(x, viewport.width), scaled(y, viewport.height), scaled(z, 1)];
        let position = [x + viewport.x as f32, y + viewport.y as f32, near + (far - near) * z, 1.0 / w];
        let is_placed =
            x.is_finite() & y.is_finite() & z.is_finite() & position[3].is_finite() & (position[3] > 0.0);
        let mut outside = if is_placed { 0 } else { UNPLACED };
        for (plane, distance) in self.distances(clip).into_iter().enumerate() {
            outside |= u8::from(distance < 0.0) << plane;
        }
        let snap = |value: f32, corner: i32| {
            (clamp(value, -2.0 * MAX_GUARD_BAND, 2.0 * MAX_GUARD_BAND) * SUBPIXELS as f32).round() as i32
                + corner * SUBPIXELS
        };
        Placed { position, snapped: [snap(x, viewport.x), snap(y, viewport.y)], outside }
    }

    #[inline(always)]
    fn snapped(&self, vertex: u32) -> [i32; 2] {
        self.vertices[vertex as usize].snapped
    }

    #[inline(always)]
    fn add(&mut self, vertices: [u32; 3], provoking: u32, front_facing: bool, rows: Range<i32>) {
        let rows = within(rows, &self.bounds[1]);
        if !rows.is_empty() {
            let rows = rows.start as u16..rows.end as u16;
            self.primitives.push(Primitive { vertices, provoking, front_facing, rows });
        }
    }

    fn add_point(&mut self, shaded: &[[f32; 4]], vertex: u32) {
        let [_, rows] = self.view(shaded).square(vertex);
        self.add([vertex; 3], vertex, true, rows);
    }

    pub(super) fn add_line(&mut self, [start, end]: [u32; 2], provoking: u32) {
        let rows = self.line([start, end]).rows();
        self.add([start, end, start], provoking, true, rows);
    }

    pub(super) fn line(&self, ends: [u32; 2]) -> Line {
        Line::new(ends.map(|vertex| self.snapped(vertex)), self.state.line_width as i32)
    }

    #[inline(always)]
    pub(super) fn add_triangle(&mut self, vertices: [u32; 3], provoking: u32) {
        let [a, b, c] = [self.snapped(vertices[0]), self.snapped(vertices[1]), self.snapped(vertices[2])];
        let columns = first_pixel_from(a[0].min(b[0]).min(c[0]))..first_pixel_from(a[0].max(b[0]).max(c[0]));
        let area =
            i64::from(b[0] - a[0]) * i64::from(c[1] - a[1]) - i64::from(c[0] - a[0]) * i64::from(b[1] - a[1]);
        let front_facing = (area > 0) != self.state.front_is_clockwise;
        let is_culled =
            self.state.cull.is_some_and(|face| face != if front_facing { Face::Back } else { Face::Front });
        if area == 0 || is_culled || within(columns, &self.bounds[0]).is_empty() {
            return;
        }
        // Each vertex's place from the lowest, with those at one height in the order given.
        let [a_over_b, a_over_c, b_over_c] = [a[1] > b[1], a[1] > c[1], b[1] > c[1]].map(usize::from);
        let mut sorted = vertices;
        sorted[a_over_b + a_over_c] = vertices[0];
        sorted[1 - a_over_b + b_over_c] = vertices[1];
        sorted[2 - a_over_c - b_over_c] = vertices[2];
        let rows = first_pixel_from(a[1].min(b[1]).min(c[1]))..first_pixel_from(a[1].max(b[1]).max(c[1]));
        self.add(sorted, provoking, front_facing, rows);
    }
}

/// A [`Geometry`] with the shaded vertices that it was started with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View<'a> {
    pub(super) geometry: &'a Geometry,
    shaded: &'a [[f32; 4]],
}

impl<'a> View<'a> {
    /// A vertex's output registers.
    #[inline(always)]
    pub(super) fn outputs(self, vertex: u32) -> &'a [[f32; 4]] {
        let Geometry { stride, shaded, ref clipped_outputs, .. } = *self.geometry;
        match (vertex as usize).checked_sub(shaded) {
            None => &self.shaded[vertex as usize * stride..][..stride],
            Some(clipped) => &clipped_outputs[clipped * stride..][..stride],
        }
    }

    pub(super) fn clip_position(self, vertex: u32) -> [f32; 4] {
        self.geometry.position.map_or([0.0; 4], |register| self.outputs(vertex)[register])
    }

    pub(super) fn point_size(self, vertex: u32) -> f32 {
        self.geometry
            .point_size
            .map_or(1.0, |register| clamp(self.outputs(vertex)[register][0], 1.0, MAX_POINT_SIZE))
    }

    /// The columns and rows of a point.
    fn square(self, vertex: u32) -> [Range<i32>; 2] {
        let half = (self.point_size(vertex) * (SUBPIXELS / 2) as f32 + 0.5) as i32;
        self.geometry
            .snapped(vertex)
            .map(|centre| first_pixel_from(centre - half)..first_pixel_from(centre + half))
    }

    /// The primitives that reach some of these rows, in order.
    #[inline(always)]
    pub(super) fn primitives_in(self, rows: Range<u16>) -> impl DoubleEndedIterator<Item = &'a Primitive> {
        let reaches = move |other: &Range<u16>| other.start < rows.end && rows.start < other.end;
        let groups = self.geometry.primitives.chunks(GROUP).zip(&self.geometry.group_rows);
        let groups = groups.filter(move |(_, rows)| reaches(rows));
        groups.flat_map(|(group, _)| group).filter(move |primitive| reaches(&primitive.rows))
    }

    /// The last primitive that covers a pixel.
    pub fn last_at(self, x: u32, y: u16) -> Option<&'a Primitive> {
        let [columns, rows] = &self.geometry.bounds;
        self.primitives_in(y..y + 1).rfind(|primitive| {
            let [starts, ends] = self.outline(primitive).columns(y.into(), rows, columns);
            (starts[0]..ends[0]).contains(&x)
        })
    }

    #[inline(always)]
    pub(super) fn outline(self, primitive: &Primitive) -> Outline {
        let [first, second, _] = primitive.vertices;
        match self.geometry.shape() {
            Shape::Point => Outline::Square(self.square(first)[0].clone()),
            Shape::Line => Outline::Line(self.geometry.line([first, second])),
            Shape::Triangle => Outline::Triangle(self.snapped_corners(primitive.vertices)),
        }
    }

    #[inline(always)]
    pub(super) fn snapped_corners(self, vertices: [u32; 3]) -> [[f64; 2]; 3] {
        let corner = |index: usize| {
            let [x, y] = self.geometry.snapped(vertices[index]);
            [f64::from(x), f64::from(y)]
        };
        [corner(0), corner(1), corner(2)]
    }
}
