//! Vulkan 1.0 modules. Each routine becomes a function over private variables, which an entry point
//! fills from the inputs and copies to the outputs.

mod descriptors;
mod discard;
mod flow;
mod integers;
mod interface;
mod lookup;
mod module;
mod opcodes;
mod options;
mod registers;
mod words;

pub use options::{Descriptor, Descriptors, SpirvOptions};

use super::arrays::Arrays;
use super::errors::too_large;
use super::few::Few;
use super::integers::Integers;
use super::ports::Ports;
use crate::il::{DataType, File, Mask, Nesting, Opcode, Shader, Shape, Storage};
use crate::{BasicType, Diagnostic, Precision, ScalarKind, Stage};
use module::{Id, Module, Value};
use opcodes::Translation;

/// Bounds the memory taken, and is well within SPIR-V's own limit.
const MAX_IDS: u32 = 500_000;
/// Within SPIR-V's limit of 65,535 global variables, with room for the interface.
const MAX_VARIABLES: usize = 60_000;

/// Writes a shader as the words of a SPIR-V module for Vulkan 1.0, with one entry point, `main`.
///
/// Its uniforms and samplers are in set 0 for a vertex shader and set 1 for a fragment shader, and its uniform
/// blocks in sets 2 and 3, where [`bindings`](super::bindings()) puts them. Fails for a shader past SPIR-V's limits on
/// size and nesting, or with two attributes or colours that ask for one location.
pub fn spirv(shader: &Shader) -> Result<Vec<u32>, Diagnostic> {
    spirv_with(shader, &SpirvOptions::default())
}

/// As [`spirv()`], with options. It also fails if they cannot be met, as when two descriptors are in one place.
pub fn spirv_with(shader: &Shader, options: &SpirvOptions) -> Result<Vec<u32>, Diagnostic> {
    write(shader, options).map_err(|error| error.in_stage(shader.stage))
}

fn write(shader: &Shader, options: &SpirvOptions) -> Result<Vec<u32>, Diagnostic> {
    let mut module = Module::new();
    let functions = shader.routines.iter().map(|_| module.id()).collect();
    let (inputs, outputs) =
        (Ports::new(shader, Storage::Input)?, Ports::outputs(shader, options.draw_buffers)?);
    let descriptors = descriptors::Resources::new(shader, &inputs, options, &mut module)?;
    let arrays = Arrays::of_variables(shader);
    let registers = registers::Registers::new(&arrays)?;
    let (regions, labels) = (shader.regions(), flow::Labels::default());
    let discards = discard::Discards::new(shader, &regions, &mut module);
    let mut writer = Writer {
        shader,
        options,
        integers: Integers::new(shader, &regions, &arrays, &inputs, &outputs),
        regions,
        arrays,
        sampler_types: shader.sampler_types(),
        has_invariants: shader.stage == Stage::Vertex
            && (shader.invariant_outputs || shader.variables.iter().any(|variable| variable.invariant)),
        module,
        descriptors,
        registers,
        functions,
        discards,
        labels,
    };
    for (number, routine) in shader.routines.iter().enumerate() {
        writer.module.begin_function();
        for index in routine.instructions.clone() {
            let written = writer.instruction(index).and_then(|()| writer.check_size());
            written.map_err(|error| error.on_line(shader.location_of(index)))?;
        }
        let name = if number == 0 { "shader_main" } else { &routine.name };
        writer.module.end_function(writer.functions[number], name);
    }
    writer.entry_point(&inputs, &outputs)?;
    writer.check_size()?;
    Ok(writer.module.finish())
}

/// The kind of a register's variable, or of an operand.
fn held_as(is_integer: bool) -> ScalarKind {
    if is_integer { ScalarKind::Uint } else { ScalarKind::Float }
}

struct Writer<'s> {
    shader: &'s Shader,
    options: &'s SpirvOptions,
    regions: Vec<Nesting>,
    arrays: Arrays,
    integers: Integers,
    sampler_types: Vec<Option<BasicType>>,
    /// The vertex outputs must come out the same in every module that computes them alike.
    has_invariants: bool,
    module: Module,
    descriptors: descriptors::Resources,
    registers: registers::Registers,
    /// By routine.
    functions: Vec<Id>,
    discards: Option<discard::Discards>,
    labels: flow::Labels,
}

impl Writer<'_> {
    fn check_size(&self) -> Result<(), Diagnostic> {
        let fits = self.module.ids_taken() <= MAX_IDS
            && self.registers.count() + self.descriptors.count() <= MAX_VARIABLES;
        if fits { Ok(()) } else { Err(too_large("SPIR-V")) }
    }

    fn instruction(&mut self, index: usize) -> Result<(), Diagnostic> {
        let instruction = &self.shader.instructions[index];
        match opcodes::translation(instruction.opcode) {
            Translation::Arithmetic(arithmetic) => {
                self.compute(index, |writer, operands| Ok(arithmetic.apply(&mut writer.module, operands)))
            }
            Translation::Lookup(sampling) => {
                self.compute(index, |writer, operands| writer.lookup(sampling, instruction, operands))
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
        index: usize,
        operation: impl FnOnce(&mut Self, &[Value]) -> Result<Value, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let instruction = &self.shader.instructions[index];
        let (register, mask) =
            (instruction.destination.register, Mask::from_bits(instruction.destination.mask));
        let operands: Vec<Value> = (0..instruction.opcode.source_count())
            .map(|source| self.source(index, source, Mask::from_bits(instruction.lanes_read(source))))
            .collect();
        self.module.uncontracted = self.has_invariants;
        // An address is an int, and half precision has no odd numbers past 2,048. A driver may narrow an
        // instruction's operands as well as its result.
        self.module.relaxed = self.options.relaxed_precision
            && register.file != File::Address
            && instruction.opcode.source_type(0) != DataType::Integer
            && matches!(instruction.precision, Some(Precision::Low | Precision::Medium));
        let mut result = operation(self, &operands)?;
        if instruction.opcode == Opcode::Ddy && self.options.flip_y {
            result = self.module.lanewise(spirv::Op::FNegate, &[result]);
        }
        let picks: Few<usize> = match instruction.opcode.shape() {
            Shape::Lanewise(_) => (0..result.width).collect(),
            Shape::Replicated(_) => mask.iter().map(|_| 0).collect(),
            _ => mask.iter().collect(),
        };
        result = self.module.pick(result, &picks);
        if instruction.saturate {
            result = self.module.clamp(result, 1.0);
        }
        self.module.relaxed = false;
        self.write(register, held_as(self.integers.in_destination(index)), mask, result);
        if instruction.sets_condition {
            let result = self.module.cast(result, ScalarKind::Float);
            self.set_condition(mask, result);
        }
        Ok(())
    }
}
