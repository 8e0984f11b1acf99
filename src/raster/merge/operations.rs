//! The part of GL's state that decides what becomes of a fragment.

use crate::exec::Compare;

/// GL's per-fragment operations. The default is GL's: every fragment replaces its pixel's colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Operations {
    /// For front and back faces, if `GL_STENCIL_TEST` is on.
    pub stencil: Option<[Stencil; 2]>,
    /// `glDepthFunc`, if `GL_DEPTH_TEST` is on. If it is off, no depth is written.
    pub depth_test: Option<Compare>,
    /// `glDepthMask`.
    pub depth_mask: bool,
    /// How to blend, if `GL_BLEND` is on.
    pub blend: Option<Blend>,
    /// `glColorMask`.
    pub color_mask: [bool; 4],
}

impl Default for Operations {
    fn default() -> Operations {
        Operations { stencil: None, depth_test: None, depth_mask: true, blend: None, color_mask: [true; 4] }
    }
}

/// The stencil test of one face. The default is GL's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    /// What the test asks of the reference, on the left, and the stored value.
    pub compare: Compare,
    /// It is clamped to between 0 and 255.
    pub reference: i32,
    /// The bits of both that are compared.
    pub value_mask: u32,
    /// `glStencilMask`.
    pub write_mask: u32,
    /// What a fragment does that fails the stencil test.
    pub fail: StencilOp,
    /// What one does that passes it, and fails the depth test.
    pub depth_fail: StencilOp,
    /// What one does that passes both.
    pub pass: StencilOp,
}

impl Default for Stencil {
    fn default() -> Stencil {
        Stencil {
            compare: Compare::Always,
            reference: 0,
            value_mask: u32::MAX,
            write_mask: u32::MAX,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            pass: StencilOp::Keep,
        }
    }
}

gl_enum! {
    /// What a fragment does to its pixel's stencil value.
    StencilOp {
        Keep = 0x1E00 "GL_KEEP",
        Zero = 0 "GL_ZERO",
        Replace = 0x1E01 "GL_REPLACE",
        Increment = 0x1E02 "GL_INCR",
        Decrement = 0x1E03 "GL_DECR",
        Invert = 0x150A "GL_INVERT",
        IncrementWrap = 0x8507 "GL_INCR_WRAP",
        DecrementWrap = 0x8508 "GL_DECR_WRAP",
    }
}

/// How a fragment's colour, the source, is combined with its pixel's. The default is GL's.
///
/// Each pair is for red, green and blue, and then for alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// `glBlendEquationSeparate`.
    pub equation: [Equation; 2],
    /// The fragment's factors in `glBlendFuncSeparate`.
    pub source: [Factor; 2],
    /// The pixel's.
    pub destination: [Factor; 2],
    /// `glBlendColor`, which is clamped to between 0 and 1.
    pub color: [f32; 4],
}

impl Default for Blend {
    fn default() -> Blend {
        Blend {
            equation: [Equation::Add; 2],
            source: [Factor::One; 2],
            destination: [Factor::Zero; 2],
            color: [0.0; 4],
        }
    }
}

gl_enum! {
    /// How the two terms of a blend are joined. `Min` and `Max` take the colours without their factors.
    Equation {
        Add = 0x8006 "GL_FUNC_ADD",
        Subtract = 0x800A "GL_FUNC_SUBTRACT",
        ReverseSubtract = 0x800B "GL_FUNC_REVERSE_SUBTRACT",
        Min = 0x8007 "GL_MIN",
        Max = 0x8008 "GL_MAX",
    }
}

gl_enum! {
    /// What one colour of a blend is multiplied by.
    Factor {
        Zero = 0 "GL_ZERO",
        One = 1 "GL_ONE",
        SourceColor = 0x300 "GL_SRC_COLOR",
        OneMinusSourceColor = 0x301 "GL_ONE_MINUS_SRC_COLOR",
        SourceAlpha = 0x302 "GL_SRC_ALPHA",
        OneMinusSourceAlpha = 0x303 "GL_ONE_MINUS_SRC_ALPHA",
        DestinationAlpha = 0x304 "GL_DST_ALPHA",
        OneMinusDestinationAlpha = 0x305 "GL_ONE_MINUS_DST_ALPHA",
        DestinationColor = 0x306 "GL_DST_COLOR",
        OneMinusDestinationColor = 0x307 "GL_ONE_MINUS_DST_COLOR",
        SourceAlphaSaturate = 0x308 "GL_SRC_ALPHA_SATURATE",
        ConstantColor = 0x8001 "GL_CONSTANT_COLOR",
        OneMinusConstantColor = 0x8002 "GL_ONE_MINUS_CONSTANT_COLOR",
        ConstantAlpha = 0x8003 "GL_CONSTANT_ALPHA",
        OneMinusConstantAlpha = 0x8004 "GL_ONE_MINUS_CONSTANT_ALPHA",
    }
}
