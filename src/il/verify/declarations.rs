//! Checks structs and variables.

use super::{Culprit, Fault, MAX_REGISTERS, MAX_STRUCT_DEPTH, is_identifier, require};
use crate::il::{
    DEPTH_RANGE, DEPTH_RANGE_MEMBERS, Element, Interpolation, Layout, Owners, Shader, Storage, Struct, Type,
    Variable,
};
use crate::{BasicType, ScalarKind, Stage, Version};
use rustc_hash::FxHashSet;
use std::cell::LazyCell;

pub(super) fn verify(shader: &Shader) -> Result<Owners, Fault> {
    let mut depths = Vec::with_capacity(shader.structs.len());
    for (index, definition) in shader.structs.iter().enumerate() {
        depths.push(Culprit::Struct(index).blame(struct_depth(definition, &depths))?);
    }
    let block_members: FxHashSet<_> =
        shader.uniform_blocks.iter().map(|block| block.members as usize).collect();
    let mut kinds = Vec::with_capacity(shader.structs.len());
    for (index, definition) in shader.structs.iter().enumerate() {
        let of_member = |ty: Type| {
            kinds_in(ty, &kinds) | if ty.length.is_some() || basic(ty).is_none() { AGGREGATE } else { 0 }
        };
        let held = definition.members.iter().fold(0, |all, member| all | of_member(member.ty));
        kinds.push(held);
        let check = || {
            for member in &definition.members {
                require!(
                    !member.row_major || block_members.contains(&index),
                    "only a block's member is `row_major`"
                );
                ordinary_type(shader, member.ty, &block_members)?;
            }
            Ok(())
        };
        Culprit::Struct(index).blame(check())?;
    }
    let layout = Layout::new(&shader.structs);
    let mut names = FxHashSet::default();
    let mut scalars = Vec::with_capacity(shader.structs.len());
    for definition in &shader.structs {
        scalars.push(
            definition.members.iter().map(|it| scalars_in(it.ty, &scalars)).fold(0, usize::saturating_add),
        );
    }
    let outputs = LazyCell::new(|| shader.indices_by_name(Storage::Output));
    let mut first_color = None;
    let mut check = |index: usize| -> Result<(), String> {
        let variable = &shader.variables[index];
        let Variable { name, ty, used, .. } = variable;
        require!(is_identifier(name), "a variable's name must be an identifier");
        require!(names.insert((name, variable.fetched)), "`{name}` is declared twice");
        type_depth(*ty, &depths)?;
        if *used && variable.built_in().is_some_and(|it| it.is_color() || it.is_second_color()) {
            let other: &Variable = first_color.get_or_insert(variable);
            require!(
                other.ty.length.is_some() == ty.length.is_some(),
                "`{}` and `{name}` cannot both be used",
                other.name
            );
        }
        if variable.fetched {
            let is_its_output =
                |it: &Variable| (it.ty, it.location, it.blend_index) == (*ty, variable.location, 0);
            let has_output =
                outputs.get(&**name).is_some_and(|&output| is_its_output(&shader.variables[output]));
            require!(has_output, "`{name}` is fetched, so it needs an output of its name, type and location");
        }
        if let Some(value) = &variable.initial_value {
            let needed = scalars_in(*ty, &scalars);
            require!(value.len() == needed, "the initial value of `{name}` must have {needed} numbers");
        }
        ordinary_type(shader, *ty, &block_members)?;
        role(shader, variable, kinds_in(*ty, &kinds))?;
        placement(shader.stage, &layout, variable)
    };
    for index in 0..shader.variables.len() {
        Culprit::Variable(index).blame(check(index))?;
    }
    let owners = Owners::new(shader).map_err(|index| Fault {
        culprit: Culprit::Variable(index),
        message: format!("`{}` overlaps an earlier variable", shader.variables[index].name),
    })?;
    for (index, variable) in shader.variables.iter().enumerate() {
        if variable.component > 0 && variable.storage != Storage::Uniform {
            Culprit::Variable(index).blame(neighbours(shader, &layout, &owners, variable))?;
        }
    }
    Ok(owners)
}

