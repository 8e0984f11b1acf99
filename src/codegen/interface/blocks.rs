//! Declares a shader's uniform blocks, and finds the register and component of each scalar in them.

use super::il_type;
use crate::check::tree::{Unit, VariableId};
use crate::codegen::ssa::{Scalar, Vector};
use crate::codegen::too_large;
use crate::il::{self, COMPONENT_BYTES, Element, File, REGISTER_BYTES, Std140, Type, UniformBlock};
use crate::{BasicType, Diagnostic, Precision};
use rustc_hash::FxHashMap;

/// Takes a column's type, or its matrix's; its precision; and its scalars, which in a row-major matrix are in
/// different registers.
type Visitor<'v> = &'v mut dyn FnMut(BasicType, Option<Precision>, Vector);

pub(in crate::codegen) struct Blocks<'a> {
    structs: &'a [il::Struct],
    std140: Std140<'a>,
    used: FxHashMap<VariableId, &'a UniformBlock>,
}

impl<'a> Blocks<'a> {
    /// Fills in `declared`. Registers go to the blocks that are used, in the order of declaration.
    pub(super) fn declare(
        unit: &Unit,
        structs: &'a [il::Struct],
        struct_indices: &[Option<u32>],
        declared: &'a mut Vec<UniformBlock>,
    ) -> Result<Option<Blocks<'a>>, Diagnostic> {
        if unit.uniform_blocks.is_empty() {
            return Ok(None);
        }
        let (std140, mut taken) = (Std140::new(structs), 0);
        for block in unit.uniform_blocks {
            let variable = &unit.variables[block.variable];
            let Type { element: Element::Struct(members), length } =
                il_type(variable.ty, None, struct_indices)
            else {
                unreachable!("a block's type is a struct")
            };
            let block = UniformBlock {
                name: variable.name.into(),
                instance: block.instance.map(String::from),
                packing: block.packing,
                members,
                length,
                used: variable.used,
                register: if variable.used { taken } else { 0 },
            };
            taken = u16::try_from(std140.registers(&block).end.max(taken.into()))
                .map_err(|_| too_large("its uniform blocks do not fit in 65535 registers", variable.span))?;
            declared.push(block);
        }
        let variables = unit.uniform_blocks.iter().map(|block| block.variable);
        let used = variables.zip(declared.iter()).filter(|(_, block)| block.used).collect();
        Ok(Some(Blocks { structs, std140, used }))
    }

    /// Visits the columns of a block that is used, in the order of its components.
    pub fn for_each_column(&self, id: VariableId, visit: Visitor) {
        let block = self.used[&id];
        let ty = Type { element: Element::Struct(block.members), length: block.length };
        self.walk(ty, false, u32::from(block.register) * REGISTER_BYTES, visit);
    }

    fn walk(&self, ty: Type, row_major: bool, start: u32, visit: Visitor) {
        let stride = self.std140.stride(ty.element, row_major);
        for start in (0..ty.length.unwrap_or(1)).map(|element| start + element * stride) {
            match ty.element {
                Element::Basic(basic, precision) => (0..basic.columns()).for_each(|column| {
                    let offset = |row| start + Std140::component_offset(basic, row_major, column, row);
                    visit(basic, precision, [0, 1, 2, 3].map(offset).map(scalar_at));
                }),
                Element::Struct(index) => {
                    for (number, member) in self.structs[index as usize].members.iter().enumerate() {
                        let offset = start + self.std140.member_offset(index, number, row_major);
                        self.walk(member.ty, row_major || member.row_major, offset, visit);
                    }
                }
            }
        }
    }

    /// Whether the registers from `first` to `last` are all in one block, or in one element of an array of blocks.
    pub fn is_one_block(&self, first: u32, last: u32) -> bool {
        self.used.values().any(|block| {
            let (all, each) = (self.std140.registers(block), self.std140.block_size(block) / REGISTER_BYTES);
            let element_of = |register: u32| (register - all.start as u32) / each;
            all.contains(&(first as usize)) && element_of(first) == element_of(last)
        })
    }
}

/// The scalar that is this many bytes into the `u` registers.
fn scalar_at(offset: u32) -> Scalar {
    Scalar::register(File::Block, offset / REGISTER_BYTES)
        [(offset % REGISTER_BYTES / COMPONENT_BYTES) as usize]
}
