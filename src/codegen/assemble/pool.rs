//! Packs constants into registers, component by component, and reuses them through swizzles and negation.

use crate::bits::Bits;
use crate::il::{DataType, File, Mask, Register, Selector, Source};

/// How many registers back to look for the values, or for room.
const LOOK_BACK: usize = 32;

/// A shader's constant registers.
#[derive(Default)]
pub(crate) struct Pool {
    registers: Vec<Contents>,
    /// Some of the constants may be 32-bit integers.
    has_integers: bool,
}

/// What one register holds so far.
#[derive(Clone, Copy, Default)]
struct Contents {
    values: [Bits; 4],
    /// How many components are taken, from x on.
    filled: usize,
}

/// One way to read some values from the pool.
struct Fit {
    index: usize,
    /// The register with any of the values that it lacked.
    contents: Contents,
    swizzle: [Selector; 4],
    is_negated: bool,
}

impl Contents {
    /// Adds those of the values in `mask` that it lacks, if it has room. Also gives the swizzle that reads them all.
    #[inline]
    fn with(mut self, values: [Bits; 4], mask: Mask) -> Option<(Contents, [Selector; 4])> {
        let mut swizzle = Selector::IDENTITY;
        for lane in mask {
            let found = self.values[..self.filled].iter().position(|&value| value == values[lane]);
            let component = found.unwrap_or(self.filled);
            *self.values.get_mut(component)? = values[lane];
            self.filled += usize::from(found.is_none());
            swizzle[lane] = Selector::IDENTITY[component];
        }
        Some((self, swizzle))
    }
}

impl Pool {
    /// One that starts with the registers of the constant arrays that are indexed at run time.
    pub fn new(tables: &[[Bits; 4]], has_integers: bool) -> Pool {
        Pool {
            registers: tables.iter().map(|&values| Contents { values, filled: 4 }).collect(),
            has_integers,
        }
    }

    pub fn len(&self) -> usize {
        self.registers.len()
    }

    pub fn into_registers(self) -> Vec<[u32; 4]> {
        self.registers.iter().map(|contents| contents.values.map(|Bits(bits)| bits)).collect()
    }

    /// A source that has these values in the lanes of `mask`.
    pub fn source(&mut self, values: [Bits; 4], mask: Mask, read_as: DataType) -> Source {
        let may_negate = match read_as {
            DataType::Integer => false,
            // What is copied may be an integer. A GPU is sure to flip only the sign bit of a normal float.
            DataType::Copied if self.has_integers => mask.iter().all(|lane| values[lane].float().is_normal()),
            DataType::Copied | DataType::Float | DataType::Truth => true,
        };
        let Fit { index, contents, swizzle, is_negated } =
            self.best_fit(values, mask, may_negate).unwrap_or_else(|| {
                let (contents, swizzle) =
                    Contents::default().with(values, mask).expect("four values fit one register");
                self.registers.push(contents);
                Fit { index: self.registers.len() - 1, contents, swizzle, is_negated: false }
            });
        self.registers[index] = contents;
        let negate = if is_negated { Mask::ALL } else { Mask::NONE }.bits();
        Source { swizzle, negate, ..Source::new(Register::new(File::Constant, index as u16)) }
    }

    /// The first recent register that has all the values, or all their negations; or else the one that has room and
    /// lacks the fewest. Negations are never added, so that a new constant reads as the source text has it.
    fn best_fit(&self, values: [Bits; 4], mask: Mask, may_negate: bool) -> Option<Fit> {
        let (mut best, mut fewest_added) = (None, usize::MAX);
        let first = values[mask.lowest()].absolute();
        for index in self.registers.len().saturating_sub(LOOK_BACK)..self.registers.len() {
            let before = self.registers[index];
            // This only saves time: most registers are full, and have nothing like the first value.
            if before.filled == 4 && !before.values.map(Bits::absolute).contains(&first) {
                continue;
            }
            for (is_negated, values) in [(false, values), (true, values.map(Bits::negated))] {
                let Some((contents, swizzle)) = before.with(values, mask) else { continue };
                let (fit, added) =
                    (Fit { index, contents, swizzle, is_negated }, contents.filled - before.filled);
                if added == 0 && (may_negate || !is_negated) {
                    return Some(fit);
                } else if !is_negated && added < fewest_added {
                    (best, fewest_added) = (Some(fit), added);
                }
            }
        }
        best
    }
}
