//! What the rasteriser gives each built-in input of a fragment shader.

use crate::BuiltIn;

/// What a primitive has besides its varyings.
pub(super) struct Facet {
    /// For each corner.
    pub inverse_ws: [f32; 3],
    pub is_front_facing: bool,
    pub is_point: bool,
}

/// Where one component of a fragment's built-in input comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Supply {
    /// The centre of its pixel, in x (0) or y (1).
    PixelCentre(usize),
    /// Its depth, with any polygon offset.
    Depth,
    /// These values at the primitive's corners, interpolated without perspective.
    Corners(fn(&Facet) -> [f32; 3]),
}

/// `None` leaves the component zero.
pub(super) fn supply(built_in: BuiltIn, component: usize) -> Option<Supply> {
    match built_in {
        BuiltIn::FragCoord => Some(match component {
            0 | 1 => Supply::PixelCentre(component),
            2 => Supply::Depth,
            _ => Supply::Corners(|facet| facet.inverse_ws),
        }),
        BuiltIn::FrontFacing => Some(Supply::Corners(|facet| [f32::from(facet.is_front_facing); 3])),
        // A point's corners are its centre, and one side's length to the right of that and above it.
        BuiltIn::PointCoord => match component {
            0 => Some(Supply::Corners(|facet| if facet.is_point { [0.5, 1.5, 0.5] } else { [0.0; 3] })),
            1 => Some(Supply::Corners(|facet| if facet.is_point { [0.5, 0.5, -0.5] } else { [0.0; 3] })),
            _ => None,
        },
        // These are outputs.
        BuiltIn::Position
        | BuiltIn::PointSize
        | BuiltIn::FragColor
        | BuiltIn::FragData
        | BuiltIn::SecondaryFragColor
        | BuiltIn::SecondaryFragData
        | BuiltIn::FragDepth => None,
        // These come from the draw buffers, and whoever holds those gives them.
        BuiltIn::LastFragData | BuiltIn::LastFragColorArm => None,
        // These are a vertex's.
        BuiltIn::VertexId | BuiltIn::InstanceId => None,
    }
}
