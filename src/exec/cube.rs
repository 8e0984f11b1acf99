//! Where a cube map's faces lie, and how they meet.

use super::math;

/// The cube face that `direction` points at, and `vector` along that face's s, t and outward axes
/// (table 3.21 of OpenGL ES 2.0).
#[inline(always)]
pub(super) fn onto_face(direction: [f32; 3], [x, y, z]: [f32; 3]) -> (u32, [f32; 3]) {
    let (along_x, along_y, along_z) = (direction[0].abs(), direction[1].abs(), direction[2].abs());
    let (is_x, is_y) = ((along_x >= along_y) & (along_x >= along_z), along_y >= along_z);
    let pick = |for_x, for_y, for_z| {
        let other = if is_y { for_y } else { for_z };
        if is_x { for_x } else { other }
    };
    let negative = pick(direction[0], direction[1], direction[2]) < 0.0;
    let sign = if negative { -1.0 } else { 1.0 };
    let face = math::to_whole(pick(0.0, 2.0, 4.0)) + u32::from(negative);
    (face, [pick(-z * sign, x, x * sign), pick(-y, z * sign, -y), pick(x, y, z) * sign])
}

#[derive(Clone, Copy)]
enum Edge {
    Left,
    Right,
    Lower,
    Upper,
}

/// For each [`Edge`] of each face: the face that it meets, that face's edge, and whether the two run opposite ways.
const NEIGHBOURS: [[(usize, Edge, bool); 4]; 6] = {
    use Edge::*;
    [
        [(4, Right, false), (5, Left, false), (2, Right, true), (3, Right, false)],
        [(5, Right, false), (4, Left, false), (2, Left, false), (3, Left, true)],
        [(1, Lower, false), (0, Lower, true), (5, Lower, true), (4, Lower, false)],
        [(1, Upper, true), (0, Upper, false), (4, Upper, false), (5, Upper, true)],
        [(1, Right, false), (0, Left, false), (2, Upper, false), (3, Lower, false)],
        [(0, Right, false), (1, Left, false), (2, Lower, true), (3, Upper, true)],
    ]
};

/// The column and row, and the face, of the texel at a place that is on a face or one past its edge. There is none past
/// a corner.
#[inline(always)]
pub(super) fn across_edge(side: i32, face: usize, [x, y]: [i32; 2]) -> Option<([i32; 2], usize)> {
    let (edge, along) = match ((0..side).contains(&x), (0..side).contains(&y)) {
        (true, true) => return Some(([x, y], face)),
        (false, true) => (if x < 0 { Edge::Left } else { Edge::Right }, y),
        (true, false) => (if y < 0 { Edge::Lower } else { Edge::Upper }, x),
        (false, false) => return None,
    };
    let (next, edge, is_reversed) = NEIGHBOURS[face][edge as usize];
    let along = if is_reversed { side - 1 - along } else { along };
    Some(([[0, along], [side - 1, along], [along, 0], [along, side - 1]][edge as usize], next))
}
