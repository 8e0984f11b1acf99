//! The values of a program's uniforms, set and read by the rules of OpenGL ES 3.0, section 2.12.6.

use super::{Placement, Program, Uniform};
use crate::bits::Bits;
use crate::il::File;
use crate::language::Dialect;
use crate::{BasicType, Limits, ScalarKind, Stage, Version};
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
    block_bindings: Vec<u32>,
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

/// A number that a `glUniform` call gives.
trait Number: Copy {
    /// As a component of this kind holds it, which is one that the call may set.
    fn held_as(self, kind: ScalarKind, dialect: Dialect) -> Bits;
}

impl Number for f32 {
    fn held_as(self, kind: ScalarKind, _: Dialect) -> Bits {
        if kind == ScalarKind::Bool { Bits::from(self != 0.0) } else { Bits::from(self) }
    }
}

impl Number for i64 {
    fn held_as(self, kind: ScalarKind, dialect: Dialect) -> Bits {
        match kind {
            ScalarKind::Bool => Bits::from(self != 0),
            ScalarKind::Sampler => Bits(self as u32),
            _ => dialect.encoding(kind).whole(self),
        }
    }
}

impl Values {
    fn write(&mut self, uniform: &Uniform, element: usize, numbers: impl Iterator<Item = Bits> + Clone) {
        let ty = uniform.ty;
        let rest = element * ty.components()..uniform.size as usize * ty.components();
        for stage in STAGES {
            let Some(placement) = uniform.placement(stage) else { continue };
            for (number, bits) in rest.clone().zip(numbers.clone()) {
                match placement.of_number(ty, number) {
                    (slot, _) if ty.is_sampler() => self.units[stage as usize][slot] = bits.0,
                    (register, component) => {
                        self.registers[stage as usize][register][component] = bits.float()
                    }
                }
            }
        }
    }

    fn read(&self, uniform: &Uniform, number: usize, dialect: Dialect) -> f64 {
        let stage = if uniform.vertex.is_some() { Stage::Vertex } else { Stage::Fragment };
        let placement = uniform.placement(stage).expect("some stage uses each uniform");
        match placement.of_number(uniform.ty, number) {
            (slot, _) if uniform.ty.is_sampler() => self.units[stage as usize][slot].into(),
            (register, component) => dialect
                .encoding(uniform.ty.kind())
                .number(self.registers[stage as usize][register][component].into()),
        }
    }
}

impl UniformStore {
    /// The state after a link: a uniform with no initialiser is zero, as is each block's binding, and the depth range is 0 to 1.
    pub fn new(program: &Program) -> UniformStore {
        let mut values = Values {
            registers: STAGES.map(|stage| vec![[0.0; 4]; program.il(stage).register_count(File::Uniform)]),
            units: STAGES.map(|stage| vec![0; program.il(stage).register_count(File::Sampler)]),
        };
        for uniform in program.uniforms() {
            values.write(uniform, 0, uniform.initial_bits.iter().flatten().copied().map(Bits));
        }
        let block_bindings = vec![0; program.uniform_blocks().len()];
        let mut store = UniformStore { program: program.clone(), values, block_bindings };
        store.set_depth_range(0.0, 1.0);
        store
    }

    /// The program whose uniforms these are.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// A stage's uniform registers, from `p0`. An exact int, or a uint, is its bits.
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

    /// `glUniform1iv` to `glUniform4iv`, for ints, truth values and samplers. Ints are kept as floats, unless the
    /// shaders [have exact ints](crate::Shader::has_exact_ints).
    ///
    /// A sampler's value that is no texture unit is [`GlError::InvalidValue`].
    pub fn set_ints(&mut self, location: i32, components: usize, values: &[i32]) -> Result<(), GlError> {
        self.set(location, values.iter().map(|&value| i64::from(value)), |ty| {
            matches!(ty.kind(), ScalarKind::Int | ScalarKind::Bool | ScalarKind::Sampler)
                && ty.rows() == components
        })
    }

    /// `glUniform1uiv` to `glUniform4uiv`, for uints and truth values.
    pub fn set_uints(&mut self, location: i32, components: usize, values: &[u32]) -> Result<(), GlError> {
        self.set(location, values.iter().map(|&value| i64::from(value)), |ty| {
            matches!(ty.kind(), ScalarKind::Uint | ScalarKind::Bool) && ty.rows() == components
        })
    }

