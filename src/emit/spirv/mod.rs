//! Vulkan 1.0 modules. Each routine becomes a function over private variables, which an entry point
//! fills from the inputs and copies to the outputs.

mod arithmetic;
mod discard;
mod flow;
mod interface;
mod module;
mod registers;
mod words;

use super::too_large;
use crate::il::{Class, Instruction, Opcode, Register, Shader, Shape, Target, lanes};
use crate::{Diagnostic, Limits, Precision, Stage};
use module::{Id, Module, Value};
use spirv::{ImageOperands, Op};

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
/// [`bindings`](super::bindings) places them. Fails only for a shader past SPIR-V's limits on size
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
    let discards = discard::Discards::new(shader, &mut module);
    let mut writer = Writer { shader, module, registers, functions, discards, open: Vec::new() };
    for (place, routine) in shader.routines.iter().enumerate() {
        writer.module.begin_function();
        for index in routine.instructions.clone() {
            let written = writer.instruction(index).and_then(|()| writer.check_size());
            written.map_err(|error| error.on_line(shader.source_line(index)))?;
        }
        writer
            .module
            .end_function(writer.functions[place], if place == 0 { "shader_main" } else { &routine.name });
    }
    writer.entry_point(options)?;
    writer.check_size()?;
    Ok(writer.module.finish())
}

struct Writer<'s> {
    shader: &'s Shader,
    module: Module,
    registers: registers::Registers,
    /// By routine.
    functions: Vec<Id>,
    discards: Option<discard::Discards>,
    open: Vec<flow::Region>,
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
        let (opcode, mask) = (instruction.opcode, instruction.destination.mask);
        if opcode.class() == Class::Flow {
            return self.flow(index);
        }
        let operands: Vec<Value> = (0..opcode.source_count())
            .map(|place| self.read(instruction.sources[place], instruction.lanes_read(place)))
            .collect();
        self.module.uncontracted = self.has_invariants();
        // An index is an int, and half precision has no odd numbers past 2,048.
        self.module.relaxed = opcode != Opcode::Arl
            && matches!(instruction.precision, Some(Precision::Low | Precision::Medium));
        let mut result = match opcode.class() {
            Class::Texture => self.lookup(instruction, &operands)?,
            _ => self.module.arithmetic(opcode, &operands),
        };
        let picks: Vec<usize> = match opcode.shape() {
            Shape::Lanewise(_) => (0..result.width).collect(),
            Shape::Replicated(_) => lanes(mask).map(|_| 0).collect(),
            _ => lanes(mask).collect(),
        };
        result = self.module.pick(result, &picks);
        if instruction.saturate {
            result = self.module.clamp(result, 1.0);
        }
        self.module.relaxed = false;
        self.write(instruction.destination.register, mask, result);
        if instruction.sets_condition {
            self.set_condition(mask, result);
        }
        Ok(())
    }

    /// Choosing a sampler at run time is an optional feature, so every candidate is read.
    fn lookup(&mut self, instruction: &Instruction, operands: &[Value]) -> Result<Value, Diagnostic> {
        let sampler = instruction.sampler;
        let mut texels = self.sample(instruction, sampler.index.into(), operands);
        let Register { relative: Some(relative), .. } = sampler else { return Ok(texels) };
        let relaxed = std::mem::take(&mut self.module.relaxed);
        let choice = self.choice(relative);
        self.module.relaxed = relaxed;
        let choice = self.module.pick(choice, &[0; 4]);
        for (place, slot) in sampler.candidates().enumerate().skip(1) {
            let candidate = self.sample(instruction, slot, operands);
            let is_reached = self.module.compare_with(Op::FOrdGreaterThanEqual, choice, place as f32);
            texels = self.module.select(is_reached, candidate, texels);
            self.check_size()?;
        }
        Ok(texels)
    }

    fn sample(&mut self, instruction: &Instruction, slot: usize, operands: &[Value]) -> Value {
        let Instruction { opcode, target, .. } = *instruction;
        let image = self.sampled_image(slot, target);
        let module = &mut self.module;
        let (given, dimensions) = (operands[0], Target::dimensions(target));
        let mut coordinate = module.pick(given, &[0, 1, 2][..dimensions]);
        if opcode == Opcode::Txp {
            // The texel's precision says nothing of the coordinate's.
            let relaxed = std::mem::take(&mut module.relaxed);
            let divisor = module.pick(given, &[dimensions; 3][..dimensions]);
            coordinate = module.lanewise(Op::FDiv, &[coordinate, divisor]);
            module.relaxed = relaxed;
        }
        let (detail, arguments) = match opcode {
            Opcode::Txb => (ImageOperands::BIAS, vec![module.pick(given, &[dimensions]).id]),
            Opcode::Txl => (ImageOperands::LOD, vec![module.pick(given, &[dimensions]).id]),
            Opcode::Txd => (ImageOperands::GRAD, vec![operands[1].id, operands[2].id]),
            _ if self.shader.stage == Stage::Vertex => (ImageOperands::LOD, vec![module.splat(0.0, 1).id]),
            _ => (ImageOperands::NONE, vec![]),
        };
        let is_explicit = detail.intersects(ImageOperands::LOD | ImageOperands::GRAD);
        let op = if is_explicit { Op::ImageSampleExplicitLod } else { Op::ImageSampleImplicitLod };
        let detail = if arguments.is_empty() { vec![] } else { vec![detail.bits()] };
        module.float_op(op, 4, &[vec![image, coordinate.id], detail, arguments].concat())
    }
}
