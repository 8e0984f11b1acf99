//! The variables through which a shader meets the outside, and how they lie in registers.

use crate::{BasicType, Precision};

/// Which way a variable's value flows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Storage {
    /// An attribute, a fragment shader's varying, or a built-in input.
    Input,
    /// A vertex shader's varying, a fragment shader's colour, or a built-in output.
    Output,
    /// A uniform, which may be or hold samplers.
    Uniform,
}

/// A type without its array length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element {
    /// A scalar, vector, matrix or sampler. Only truth values have no precision.
    Basic(BasicType, Option<Precision>),
    /// The struct at this index in [`Shader::structs`](super::Shader::structs).
    Struct(u32),
}

/// The type of a variable or of a struct's member.
///
/// Each scalar, vector and matrix column takes the next register, and each sampler the next
/// sampler slot, in the order of members and elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Type {
    /// The type itself, or that of the array's elements.
    pub element: Element,
    /// For an array, its length.
    pub length: Option<u32>,
}

/// A struct's member.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The GLSL name.
    pub name: String,
    /// Its type. A struct named here comes earlier in the shader's list.
    pub ty: Type,
    /// For a member of a [`UniformBlock`](super::UniformBlock), that the matrices in it, if any, are stored by rows.
    pub row_major: bool,
}

/// A struct that some variable uses, or the members of a uniform block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Struct {
    /// The GLSL name; empty if it has none.
    pub name: String,
    /// At least one member.
    pub members: Vec<Member>,
}

/// How a fragment's varying comes from those of its primitive's vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// It is interpolated, with perspective.
    #[default]
    Smooth,
    /// Its bits are those of the last vertex.
    Flat,
}

/// An input, output or uniform. Built-in ones have their `gl_` names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// The GLSL name.
    pub name: String,
    /// Which way its value flows.
    pub storage: Storage,
    /// Its type.
    pub ty: Type,
    /// Whether the source uses it statically. If not, it has no registers, and the numbers below are 0.
    pub used: bool,
    /// Whether it was declared `invariant`.
    pub invariant: bool,
    /// For a varying, how it varies over a primitive.
    pub interpolation: Interpolation,
    /// For a varying, whether it was declared `centroid`.
    pub centroid: bool,
    /// For an attribute or a fragment shader's output, the location that its `layout` gives it.
    pub location: Option<u16>,
    /// For a fragment shader's output, 1 if it is the second colour for blending at its location, and otherwise 0.
    pub blend_index: u8,
    /// It is a fragment shader's input that is no varying, but holds what is in the draw buffers of the output that has
    /// the same name, type and location. The source declares the two as one `inout` variable.
    pub fetched: bool,
    /// For a uniform, its value after a link, if that is given: the bits of each scalar as its registers hold them, by
    /// member, element, column and then row.
    pub initial_value: Option<Box<[u32]>>,
    /// Its first register, or 0 if it holds only samplers.
    pub register: u16,
    /// Its first component in each of its registers: 0 until the linker packs it, and for structs.
    pub component: u8,
    /// Its first sampler slot, or 0 if it holds no samplers.
    pub sampler: u16,
}

impl Variable {
    /// One that is used, has no qualifiers, and lies at the start of its file.
    pub(crate) fn new(name: String, storage: Storage, ty: Type) -> Variable {
        Variable {
            name,
            storage,
            ty,
            used: true,
            invariant: false,
            interpolation: Interpolation::Smooth,
            centroid: false,
            location: None,
            blend_index: 0,
            fetched: false,
            initial_value: None,
            register: 0,
            component: 0,
            sampler: 0,
        }
    }
}

/// Writes a type as its GLSL name, for the tables that describe an interface in JSON.
pub(crate) fn serialize_type<S: serde::Serializer>(ty: &BasicType, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(ty.name())
}
