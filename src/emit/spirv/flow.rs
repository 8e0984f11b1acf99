//! The flow opcodes as structured control flow.

use super::Writer;
use super::module::{Id, Value};
use crate::Diagnostic;
use crate::emit::inexpressible;
use crate::il::{Condition, Instruction, Opcode, Test};
use spirv::{LoopControl, Op};

/// SPIR-V allows 1,023 levels, and a conditional jump takes one more.
const MAX_NESTING: usize = 1022;

/// An `IF` or a loop whose end is yet to come.
pub(super) enum Region {
    /// `otherwise` is the label of the second arm, until that starts.
    If {
        otherwise: Option<Id>,
        merge: Id,
    },
    Loop {
        header: Id,
        next_trip: Id,
        merge: Id,
        trip: Id,
        trip_after: Id,
    },
}

impl Writer<'_> {
    pub fn flow(&mut self, index: usize) -> Result<(), Diagnostic> {
        let instruction = &self.shader.instructions[index];
        match instruction.opcode {
            Opcode::Scc => {
                let value = self.read(instruction.sources[0], 0b1111);
                self.set_condition(0b1111, value);
            }
            Opcode::Kil => self.discard(instruction),
            Opcode::If => {
                let (condition, otherwise) = (self.holds(instruction.condition), Some(self.module.id()));
                let merge = self.module.begin_selection(condition, otherwise);
                self.open.push(Region::If { otherwise, merge });
            }
            Opcode::Else => {
                let Some(Region::If { otherwise, merge }) = self.open.last_mut() else {
                    unreachable!("regions nest")
                };
                self.module.branch(*merge, otherwise.take().expect("an `IF` has one `ELSE`"));
            }
            Opcode::Rep | Opcode::Loop => self.begin_loop(index),
            Opcode::EndIf | Opcode::EndRep | Opcode::EndLoop => self.end_region(),
            _ => self.jump(instruction),
        }
        match self.open.len() > MAX_NESTING {
            true => {
                Err(inexpressible(format!("SPIR-V allows only {MAX_NESTING} levels of branches and loops")))
            }
            false => Ok(()),
        }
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
        let code = self.module.load(variable, 4);
        let tested = self.module.pick(code, &picks);
        let passes = self.module.compare_with(comparison, tested, 0.0);
        self.module.any(passes)
    }

    /// `BRK`, `CONT`, `CAL` and `RET`. Even a jump that always happens sits in a selection, which
    /// leaves a reachable block for whatever follows it.
    fn jump(&mut self, instruction: &Instruction) {
        let Instruction { opcode, condition, callee, .. } = *instruction;
        if opcode == Opcode::Cal && condition.test == Test::True {
            return self.call(callee.into());
        }
        let holds = self.holds(condition);
        let after = self.module.begin_selection(holds, None);
        let innermost_loop = self.open.iter().rev().find_map(|region| match *region {
            Region::Loop { next_trip, merge, .. } => Some((next_trip, merge)),
            Region::If { .. } => None,
        });
        match (opcode, innermost_loop) {
            (Opcode::Brk, Some((_, merge))) => self.module.branch(merge, after),
            (Opcode::Cont, Some((next_trip, _))) => self.module.branch(next_trip, after),
            (Opcode::Cal, _) => {
                self.call(callee.into());
                self.module.branch(after, after);
            }
            (Opcode::Ret, _) => self.module.end_block(Op::Return, &[], after),
            _ => unreachable!("{opcode:?} is no jump, or is outside a loop"),
        }
    }

    pub fn call(&mut self, routine: usize) {
        let void = self.module.void_type();
        self.module.op(Op::FunctionCall, void, &[self.functions[routine]]);
    }

    fn begin_loop(&mut self, index: usize) {
        let instruction = &self.shader.instructions[index];
        let module = &mut self.module;
        let [header, body, next_trip, merge, trip_after] = [(); 5].map(|()| module.id());
        let (int, bool) = (module.int_type(), module.bool_type(1));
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
        self.open.push(Region::Loop { header, next_trip, merge, trip, trip_after });

        if instruction.opcode == Opcode::Loop {
            let [_, start, step, _] = self.shader.loop_control(instruction);
            let [start, step] = [start, step].map(|value| module.splat(value.floor(), 1));
            let trip = module.float_op(Op::ConvertSToF, 1, &[trip]);
            let index = module.arithmetic(Opcode::Mad, &[trip, step, start]);
            let destination = instruction.destination;
            let index = module.pick(index, &[0; 4][..destination.mask.count_ones() as usize]);
            self.write(destination.register, destination.mask, index);
        }
    }

    fn end_region(&mut self) {
        let module = &mut self.module;
        match self.open.pop().expect("regions nest") {
            Region::If { otherwise, merge } => {
                otherwise.into_iter().for_each(|empty_arm| module.branch(merge, empty_arm));
                module.branch(merge, merge);
            }
            Region::Loop { header, next_trip, merge, trip, trip_after } => {
                module.branch(next_trip, next_trip);
                let (int, one) = (module.int_type(), module.int(1));
                module.define(trip_after, Op::IAdd, int, &[trip, one]);
                module.branch(header, merge);
            }
        }
    }
}
