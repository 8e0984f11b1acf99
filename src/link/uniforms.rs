//! The values of a program's uniforms, set and read by the rules of OpenGL ES 2.0, section 2.10.4.

use super::{Placement, Program, Uniform};
use crate::il::File;
use crate::{BasicType, ScalarKind, Stage};
use rustc_hash::FxHashMap;
use std::fmt;

const STAGES: [Stage; 2] = [Stage::Vertex, Stage::Fragment];

/// The error that a GL call records. The call has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlError {
    /// `GL_INVALID_VALUE`
    InvalidValue,
    /// `GL_INVALID_OPERATION`
    InvalidOperation,
}

impl GlError {
    /// The `GLenum` for `glGetError`.
    pub const fn gl_enum(self) -> u32 {
        match self {
            GlError::InvalidValue => 0x0501,
            GlError::InvalidOperation => 0x0502,
        }
    }
}

impl fmt::Display for GlError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            GlError::InvalidValue => "GL_INVALID_VALUE",
            GlError::InvalidOperation => "GL_INVALID_OPERATION",
        })
    }
}

impl std::error::Error for GlError {}

/// One program's uniform values, kept as each stage's registers. Setting one allocates nothing.
///
/// A call that sets values takes as many elements as its slice holds. Location -1 and elements past the
/// end of an array are ignored. A slice that ends within an element is [`GlError::InvalidValue`]. An
/// unknown location, the wrong type or size, or several elements for what is not an array is
/// [`GlError::InvalidOperation`].
#[derive(Clone, Debug)]
pub struct UniformStore {
    program: Program,
    values: Values,
}

#[derive(Clone, Debug)]
struct Values {
    registers: [Vec<[f32; 4]>; 2],
    units: [Vec<u32>; 2],
}

impl Placement {
    /// The register and component of a number, counted from the start of the first element.
    fn of_number(self, ty: BasicType, number: usize) -> (usize, usize) {
        (self.register + number / ty.rows(), self.component + number % ty.rows())
    }
}

impl Values {
    fn write(&mut self, uniform: &Uniform, element: usize, numbers: impl Iterator<Item = f32> + Clone) {
        let ty = uniform.ty;
        let rest = element * ty.components()..uniform.size as usize * ty.components();
        for stage in STAGES {
            let Some(placement) = uniform.placement(stage) else { continue };
            for (number, value) in rest.clone().zip(numbers.clone()) {
                let (register, component) = placement.of_number(ty, number);
                match ty.kind() {
                    ScalarKind::Sampler => self.units[stage as usize][register] = value as u32,
                    ScalarKind::Bool => {
                        self.registers[stage as usize][register][component] = f32::from(value != 0.0)
                    }
                    _ => self.registers[stage as usize][register][component] = value,
                }
            }
        }
    }

    fn read(&self, uniform: &Uniform, number: usize) -> f32 {
        let stage = if uniform.vertex.is_some() { Stage::Vertex } else { Stage::Fragment };
        let placement = uniform.placement(stage).expect("some stage uses each uniform");
        match placement.of_number(uniform.ty, number) {
            (slot, _) if uniform.ty.is_sampler() => self.units[stage as usize][slot] as f32,
            (register, component) => self.registers[stage as usize][register][component],
        }
    }
}

impl UniformStore {
    /// The state after a link: every uniform is zero, and the depth range is 0 to 1.
    pub fn new(program: &Program) -> UniformStore {
        let values = Values {
            registers: STAGES.map(|stage| vec![[0.0; 4]; program.il(stage).register_count(File::Uniform)]),
            units: STAGES.map(|stage| vec![0; program.il(stage).register_count(File::Sampler)]),
        };
        let mut store = UniformStore { program: program.clone(), values };
        store.set_depth_range(0.0, 1.0);
        store
    }

    /// The program whose uniforms these are.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// A stage's uniform registers, from `p0`.
    pub fn registers(&self, stage: Stage) -> &[[f32; 4]] {
        &self.values.registers[stage as usize]
    }

    /// The texture unit of each of a stage's sampler slots, from `s0`.
    pub fn texture_units(&self, stage: Stage) -> &[u32] {
        &self.values.units[stage as usize]
    }

