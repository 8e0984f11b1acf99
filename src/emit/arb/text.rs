//! Spells a lowered program.

use super::assembly::Assembly;
use super::usage::ArbUsage;
use crate::Stage;
use crate::bits::{Bits, Encoding};
use crate::emit::bindings::{Binding, Role};
use crate::emit::built_ins::Port;
use crate::emit::targets::Texture;
use crate::il::{BuiltIn, Class, File, Instruction, Mask, Opcode, Register, Selector, Shape, Source};
use std::fmt::{self, Write};

const NAMES_PER_LINE: usize = 16;

pub(super) fn write(assembly: &Assembly, bindings: &[Binding], usage: ArbUsage) -> String {
    let mut writer = Writer { assembly, out: String::new() };
    writer.program(bindings, usage).expect("a string takes any text");
    writer.out
}

struct Writer<'p> {
    assembly: &'p Assembly<'p>,
    out: String,
}

fn letters(lanes: impl IntoIterator<Item = usize>) -> String {
    lanes.into_iter().map(|lane| char::from(b"xyzw01"[lane])).collect()
}

/// ARB has no spelling for infinity or NaN. Outside arrays, the code does not use what stands for them.
fn number(bits: u32) -> String {
    let value = f32::from_bits(bits);
    let text = format!("{:?}", if value.is_nan() { 0.0 } else { value.clamp(f32::MIN, f32::MAX) });
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

fn range(first: usize, count: usize) -> String {
    if count > 1 { format!("{first}..{}", first + count - 1) } else { first.to_string() }
}

impl Writer<'_> {
    fn is_vertex(&self) -> bool {
        self.assembly.shader.stage == Stage::Vertex
    }

    fn has_draw_buffers(&self) -> bool {
        self.assembly.outputs.iter().any(|(_, output)| matches!(output.port, Port::Color(1..)))
    }

    fn program(&mut self, bindings: &[Binding], usage: ArbUsage) -> fmt::Result {
        self.out.push_str(if self.is_vertex() { "!!ARBvp1.0\n" } else { "!!ARBfp1.0\n" });
        bindings.iter().try_for_each(|binding| self.binding(binding))?;
        self.usage(usage)?;
        if self.has_draw_buffers() {
            self.out.push_str("OPTION ARB_draw_buffers;\n");
        }
        self.declarations()?;
        self.assembly.code.instructions.iter().try_for_each(|instruction| self.instruction(instruction))?;
        if let Some(port) = self.assembly.unnamed_result() {
            writeln!(self.out, "MOV {}, {{0, 0, 0, 0}};", self.port(port, File::Output))?;
        }
        self.out.write_str("END\n")
    }

    fn binding(
        &mut self,
        Binding { name, ty, length, role, slot, component, initial_bits, .. }: &Binding,
    ) -> fmt::Result {
        let array = match role {
            Role::Attribute => "vertex.attrib",
            Role::Varying if self.is_vertex() => "result.texcoord",
            Role::Varying => "fragment.texcoord",
            Role::Uniform => "program.local",
            Role::Sampler => "texture",
            Role::Output => "result.color",
            // The code does not use it, or it would have been refused.
            Role::Block | Role::SecondOutput | Role::LastColor => return Ok(()),
        };
        write!(
            self.out,
            "# {array}[{}]",
            range(*slot as usize, ty.columns() * length.unwrap_or(1) as usize)
        )?;
        if !ty.is_sampler() && ty.rows() < 4 {
            write!(self.out, ".{}", letters((usize::from(*component)..).take(ty.rows())))?;
        }
        match length {
            Some(length) => writeln!(self.out, " = {ty} {name}[{length}]"),
            None => writeln!(self.out, " = {ty} {name}"),
        }?;
        let Some(bits) = initial_bits else { return Ok(()) };
        let spell = |&bits: &u32| match self.assembly.shader.dialect.encoding(ty.kind()) {
            Encoding::Float => number(bits),
            integers => integers.whole_text(Bits(bits)),
        };
        writeln!(self.out, "#   initially {}", bits.iter().map(spell).collect::<Vec<_>>().join(", "))
    }

    fn usage(&mut self, usage: ArbUsage) -> fmt::Result {
        write!(self.out, "# instructions: {}", usage.instructions)?;
        if !self.is_vertex() {
            write!(self.out, " (ALU {}, texture {})", usage.alu_instructions, usage.texture_instructions)?;
            write!(self.out, ", indirections: {}", usage.texture_indirections)?;
        }
        writeln!(self.out, ", temporaries: {}, parameters: {}", usage.temporaries, usage.parameters)
    }

    fn port(&self, port: Port, file: File) -> String {
        match port {
            Port::Location(location) if file == File::Output => format!("result.texcoord[{location}]"),
            Port::Location(location) if self.is_vertex() => format!("vertex.attrib[{location}]"),
            Port::Location(location) => format!("fragment.texcoord[{location}]"),
            Port::Color(buffer) if self.has_draw_buffers() => format!("result.color[{buffer}]"),
            Port::Color(_) => "result.color".into(),
            Port::SecondColor(_) | Port::LastColor(_) => unreachable!("the profile lacks them"),
            Port::BuiltIn(built_in) => built_in.arb.expect("the profile has the variable").into(),
        }
    }

    fn declarations(&mut self) -> fmt::Result {
        let assembly = self.assembly;
        for (keyword, file, ports) in
            [("ATTRIB v", File::Input, &assembly.inputs), ("OUTPUT o", File::Output, &assembly.outputs)]
        {
            for index in assembly.declared(file) {
                let port = ports.port(index).expect("operands lie in variables");
                writeln!(self.out, "{keyword}{index} = {};", self.port(port, file))?;
            }
        }
        for index in assembly.declared(File::Uniform) {
            match assembly.arrays.find(File::Uniform, index) {
                Some(run) => {
                    let locals = range(run.start, run.len());
                    writeln!(self.out, "PARAM p{index}[{}] = {{program.local[{locals}]}};", run.len())?;
                }
                None => writeln!(self.out, "PARAM p{index} = program.local[{index}];")?,
            }
        }
        let constant =
            |index: usize| format!("{{{}}}", assembly.code.constants[index].map(number).join(", "));
        for index in assembly.declared(File::Constant) {
            match assembly.arrays.find(File::Constant, index) {
                Some(run) => {
                    let elements: Vec<_> = run.map(constant).collect();
                    writeln!(self.out, "PARAM c{index}[{}] = {{{}}};", elements.len(), elements.join(", "))?;
                }
                None => writeln!(self.out, "PARAM c{index} = {};", constant(index.into()))?,
            }
        }
        let temps: Vec<_> = assembly.declared(File::Temp).map(|index| format!("r{index}")).collect();
        for line in temps.chunks(NAMES_PER_LINE) {
            writeln!(self.out, "TEMP {};", line.join(", "))?;
        }
        assembly.declared(File::Address).try_for_each(|index| writeln!(self.out, "ADDRESS a{index};"))
    }

    fn instruction(&mut self, instruction: &Instruction) -> fmt::Result {
        let mut instruction = *instruction;
        instruction.tidy_swizzles();
        let Instruction { opcode, saturate, .. } = instruction;
        write!(self.out, "{}{} ", opcode.mnemonic(), if saturate { "_SAT" } else { "" })?;
        let mut operands = Vec::new();
        if let Some((register, mask)) = instruction.writes() {
            let port = self.assembly.outputs.port(register.index).filter(|_| register.file == File::Output);
            // ARB takes the depth from z. It is always a copy of one lane.
            let is_depth = port.is_some_and(|port| port.is(BuiltIn::FragDepth));
            operands.push(match if is_depth { Mask::only(2) } else { Mask::from_bits(mask) } {
                Mask::ALL => self.register(register),
                mask => format!("{}.{mask}", self.register(register)),
            });
        }
        let is_scalar = opcode == Opcode::Arl || matches!(opcode.shape(), Shape::Replicated([1, ..]));
        for &source in instruction.sources() {
            operands.push(if opcode == Opcode::Swz {
                self.extended(source)
            } else {
                self.source(source, is_scalar)
            });
        }
        if opcode.class() == Class::Texture {
            let target = Texture::of(instruction.target).arb.expect("the profile has the target");
            operands.push(format!("texture[{}], {target}", instruction.sampler.index));
        }
        writeln!(self.out, "{};", operands.join(", "))
    }

    fn register(&self, Register { file, index, relative }: Register) -> String {
        let letter = char::from(file.letter());
        let Some(array) = self.assembly.arrays.find(file, index) else { return format!("{letter}{index}") };
        match (relative, usize::from(index) - array.start) {
            (None, offset) => format!("{letter}{}[{offset}]", array.start),
            (Some(_), 0) => format!("{letter}{}[a0.x]", array.start),
            (Some(_), offset) => format!("{letter}{}[a0.x + {offset}]", array.start),
        }
    }

    /// A swizzle has one letter or four, and a scalar operand must have one.
    fn source(&self, Source { register, swizzle, negate, .. }: Source, is_scalar: bool) -> String {
        let name = format!("{}{}", if negate == 0 { "" } else { "-" }, self.register(register));
        match swizzle {
            [first, ..] if is_scalar || swizzle == [first; 4] => {
                format!("{name}.{}", letters([first as usize]))
            }
            Selector::IDENTITY => name,
            _ => format!("{name}.{}", letters(swizzle.map(|selector| selector as usize))),
        }
    }

    fn extended(&self, source: Source) -> String {
        let selectors = [0, 1, 2, 3].map(|lane| {
            format!(
                "{}{}",
                if Mask::from_bits(source.negate).contains(lane) { "-" } else { "" },
                letters([source.swizzle[lane] as usize])
            )
        });
        format!("{}, {}", self.register(source.register), selectors.join(", "))
    }
}
