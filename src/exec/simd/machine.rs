//! Runs the micro-operations for a batch of invocations, block by block.

use super::kernels::{self, choose, common_choice, copy_invocations, each_invocation, needs_huge_angle};
use super::sampler::Sampler;
use super::{Code, Hoisted, Kind, Op};
use crate::exec::flow::Flow;
use crate::exec::integers::{divide, from_float};
use crate::exec::lookup::Binding;
use crate::exec::math::{self, clamp};
use crate::exec::wide::{BATCH_SIZE, CHUNK, Invocations, Row, Vectors, keep_chunks_apart};
use crate::exec::{ShadeError, Textures, copy_padded};
use crate::il::{Opcode, eval};
use std::sync::Arc;

#[derive(Clone)]
pub(in crate::exec) struct Machine {
    code: Arc<Code>,
    pub flow: Flow,
    scalars: Vec<f32>,
    /// A uniform block has been set since the hoisted work was done.
    is_stale: bool,
    bindings: Vec<Binding>,
}

impl Machine {
    pub fn new(code: Code) -> Machine {
        let (flow, scalars, bindings) =
            (Flow::new(&code.flowchart), code.scalars.clone(), code.bindings.clone());
        Machine { code: Arc::new(code), flow, scalars, is_stale: true, bindings }
    }

    pub fn set_uniforms(&mut self, registers: &[[f32; 4]], units: &[u32], rows: &mut [Row]) {
        Binding::set_units(&mut self.bindings, units);
        copy_padded(&mut self.scalars[..self.code.uniform_components], registers.as_flattened());
        self.do_hoisted_work(rows);
    }

    /// What is kept of the uniform blocks, to be changed. A draw may set many, so the work on them waits.
    pub fn block_components(&mut self) -> &mut [f32] {
        self.is_stale = true;
        &mut self.scalars[self.code.block_components.clone()]
    }

