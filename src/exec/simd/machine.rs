//! Running micro-operations over a batch of invocations.

use super::{Code, GRADIENT_ROWS, Hoisted, Kind, LevelFrom, Op, TEXEL_ROWS};
use crate::bits::Bits;
use crate::exec::budget::{self, Budget};
use crate::exec::flow::Flow;
use crate::exec::math::{self, clamp, to_whole};
use crate::exec::wide::{BATCH_SIZE, CHUNK, Invocations, Row, Vectors, keep_chunks_apart, select};
use crate::exec::{Detail, Lookup, ShadeError, Textures, copy_padded};
use crate::il::{Opcode, Test, eval};
use std::sync::Arc;

#[derive(Clone)]
pub(in crate::exec) struct Machine {
    code: Arc<Code>,
    pub flow: Flow,
    scalars: Vec<f32>,
    units: Vec<u32>,
}

impl Machine {
    pub fn new(code: Code) -> Machine {
        let (flow, scalars, units) =
            (Flow::new(&code.flowchart), code.scalars.clone(), vec![0; code.external_slots.len()]);
        Machine { code: Arc::new(code), flow, scalars, units }
    }

    pub fn set_uniforms(&mut self, registers: &[[f32; 4]], units: &[u32], rows: &mut [Row]) {
        let (code, scalars) = (&self.code, &mut self.scalars);
        copy_padded(&mut self.units, units);
        copy_padded(&mut scalars[..code.uniform_components], registers.as_flattened());
        for (result, &work) in (scalars.len() - code.hoisted.len()..).zip(&code.hoisted) {
            let scalar = |index: u32| scalars[index as usize];
            scalars[result] = match work {
                Hoisted::Eval(opcode, sources) => {
                    eval::scalar(opcode, sources.map(|it| scalar(it).into())).float()
                }
                Hoisted::Gather([index, first, stride, last]) => {
                    scalar(choose(scalar(index), [first, stride, last]))
                }
            };
        }
        for &(row, scalar) in &code.splats {
            rows[row as usize].fill(scalars[scalar as usize]);
        }
    }

    /// Shades the batch in the input rows. Gives the invocations that are still live.
    pub fn run(
        &mut self,
        vectors: Vectors,
        rows: &mut [Row],
        live: Invocations,
        textures: &dyn Textures,
    ) -> Result<Invocations, ShadeError> {
        vectors.run(
            #[inline(always)]
            || self.run_blocks(vectors, rows, live, textures),
        )
    }

    #[inline(always)]
    fn run_blocks(
        &mut self,
        vectors: Vectors,
        rows: &mut [Row],
        live: Invocations,
        textures: &dyn Textures,
    ) -> Result<Invocations, ShadeError> {
        let (code, flow, scalars) = (&*self.code, &mut self.flow, &self.scalars[..]);
        let sampler = Sampler { code, units: &self.units, textures, vectors };
        let (epilogue, prologue) = (code.blocks.len() - 2, code.blocks.len() - 1);
        flow.start(live);
        let mut block = prologue;
        loop {
            let mut passing = 0;
            for op in &code.ops[code.blocks[block].clone()] {
                if !execute(op, rows, scalars, flow, &mut passing, &sampler) {
                    flow.leave(&code.flowchart, block, 0)?;
                    return Ok(0);
                }
            }
            block = match block {
                _ if block == prologue => 0,
                _ if block == epilogue => return Ok(flow.live),
                _ => flow.leave(&code.flowchart, block, passing)?.unwrap_or(epilogue),
            };
        }
    }
}

