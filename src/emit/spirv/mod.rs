//! Vulkan 1.0 modules. Each routine becomes a function over private variables, which an entry point
//! fills from the inputs and copies to the outputs.

mod discard;
mod flow;
mod interface;
mod lookup;
mod module;
mod opcodes;
mod registers;
mod words;

use super::errors::too_large;
use crate::il::{File, Instruction, Mask, Nesting, Shader, Shape};
use crate::{Diagnostic, Limits, Precision, Stage};
use module::{Id, Module, Value};
use opcodes::Translation;

/// Bounds the memory taken, and is well within SPIR-V's own limit.
const MAX_IDS: u32 = 500_000;

/// What a SPIR-V module must know of its pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpirvOptions {
    /// A vertex shader that does not write `gl_PointSize` gives 1. Vulkan needs a size to draw points.
    pub always_write_point_size: bool,
    /// How many outputs `gl_FragColor` has once `EXT_draw_buffers` is enabled.
    /// The default is that of [`Limits::draw_buffers`].
    pub draw_buffers: u32,
}

impl Default for SpirvOptions {
    fn default() -> SpirvOptions {
        SpirvOptions { always_write_point_size: false, draw_buffers: Limits::default().draw_buffers }
    }
}

/// Writes a shader as the words of a SPIR-V module for Vulkan 1.0, with one entry point, `main`.
///
/// Its descriptors are in set 0 for a vertex shader and set 1 for a fragment shader, where
/// [`bindings`](super::bindings()) puts them. Fails only for a shader past SPIR-V's limits on size
/// and nesting.
pub fn spirv(shader: &Shader) -> Result<Vec<u32>, Diagnostic> {
    spirv_with(shader, &SpirvOptions::default())
}

/// As [`spirv()`], with options.
pub fn spirv_with(shader: &Shader, options: &SpirvOptions) -> Result<Vec<u32>, Diagnostic> {
    write(shader, options).map_err(|error| error.in_stage(shader.stage))
}

fn write(shader: &Shader, options: &SpirvOptions) -> Result<Vec<u32>, Diagnostic> {
    let mut module = Module::new();
    let functions = shader.routines.iter().map(|_| module.id()).collect();
    let registers = registers::Registers::new(shader, &mut module)?;
    let (regions, labels) = (shader.regions(), flow::Labels::default());
    let discards = discard::Discards::new(shader, &regions, &mut module);
    let mut writer = Writer { shader, regions, module, registers, functions, discards, labels };
    for (number, routine) in shader.routines.iter().enumerate() {
        writer.module.begin_function();
        for index in routine.instructions.clone() {
            let written = writer.instruction(index).and_then(|()| writer.check_size());
            written.map_err(|error| error.on_line(shader.source_line(index)))?;
        }
        let name = if number == 0 { "shader_main" } else { &routine.name };
        writer.module.end_function(writer.functions[number], name);
    }
    writer.entry_point(options)?;
    writer.check_size()?;
    Ok(writer.module.finish())
}

struct Writer<'s> {
    shader: &'s Shader,
    regions: Vec<Nesting>,
    module: Module,
    registers: registers::Registers,
    /// By routine.
    functions: Vec<Id>,
    discards: Option<discard::Discards>,
    labels: flow::Labels,
}

impl Writer<'_> {
    fn check_size(&self) -> Result<(), Diagnostic> {
        let fits = self.module.ids_taken() <= MAX_IDS && self.registers.fit();
        if fits { Ok(()) } else { Err(too_large("SPIR-V")) }
    }

    /// Whether the vertex outputs must come out the same in every module that computes them alike.
    fn has_invariants(&self) -> bool {
        let shader = self.shader;
        shader.stage == Stage::Vertex && (shader.invariant_outputs || self.registers.has_invariant_output)
    }

    fn instruction(&mut self, index: usize) -> Result<(), Diagnostic> {
        let instruction = &self.shader.instructions[index];
        match opcodes::translation(instruction.opcode) {
            Translation::Arithmetic(arithmetic) => self
                .compute(instruction, |writer, operands| Ok(arithmetic.apply(&mut writer.module, operands))),
            Translation::Lookup(sampling) => {
                self.compute(instruction, |writer, operands| writer.lookup(sampling, instruction, operands))
            }
            Translation::Flow(write) => {
                write(self, index);
                self.check_nesting(index)
            }
        }
    }

    /// Reads an instruction's sources, has `operation` work on them, and writes the result.
    fn compute(
        &mut self,
        instruction: &Instruction,
        operation: impl FnOnce(&mut Self, &[Value]) -> Result<Value, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (register, mask) =
            (instruction.destination.register, Mask::from_bits(instruction.destination.mask));
        let operands: Vec<Value> = (instruction.sources().iter().enumerate())
            .map(|(index, &source)| self.read(source, Mask::from_bits(instruction.lanes_read(index))))
            .collect();
        self.module.uncontracted = self.has_invariants();
        // An address is an int, and half precision has no odd numbers past 2,048.
        self.module.relaxed = register.file != File::Address
            && matches!(instruction.precision, Some(Precision::Low | Precision::Medium));
        let mut result = operation(self, &operands)?;
        let picks: Vec<usize> = match instruction.opcode.shape() {
            Shape::Lanewise(_) => (0..result.width).collect(),
            Shape::Replicated(_) => vec![0; mask.len()],
            _ => mask.iter().collect(),
        };
        result = self.module.pick(result, &picks);
        if instruction.saturate {
            result = self.module.clamp(result, 1.0);
        }
        self.module.relaxed = false;
        self.write(register, mask, result);
        if instruction.sets_condition {
            self.set_condition(mask, result);
        }
        Ok(())
    }
}