    fn do_hoisted_work(&mut self, rows: &mut [Row]) {
        self.is_stale = false;
        let (code, scalars) = (&self.code, &mut self.scalars);
        for (result, &work) in (scalars.len() - code.hoisted.len()..).zip(&code.hoisted) {
            let scalar = |index: u32| scalars[index as usize];
            scalars[result] = match work {
                Hoisted::Formula(opcode, sources) => {
                    eval::scalar(opcode, sources.map(|it| scalar(it).into())).float()
                }
                Hoisted::Negate(index) => -scalar(index),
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
        if self.is_stale {
            self.do_hoisted_work(rows);
        }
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
        let sampler = Sampler { code, bindings: &self.bindings, textures, vectors };
        let (epilogue, prologue) = (code.blocks.len() - 2, code.blocks.len() - 1);
        flow.start(live);
        let mut block = prologue;
        loop {
            let mut passing = 0;
            for op in &code.ops[code.blocks[block].clone()] {
                if !execute(op, rows, scalars, flow, &mut passing, &sampler) {
                    // Every invocation has discarded. The budget still pays for the whole block.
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

/// Does one operation. Gives whether any invocation is still live.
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
    let vectors = sampler.vectors;
    let choices = |first: usize| [op.operands[first], op.operands[first + 1], op.operands[first + 2]];
    let gathered = |flow: &Flow| if operand(4) == 0 { flow.needed() } else { flow.wanted };
    match op.kind {
        Kind::Formula(opcode) => kernels::formula(opcode, op, rows),
        Kind::SlowFormula(opcode) => kernels::slow_formula(opcode, op, rows, flow),
        Kind::VectorFormula(opcode) => kernels::vector_formula(opcode, op, rows, flow, sampler.code),

        Kind::AddScalar => each_invocation!(op, rows[a], scalars[b] => a + b),
        Kind::Dot => each_invocation!(op, rows[a b c d e f] => a * b + c * d + e * f),
        Kind::DotScalars => each_invocation!(op, rows[a b c], scalars[d e f] => a * d + b * e + c * f),
        Kind::MadByScalar => each_invocation!(op, rows[a b], scalars[c] => a * c + b),
        Kind::MadScalar => each_invocation!(op, rows[a b], scalars[c] => a * b + c),
        Kind::MadScalars => each_invocation!(op, rows[a], scalars[b c] => a * b + c),
        Kind::MulScalar => each_invocation!(op, rows[a], scalars[b] => a * b),
        Kind::MulSubtract => each_invocation!(op, rows[a b c] => a - b * c),
        Kind::ScalarDiv => each_invocation!(op, rows[a], scalars[b] => b / a),
        Kind::ScalarSub => each_invocation!(op, rows[a], scalars[b] => b - a),

        Kind::F2i => each_invocation!(op, rows[a] => from_float(a, i32::MIN.into(), i32::MAX.into())),
        Kind::F2u => each_invocation!(op, rows[a] => from_float(a, 0.0, u32::MAX.into())),
        Kind::Idiv => each_invocation!(op, rows[a b] => divide::<i32>(a, b).0),
        Kind::Imod => each_invocation!(op, rows[a b] => divide::<i32>(a, b).1),
        Kind::Udiv => each_invocation!(op, rows[a b] => divide::<u32>(a, b).0),
        Kind::Umod => each_invocation!(op, rows[a b] => divide::<u32>(a, b).1),

        Kind::Cos if needs_huge_angle(vectors, &rows[operand(0)], flow) => {
            kernels::with_huge_angles(Opcode::Cos, math::cos, op, rows, flow)
        }
        Kind::Cos => each_invocation!(op, rows[a] => math::cos(a)),
        Kind::Ex2 => each_invocation!(op, rows[a] => math::exp2(a)),
        Kind::Lg2 => each_invocation!(op, rows[a] => math::log2(a)),
        Kind::Pow => each_invocation!(op, rows[a b c] => math::finish_power(a, b, c)),
        Kind::Sin if needs_huge_angle(vectors, &rows[operand(0)], flow) => {
            kernels::with_huge_angles(Opcode::Sin, math::sin, op, rows, flow)
        }
        Kind::Sin => each_invocation!(op, rows[a] => math::sin(a)),

        Kind::Ddx => kernels::differences::<1>(rows, target, operand(0)),
        Kind::Ddy => kernels::differences::<2>(rows, target, operand(0)),
        Kind::Gather => match common_choice(vectors, &rows[operand(0)], choices(1), gathered(flow), flow) {
            Some(row) => rows[target] = rows[row],
            None => (0..BATCH_SIZE).for_each(|invocation| {
                let row = choose(rows[operand(0)][invocation], choices(1)) as usize;
                rows[target][invocation] = rows[row][invocation];
            }),
        },
        Kind::GatherScalar => {
            match common_choice(vectors, &rows[operand(0)], choices(1), gathered(flow), flow) {
                Some(scalar) => rows[target].fill(scalars[scalar]),
                None => each_invocation!(op, rows[a] => scalars[choose(a, choices(1)) as usize]),
            }
        }
        Kind::Load | Kind::Store => each_invocation!(op, rows[a] => a),
        Kind::Negate => each_invocation!(op, rows[a] => -a),
        Kind::Saturate => each_invocation!(op, rows[a] => clamp(a, 0.0, 1.0)),
        Kind::Splat => rows[target].fill(scalars[operand(0)]),
        Kind::Trip => rows[target].fill(flow.trip(operand(0)) as f32),

        Kind::Clear => rows[operand(0)..][..operand(1)].fill(Row::ZERO),
        Kind::Discard => {
            flow.discard(std::mem::take(passing));
            return flow.live != 0;
        }
        Kind::Lookup => sampler.look_up(op, rows, flow.needed(), &mut flow.budget),
        Kind::Output => unreachable!("allocating rows removes these"),
        Kind::PassAll(test) if eval::passes(test, scalars[operand(0)]) => *passing = Invocations::MAX,
        Kind::PassAll(_) => {}
        Kind::PassWhere(comparison) => {
            *passing |= vectors.compare(comparison, &rows[operand(0)], &rows[operand(1)]);
        }
        Kind::Scatter => match common_choice(vectors, &rows[operand(0)], choices(2), flow.needed(), flow) {
            Some(row) => copy_invocations(rows, row, operand(1), flow.active),
            None => {
                for invocation in (0..BATCH_SIZE).filter(|invocation| flow.active >> invocation & 1 != 0) {
                    let row = choose(rows[operand(0)][invocation], choices(2)) as usize;
                    rows[row][invocation] = rows[operand(1)][invocation];
                }
            }
        },
        Kind::StoreActive => copy_invocations(rows, target, operand(0), flow.active),
    }
    true
}