/// Whether a varying may share its registers with those that lie before it there.
fn neighbours(shader: &Shader, layout: &Layout, owners: &Owners, varying: &Variable) -> Result<(), String> {
    for register in layout.registers(varying) {
        for component in 0..varying.component.into() {
            let Some(other) = owners.at(varying.storage.file(), register, component) else { continue };
            let (name, other) = (&varying.name, &shader.variables[other]);
            require!(
                varying.sharing() == other.sharing(),
                "`{name}` and `{}` share a register, and differ in kind of scalar or in interpolation",
                other.name
            );
        }
    }
    Ok(())
}

fn struct_depth(definition: &Struct, earlier: &[u32]) -> Result<u32, String> {
    let Struct { name, members } = definition;
    require!(name.is_empty() || is_identifier(name), "a struct's name must be an identifier");
    require!(!members.is_empty(), "a struct needs a member");
    let mut names = FxHashSet::default();
    let mut deepest = 0;
    for member in members {
        require!(is_identifier(&member.name), "a member's name must be an identifier");
        require!(names.insert(&member.name), "the member `{}` is declared twice", member.name);
        deepest = deepest.max(type_depth(member.ty, earlier)?);
    }
    require!(deepest < MAX_STRUCT_DEPTH, "structs may be only {MAX_STRUCT_DEPTH} deep");
    Ok(deepest + 1)
}

fn type_depth(ty: Type, struct_depths: &[u32]) -> Result<u32, String> {
    require!(ty.length != Some(0), "an array needs an element");
    match ty.element {
        Element::Basic(basic, precision) => {
            let is_bool = basic.kind() == ScalarKind::Bool;
            require!(is_bool || precision.is_some(), "`{basic}` needs a precision");
            require!(!is_bool || precision.is_none(), "`{basic}` takes no precision");
            Ok(0)
        }
        Element::Struct(index) => struct_depths
            .get(index as usize)
            .copied()
            .ok_or_else(|| format!("`t{index}` is not an earlier struct")),
    }
}

/// Refuses a type that the shader's language lacks, or that is the members of a block.
fn ordinary_type(shader: &Shader, ty: Type, block_members: &FxHashSet<usize>) -> Result<(), String> {
    match ty.element {
        Element::Basic(basic, _) => {
            require!(basic.availability(shader.version()).is_some(), "{} has no `{basic}`", shader.version());
        }
        Element::Struct(index) => {
            require!(
                !block_members.contains(&(index as usize)),
                "`t{index}` is a block's members, and no type"
            );
        }
    }
    Ok(())
}

/// A set of [`ScalarKind`]s, with a bit for each discriminant.
type Kinds = u8;
/// In the set of a struct that holds an array or a struct.
const AGGREGATE: Kinds = 1 << 7;

fn kinds_in(ty: Type, of_structs: &[Kinds]) -> Kinds {
    match ty.element {
        Element::Basic(basic, _) => 1 << basic.kind() as u8,
        Element::Struct(index) => of_structs[index as usize],
    }
}

fn scalars_in(ty: Type, of_structs: &[usize]) -> usize {
    let each = match ty.element {
        Element::Basic(basic, _) => basic.components(),
        Element::Struct(index) => of_structs[index as usize],
    };
    each.saturating_mul(ty.length.unwrap_or(1) as usize)
}