    /// `glUniformMatrix2fv` to `glUniformMatrix4fv` of OpenGL ES 2.0, column by column.
    ///
    /// That cannot transpose: asking, of a GLSL ES 1.00 program, is [`GlError::InvalidValue`].
    pub fn set_matrices(
        &mut self,
        location: i32,
        columns: usize,
        transpose: bool,
        values: &[f32],
    ) -> Result<(), GlError> {
        if transpose && self.program.version() == Version::Es100 {
            return Err(GlError::InvalidValue);
        }
        self.set_matrices_of_size(location, columns, columns, transpose, values)
    }

    /// Every `glUniformMatrix` call of OpenGL ES 3.0, square or not, for a program of either version. The values go
    /// column by column, or with `transpose` row by row.
    pub fn set_matrices_of_size(
        &mut self,
        location: i32,
        columns: usize,
        rows: usize,
        transpose: bool,
        values: &[f32],
    ) -> Result<(), GlError> {
        // `set` takes no number until it knows that the values are whole matrices of this size.
        let value = |number: usize| {
            let scalar = if transpose { number % (columns * rows) } else { return values[number] };
            values[number - scalar + scalar % rows * columns + scalar / rows]
        };
        self.set(location, (0..values.len()).map(value), |ty| {
            ty.is_matrix() && (ty.columns(), ty.rows()) == (columns, rows)
        })
    }

    fn set(
        &mut self,
        location: i32,
        numbers: impl ExactSizeIterator<Item = impl Number> + Clone,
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
        let dialect = self.program.il(Stage::Vertex).dialect;
        let numbers = numbers.map(|number| number.held_as(uniform.ty.kind(), dialect));
        let is_unit = |bits: Bits| i32::from(bits) >= 0 && bits.0 < self.program.0.texture_units;
        let mut taken = numbers.clone().take((uniform.size - element) as usize);
        if !numbers.len().is_multiple_of(each) || (uniform.ty.is_sampler() && !taken.all(is_unit)) {
            return Err(GlError::InvalidValue);
        }
        self.values.write(uniform, element as usize, numbers);
        Ok(())
    }

    /// The numbers of the one element at a location, exactly.
    fn numbers(&self, location: i32) -> Result<impl ExactSizeIterator<Item = f64>, GlError> {
        let (uniform, element) = self.program.uniform_at(location).ok_or(GlError::InvalidOperation)?;
        let (each, dialect) = (uniform.ty.components(), self.program.il(Stage::Vertex).dialect);
        Ok((0..each).map(move |number| self.values.read(uniform, element as usize * each + number, dialect)))
    }

    /// `glGetUniformfv`: the numbers of the one element at a location.
    pub fn floats(&self, location: i32) -> Result<impl ExactSizeIterator<Item = f32>, GlError> {
        Ok(self.numbers(location)?.map(|number| number as f32))
    }

    /// `glGetUniformiv`: as [`UniformStore::floats`], but each is the nearest int.
    pub fn ints(&self, location: i32) -> Result<impl ExactSizeIterator<Item = i32>, GlError> {
        Ok(self.numbers(location)?.map(|number| number.round() as i32))
    }

    /// `glGetUniformuiv`: as [`UniformStore::floats`], but each is the nearest uint.
    pub fn uints(&self, location: i32) -> Result<impl ExactSizeIterator<Item = u32>, GlError> {
        Ok(self.numbers(location)?.map(|number| number.round() as u32))
    }

    /// The binding point of each of [`Program::uniform_blocks`], for `GL_UNIFORM_BLOCK_BINDING`.
    pub fn block_bindings(&self) -> &[u32] {
        &self.block_bindings
    }

    /// `glUniformBlockBinding`. An unknown block, or a binding point past the device's
    /// [`uniform_buffer_bindings`](Limits::uniform_buffer_bindings), is [`GlError::InvalidValue`].
    pub fn set_block_binding(&mut self, block: usize, binding: u32, limits: &Limits) -> Result<(), GlError> {
        let known = self.block_bindings.get_mut(block).filter(|_| binding < limits.uniform_buffer_bindings);
        known.map(|known| *known = binding).ok_or(GlError::InvalidValue)
    }

    /// Sets `gl_DepthRange` as `glDepthRangef` does, clamping both values to 0..=1.
    pub fn set_depth_range(&mut self, near: f32, far: f32) {
        let (near, far) = (near.clamp(0.0, 1.0), far.clamp(0.0, 1.0));
        let members = self.program.uniforms().iter().filter(|uniform| uniform.location.is_none());
        for (member, value) in members.zip([near, far, far - near]) {
            self.values.write(member, 0, std::iter::once(value.into()));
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
