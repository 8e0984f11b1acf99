//! The flow opcodes as structured control flow.

use super::Writer;
use super::module::{Id, Value};
use crate::emit::errors::inexpressible;
use crate::il::{Condition, Mask, Region, Test};
use crate::{Diagnostic, ScalarKind};
use rustc_hash::FxHashMap;
use spirv::{LoopControl, Op};

/// SPIR-V allows 1,023 levels, and a conditional jump takes one more.
const MAX_NESTING: usize = 1022;

/// The ids that the later instructions of each region need, by the index of its opener.
#[derive(Default)]
pub(super) struct Labels {
    branches: FxHashMap<usize, BranchIds>,
    loops: FxHashMap<usize, LoopIds>,
}

#[derive(Clone, Copy)]
struct BranchIds {
    other_arm: Id,
    merge: Id,
}

#[derive(Clone, Copy)]
struct LoopIds {
    header: Id,
    next_trip: Id,
    merge: Id,
    /// How many trips came before this one.
    trip: Id,
    /// One more than that, which the block `next_trip` works out.
    trip_after: Id,
}

impl Writer<'_> {
    pub fn check_nesting(&self, index: usize) -> Result<(), Diagnostic> {
        let opens = self.shader.instructions[index].opcode.opens();
        if opens && self.regions[index].depth >= MAX_NESTING {
            return Err(inexpressible(format!(
                "SPIR-V allows only {MAX_NESTING} levels of branches and loops"
            )));
        }
        Ok(())
    }

    fn own_region(&self, index: usize) -> Region {
        self.regions[index].own.expect("the instruction divides or closes a region")
    }

    fn innermost_loop(&self, index: usize) -> LoopIds {
        self.labels.loops[&self.regions[index].innermost_loop.expect("the jump is in a loop").opener]
    }

    pub fn set_whole_condition(&mut self, index: usize) {
        let value = self.source(index, 0, Mask::ALL);
        self.set_condition(Mask::ALL, value);
    }

    fn holds(&mut self, Condition { test, swizzle }: Condition) -> Value {
        let comparison = match test {
            Test::Less => Op::FOrdLessThan,
            Test::Equal => Op::FOrdEqual,
            Test::LessEqual => Op::FOrdLessThanEqual,
            Test::Greater => Op::FOrdGreaterThan,
            Test::NotEqual => Op::FUnordNotEqual,
            Test::GreaterEqual => Op::FOrdGreaterThanEqual,
            Test::False | Test::True => return self.module.truth(test == Test::True),
        };
        let mut picks = swizzle.map(|selector| selector as usize).to_vec();
        picks.dedup();
        let variable = self.condition();
        let code = self.module.load(variable, ScalarKind::Float, 4);
        let tested = self.module.pick(code, &picks);
        let passes = self.module.compare_with(comparison, tested, 0.0);
        self.module.any(passes)
    }

    pub fn begin_branch(&mut self, index: usize) {
        let holds = self.holds(self.shader.instructions[index].condition);
        let other_arm = self.module.id();
        let merge = self.module.begin_selection(holds, Some(other_arm));
        self.labels.branches.insert(index, BranchIds { other_arm, merge });
    }

    pub fn begin_other_arm(&mut self, index: usize) {
        let BranchIds { other_arm, merge } = self.labels.branches[&self.own_region(index).opener];
        self.module.branch(merge, other_arm);
    }

    pub fn end_branch(&mut self, index: usize) {
        let region = self.own_region(index);
        if region.otherwise.is_none() {
            self.begin_other_arm(index);
        }
        let merge = self.labels.branches[&region.opener].merge;
        self.module.branch(merge, merge);
    }

    pub fn begin_loop(&mut self, index: usize) {
        let instruction = &self.shader.instructions[index];
        let module = &mut self.module;
        let [header, body, next_trip, merge, trip_after] = [(); 5].map(|()| module.id());
        let (int, bool) = (module.int_type(), module.bool_type());
        let (zero, trips) = (module.int(0), module.int(self.shader.trip_count(instruction)));
        let before = module.block;
        module.branch(header, header);
        let trip = module.op(Op::Phi, int, &[zero, before, trip_after, next_trip]);
        let discards = self.discards.as_ref().filter(|discards| discards.can_precede(index));
        let stays = discards.map(|discards| discards.stays(module, trip, [before, next_trip]));
        let mut goes_on = module.op(Op::ULessThan, bool, &[trip, trips]);
        if let Some(stays) = stays {
            goes_on = module.op(Op::LogicalAnd, bool, &[goes_on, stays.id]);
        }
        module.statement(Op::LoopMerge, &[merge, next_trip, LoopControl::NONE.bits()]);
        module.end_block(Op::BranchConditional, &[goes_on, body, merge], body);
        self.labels.loops.insert(index, LoopIds { header, next_trip, merge, trip, trip_after });

        // A `LOOP` gives its counter to an address register.
        if let Some((register, mask)) = instruction.writes() {
            let mask = Mask::from_bits(mask);
            let [_, start, step, _] = self.shader.loop_control(instruction);
            let [start, step] = [start, step].map(|value| module.splat(value.floor(), 1));
            let trip = module.float_op(Op::ConvertSToF, 1, &[trip]);
            let counter = module.multiply_add(trip, step, start);
            let counter = module.pick(counter, &[0; 4][..mask.len()]);
            self.write(register, ScalarKind::Float, mask, counter);
        }
    }

    pub fn end_loop(&mut self, index: usize) {
        let LoopIds { header, next_trip, merge, trip, trip_after } =
            self.labels.loops[&self.own_region(index).opener];
        let module = &mut self.module;
        module.branch(next_trip, next_trip);
        let (int, one) = (module.int_type(), module.int(1));
        module.define(trip_after, Op::IAdd, int, &[trip, one]);
        module.branch(header, merge);
    }

    /// Starts the block that runs if a jump's condition holds, and gives the label of what follows the jump.
    /// Even a jump that always happens sits in a selection, so that what follows it has a reachable block.
    fn begin_jump(&mut self, index: usize) -> Id {
        let holds = self.holds(self.shader.instructions[index].condition);
        self.module.begin_selection(holds, None)
    }

    pub fn break_loop(&mut self, index: usize) {
        let after = self.begin_jump(index);
        self.module.branch(self.innermost_loop(index).merge, after);
    }

    pub fn continue_loop(&mut self, index: usize) {
        let after = self.begin_jump(index);
        self.module.branch(self.innermost_loop(index).next_trip, after);
    }

    pub fn leave_routine(&mut self, index: usize) {
        let after = self.begin_jump(index);
        self.module.end_block(Op::Return, &[], after);
    }

    pub fn call_routine(&mut self, index: usize) {
        let instruction = &self.shader.instructions[index];
        let after = (instruction.condition.test != Test::True).then(|| self.begin_jump(index));
        self.call(instruction.callee.into());
        if let Some(after) = after {
            self.module.branch(after, after);
        }
    }

    pub fn call(&mut self, routine: usize) {
        let void = self.module.void_type();
        self.module.op(Op::FunctionCall, void, &[self.functions[routine]]);
    }
}