/// Whether the type and qualifiers suit the stage and storage.
fn role(shader: &Shader, variable: &Variable, kinds: Kinds) -> Result<(), String> {
    let Variable { name, storage, ty, .. } = variable;
    let is_attribute = (shader.stage, *storage) == (Stage::Vertex, Storage::Input);
    let is_color = (shader.stage, *storage) == (Stage::Fragment, Storage::Output) || variable.fetched;
    let is_uniform = *storage == Storage::Uniform;
    let is_declared_in_300 = shader.version() >= Version::Es300 && !variable.is_built_in() && !is_uniform;
    let is_flat = variable.interpolation == Interpolation::Flat;
    let may_be_invariant = match storage {
        Storage::Output => true,
        Storage::Input => !is_attribute && shader.version() == Version::Es100,
        Storage::Uniform => false,
    };
    require!(!variable.invariant || may_be_invariant, "`{name}` cannot be invariant");
    require!(
        variable.location.is_none() || (is_declared_in_300 && (is_attribute || is_color)),
        "`{name}` cannot have a location"
    );
    require!(
        !(is_flat || variable.centroid) || (is_declared_in_300 && !(is_attribute || is_color)),
        "`{name}` cannot be flat or centroid"
    );
    require!(
        !variable.fetched
            || (is_declared_in_300 && (shader.stage, *storage) == (Stage::Fragment, Storage::Input)),
        "`{name}` cannot be fetched"
    );
    let may_be_second = is_color && !variable.fetched && variable.location.is_some();
    require!(variable.blend_index <= u8::from(may_be_second), "`{name}` cannot have that index");
    let holds = |kind: ScalarKind| kinds >> kind as u8 & 1 == 1;
    require!(
        variable.initial_value.is_none()
            || (is_uniform && !variable.is_built_in() && !holds(ScalarKind::Sampler)),
        "`{name}` cannot have an initial value"
    );
    if variable.is_built_in() {
        let is_known = match variable.built_in().map(|it| it.declaration_in(shader.version())) {
            Some(it) => {
                it.availability.includes(shader.version(), shader.stage)
                    && (it.name, it.storage, Some(it.ty), it.is_array)
                        == (name, *storage, basic(*ty), ty.length.is_some())
            }
            None => name == DEPTH_RANGE && is_uniform && ty.length.is_none() && is_depth_range(shader, *ty),
        };
        require!(is_known, "`{name}` is not a built-in variable of this stage, storage and type");
        return Ok(());
    }
    if is_declared_in_300 {
        let is_numbers = !holds(ScalarKind::Bool) && !holds(ScalarKind::Sampler);
        require!(is_numbers, "the input or output `{name}` must be made of numbers");
        if is_attribute || is_color {
            require!(basic(*ty).is_some(), "`{name}` cannot be a struct");
            require!(
                !is_color || !basic(*ty).is_some_and(BasicType::is_matrix),
                "`{name}` cannot be a matrix"
            );
        } else {
            require!(
                is_flat || !(holds(ScalarKind::Int) || holds(ScalarKind::Uint)),
                "`{name}` must be flat"
            );
            require!(
                basic(*ty).is_some() || (ty.length.is_none() && kinds & AGGREGATE == 0),
                "the struct `{name}` can be no array, and can hold no array or struct"
            );
        }
    } else if !is_uniform {
        let is_float = basic(*ty).is_some_and(|basic| basic.kind() == ScalarKind::Float);
        require!(is_float, "the input or output `{name}` must be made of floats");
        require!(!is_color, "a fragment shader's outputs are all built in, and `{name}` is not");
    }
    require!(!is_attribute || ty.length.is_none(), "the attribute `{name}` cannot be an array");
    Ok(())
}

fn basic(ty: Type) -> Option<BasicType> {
    match ty.element {
        Element::Basic(basic, _) => Some(basic),
        Element::Struct(_) => None,
    }
}

fn is_depth_range(shader: &Shader, ty: Type) -> bool {
    let Element::Struct(index) = ty.element else { return false };
    let members = shader.structs[index as usize].members.iter();
    members
        .map(|member| (member.name.as_str(), basic(member.ty), member.ty.length))
        .eq(DEPTH_RANGE_MEMBERS.map(|name| (name, Some(BasicType::Float), None)))
}

fn placement(stage: Stage, layout: &Layout, variable: &Variable) -> Result<(), String> {
    let Variable { name, register, component, sampler, .. } = variable;
    let size = if variable.used { layout.size(variable.ty) } else { Default::default() };
    for (first, count) in [(*register, size.registers), (*sampler, size.samplers)] {
        require!(count > 0 || first == 0, "`{name}` names a register that it does not need");
        require!(count <= MAX_REGISTERS - u32::from(first), "`{name}` runs past the last register");
    }
    let is_attribute = (stage, variable.storage) == (Stage::Vertex, Storage::Input);
    let is_color = (stage, variable.storage) == (Stage::Fragment, Storage::Output) || variable.fetched;
    let may_move = size.registers > 0 && !is_attribute && !is_color && !variable.is_built_in();
    require!(
        *component == 0 || (may_move && *component <= 4 - variable.width()),
        "`{name}` cannot start at that component"
    );
    Ok(())
}
