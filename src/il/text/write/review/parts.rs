//! Finds the scalar, vector or sampler of a variable or a block that a register holds, and names it as GLSL would.

use crate::il::{
    COMPONENT_BYTES, Element, File, Layout, Owners, REGISTER_BYTES, Register, Relative, Shader, Size, Std140,
    Type, UniformBlock,
};
use std::borrow::Cow;
use std::fmt::Write;

/// Each operand repeats its name, so only this many characters are kept at each end of a long one.
const KEPT_AT_EACH_END: usize = 100;

/// One component of a named vector.
pub(super) struct Part {
    pub name: String,
    pub component: usize,
    /// How many components the vector has.
    pub width: usize,
}

/// A relative operand's choice, and the name of the address that makes it.
pub(super) type Choice<'c> = (Relative, &'c str);

pub(super) struct Parts<'a> {
    shader: &'a Shader,
    owners: Owners,
    layout: Layout<'a>,
    /// The room before each member of each struct.
    offsets: Vec<Vec<Size>>,
    std140: Std140<'a>,
    /// The used blocks, in the order of their registers.
    blocks: Vec<&'a UniformBlock>,
}

/// A name in the making. A sampler slot counts as a register.
struct Path<'c> {
    name: String,
    /// How many bytes into what has been named so far the component is.
    offset: u32,
    /// Unless an index has shown it already.
    choice: Option<Choice<'c>>,
}

impl Path<'_> {
    /// Steps into one of `length` things that lie `stride` bytes apart.
    fn index(&mut self, length: u32, stride: u32) {
        let index = self.offset / stride;
        self.offset %= stride;
        let chooses_these = |(by, _): &mut Choice| {
            (index, length, stride) == (0, by.length.into(), u32::from(by.stride) * REGISTER_BYTES)
        };
        match self.choice.take_if(chooses_these) {
            Some((_, address)) => write!(self.name, "[{address}]"),
            None => write!(self.name, "[{index}]"),
        }
        .expect("strings can be written to");
    }

    fn part(mut self, width: usize) -> Part {
        if let Some((Relative { length, stride, .. }, address)) = self.choice {
            let stride = if stride == 1 { String::new() } else { format!(" by {stride}") };
            self.name += &format!("[{address} of {length}{stride}]");
        }
        let component = (self.offset / COMPONENT_BYTES) as usize;
        // IL that was not compiled may read a block's padding.
        Part {
            name: shortened(&self.name).into(),
            component,
            width: if component < width { width } else { 4 },
        }
    }
}

/// A component of one of an array's registers.
pub(super) fn element(
    name: String,
    length: usize,
    index: usize,
    component: usize,
    choice: Option<Choice>,
) -> Part {
    let mut path = Path { name, offset: offset_of(index as u32, component), choice };
    path.index(length as u32, REGISTER_BYTES);
    path.part(4)
}

/// Names are ASCII.
fn shortened(name: &str) -> Cow<'_, str> {
    if name.len() <= 2 * KEPT_AT_EACH_END + "...".len() {
        return name.into();
    }
    format!("{}...{}", &name[..KEPT_AT_EACH_END], &name[name.len() - KEPT_AT_EACH_END..]).into()
}

fn offset_of(register: u32, component: usize) -> u32 {
    register * REGISTER_BYTES + component as u32 * COMPONENT_BYTES
}

impl<'a> Parts<'a> {
    pub fn new(shader: &'a Shader) -> Parts<'a> {
        let layout = Layout::new(&shader.structs);
        Parts {
            shader,
            owners: shader.owners(),
            offsets: layout.member_offsets(),
            layout,
            std140: Std140::new(&shader.structs),
            blocks: shader.uniform_blocks.iter().filter(|block| block.used).collect(),
        }
    }

    /// What a component of a register is, if it is in a variable or a block.
    pub fn at(&self, register: Register, component: usize, choice: Option<Choice>) -> Option<Part> {
        let Register { file, index, .. } = register;
        if file == File::Block {
            let block = self.blocks[..self.blocks.partition_point(|block| block.register <= index)].last()?;
            let offset = offset_of((index - block.register).into(), component);
            let ty = Type { element: Element::Struct(block.members), length: block.length };
            return Some(self.descend(
                Path { name: shortened(&block.name).into(), offset, choice },
                ty,
                file,
            ));
        }
        let variable = &self.shader.variables[self.owners.at(file, index.into(), component)?];
        let offset = match file {
            File::Sampler => offset_of((index - variable.sampler).into(), 0),
            _ => offset_of((index - variable.register).into(), component - usize::from(variable.component)),
        };
        // The output has the plain name.
        let name = shortened(&variable.name);
        let name = if variable.fetched { format!("fetched({name})") } else { name.into() };
        Some(self.descend(Path { name, offset, choice }, variable.ty, file))
    }

    fn descend(&self, mut path: Path, mut ty: Type, file: File) -> Part {
        let (mut row_major, mut dot) = (false, if file == File::Block { "::" } else { "." });
        let bytes = |size: Size| {
            (if file == File::Sampler { size.samplers } else { size.registers })
                .saturating_mul(REGISTER_BYTES)
        };
        loop {
            match (ty.length.take(), ty.element) {
                (Some(length), element) if file == File::Block => {
                    path.index(length, self.std140.stride(element, row_major));
                }
                (Some(length), _) => path.index(length, bytes(self.layout.size(ty))),
                (None, Element::Struct(id)) => {
                    let members = &self.shader.structs[id as usize].members;
                    let offset = |member: usize| match file {
                        File::Block => self.std140.member_offset(id, member, row_major),
                        _ => bytes(self.offsets[id as usize][member]),
                    };
                    let started = members.partition_point(|member| {
                        offset(members.element_offset(member).expect("it is one of these")) <= path.offset
                    });
                    let member = &members[started - 1];
                    path.offset -= offset(started - 1);
                    path.name.extend([std::mem::replace(&mut dot, "."), &shortened(&member.name)]);
                    (ty, row_major) = (member.ty, row_major || member.row_major);
                }
                (None, Element::Basic(basic, _)) if !basic.is_matrix() => return path.part(basic.rows()),
                (None, Element::Basic(basic, _)) => {
                    let (mut vectors, mut width) = (basic.columns(), basic.rows());
                    if row_major && file == File::Block {
                        path.name += ".row";
                        (vectors, width) = (width, vectors);
                    }
                    path.index(vectors as u32, REGISTER_BYTES);
                    return path.part(width);
                }
            }
        }
    }
}
