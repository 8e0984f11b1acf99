//! The intermediate language: vec4 instructions in structured basic blocks. It knows no GLSL syntax.

mod built_in;
pub(crate) mod eval;
mod feedback;
mod flow;
mod instruction;
mod interface;
mod layout;
mod mask;
mod opcode;
#[cfg(test)]
mod reference;
mod row;
mod stats;
pub(crate) mod text;
mod uniform_block;
mod usage;
pub(crate) mod verify;

pub use crate::types::Target;
pub use built_in::BuiltIn;
pub(crate) use built_in::{DEPTH_RANGE, DEPTH_RANGE_MEMBERS, GL_PREFIX};
pub use feedback::FeedbackMode;
pub(crate) use feedback::{Capture, Feedback, split_index};
pub use flow::{Block, Nesting, Region};
pub use instruction::{
    Condition, Destination, File, Instruction, Register, Relative, Selector, Source, Test,
};
pub(crate) use interface::serialize_type;
pub use interface::{Element, Interpolation, Member, Storage, Struct, Type, Variable};
pub(crate) use layout::{Layout, Leaf, NameBudget, Owners, Sharing, Size, components_from};
pub(crate) use mask::{Mask, lanes};
pub use opcode::Opcode;
pub use row::Class;
pub(crate) use row::{Control, DataType, FormulaUser, Property, Sampling, Shape};
pub use stats::Stats;
pub(crate) use stats::new_indirections;
pub(crate) use text::{precision_suffix, target_name, test_name};
pub(crate) use uniform_block::{BlockLeaf, COMPONENT_BYTES, REGISTER_BYTES, Std140};
pub use uniform_block::{Packing, UniformBlock};
pub(crate) use usage::Runs;

use crate::diagnostic::{Declaration, Origins};
use crate::language::Dialect;
use crate::{Location, SourceFile, SourceLine, Stage, Version};
use std::ops::Range;

/// `main` or a subroutine. Running off its end returns.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// Its label: `main`, or `f<index>_<GLSL name>`.
    pub name: String,
    /// Its part of [`Shader::instructions`].
    pub instructions: Range<usize>,
}

/// One compiled shader. It owns its data, and always satisfies the verifier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    pub(crate) stage: Stage,
    pub(crate) dialect: Dialect,
    /// `#pragma STDGL invariant(all)` was given.
    pub(crate) invariant_outputs: bool,
    /// `gl_FragColor` goes to every draw buffer, as it does once `EXT_draw_buffers` is enabled.
    pub(crate) broadcasts_color: bool,
    pub(crate) structs: Vec<Struct>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) uniform_blocks: Vec<UniformBlock>,
    /// What the linker was asked to capture, if this is a linked vertex shader.
    pub(crate) feedback: Feedback,
    pub(crate) constants: Vec<[u32; 4]>,
    pub(crate) temps: u16,
    pub(crate) addresses: u16,
    pub(crate) routines: Vec<Routine>,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) origins: Origins,
}

impl Shader {
    /// One with no variables and no `main`.
    pub(crate) fn new(stage: Stage) -> Shader {
        Shader {
            stage,
            dialect: Dialect::default(),
            invariant_outputs: false,
            broadcasts_color: false,
            structs: Vec::new(),
            variables: Vec::new(),
            uniform_blocks: Vec::new(),
            feedback: Feedback::default(),
            constants: Vec::new(),
            temps: 0,
            addresses: 0,
            routines: Vec::new(),
            instructions: Vec::new(),
            origins: Origins::default(),
        }
    }

    /// Where the source declares one of its variables. The uniform blocks are numbered after them.
    pub(crate) fn declaration(&self, index: usize) -> Declaration<'_> {
        Declaration { stage: self.stage, origins: &self.origins, index }
    }

    /// The stage that it runs in.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The version of GLSL ES that it was written in.
    pub fn version(&self) -> Version {
        self.dialect.version
    }

    /// Whether its `int` variables hold 32-bit integers, as they always do in GLSL ES 3.00. If not, they hold floats.
    pub fn has_exact_ints(&self) -> bool {
        self.dialect.exact_ints
    }

    /// The structs that its variables and uniform blocks use.
    pub fn structs(&self) -> &[Struct] {
        &self.structs
    }

    /// Its whole interface, used or not, in the order of declaration.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// Its uniform blocks, used or not, in the order of declaration.
    pub fn uniform_blocks(&self) -> &[UniformBlock] {
        &self.uniform_blocks
    }

    /// The constant registers, as bits.
    pub fn constants(&self) -> &[[u32; 4]] {
        &self.constants
    }

    /// `main`, then the subroutines, which together cover the instructions in order.
    /// Empty if the source had no `main`.
    pub fn routines(&self) -> &[Routine] {
        &self.routines
    }

    /// The instructions of all routines.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// The line that an instruction came from, unless the shader was read from IL text or a binary.
    pub fn source_line(&self, instruction: usize) -> Option<SourceLine> {
        self.origins.line_of(instruction)
    }

    /// The prelude or included file that a line is in; `None` for the shader itself.
    pub fn source_file(&self, line: SourceLine) -> Option<&SourceFile> {
        self.origins.file_of(line)
    }

    /// The whole line that an instruction came from, as a diagnostic points at it.
    pub(crate) fn location_of(&self, instruction: usize) -> Option<Location> {
        let line = self.source_line(instruction)?;
        Some(Location { file: self.source_file(line).cloned(), ..line.into() })
    }
}
