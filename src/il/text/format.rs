//! The versions of the text format, and which of them a shader needs.

use crate::il::verify::Culprit;
use crate::il::{Element, Instruction, Shader, Type, Variable};
use crate::language::{Dialect, Version};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// What GLSL ES 1.00 needs.
    V1,
    /// That, and integers, uniform blocks, and more types and lookups.
    V3,
}

impl Format {
    /// Each, with its number in the header, in the order of their discriminants.
    pub const NUMBERS: [(Format, &str); 2] = [(Format::V1, "1.0"), (Format::V3, "3.0")];

    /// The oldest that can say all of a shader, so that older readers take whatever they can.
    pub fn of(shader: &Shader) -> Format {
        if shader.is_original() { Format::V1 } else { Format::V3 }
    }

    /// The language of a shader that has no `OPTION` about it.
    pub fn dialect(self) -> Dialect {
        match self {
            Format::V1 => Dialect { version: Version::Es100, exact_ints: false },
            Format::V3 => Dialect { version: Version::Es300, exact_ints: true },
        }
    }
}

impl Shader {
    /// Whether version 1.0 of the text says all of it.
    pub(crate) fn is_original(&self) -> bool {
        self.dialect == Format::V1.dialect() && first_novelty(self).is_none()
    }
}

/// The first part of a GLSL ES 1.00 shader that version 1.0 of the format cannot say. The verifier keeps out of such a
/// shader what only GLSL ES 3.00 has, so this looks only for what extensions, leniency and the linker add.
pub(super) fn first_novelty(shader: &Shader) -> Option<Culprit> {
    let is_new_type = |ty: Type| matches!(ty.element, Element::Basic(basic, _) if !basic.is_original());
    let is_new_variable = |it: &Variable| {
        is_new_type(it.ty) || it.initial_value.is_some() || it.built_in().is_some_and(|it| !it.is_original())
    };
    // A lookup of a new target has a sampler of a new type.
    let is_new_instruction = |it: &Instruction| !it.opcode.is_original() || it.offset != [0; 3];
    let definition =
        shader.structs.iter().position(|it| it.members.iter().any(|member| is_new_type(member.ty)));
    (definition.map(Culprit::Struct))
        .or_else(|| shader.variables.iter().position(is_new_variable).map(Culprit::Variable))
        .or_else(|| (!shader.feedback.names.is_empty()).then_some(Culprit::Feedback))
        .or_else(|| shader.instructions.iter().position(is_new_instruction).map(Culprit::Instruction))
}
