//! Declares a shader's inputs, outputs, uniforms and uniform blocks in the IL, and gives registers to those that it uses.

use super::ssa::{Scalar, Vector};
use super::too_large;
use crate::check::tree::{Element, Storage, StructId, Type, Unit, VariableId};
use crate::il::{self, COMPONENT_BYTES, File, Layout, REGISTER_BYTES, Size, Std140};
use crate::{BasicType, Diagnostic, Precision};

/// Says which registers the variables of the interface are in.
pub(super) struct Interface<'a> {
    layout: Layout<'a>,
    declarations: &'a [il::Variable],
    structs: &'a [il::Struct],
    blocks: &'a [il::UniformBlock],
    /// `None` unless there are blocks.
    std140: Option<Std140<'a>>,
    /// By variable of the unit: its index among the declarations or the blocks, if it is part of the interface.
    declaration_indices: Vec<Option<u32>>,
}

/// What one register of a variable holds: a `float` or its like, a `vec2` to `vec4`, one column of a matrix, or a sampler.
pub(super) struct Column {
    /// The type of the whole matrix, if it is part of one.
    pub ty: BasicType,
    pub precision: Option<Precision>,
    pub file: File,
    pub register: u16,
}

impl<'a> Interface<'a> {
    /// Fills in the shader's structs and variables. Each file's registers go to them in the order of declaration.
    pub fn declare(unit: &Unit, shader: &'a mut il::Shader) -> Result<Interface<'a>, Diagnostic> {
        let il::Shader { structs, variables: declarations, uniform_blocks: blocks, .. } = shader;
        let struct_indices = declare_structs(unit, structs);
        let layout = Layout::new(structs);
        // Enough for most shaders.
        declarations.reserve(unit.variables.len().min(24));
        let mut declaration_indices = vec![None; unit.variables.len()];
        // By storage.
        let mut taken = [Size::default(); 3];
        for (variable, declaration_index) in unit.variables.iter().zip(&mut declaration_indices) {
            let storage = match variable.storage {
                Storage::Input => il::Storage::Input,
                Storage::Output => il::Storage::Output,
                Storage::Uniform => il::Storage::Uniform,
                _ => continue,
            };
            let ty = il_type(variable.ty, variable.precision, &struct_indices);
            let (first, size) =
                (taken[storage as usize], if variable.used { layout.size(ty) } else { Size::default() });
            let end = first.plus(size);
            if end.registers.max(end.samplers) > u16::MAX.into() {
                return Err(too_large(
                    "this variable does not fit in the 65535 registers of its kind",
                    variable.span,
                ));
            }
            taken[storage as usize] = end;
            *declaration_index = Some(declarations.len() as u32);
            declarations.push(il::Variable {
                name: variable.name.into(),
                storage,
                ty,
                used: variable.used,
                invariant: variable.invariant,
                interpolation: variable.interpolation,
                centroid: variable.centroid,
                location: variable.location,
                blend_index: 0,
                fetched: false,
                initial_value: None,
                register: if size.registers > 0 { first.registers as u16 } else { 0 },
                component: 0,
                sampler: if size.samplers > 0 { first.samplers as u16 } else { 0 },
            });
        }
        let std140 = (!unit.uniform_blocks.is_empty()).then(|| Std140::new(structs));
        if let Some(std140) = &std140 {
            *blocks = declare_blocks(unit, std140, &struct_indices)?;
            for (index, block) in unit.uniform_blocks.iter().enumerate() {
                declaration_indices[block.variable] = Some(index as u32);
            }
        }
        Ok(Interface { layout, declarations, structs, blocks, std140, declaration_indices })
    }

    /// Visits the columns of a block that is used, in the order of its components. Each comes with its type, or its
    /// matrix's, and its scalars, which in a row-major matrix are in different registers.
    pub fn for_each_block_column(
        &self,
        id: VariableId,
        visit: &mut dyn FnMut(BasicType, Option<Precision>, Vector),
    ) {
        let block = &self.blocks[self.declaration_indices[id].expect("the block has been declared") as usize];
        let ty = il::Type { element: il::Element::Struct(block.members), length: block.length };
        self.walk_block(ty, false, u32::from(block.register) * REGISTER_BYTES, visit);
    }

    fn walk_block(
        &self,
        ty: il::Type,
        row_major: bool,
        start: u32,
        visit: &mut dyn FnMut(BasicType, Option<Precision>, Vector),
    ) {
        let std140 = self.std140.as_ref().expect("there are blocks");
        let scalar_at = |offset: u32| {
            Scalar::register(File::Block, offset / REGISTER_BYTES)
                [(offset % REGISTER_BYTES / COMPONENT_BYTES) as usize]
        };
        for start in
            (0..ty.length.unwrap_or(1)).map(|element| start + element * std140.stride(ty.element, row_major))
        {
            match ty.element {
                il::Element::Basic(basic, precision) => (0..basic.columns()).for_each(|column| {
                    let offset = |row| start + Std140::component_offset(basic, row_major, column, row);
                    visit(basic, precision, [0, 1, 2, 3].map(offset).map(scalar_at));
                }),
                il::Element::Struct(index) => {
                    for (number, member) in self.structs[index as usize].members.iter().enumerate() {
                        let offset = start + std140.member_offset(index, number, row_major);
                        self.walk_block(member.ty, row_major || member.row_major, offset, visit);
                    }
                }
            }
        }
    }

    /// Visits the registers of a variable that is used, in the order of its components.
    #[inline]
    pub fn for_each_column(&self, id: VariableId, mut visit: impl FnMut(Column)) {
        let index = self.declaration_indices[id].expect("the variable is part of the interface");
        let variable = &self.declarations[index as usize];
        self.layout.leaves(variable.ty, |leaf| {
            let file = if leaf.ty.is_sampler() { File::Sampler } else { variable.storage.file() };
            let first = leaf.start(variable) as u16;
            for register in first..first + leaf.length.unwrap_or(1) as u16 * leaf.ty.columns() as u16 {
                visit(Column { ty: leaf.ty, precision: leaf.precision, file, register });
            }
        });
    }

    /// Whether the registers from `first` to `last` all belong to one variable or block, as those of a window must.
    pub fn is_one_variable(&self, file: File, first: u32, last: u32) -> bool {
        if let (File::Block, Some(std140)) = (file, &self.std140) {
            return self.blocks.iter().any(|block| {
                let (all, each) = (std140.registers(block), std140.block_size(block) / REGISTER_BYTES);
                let element_of = |register: u32| (register - all.start as u32) / each;
                all.contains(&(first as usize)) && element_of(first) == element_of(last)
            });
        }
        let start_of = |variable: &il::Variable| match file {
            File::Sampler => Some(variable.sampler),
            _ => (variable.storage.file() == file).then_some(variable.register),
        };
        !self.declarations.iter().filter_map(start_of).any(|start| (first + 1..=last).contains(&start.into()))
    }
}

/// Registers go to the blocks that are used, in the order of declaration.
fn declare_blocks(
    unit: &Unit,
    std140: &Std140,
    struct_indices: &[Option<u32>],
) -> Result<Vec<il::UniformBlock>, Diagnostic> {
    let (mut blocks, mut taken) = (Vec::with_capacity(unit.uniform_blocks.len()), 0);
    for declared in unit.uniform_blocks {
        let variable = &unit.variables[declared.variable];
        let il::Type { element: il::Element::Struct(members), length } =
            il_type(variable.ty, None, struct_indices)
        else {
            unreachable!("a block's type is a struct")
        };
        let block = il::UniformBlock {
            name: variable.name.into(),
            instance: declared.instance.map(String::from),
            packing: declared.packing,
            members,
            length,
            used: variable.used,
            register: if variable.used { taken } else { 0 },
        };
        taken = u16::try_from(std140.registers(&block).end.max(taken.into()))
            .map_err(|_| too_large("its uniform blocks do not fit in 65535 registers", variable.span))?;
        blocks.push(block);
    }
    Ok(blocks)
}

/// Declares the structs that the interface uses. Gives the index that each of the unit's structs has among them.
fn declare_structs(unit: &Unit, declared: &mut Vec<il::Struct>) -> Vec<Option<u32>> {
    // It stays empty for most shaders.
    let mut is_needed = Vec::new();
    let need = |is_needed: &mut Vec<bool>, ty: Type| {
        if let Element::Struct(id) = ty.element {
            is_needed.resize(unit.structs.len(), false);
            is_needed[id] = true;
        }
    };
    unit.variables
        .iter()
        .filter(|it| {
            matches!(it.storage, Storage::Input | Storage::Output | Storage::Uniform | Storage::Block)
        })
        .for_each(|it| need(&mut is_needed, it.ty));
    // A struct's members use only earlier structs.
    for id in (0..is_needed.len() as u32).rev().map(StructId) {
        if is_needed[id] {
            unit.structs[id].members.iter().for_each(|member| need(&mut is_needed, member.ty));
        }
    }

    let mut indices = Vec::new();
    for (definition, is_needed) in unit.structs.iter().zip(is_needed) {
        indices.push(is_needed.then_some(declared.len() as u32));
        if is_needed {
            let members = definition.members.iter();
            let members = members.map(|it| il::Member {
                name: it.name.into(),
                ty: il_type(it.ty, it.precision, &indices),
                row_major: it.row_major,
            });
            declared.push(il::Struct { name: definition.name.into(), members: members.collect() });
        }
    }
    indices
}

fn il_type(ty: Type, precision: Option<Precision>, struct_indices: &[Option<u32>]) -> il::Type {
    let element = match ty.element {
        Element::Basic(basic) => il::Element::Basic(basic, precision),
        Element::Struct(id) => il::Element::Struct(struct_indices[id].expect("the struct has been declared")),
        Element::Void | Element::Error => unreachable!("the checker refuses such variables"),
    };
    il::Type { element, length: Some(ty.length).filter(|&length| length > 0) }
}
