//! How much room a type takes, and which variable each interface register belongs to.

use super::{Element, File, Interpolation, Register, Shader, Std140, Storage, Struct, Type, Variable, lanes};
use crate::{BasicType, Precision, ScalarKind, Stage, Version};
use std::fmt::Write;
use std::ops::Range;

/// The registers and sampler slots that a type takes. Both saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub registers: u32,
    pub samplers: u32,
}

impl Size {
    pub fn plus(self, other: Size) -> Size {
        Size {
            registers: self.registers.saturating_add(other.registers),
            samplers: self.samplers.saturating_add(other.samplers),
        }
    }

    fn times(self, count: u32) -> Size {
        Size {
            registers: self.registers.saturating_mul(count),
            samplers: self.samplers.saturating_mul(count),
        }
    }
}

/// A step from a struct, or an array of structs, towards one of its leaves.
#[derive(Clone, Copy, Debug)]
enum Step<'a> {
    Member(&'a str),
    Element(u32),
}

/// A part of a variable that holds no struct: a basic type or an array of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub ty: BasicType,
    pub precision: Option<Precision>,
    pub length: Option<u32>,
    /// The room taken by the leaves before it.
    pub offset: Size,
}

impl Leaf {
    /// Its first register within this variable, or its first sampler slot if it is a sampler.
    pub fn start(&self, variable: &Variable) -> u32 {
        match self.ty.is_sampler() {
            true => u32::from(variable.sampler) + self.offset.samplers,
            false => u32::from(variable.register) + self.offset.registers,
        }
    }

    /// The register and component of each of its scalars, within this variable.
    pub fn components(&self, variable: &Variable) -> impl Iterator<Item = (usize, usize)> {
        components_from(self.start(variable) as usize, variable.component, self.ty, self.length)
    }
}

/// How many more bytes of flattened names one table may take. Deep structs in long arrays can ask for any amount.
pub(crate) struct NameBudget(usize);

impl NameBudget {
    pub const BYTES: usize = 16 << 20;

    pub fn new() -> NameBudget {
        NameBudget(NameBudget::BYTES)
    }

    /// `None` if there are not so many left.
    pub fn spend(&mut self, bytes: usize) -> Option<()> {
        self.0 = self.0.checked_sub(bytes)?;
        Some(())
    }
}

/// The sizes of a shader's types, and where their parts lie. Nothing else decides that.
pub(crate) struct Layout<'a> {
    structs: &'a [Struct],
    sizes: Vec<Size>,
}

