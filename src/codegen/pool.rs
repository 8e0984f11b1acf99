//! Packs literals into constant registers by component, and reuses them through swizzles and negation.

use crate::il::{File, Register, Selector, Source, lanes};

/// How many registers back to look for the values, or for room.
const LOOK_BACK: usize = 32;
const SIGN: u32 = 1 << 31;

#[derive(Default)]
pub(super) struct Pool {
    pub registers: Vec<[u32; 4]>,
    /// How many components of each register are taken.
    filled: Vec<u8>,
}

/// A register with the values of `mask` added, how full it then is, and the swizzle that reads them.
fn fit(
    mut register: [u32; 4],
    mut filled: u8,
    values: [u32; 4],
    mask: u8,
) -> Option<([u32; 4], u8, [Selector; 4])> {
    let mut swizzle = Selector::IDENTITY;
    for lane in lanes(mask) {
        let found = register[..filled.into()].iter().position(|&value| value == values[lane]);
        let component = found.unwrap_or(filled.into());
        *register.get_mut(component)? = values[lane];
        filled += u8::from(found.is_none());
        swizzle[lane] = Selector::IDENTITY[component];
    }
    Some((register, filled, swizzle))
}

impl Pool {
    /// A source whose lanes in `mask` have these bits.
    pub fn source(&mut self, values: [u32; 4], mask: u8) -> Source {
        let recent = self.registers.len().saturating_sub(LOOK_BACK)..self.registers.len();
        let mut best: Option<(u8, _, _, _)> = None;
        'search: for index in recent {
            let (register, filled) = (self.registers[index], self.filled[index]);
            for negate in [false, true] {
                let values = values.map(|value| if negate { value ^ SIGN } else { value });
                let Some(fitted) = fit(register, filled, values, mask) else { continue };
                let added = fitted.1 - filled;
                // Negation is for reuse only, so that a new constant reads as it was written.
                if added == 0 || !negate && best.is_none_or(|(least, ..)| added < least) {
                    best = Some((added, index, negate, fitted));
                }
                if added == 0 {
                    break 'search;
                }
            }
        }
        let (_, index, negate, (register, filled, swizzle)) = best.unwrap_or_else(|| {
            self.registers.push([0; 4]);
            self.filled.push(0);
            (
                0,
                self.registers.len() - 1,
                false,
                fit([0; 4], 0, values, mask).expect("four values fit a new register"),
            )
        });
        (self.registers[index], self.filled[index]) = (register, filled);
        Source {
            swizzle,
            negate: if negate { 15 } else { 0 },
            ..Source::new(Register::new(File::Constant, index as u16))
        }
    }
}
