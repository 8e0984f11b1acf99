//! What the plain ARB profiles have. Whatever is not listed here is refused.

use crate::bits::Encoding;
use crate::emit::built_ins::{BuiltInPort, Port};
use crate::emit::errors::inexpressible;
use crate::emit::integers::sampler_type;
use crate::emit::ports::{PortRegister, Ports};
use crate::emit::targets::Texture;
use crate::il::{self, Class, DataType, File, Instruction, Opcode, Property};
use crate::{BasicType, Diagnostic, ScalarKind, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Support {
    /// The profile has an instruction of this name.
    Native,
    /// `expand` writes it in terms of those.
    Expanded,
    /// It can be left out, as only branches would see its effect, and they are refused.
    Dropped,
    Missing,
}

pub(super) fn support(opcode: Opcode, stage: Stage) -> Support {
    use Opcode::*;
    match (opcode, stage) {
        (Abs | Add | Dp3 | Dp4 | Dph | Dst | Ex2 | Flr | Frc | Lg2 | Mad | Max, _)
        | (Min | Mov | Mul | Pow | Rcp | Rsq | Sge | Slt | Sub | Swz | Xpd, _)
        | (Arl, Stage::Vertex)
        | (Cmp | Cos | Kil | Lrp | Sin | Tex | Txb | Txp, Stage::Fragment) => Support::Native,
        (Arl | Cmp | Cos | Div | Dp2 | Exp | Log | Lrp | Scs | Seq, _)
        | (Sfl | Sgt | Sin | Sle | Sne | Sqrt | Ssg | Str | Trunc, _) => Support::Expanded,
        (Scc, _) => Support::Dropped,
        _ => Support::Missing,
    }
}

/// ARB counts `KIL` among its texture instructions.
pub(super) fn is_texture_instruction(instruction: &Instruction) -> bool {
    instruction.opcode.class() == Class::Texture || instruction.opcode == Opcode::Kil
}

pub(super) fn indirections(code: &[Instruction]) -> usize {
    1 + il::new_indirections(code).count()
}

fn lacks(stage: Stage, what: &str) -> Diagnostic {
    inexpressible(format!("ARB {stage} programs have no {what}"))
}

/// For what ARB lacks, but flat code never needs.
fn needs_flat(stage: Stage, what: &str) -> Diagnostic {
    lacks(stage, what).with_help("compile from GLSL with the `flat` option, as `--emit arb` does")
}

/// Names a missing opcode as the shader's author would, where there is such a name.
fn missing(opcode: Opcode, stage: Stage) -> Diagnostic {
    match (opcode, opcode.class()) {
        _ if opcode.ends_block() => needs_flat(stage, "branches, loops or calls"),
        (_, Class::Texture) if stage == Stage::Vertex => lacks(stage, "texture lookups"),
        (_, Class::Alu) if opcode.has(Property::ReadsQuad) => lacks(stage, "derivatives"),
        (Opcode::Txl, _) => lacks(stage, "lookup at a given level of detail"),
        (Opcode::Txd, _) => lacks(stage, "lookup with given gradients"),
        (Opcode::Txb2, _) => lacks(stage, "shadow lookups"),
        (Opcode::Txf, _) => lacks(stage, "lookup of a single texel"),
        (Opcode::Txq, _) => lacks(stage, "way to ask a texture's size"),
        _ if [opcode.source_type(0), opcode.result_type()].contains(&DataType::Integer) => {
            lacks(stage, "integers")
        }
        _ => lacks(stage, &format!("`{}`", opcode.mnemonic())),
    }
}

pub(super) fn check_port(register: &PortRegister, stage: Stage) -> Result<(), Diagnostic> {
    let lacked = match register.port {
        Port::BuiltIn(BuiltInPort { arb: None, .. }) => "",
        Port::SecondColor(_) => "second colour for blending, such as ",
        Port::LastColor(_) => "framebuffer fetch, such as that of ",
        _ if register.encoding != Encoding::Float => "integers, such as ",
        _ if register.is_flat() => "flat varyings, such as ",
        _ if register.is_centroid() => "centroid varyings, such as ",
        _ => return Ok(()),
    };
    Err(lacks(stage, &format!("{lacked}`{}`", register.name())))
}

fn check_lookup(lookup: &Instruction, sampler: BasicType, stage: Stage) -> Result<(), Diagnostic> {
    if Texture::of(lookup.target).arb.is_none() || sampler.texel_kind() != Some(ScalarKind::Float) {
        return Err(lacks(stage, &format!("`{sampler}`")));
    }
    if lookup.offset == [0; 3] { Ok(()) } else { Err(lacks(stage, "lookup with an offset")) }
}

/// Refuses an instruction that no expansion can give. The types are those of the sampler slots.
pub(super) fn check(
    instruction: &Instruction,
    [inputs, outputs]: [&Ports; 2],
    sampler_types: &[Option<BasicType>],
    stage: Stage,
) -> Result<(), Diagnostic> {
    if support(instruction.opcode, stage) == Support::Missing {
        return Err(missing(instruction.opcode, stage));
    }
    if instruction.sampler.relative.is_some() {
        return Err(needs_flat(stage, "run-time choice of sampler"));
    }
    if instruction.opcode.class() == Class::Texture {
        check_lookup(instruction, sampler_type(sampler_types, instruction), stage)?;
    }
    instruction.registers().try_for_each(|register| match register.file {
        File::Temp | File::Output if register.relative.is_some() => Err(needs_flat(stage, "writable arrays")),
        File::Input => inputs.get(register.index).map_or(Ok(()), |input| check_port(input, stage)),
        File::Output => outputs.get(register.index).map_or(Ok(()), |output| check_port(output, stage)),
        File::Block => Err(lacks(stage, "uniform blocks")),
        _ => Ok(()),
    })
}
