//! The parts of a shader's uniform blocks that its code can read. Only those are copied, and they are kept side by side.

use super::declarations::{Declaration, UNDECLARED};
use crate::il::{COMPONENT_BYTES, Element, File, Instruction, REGISTER_BYTES, Runs, Shader, Std140, Type};
use std::ops::Range;

/// Registers of one block that follow each other.
#[derive(Clone, Debug)]
struct Part {
    /// As [`Executor::set_block`](super::Executor::set_block) counts them.
    block: usize,
    /// The struct that lists the block's members.
    members: u32,
    /// In bytes, from the start of the block.
    offset: usize,
    /// Their numbers in the `u` file.
    registers: Range<usize>,
    /// The place of the first among all the registers that are kept.
    place: usize,
}

/// In the order of their registers.
#[derive(Clone, Debug, Default)]
pub(super) struct BlockParts(Vec<Part>);

impl BlockParts {
    pub fn new(shader: &Shader) -> BlockParts {
        if shader.uniform_blocks.is_empty() {
            return BlockParts::default();
        }
        let operands = shader.instructions.iter().flat_map(Instruction::registers);
        let Runs(runs) = Runs::new(operands.filter(|it| it.file == File::Block).map(|it| it.span()));
        let layout = Std140::new(&shader.structs);
        let (mut parts, mut first_block, mut place) = (Vec::new(), 0_usize, 0);
        for block in &shader.uniform_blocks {
            let (all, each) = (layout.registers(block), (layout.block_size(block) / REGISTER_BYTES) as usize);
            let within = runs[runs.partition_point(|run| run.start < all.start)..].iter();
            for run in within.take_while(|run| run.start < all.end) {
                let (element, register) = ((run.start - all.start) / each, (run.start - all.start) % each);
                parts.push(Part {
                    block: first_block.saturating_add(element),
                    members: block.members,
                    offset: register * REGISTER_BYTES as usize,
                    registers: run.clone(),
                    place,
                });
                place += run.len();
            }
            first_block = first_block.saturating_add(block.length.unwrap_or(1) as usize);
        }
        parts.sort_unstable_by_key(|part| part.registers.start);
        BlockParts(parts)
    }

    /// How many registers are kept.
    pub fn register_count(&self) -> usize {
        self.0.iter().map(|part| part.registers.len()).sum()
    }

    /// Where a `u` register is kept, if the code can read it.
    pub fn place(&self, register: usize) -> Option<usize> {
        let part = self.0.get(self.0.partition_point(|part| part.registers.end <= register))?;
        Some(part.place + register.checked_sub(part.registers.start)?)
    }

    /// Fills the kept components of one block from its bytes. Any that are left out are zero.
    pub fn copy(&self, block: usize, bytes: &[u8], kept: &mut [f32]) {
        for part in self.0.iter().filter(|part| part.block == block) {
            let (words, rest) = bytes.get(part.offset..).unwrap_or_default().as_chunks();
            let components = &mut kept[4 * part.place..][..4 * part.registers.len()];
            let (whole, padding) = components.split_at_mut(words.len().min(components.len()));
            whole.iter_mut().zip(words).for_each(|(component, &word)| *component = f32::from_le_bytes(word));
            padding.fill(0.0);
            if let Some(partial) = padding.first_mut() {
                *partial = f32::from_le_bytes(std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0)));
            }
        }
    }

    /// What each kept component is declared as. Padding counts as the member before it.
    pub fn declarations(&self, shader: &Shader) -> Vec<[Declaration; 4]> {
        let layout = Std140::new(&shader.structs);
        let mut declarations = vec![[UNDECLARED; 4]; self.register_count()];
        for part in &self.0 {
            let offsets = (part.offset as u32..).step_by(COMPONENT_BYTES as usize);
            let components = declarations[part.place..][..part.registers.len()].as_flattened_mut();
            for (declaration, offset) in components.iter_mut().zip(offsets) {
                *declaration = declaration_at(shader, &layout, part.members, offset);
            }
        }
        declarations
    }
}

fn declaration_at(
    shader: &Shader,
    layout: &Std140<'_>,
    mut struct_index: u32,
    mut offset: u32,
) -> Declaration {
    let mut row_major = false;
    loop {
        let members = &shader.structs[struct_index as usize].members;
        let start_of = |member| layout.member_offset(struct_index, member, row_major);
        let index =
            members.partition_point(|it| members.element_offset(it).map(start_of) <= Some(offset)) - 1;
        offset -= start_of(index);
        row_major |= members[index].row_major;
        match members[index].ty {
            Type { element: Element::Basic(basic, precision), .. } => return (basic.kind(), precision),
            Type { element: element @ Element::Struct(inner), .. } => {
                (struct_index, offset) = (inner, offset % layout.stride(element, row_major));
            }
        }
    }
}
