//! Declares a shader's inputs, outputs, uniforms and uniform blocks in the IL, and gives registers to those that it uses.

mod blocks;

use super::too_large;
use crate::check::tree::{Element, Storage, StructId, Type, Unit, Variable, VariableId};
use crate::il::{self, File, Layout, Size};
use crate::{BasicType, Diagnostic, Precision};
use blocks::Blocks;
use bumpalo::Bump;

/// Says which registers the variables of the interface are in.
pub(super) struct Interface<'a> {
    layout: Layout<'a>,
    declarations: &'a [il::Variable],
    /// By variable of the unit: the index of its declaration, if it has one.
    declaration_indices: &'a [Option<u32>],
    /// `None` unless there are some.
    pub blocks: Option<Blocks<'a>>,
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
    pub fn declare(
        unit: &Unit,
        shader: &'a mut il::Shader,
        arena: &'a Bump,
    ) -> Result<Interface<'a>, Diagnostic> {
        let il::Shader { structs, variables: declarations, uniform_blocks: blocks, .. } = shader;
        let spans = &mut shader.origins.declarations;
        let struct_indices = declare_structs(unit, structs);
        let layout = Layout::new(structs);
        declarations
            .reserve_exact(unit.variables.iter().filter(|it| il_storage(it.storage).is_some()).count());
        spans.reserve(declarations.capacity());
        let declaration_indices = arena.alloc_slice_fill_copy(unit.variables.len(), None);
        // By storage.
        let mut taken = [Size::default(); 3];
        let mut declare = |variable: &Variable, storage: il::Storage| {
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
            let fetched = variable.is_inout && storage == il::Storage::Input;
            spans.push(variable.span);
            declarations.push(il::Variable {
                name: variable.name.into(),
                storage,
                ty,
                used: variable.used,
                invariant: variable.invariant && !fetched,
                interpolation: variable.interpolation,
                centroid: variable.centroid,
                location: variable.location,
                blend_index: if fetched { 0 } else { variable.blend_index },
                fetched,
                initial_value: variable.initial_value.map(|value| value.iter().map(|bits| bits.0).collect()),
                register: if size.registers > 0 { first.registers as u16 } else { 0 },
                component: 0,
                sampler: if size.samplers > 0 { first.samplers as u16 } else { 0 },
            });
            Ok(declarations.len() as u32 - 1)
        };
        for (variable, declaration_index) in unit.variables.iter().zip(&mut *declaration_indices) {
            let Some(storage) = il_storage(variable.storage) else { continue };
            *declaration_index = Some(declare(variable, storage)?);
            if variable.is_inout {
                declare(variable, il::Storage::Input)?;
            }
        }
        spans.extend(unit.uniform_blocks.iter().map(|block| unit.variables[block.variable].span));
        let blocks = Blocks::declare(unit, structs, &struct_indices, blocks)?;
        Ok(Interface { layout, declarations, declaration_indices, blocks })
    }

    /// Visits the registers of a variable that is used, in the order of its components.
    #[inline]
    pub fn for_each_column(&self, id: VariableId, visit: impl FnMut(Column)) {
        self.columns_of(self.declaration_index(id), visit);
    }

    /// Visits the registers of the input that an `inout` variable starts from. It is declared just after the output.
    pub fn for_each_fetched_column(&self, id: VariableId, visit: impl FnMut(Column)) {
        self.columns_of(self.declaration_index(id) + 1, visit);
    }

    fn declaration_index(&self, id: VariableId) -> usize {
        self.declaration_indices[id].expect("the variable is part of the interface") as usize
    }

    #[inline]
    fn columns_of(&self, declaration_index: usize, mut visit: impl FnMut(Column)) {
        let variable = &self.declarations[declaration_index];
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
        if let (File::Block, Some(blocks)) = (file, &self.blocks) {
            return blocks.is_one_block(first, last);
        }
        let start_of = |variable: &il::Variable| match file {
            File::Sampler => Some(variable.sampler),
            _ => (variable.storage.file() == file).then_some(variable.register),
        };
        !self.declarations.iter().filter_map(start_of).any(|start| (first + 1..=last).contains(&start.into()))
    }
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
        .filter(|it| il_storage(it.storage).is_some() || it.storage == Storage::Block)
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

/// `None` for a variable that the IL does not declare as one.
fn il_storage(storage: Storage) -> Option<il::Storage> {
    match storage {
        Storage::Input => Some(il::Storage::Input),
        Storage::Output => Some(il::Storage::Output),
        Storage::Uniform => Some(il::Storage::Uniform),
        _ => None,
    }
}

fn il_type(ty: Type, precision: Option<Precision>, struct_indices: &[Option<u32>]) -> il::Type {
    let element = match ty.element {
        Element::Basic(basic) => il::Element::Basic(basic, precision),
        Element::Struct(id) => il::Element::Struct(struct_indices[id].expect("the struct has been declared")),
        Element::Void | Element::Error => unreachable!("the checker refuses such variables"),
    };
    il::Type { element, length: Some(ty.length).filter(|&length| length > 0) }
}
