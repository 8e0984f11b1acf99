//! Writes instructions. An operand shows only the lanes that matter, so it is the same wherever it was put.

use super::Review;
use super::parts::{self, Part};
use super::values::Value;
use crate::il::text::write::Writer;
use crate::il::text::{SELECTORS, test_name};
use crate::il::{Class, Condition, DataType, File, Instruction, Opcode, Register, Shape, Source, lanes};

/// How many of these components come before one.
fn rank(components: u8, component: usize) -> usize {
    (components & ((1 << component) - 1)).count_ones() as usize
}

impl Value {
    fn part(&self, component: usize) -> Part {
        let (component, width) = (rank(self.components, component), self.components.count_ones() as usize);
        Part { name: self.name.clone(), component, width }
    }
}

impl Review<'_> {
    pub(super) fn instruction(&self, index: usize, out: &mut Writer) {
        let instruction = &self.shader.instructions[index];
        out.operation(instruction);
        let mut separator = " ";
        if let Some((register, mask)) = instruction.writes() {
            let part = |component| match self.values.is_value(register) {
                true => self.values.written(index).part(component),
                false => self.part(index, register, component),
            };
            out.text(std::mem::replace(&mut separator, ", "))
                .parts(&lanes(mask).map(part).collect::<Vec<_>>());
        }
        for source in 0..instruction.sources().len() {
            self.source(index, source, out.text(std::mem::replace(&mut separator, ", ")));
        }
        if instruction.opcode.class() == Class::Texture {
            out.text(", ").text(&self.part(index, instruction.sampler, 0).name).target(instruction);
        }
        if instruction.opcode == Opcode::Cal {
            out.byte(b' ').text(&self.routines[usize::from(instruction.callee)]);
        }
        if instruction.opcode == Opcode::If {
            self.condition(index, out.byte(b' '));
        } else if instruction.opcode.shape() == Shape::Conditional
            && instruction.condition != Condition::ALWAYS
        {
            self.condition(index, out.text(" ("));
            out.byte(b')');
        }
        out.text(";\n");
    }

    /// A component of anything but a value that is being written, or a constant that is named directly.
    fn part(&self, instruction: usize, register: Register, component: usize) -> Part {
        if self.values.is_value(register) {
            return self.values.read(instruction, register, component).part(component);
        }
        let address = register.relative.map(|by| {
            let mut text = Writer(Vec::new());
            text.parts(&[self.part(
                instruction,
                Register::new(File::Address, by.address),
                by.component.into(),
            )]);
            crate::il::text::into_string(text.0)
        });
        let choice = register.relative.zip(address.as_deref());
        let table = || {
            let table = self.tables.position(register.index).filter(|_| register.file == File::Constant)?;
            let run = &self.tables.0[table];
            Some((format!("%table{table}"), run.len(), usize::from(register.index) - run.start))
        };
        match self.values.array_of(register).or_else(table) {
            Some((name, length, index)) => parts::element(name, length, index, component, choice),
            None => self
                .parts
                .at(register, component, choice)
                .expect("the verifier finds each operand's variable"),
        }
    }

    fn source(&self, index: usize, number: usize, out: &mut Writer) {
        let instruction = &self.shader.instructions[index];
        let (source, read) = (&instruction.sources[number], instruction.lanes_read(number));
        if read == 0 {
            out.byte(b'_');
        } else if let Some(value) = source.constant_value(&self.shader.constants) {
            let is_integer = instruction.opcode.source_type(number) == DataType::Integer;
            let mut bits: Vec<_> = lanes(read).map(|lane| value[lane].to_bits()).collect();
            bits.truncate(if bits.iter().all(|&each| each == bits[0]) { 1 } else { 4 });
            for (lane, &bits) in bits.iter().enumerate() {
                out.text(if lane == 0 { "{" } else { ", " }).constant(bits, is_integer, self.format);
            }
            out.byte(b'}');
        } else if instruction.opcode == Opcode::Swz {
            self.extended_swizzle(index, source, read, out);
        } else {
            let components = lanes(read).filter_map(|lane| source.swizzle[lane].component());
            let mut parts: Vec<_> =
                components.map(|component| self.part(index, source.register, component)).collect();
            let is_first = |part: &Part| (&part.name, part.component) == (&parts[0].name, parts[0].component);
            parts.truncate(if parts.iter().all(is_first) { 1 } else { 4 });
            let bar = if source.absolute { "|" } else { "" };
            out.text(if source.negate == 0 { "" } else { "-" }).text(bar).parts(&parts).text(bar);
        }
    }

    fn extended_swizzle(&self, index: usize, source: &Source, read: u8, out: &mut Writer) {
        for (position, lane) in lanes(read).enumerate() {
            out.text(if position == 0 { "(" } else { ", " }).text(if source.negate >> lane & 1 == 0 {
                ""
            } else {
                "-"
            });
            match source.swizzle[lane].component() {
                Some(component) => out.parts(&[self.part(index, source.register, component)]),
                None => out.byte(SELECTORS[source.swizzle[lane] as usize]),
            };
        }
        out.byte(b')');
    }

    fn condition(&self, index: usize, out: &mut Writer) {
        let instruction = &self.shader.instructions[index];
        let tested = instruction.condition_read();
        let earlier = self.shader.instructions[..index].iter().rev().map(Instruction::condition_written);
        let set = match tested != 0 && self.values.has_local_conditions {
            true => earlier.into_iter().find(|&set| set != 0).expect("its block sets the code"),
            false => 0b1111,
        };
        out.text(test_name(instruction.condition.test));
        if tested != 0 && tested != set {
            out.mask(lanes(tested).map(|lane| 1 << rank(set, lane)).sum());
        }
    }
}

impl Writer {
    /// One name with a swizzle, unless it is all of the vector in order; or a list, if the names differ.
    fn parts(&mut self, parts: &[Part]) -> &mut Self {
        let first = &parts[0];
        if parts.iter().any(|part| part.name != first.name) {
            for (position, part) in parts.chunks(1).enumerate() {
                self.text(if position == 0 { "(" } else { ", " }).parts(part);
            }
            return self.byte(b')');
        }
        self.text(&first.name);
        if !parts.iter().map(|part| part.component).eq(0..first.width) {
            self.byte(b'.');
            for part in parts {
                self.byte(SELECTORS[part.component % 4]);
            }
        }
        self
    }
}
