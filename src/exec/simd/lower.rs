//! From vec4 instructions to operations on single values. Swizzles, write masks and moves vanish here.

use super::builder::{Builder, Value};
use super::kernels::has_scalar_formula;
use super::variables::{Variables, condition};
use super::{ARGUMENT_ROWS, Code, Hoisted, Kind, LookupSite};
use crate::exec::blocks::BlockParts;
use crate::exec::flowchart::{Exit, Flowchart, Run, reads_quad};
use crate::exec::lookup::Binding;
use crate::il::{
    File, Instruction, Mask, Opcode, Register, Relative, Sampling, Selector, Shader, Shape, Storage, Test,
    Variable, lanes,
};
use std::array::from_fn;
use std::ops::Range;

/// What the allocator must know besides the operations.
pub(super) struct Extents {
    /// The operations of each outermost region of control flow, in order.
    pub outermost_regions: Vec<Range<usize>>,
    /// The rows that relative operands reach.
    pub arrays: [Range<u32>; 2],
}

struct Lowering<'a> {
    shader: &'a Shader,
    block_parts: &'a BlockParts,
    builder: Builder,
    variables: Variables,
    /// The current instruction reads its quad, and so needs the registers of inactive invocations too.
    reads_inactive: bool,
}

pub(super) fn lower(shader: &Shader, flowchart: Flowchart, block_parts: &BlockParts) -> (Code, Extents) {
    let uniform_components = 4 * shader.register_count(File::Uniform);
    let mut scalars = vec![0.0; uniform_components];
    scalars.extend(shader.constants.as_flattened().iter().map(|&bits| f32::from_bits(bits)));
    let block_components = scalars.len()..scalars.len() + 4 * block_parts.register_count();
    scalars.resize(block_components.end, 0.0);
    let input_rows = 4 * shader.register_count(File::Input) as u32;
    let code = Code {
        flowchart,
        ops: Vec::with_capacity(4 * shader.instructions.len()),
        blocks: Vec::new(),
        lookups: Vec::new(),
        scalars,
        uniform_components,
        block_components,
        bindings: Binding::all(shader),
        hoisted: Vec::new(),
        splats: Vec::new(),
        input_rows,
        rows: (input_rows + ARGUMENT_ROWS.end) as usize,
        inputs_read: Vec::new(),
        output_rows: vec![0; 4 * shader.register_count(File::Output)],
    };
    let is_invariant = |variable: &Variable| variable.invariant && variable.storage == Storage::Output;
    let mut builder =
        Builder::new(code, shader.invariant_outputs || shader.variables.iter().any(is_invariant));
    let variables = Variables::new(shader, &mut builder);
    let arrays = variables.array_rows();
    let mut lowering = Lowering { shader, block_parts, builder, variables, reads_inactive: false };
    let outermost_regions = lowering.blocks();
    (lowering.builder.code, Extents { outermost_regions, arrays })
}

/// Given a run at whose exit the invocations may part, the run at whose exit they are all together again.
/// Once a call or a return is involved, that is taken to be the last run of all.
fn end_of_region(runs: &[Run], opener: usize) -> usize {
    let leaves_routine = |run: &Run| matches!(run.exit, Exit::Call { .. } | Exit::Return { .. });
    match runs[opener].exit {
        Exit::If { closer } | Exit::Loop { closer, .. }
            if !runs[opener..closer].iter().any(leaves_routine) =>
        {
            closer
        }
        _ => runs.len() - 1,
    }
}

