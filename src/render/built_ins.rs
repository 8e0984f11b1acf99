//! What a draw gives each built-in input of a fragment shader. Of the outputs, it uses only the position and one
//! colour.

use crate::BuiltIn;

/// What a triangle has besides its varyings. The arrays hold a value for each corner.
pub(super) struct Facet {
    pub depths: [f32; 3],
    pub inverse_ws: [f32; 3],
    pub is_front_facing: bool,
}

/// Where one component of a fragment's built-in input comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Supply {
    /// The centre of its pixel, in x (0) or y (1).
    PixelCentre(usize),
    /// These values at the triangle's corners, interpolated without perspective.
    Corners(fn(&Facet) -> [f32; 3]),
}

/// `None` leaves the component zero.
pub(super) fn supply(built_in: BuiltIn, component: usize) -> Option<Supply> {
    match built_in {
        BuiltIn::FragCoord => Some(match component {
            0 | 1 => Supply::PixelCentre(component),
            2 => Supply::Corners(|facet| facet.depths),
            _ => Supply::Corners(|facet| facet.inverse_ws),
        }),
        BuiltIn::FrontFacing => Some(Supply::Corners(|facet| [f32::from(facet.is_front_facing); 3])),
        // Only triangles are drawn.
        BuiltIn::PointCoord => None,
        // These are outputs.
        BuiltIn::Position
        | BuiltIn::PointSize
        | BuiltIn::FragColor
        | BuiltIn::FragData
        | BuiltIn::SecondaryFragColor
        | BuiltIn::SecondaryFragData
        | BuiltIn::FragDepth => None,
        // These come from the draw buffers, and `last_colors.rs` gives them.
        BuiltIn::LastFragData | BuiltIn::LastFragColorArm => None,
        // These are a vertex's, and `vertices.rs` gives them.
        BuiltIn::VertexId | BuiltIn::InstanceId => None,
    }
}
