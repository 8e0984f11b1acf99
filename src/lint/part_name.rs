//! Names some of a variable's cells as the source would.

use super::memory::{cell_count, is_lumped};
use crate::check::tree::{Element, Type, Unit, VariableId};
use std::collections::BTreeSet;

/// The name of the largest part around the first of these cells that holds no others, such as `light.color.yz`.
pub(super) fn part_name(unit: &Unit, id: VariableId, cells: &BTreeSet<usize>) -> String {
    let variable = &unit.variables[id];
    let (mut name, mut ty, mut start) = (variable.name.to_owned(), variable.ty, 0);
    let first = cells.first().copied().unwrap_or(0);
    while !is_lumped(unit, ty) && !(start..start + cell_count(unit, ty)).all(|cell| cells.contains(&cell)) {
        match ty.element {
            _ if ty.length > 0 => {
                ty = Type::of(ty.element);
                let index = (first - start) / cell_count(unit, ty);
                name += &format!("[{index}]");
                start += index * cell_count(unit, ty);
            }
            Element::Struct(id) => {
                let mut members = unit.structs[id].members.iter();
                let member =
                    members.rfind(|it| start + it.offset as usize <= first).expect("one starts at 0");
                name += &format!(".{}", member.name);
                (ty, start) = (member.ty, start + member.offset as usize);
            }
            Element::Basic(basic) => {
                let column = (first - start) / basic.rows();
                if basic.is_matrix() {
                    name += &format!("[{column}]");
                }
                let rows =
                    (0..basic.rows()).filter(|row| cells.contains(&(start + column * basic.rows() + row)));
                let letters: String = rows.map(|row| ['x', 'y', 'z', 'w'][row]).collect();
                return if letters.len() == basic.rows() { name } else { format!("{name}.{letters}") };
            }
            Element::Void | Element::Error => break,
        }
    }
    name
}