/// Gives whether any invocation is still live.
#[inline(always)]
fn execute(
    op: &Op,
    rows: &mut [Row],
    scalars: &[f32],
    flow: &mut Flow,
    passing: &mut Invocations,
    sampler: &Sampler<'_>,
) -> bool {
    let (target, operand) = (op.target as usize, |index: usize| op.operands[index] as usize);
    // Names the operands in order, rows and then scalars, and sets each invocation of the target. Going a chunk at
    // a time lets the target be an operand as well.
    macro_rules! each_invocation {
        ($($row:ident)* $(; $($scalar:ident)+)? => $value:expr) => {{
            let [$($row,)* $($($scalar,)+)? ..] = op.operands;
            $($(let $scalar = scalars[$scalar as usize];)+)?
            assert!((target < rows.len()) $(& (($row as usize) < rows.len()))*);
            for chunk in 0..BATCH_SIZE / CHUNK {
                $(let $row = rows[$row as usize].chunk(chunk);)*
                let mut result = [0.0; CHUNK];
                for invocation in 0..CHUNK {
                    $(let $row = $row[invocation];)*
                    result[invocation] = $value;
                }
                *rows[target].chunk_mut(chunk) = result;
                keep_chunks_apart();
            }
        }};
    }
    let compare = |test, rows: &[Row]| sampler.vectors.compare(test, &rows[operand(0)], &rows[operand(1)]);
    let choices = |first: usize| [op.operands[first], op.operands[first + 1], op.operands[first + 2]];
    let gathered = |flow: &Flow| if operand(4) == 0 { flow.needed() } else { flow.wanted };
    match op.kind {
        Kind::Abs => each_invocation!(a => a.abs()),
        Kind::Add => each_invocation!(a b => a + b),
        Kind::AddScalar => each_invocation!(a; b => a + b),
        Kind::Arl => each_invocation!(a => if a.is_nan() { 0.0 } else { a.floor() }),
        Kind::Cmp => each_invocation!(a b c => if a < 0.0 { b } else { c }),
        Kind::Cos | Kind::Sin
            if has_huge_angle(&rows[operand(0)])
                && needs_huge_angle(sampler.vectors, &rows[operand(0)], flow) =>
        {
            one_by_one(op, rows, flow)
        }
        Kind::Cos => each_invocation!(a => math::cos(a)),
        Kind::Ddx => differences::<1>(rows, target, operand(0)),
        Kind::Ddy => differences::<2>(rows, target, operand(0)),
        Kind::Div => each_invocation!(a b => a / b),
        Kind::Dot => each_invocation!(a b c d e f => a * b + c * d + e * f),
        Kind::DotScalars => each_invocation!(a b c; d e f => a * d + b * e + c * f),
        Kind::Ex2 => each_invocation!(a => math::exp2(a)),
        Kind::Exact | Kind::Log => one_by_one(op, rows, flow),
        Kind::Flr => each_invocation!(a => a.floor()),
        Kind::Frc => each_invocation!(a => a - a.floor()),
        Kind::Gather => match common_choice(
            sampler.vectors,
            &rows[operand(0)],
            choices(1),
            gathered(flow),
            &mut flow.budget,
        ) {
            Some(row) => rows[target] = rows[row],
            None => (0..BATCH_SIZE).for_each(|invocation| {
                rows[target][invocation] =
                    rows[choose(rows[operand(0)][invocation], choices(1)) as usize][invocation];
            }),
        },
        Kind::GatherScalar => {
            match common_choice(
                sampler.vectors,
                &rows[operand(0)],
                choices(1),
                gathered(flow),
                &mut flow.budget,
            ) {
                Some(scalar) => rows[target].fill(scalars[scalar]),
                None => each_invocation!(a => scalars[choose(a, choices(1)) as usize]),
            }
        }
        Kind::Lg2 => each_invocation!(a => math::log2(a)),
        Kind::Load | Kind::Store => each_invocation!(a => a),
        Kind::Lrp => each_invocation!(a b c => a * b + (1.0 - a) * c),
        Kind::Mad => each_invocation!(a b c => a * b + c),
        Kind::MadByScalar => each_invocation!(a b; c => a * c + b),
        Kind::MadScalar => each_invocation!(a b; c => a * b + c),
        Kind::MadScalars => each_invocation!(a; b c => a * b + c),
        Kind::Max => each_invocation!(a b => if (b > a) | a.is_nan() { b } else { a }),
        Kind::Min => each_invocation!(a b => if (b < a) | a.is_nan() { b } else { a }),
        Kind::Mul => each_invocation!(a b => a * b),
        Kind::MulScalar => each_invocation!(a; b => a * b),
        Kind::MulSubtract => each_invocation!(a b c => a - b * c),
        Kind::Pow => each_invocation!(a b => math::pow(a, b)),
        Kind::Rsq => each_invocation!(a => 1.0 / a.abs().sqrt()),
        Kind::Saturate => each_invocation!(a => clamp(a, 0.0, 1.0)),
        Kind::ScalarDiv => each_invocation!(a; b => b / a),
        Kind::ScalarSub => each_invocation!(a; b => b - a),
        Kind::Seq => each_invocation!(a b => f32::from(a == b)),
        Kind::Sin => each_invocation!(a => math::sin(a)),
        Kind::Sle => each_invocation!(a b => f32::from(a <= b)),
        Kind::Slt => each_invocation!(a b => f32::from(a < b)),
        Kind::Sne => each_invocation!(a b => f32::from(a != b)),
        Kind::Splat => rows[target].fill(scalars[operand(0)]),
        Kind::Sqrt => each_invocation!(a => a.sqrt()),
        Kind::Ssg => each_invocation!(a => f32::from(a > 0.0) - f32::from(a < 0.0)),
        Kind::Sub => each_invocation!(a b => a - b),
        Kind::Trip => rows[target].fill(flow.trip(operand(0)) as f32),
        Kind::Trunc => each_invocation!(a => a.trunc()),

        Kind::Clear => rows[operand(0)..][..operand(1)].fill(Row::ZERO),
        Kind::Discard => {
            flow.discard(std::mem::take(passing));
            return flow.live != 0;
        }
        Kind::Lookup => sampler.look_up(op, rows, flow.needed(), &mut flow.budget),
        Kind::Output => unreachable!("allocating rows removes these"),
        Kind::PassAll => *passing |= if scalars[operand(0)] != 0.0 { Invocations::MAX } else { 0 },
        Kind::PassEqual => *passing |= compare(Test::Equal, rows),
        Kind::PassLess => *passing |= compare(Test::Less, rows),
        Kind::PassLessEqual => *passing |= compare(Test::LessEqual, rows),
        Kind::PassNotEqual => *passing |= compare(Test::NotEqual, rows),
        Kind::Scatter => match common_choice(
            sampler.vectors,
            &rows[operand(0)],
            choices(2),
            flow.needed(),
            &mut flow.budget,
        ) {
            Some(row) => copy_invocations(rows, row, operand(1), flow.active),
            None => (0..BATCH_SIZE).filter(|invocation| flow.active >> invocation & 1 != 0).for_each(
                |invocation| {
                    rows[choose(rows[operand(0)][invocation], choices(2)) as usize][invocation] =
                        rows[operand(1)][invocation];
                },
            ),
        },
        Kind::StoreActive => copy_invocations(rows, target, operand(0), flow.active),
    }
    true
}

