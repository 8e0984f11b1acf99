//! Clipping lines and triangles to the near and far planes, and to the guard band.

use super::geometry::{Geometry, UNPLACED};

const PLANES: usize = 6;

impl Geometry {
    /// Sutherland and Hodgman's method, then a fan.
    #[inline(never)]
    pub(super) fn clip_triangle(&mut self, shaded: &[[f32; 4]], vertices: [u32; 3]) {
        let [mut polygon, mut clipped] = std::mem::take(&mut self.polygons);
        polygon.clear();
        polygon.extend(vertices);
        for plane in 0..PLANES {
            clipped.clear();
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                match [from, to].map(|vertex| self.distance(shaded, vertex, plane) >= 0.0) {
                    [true, true] => clipped.push(from),
                    [true, false] => clipped.extend([from, self.crossing(shaded, from, to, plane)]),
                    [false, true] => clipped.push(self.crossing(shaded, to, from, plane)),
                    [false, false] => {}
                }
            }
            std::mem::swap(&mut polygon, &mut clipped);
        }
        polygon.retain(|&vertex| self.is_placed(vertex));
        for last in 2..polygon.len() {
            self.add_triangle([polygon[0], polygon[last - 1], polygon[last]], vertices[2]);
        }
        self.polygons = [polygon, clipped];
    }

    #[inline(never)]
    pub(super) fn clip_line(&mut self, shaded: &[[f32; 4]], [mut start, mut end]: [u32; 2]) {
        let provoking = end;
        for plane in 0..PLANES {
            match [start, end].map(|vertex| self.distance(shaded, vertex, plane) >= 0.0) {
                [true, true] => {}
                [true, false] => end = self.crossing(shaded, start, end, plane),
                [false, true] => start = self.crossing(shaded, end, start, plane),
                [false, false] => return,
            }
        }
        if self.is_placed(start) && self.is_placed(end) {
            self.add_line([start, end], provoking);
        }
    }

    fn is_placed(&self, vertex: u32) -> bool {
        self.vertices[vertex as usize].outside & UNPLACED == 0
    }

    fn distance(&self, shaded: &[[f32; 4]], vertex: u32, plane: usize) -> f64 {
        self.distances(self.view(shaded).clip_position(vertex))[plane]
    }

    /// A new vertex where an edge meets a plane. Going from the inside gives both of the edge's triangles the same one.
    fn crossing(&mut self, shaded: &[[f32; 4]], inside: u32, outside: u32, plane: usize) -> u32 {
        let (near, far) = (self.distance(shaded, inside, plane), self.distance(shaded, outside, plane));
        let (amount, vertex) = (near / (near - far), self.vertices.len() as u32);
        for register in 0..self.stride {
            let [from, to] =
                [inside, outside].map(|end| self.view(shaded).outputs(end)[register].map(f64::from));
            self.clipped_outputs.push(std::array::from_fn(|c| (from[c] + (to[c] - from[c]) * amount) as f32));
        }
        self.vertices.push(self.place(self.view(shaded).clip_position(vertex)));
        vertex
    }
}
