//! From shaded vertices to triangles in the window: clipping, the viewport, and the fill rule.

use crate::il::File;
use crate::{BuiltIn, Program, Stage};
use std::ops::Range;

/// Positions are snapped to this many steps a pixel.
const SUBPIXELS: i32 = 256;
/// Triangles are clipped in x and y only this many pixels from the window's centre. Within that, products
/// of snapped coordinates are exact in doubles.
const GUARD_BAND: f32 = 32_768.0;
pub(super) const LONGEST_SIDE: u32 = 32_768;
/// Triangles are skipped this many at a time when none reaches a band.
const GROUP: usize = 32;

/// A vertex in the window.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// x, y, z and 1/w, as in `gl_FragCoord`.
    pub position: [f32; 4],
    snapped: [i32; 2],
    /// The clipping planes that it is outside, a bit each.
    outside: u8,
}

/// A vertex with a coordinate that is not finite, or with w = 0, cannot be put in the window.
const UNPLACED: u8 = 1 << 6;

#[derive(Clone, Debug)]
pub(super) struct Triangle {
    /// From the lowest to the highest.
    pub vertices: [u32; 3],
    /// The vertex whose flat varyings it has: the last of the triangle that was drawn, before any clipping.
    pub provoking: u32,
    pub front_facing: bool,
    /// The rows of pixels that it can cover.
    pub rows: Range<u16>,
}

#[derive(Debug)]
pub(super) struct Geometry {
    size: [u32; 2],
    /// Each vertex's output registers, with those of the vertices that clipping made at the end.
    outputs: Vec<[f32; 4]>,
    stride: usize,
    position: usize,
    pub points: Vec<Point>,
    triangles: Vec<Triangle>,
    group_rows: Vec<Range<u16>>,
}

impl Geometry {
    /// `None` if clipping brings the vertices to more than `most_vertices`.
    pub fn new(
        program: &Program,
        outputs: Vec<[f32; 4]>,
        indices: &[u32],
        size: [u32; 2],
        most_vertices: usize,
    ) -> Option<Geometry> {
        let (stride, position) =
            (program.il(Stage::Vertex).register_count(File::Output), program.built_in(BuiltIn::Position));
        let mut geometry = Geometry {
            size,
            outputs,
            stride,
            position: position.unwrap_or(0),
            points: Vec::new(),
            triangles: Vec::with_capacity(indices.len() / 3),
            group_rows: Vec::new(),
        };
        if position.is_none() {
            return Some(geometry);
        }
        geometry.points =
            (0..geometry.outputs.len() / stride).map(|vertex| geometry.project(vertex as u32)).collect();
        for &vertices in indices.as_chunks().0 {
            let [a, b, c] = vertices.map(|vertex| geometry.points[vertex as usize].outside);
            match (a | b | c, a & b & c) {
                (0, _) => geometry.add(vertices, vertices[2]),
                (_, 0) => geometry.clip(vertices),
                _ => {}
            }
            if geometry.points.len() > most_vertices {
                return None;
            }
        }
        let span = |group: &[Triangle]| {
            group
                .iter()
                .map(|triangle| triangle.rows.clone())
                .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        };
        geometry.group_rows = geometry.triangles.chunks(GROUP).filter_map(span).collect();
        Some(geometry)
    }

    /// A vertex's output components.
    #[inline(always)]
    pub fn outputs(&self, vertex: u32) -> &[f32] {
        self.outputs[vertex as usize * self.stride..][..self.stride].as_flattened()
    }

    /// How far inside each clipping plane a vertex is.
    fn distances(&self, vertex: u32) -> [f64; 6] {
        let [x, y, z, w] = self.outputs[vertex as usize * self.stride + self.position].map(f64::from);
        let [across, up] = self.size.map(|side| w * f64::from(2.0 * GUARD_BAND / side as f32));
        [w + z, w - z, across + x, across - x, up + y, up - y]
    }

    fn project(&self, vertex: u32) -> Point {
        let [x, y, z, w] = self.outputs[vertex as usize * self.stride + self.position];
        let to_window = |value: f32, side: u32| (value / w + 1.0) * (0.5 * side as f32);
        let position = [to_window(x, self.size[0]), to_window(y, self.size[1]), to_window(z, 1), 1.0 / w];
        let outside = self
            .distances(vertex)
            .iter()
            .rfold(0, |planes, &distance| planes << 1 | u8::from(distance < 0.0));
        let is_placed = position.iter().all(|value| value.is_finite()) && position[3] > 0.0;
        let snap =
            |value: f32| (value.clamp(-2.0 * GUARD_BAND, 2.0 * GUARD_BAND) * SUBPIXELS as f32).round() as i32;
        Point {
            position,
            snapped: [snap(position[0]), snap(position[1])],
            outside: outside | if is_placed { 0 } else { UNPLACED },
        }
    }

