//! `!!ARBvp1.0` and `!!ARBfp1.0` programs, from straight-line IL.

mod expand;
mod facts;
mod lower;
mod schedule;
#[cfg(test)]
mod tests;
mod text;

use super::layout::{Port, Ports};
use super::{Binding, bindings, inexpressible};
use crate::il::{self, Class, File, Instruction, Opcode, Runs, Shader, Source, Storage, lanes};
use crate::{Diagnostic, Limits, Stage};
use lower::Lowered;
use std::collections::BTreeSet;

/// An ARB program, and where it expects its data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arb {
    /// The text for `glProgramStringARB`. Its comments repeat the bindings and the usage.
    pub text: String,
    /// What each attribute, texture coordinate, `program.local` and texture unit holds.
    pub bindings: Vec<Binding>,
    /// What it asks of the hardware.
    pub usage: ArbUsage,
}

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

/// Writes a shader that was compiled with [`Options::flat`](crate::Options::flat) as ARB assembly.
///
/// Fails, on the source line where there is one, if it needs something that the profile lacks or
/// exceeds a limit of the device.
pub fn arb(shader: &Shader, limits: &Limits) -> Result<Arb, Diagnostic> {
    write(shader, limits).map_err(|error| error.in_stage(shader.stage))
}

fn write(shader: &Shader, limits: &Limits) -> Result<Arb, Diagnostic> {
    let (inputs, outputs) =
        (Ports::new(shader, Storage::Input)?, Ports::outputs(shader, limits.draw_buffers)?);
    let arrays = Arrays::new(shader);
    let mut code = lower::lower(shader, &inputs, &outputs, &arrays)?;
    if shader.stage == Stage::Fragment
        && indirections(&code.instructions) > limits.arb_texture_indirections as usize
    {
        schedule::group_lookups(&mut code);
    }
    let operands = code.instructions.iter().flat_map(|instruction| {
        let written = instruction.opcode.has_destination().then_some(instruction.destination.register);
        instruction.sources().iter().map(|source| source.register).chain(written)
    });
    let first_of_array = |file, index| arrays.of(file).find(index).map_or(index, |array| array.start as u16);
    let declared =
        operands.map(|operand| (operand.file, first_of_array(operand.file, operand.index))).collect();
    let program = Program { shader, inputs, outputs, arrays, code, declared };
    let usage = program.usage();
    program.check(usage, limits)?;
    let bindings = bindings(shader)?;
    Ok(Arb { text: text::write(&program, &bindings, usage), bindings, usage })
}

/// The parameters that a vertex program reads through its address register.
struct Arrays {
    uniforms: Runs,
    constants: Runs,
    none: Runs,
}

impl Arrays {
    fn new(shader: &Shader) -> Arrays {
        let runs = |file| match shader.stage {
            Stage::Vertex => Runs::indexed(shader, file),
            Stage::Fragment => Runs(Vec::new()),
        };
        Arrays { uniforms: runs(File::Uniform), constants: runs(File::Constant), none: Runs(Vec::new()) }
    }

    fn of(&self, file: File) -> &Runs {
        match file {
            File::Uniform => &self.uniforms,
            File::Constant => &self.constants,
            _ => &self.none,
        }
    }
}

struct Program<'s> {
    shader: &'s Shader,
    inputs: Ports<'s>,
    outputs: Ports<'s>,
    arrays: Arrays,
    code: Lowered,
    /// The registers that the code names; of an array, the first.
    declared: BTreeSet<(File, u16)>,
}

fn is_texture_instruction(instruction: &Instruction) -> bool {
    instruction.opcode.class() == Class::Texture || instruction.opcode == Opcode::Kil
}

fn indirections(code: &[Instruction]) -> usize {
    1 + il::new_indirections(code).count()
}

