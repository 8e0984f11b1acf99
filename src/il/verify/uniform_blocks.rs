//! Checks uniform blocks.

use super::{Culprit, Fault, MAX_REGISTERS, is_identifier, require};
use crate::Version;
use crate::il::{Element, GL_PREFIX, Layout, REGISTER_BYTES, Shader, Std140, Type};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// The registers of each element of each used block, in order.
pub(super) fn verify(shader: &Shader) -> Result<Vec<Range<usize>>, Fault> {
    let (layout, std140) = (Layout::new(&shader.structs), Std140::new(&shader.structs));
    let (mut names, mut elements) = (FxHashSet::default(), Vec::<Range<usize>>::new());
    for (index, block) in shader.uniform_blocks.iter().enumerate() {
        let name = &block.name;
        let mut check = || {
            require!(shader.version() >= Version::Es300, "{} has no uniform blocks", shader.version());
            let is_name = |name: &String| is_identifier(name) && !name.starts_with(GL_PREFIX);
            require!(is_name(name) && block.instance.iter().all(is_name), "this is no name for a block");
            require!(names.insert(name), "`{name}` is declared twice");
            require!((block.members as usize) < shader.structs.len(), "`t{}` is not declared", block.members);
            require!(block.length != Some(0), "an array needs an element");
            require!(
                block.length.is_none() || block.instance.is_some(),
                "an array of blocks needs an instance name"
            );
            let members = Type { element: Element::Struct(block.members), length: None };
            require!(layout.size(members).samplers == 0, "the block `{name}` cannot hold a sampler");
            require!(block.used || block.register == 0, "`{name}` names a register that it does not need");

            let (registers, each) =
                (std140.registers(block), (std140.block_size(block) / REGISTER_BYTES) as usize);
            require!(registers.end <= MAX_REGISTERS as usize, "`{name}` runs past the last register");
            let taken = elements.last().map_or(0, |last| last.end);
            require!(!block.used || taken <= registers.start, "`{name}` must lie after the blocks before it");
            elements.extend(registers.step_by(each).map(|first| first..first + each));
            Ok(())
        };
        Culprit::UniformBlock(index).blame(check())?;
    }
    Ok(elements)
}
