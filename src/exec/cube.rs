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

/// The column, row and face of the texels that make the one at a column and row of a face, each of which may be one
/// past an edge. That is the texel itself, or one of the next face, or at a corner the three that meet there.
pub(super) fn across_seams(
    side: u32,
    face: u32,
    [x, y]: [i64; 2],
) -> impl ExactSizeIterator<Item = [u32; 3]> {
    let [inner_x, inner_y] = [x, y].map(|index| index.clamp(0, i64::from(side) - 1));
    let count = if x == inner_x || y == inner_y { 1 } else { 3 };
    let places = if count == 1 { [[x, y]; 3] } else { [[inner_x, y], [x, inner_y], [inner_x, inner_y]] };
    places.into_iter().take(count).map(move |place| {
        let is_inside = place == [inner_x, inner_y];
        if is_inside { [inner_x as u32, inner_y as u32, face] } else { on_next_face(side, face, place) }
    })
}

fn on_next_face(side: u32, face: u32, place: [i64; 2]) -> [u32; 3] {
    let mut outward = [0.0; 3];
    outward[face as usize / 2] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    // In half texels from the cube's centre, every position is a whole number.
    let [s, t] = place.map(|index| 2.0 * index as f32 + 1.0 - side as f32);
    let direction = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|axis| onto_face(outward, axis).1.iter().zip([s, t, side as f32]).map(|(a, b)| a * b).sum());
    let (face, [s, t, _]) = onto_face(direction, direction);
    let [column, row] = [s, t].map(|position| ((position + side as f32) as u32 / 2).min(side - 1));
    [column, row, face]
}
