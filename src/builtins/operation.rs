//! What operators, constructors and built-in functions do, as the typed tree names it.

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
    Ceil,
    Fract,
    Mod,
    Min,
    Max,
    Clamp,
    Mix,
    Step,
    SmoothStep,
    Length,
    Distance,
    Dot,
    Cross,
    Normalize,
    FaceForward,
    Reflect,
    Refract,
    MatrixCompMult,
    Any,
    All,
    Ddx,
    Ddy,
    Fwidth,
}

impl Operation {
    /// Whether other versions of GLSL have this built-in function for ints, with an int as its result.
    pub fn has_int_form(self) -> bool {
        use Operation::*;
        matches!(self, Abs | Sign | Min | Max | Clamp)
    }

    /// Whether its formula passes through values other than its operands and its result.
    pub fn has_intermediates(self) -> bool {
        use Operation::*;
        matches!(self, Radians | Degrees | Tan | Asin | Acos | Atan | Exp | Log | Mod | SmoothStep)
            || matches!(self, Length | Distance | Normalize | FaceForward | Reflect | Refract | Fwidth)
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
