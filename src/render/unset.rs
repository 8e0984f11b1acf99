//! Finds the uniforms that a scene leaves at zero.

use super::Scene;
use super::blocks::find_member;
use crate::{BasicType, Program};
use rustc_hash::FxHashSet;

/// A uniform that is no sampler, or a block's member, of which nothing has set any element.
#[derive(Debug)]
pub(super) struct Unset {
    /// As a scene would name it.
    pub name: String,
    pub ty: BasicType,
    pub elements: u32,
}

pub(super) fn unset_uniforms(program: &Program, scene: &Scene) -> Vec<Unset> {
    let names = || scene.0.uniforms().map(|(name, _)| name);
    let set_uniforms: FxHashSet<_> =
        names().filter_map(|name| program.uniform_at(program.uniform_location(name)?)?.0.location).collect();
    let set_members: FxHashSet<_> = names()
        .filter_map(|name| find_member(program, name))
        .map(|(block, it, _)| (block, it.offset))
        .collect();
    let blocks = scene.0.blocks.iter().flatten();
    let set_blocks: FxHashSet<_> = blocks.filter_map(|(name, _)| program.uniform_block_index(name)).collect();

    let mut unset = Vec::new();
    for uniform in program.uniforms().iter().filter(|it| !it.ty.is_sampler() && it.initial_bits.is_none()) {
        if uniform.location.is_some_and(|location| !set_uniforms.contains(&location)) {
            unset.push(Unset { name: uniform.base_name().into(), ty: uniform.ty, elements: uniform.size });
        }
    }
    for (index, block) in program.uniform_blocks().iter().enumerate() {
        if set_blocks.contains(&index) || block.vertex.or(block.fragment).is_none() {
            continue;
        }
        let members = program.block_members()[block.members.clone()].iter();
        for member in members.filter(|member| !set_members.contains(&(index, member.offset))) {
            // GL's name for a member leaves out the block's element.
            let name = match member.base_name().split_once('.') {
                Some((_, rest)) if block.name.ends_with(']') => format!("{}.{rest}", block.name),
                _ => member.base_name().into(),
            };
            unset.push(Unset { name, ty: member.ty, elements: member.size });
        }
    }
    unset
}
