//! Writes the instructions of branches, and leaves out those that have turned out to do nothing.
//!
//! An arm often holds only moves, and the allocator has made most moves vanish. That shows only here.

use super::Assembler;
use crate::codegen::ssa::{Node, Scalar};
use crate::il::{Class, Condition, DataType, Instruction, Mask, Opcode, Selector, Shape, Test};

/// How many instructions back to look for the one that can set the condition code.
const LOOK_BACK: usize = 32;

/// The last branch's test, which the condition code still answers on every path to here.
#[derive(Clone, Copy)]
pub(super) struct LastTest {
    tested: Scalar,
    test: Test,
    condition: Condition,
    /// How many branches were open when the code was set.
    depth: u32,
}

impl Assembler<'_> {
    pub(super) fn open_branch(&mut self, node: &Node, test: Test) {
        let tested = node.operands[0][0];
        // A helper that tests a uniform does so again at each call.
        let last = self.last_test.filter(|last| (last.tested, last.test) == (tested, test));
        let last = last.unwrap_or_else(|| {
            let condition = self.set_condition_earlier(tested, test).unwrap_or_else(|| {
                let set_condition = self.reading(Opcode::Scc, [tested; 4], Mask::ALL);
                self.push(set_condition, node);
                Condition { test, swizzle: [Selector::X; 4] }
            });
            LastTest { tested, test, condition, depth: self.open_branches }
        });
        self.push(Instruction { condition: last.condition, ..Instruction::new(Opcode::If) }, node);
        self.last_test = Some(last);
        self.open_branches += 1;
    }

    /// A code that was set inside an arm is not set on the other path.
    fn leave_arm(&mut self) {
        self.last_test.take_if(|last| last.depth >= self.open_branches);
    }

    /// Has the instruction that computed `tested` set the condition code too, which saves an `SCC`. That works if it is
    /// in this basic block, and nothing has set the code since.
    fn set_condition_earlier(&mut self, tested: Scalar, test: Test) -> Option<Condition> {
        self.graph.allocated_node(tested).filter(|_| !tested.is_absolute())?;
        let (register, component) = self.component_of(tested);
        let keeps_code = |it: &&mut Instruction| {
            !(it.opcode.ends_block() || it.sets_condition || it.opcode == Opcode::Scc)
        };
        let writes_tested = |it: &&mut Instruction| {
            it.destination.register == register && Mask::from_bits(it.destination.mask).contains(component)
        };
        let recent = self.code.instructions.iter_mut().rev().take(LOOK_BACK);
        let writer = recent.take_while(keeps_code).find(writes_tested)?;
        // A bit cast can bring an integer here, which cannot set the code. A lookup of floats always has a precision.
        let looks_up_integers = writer.opcode.class() == Class::Texture && writer.precision.is_none();
        if looks_up_integers || writer.opcode.result_type() == DataType::Integer {
            return None;
        }
        writer.sets_condition = true;
        // The code is set from the value before it is negated.
        let test = match test {
            Test::Less if tested.is_negated() => Test::Greater,
            Test::GreaterEqual if tested.is_negated() => Test::LessEqual,
            _ => test,
        };
        Some(Condition { test, swizzle: [Selector::IDENTITY[component]; 4] })
    }

    /// Starts the second arm. If the first is empty, the second takes its position and the test is turned round.
    /// Only the tests for equality have opposites, because NaN fails both `LT` and `GE`.
    pub(super) fn switch_arms(&mut self, node: &Node) {
        self.leave_arm();
        let opening = self.code.instructions.last_mut().filter(|last| last.opcode == Opcode::If);
        match opening.map(|opening| &mut opening.condition.test) {
            Some(test @ Test::Equal) => *test = Test::NotEqual,
            Some(test @ Test::NotEqual) => *test = Test::Equal,
            _ => self.push(Instruction::new(Opcode::Else), node),
        }
    }

    pub(super) fn close_branch(&mut self, node: &Node) {
        self.leave_arm();
        self.open_branches -= 1;
        if self.code.instructions.last().is_some_and(|last| last.opcode == Opcode::Else) {
            self.pop();
        }
        match &mut self.code.instructions[..] {
            // Both arms are empty.
            [.., opening] if opening.opcode == Opcode::If => self.pop(),
            // `IF c; BRK; ENDIF` is `BRK (c)`, and likewise for the other jumps.
            [.., opening, jump]
                if opening.opcode == Opcode::If
                    && jump.opcode.shape() == Shape::Conditional
                    && jump.condition == Condition::ALWAYS =>
            {
                *opening = Instruction { condition: opening.condition, ..*jump };
                self.pop();
            }
            _ => self.push(Instruction::new(Opcode::EndIf), node),
        }
    }
}