#[inline(always)]
fn copy_invocations(rows: &mut [Row], to: usize, from: usize, invocations: Invocations) {
    for chunk in 0..BATCH_SIZE / CHUNK {
        let bits = (invocations >> (chunk * CHUNK)) as u16;
        *rows[to].chunk_mut(chunk) = select(bits, *rows[from].chunk(chunk), *rows[to].chunk(chunk));
        keep_chunks_apart();
    }
}

/// `DDX` or `DDY`: the difference between the invocations whose numbers differ in `BIT`.
#[inline(always)]
fn differences<const BIT: usize>(rows: &mut [Row], to: usize, from: usize) {
    for chunk in 0..BATCH_SIZE / CHUNK {
        let (values, mut result) = (*rows[from].chunk(chunk), [0.0; CHUNK]);
        for invocation in 0..CHUNK {
            result[invocation] = values[invocation | BIT] - values[invocation & !BIT];
        }
        *rows[to].chunk_mut(chunk) = result;
        keep_chunks_apart();
    }
}

#[inline(always)]
fn has_huge_angle(angles: &Row) -> bool {
    angles.iter().fold(false, |any, angle| any | (angle.abs() > math::LARGEST_ANGLE))
}

#[cold]
fn needs_huge_angle(vectors: Vectors, angles: &Row, flow: &Flow) -> bool {
    let [below, above] = [-math::LARGEST_ANGLE, math::LARGEST_ANGLE].map(|bound| Row([bound; BATCH_SIZE]));
    (vectors.compare(Test::Less, angles, &below) | vectors.compare(Test::Less, &above, angles))
        & flow.needed()
        != 0
}

/// What has no quick form: exact functions, huge angles, and `LOG`, which the compiler never emits.
#[inline(never)]
fn one_by_one(op: &Op, rows: &mut [Row], flow: &mut Flow) {
    let [first, second, third, ..] = op.operands.map(|operand| operand as usize);
    let opcode = match op.kind {
        Kind::Cos => Opcode::Cos,
        Kind::Exact => Opcode::ALL[third],
        Kind::Log => Opcode::Log,
        Kind::Sin => Opcode::Sin,
        kind => unreachable!("{kind:?} works on whole rows"),
    };
    let (needed, mut huge_angles) = (flow.needed(), 0);
    for invocation in (0..BATCH_SIZE).filter(|invocation| needed >> invocation & 1 != 0) {
        let a = rows[first][invocation];
        let is_huge = matches!(opcode, Opcode::Cos | Opcode::Sin) && a.abs() > math::LARGEST_ANGLE;
        huge_angles += u32::from(is_huge);
        rows[op.target as usize][invocation] = match op.kind {
            Kind::Exact => eval::scalar(opcode, [a, rows[second][invocation], 0.0].map(Bits::from)).float(),
            Kind::Log => eval::vector(opcode, [[a.into(); 4]; 3])[second].float(),
            _ if is_huge => eval::scalar(opcode, [a.into(); 3]).float(),
            Kind::Cos => math::cos(a),
            _ => math::sin(a),
        };
    }
    flow.budget.surcharge(budget::one_by_one_cost(opcode, needed.count_ones(), huge_angles));
}

