//! What each built-in variable is in ARB and in SPIR-V. A new one needs an arm in [`Port::of`].

use crate::BasicType;
use crate::il::BuiltIn;

/// What an input or output register is to the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Port {
    /// The attribute or varying with this number.
    Location(u32),
    /// The colour for the draw buffer with this number.
    Color(u32),
    /// The second colour for blending into that buffer.
    SecondColor(u32),
    /// What that buffer holds before the fragment is stored.
    LastColor(u32),
    BuiltIn(BuiltInPort),
}

/// A built-in variable other than a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BuiltInPort {
    pub ty: BasicType,
    /// Its name in ARB assembly, if that has it.
    pub arb: Option<&'static str>,
    pub spirv: spirv::BuiltIn,
    pub conversion: Conversion,
}

/// What a SPIR-V entry point does to a value on its way between Vulkan and the IL's register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Conversion {
    /// Both have the same numbers.
    Copy,
    /// Vulkan has a truth value where the IL has 1 or 0. A flip reverses each triangle.
    Facing,
    /// Both count rows from the first in memory, which is the other end if the picture is flipped.
    WindowY,
    /// OpenGL ES counts t from the side of higher y, and Vulkan from the side of lower y.
    FlipT,
    /// OpenGL ES clamps a depth, and Vulkan leaves one outside 0..=1 undefined.
    Clamp,
    /// Vulkan clips z to 0..=w where OpenGL ES clips it to -w..=w. This also flips the picture.
    Clip,
}

impl Port {
    /// The port of a built-in variable, or of one element if it is an array.
    pub fn of(built_in: BuiltIn, element: u32) -> Port {
        use Conversion::*;
        use spirv::BuiltIn as Spirv;
        let (arb, spirv, conversion) = match built_in {
            BuiltIn::FragColor | BuiltIn::FragData => return Port::Color(element),
            BuiltIn::SecondaryFragColor | BuiltIn::SecondaryFragData => return Port::SecondColor(element),
            BuiltIn::LastFragData | BuiltIn::LastFragColorArm => return Port::LastColor(element),
            BuiltIn::Position => (Some("result.position"), Spirv::Position, Clip),
            BuiltIn::PointSize => (Some("result.pointsize"), Spirv::PointSize, Copy),
            BuiltIn::FragCoord => (Some("fragment.position"), Spirv::FragCoord, WindowY),
            BuiltIn::FrontFacing => (None, Spirv::FrontFacing, Facing),
            BuiltIn::PointCoord => (None, Spirv::PointCoord, FlipT),
            BuiltIn::FragDepth => (Some("result.depth"), Spirv::FragDepth, Clamp),
            BuiltIn::VertexId => (None, Spirv::VertexIndex, Copy),
            BuiltIn::InstanceId => (None, Spirv::InstanceIndex, Copy),
        };
        Port::BuiltIn(BuiltInPort { ty: built_in.declaration().ty, arb, spirv, conversion })
    }

    /// The number of its attribute, varying or draw buffer.
    pub fn location(self) -> Option<u32> {
        match self {
            Port::Location(n) | Port::Color(n) | Port::SecondColor(n) | Port::LastColor(n) => Some(n),
            Port::BuiltIn(_) => None,
        }
    }

    pub fn is(self, built_in: BuiltIn) -> bool {
        self == Port::of(built_in, 0)
    }
}