    /// `glUniform1fv` to `glUniform4fv`, for floats and truth values of that many components.
    pub fn set_floats(&mut self, location: i32, components: usize, values: &[f32]) -> Result<(), GlError> {
        self.set(location, values.iter().copied(), |ty| {
            matches!(ty.kind(), ScalarKind::Float | ScalarKind::Bool)
                && (ty.columns(), ty.rows()) == (1, components)
        })
    }

    /// `glUniform1iv` to `glUniform4iv`, for ints, truth values and samplers. Ints are kept as floats.
    ///
    /// A sampler's value that is no texture unit is [`GlError::InvalidValue`].
    pub fn set_ints(&mut self, location: i32, components: usize, values: &[i32]) -> Result<(), GlError> {
        self.set(location, values.iter().map(|&value| value as f32), |ty| {
            ty.kind() != ScalarKind::Float && ty.rows() == components
        })
    }

    /// `glUniformMatrix2fv` to `glUniformMatrix4fv`, column by column.
    ///
    /// ES 2.0 cannot transpose: asking is [`GlError::InvalidValue`].
    pub fn set_matrices(
        &mut self,
        location: i32,
        columns: usize,
        transpose: bool,
        values: &[f32],
    ) -> Result<(), GlError> {
        if transpose {
            return Err(GlError::InvalidValue);
        }
        self.set(location, values.iter().copied(), |ty| ty.is_matrix() && ty.columns() == columns)
    }

    fn set(
        &mut self,
        location: i32,
        numbers: impl ExactSizeIterator<Item = f32> + Clone,
        accepts: impl FnOnce(BasicType) -> bool,
    ) -> Result<(), GlError> {
        if location == -1 {
            return Ok(());
        }
        let (uniform, element) = self.program.uniform_at(location).ok_or(GlError::InvalidOperation)?;
        let each = uniform.ty.components();
        if !accepts(uniform.ty) || (numbers.len() / each > 1 && !uniform.is_array()) {
            return Err(GlError::InvalidOperation);
        }
        let is_unit = |number: f32| (0.0..self.program.0.texture_units as f32).contains(&number);
        let mut taken = numbers.clone().take((uniform.size - element) as usize);
        if !numbers.len().is_multiple_of(each) || (uniform.ty.is_sampler() && !taken.all(is_unit)) {
            return Err(GlError::InvalidValue);
        }
        self.values.write(uniform, element as usize, numbers);
        Ok(())
    }

    /// `glGetUniformfv`: the numbers of the one element at a location.
    pub fn floats(&self, location: i32) -> Result<impl ExactSizeIterator<Item = f32>, GlError> {
        let (uniform, element) = self.program.uniform_at(location).ok_or(GlError::InvalidOperation)?;
        let each = uniform.ty.components();
        Ok((0..each).map(move |number| self.values.read(uniform, element as usize * each + number)))
    }

    /// `glGetUniformiv`: as [`UniformStore::floats`], rounded to the nearest ints.
    pub fn ints(&self, location: i32) -> Result<impl ExactSizeIterator<Item = i32>, GlError> {
        Ok(self.floats(location)?.map(|number| number.round() as i32))
    }

    /// Sets `gl_DepthRange` as `glDepthRangef` does, clamping both values to 0..=1.
    pub fn set_depth_range(&mut self, near: f32, far: f32) {
        let (near, far) = (near.clamp(0.0, 1.0), far.clamp(0.0, 1.0));
        let members = self.program.uniforms().iter().filter(|uniform| uniform.location.is_none());
        for (member, value) in members.zip([near, far, far - near]) {
            self.values.write(member, 0, std::iter::once(value));
        }
    }

    /// The check of `glValidateProgram` and of each draw call: samplers of two types must not share a
    /// texture unit. If they do, it is [`GlError::InvalidOperation`]. Only samplers that the linked code
    /// can read count.
    pub fn validate(&self) -> Result<(), GlError> {
        let mut types = FxHashMap::default();
        let agrees = |&(stage, slot, ty): &(Stage, usize, BasicType)| {
            *types.entry(self.texture_units(stage)[slot]).or_insert(ty) == ty
        };
        if self.program.0.mixed_samplers.iter().all(agrees) { Ok(()) } else { Err(GlError::InvalidOperation) }
    }
}
