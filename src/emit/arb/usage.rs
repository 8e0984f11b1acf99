//! Counts a program's resources, and holds them to the device's limits.

use super::assembly::Assembly;
use super::profile::{indirections, is_texture_instruction};
use crate::emit::errors::inexpressible;
use crate::emit::ports::Ports;
use crate::il::{self, File, Instruction};
use crate::{Diagnostic, Limits, Stage};

/// A program's resources, counted as the extensions count them. [`Limits`] bounds each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ArbUsage {
    /// All instructions.
    pub instructions: usize,
    /// Those that are not texture instructions.
    pub alu_instructions: usize,
    /// Lookups and `KIL`s.
    pub texture_instructions: usize,
    /// Links in the chain of dependent lookups: at least 1 in a fragment program, 0 in a vertex program.
    pub texture_indirections: usize,
    /// Temporaries.
    pub temporaries: usize,
    /// Local parameters and constants.
    pub parameters: usize,
    /// One more than the highest `texcoord` used.
    pub texture_coordinates: usize,
    /// One more than the highest `program.local` used.
    pub local_parameters: usize,
    /// One more than the highest `vertex.attrib` used.
    pub attributes: usize,
    /// One more than the highest `texture` used.
    pub texture_units: usize,
    /// One more than the highest `result.color` used.
    pub draw_buffers: usize,
}

pub(super) fn count(assembly: &Assembly) -> ArbUsage {
    let code = &assembly.code.instructions;
    let is_fragment = assembly.shader.stage == Stage::Fragment;
    let extra = usize::from(assembly.unnamed_result().is_some());
    let texture_instructions = code.iter().filter(|instruction| is_texture_instruction(instruction)).count();
    let extents = |file| assembly.declared(file).map(move |index| assembly.arrays.extent(file, index));
    let parameters = extents(File::Uniform).chain(extents(File::Constant)).map(|extent| extent.len());
    let locations = |file, ports: &Ports| {
        let locations = assembly.declared(file).filter_map(|index| ports.port(index)?.location());
        locations.max().map_or(0, |last| last as usize + 1)
    };
    let (inputs, outputs) =
        (locations(File::Input, &assembly.inputs), locations(File::Output, &assembly.outputs));
    ArbUsage {
        instructions: code.len() + extra,
        alu_instructions: code.len() + extra - texture_instructions,
        texture_instructions,
        texture_indirections: if is_fragment { indirections(code) } else { 0 },
        temporaries: assembly.declared(File::Temp).count(),
        parameters: parameters.sum::<usize>() + extra,
        texture_coordinates: if is_fragment { inputs } else { outputs },
        local_parameters: extents(File::Uniform).last().map_or(0, |extent| extent.end),
        attributes: if is_fragment { 0 } else { inputs },
        texture_units: extents(File::Sampler).last().map_or(0, |extent| extent.end),
        draw_buffers: if is_fragment { outputs.max(1) } else { 0 },
    }
}

/// Where a count runs over its limit at one instruction, the error points there.
pub(super) fn check(assembly: &Assembly, usage: ArbUsage, limits: &Limits) -> Result<(), Diagnostic> {
    let code = &assembly.code.instructions;
    let nth = |limit: u32, counted: fn(&Instruction) -> bool| {
        (0..code.len()).filter(|&index| counted(&code[index])).nth(limit as usize)
    };
    let check = |what: &str, used: usize, (name, limit): (&str, u32), culprit: Option<usize>| {
        if used <= limit as usize {
            return Ok(());
        }
        let message = format!(
            "the ARB {} program needs {used} {what}, and the limit is {limit}",
            assembly.shader.stage
        );
        let line = culprit.and_then(|index| assembly.shader.location_of(assembly.code.origins[index]));
        Err(inexpressible(message)
            .on_line(line)
            .with_help(format!("if the device has more, raise `limits.{name}`")))
    };
    macro_rules! limit {
        ($name:ident) => {
            (stringify!($name), limits.$name)
        };
    }
    check(
        "instructions",
        usage.instructions,
        limit!(arb_instructions),
        nth(limits.arb_instructions, |_| true),
    )?;
    if assembly.shader.stage == Stage::Fragment {
        let culprit = nth(limits.arb_alu_instructions, |instruction| !is_texture_instruction(instruction));
        check("ALU instructions", usage.alu_instructions, limit!(arb_alu_instructions), culprit)?;
        let culprit = nth(limits.arb_texture_instructions, is_texture_instruction);
        check("texture instructions", usage.texture_instructions, limit!(arb_texture_instructions), culprit)?;
        let culprit =
            il::new_indirections(code).nth((limits.arb_texture_indirections as usize).saturating_sub(1));
        check("texture indirections", usage.texture_indirections, limit!(arb_texture_indirections), culprit)?;
    }
    [
        ("temporaries", usage.temporaries, limit!(arb_temporaries)),
        ("parameters", usage.parameters, limit!(arb_parameters)),
        ("local parameters", usage.local_parameters, limit!(arb_parameters)),
        ("texture coordinates", usage.texture_coordinates, limit!(arb_texture_coordinates)),
        ("attributes", usage.attributes, limit!(vertex_attribs)),
        ("texture units", usage.texture_units, limit!(texture_image_units)),
        ("draw buffers", usage.draw_buffers, limit!(draw_buffers)),
    ]
    .into_iter()
    .try_for_each(|(what, used, limit)| check(what, used, limit, None))
}