impl Program<'_> {
    fn declared(&self, file: File) -> impl Iterator<Item = u16> {
        self.declared.range((file, 0)..=(file, u16::MAX)).map(|&(_, index)| index)
    }

    /// The main result, if the shader never names it. ARB would leave it undefined, so it is set to 0.
    fn unnamed_result(&self) -> Option<Port> {
        let port = if self.shader.stage == Stage::Vertex { Port::Position } else { Port::Color(0) };
        self.outputs.iter().all(|(_, slot)| slot.port != port).then_some(port)
    }

    fn usage(&self) -> ArbUsage {
        let code = &self.code.instructions;
        let is_fragment = self.shader.stage == Stage::Fragment;
        let extra = usize::from(self.unnamed_result().is_some());
        let texture_instructions =
            code.iter().filter(|instruction| is_texture_instruction(instruction)).count();
        let parameters = |file| {
            self.declared(file)
                .map(|index| self.arrays.of(file).find(index).map_or(1, |run| run.len()))
                .sum::<usize>()
        };
        let locations = |file, ports: &Ports| {
            let ends = self.declared(file).filter_map(|index| match ports.get(index.into())?.port {
                Port::Location(location) | Port::Color(location) => Some(location as usize + 1),
                _ => None,
            });
            ends.max().unwrap_or(0)
        };
        let (inputs, outputs) =
            (locations(File::Input, &self.inputs), locations(File::Output, &self.outputs));
        let local_end =
            |index| self.arrays.uniforms.find(index).map_or(usize::from(index) + 1, |run| run.end);
        let lookups = code.iter().filter(|instruction| instruction.opcode.class() == Class::Texture);
        ArbUsage {
            instructions: code.len() + extra,
            alu_instructions: code.len() + extra - texture_instructions,
            texture_instructions,
            texture_indirections: if is_fragment { indirections(code) } else { 0 },
            temporaries: self.declared(File::Temp).count(),
            parameters: parameters(File::Uniform) + parameters(File::Constant) + extra,
            texture_coordinates: if is_fragment { inputs } else { outputs },
            local_parameters: self.declared(File::Uniform).map(local_end).max().unwrap_or(0),
            attributes: if is_fragment { 0 } else { inputs },
            texture_units: lookups.map(|lookup| usize::from(lookup.sampler.index) + 1).max().unwrap_or(0),
            draw_buffers: if is_fragment { outputs.max(1) } else { 0 },
        }
    }

    /// Where a count runs over its limit at one instruction, the error points there.
    fn check(&self, usage: ArbUsage, limits: &Limits) -> Result<(), Diagnostic> {
        let code = &self.code.instructions;
        let nth = |limit: u32, counted: fn(&Instruction) -> bool| {
            (0..code.len()).filter(|&place| counted(&code[place])).nth(limit as usize)
        };
        let check = |what: &str, used: usize, (name, limit): (&str, u32), culprit: Option<usize>| {
            if used <= limit as usize {
                return Ok(());
            }
            let message = format!(
                "the ARB {} program needs {used} {what}, and the limit is {limit}",
                self.shader.stage
            );
            let line = culprit.and_then(|place| self.shader.source_line(self.code.origins[place]));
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
        if self.shader.stage == Stage::Fragment {
            let culprit =
                nth(limits.arb_alu_instructions, |instruction| !is_texture_instruction(instruction));
            check("ALU instructions", usage.alu_instructions, limit!(arb_alu_instructions), culprit)?;
            let culprit = nth(limits.arb_texture_instructions, is_texture_instruction);
            check(
                "texture instructions",
                usage.texture_instructions,
                limit!(arb_texture_instructions),
                culprit,
            )?;
            let culprit =
                il::new_indirections(code).nth((limits.arb_texture_indirections as usize).saturating_sub(1));
            check(
                "texture indirections",
                usage.texture_indirections,
                limit!(arb_texture_indirections),
                culprit,
            )?;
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
}

/// The components of a source's register that some of its lanes read.
fn components(source: Source, mask: u8) -> u8 {
    lanes(mask)
        .filter_map(|lane| source.swizzle[lane].component())
        .fold(0, |all, component| all | 1 << component)
}

/// One lane of a source, in all four.
fn lane(source: Source, lane: usize) -> Source {
    Source { swizzle: [source.swizzle[lane]; 4], ..source }
}

fn negated(source: Source) -> Source {
    Source { negate: source.negate ^ 0b1111, ..source }
}
