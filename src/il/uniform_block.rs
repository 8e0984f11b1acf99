//! Uniform blocks, and where their members lie.
//!
//! Every block is laid out as `std140` (OpenGL ES 3.0, section 2.12.6.4). There no vector crosses a multiple of sixteen
//! bytes, and arrays and matrices step by such multiples. So a block is a run of registers.

use super::{Element, Struct, Type};
use crate::{BasicType, Precision};
use std::fmt::Write;
use std::ops::Range;

/// The layout that a block was declared with. All three are laid out alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Packing {
    /// `shared`
    #[default]
    Shared,
    /// `packed`
    Packed,
    /// `std140`
    Std140,
}

impl Packing {
    /// Each, with its name in GLSL and in IL text, in the order of their discriminants.
    pub(crate) const NAMES: [(Packing, &str); 3] =
        [(Packing::Shared, "shared"), (Packing::Packed, "packed"), (Packing::Std140, "std140")];
}

/// A uniform block, or an array of them, as one shader declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UniformBlock {
    /// The block's own name, by which GL knows it.
    pub name: String,
    /// The name through which the source reads its members, if it has one.
    pub instance: Option<String>,
    /// The layout that it was declared with.
    pub packing: Packing,
    /// The index in [`Shader::structs`](super::Shader::structs) of the struct that lists its members.
    pub members: u32,
    /// For an array of blocks, its length. The elements' registers follow each other.
    pub length: Option<u32>,
    /// Whether the source uses it statically. If not, it has no registers.
    pub used: bool,
    /// Its first `u` register, or 0 if it has none.
    pub register: u16,
}

pub(crate) const COMPONENT_BYTES: u32 = 4;
pub(crate) const REGISTER_BYTES: u32 = 16;

/// A part of a block that holds no struct, as GL describes it. Its numbers count bytes.
#[derive(Clone, Copy)]
pub(crate) struct BlockLeaf {
    pub ty: BasicType,
    pub precision: Option<Precision>,
    pub length: Option<u32>,
    pub offset: u32,
    /// 0 if it is no array.
    pub array_stride: u32,
    /// 0 if it is no matrix.
    pub matrix_stride: u32,
    /// Only of a matrix.
    pub row_major: bool,
}

/// Takes a leaf and its name, and says whether the walk goes on.
type Visitor<'v> = &'v mut dyn FnMut(&str, BlockLeaf) -> Option<()>;

/// The sizes and offsets, in bytes, of a shader's types inside a block. They saturate.
///
/// `row_major` is what the block's member says that the type is, or is part of.
pub(crate) struct Std140<'a> {
    structs: &'a [Struct],
    /// For each struct, by `row_major`: the offset of each member, and last the struct's size.
    offsets: Vec<[Vec<u32>; 2]>,
}

