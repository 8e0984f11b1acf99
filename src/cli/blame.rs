//! Finds the first NaN or infinity that a run uses: one that an output, a branch or a discard depends on.
//!
//! Optimised code computes both arms of an `if` and then selects, so being made is not enough. Each component
//! remembers the earliest such value that went into it, even once a comparison or a clamp has made it finite.

use esslc::exec::{ShadeError, Step, Stepper};
use esslc::il::{Class, File, Instruction, Opcode, Register, Source};
use esslc::{ScalarKind, Shader};

/// Where a NaN or infinity was made. Earlier ones are less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// From 1.
    pub step: usize,
    pub instruction: usize,
    pub kind: &'static str,
}

#[derive(Clone, Copy, Default)]
struct Component {
    value: f32,
    origin: Option<Origin>,
}

pub struct Blame<'a> {
    shader: &'a Shader,
    // The registers that can be written, as they were before the step in hand.
    temps: Vec<[Component; 4]>,
    outputs: Vec<[Component; 4]>,
    addresses: Vec<[Component; 4]>,
    condition: [Option<Origin>; 4],
    /// How many have run.
    pub steps: usize,
    pub first_used: Option<Origin>,
}

impl<'a> Blame<'a> {
    pub fn new(shader: &'a Shader) -> Blame<'a> {
        let [temps, outputs, addresses] = [File::Temp, File::Output, File::Address]
            .map(|file| vec![Default::default(); shader.register_count(file)]);
        Blame { shader, temps, outputs, addresses, condition: [None; 4], steps: 0, first_used: None }
    }

    /// Runs the invocation to its end, and shows each step with its number.
    pub fn follow(
        &mut self,
        stepper: &mut Stepper<'_>,
        mut show: impl FnMut(usize, &Step),
    ) -> Result<(), ShadeError> {
        while let Some(step) = stepper.next().transpose()? {
            self.steps += 1;
            self.note(&step, stepper);
            show(self.steps, &step);
        }
        if !stepper.is_discarded() {
            self.count_as_used(earliest(self.outputs.as_flattened().iter().map(|output| output.origin)));
        }
        Ok(())
    }

    fn count_as_used(&mut self, origin: Option<Origin>) {
        self.first_used = earliest([self.first_used, origin]);
    }

    fn note(&mut self, step: &Step, stepper: &Stepper<'_>) {
        let instruction = &self.shader.instructions()[step.instruction];
        let mut operands = [[Component::default(); 4]; 3];
        for (operand, source) in operands.iter_mut().zip(instruction.sources()) {
            *operand = self.read(source, stepper);
        }
        let Some((destination, values)) = step.written else {
            let origins = operands[0].map(|operand| operand.origin);
            match instruction.opcode {
                Opcode::Scc => self.condition = origins,
                Opcode::Kil => self.count_as_used(earliest(origins)),
                _ => {
                    let tested = components(instruction.condition_read()).map(|lane| self.condition[lane]);
                    self.count_as_used(earliest(tested));
                }
            }
            return;
        };
        // An index that picks the register to write has acted, as a branch has.
        self.count_as_used(self.index_origin(instruction.destination.register));
        let sampler =
            self.index_origin(instruction.sampler).filter(|_| instruction.opcode.class() == Class::Texture);
        for component in components(destination.mask) {
            let value = values[component];
            let kind = if value.is_nan() { "NaN" } else { "infinity" };
            let made = Origin { step: self.steps, instruction: step.instruction, kind };
            let inherited = inherited(instruction, component, &operands);
            let is_made = step.kinds[component] == ScalarKind::Float && !value.is_finite();
            let origin = earliest([inherited, sampler, is_made.then_some(made)]);
            let file = match destination.register.file {
                File::Output => &mut self.outputs,
                File::Address => &mut self.addresses,
                _ => &mut self.temps,
            };
            file[usize::from(destination.register.index)][component] = Component { value, origin };
            if instruction.sets_condition {
                self.condition[component] = origin;
            }
        }
    }

    fn index_origin(&self, register: Register) -> Option<Origin> {
        let relative = register.relative?;
        self.addresses[usize::from(relative.address)][usize::from(relative.component)].origin
    }

    fn read(&self, source: &Source, stepper: &Stepper<'_>) -> [Component; 4] {
        let Register { file, mut index, relative, .. } = source.register;
        if let Some(relative) = relative {
            // Each trip of a `LOOP` writes its address register without a step that says so.
            let choice = stepper.register(File::Address, relative.address)[usize::from(relative.component)];
            index += (choice as u16).min(relative.length - 1) * relative.stride;
        }
        let register = match file {
            File::Temp => self.temps[usize::from(index)],
            File::Output => self.outputs[usize::from(index)],
            _ => stepper.register(file, index).map(|value| Component { value, origin: None }),
        };
        let values = source.value_from(register.map(|component| component.value));
        std::array::from_fn(|lane| {
            let origin = source.swizzle[lane].component().and_then(|component| register[component].origin);
            Component { value: values[lane], origin: earliest([origin, self.index_origin(source.register)]) }
        })
    }
}

/// The earliest origin among the operands that one component of a result depends on.
fn inherited(instruction: &Instruction, component: usize, operands: &[[Component; 4]; 3]) -> Option<Origin> {
    let [a, b, c] = operands.map(|operand| operand[component]);
    // Flattened `&&` and `||` are arithmetic on truth values, of which one may settle the result alone.
    let is_settled_by = |settling: f32| {
        [a, b].iter().all(|operand| operand.value == 0.0 || operand.value == 1.0)
            && [a, b].iter().any(|operand| operand.value == settling && operand.origin.is_none())
    };
    match instruction.opcode {
        Opcode::Cmp => earliest([a.origin, if a.value < 0.0 { b.origin } else { c.origin }]),
        Opcode::Mul | Opcode::Min if is_settled_by(0.0) => None,
        Opcode::Mad if is_settled_by(0.0) => c.origin,
        Opcode::Max if is_settled_by(1.0) => None,
        _ => {
            let mut alone = *instruction;
            alone.destination.mask = 1 << component;
            let read = |source: usize| {
                components(alone.lanes_read(source)).map(move |lane| operands[source][lane].origin)
            };
            earliest((0..operands.len()).flat_map(read))
        }
    }
}

fn earliest(origins: impl IntoIterator<Item = Option<Origin>>) -> Option<Origin> {
    origins.into_iter().flatten().min()
}

/// The components that a mask holds, from x up.
pub fn components(mask: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |component| mask >> component & 1 != 0)
}
