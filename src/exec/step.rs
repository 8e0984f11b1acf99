//! Watching one invocation run.

use super::kinds::RegisterKinds;
use super::reference::Interpreter;
use super::{ShadeError, Textures};
use crate::ScalarKind;
use crate::il::{Destination, Register, lanes};

/// One instruction that the watched invocation executed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Its index in [`Shader::instructions`](crate::Shader::instructions).
    pub instruction: usize,
    /// The register that it wrote, with any relative index resolved, and all of that register afterwards.
    pub written: Option<(Destination, [f32; 4])>,
    /// Whether each of those components is taken to be a `Float`, or the bits of an `Int` or a `Uint`. Registers have no
    /// types, so this follows from the declarations and from the opcodes that the values came through.
    pub kinds: [ScalarKind; 4],
    /// The condition code afterwards, if it set it.
    pub condition: Option<[f32; 4]>,
    /// Whether it took a branch, a call or a return, went into a loop's next trip, or discarded.
    pub taken: Option<bool>,
}

impl Step {
    /// A NaN or infinity among the floats that it wrote.
    pub fn non_finite(&self) -> Option<f32> {
        let (destination, value) = self.written?;
        lanes(destination.mask)
            .filter(|&component| self.kinds[component] == ScalarKind::Float)
            .map(|component| value[component])
            .find(|value| !value.is_finite())
    }
}

/// Runs one invocation on the reference interpreter, an instruction at a time.
/// Made by [`Executor::stepper`](super::Executor::stepper).
pub struct Stepper<'a> {
    pub(super) interpreter: Interpreter,
    pub(super) textures: &'a dyn Textures,
    pub(super) invocation: usize,
    pub(super) kinds: RegisterKinds,
}

impl Stepper<'_> {
    /// What a register holds now. Of the uniform blocks, those that no instruction can read are zero.
    ///
    /// # Panics
    /// If it is a sampler, or the shader has no such register.
    pub fn register(&self, file: crate::il::File, index: u16) -> [f32; 4] {
        self.interpreter.value(Register::new(file, index), self.invocation)
    }

    /// Whether the invocation has executed a `KIL` that discarded it.
    pub fn is_discarded(&self) -> bool {
        self.interpreter.flow.live == 0
    }
}

/// Ends with the shader, with the discarding of the fragment, or after an error.
impl Iterator for Stepper<'_> {
    type Item = Result<Step, ShadeError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (interpreter, invocation) = (&mut self.interpreter, self.invocation);
        let executed = loop {
            match interpreter.step(self.textures).transpose()? {
                Ok(executed) if executed.active >> invocation & 1 == 0 => {}
                Ok(executed) => break executed,
                Err(error) => return Some(Err(error)),
            }
        };
        let instruction = &interpreter.shader.instructions[executed.instruction];
        let written = instruction.writes().map(|(register, mask)| {
            let register = Register::new(register.file, interpreter.resolve(register, invocation) as u16);
            (Destination { register, mask }, interpreter.value(register, invocation))
        });
        let kinds = written
            .map_or([ScalarKind::Float; 4], |_| self.kinds.follow(interpreter, instruction, invocation));
        let sets_condition = instruction.condition_written() != 0;
        Some(Ok(Step {
            instruction: executed.instruction,
            written,
            kinds,
            condition: sets_condition.then_some(interpreter.condition[invocation]),
            taken: executed.taken.map(|invocations| invocations >> invocation & 1 != 0),
        }))
    }
}
