//! The bytes of a draw's uniform blocks.

use super::Scene;
use super::numbers::Numbers;
use crate::bits::Bits;
use crate::exec::Executor;
use crate::il::split_index;
use crate::{BlockMember, Program, ScalarKind, Stage};

/// For each of the program's active blocks. One that no stage uses has none.
#[derive(Debug)]
pub(super) struct Blocks(Vec<Vec<u8>>);

impl Blocks {
    pub fn new(program: &Program, scene: &Scene) -> Blocks {
        let blocks = program.uniform_blocks().iter();
        let sizes =
            blocks.map(|block| if block.vertex.or(block.fragment).is_some() { block.size } else { 0 });
        let mut all: Vec<_> = sizes.map(|size| vec![0; size as usize]).collect();
        for (name, given) in scene.0.blocks.iter().flatten() {
            if let Some(index) = program.uniform_block_index(name) {
                all[index].iter_mut().zip(&given.0).for_each(|(byte, &given)| *byte = given);
            }
        }
        Blocks(all)
    }

    /// Does nothing unless the name is a member's.
    pub fn set_member(&mut self, program: &Program, name: &str, numbers: &Numbers) -> Result<(), String> {
        let Some((block, member, element)) = find_member(program, name) else { return Ok(()) };
        let (ty, dialect) = (member.ty, program.il(Stage::Vertex).dialect);
        let scalars = numbers.elements(ty, member.size as usize - element, dialect)?;
        let skipped = element * member.array_stride as usize;
        for (offset, bits) in member.offsets().zip(scalars) {
            let Bits(word) =
                if ty.kind() == ScalarKind::Bool { Bits((bits.float() != 0.0).into()) } else { bits };
            if let Some(bytes) = self.0[block].get_mut(skipped + offset..).and_then(<[u8]>::first_chunk_mut) {
                *bytes = word.to_le_bytes();
            }
        }
        Ok(())
    }

    /// Sets the blocks that a stage uses.
    pub fn give(&self, program: &Program, stage: Stage, executor: &mut Executor) {
        for (block, bytes) in program.uniform_blocks().iter().zip(&self.0) {
            if let Some(placement) = block.placement(stage) {
                executor.set_block(placement.index, bytes);
            }
        }
    }
}

/// The block, the member and the member's element that a name such as `Light[1].turns[2]` means.
pub(super) fn find_member<'a>(program: &'a Program, name: &str) -> Option<(usize, &'a BlockMember, usize)> {
    // GL's name for a member leaves out the block's element.
    let in_block_array = name.split_once('.').and_then(|(block, rest)| {
        let (array, _) = split_index(block)?;
        Some((program.uniform_block_index(block)?, format!("{array}.{rest}")))
    });
    let name = in_block_array.as_ref().map_or(name, |(_, name)| name);
    let indexed = split_index(name);
    let (base_name, element) = indexed.unwrap_or((name, 0));
    let index = program.uniform_index(base_name)?.checked_sub(program.uniforms().len())?;
    let member = &program.block_members()[index];
    let block = in_block_array.as_ref().map_or(member.block, |&(block, _)| block);
    (indexed.is_none() || (member.is_array() && element < member.size)).then_some((
        block,
        member,
        element as usize,
    ))
}
