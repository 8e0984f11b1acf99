//! The loops over a batch that the operations are made of.
//!
//! All of the quick ones are `#[inline(always)]`, so that they are compiled for each set of vector instructions.

use super::{Code, Op};
use crate::bits::Bits;
use crate::exec::budget;
use crate::exec::flow::Flow;
use crate::exec::math::{self, clamp, to_whole};
use crate::exec::wide::{
    BATCH_SIZE, CHUNK, Comparison, Invocations, Row, Vectors, keep_chunks_apart, select,
};
use crate::il::{FormulaUser, Opcode, eval};
use std::array::from_fn;

/// Sets an operation's target from its operands, which are named in order: first the rows, then any scalars.
/// Going a chunk at a time lets the target be an operand as well.
macro_rules! each_invocation {
    ($op:ident, $rows:ident[$($row:ident)+] $(, $scalars:ident[$($scalar:ident)+])? => $value:expr) => {{
        let (target, [$($row,)* $($($scalar,)+)? ..]) = ($op.target as usize, $op.operands);
        $($(let $scalar = $scalars[$scalar as usize];)+)?
        // With one check here, the loop needs none.
        assert!((target < $rows.len()) $(& (($row as usize) < $rows.len()))*);
        for chunk in 0..BATCH_SIZE / CHUNK {
            $(let $row = $rows[$row as usize].chunk(chunk);)*
            let mut result = [0.0; CHUNK];
            for invocation in 0..CHUNK {
                $(let $row = $row[invocation];)*
                result[invocation] = $value;
            }
            *$rows[target].chunk_mut(chunk) = result;
            keep_chunks_apart();
        }
    }};
}
pub(super) use each_invocation;

/// Whether an opcode's formula takes single numbers, and not whole registers.
pub(super) fn has_scalar_formula(opcode: Opcode) -> bool {
    struct IsScalar;

    impl FormulaUser for IsScalar {
        type Output = bool;

        fn scalar(self, _: impl Fn([Bits; 3]) -> Bits) -> bool {
            true
        }

        fn vector(self, _: impl Fn([[f32; 4]; 3]) -> [f32; 4]) -> bool {
            false
        }
    }

    opcode.with_formula(IsScalar) == Some(true)
}

/// The kernel of every opcode with a scalar formula. The compiler makes a loop of it for each.
#[inline(always)]
pub(super) fn formula(opcode: Opcode, op: &Op, rows: &mut [Row]) {
    struct WholeRows<'a>(&'a Op, &'a mut [Row]);

    impl FormulaUser for WholeRows<'_> {
        type Output = ();

        #[inline(always)]
        fn scalar(self, formula: impl Fn([Bits; 3]) -> Bits) {
            let WholeRows(op, rows) = self;
            each_invocation!(op, rows[a b c] => formula([a.into(), b.into(), c.into()]).float());
        }

        fn vector(self, _: impl Fn([[f32; 4]; 3]) -> [f32; 4]) {
            unreachable!("lowering has checked that the formula is scalar");
        }
    }

    opcode.with_formula(WholeRows(op, rows));
}

/// Sets a row to `value` of each invocation that is needed, and charges the budget for going one by one.
fn one_by_one(
    opcode: Opcode,
    op: &Op,
    rows: &mut [Row],
    flow: &mut Flow,
    mut value: impl FnMut(&[Row], usize) -> f32,
) {
    let needed = flow.needed();
    for invocation in (0..BATCH_SIZE).filter(|invocation| needed >> invocation & 1 != 0) {
        rows[op.target as usize][invocation] = value(rows, invocation);
    }
    flow.budget.surcharge(budget::one_by_one_cost(opcode, needed.count_ones()));
}

#[inline(never)]
pub(super) fn slow_formula(opcode: Opcode, op: &Op, rows: &mut [Row], flow: &mut Flow) {
    let mut huge_angles = 0;
    one_by_one(opcode, op, rows, flow, |rows, invocation| {
        let sources: [f32; 3] = from_fn(|source| rows[op.operands[source] as usize][invocation]);
        huge_angles += u64::from(matches!(opcode, Opcode::Cos | Opcode::Sin) && is_huge(sources[0]));
        eval::scalar(opcode, sources.map(Bits::from)).float()
    });
    flow.budget.surcharge(huge_angles * budget::HUGE_ANGLE);
}

