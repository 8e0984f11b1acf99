//! A program's uniform blocks: their limits, and what GL says of them (OpenGL ES 3.0, section 2.12.6).

use super::limits::within;
use super::reflect::{precision_name, without_first_index};
use crate::diagnostic::Code;
use crate::il::{
    BlockLeaf, File, NameBudget, Packing, REGISTER_BYTES, Shader, Std140, UniformBlock, serialize_type,
};
use crate::{BasicType, Diagnostic, Limits, Options, Precision, Stage};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::ops::Range;

/// An active uniform block, or one element of an array of them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActiveBlock {
    /// The name that `glGetActiveUniformBlockName` reports, such as `Fog` or `Light[1]`.
    pub name: String,
    /// The layout that it was declared with. All are laid out as `std140`.
    pub packing: Packing,
    /// `GL_UNIFORM_BLOCK_DATA_SIZE`: bytes, a multiple of 16.
    pub size: u32,
    /// Its part of [`Program::block_members`](crate::Program::block_members). An array's elements share theirs.
    pub members: Range<usize>,
    /// Where the vertex shader reads it, if it uses it.
    pub vertex: Option<BlockPlacement>,
    /// Where the fragment shader reads it, if it uses it.
    pub fragment: Option<BlockPlacement>,
}

impl ActiveBlock {
    /// Where a stage reads it, if that stage uses it.
    pub fn placement(&self, stage: Stage) -> Option<BlockPlacement> {
        [self.vertex, self.fragment][stage as usize]
    }
}

/// How one stage knows a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockPlacement {
    /// What the stage's executor takes it by. This counts [`Shader::uniform_blocks`], used or not, and each
    /// element of an array as one.
    pub index: usize,
    /// The `u` register that holds its first sixteen bytes.
    pub register: usize,
}

/// A uniform in an active block, or one leaf of such a struct, as `glGetActiveUniformsiv` describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BlockMember {
    /// Such as `Light.turns[0]`. It starts with the block's name if the block has an instance name.
    pub name: String,
    /// Its type, or that of its elements.
    #[serde(rename = "type", serialize_with = "serialize_type")]
    pub ty: BasicType,
    /// The highest precision that a stage declares it with. Truth values have none.
    #[serde(serialize_with = "precision_name")]
    pub precision: Option<Precision>,
    /// The length of an array, and 1 for anything else.
    pub size: u32,
    /// Its block's index in [`Program::uniform_blocks`](crate::Program::uniform_blocks); of an array, the first's.
    #[serde(skip)]
    pub block: usize,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// Bytes from one element to the next; 0 if it is no array.
    pub array_stride: u32,
    /// Bytes from one column to the next, or one row if it is `row_major`; 0 if it is no matrix.
    pub matrix_stride: u32,
    /// Whether it is a matrix that is stored by rows.
    pub row_major: bool,
}

impl BlockMember {
    /// The name without an array's final `[0]`.
    pub fn base_name(&self) -> &str {
        without_first_index(&self.name)
    }

    /// Whether it is an array, even of one element.
    pub fn is_array(&self) -> bool {
        self.name.ends_with(']')
    }

    /// Where the four bytes of each of its scalars lie in the block, in GLSL's order: by element, column and then row.
    pub fn offsets(&self) -> impl Iterator<Item = usize> + use<> {
        let BlockMember { ty, offset, array_stride, row_major, .. } = *self;
        (0..self.size as usize * ty.components()).map(move |number| {
            let (element, scalar) = (number / ty.components(), number % ty.components());
            let within = Std140::component_offset(ty, row_major, scalar / ty.rows(), scalar % ty.rows());
            offset as usize + element * array_stride as usize + within as usize
        })
    }
}

/// A `shared` or `std140` block is active even if no stage uses it.
fn is_active(block: &UniformBlock) -> bool {
    block.used || block.packing != Packing::Packed
}

/// How many elements of its blocks a shader uses statically, or if not `static_use` names in some instruction.
fn count(shader: &Shader, layout: &Std140, static_use: bool) -> u32 {
    let used = shader.uniform_blocks.iter().filter(|block| block.used);
    if static_use {
        return used.map(|block| block.length.unwrap_or(1)).sum();
    }
    let named = shader.components_named(File::Block);
    let elements = used.flat_map(|block| {
        named[layout.registers(block)].chunks((layout.block_size(block) / REGISTER_BYTES) as usize)
    });
    elements.filter(|registers| registers.iter().any(|&components| components != 0)).count() as u32
}

pub(super) fn check_limits(shaders: [&Shader; 2], options: &Options) -> Result<(), Diagnostic> {
    // A walk of the code can only lower the counts, so it is spared if they fit without one.
    check_counted(shaders, &options.limits, true).or_else(|error| {
        match options.restrictions.limits_count_static_use {
            true => Err(error),
            false => check_counted(shaders, &options.limits, false),
        }
    })
}

