//! From a component of a register back to the guest's name for it, such as `lights[i].color`, and its row there.

use super::names;
use crate::BasicType;
use crate::emit::uniform_blocks::Buffers;
use crate::il::{
    COMPONENT_BYTES, Element, File, Layout, Owners, Register, Shader, Size, Std140, Type, Variable,
};
use std::fmt::Write;
use std::rc::Rc;

/// Offsets here count components. A sampler slot counts as a register.
const REGISTER: usize = 4;

/// What a place is part of, by its index in the shader's list.
#[derive(Clone, Copy)]
pub(super) enum Root {
    Variable(usize),
    Block(usize),
}

pub(super) enum Place {
    /// One row of a scalar, a vector or a sampler, which the path names.
    Row { path: Rc<str>, ty: BasicType, row: usize },
    /// No member lies there.
    Padding,
    /// A relative operand's choices are not those of one subscript.
    Scattered,
}

/// A run-time choice that no subscript has taken yet.
struct Choice<'t> {
    text: &'t str,
    last: usize,
    stride: usize,
}

pub(super) struct Places<'s> {
    shader: &'s Shader,
    owners: Owners,
    buffers: Buffers,
    layout: Layout<'s>,
    std140: Std140<'s>,
    /// For each struct, the room that the members before each of its members take outside a block.
    before_members: Vec<Vec<Size>>,
}

/// The host's name for a variable.
pub(super) fn variable_name(variable: &Variable) -> String {
    if variable.is_built_in() { variable.name.clone() } else { names::global(&variable.name).into() }
}

/// Appends the subscript for an offset into `length` things that are `size` apart, and gives what is left of it.
fn subscript(
    path: &mut String,
    offset: usize,
    [length, size]: [usize; 2],
    choice: &mut Option<Choice>,
) -> usize {
    let first = offset / size;
    let fits =
        |it: &mut Choice| it.stride.is_multiple_of(size) && first + it.last * (it.stride / size) < length;
    match (choice.take_if(fits).map(|it| (it.text, it.stride / size)), first) {
        (None, _) => write!(path, "[{first}]"),
        (Some((text, 1)), 0) => write!(path, "[{text}]"),
        (Some((text, 1)), _) => write!(path, "[{text} + {first}]"),
        (Some((text, step)), 0) => write!(path, "[{text} * {step}]"),
        (Some((text, step)), _) => write!(path, "[{text} * {step} + {first}]"),
    }
    .expect("strings can be written to");
    offset % size
}

impl<'s> Places<'s> {
    pub fn new(shader: &'s Shader) -> Places<'s> {
        let layout = Layout::new(&shader.structs);
        Places {
            shader,
            owners: shader.owners(),
            buffers: Buffers::new(shader),
            std140: Std140::new(&shader.structs),
            before_members: layout.member_offsets(),
            layout,
        }
    }

    /// `choice` is the text of a relative operand's clamped index.
    pub fn find(&self, register: Register, component: usize, choice: Option<&str>) -> (Root, Place) {
        let (file, index) = (register.file, usize::from(register.index));
        let choice = choice.zip(register.relative).map(|(text, relative)| Choice {
            text,
            last: usize::from(relative.length - 1),
            stride: usize::from(relative.stride) * REGISTER,
        });
        if file == File::Block {
            let buffer = &self.buffers.0[self.buffers.slot(index)];
            let block = &self.shader.uniform_blocks[buffer.block];
            let path =
                block.instance.as_ref().map_or(String::new(), |name| buffer.name(&names::global(name)));
            let ty = Type { element: Element::Struct(block.members), length: None };
            let offset = (index - buffer.registers.start) * REGISTER + component;
            return (Root::Block(buffer.block), self.descend(file, path, ty, offset, choice));
        }
        let owner = self.owners.at(file, index, component).expect("operands lie in variables");
        let variable = &self.shader.variables[owner];
        let first = usize::from(if file == File::Sampler { variable.sampler } else { variable.register });
        let offset = (index - first) * REGISTER + component - usize::from(variable.component);
        (Root::Variable(owner), self.descend(file, variable_name(variable), variable.ty, offset, choice))
    }

    /// The place of another component of the same register, if it is in the same vector. That saves a search.
    pub fn beside(&self, place: &Place, its_component: usize, component: usize) -> Option<Place> {
        let Place::Row { path, ty, row } = place else { return None };
        let row = (row + component).checked_sub(its_component)?;
        // The components of aliased attributes can have different owners.
        (row < ty.rows() && !self.owners.aliased).then(|| Place::Row { path: path.clone(), ty: *ty, row })
    }

    fn components(file: File, size: Size) -> usize {
        REGISTER * if file == File::Sampler { size.samplers } else { size.registers } as usize
    }

    fn stride(&self, file: File, element: Element, row_major: bool) -> usize {
        match file {
            File::Block => (self.std140.stride(element, row_major) / COMPONENT_BYTES) as usize,
            _ => Places::components(file, self.layout.size(Type { element, length: None })),
        }
    }

    fn member_offset(&self, file: File, definition: u32, member: usize, row_major: bool) -> usize {
        match file {
            File::Block => {
                (self.std140.member_offset(definition, member, row_major) / COMPONENT_BYTES) as usize
            }
            _ => Places::components(file, self.before_members[definition as usize][member]),
        }
    }

    /// The last member that starts at or before an offset.
    fn member_at(&self, file: File, definition: u32, offset: usize, row_major: bool) -> usize {
        let members = &self.shader.structs[definition as usize].members;
        let started = members.partition_point(|member| {
            let number = members.element_offset(member).expect("it is one of these");
            self.member_offset(file, definition, number, row_major) <= offset
        });
        started - 1
    }

    fn descend(
        &self,
        file: File,
        mut path: String,
        mut ty: Type,
        mut offset: usize,
        mut choice: Option<Choice>,
    ) -> Place {
        // The members of a block are globals unless it has an instance name, which may be so in one stage only.
        let (mut row_major, mut is_global) = (false, file == File::Block);
        let basic = loop {
            if let Some(length) = ty.length {
                let size = self.stride(file, ty.element, row_major);
                offset = subscript(&mut path, offset, [length as usize, size], &mut choice);
            }
            let definition = match ty.element {
                Element::Basic(basic, _) => break basic,
                Element::Struct(definition) => definition,
            };
            let number = self.member_at(file, definition, offset, row_major);
            let member = &self.shader.structs[definition as usize].members[number];
            let name = if is_global { names::global(&member.name) } else { names::member(&member.name) };
            path.extend([if path.is_empty() { "" } else { "." }, &name]);
            offset -= self.member_offset(file, definition, number, row_major);
            (ty, row_major, is_global) = (member.ty, row_major || member.row_major, false);
        };
        let mut ty = basic;
        if basic.is_matrix() && row_major {
            let column = offset % REGISTER;
            path += &format!("[{column}]");
            subscript(&mut path, offset, [basic.rows(), REGISTER], &mut choice);
            (ty, offset) = (BasicType::Float, usize::from(column >= basic.columns()));
        } else if basic.is_matrix() {
            offset = subscript(&mut path, offset, [basic.columns(), REGISTER], &mut choice);
            ty = BasicType::vector(basic.kind(), basic.rows());
        }
        match choice {
            Some(_) => Place::Scattered,
            None if offset >= ty.rows() => Place::Padding,
            None => Place::Row { path: path.into(), ty, row: offset },
        }
    }
}