#[inline(never)]
pub(super) fn vector_formula(opcode: Opcode, op: &Op, rows: &mut [Row], flow: &mut Flow, code: &Code) {
    one_by_one(opcode, op, rows, flow, |rows, invocation| {
        let argument = |source, lane| rows[code.argument_row(source, lane) as usize][invocation].into();
        let sources = from_fn(|source| from_fn(|lane| argument(source, lane)));
        eval::vector(opcode, sources)[op.operands[0] as usize].float()
    });
}

#[inline(always)]
fn is_huge(angle: f32) -> bool {
    angle.abs() > math::LARGEST_ANGLE
}

/// Whether some invocation needs the sine or cosine of an angle that is too large for the polynomial.
#[inline(always)]
pub(super) fn needs_huge_angle(vectors: Vectors, angles: &Row, flow: &Flow) -> bool {
    #[cold]
    fn huge_angles(vectors: Vectors, angles: &Row) -> Invocations {
        let [least, most] = [-math::LARGEST_ANGLE, math::LARGEST_ANGLE].map(|bound| Row([bound; BATCH_SIZE]));
        vectors.compare(Comparison::Less, angles, &least) | vectors.compare(Comparison::Less, &most, angles)
    }

    let has_any = angles.iter().fold(false, |any, &angle| any | is_huge(angle));
    has_any && huge_angles(vectors, angles) & flow.needed() != 0
}

/// `SIN` or `COS`, by its formula for huge angles. The other angles still get the polynomial, so that no result
/// depends on the rest of its batch.
#[inline(never)]
pub(super) fn with_huge_angles(
    opcode: Opcode,
    polynomial: fn(f32) -> f32,
    op: &Op,
    rows: &mut [Row],
    flow: &mut Flow,
) {
    let mut huge_angles = 0;
    one_by_one(opcode, op, rows, flow, |rows, invocation| {
        let angle = rows[op.operands[0] as usize][invocation];
        if is_huge(angle) {
            huge_angles += 1;
            eval::scalar(opcode, [angle.into(); 3]).float()
        } else {
            polynomial(angle)
        }
    });
    flow.budget.surcharge(huge_angles * budget::HUGE_ANGLE);
}

#[inline(always)]
pub(super) fn copy_invocations(rows: &mut [Row], to: usize, from: usize, invocations: Invocations) {
    if invocations == Invocations::MAX {
        return rows[to] = rows[from];
    }
    // If the optimiser saw that this is the target, it would use masked stores, which are very slow on AMD's AVX2.
    let kept = std::hint::black_box(to);
    for chunk in 0..BATCH_SIZE / CHUNK {
        let bits = (invocations >> (chunk * CHUNK)) as u16;
        *rows[to].chunk_mut(chunk) = select(bits, *rows[from].chunk(chunk), *rows[kept].chunk(chunk));
        keep_chunks_apart();
    }
}

/// `DDX` or `DDY`: the difference between the invocations whose numbers differ in `BIT`.
#[inline(always)]
pub(super) fn differences<const BIT: usize>(rows: &mut [Row], to: usize, from: usize) {
    for chunk in 0..BATCH_SIZE / CHUNK {
        let (values, mut result) = (*rows[from].chunk(chunk), [0.0; CHUNK]);
        for invocation in 0..CHUNK {
            result[invocation] = values[invocation | BIT] - values[invocation & !BIT];
        }
        *rows[to].chunk_mut(chunk) = result;
        keep_chunks_apart();
    }
}

/// The row, scalar or sampler slot that a whole number chooses.
#[inline(always)]
pub(super) fn choose(index: f32, [first, stride, last]: [u32; 3]) -> u32 {
    first + stride * to_whole(clamp(index, 0.0, last as f32))
}

/// What all of these invocations choose, if they agree, as they do for a loop's counter. If they differ, the
/// caller must go one by one, and this charges the budget for that.
#[inline(always)]
pub(super) fn common_choice(
    vectors: Vectors,
    indices: &Row,
    choices: [u32; 3],
    invocations: Invocations,
    flow: &mut Flow,
) -> Option<usize> {
    let first = indices[invocations.trailing_zeros() as usize % BATCH_SIZE];
    let others = vectors.compare(Comparison::NotEqual, indices, &Row([first; BATCH_SIZE]));
    if others & invocations != 0 {
        flow.budget.surcharge(budget::DIVERGENT_INDEX);
        return None;
    }
    Some(choose(first, choices) as usize)
}
