//! Which instructions a discarded fragment can reach. In the IL it runs on, for its neighbours' derivatives.

use crate::il::{Nesting, Opcode, Shader};

/// No instruction before this one can run after a `KIL`. `None` if the shader never discards.
pub(super) fn first_after_discard(shader: &Shader, regions: &[Nesting]) -> Option<usize> {
    let opcodes = || shader.instructions.iter().map(|instruction| instruction.opcode);
    let first_kill = opcodes().position(|opcode| opcode == Opcode::Kil)?;
    // A call may lead to a `KIL`, and a loop around either runs its earlier instructions again.
    let mut first = opcodes().take(first_kill).position(|opcode| opcode == Opcode::Cal).unwrap_or(first_kill);
    while let Some(around) = regions[first].innermost_loop {
        first = around.opener;
    }
    Some(first)
}