impl<'a> Layout<'a> {
    pub fn new(structs: &'a [Struct]) -> Layout<'a> {
        let mut layout = Layout { structs, sizes: Vec::with_capacity(structs.len()) };
        for definition in structs {
            let members = definition.members.iter();
            let size = members.fold(Size::default(), |size, member| size.plus(layout.size(member.ty)));
            layout.sizes.push(size);
        }
        layout
    }

    pub fn size(&self, ty: Type) -> Size {
        let each = match ty.element {
            Element::Basic(basic, _) if basic.is_sampler() => Size { registers: 0, samplers: 1 },
            Element::Basic(basic, _) => Size { registers: basic.columns() as u32, samplers: 0 },
            Element::Struct(index) => self.sizes[index as usize],
        };
        each.times(ty.length.unwrap_or(1))
    }

    /// For each member of each struct, the room that the members before it take.
    pub fn member_offsets(&self) -> Vec<Vec<Size>> {
        let offsets = |definition: &Struct| {
            let sizes = definition.members.iter().map(|member| self.size(member.ty));
            sizes.scan(Size::default(), |end, size| Some(std::mem::replace(end, end.plus(size)))).collect()
        };
        self.structs.iter().map(offsets).collect()
    }

    /// The registers that a used variable takes in its file.
    pub fn registers(&self, variable: &Variable) -> Range<usize> {
        let first = usize::from(variable.register);
        first..first + self.size(variable.ty).registers as usize
    }

    /// Visits the leaves of a type in order.
    #[inline]
    pub fn leaves(&self, ty: Type, mut visit: impl FnMut(Leaf)) {
        match ty.element {
            Element::Basic(basic, precision) => {
                visit(Leaf { ty: basic, precision, length: ty.length, offset: Size::default() })
            }
            Element::Struct(_) => {
                self.walk(ty, &mut Vec::new(), &mut Size::default(), &mut |_, leaf| visit(leaf))
            }
        }
    }

    /// The leaves of a variable with their names in GL, such as `lights[1].weights`. `None` if those pass the budget.
    pub fn named_leaves(&self, variable: &Variable, budget: &mut NameBudget) -> Option<Vec<(String, Leaf)>> {
        let mut leaves = Some(Vec::new());
        self.walk(variable.ty, &mut Vec::new(), &mut Size::default(), &mut |path, leaf| {
            let Some(list) = &mut leaves else { return };
            let mut name = variable.name.clone();
            for step in path {
                match step {
                    Step::Member(member) => write!(name, ".{member}"),
                    Step::Element(index) => write!(name, "[{index}]"),
                }
                .expect("strings can be written to");
            }
            match budget.spend(name.len()) {
                Some(()) => list.push((name, leaf)),
                None => leaves = None,
            }
        });
        leaves
    }

    fn walk(
        &self,
        ty: Type,
        path: &mut Vec<Step<'a>>,
        offset: &mut Size,
        visit: &mut dyn FnMut(&[Step<'a>], Leaf),
    ) {
        match (ty.element, ty.length) {
            (Element::Basic(basic, precision), length) => {
                visit(path, Leaf { ty: basic, precision, length, offset: *offset });
                *offset = offset.plus(self.size(ty));
            }
            (element, Some(length)) => {
                for index in 0..length {
                    path.push(Step::Element(index));
                    self.walk(Type { element, length: None }, path, offset, visit);
                    path.pop();
                }
            }
            (Element::Struct(index), None) => {
                for member in &self.structs[index as usize].members {
                    path.push(Step::Member(&member.name));
                    self.walk(member.ty, path, offset, visit);
                    path.pop();
                }
            }
        }
    }
}

/// The register and component of each scalar of a basic type, or of an array of one, that starts at these.
pub(crate) fn components_from(
    register: usize,
    component: u8,
    ty: BasicType,
    length: Option<u32>,
) -> impl Iterator<Item = (usize, usize)> {
    let registers = (register..).take(ty.columns() * length.unwrap_or(1) as usize);
    registers
        .flat_map(move |register| (0..ty.rows()).map(move |row| (register, usize::from(component) + row)))
}

impl Storage {
    /// Where variables of this storage keep whatever is not a sampler.
    pub(crate) fn file(self) -> File {
        match self {
            Storage::Input => File::Input,
            Storage::Output => File::Output,
            Storage::Uniform => File::Uniform,
        }
    }
}

/// What all the components of a register have in common, so that a rasteriser or a back end can treat it as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sharing {
    pub is_flat: bool,
    pub is_centroid: bool,
    /// The discriminant of a [`ScalarKind`].
    pub kind: u8,
}

impl Variable {
    /// How many components it takes in each of its registers. A struct takes them all.
    pub(crate) fn width(&self) -> u8 {
        match self.ty.element {
            Element::Basic(basic, _) => basic.rows() as u8,
            Element::Struct(_) => 4,
        }
    }

    /// The components that it takes in each of its registers, x in bit 0.
    pub(crate) fn mask(&self) -> u8 {
        ((1 << self.width()) - 1) << self.component
    }

    /// Varyings may share a register only if this is equal. A struct shares none.
    pub(crate) fn sharing(&self) -> Sharing {
        let kind = match self.ty.element {
            Element::Basic(basic, _) => basic.kind(),
            Element::Struct(_) => ScalarKind::Float,
        };
        let is_flat = self.interpolation == Interpolation::Flat;
        Sharing { is_flat, is_centroid: self.centroid && !is_flat, kind: kind as u8 }
    }
}

impl Shader {
    /// One more than the highest number that a register of this family may have.
    pub fn register_count(&self, file: File) -> usize {
        match file {
            File::Temp => self.temps.into(),
            File::Address => self.addresses.into(),
            File::Constant => self.constants.len(),
            File::Block if self.uniform_blocks.is_empty() => 0,
            File::Block => {
                let layout = Std140::new(&self.structs);
                self.uniform_blocks.iter().map(|block| layout.registers(block).end).max().unwrap_or(0)
            }
            File::Input | File::Output | File::Uniform | File::Sampler => {
                let layout = Layout::new(&self.structs);
                let ends = self.variables.iter().filter(|variable| variable.used).map(|variable| {
                    let size = layout.size(variable.ty);
                    match file {
                        File::Sampler => usize::from(variable.sampler) + size.samplers as usize,
                        _ if file == variable.storage.file() => {
                            usize::from(variable.register) + size.registers as usize
                        }
                        _ => 0,
                    }
                });
                ends.max().unwrap_or(0)
            }
        }
    }

    /// Where each scalar of one of its variables lies, as a register and a component. They come in GLSL's order:
    /// by member, element, column and then row. Samplers, and a variable that is not used, have none.
    pub fn components_of(&self, variable: &Variable) -> Vec<(usize, usize)> {
        let mut components = Vec::new();
        // Nothing bounds the size of a variable that is not used, so it must not be walked.
        if variable.used {
            Layout::new(&self.structs).leaves(variable.ty, |leaf| {
                if !leaf.ty.is_sampler() {
                    components.extend(leaf.components(variable));
                }
            });
        }
        components
    }

    pub(crate) fn owners(&self) -> Owners {
        Owners::new(self).expect("a verified shader's variables do not overlap")
    }

    /// The type of each sampler slot that a variable takes.
    pub(crate) fn sampler_types(&self) -> Vec<Option<BasicType>> {
        let layout = Layout::new(&self.structs);
        let mut types = vec![None; self.register_count(File::Sampler)];
        for variable in self.variables.iter().filter(|v| v.used && layout.size(v.ty).samplers > 0) {
            layout.leaves(variable.ty, |leaf| {
                if leaf.ty.is_sampler() {
                    let first = leaf.start(variable) as usize;
                    types[first..][..leaf.length.unwrap_or(1) as usize].fill(Some(leaf.ty));
                }
            });
        }
        types
    }
}

/// For each component of the input, output, uniform and sampler registers, its variable's index.
#[derive(Default)]
pub(crate) struct Owners {
    files: [Vec<[Option<u32>; 4]>; 4],
    /// Some attributes share a register, as bindings may ask. The first declared counts as its owner.
    pub aliased: bool,
}

impl Owners {
    /// Fails with the index of a variable that overlaps an earlier one.
    pub fn new(shader: &Shader) -> Result<Owners, usize> {
        let layout = Layout::new(&shader.structs);
        let mut owners = Owners::default();
        for (index, variable) in shader.variables.iter().enumerate().filter(|(_, variable)| variable.used) {
            let size = layout.size(variable.ty);
            let overlaps = owners.claim(
                variable.storage.file(),
                variable.register,
                size.registers,
                variable.mask(),
                index,
            ) | owners.claim(File::Sampler, variable.sampler, size.samplers, 1, index);
            let may_alias = (Version::Es100, Stage::Vertex, Storage::Input);
            if overlaps && (shader.version(), shader.stage, variable.storage) != may_alias {
                return Err(index);
            }
            owners.aliased |= overlaps;
        }
        Ok(owners)
    }

    fn table(file: File) -> Option<usize> {
        [File::Input, File::Output, File::Uniform, File::Sampler].iter().position(|&other| other == file)
    }

    /// Whether some of the room was taken already.
    fn claim(&mut self, file: File, first: u16, count: u32, mask: u8, index: usize) -> bool {
        let Some(table) = Owners::table(file) else { return false };
        let registers = &mut self.files[table];
        let range = usize::from(first)..usize::from(first) + count as usize;
        registers.resize(registers.len().max(range.end), [None; 4]);
        let mut overlaps = false;
        for register in &mut registers[range] {
            for component in lanes(mask) {
                overlaps |= register[component].is_some();
                register[component].get_or_insert(index as u32);
            }
        }
        overlaps
    }

    pub fn at(&self, file: File, index: usize, component: usize) -> Option<usize> {
        self.files[Owners::table(file)?].get(index)?[component].map(|index| index as usize)
    }

    /// The variable that an operand touches, given the components used. With none, any in its register.
    pub fn of(&self, register: Register, components: u8) -> Option<usize> {
        let components = if components == 0 { 0b1111 } else { components };
        lanes(components).find_map(|component| self.at(register.file, register.index.into(), component))
    }
}
