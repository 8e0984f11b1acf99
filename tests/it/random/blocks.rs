//! Uniform blocks, and a `std140` layout of their own (OpenGL ES 3.0, section 2.12.6.4).

use super::generate::Generator;
use super::tree::{Base, Kind, Program, Type};

#[derive(Clone)]
pub struct Block {
    /// Each member's variable, and whether it is `row_major`.
    pub members: Vec<(usize, bool)>,
    /// Whether the block itself says `row_major`, so that its other members must say that they are not.
    pub row_major: bool,
    pub has_instance: bool,
    /// 0 unless it is an array, of which only the last element is read.
    pub length: usize,
}

impl Block {
    /// What picks the element that is read.
    fn subscript(&self) -> String {
        self.length.checked_sub(1).map(|last| format!("[{last}]")).unwrap_or_default()
    }

    /// What OpenGL calls the element that is read, given the block's place in its program.
    pub fn name(&self, place: usize) -> String {
        format!("B{place}{}", self.subscript())
    }

    /// The contents of its buffer.
    pub fn words(&self, program: &Program) -> Vec<u32> {
        let mut words = Vec::new();
        for &(variable, row_major) in &self.members {
            let (_, values) = program.initial.iter().find(|(it, _)| *it == variable).unwrap();
            lay_out(program, program.variables[variable].ty, row_major, values, &mut words);
        }
        words
    }
}

/// Padding is not zero, so that reading it shows.
fn align(words: &mut Vec<u32>, multiple: usize) {
    words.resize(words.len().next_multiple_of(multiple), 0x5A5A_5A5A);
}

fn lay_out(program: &Program, ty: Type, row_major: bool, mut values: &[f64], words: &mut Vec<u32>) {
    let mut each_in_registers = |ty, elements: &mut dyn Iterator<Item = Vec<f64>>| {
        for element in elements {
            align(words, 4);
            lay_out(program, ty, row_major, &element, words);
        }
        align(words, 4);
    };
    match ty.base {
        Base::Matrix(columns, rows) if ty.length == 0 && row_major => {
            let row = |row| values[row..].iter().copied().step_by(rows).collect();
            each_in_registers(Type::vector(Kind::Float, columns), &mut (0..rows).map(row));
        }
        Base::Vector(kind, width) if ty.length == 0 => {
            align(words, width.next_power_of_two());
            words.extend(values.iter().map(|&value| match kind {
                Kind::Float => (value as f32).to_bits(),
                // True is anything but zero, even what as a float is zero.
                Kind::Bool => (value as u32) << 31,
                Kind::Int | Kind::Uint => value as i64 as u32,
            }));
        }
        Base::Struct(place) if ty.length == 0 => {
            align(words, 4);
            for &member in &program.structs[place] {
                lay_out(
                    program,
                    member,
                    row_major,
                    values.split_off(..program.components(member)).unwrap(),
                    words,
                );
            }
            align(words, 4);
        }
        _ => {
            let (element, _) = ty.element().unwrap();
            each_in_registers(element, &mut values.chunks(program.components(element)).map(<[f64]>::to_vec));
        }
    }
}

impl Generator {
    pub fn uniform_block(&mut self) {
        let (place, has_instance) = (self.program.blocks.len(), self.random.percent(50));
        let length = if has_instance { self.random.pick(&[0, 0, 1, 3]) } else { 0 };
        let mut block =
            Block { members: Vec::new(), row_major: self.random.percent(30), has_instance, length };
        for _ in 0..1 + self.random.below(4) {
            let ty = self.any_type();
            let (variable, values) = (self.declare("u", ty, "member"), self.whole_numbers(ty));
            if has_instance {
                self.program.variables[variable]
                    .name
                    .insert_str(0, &format!("b{place}{}.", block.subscript()));
            }
            block.members.push((variable, self.random.percent(50)));
            self.program.initial.push((variable, values));
            self.scope.push((variable, false));
        }
        self.program.blocks.push(block);
    }
}
