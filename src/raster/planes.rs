//! A primitive's values that do not depend on the pixel.
//!
//! Every primitive is interpolated as a triangle is, by the weights of its second and third corner. A line's second is
//! its end, and it has no third. A point has the same varyings at all three.

use super::built_ins::Facet;
use super::coverage::{Line, SUBPIXELS};
use super::geometry::{Primitive, Shape, View};

pub(super) struct Planes<'a> {
    /// Where both weights are zero.
    pub origin: [f32; 2],
    /// For each of the two weights, its change for a step in x and in y.
    pub slopes: [[f32; 2]; 2],
    pub depths: [f32; 3],
    pub depth_offset: Option<f32>,
    pub wide_line: Option<Line>,
    pub facet: Facet,
    pub outputs: [&'a [f32]; 3],
    pub flat_outputs: &'a [f32],
}

impl<'a> Planes<'a> {
    #[inline(always)]
    pub fn new(view: View<'a>, primitive: &Primitive) -> Planes<'a> {
        let geometry = view.geometry;
        let position = |vertex: u32| geometry.vertices[vertex as usize].position;
        let vertices @ [first, second, third] = match geometry.shape() {
            Shape::Triangle => with_distant_first(primitive.vertices, |vertex| position(vertex)[3]),
            Shape::Point | Shape::Line => primitive.vertices,
        };
        let [a, b, c] = [position(first), position(second), position(third)];
        let outputs = |vertex: u32| view.outputs(vertex).as_flattened();
        let mut planes = Planes {
            origin: [a[0], a[1]],
            slopes: [[0.0; 2]; 2],
            depths: [a[2], b[2], c[2]],
            depth_offset: None,
            wide_line: None,
            facet: Facet {
                inverse_ws: [a[3], b[3], c[3]],
                is_front_facing: primitive.front_facing,
                is_point: geometry.shape() == Shape::Point,
            },
            outputs: [outputs(first), outputs(second), outputs(third)],
            flat_outputs: outputs(primitive.provoking),
        };
        match geometry.shape() {
            Shape::Point => {
                let step = 1.0 / view.point_size(first);
                planes.slopes = [[step, 0.0], [0.0, step]];
            }
            Shape::Line => {
                let [across, up] = [b[0] - a[0], b[1] - a[1]];
                let scale = 1.0 / (across * across + up * up);
                planes.slopes[0] = [across * scale, up * scale];
                if geometry.state.line_width > 1.0 {
                    let line = geometry.line([first, second]);
                    planes.origin[1 - line.major] -= (line.width - 1) as f32 / 2.0;
                    planes.wide_line = Some(line);
                }
            }
            Shape::Triangle => {
                let exact = |[x, y, ..]: [f32; 4]| [f64::from(x), f64::from(y)];
                let corners @ [a, b, c] =
                    corners([exact(a), exact(b), exact(c)], view.snapped_corners(vertices));
                let scale = 1.0 / doubled_area(corners);
                let slope = |change: f64| (change * scale) as f32;
                planes.origin = [a[0] as f32, a[1] as f32];
                planes.slopes =
                    [[slope(c[1] - a[1]), slope(a[0] - c[0])], [slope(a[1] - b[1]), slope(b[0] - a[0])]];
                let ([z0, z1, z2], [second, third]) = (planes.depths, planes.slopes);
                let change = |axis: usize| ((z1 - z0) * second[axis] + (z2 - z0) * third[axis]).abs();
                planes.depth_offset = geometry.state.depth_offset(|| change(0).max(change(1)));
            }
        }
        planes
    }
}

/// The first corner's weight is what the other two leave, so it has their rounding errors, and perspective multiplies
/// those by its 1/w. So the first is never much nearer the eye than another, as one on the near plane may be.
#[inline(always)]
fn with_distant_first([a, b, c]: [u32; 3], inverse_w: impl Fn(u32) -> f32) -> [u32; 3] {
    if inverse_w(a) <= 2.0 * inverse_w(b) && inverse_w(a) <= 2.0 * inverse_w(c) {
        [a, b, c]
    } else if inverse_w(b) < inverse_w(c) {
        [b, c, a]
    } else {
        [c, a, b]
    }
}

/// The corners to interpolate between: the exact ones, unless the triangle is so thin that snapping
/// changed its shape, and its pixels might lie far outside them.
#[inline(always)]
fn corners(exact: [[f64; 2]; 3], [a, b, c]: [[f64; 2]; 3]) -> [[f64; 2]; 3] {
    let in_pixels = |[x, y]: [f64; 2]| [x / f64::from(SUBPIXELS), y / f64::from(SUBPIXELS)];
    let snapped = [in_pixels(a), in_pixels(b), in_pixels(c)];
    let area = doubled_area(snapped);
    if (doubled_area(exact) - area).abs() < 0.01 * area.abs() { exact } else { snapped }
}

/// Positive if the corners run anticlockwise.
#[inline(always)]
fn doubled_area([a, b, c]: [[f64; 2]; 3]) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])
}
