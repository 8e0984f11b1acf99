//! What transform feedback records of a vertex shader's outputs.

use super::{Element, Layout, Leaf, Shader, Size, Storage, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// How transform feedback lays out what it captures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FeedbackMode {
    /// `GL_INTERLEAVED_ATTRIBS`: a vertex's outputs follow each other in one buffer.
    #[default]
    Interleaved,
    /// `GL_SEPARATE_ATTRIBS`: each output has a buffer of its own.
    Separate,
}

impl FeedbackMode {
    /// Each, with its name in IL text and JSON, in the order of their discriminants.
    pub(crate) const NAMES: [(FeedbackMode, &str); 2] =
        [(FeedbackMode::Interleaved, "interleaved"), (FeedbackMode::Separate, "separate")];

    pub(crate) fn name(self) -> &'static str {
        FeedbackMode::NAMES[self as usize].1
    }

    /// The `GLenum` for `GL_TRANSFORM_FEEDBACK_BUFFER_MODE`.
    pub const fn gl_enum(self) -> u32 {
        match self {
            FeedbackMode::Interleaved => 0x8C8C,
            FeedbackMode::Separate => 0x8C8D,
        }
    }
}

/// With no names, the mode is the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Feedback {
    pub mode: FeedbackMode,
    /// As GL spells them: `a`, `a[2]` or `a.b`.
    pub names: Vec<String>,
}

/// What one of those names means.
#[derive(Clone, Copy)]
pub(crate) struct Capture {
    /// The index in [`Shader::variables`].
    pub variable: usize,
    /// All of the variable, one element of an array or one member of a struct.
    pub leaf: Leaf,
}

impl Capture {
    pub fn components(&self) -> u32 {
        self.leaf.length.unwrap_or(1).saturating_mul(self.leaf.ty.components() as u32)
    }
}

/// Why a name cannot be captured.
pub(crate) struct Refusal<'a> {
    pub message: String,
    /// The part of the name that is no output, if that is the reason.
    pub undeclared: Option<&'a str>,
}

impl Feedback {
    /// What each name means in a vertex shader, whose struct outputs must hold no arrays or structs.
    pub fn captures<'a>(&'a self, vertex: &Shader) -> Result<Vec<Capture>, Refusal<'a>> {
        if self.names.is_empty() {
            return Ok(Vec::new());
        }
        let outputs = Outputs::new(vertex);
        // Parts are told apart by their first registers.
        let (mut wholes, mut touched, mut parts) = <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
        let capture = |name: &'a String| {
            let (output, part) = name.split_at(name.find(['[', '.']).unwrap_or(name.len()));
            let Some(&variable) = outputs.by_name.get(output) else {
                let message =
                    format!("transform feedback names `{output}`, which is no output of the vertex shader");
                return Err(Refusal { message, undeclared: Some(output) });
            };
            let refusal = |why| Refusal {
                message: format!("transform feedback cannot capture `{name}`: {why}"),
                undeclared: None,
            };
            let leaf = outputs.part(vertex.variables[variable].ty, part).map_err(refusal)?;
            let is_first = touched.insert(variable);
            let is_new = match part {
                "" => wholes.insert(variable) && is_first,
                _ => parts.insert((variable, leaf.offset.registers)) && !wholes.contains(&variable),
            };
            if is_new {
                Ok(Capture { variable, leaf })
            } else {
                Err(refusal("an earlier name covers some of it"))
            }
        };
        self.names.iter().map(capture).collect()
    }
}

struct Outputs<'a> {
    layout: Layout<'a>,
    by_name: FxHashMap<&'a str, usize>,
    /// By struct and name, each member's type and the room before it.
    members: FxHashMap<(u32, &'a str), (Type, Size)>,
}

impl<'a> Outputs<'a> {
    fn new(vertex: &'a Shader) -> Outputs<'a> {
        let (layout, mut members) = (Layout::new(&vertex.structs), FxHashMap::default());
        for (index, definition) in (0..).zip(&vertex.structs) {
            let mut offset = Size::default();
            for member in &definition.members {
                members.insert((index, member.name.as_str()), (member.ty, offset));
                offset = offset.plus(layout.size(member.ty));
            }
        }
        Outputs { layout, by_name: vertex.indices_by_name(Storage::Output), members }
    }

    /// What the end of a name chooses from an output of this type.
    fn part(&self, whole: Type, part: &str) -> Result<Leaf, &'static str> {
        let (ty, offset) = if part.is_empty() {
            (whole, Size::default())
        } else if let Some(member) = part.strip_prefix('.') {
            let Element::Struct(index) = whole.element else { return Err("the output is no struct") };
            *self.members.get(&(index, member)).ok_or("the struct has no such member")?
        } else {
            let length = whole.length.ok_or("the output is no array")?;
            let element = split_index(part).filter(|&(before, index)| before.is_empty() && index < length);
            let (_, element) = element.ok_or("the array has no such element")?;
            (Type { length: None, ..whole }, self.layout.size(Type { length: Some(element), ..whole }))
        };
        match ty.element {
            Element::Basic(basic, precision) => Ok(Leaf { ty: basic, precision, length: ty.length, offset }),
            Element::Struct(_) => Err("a struct is captured member by member"),
        }
    }
}

/// Parts a name in GL, such as `a[2]`, from the index that ends it.
pub(crate) fn split_index(name: &str) -> Option<(&str, u32)> {
    let (array, digits) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((array, digits.parse().ok().filter(|_| !digits.starts_with('+'))?))
}