impl Lowering<'_> {
    fn position(&self) -> usize {
        self.builder.code.ops.len()
    }

    /// Lowers each run to a block, and gives the shader's outermost regions.
    fn blocks(&mut self) -> Vec<Range<usize>> {
        let (instructions, prologue) = (&self.shader.instructions, 0..self.position());
        let (mut regions, mut region_start, mut region_end) = (Vec::new(), 0, 0);
        let runs = self.builder.code.flowchart.runs.len();
        for index in 0..runs {
            let (start, run) = (self.position(), self.builder.code.flowchart.runs[index].clone());
            if let Some((instruction, opener)) = self.builder.code.flowchart.counter(self.shader, index) {
                self.write_counter(instruction, opener);
            }
            instructions[run.body.clone()].iter().for_each(|instruction| self.instruction(instruction));
            if let Some(exit) =
                instructions.get(run.body.end).filter(|_| !matches!(run.exit, Exit::End { .. }))
                && exit.opcode.shape() == Shape::Conditional
            {
                self.test(exit);
            }
            self.variables.end_block(&mut self.builder);
            if !self.variables.in_region && index + 1 < runs {
                region_end = end_of_region(&self.builder.code.flowchart.runs, index);
                let end = self.builder.code.flowchart.runs[region_end].body.end;
                self.variables.move_home(&mut self.builder, &instructions[run.body.end..end]);
                (self.variables.in_region, region_start) = (true, self.position());
                self.builder.reusable_from = region_start;
            } else if self.variables.in_region && index == region_end {
                regions.push(region_start..self.position());
                self.variables.in_region = false;
            }
            let block = start..self.position();
            self.builder.code.blocks.push(block);
        }
        let start = self.position();
        self.outputs();
        let epilogue = start..self.position();
        self.builder.code.blocks.extend([epilogue, prologue]);
        regions
    }

    fn outputs(&mut self) {
        for output in 0..self.builder.code.output_rows.len() {
            let value = self.component(Register::new(File::Output, (output / 4) as u16), output % 4);
            self.builder.op(Kind::Output, &[value], &[output as u32]);
        }
    }

    /// Writes a `LOOP`'s address register for the trip that is starting.
    fn write_counter(&mut self, instruction: &Instruction, opener: usize) {
        let [first, step] = [1, 2].map(|lane| {
            let value = self.source(instruction, 0, lane);
            self.builder.apply(Opcode::Flr, &[value])
        });
        let trip = self.builder.op(Kind::Trip, &[], &[opener as u32]);
        let counter = self.builder.mad(trip, step, first);
        self.write(instruction, [counter; 4]);
    }

    /// Finds the invocations that pass a flow instruction's condition.
    fn test(&mut self, instruction: &Instruction) {
        let test = instruction.condition.test;
        if test == Test::True {
            return self.builder.pass_where(test, self.builder.zero);
        }
        self.reads_inactive = false;
        for lane in lanes(instruction.condition_read()) {
            let value = self.variable(condition(lane));
            self.builder.pass_where(test, value);
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        self.reads_inactive = reads_quad(self.shader.stage, instruction.opcode);
        let zero = self.builder.zero;
        let sources: [[Value; 4]; 3] = from_fn(|source| {
            let read = Mask::from_bits(instruction.lanes_read(source));
            from_fn(|lane| if read.contains(lane) { self.source(instruction, source, lane) } else { zero })
        });
        let a = sources[0];
        match instruction.opcode {
            Opcode::Scc => (0..4).for_each(|lane| self.variables.write(condition(lane), a[lane])),
            Opcode::Kil => {
                for lane in (0..4).filter(|&lane| !a[..lane].contains(&a[lane])) {
                    self.builder.pass_where(Test::Less, a[lane]);
                }
                self.builder.op(Kind::Discard, &[], &[]);
            }
            opcode if let Some(sampling) = opcode.sampling() => {
                let texels = self.look_up(instruction, sampling, sources);
                self.write(instruction, texels);
            }
            _ => {
                let result = self.arithmetic(instruction, sources);
                self.write(instruction, result);
            }
        }
    }

    /// The opcodes that are named here are split into quicker operations than their formulas would be.
    /// Lanes that are not written may be computed all the same: they are dead, and dropped later.
    fn arithmetic(&mut self, instruction: &Instruction, [a, b, c]: [[Value; 4]; 3]) -> [Value; 4] {
        let (opcode, builder) = (instruction.opcode, &mut self.builder);
        let (zero, one, pairs) = (builder.zero, builder.one, from_fn::<_, 4, _>(|lane| (a[lane], b[lane])));
        match opcode {
            Opcode::Dp2 => [builder.dot(&pairs[..2]); 4],
            Opcode::Dp3 => [builder.dot(&pairs[..3]); 4],
            Opcode::Dp4 => [builder.dot(&pairs); 4],
            Opcode::Dph => {
                let sum = builder.dot(&pairs[..3]);
                [builder.apply(Opcode::Add, &[sum, b[3]]); 4]
            }
            Opcode::Dst => [one, builder.mul(a[1], b[1]), a[2], b[3]],
            Opcode::Exp => {
                let whole = builder.apply(Opcode::Flr, &a[..1]);
                let parts =
                    [(Opcode::Ex2, whole), (Opcode::Frc, a[0]), (Opcode::Ex2, a[0]), (Opcode::Mov, one)];
                parts.map(|(opcode, value)| builder.apply(opcode, &[value]))
            }
            Opcode::Scs => {
                [builder.apply(Opcode::Cos, &a[..1]), builder.apply(Opcode::Sin, &a[..1]), zero, zero]
            }
            Opcode::Xpd => {
                let [x, y, z] = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
                    let (product, negated) = (builder.mul(a[i], b[j]), builder.negate(a[j]));
                    builder.mad(negated, b[i], product)
                });
                [x, y, z, zero]
            }
            _ if has_scalar_formula(opcode) => {
                let mut apply = |lane: usize| {
                    builder.apply(opcode, &[a[lane], b[lane], c[lane]][..opcode.source_count()])
                };
                let written = Mask::from_bits(instruction.destination.mask);
                match opcode.shape() {
                    Shape::Replicated(_) => [apply(0); 4],
                    _ => from_fn(|lane| if written.contains(lane) { apply(lane) } else { zero }),
                }
            }
            _ => {
                for (source, values) in [a, b, c].into_iter().enumerate() {
                    self.store_arguments(source, values, Mask::from_bits(instruction.lanes_read(source)));
                }
                [0, 1, 2, 3].map(|lane| self.builder.op(Kind::VectorFormula(opcode), &[], &[lane]))
            }
        }
    }

    /// Puts some lanes of a source in the argument rows.
    fn store_arguments(&mut self, source: usize, values: [Value; 4], mask: Mask) {
        for lane in mask {
            let row = self.builder.code.argument_row(source, lane);
            self.builder.emit(Kind::Store, row, &[values[lane]], &[]);
        }
    }

    fn look_up(
        &mut self,
        instruction: &Instruction,
        sampling: Sampling,
        [mut a, b, c]: [[Value; 4]; 3],
    ) -> [Value; 4] {
        let Instruction { sampler, target, offset, .. } = *instruction;
        let reads_quad = std::mem::take(&mut self.reads_inactive);
        if sampling == Sampling::Projective {
            let divisor = std::mem::replace(&mut a[3], self.builder.zero);
            for coordinate in &mut a[..target.dimensions() + usize::from(target.is_shadow())] {
                *coordinate = self.builder.apply(Opcode::Div, &[*coordinate, divisor]);
            }
        }
        for (source, values) in [(1, b), (2, c)] {
            if source < sampling.source_count() {
                self.store_arguments(source, values, Mask::first(3));
            }
        }
        let index = sampler.relative.map_or(self.builder.zero, |relative| self.index(relative));
        let site = self.builder.code.lookups.len() as u32;
        let first_row = self.builder.code.first_texel_row();
        self.builder.code.lookups.push(LookupSite { sampler, sampling, reads_quad, offset, first_row });
        self.builder.op(Kind::Lookup, &[a[0], a[1], a[2], a[3], index], &[site]);
        let texels @ [red, ..] =
            [0, 1, 2, 3].map(|channel| self.builder.op(Kind::Load, &[], &[first_row + channel]));
        let compares = sampling != Sampling::Size && target.is_shadow();
        if compares { [red, red, red, self.builder.one] } else { texels }
    }

    fn source(&mut self, instruction: &Instruction, source: usize, lane: usize) -> Value {
        let source = &instruction.sources[source];
        let value = match source.swizzle[lane] {
            Selector::Zero => self.builder.zero,
            Selector::One => self.builder.one,
            selector => self.component(source.register, selector as usize),
        };
        let value = if source.absolute { self.builder.apply(Opcode::Abs, &[value]) } else { value };
        if Mask::from_bits(source.negate).contains(lane) { self.builder.negate(value) } else { value }
    }

    fn variable(&mut self, variable: usize) -> Value {
        if self.reads_inactive {
            self.variables.merge(&mut self.builder, variable);
        }
        self.variables.read(&mut self.builder, variable)
    }

    fn index(&mut self, relative: Relative) -> Value {
        self.variable(
            self.variables.of(Register::new(File::Address, relative.address), relative.component.into()),
        )
    }

    fn component(&mut self, register: Register, component: usize) -> Value {
        let offset = 4 * u32::from(register.index) + component as u32;
        let (first, is_scalar) = match register.file {
            File::Uniform => (offset, true),
            File::Constant => (self.builder.code.uniform_components as u32 + offset, true),
            File::Block => {
                let place = self.block_parts.place(register.index.into()).expect("all that is read is kept");
                ((self.builder.code.block_components.start + 4 * place + component) as u32, true)
            }
            File::Input => (offset, false),
            _ => match self.variables.array_row(register, component) {
                Some(row) => (row, false),
                None => return self.variable(self.variables.of(register, component)),
            },
        };
        let Some(relative) = register.relative else {
            return if is_scalar { Value::Scalar(first) } else { self.builder.op(Kind::Load, &[], &[first]) };
        };
        let [_, stride, last] = choices(first, relative);
        match self.index(relative) {
            Value::Scalar(index) if is_scalar => {
                self.builder.hoist(Hoisted::Gather([index, first, stride, last]))
            }
            index => {
                let kind = if is_scalar { Kind::GatherScalar } else { Kind::Gather };
                self.builder.op(kind, &[index], &[first, stride, last, self.reads_inactive.into()])
            }
        }
    }

    fn write(&mut self, instruction: &Instruction, result: [Value; 4]) {
        let register = instruction.destination.register;
        for component in lanes(instruction.destination.mask) {
            let value = if instruction.saturate {
                self.builder.saturate(result[component])
            } else {
                result[component]
            };
            match (self.variables.array_row(register, component), register.relative) {
                (Some(row), Some(relative)) => {
                    let index = self.index(relative);
                    self.builder.op(Kind::Scatter, &[index, value], &choices(row, relative));
                }
                (Some(row), None) => _ = self.builder.emit(self.variables.store_kind(), row, &[value], &[]),
                (None, _) => self.variables.write(self.variables.of(register, component), value),
            }
            if instruction.sets_condition {
                self.variables.write(condition(component), value);
            }
        }
    }
}

/// The first row or scalar that a relative operand can choose, the distance to the next, and the last choice.
fn choices(first: u32, relative: Relative) -> [u32; 3] {
    [first, 4 * u32::from(relative.stride), u32::from(relative.length) - 1]
}