impl<'a> Std140<'a> {
    pub fn new(structs: &'a [Struct]) -> Std140<'a> {
        let mut layout = Std140 { structs, offsets: Vec::with_capacity(structs.len()) };
        for definition in structs {
            layout.offsets.push([false, true].map(|row_major| layout.lay_out(definition, row_major)));
        }
        layout
    }

    fn lay_out(&self, definition: &Struct, row_major: bool) -> Vec<u32> {
        let (mut offsets, mut end) = (Vec::with_capacity(definition.members.len() + 1), 0);
        for member in &definition.members {
            let offset = rounded_up(end, alignment(member.ty));
            offsets.push(offset);
            end = offset.saturating_add(self.size(member.ty, row_major || member.row_major));
        }
        offsets.push(rounded_up(end, REGISTER_BYTES));
        offsets
    }

    fn size(&self, ty: Type, row_major: bool) -> u32 {
        match (ty.element, ty.length) {
            (Element::Basic(basic, _), None) if !basic.is_matrix() => basic.rows() as u32 * COMPONENT_BYTES,
            (element, length) => self.stride(element, row_major).saturating_mul(length.unwrap_or(1)),
        }
    }

    /// From one element of an array to the next. It is a whole number of registers.
    pub fn stride(&self, element: Element, row_major: bool) -> u32 {
        match element {
            Element::Basic(basic, _) if basic.is_matrix() && row_major => {
                basic.rows() as u32 * REGISTER_BYTES
            }
            Element::Basic(basic, _) => basic.columns() as u32 * REGISTER_BYTES,
            Element::Struct(index) => {
                self.member_offset(index, self.structs[index as usize].members.len(), row_major)
            }
        }
    }

    /// From the start of a struct, or of a block, to one of its members.
    pub fn member_offset(&self, struct_index: u32, member: usize, row_major: bool) -> u32 {
        self.offsets[struct_index as usize][usize::from(row_major)][member]
    }

    /// From the start of a scalar, a vector or a matrix to one of its components.
    pub fn component_offset(ty: BasicType, row_major: bool, column: usize, row: usize) -> u32 {
        let (register, component) = if ty.is_matrix() && row_major { (row, column) } else { (column, row) };
        register as u32 * REGISTER_BYTES + component as u32 * COMPONENT_BYTES
    }

    /// The size of a block, or of one element of an array of them.
    pub fn block_size(&self, block: &UniformBlock) -> u32 {
        self.stride(Element::Struct(block.members), false)
    }

    /// The registers of a block, with all its elements; none if it is not used.
    pub fn registers(&self, block: &UniformBlock) -> Range<usize> {
        let elements = if block.used { block.length.unwrap_or(1) } else { 0 };
        let count = self.block_size(block).div_ceil(REGISTER_BYTES).saturating_mul(elements);
        block.register.into()..usize::from(block.register).saturating_add(count as usize)
    }

    /// Visits a block's leaves in order, with their names in GL, such as `Lights.spots[1].weights`. Nothing bounds
    /// their number if the block is not used, so the visitor can end the walk by giving `None`.
    pub fn leaves(&self, block: &UniformBlock, visit: Visitor) -> Option<()> {
        let mut name = if block.instance.is_some() { block.name.clone() } else { String::new() };
        self.walk(Type { element: Element::Struct(block.members), length: None }, false, 0, &mut name, visit)
    }

    fn walk(&self, ty: Type, row_major: bool, offset: u32, name: &mut String, visit: Visitor) -> Option<()> {
        let (stride, prefix) = (self.stride(ty.element, row_major), name.len());
        match (ty.element, ty.length) {
            (Element::Basic(ty, precision), length) => {
                let array_stride = length.map_or(0, |_| stride);
                let matrix_stride = if ty.is_matrix() { REGISTER_BYTES } else { 0 };
                let row_major = row_major && ty.is_matrix();
                visit(
                    name,
                    BlockLeaf { ty, precision, length, offset, array_stride, matrix_stride, row_major },
                )
            }
            (element, Some(length)) => (0..length).try_for_each(|index| {
                name.truncate(prefix);
                write!(name, "[{index}]").expect("strings can be written to");
                let offset = offset.saturating_add(stride.saturating_mul(index));
                self.walk(Type { element, length: None }, row_major, offset, name, visit)
            }),
            (Element::Struct(index), None) => {
                self.structs[index as usize].members.iter().enumerate().try_for_each(|(number, member)| {
                    name.truncate(prefix);
                    name.extend([if prefix == 0 { "" } else { "." }, &member.name]);
                    let offset = offset.saturating_add(self.member_offset(index, number, row_major));
                    self.walk(member.ty, row_major || member.row_major, offset, name, visit)
                })
            }
        }
    }
}

fn alignment(ty: Type) -> u32 {
    match (ty.element, ty.length) {
        (Element::Basic(basic, _), None) if !basic.is_matrix() => {
            basic.rows().next_power_of_two() as u32 * COMPONENT_BYTES
        }
        _ => REGISTER_BYTES,
    }
}

fn rounded_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}