    /// Sutherland and Hodgman's method, then a fan.
    fn clip(&mut self, vertices: [u32; 3]) {
        let mut polygon = vertices.to_vec();
        for plane in 0..6 {
            let mut clipped = Vec::with_capacity(polygon.len() + 1);
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                match [from, to].map(|vertex| self.distances(vertex)[plane] >= 0.0) {
                    [true, true] => clipped.push(from),
                    [true, false] => clipped.extend([from, self.crossing(from, to, plane)]),
                    [false, true] => clipped.push(self.crossing(to, from, plane)),
                    [false, false] => {}
                }
            }
            polygon = clipped;
        }
        polygon.retain(|&vertex| self.points[vertex as usize].outside & UNPLACED == 0);
        for last in 2..polygon.len() {
            self.add([polygon[0], polygon[last - 1], polygon[last]], vertices[2]);
        }
    }

    /// A new vertex where an edge meets a plane. Going from the inside gives both of the edge's triangles the same one.
    fn crossing(&mut self, inside: u32, outside: u32, plane: usize) -> u32 {
        let (near, far) = (self.distances(inside)[plane], self.distances(outside)[plane]);
        let (amount, vertex) = (near / (near - far), self.points.len() as u32);
        for register in 0..self.stride {
            let [from, to] = [inside, outside]
                .map(|end| self.outputs[end as usize * self.stride + register].map(f64::from));
            self.outputs.push(std::array::from_fn(|c| (from[c] + (to[c] - from[c]) * amount) as f32));
        }
        self.points.push(self.project(vertex));
        vertex
    }

    fn add(&mut self, mut vertices: [u32; 3], provoking: u32) {
        let snapped = |vertex: u32| self.points[vertex as usize].snapped;
        let area = doubled_area(vertices.map(|vertex| snapped(vertex).map(f64::from)));
        vertices.sort_by_key(|&vertex| snapped(vertex)[1]);
        let first_row_from = |vertex| {
            (snapped(vertex)[1] + SUBPIXELS / 2 - 1).div_euclid(SUBPIXELS).clamp(0, self.size[1] as i32)
                as u16
        };
        let rows = first_row_from(vertices[0])..first_row_from(vertices[2]);
        if area != 0.0 && !rows.is_empty() {
            self.triangles.push(Triangle { vertices, provoking, front_facing: area > 0.0, rows });
        }
    }

    /// The triangles that reach some of these rows, in order.
    #[inline(always)]
    pub fn triangles_in(&self, rows: Range<u16>) -> impl DoubleEndedIterator<Item = &Triangle> {
        let reaches = move |other: &Range<u16>| other.start < rows.end && rows.start < other.end;
        let groups =
            self.triangles.chunks(GROUP).zip(&self.group_rows).filter(move |(_, rows)| reaches(rows));
        groups.flat_map(|(group, _)| group).filter(move |triangle| reaches(&triangle.rows))
    }

    /// The pixels that a triangle covers in a row. One whose centre is on an edge belongs to the triangle
    /// to the right of that edge, or above it, so it is drawn just once.
    #[inline(always)]
    pub fn columns(&self, triangle: &Triangle, row: u16) -> Range<u32> {
        if !triangle.rows.contains(&row) {
            return 0..0;
        }
        let [low, middle, high] = self.snapped(triangle);
        let (whole, half) = (f64::from(SUBPIXELS), f64::from(SUBPIXELS / 2));
        let y = f64::from(row) * whole + half;
        let first_column_from = |[x0, y0]: [f64; 2], [x1, y1]: [f64; 2]| {
            let column = ((x0 - half) * (y1 - y0) + (y - y0) * (x1 - x0)) / (whole * (y1 - y0));
            (column.ceil() as i32).clamp(0, self.size[0] as i32) as u32
        };
        let (from, to) = if y < middle[1] { (low, middle) } else { (middle, high) };
        let (long, short) = (first_column_from(low, high), first_column_from(from, to));
        long.min(short)..long.max(short)
    }

    #[inline(always)]
    fn snapped(&self, triangle: &Triangle) -> [[f64; 2]; 3] {
        let corner = |index: usize| {
            let [x, y] = self.points[triangle.vertices[index] as usize].snapped;
            [f64::from(x), f64::from(y)]
        };
        [corner(0), corner(1), corner(2)]
    }

    /// The corners to interpolate between: the exact ones, unless the triangle is so thin that snapping
    /// changed its shape, and its pixels might lie far outside them.
    #[inline(always)]
    pub fn corners(&self, triangle: &Triangle) -> [[f64; 2]; 3] {
        let snapped = self.snapped(triangle).map(|corner| corner.map(|value| value / f64::from(SUBPIXELS)));
        let exact = triangle.vertices.map(|vertex| {
            let [x, y, ..] = self.points[vertex as usize].position;
            [f64::from(x), f64::from(y)]
        });
        let area = doubled_area(snapped);
        if (doubled_area(exact) - area).abs() < 0.01 * area.abs() { exact } else { snapped }
    }
}

/// Positive if the corners run anticlockwise.
#[inline(always)]
pub(super) fn doubled_area([a, b, c]: [[f64; 2]; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
}
