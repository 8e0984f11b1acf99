//! Finds how a type in one stage differs from a type in the other.

use crate::il::{Element, Member, Shader, Type};
use rustc_hash::FxHashMap;

/// The first way in which two types differ. A difference in more than precision comes before any other.
#[derive(Clone)]
pub(super) struct Difference {
    pub only_precision: bool,
    /// The members that lead to it, each after a dot.
    pub path: String,
    /// What each stage has there.
    pub found: [String; 2],
}

impl Difference {
    /// One in more than precision, of the things themselves.
    pub fn of(found: [String; 2]) -> Difference {
        Difference { only_precision: false, path: String::new(), found }
    }
}

/// Keeps a message about deeply nested members with long names short.
const MAX_PATH: usize = 200;

fn spell(shader: &Shader, ty: Type, with_precision: bool) -> String {
    let element = match ty.element {
        Element::Basic(basic, Some(precision)) if with_precision => {
            format!("{} {basic}", precision.keyword())
        }
        Element::Basic(basic, _) => basic.to_string(),
        Element::Struct(index) => format!("struct {:.MAX_PATH$}", shader.structs[index as usize].name),
    };
    let length = ty.length.map(|length| format!("[{length}]")).unwrap_or_default();
    format!("`{}{length}`", element.trim_end())
}

pub(super) struct Comparer<'a> {
    vertex: &'a Shader,
    fragment: &'a Shader,
    /// Each pair of structs is compared once, however often it is nested.
    structs: FxHashMap<(u32, u32), Option<Difference>>,
    /// For each of the vertex shader's structs, whether it holds a matrix. `None` if `row_major` must match anyway.
    matrices: Option<Vec<bool>>,
}

fn holds_matrix(ty: Type, structs: &[bool]) -> bool {
    match ty.element {
        Element::Basic(basic, _) => basic.is_matrix(),
        Element::Struct(index) => structs[index as usize],
    }
}

impl<'a> Comparer<'a> {
    /// `row_major` has no effect on what holds no matrix, and counts there only if the comparison is `strict`.
    pub fn new(vertex: &'a Shader, fragment: &'a Shader, strict: bool) -> Comparer<'a> {
        let mut matrices = Vec::new();
        for definition in &vertex.structs {
            matrices.push(definition.members.iter().any(|member| holds_matrix(member.ty, &matrices)));
        }
        Comparer { vertex, fragment, structs: FxHashMap::default(), matrices: (!strict).then_some(matrices) }
    }

    pub fn types(&mut self, first: Type, second: Type) -> Option<Difference> {
        let only_precision = match (first.element, second.element) {
            _ if first.length != second.length => false,
            (Element::Basic(..), _) if first == second => return None,
            (Element::Basic(first, _), Element::Basic(second, _)) => first == second,
            (Element::Struct(first), Element::Struct(second))
                if self.vertex.structs[first as usize].name
                    == self.fragment.structs[second as usize].name =>
            {
                return self.members(first, second);
            }
            _ => false,
        };
        let found = [spell(self.vertex, first, only_precision), spell(self.fragment, second, only_precision)];
        Some(Difference { only_precision, path: String::new(), found })
    }

    /// Compares two structs, or the members of two blocks, whatever their names.
    pub fn members(&mut self, first: u32, second: u32) -> Option<Difference> {
        if let Some(known) = self.structs.get(&(first, second)) {
            return known.clone();
        }
        let difference = self.each_member(first, second);
        self.structs.insert((first, second), difference.clone());
        difference
    }

    fn member(&mut self, first: &Member, second: &Member) -> Option<Difference> {
        let difference = self.types(first.ty, second.ty);
        let order_matters = self.matrices.as_ref().is_none_or(|structs| holds_matrix(first.ty, structs));
        if first.row_major != second.row_major && order_matters {
            let order =
                |member: &Member| if member.row_major { "`row_major`" } else { "`column_major`" }.into();
            return difference
                .filter(|it| !it.only_precision)
                .or(Some(Difference::of([first, second].map(order))));
        }
        difference
    }

    fn each_member(&mut self, first: u32, second: u32) -> Option<Difference> {
        let (vertex, fragment) = (self.vertex, self.fragment);
        let lists = [&vertex.structs[first as usize].members, &fragment.structs[second as usize].members];
        let mut in_precision = None;
        for index in 0..lists[0].len().max(lists[1].len()) {
            let members = lists.map(|list| list.get(index));
            let difference = match members {
                [Some(first), Some(second)] if first.name == second.name => {
                    self.member(first, second).map(|inner| Difference {
                        path: format!(".{:.MAX_PATH$}{:.MAX_PATH$}", first.name, inner.path),
                        ..inner
                    })
                }
                _ => {
                    let found = members.map(|member| match member {
                        Some(member) => {
                            format!("a struct whose member {} is `{:.MAX_PATH$}`", index + 1, member.name)
                        }
                        None => format!("a struct with no member {}", index + 1),
                    });
                    Some(Difference::of(found))
                }
            };
            if difference.as_ref().is_some_and(|difference| !difference.only_precision) {
                return difference;
            }
            in_precision = in_precision.or(difference);
        }
        in_precision
    }
}
