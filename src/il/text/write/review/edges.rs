//! Which basic blocks lead to which, through calls and returns too.

use crate::il::{Block, Condition, Control, Shader};

/// The blocks, and after them an empty one for the end of each routine, each with those that can run just before it.
pub(super) fn predecessors(shader: &Shader, blocks: &[Block]) -> Vec<Vec<usize>> {
    let nestings = shader.regions();
    let mut before = vec![Vec::new(); blocks.len() + shader.routines.len()];
    let block_at = |routine: usize, instruction: usize| match shader.routines[routine].instructions.end {
        end if end == instruction => blocks.len() + routine,
        _ => blocks.partition_point(|block| block.instructions.end <= instruction),
    };
    for block in blocks.iter().filter(|block| !block.instructions.is_empty()) {
        let last = block.instructions.end - 1;
        let (instruction, nesting) = (&shader.instructions[last], nestings[last]);
        let after = |instruction: usize| block_at(block.routine, instruction + 1);
        let own = || nesting.own.expect("it is part of a region");
        let around = || nesting.innermost_loop.expect("it is in a loop");
        let otherwise = (instruction.condition != Condition::ALWAYS).then(|| after(last));
        let targets = match instruction.opcode.control() {
            None | Some(Control::EndIf) => [Some(after(last)), None],
            Some(Control::If) => [Some(after(last)), Some(after(own().otherwise.unwrap_or(own().closer)))],
            Some(Control::Else) => [Some(after(own().closer)), None],
            Some(Control::Loop) => {
                [Some(after(last)), (shader.trip_count(instruction) == 0).then(|| after(own().closer))]
            }
            Some(Control::EndLoop) => [Some(after(last)), Some(after(own().opener))],
            Some(Control::Break) => [Some(after(around().closer)), otherwise],
            Some(Control::Continue) => {
                before[after(around().closer)].push(block.number);
                [Some(after(around().opener)), otherwise]
            }
            Some(Control::Call) => {
                let callee = usize::from(instruction.callee);
                before[after(last)].push(blocks.len() + callee);
                [Some(block_at(callee, shader.routines[callee].instructions.start)), otherwise]
            }
            Some(Control::Return) => [Some(blocks.len() + block.routine), otherwise],
        };
        targets.into_iter().flatten().for_each(|target| before[target].push(block.number));
    }
    before
}
