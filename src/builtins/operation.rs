//! What operators, constructors and built-in functions do, as the typed tree names it.

use crate::Precision;

/// An operator, a constructor of a basic type, or a built-in function that reads no texture.
///
/// Where the language lets a scalar stand for a vector or matrix, so does the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    /// A constructor of a basic type, which is also how a value is converted.
    Construct,
    Negate,
    /// `!` and `not`.
    Not,
    Add,
    Subtract,
    /// `*`, with its linear algebra.
    Multiply,
    Divide,
    /// `^^`.
    Xor,
    /// `%`.
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    /// `~`.
    Complement,
    ShiftLeft,
    ShiftRight,
    /// `<` and `lessThan`; likewise the next three.
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// `==` and `equal`, told apart by the result's type; likewise `NotEqual`.
    Equal,
    NotEqual,
    Radians,
    Degrees,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    /// `atan(y_over_x)` and `atan(y, x)`, told apart by the number of operands.
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Pow,
    Exp,
    Log,
    Exp2,
    Log2,
    Sqrt,
    InverseSqrt,
    Abs,
    Sign,
    Floor,
    Trunc,
    /// `roundEven`, which also serves as `round`.
    Round,
    Ceil,
    Fract,
    Mod,
    Min,
    Max,
    Clamp,
    Mix,
    /// `mix` with truth values.
    Select,
    Step,
    SmoothStep,
    IsNan,
    IsInf,
    /// `floatBitsToInt` and its kin, told apart by the types.
    BitCast,
    PackSnorm,
    UnpackSnorm,
    PackUnorm,
    UnpackUnorm,
    PackHalf,
    UnpackHalf,
    Length,
    Distance,
    Dot,
    Cross,
    Normalize,
    FaceForward,
    Reflect,
    Refract,
    MatrixCompMult,
    OuterProduct,
    Transpose,
    Determinant,
    Inverse,
    Any,
    All,
    Ddx,
    Ddy,
    Fwidth,
}

impl Operation {
    /// Whether GLSL ES 3.00 has this built-in function for ints, with an int as its result.
    pub fn has_int_form(self) -> bool {
        use Operation::*;
        matches!(self, Abs | Sign | Min | Max | Clamp)
    }

    /// Whether its formula passes through values other than its operands and its result.
    pub fn has_intermediates(self) -> bool {
        use Operation::*;
        matches!(self, Radians | Degrees | Tan | Asin | Acos | Atan | Exp | Log | Mod | SmoothStep)
            || matches!(self, Length | Distance | Normalize | FaceForward | Reflect | Refract | Fwidth)
            || matches!(self, Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Determinant | Inverse)
    }

    /// The precision of its result, if that does not come from its operands.
    pub fn fixed_precision(self) -> Option<Precision> {
        use Operation::*;
        match self {
            BitCast | PackSnorm | UnpackSnorm | PackUnorm | UnpackUnorm | PackHalf => Some(Precision::High),
            UnpackHalf => Some(Precision::Medium),
            _ => None,
        }
    }
}

/// Where a texture function's level of detail comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// The level comes from how the coordinate changes across the quad.
    Implicit,
    /// The third argument is added to the implicit level.
    Bias,
    /// The third argument is the level.
    Level,
    /// The third and fourth arguments are the coordinate's derivatives.
    Gradients,
    /// The coordinate counts texels, and the third argument is an integer level.
    Fetch,
    /// There is no coordinate: the second argument is an integer level, whose size is wanted.
    Size,
}

/// A texture function. The sampler's type gives the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lookup {
    /// The coordinate is divided by its last component.
    pub projective: bool,
    pub detail: Detail,
    /// The constant texel offset, which is not among the typed tree's arguments.
    pub offset: [i8; 3],
}