fn check_counted(shaders: [&Shader; 2], limits: &Limits, static_use: bool) -> Result<(), Diagnostic> {
    let own = [
        ("vertex_uniform_blocks", limits.vertex_uniform_blocks),
        ("fragment_uniform_blocks", limits.fragment_uniform_blocks),
    ];
    let (code, size_limit) = (Code::TooManyBlocks, ("uniform_block_size", limits.uniform_block_size));
    let mut total = 0;
    for (shader, limit) in shaders.into_iter().zip(own).filter(|(it, _)| !it.uniform_blocks.is_empty()) {
        let (layout, stage) = (Std140::new(&shader.structs), shader.stage);
        for block in shader.uniform_blocks.iter().filter(|block| is_active(block)) {
            let subject = format_args!("the members of `{}`", block.name);
            within(layout.block_size(block), size_limit, code, subject, "bytes")
                .map_err(|error| error.in_stage(stage))?;
        }
        let needed = count(shader, &layout, static_use);
        within(needed, limit, code, format_args!("the {stage} shader's uniform blocks"), "buffers")
            .map_err(|error| error.in_stage(stage))?;
        total += needed;
    }
    let combined = ("combined_uniform_blocks", limits.combined_uniform_blocks);
    within(total, combined, code, "the uniform blocks of both shaders", "buffers")
}

/// The active blocks and their members, in the order of declaration with the vertex shader's first.
#[derive(Debug, Default, PartialEq)]
pub(super) struct BlockTable {
    pub blocks: Vec<ActiveBlock>,
    pub members: Vec<BlockMember>,
}

/// What an entry costs of the budget besides its name. Nothing else bounds a block that is not used.
const ENTRY_BYTES: usize = 16;

impl BlockTable {
    /// `None` if the table would pass a [`NameBudget`].
    pub fn new(shaders: &[Shader; 2]) -> Option<BlockTable> {
        let (mut table, mut budget) = (BlockTable::default(), NameBudget::new());
        let mut firsts = FxHashMap::default();
        for shader in shaders.iter().filter(|shader| !shader.uniform_blocks.is_empty()) {
            let (layout, mut index) = (Std140::new(&shader.structs), 0_usize);
            for block in &shader.uniform_blocks {
                if let Some(&first) = firsts.get(&block.name) {
                    table.raise_precisions(first, block, &layout);
                } else if is_active(block) {
                    firsts.insert(&block.name, table.blocks.len());
                    table.add(block, &layout, &mut budget)?;
                }
                let length = block.length.unwrap_or(1) as usize;
                if block.used {
                    let registers = layout.registers(block);
                    let starts = registers.clone().step_by(registers.len() / length);
                    for (element, (entry, register)) in
                        table.blocks[firsts[&block.name]..].iter_mut().zip(starts).enumerate()
                    {
                        let placement = if shader.stage == Stage::Vertex {
                            &mut entry.vertex
                        } else {
                            &mut entry.fragment
                        };
                        *placement = Some(BlockPlacement { index: index.checked_add(element)?, register });
                    }
                }
                index = index.checked_add(length)?;
            }
        }
        Some(table)
    }

    fn add(&mut self, block: &UniformBlock, layout: &Std140, budget: &mut NameBudget) -> Option<()> {
        let (first_block, first_member) = (self.blocks.len(), self.members.len());
        let length = block.length.unwrap_or(1);
        // JSON lists the members again for each element.
        let mut spend = |name: &str| budget.spend((name.len() + ENTRY_BYTES).checked_mul(length as usize)?);
        spend(&block.name)?;
        layout.leaves(block, &mut |name, leaf| {
            let BlockLeaf { ty, precision, length, offset, array_stride, matrix_stride, row_major } = leaf;
            spend(name)?;
            self.members.push(BlockMember {
                name: [name, length.map_or("", |_| "[0]")].concat(),
                ty,
                precision,
                size: length.unwrap_or(1),
                block: first_block,
                offset,
                array_stride,
                matrix_stride,
                row_major,
            });
            Some(())
        })?;
        self.blocks.extend((0..length).map(|element| ActiveBlock {
            name: block.length.map_or_else(|| block.name.clone(), |_| format!("{}[{element}]", block.name)),
            packing: block.packing,
            size: layout.block_size(block),
            members: first_member..self.members.len(),
            vertex: None,
            fragment: None,
        }));
        Some(())
    }

    /// Takes in the other stage's declaration of a block, which has the same leaves.
    fn raise_precisions(&mut self, first: usize, block: &UniformBlock, layout: &Std140) {
        let mut members = self.members[self.blocks[first].members.clone()].iter_mut();
        layout.leaves(block, &mut |_, leaf| {
            members.next().map(|member| member.precision = member.precision.max(leaf.precision))
        });
    }
}
