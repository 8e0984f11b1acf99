//! The buffers that a shader's uniform blocks are read from: one for each block, or element of an array of blocks.

use crate::il::{REGISTER_BYTES, Shader, Std140};
use std::ops::Range;

pub(super) struct Buffer {
    /// The index of its block in the shader's list.
    pub block: usize,
    /// Which element it is, if the block is an array.
    pub element: Option<u32>,
    pub registers: Range<usize>,
}

impl Buffer {
    /// Its name in GL, if its block has this one.
    pub fn name(&self, block_name: &str) -> String {
        self.element.map_or_else(|| block_name.into(), |element| format!("{block_name}[{element}]"))
    }
}

/// In the order of their registers. A buffer's place here is its slot.
pub(super) struct Buffers(pub Vec<Buffer>);

impl Buffers {
    pub fn new(shader: &Shader) -> Buffers {
        if shader.uniform_blocks.is_empty() {
            return Buffers(Vec::new());
        }
        let (layout, mut buffers) = (Std140::new(&shader.structs), Vec::new());
        for (index, block) in shader.uniform_blocks.iter().enumerate() {
            let each = (layout.block_size(block) / REGISTER_BYTES) as usize;
            buffers.extend((0..).zip(layout.registers(block).step_by(each)).map(|(element, first)| Buffer {
                block: index,
                element: block.length.and(Some(element)),
                registers: first..first + each,
            }));
        }
        Buffers(buffers)
    }

    /// The slot of the buffer that an operand's register lies in.
    pub fn slot(&self, register: usize) -> usize {
        self.0.partition_point(|buffer| buffer.registers.end <= register)
    }
}
