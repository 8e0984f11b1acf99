//! The SIMD executor: IL decoded once into scalar micro-operations, each of which works on a row of invocations.
//!
//! `lower` turns instructions into operations on values, with `builder` choosing the operations and
//! `variables` tracking what each register holds. `allocate` drops what is dead and gives each value a
//! row. `machine` runs the result.

mod allocate;
mod builder;
mod lower;
mod machine;
mod variables;

pub(super) use machine::Machine;

use super::flow::Flowchart;
use crate::il::{Opcode, Register, Shader, Target};
use std::ops::Range;

/// A shader that needs more rows than this, 32 MB, is left to the reference interpreter.
const MOST_ROWS: usize = 1 << 16;

/// What an operation does. `a` to `f` are its operands: first rows, then (in capitals) indices in the
/// table of scalars, which are the same for the whole draw, then plain numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    // These give a value. Unless noted, they mean what the opcode of the same name means for one lane.
    Abs,
    Add,
    /// `a + B`
    AddScalar,
    Arl,
    Cmp,
    Cos,
    Ddx,
    Ddy,
    Div,
    /// `a*b + c*d + e*f`
    Dot,
    /// `a*D + b*E + c*F`
    DotScalars,
    Ex2,
    /// Opcode `c` of `a` and `b`, with the bits that constant folding and hoisting give.
    Exact,
    Flr,
    Frc,
    /// Row `b + c * clamp(a, 0, d)`. Unless `e` is 0, inactive invocations need it too.
    Gather,
    /// The same, among the scalars.
    GatherScalar,
    Lg2,
    /// A copy of the fixed row `a`.
    Load,
    /// Component `b` of `LOG`.
    Log,
    Lrp,
    Mad,
    /// `a*C + b`
    MadByScalar,
    /// `a*b + C`
    MadScalar,
    /// `a*B + C`
    MadScalars,
    Max,
    Min,
    Mul,
    /// `a * B`
    MulScalar,
    /// `a - b*c`
    MulSubtract,
    Pow,
    Rsq,
    Saturate,
    /// `B / a`
    ScalarDiv,
    /// `B - a`
    ScalarSub,
    Seq,
    Sin,
    Sle,
    Slt,
    Sne,
    /// `A`
    Splat,
    Sqrt,
    Ssg,
    Sub,
    /// The trips finished by the loop that run `a` opens.
    Trip,
    Trunc,

    // These have effects.
    /// Zeroes `b` fixed rows from `a` on.
    Clear,
    /// Discards the passing invocations, after which none pass.
    Discard,
    /// Makes lookup `f` at `a`, `b`, `c` with bias or level `d` and sampler index `e`, into the texel rows.
    /// The target is the mask of channels.
    Lookup,
    /// Keeps `a` to the end, as output component `b`.
    Output,
    /// Adds all invocations to the passing ones, if `A` is not zero.
    PassAll,
    /// These add the invocations where `a` compares so with `b` to the passing ones.
    PassEqual,
    PassLess,
    PassLessEqual,
    PassNotEqual,
    /// Writes `b` to the active invocations of row `c + d * clamp(a, 0, e)`.
    Scatter,
    /// Copies `a` to the target, a fixed row.
    Store,
    /// The same, in the active invocations only.
    StoreActive,
}

impl Kind {
    fn gives_value(self) -> bool {
        (self as u8) < Kind::Clear as u8
    }
}

/// Until rows are allocated, a value is known by the index of the operation that gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Op {
    kind: Kind,
    /// How many of the operands are values.
    values: u8,
    target: u32,
    operands: [u32; 6],
}

/// Work done once for a draw, whose result is a scalar.
#[derive(Clone, Copy, Debug)]
enum Hoisted {
    Eval(Opcode, [u32; 3]),
    /// As [`Kind::GatherScalar`], with a scalar for an index.
    Gather([u32; 4]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LevelFrom {
    Quads,
    BiasedQuads,
    Operand,
    GradientRows,
}

#[derive(Clone, Copy, Debug)]
struct LookupSite {
    sampler: Register,
    target: Target,
    level: LevelFrom,
}

/// The fixed rows that follow the inputs: four of texels, four for one sampler among several, six of gradients.
const TEXEL_ROWS: u32 = 0;
const GRADIENT_ROWS: u32 = 8;
const LOOKUP_ROWS: u32 = 14;

/// A decoded shader.
#[derive(Debug)]
pub(super) struct Code {
    flowchart: Flowchart,
    ops: Vec<Op>,
    /// The operations of each of the flowchart's runs, then those that fetch the outputs, then those that come first.
    blocks: Vec<Range<usize>>,
    lookups: Vec<LookupSite>,
    /// The first values of the scalars: the uniforms' components, the constants', then the results of `hoisted`.
    scalars: Vec<f32>,
    uniform_components: usize,
    /// For each sampler slot, whether it is for an external image.
    external_slots: Vec<bool>,
    hoisted: Vec<Hoisted>,
    /// Fixed rows that hold a scalar in every invocation, as row and scalar.
    splats: Vec<(u32, u32)>,
    /// The rows of the inputs come first; this many.
    input_rows: u32,
    pub rows: usize,
    pub inputs_read: Vec<usize>,
    pub output_rows: Vec<usize>,
}

/// `None` if the shader needs too much memory in this form.
pub(super) fn decode(shader: &Shader) -> Option<Code> {
    let (mut code, regions) = lower::lower(shader);
    allocate::allocate(&mut code, &regions);
    (code.rows <= MOST_ROWS).then_some(code)
}
