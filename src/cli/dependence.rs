//! Follows what a run *uses*: the values that an output, a branch or a discard depends on.
//!
//! Optimised code computes both arms of an `if` and then selects, so being made is not enough. Each component
//! remembers the causes for blame that went into it, even once a comparison or a clamp has hidden them.

use esslc::exec::{ShadeError, Step, Stepper};
use esslc::il::{Class, File, Instruction, Opcode, Register, Source};
use esslc::{ScalarKind, Shader};

/// What a value can be blamed on. The default is nothing.
pub trait Cause: Clone + Default + PartialEq {
    /// That of a value which depends on both.
    fn and(self, other: &Self) -> Self;
}

fn joined<'c, C: Cause + 'c>(causes: impl IntoIterator<Item = &'c C>) -> C {
    causes.into_iter().fold(C::default(), C::and)
}

/// One component that a step wrote.
pub struct Computed {
    /// From 1.
    pub step: usize,
    pub instruction: usize,
    /// The first lane that it read of each source.
    pub sources: [f32; 3],
    pub value: f32,
    pub kind: ScalarKind,
}

#[derive(Clone, Default)]
struct Component<C> {
    value: f32,
    cause: C,
}

type Vector<C> = [Component<C>; 4];

pub struct Dependence<'a, C> {
    shader: &'a Shader,
    /// Finds what a component is to be blamed for itself.
    judge: &'a dyn Fn(&Computed) -> C,
    // The registers that can be written, as they were before the step in hand.
    temps: Vec<Vector<C>>,
    outputs: Vec<Vector<C>>,
    addresses: Vec<Vector<C>>,
    condition: [C; 4],
    /// How many have run.
    pub steps: usize,
    pub used: C,
}

impl<'a, C: Cause> Dependence<'a, C> {
    pub fn new(shader: &'a Shader, judge: &'a dyn Fn(&Computed) -> C) -> Dependence<'a, C> {
        let [temps, outputs, addresses] = [File::Temp, File::Output, File::Address]
            .map(|file| vec![Default::default(); shader.register_count(file)]);
        Dependence {
            shader,
            judge,
            temps,
            outputs,
            addresses,
            condition: Default::default(),
            steps: 0,
            used: C::default(),
        }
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
            self.count_as_used(joined(self.outputs.as_flattened().iter().map(|output| &output.cause)));
        }
        Ok(())
    }

    fn count_as_used(&mut self, cause: C) {
        self.used = std::mem::take(&mut self.used).and(&cause);
    }

    fn note(&mut self, step: &Step, stepper: &Stepper<'_>) {
        let instruction = &self.shader.instructions()[step.instruction];
        let mut operands: [Vector<C>; 3] = Default::default();
        for (operand, source) in operands.iter_mut().zip(instruction.sources()) {
            *operand = self.read(source, stepper);
        }
        let Some((destination, values)) = step.written else {
            let causes = operands[0].clone().map(|operand| operand.cause);
            match instruction.opcode {
                Opcode::Scc => self.condition = causes,
                Opcode::Kil => self.count_as_used(joined(&causes)),
                _ => {
                    let tested = components(instruction.condition_read()).map(|lane| &self.condition[lane]);
                    self.count_as_used(joined(tested));
                }
            }
            return;
        };
        // An index that picks the register to write has acted, as a branch has.
        self.count_as_used(self.index_cause(instruction.destination.register));
        let is_lookup = instruction.opcode.class() == Class::Texture;
        let sampler = if is_lookup { self.index_cause(instruction.sampler) } else { C::default() };
        for component in components(destination.mask) {
            let mut alone = *instruction;
            alone.destination.mask = 1 << component;
            let first_read = |source: usize| components(alone.lanes_read(source)).next();
            let sources = [0, 1, 2].map(|source| operands[source][first_read(source).unwrap_or(0)].value);
            let (value, kind) = (values[component], step.kinds[component]);
            let own = (self.judge)(&Computed {
                step: self.steps,
                instruction: step.instruction,
                sources,
                value,
                kind,
            });
            let cause = inherited(&alone, component, &operands).and(&sampler).and(&own);
            if instruction.sets_condition {
                self.condition[component] = cause.clone();
            }
            let file = match destination.register.file {
                File::Output => &mut self.outputs,
                File::Address => &mut self.addresses,
                _ => &mut self.temps,
            };
            file[usize::from(destination.register.index)][component] = Component { value, cause };
        }
    }

    fn index_cause(&self, register: Register) -> C {
        let address =
            register.relative.map(|it| &self.addresses[usize::from(it.address)][usize::from(it.component)]);
        joined(address.map(|address| &address.cause))
    }

    fn read(&self, source: &Source, stepper: &Stepper<'_>) -> Vector<C> {
        let Register { file, mut index, relative, .. } = source.register;
        if let Some(relative) = relative {
            // Each trip of a `LOOP` writes its address register without a step that says so.
            let choice = stepper.register(File::Address, relative.address)[usize::from(relative.component)];
            index += (choice as u16).min(relative.length - 1) * relative.stride;
        }
        let register = match file {
            File::Temp => &self.temps[usize::from(index)],
            File::Output => &self.outputs[usize::from(index)],
            _ => &stepper.register(file, index).map(|value| Component { value, cause: C::default() }),
        };
        let values = source.value_from(register.each_ref().map(|component| component.value));
        std::array::from_fn(|lane| {
            let cause = joined(source.swizzle[lane].component().map(|component| &register[component].cause));
            Component { value: values[lane], cause: cause.and(&self.index_cause(source.register)) }
        })
    }
}

/// The causes of the operands that a result depends on, given an instruction that writes only its `component`.
fn inherited<C: Cause>(instruction: &Instruction, component: usize, operands: &[Vector<C>; 3]) -> C {
    let [a, b, c] = operands.each_ref().map(|operand| &operand[component]);
    // Flattened `&&` and `||` are arithmetic on truth values, of which one may settle the result alone.
    let is_settled_by = |settling: f32| {
        [a, b].iter().all(|operand| operand.value == 0.0 || operand.value == 1.0)
            && [a, b].iter().any(|operand| operand.value == settling && operand.cause == C::default())
    };
    match instruction.opcode {
        Opcode::Cmp => joined([&a.cause, if a.value < 0.0 { &b.cause } else { &c.cause }]),
        Opcode::Mul | Opcode::Min if is_settled_by(0.0) => C::default(),
        Opcode::Mad if is_settled_by(0.0) => c.cause.clone(),
        Opcode::Max if is_settled_by(1.0) => C::default(),
        _ => {
            let read = |source: usize| {
                components(instruction.lanes_read(source)).map(move |lane| &operands[source][lane].cause)
            };
            joined((0..operands.len()).flat_map(read))
        }
    }
}

/// The components that a mask holds, from x up.
pub fn components(mask: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |component| mask >> component & 1 != 0)
}
