//! Finds what went wrong in a run and had an effect: the first NaN or infinity, and built-ins outside their domains.

use crate::dependence::{Cause, Computed};
use esslc::il::Instruction;
use esslc::{DomainFault, ScalarKind, Shader, SourceLine};
use std::rc::Rc;

/// How many places of faults one value remembers, and so a trace lists.
const MOST_FAULTS: usize = 16;

/// Where a NaN or infinity was made. Earlier ones are less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// From 1.
    pub step: usize,
    pub instruction: usize,
    pub kind: &'static str,
}

impl Origin {
    pub fn of(&Computed { step, instruction, kind, value, .. }: &Computed) -> Option<Origin> {
        let is_made = kind == ScalarKind::Float && !value.is_finite();
        is_made.then(|| Origin { step, instruction, kind: if value.is_nan() { "NaN" } else { "infinity" } })
    }
}

/// Only the earliest is kept.
impl Cause for Option<Origin> {
    fn and(self, other: &Self) -> Self {
        self.into_iter().chain(*other).min()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Fault {
    pub step: usize,
    pub instruction: usize,
    pub line: Option<SourceLine>,
    pub what: DomainFault,
}

impl Fault {
    /// Whether it comes no later than another, from the same built-in on the same line, or the same instruction of IL.
    fn stands_for(&self, other: &Fault) -> bool {
        let is_same_place =
            self.line == other.line && (self.line.is_some() || self.instruction == other.instruction);
        is_same_place && self.what.is_like(&other.what) && self.step <= other.step
    }
}

/// The earliest fault of each place, in the order of their steps.
#[derive(Clone, Default, PartialEq)]
pub struct Faults(Option<Rc<[Fault]>>);

/// [`DomainFault::at_probe`] or [`DomainFault::at_opcode`].
pub type Check = fn(&Instruction, [f32; 3]) -> Option<DomainFault>;

impl Faults {
    pub fn of(
        shader: &Shader,
        check: Check,
        &Computed { step, instruction, sources, .. }: &Computed,
    ) -> Faults {
        let fault = |what| [Fault { step, instruction, line: shader.source_line(instruction), what }].into();
        Faults(check(&shader.instructions()[instruction], sources).map(fault))
    }

    pub fn all(&self) -> &[Fault] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl Cause for Faults {
    fn and(self, other: &Faults) -> Faults {
        let is_among = |faults: &[Fault], new: &Fault| faults.iter().any(|old| old.stands_for(new));
        if self.0.is_none() {
            return other.clone();
        } else if other.all().iter().all(|new| is_among(self.all(), new)) {
            return self;
        }
        let (mut both, mut kept) = ([self.all(), other.all()].concat(), Vec::new());
        both.sort_by_key(|fault| fault.step);
        for fault in both {
            if kept.len() < MOST_FAULTS && !is_among(&kept, &fault) {
                kept.push(fault);
            }
        }
        Faults(Some(kept.into()))
    }
}
