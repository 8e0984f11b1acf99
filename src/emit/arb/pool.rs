//! The constants that expansions need, added to those of the shader.
//!
//! The code generator's pool lays out constants that nothing names yet. Here the shader's constants must stay
//! as they are, since its instructions name them, and some are arrays.

use super::operand::{lane, negated};
use crate::il::{File, Register, Source};
use rustc_hash::FxHashMap;

/// How many of the latest constants are searched for a vector.
const SEARCH_WINDOW: usize = 64;

pub(super) struct Pool {
    pub constants: Vec<[u32; 4]>,
    /// Each number that the constants hold, by its bits, as a replicated source.
    numbers: FxHashMap<u32, Source>,
    /// How many lanes of the last constant are still free for numbers.
    free_lanes: usize,
}

fn constant(index: usize) -> Source {
    Source::new(Register::new(File::Constant, index as u16))
}

impl Pool {
    pub fn new(constants: &[[u32; 4]]) -> Pool {
        let mut numbers = FxHashMap::default();
        for (index, lanes) in constants.iter().enumerate() {
            for (component, &bits) in lanes.iter().enumerate() {
                numbers.entry(bits).or_insert(lane(constant(index), component));
            }
        }
        Pool { constants: constants.to_vec(), numbers, free_lanes: 0 }
    }

    /// What a source reads, if it names a constant directly.
    pub fn value(&self, source: Source) -> Option<[f32; 4]> {
        source.constant_value(&self.constants)
    }

    /// A number in all four lanes. Numbers share constants, since parameters are few.
    pub fn number(&mut self, value: f32) -> Source {
        let bits = value.to_bits();
        if let Some(&source) = self.numbers.get(&bits) {
            return source;
        }
        if let Some(&opposite) = self.numbers.get(&(-value).to_bits()).filter(|_| value != 0.0) {
            return negated(opposite);
        }
        if self.free_lanes == 0 {
            self.constants.push([0; 4]);
            self.free_lanes = 4;
        }
        let (index, component) = (self.constants.len() - 1, 4 - self.free_lanes);
        self.constants[index][component] = bits;
        self.free_lanes -= 1;
        let source = lane(constant(index), component);
        self.numbers.insert(bits, source);
        source
    }

    /// Four numbers in one source.
    pub fn vector(&mut self, values: [f32; 4]) -> Source {
        let bits = values.map(f32::to_bits);
        if bits == [bits[0]; 4] {
            return self.number(values[0]);
        }
        // A constant with free lanes may yet change.
        let settled = self.constants.len() - usize::from(self.free_lanes > 0);
        let mut recent = self.constants.len().saturating_sub(SEARCH_WINDOW)..settled;
        constant(recent.find(|&index| self.constants[index] == bits).unwrap_or_else(|| {
            self.constants.push(bits);
            self.free_lanes = 0;
            self.constants.len() - 1
        }))
    }
}