/// The row, scalar or sampler slot that a whole number chooses.
#[inline(always)]
fn choose(index: f32, [first, stride, last]: [u32; 3]) -> u32 {
    first + stride * to_whole(clamp(index, 0.0, last as f32))
}

/// What all of these invocations choose, if they agree, as they do for a loop's counter. If not, the budget pays.
#[inline(always)]
fn common_choice(
    vectors: Vectors,
    indices: &Row,
    choices: [u32; 3],
    invocations: Invocations,
    budget: &mut Budget,
) -> Option<usize> {
    let first = indices[invocations.trailing_zeros() as usize % BATCH_SIZE];
    let others = vectors.compare(Test::NotEqual, indices, &Row([first; BATCH_SIZE]));
    if others & invocations != 0 {
        budget.surcharge(budget::DIVERGENT_INDEX);
        return None;
    }
    Some(choose(first, choices) as usize)
}

struct Sampler<'a> {
    code: &'a Code,
    units: &'a [u32],
    textures: &'a dyn Textures,
    vectors: Vectors,
}

impl Sampler<'_> {
    /// Samples once for each sampler slot that some of these invocations choose.
    #[inline(never)]
    fn look_up(&self, op: &Op, rows: &mut [Row], mut invocations: Invocations, budget: &mut Budget) {
        let sampler = self.code.lookups[op.operands[5] as usize].sampler;
        let texels = (self.code.input_rows + TEXEL_ROWS) as usize;
        let Some(relative) = sampler.relative else {
            return budget.surcharge(self.sample(op, rows, sampler.index.into(), texels, invocations));
        };
        let choices = [sampler.index, relative.stride, relative.length - 1].map(u32::from);
        let slots = rows[op.operands[4] as usize].map(|index| choose(index, choices));
        while let Some(&slot) = slots.get(invocations.trailing_zeros() as usize) {
            let alike = slots
                .iter()
                .rfold(0, |invocations, &other| invocations << 1 | Invocations::from(other == slot));
            budget.surcharge(
                budget::DIVERGENT_INDEX
                    + self.sample(op, rows, slot as usize, texels + 4, alike & invocations),
            );
            (texels..texels + 4).for_each(|row| copy_invocations(rows, row, row + 4, alike));
            invocations &= !alike;
        }
    }

    /// Asks only for the invocations up to the last that is wanted, in eights. Gives the cost.
    #[inline(always)]
    fn sample(
        &self,
        op: &Op,
        rows: &mut [Row],
        slot: usize,
        first_texel: usize,
        invocations: Invocations,
    ) -> u64 {
        let count = (BATCH_SIZE - (invocations | 1).leading_zeros() as usize).next_multiple_of(8);
        let site = self.code.lookups[op.operands[5] as usize];
        let (before, rest) = rows.split_at_mut(first_texel);
        let ([red, green, blue, alpha], after) =
            rest.split_first_chunk_mut().expect("lookups have their rows");
        let row = |row: u32| -> &[f32] {
            let row = row as usize;
            &before.get(row).unwrap_or_else(|| &after[row - first_texel - 4])[..count]
        };
        let [s, t, r, w, ..] = op.operands;
        let detail = match site.level {
            LevelFrom::Quads => Detail::Quads(None),
            LevelFrom::BiasedQuads => Detail::Quads(Some(row(w))),
            LevelFrom::Operand => Detail::Level(row(w)),
            LevelFrom::GradientRows => {
                let first = self.code.input_rows + GRADIENT_ROWS;
                Detail::Gradients([[0, 1, 2], [3, 4, 5]].map(|axes| axes.map(|axis| row(first + axis))))
            }
        };
        let (unit, coordinates, channels) = (self.units[slot], [row(s), row(t), row(r)], op.target as u8);
        let (target, is_external) = (site.target, self.code.external_slots[slot]);
        let lookup =
            Lookup { unit, target, is_external, coordinates, detail, channels, vectors: self.vectors };
        self.textures.sample(
            &lookup,
            [&mut red[..count], &mut green[..count], &mut blue[..count], &mut alpha[..count]],
        );
        self.textures.cost(&lookup).into()
    }
}
