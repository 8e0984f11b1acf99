//! What each component of each writable register holds, while a shader is lowered.
//!
//! Outside control flow, writing a variable only renames a value. A variable that is written inside a
//! region of control flow has a fixed row, its home: each block loads it from there, and stores it back
//! for the active invocations when it ends. Arrays that are indexed at run time always stay in their homes.

use super::Kind;
use super::builder::{Builder, Value};
use crate::il::{File, Instruction, Register, Shader, lanes};
use std::ops::Range;

#[derive(Clone, Copy)]
struct Variable {
    /// `None` if only its home has it.
    value: Option<Value>,
    home: Option<u32>,
    /// Its home is out of date.
    dirty: bool,
    /// Its value is good in the current block only.
    local: bool,
}

/// The registers of one file that relative operands can reach, and the first of their rows.
#[derive(Clone, Default)]
struct Array {
    registers: Range<usize>,
    first_row: u32,
}

pub(super) struct Variables {
    /// The condition code, then the addresses, temporaries and outputs.
    variables: Vec<Variable>,
    first_temp: usize,
    first_output: usize,
    /// The indexed temporaries, then the indexed outputs.
    arrays: [Array; 2],
    /// The variables that must go back to their homes when the current block ends.
    locals: Vec<usize>,
    /// The current block is within a region, so that some invocations may be inactive.
    pub in_region: bool,
}

/// The variable of one lane of the condition code.
pub(super) fn condition(lane: usize) -> usize {
    lane
}

impl Variables {
    pub fn new(shader: &Shader, builder: &mut Builder) -> Variables {
        let arrays = [File::Temp, File::Output].map(|file| {
            let reaches = shader.indexed_ranges(file);
            let Some(registers) = reaches.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) else {
                return Array::default();
            };
            let first_row = builder.fixed_rows(4 * registers.len());
            builder.op(Kind::Clear, &[], &[first_row, 4 * registers.len() as u32]);
            Array { registers, first_row }
        });
        let first_temp = 4 + 4 * usize::from(shader.addresses);
        let first_output = first_temp + 4 * usize::from(shader.temps);
        let zero = Variable { value: Some(builder.zero), home: None, dirty: true, local: false };
        let variables = vec![zero; first_output + 4 * shader.register_count(File::Output)];
        Variables { variables, first_temp, first_output, arrays, locals: Vec::new(), in_region: false }
    }

    /// The variable of one component of a register that is named directly.
    pub fn of(&self, register: Register, component: usize) -> usize {
        let first = match register.file {
            File::Address => 4,
            File::Temp => self.first_temp,
            _ => self.first_output,
        };
        first + 4 * usize::from(register.index) + component
    }

    /// The row of one component of a register, if relative operands can reach it.
    pub fn array_row(&self, register: Register, component: usize) -> Option<u32> {
        let array =
            &self.arrays[[File::Temp, File::Output].iter().position(|&file| file == register.file)?];
        let index = usize::from(register.index);
        array
            .registers
            .contains(&index)
            .then(|| array.first_row + (4 * (index - array.registers.start) + component) as u32)
    }

    /// All the rows of arrays.
    pub fn array_rows(&self) -> [Range<u32>; 2] {
        self.arrays
            .each_ref()
            .map(|array| array.first_row..array.first_row + 4 * array.registers.len() as u32)
    }

    pub fn store_kind(&self) -> Kind {
        if self.in_region { Kind::StoreActive } else { Kind::Store }
    }

    pub fn read(&mut self, builder: &mut Builder, variable: usize) -> Value {
        if let Variable { value: None, home: Some(home), .. } = self.variables[variable] {
            self.set(variable, builder.op(Kind::Load, &[], &[home]), false);
        }
        self.variables[variable].value.expect("a variable with no value has a home")
    }

    pub fn write(&mut self, variable: usize, value: Value) {
        self.set(variable, value, true);
    }

    fn set(&mut self, index: usize, value: Value, dirty: bool) {
        let variable = &mut self.variables[index];
        if self.in_region && !variable.local {
            self.locals.push(index);
        }
        *variable = Variable { value: Some(value), home: variable.home, dirty, local: self.in_region };
    }

    /// Before a region: moves every variable that its instructions write to its home.
    pub fn move_home(&mut self, builder: &mut Builder, instructions: &[Instruction]) {
        for instruction in instructions {
            if let Some((register, mask)) = instruction.writes()
                && self.array_row(register, 0).is_none()
            {
                for component in lanes(mask) {
                    self.store(builder, self.of(register, component));
                }
            }
            for lane in lanes(instruction.condition_written()) {
                self.store(builder, condition(lane));
            }
        }
    }

    /// Merges what this block wrote to a variable with what the inactive invocations have in its home.
    pub fn merge(&mut self, builder: &mut Builder, variable: usize) {
        if self.variables[variable].local {
            self.store(builder, variable);
        }
    }

    pub fn end_block(&mut self, builder: &mut Builder) {
        while let Some(variable) = self.locals.pop() {
            self.merge(builder, variable);
        }
        builder.reusable_from = builder.code.ops.len();
    }

    fn store(&mut self, builder: &mut Builder, index: usize) {
        let (kind, variable) = (self.store_kind(), &mut self.variables[index]);
        let home = *variable.home.get_or_insert_with(|| builder.fixed_rows(1));
        if let Some(value) = variable.value.filter(|_| variable.dirty) {
            builder.emit(kind, home, &[value], &[]);
        }
        *variable = Variable { value: None, home: Some(home), dirty: false, local: false };
    }
}
