//! The verifier. Of a shader that it accepts, the linker, executors and back ends may assume:
//!
//! **Declarations**
//! - Names are identifiers, and are unique among variables, among routines and within a struct. But a fetched
//!   input has the name, type and location of an output.
//! - An initial value has a number for each scalar of its uniform, which holds no sampler.
//! - A struct has members, names only earlier structs, and is at most [`MAX_STRUCT_DEPTH`] deep.
//! - Arrays are not empty. Truth values have no precision, and every other basic type has one.
//! - Inputs and outputs have the types and qualifiers that the shader's version of the language allows them. So a
//!   varying that holds integers is flat, and a struct varying is no array and holds no array or struct.
//!   A `gl_` name has the stage, storage and type that the language gives it.
//! - Only a GLSL ES 3.00 shader has uniform blocks. They hold no samplers, and the used ones do not overlap.
//! - A used variable lies within registers 0 to 65,535, and overlaps no other, except that the attributes of
//!   GLSL ES 1.00 may alias. Only varyings and plain uniforms start past component x. Varyings that share a register
//!   have one kind of scalar and one interpolation.
//! - Transform feedback captures used outputs of a vertex shader, and no part of one twice.
//!
//! **Operands**
//! - Every register that an operand can reach exists. Operands on inputs, outputs, uniforms and
//!   samplers touch the components of one variable only, and those on blocks one element of one block.
//!   All relative operands together reach at most [`MAX_CANDIDATES`] registers.
//! - Results go to temporaries or outputs, but those of `ARL` and `LOOP` to address registers, with no
//!   suffix. Address registers are read only as indices, and samplers only by lookups of their kind.
//! - Only `SWZ` selects 0 or 1 or negates single lanes, and it takes no absolute value.
//! - An integer source has no modifiers, and an integer result no suffix.
//! - A lookup's opcode and offset suit its target.
//! - `DDX`, `DDY`, `TXB`, `TXB2` and `KIL` are in fragment shaders only. Unused fields are at their defaults.
//!
//! **Control flow**
//! - `main` is the first routine, and the routines cover the instructions in order.
//! - Regions nest within a routine, `BRK` and `CONT` are in a loop of theirs, and calls go only to later
//!   routines.
//! - A loop's count is a constant, read directly, of at most 2^32. So every run ends.

mod code;
mod declarations;
mod uniform_blocks;

use super::{Instruction, Shader};
use crate::Stage;
use std::fmt;

/// How deep structs may lie inside each other. One without struct members has depth 1.
pub(crate) const MAX_STRUCT_DEPTH: u32 = 64;
/// Bounds the work of every pass that visits each register that an operand can reach.
const MAX_CANDIDATES: usize = 1 << 27;
/// A statement takes far more room in memory than in text, so their number has its own bound.
pub(crate) const MAX_STATEMENTS: usize = 1 << 20;
/// How many registers a family can have.
pub(crate) const MAX_REGISTERS: u32 = 1 << 16;

/// What the verifier blames, by its index in the shader's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Culprit {
    Struct(usize),
    Variable(usize),
    UniformBlock(usize),
    Feedback,
    Routine(usize),
    Instruction(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub culprit: Culprit,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.culprit, self.message)
    }
}

impl Culprit {
    fn blame<T>(self, result: Result<T, String>) -> Result<T, Fault> {
        result.map_err(|message| Fault { culprit: self, message })
    }
}

/// Fails with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)*));
        }
    };
}
use require;

pub(crate) fn verify(shader: &Shader) -> Result<(), Fault> {
    let owners = declarations::verify(shader)?;
    let block_ranges = uniform_blocks::verify(shader)?;
    Culprit::Feedback.blame(feedback(shader))?;
    code::verify(shader, &owners, &block_ranges)
}

fn feedback(shader: &Shader) -> Result<(), String> {
    require!(
        shader.feedback.names.is_empty() || shader.stage == Stage::Vertex,
        "`FEEDBACK` needs a vertex shader"
    );
    for capture in shader.feedback.captures(shader).map_err(|refusal| refusal.message)? {
        let output = &shader.variables[capture.variable];
        require!(output.used, "`{}` is captured, so it needs registers", output.name);
    }
    Ok(())
}

impl Shader {
    /// Why the reader would refuse this for its size, if it would. Whatever makes a shader asks, so
    /// that all IL that is written can be read back.
    pub(crate) fn excess(&self) -> Option<String> {
        /// Lines of `OPTION`, `TEMP` and `ADDRESS`: more than 65,535 registers of each kind take.
        const OTHER_STATEMENTS: usize = 1 << 14;
        let members: usize = self.structs.iter().map(|definition| 1 + definition.members.len()).sum();
        let declarations = members
            + self.variables.len()
            + self.uniform_blocks.len()
            + self.feedback.names.len()
            + self.constants.len()
            + OTHER_STATEMENTS;
        if declarations + self.routines.len() + self.instructions.len() > MAX_STATEMENTS {
            return Some(format!("its IL would have more than {MAX_STATEMENTS} statements"));
        }
        let registers = self.instructions.iter().flat_map(Instruction::registers);
        let candidates = registers.filter_map(|register| Some(usize::from(register.relative?.length)));
        (self.addresses > 0 && candidates.sum::<usize>() > MAX_CANDIDATES)
            .then(|| format!("its run-time indices together reach more than {MAX_CANDIDATES} registers"))
    }

    /// In debug builds, panics unless the shader that a pass has just made passes the verifier.
    #[track_caller]
    pub(crate) fn debug_verify(&self) {
        if cfg!(debug_assertions)
            && let Err(fault) = verify(self)
        {
            match fault.culprit {
                Culprit::Instruction(index) => {
                    panic!("invalid IL: {fault}: {}", self.instruction_text(index))
                }
                Culprit::Variable(index) => panic!("invalid IL: {fault}: {:?}", self.variables[index]),
                _ => panic!("invalid IL: {fault}"),
            }
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
