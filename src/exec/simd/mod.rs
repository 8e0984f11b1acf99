//! The SIMD executor: IL decoded once into micro-operations, each of which works on one scalar of every
//! invocation in a batch: a row.
//!
//! `lower` turns instructions into operations on values, with `builder` choosing the operations and
//! `variables` tracking what each register holds. `allocate` drops what is dead and gives each value a
//! row. `machine` runs the result, with the loops in `kernels` and the lookups in `sampler`.
//!
//! A *fixed* row has one use for the whole shader, such as an input's component. The others hold one value after
//! another. A *scalar* is a number that is the same for the whole draw, and needs no row. A *block* is the
//! operations of one of the flowchart's runs; only `block_components` and `block_parts` are about uniform blocks.

mod allocate;
mod builder;
mod kernels;
mod lower;
mod machine;
mod sampler;
mod variables;

pub(super) use machine::Machine;

use super::blocks::BlockParts;
use super::flowchart::Flowchart;
use super::lookup::Binding;
use super::wide::Comparison;
use crate::il::{Opcode, Register, Sampling, Shader, Test};
use std::ops::Range;

/// A shader that needs more rows than this, 32 MB, is left to the reference interpreter.
const MOST_ROWS: usize = 1 << 16;

/// What an operation does. `a` to `f` are its operands: first rows, then (in capitals) indices in the
/// table of scalars, then plain numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    // These three compute any arithmetic opcode from its row in the opcode table.
    /// The formula of a `lanewise` or `scalar` opcode, of `a`, `b` and `c`.
    Formula(Opcode),
    /// The same of `a` and `b`, for only the invocations that need it: the formula calls a slow function.
    SlowFormula(Opcode),
    /// Lane `a` of the formula of a `replicated` or `fixed` opcode, whose sources are in the argument rows.
    VectorFormula(Opcode),

    // These are quicker than the formulas, and give the same bits. They fuse operations, or take scalars as they are.
    /// `a + B`
    AddScalar,
    /// `a*b + c*d + e*f`
    Dot,
    /// `a*D + b*E + c*F`
    DotScalars,
    /// `a*C + b`
    MadByScalar,
    /// `a*b + C`
    MadScalar,
    /// `a*B + C`
    MadScalars,
    /// `a * B`
    MulScalar,
    /// `a - b*c`
    MulSubtract,
    /// `B / a`
    ScalarDiv,
    /// `B - a`
    ScalarSub,

    // These give the bits of the opcodes of the same names, by way of doubles, which vectorise.
    F2i,
    F2u,
    Idiv,
    Imod,
    Udiv,
    Umod,

    // These stand for the opcodes of the same names, with polynomials that vectorise.
    Cos,
    Ex2,
    Lg2,
    /// Only the last step, given the magnitude `c`: in one loop, the chain of dependent instructions would be too long.
    Pow,
    Sin,

    // These give values that no formula does.
    Ddx,
    Ddy,
    /// Row `b + c * clamp(a, 0, d)`. Unless `e` is 0, inactive invocations need it too.
    Gather,
    /// The same, among the scalars.
    GatherScalar,
    /// A copy of the fixed row `a`.
    Load,
    /// `a` with its sign bit flipped.
    Negate,
    /// `a` clamped as by `_SAT`.
    Saturate,
    /// `A`, for every invocation.
    Splat,
    /// The trips finished by the loop that run `a` opens.
    Trip,

    // These have effects, and give no value. The *passing* invocations are those that the block's exit, or the
    // next `Discard`, acts on. At the start of a block there are none.
    /// Zeroes `b` fixed rows from `a` on.
    Clear,
    /// Discards the passing invocations, after which none pass.
    Discard,
    /// Makes lookup `f` with the lanes `a` to `d` of its first source and sampler index `e`, into its site's rows.
    /// Other sources are in the argument rows. The target is the mask of channels.
    Lookup,
    /// Keeps `a` to the end, as output component `b`.
    Output,
    /// Makes all invocations pass, if `A` passes the test.
    PassAll(Test),
    /// Adds the invocations in which `a` compares so with `b` to the passing ones.
    PassWhere(Comparison),
    /// Writes `b` to row `c + d * clamp(a, 0, e)`, for the active invocations.
    Scatter,
    /// Copies `a` to the target, a fixed row.
    Store,
    /// The same, for the active invocations only.
    StoreActive,
}

impl Kind {
    fn gives_value(self) -> bool {
        use Kind::{Clear, Discard, Lookup, Output, PassAll, PassWhere, Scatter, Store, StoreActive};
        !matches!(
            self,
            Clear | Discard | Lookup | Output | PassAll(_) | PassWhere(_) | Scatter | Store | StoreActive
        )
    }
}

/// Until rows are allocated, a value is known by the index of the operation that gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Op {
    kind: Kind,
    /// How many of the operands, from the first, are values. Allocation replaces each with its row.
    values: u8,
    /// The row that it writes.
    target: u32,
    operands: [u32; 6],
}

/// Work done once for a draw, on scalars, whose result is another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Hoisted {
    Formula(Opcode, [u32; 3]),
    Negate(u32),
    /// As [`Kind::GatherScalar`], with a scalar for an index.
    Gather([u32; 4]),
}

#[derive(Clone, Copy, Debug)]
struct LookupSite {
    sampler: Register,
    sampling: Sampling,
    /// There is a quad to take the level of detail from, as there is not in a vertex shader.
    reads_quad: bool,
    offset: [i8; 3],
    /// The row of its red channel, which the other three follow.
    first_row: u32,
}

// The first fixed rows after the inputs', counted from there.
/// One sampler's four channels, where invocations choose different samplers. Until a lookup is given rows of its own, the
/// loads of its channels name these.
const TEXEL_ROWS: Range<u32> = 0..4;
/// The four lanes of each of three sources, for an operation that reads more rows than it has operands.
const ARGUMENT_ROWS: Range<u32> = 4..16;

/// A decoded shader.
#[derive(Debug)]
pub(super) struct Code {
    flowchart: Flowchart,
    ops: Vec<Op>,
    /// A block of operations for each of the flowchart's runs, then the epilogue, which fetches the outputs,
    /// and last the prologue, which runs before all others.
    blocks: Vec<Range<usize>>,
    lookups: Vec<LookupSite>,
    /// The first values of the scalars: the uniforms' components, the constants', those that are kept of the
    /// uniform blocks, then the results of `hoisted`.
    scalars: Vec<f32>,
    uniform_components: usize,
    block_components: Range<usize>,
    bindings: Vec<Binding>,
    hoisted: Vec<Hoisted>,
    /// Fixed rows that hold a scalar in every invocation, as row and scalar.
    splats: Vec<(u32, u32)>,
    /// How many rows the inputs take. They come first.
    input_rows: u32,
    pub rows: usize,
    pub inputs_read: Vec<usize>,
    pub output_rows: Vec<usize>,
}

impl Code {
    fn first_texel_row(&self) -> u32 {
        self.input_rows + TEXEL_ROWS.start
    }

    fn argument_row(&self, source: usize, lane: usize) -> u32 {
        self.input_rows + ARGUMENT_ROWS.start + (4 * source + lane) as u32
    }
}

/// `None` if the shader needs too much memory in this form.
pub(super) fn decode(shader: &Shader, flowchart: &Flowchart, block_parts: &BlockParts) -> Option<Code> {
    let (mut code, extents) = lower::lower(shader, flowchart.clone(), block_parts);
    allocate::allocate(&mut code, &extents);
    (code.rows <= MOST_ROWS).then_some(code)
}
