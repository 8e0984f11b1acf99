//! Parts of values: members, swizzles and indices.

use super::tree::{Element, Expr, ExprKind, Storage, StructId, Type};
use super::{Checker, Dependence};
use crate::diagnostic::{Code, Diagnostic, Span, Tolerance, did_you_mean};
use crate::syntax::ast::{self, Identifier};
use crate::{BasicType, Stage};

/// Which of the sets `xyzw`, `rgba` and `stpq` a letter is in, and its index there.
fn component(letter: u8) -> Option<(u8, u8)> {
    Some(match letter {
        b'x' | b'y' | b'z' => (0, letter - b'x'),
        b'w' => (0, 3),
        b'r' => (1, 0),
        b'g' => (1, 1),
        b'b' => (1, 2),
        b'a' => (1, 3),
        b's' | b't' => (2, letter - b's'),
        b'p' | b'q' => (2, letter - b'p' + 2),
        _ => return None,
    })
}

fn is_of_first_component(swizzle: &str) -> bool {
    swizzle.bytes().all(|letter| matches!(component(letter), Some((_, 0))))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn field(&mut self, base: &ast::Expr<'a>, name: Identifier, span: Span) -> Expr<'a> {
        let base = self.kept_expr(base);
        match base.ty {
            Type { element: Element::Basic(ty), length: 0 } if ty.is_vector() => {
                self.swizzle(base, ty, name, span)
            }
            Type { element: Element::Basic(ty), length: 0 }
                if ty.rows() == 1
                    && !ty.is_sampler()
                    && is_of_first_component(self.names.text(name.name)) =>
            {
                let error =
                    Diagnostic::error(Code::Field, format!("`{ty}` is a scalar, so it cannot be swizzled"));
                let error = error.at(name.span).with_help("use a constructor, as in `vec3(x)`");
                self.log.forgive_as_phones_do(self.options.leniency.scalar_swizzle, error);
                self.swizzle(base, ty, name, span)
            }
            Type { element: Element::Struct(id), length: 0 } => self.member(base, id, name, span),
            ty if ty.is_error() => *base,
            ty if ty.length > 0 && self.is_300() && self.names.text(name.name) == "length" => {
                self.fail(Code::Field, name.span, "`length` is a method, so it needs `()`")
            }
            ty => {
                let message = format!("`{}` has no fields or components to select", self.type_name(ty));
                let can_index = ty.length > 0 || ty.basic().is_some_and(BasicType::is_matrix);
                let help = can_index.then(|| "index it first, as with `[0]`".to_owned());
                self.fail_with_help(Code::Field, name.span, message, help)
            }
        }
    }

    fn member(&mut self, base: &'a Expr<'a>, id: StructId, name: Identifier, span: Span) -> Expr<'a> {
        let members = self.structs[id].members;
        let Some(index) = self.find_member(id, name) else {
            let text = self.names.text(name.name);
            let error = Diagnostic::error(
                Code::Field,
                format!("`{}` has no member `{text}`", self.type_name(base.ty)),
            );
            let error = error.at(name.span).with_label(self.struct_facts[id].span, "defined here");
            if !self.log.is_stopped() {
                let help = did_you_mean(text, members.iter().map(|member| member.name), Tolerance::Slip);
                self.log.report(error.with_optional_help(help));
            }
            return Expr::error(span);
        };
        let member = &members[index as usize];
        let kind = match base.constant() {
            Some(all) => ExprKind::Constant(
                &all[member.offset as usize..][..member.ty.components(&self.structs) as usize],
            ),
            None => ExprKind::Member(base, index),
        };
        Expr { kind, ty: member.ty, precision: member.precision, span }
    }

    fn swizzle(&mut self, base: &'a Expr<'a>, ty: BasicType, name: Identifier, span: Span) -> Expr<'a> {
        let text = self.names.text(name.name);
        let (mut components, mut first_set) = ([0; 4], None);
        for (index, letter) in text.bytes().enumerate() {
            match component(letter) {
                Some((set, _)) if *first_set.get_or_insert(set) != set => {
                    return self.fail(
                        Code::MixedSwizzle,
                        name.span,
                        format!("`{text}` mixes letters of `xyzw`, `rgba` and `stpq`"),
                    );
                }
                Some((_, component)) if usize::from(component) < ty.rows() && index < 4 => {
                    components[index] = component
                }
                Some(_) if index == 4 => {
                    return self.fail(Code::Field, name.span, "a swizzle has at most four components");
                }
                _ => return self.no_component(ty, letter, name),
            }
        }
        let kind = match base.constant() {
            Some(all) => ExprKind::Constant(
                &self.arena.alloc(components.map(|component| all[usize::from(component)]))[..text.len()],
            ),
            None => ExprKind::Swizzle(base, components),
        };
        Expr { kind, ty: BasicType::vector(ty.kind(), text.len()).into(), precision: base.precision, span }
    }

    #[cold]
    fn no_component(&mut self, ty: BasicType, letter: u8, swizzle: Identifier) -> Expr<'a> {
        let help = match self.names.text(swizzle.name) {
            "length" => "for its magnitude, call `length(...)`".to_owned(),
            _ => {
                let [position, color, texture] = ["xyzw", "rgba", "stpq"].map(|set| &set[..ty.rows()]);
                format!("its components are `{position}`, `{color}` or `{texture}`")
            }
        };
        let message = format!("`{ty}` has no component `{}`", char::from(letter));
        self.fail_with_help(Code::Field, swizzle.span, message, Some(help))
    }

    pub(super) fn index(&mut self, base: &ast::Expr<'a>, index: &ast::Expr<'a>, span: Span) -> Expr<'a> {
        let base = self.kept_expr(base);
        let (index, dependence) = self.tracking(|this| this.kept_expr(index));
        self.finish_index(base, index, dependence, span)
    }

    /// This is apart from [`Checker::index`] so that its locals are not on the stack during the recursion.
    #[inline(never)]
    fn finish_index(
        &mut self,
        base: &'a Expr<'a>,
        index: &'a Expr<'a>,
        dependence: Dependence,
        span: Span,
    ) -> Expr<'a> {
        let (ty, count) = match base.ty.basic() {
            _ if base.ty.is_error() || index.ty.is_error() => return Expr::error(span),
            _ if base.ty.length > 0 => (Type::of(base.ty.element), base.ty.length),
            Some(ty) if ty.is_matrix() => {
                (BasicType::vector(ty.kind(), ty.rows()).into(), ty.columns() as u32)
            }
            Some(ty) if ty.rows() > 1 => (BasicType::vector(ty.kind(), 1).into(), ty.rows() as u32),
            _ => {
                return self.fail(
                    Code::Operands,
                    span,
                    format!("`{}` cannot be indexed", self.type_name(base.ty)),
                );
            }
        };
        let Some(index_type @ (BasicType::Int | BasicType::Uint)) = index.ty.basic() else {
            let message =
                format!("an index must be an {}, not `{}`", self.integer_types(), self.type_name(index.ty));
            let help = self.conversion_help(index, BasicType::Int);
            return self.fail_with_help(Code::IndexType, index.span, message, help);
        };
        let mut kind = ExprKind::Index(base, index);
        if let Some(&[bits]) = index.constant() {
            let encoding = self.encoding(index_type);
            let number = encoding.number(bits);
            if !(0.0..f64::from(count)).contains(&number) {
                let code = if number < 0.0 { Code::NegativeIndex } else { Code::IndexTooLarge };
                let (number, ty) = (encoding.whole_text(bits), self.type_name(base.ty));
                let (message, help) = (
                    format!("the index {number} is outside `{ty}`"),
                    format!("its indices are 0 to {}", count - 1),
                );
                return self.fail_with_help(code, index.span, message, Some(help));
            }
            if let Some(all) = base.constant() {
                let size = all.len() / count as usize;
                kind = ExprKind::Constant(&all[number as usize * size..][..size]);
            } else if let ExprKind::Variable(id) = base.kind {
                self.note_constant_index(id, number as u32, span);
            }
        } else if self.is_300() {
            self.check_variable_index(base, index.span);
        } else if self.options.restrictions.constant_indices && dependence > Dependence::LoopIndices {
            let is_uniform = base.root().is_some_and(|id| self.variables[id].storage == Storage::Uniform);
            if !is_uniform || self.stage != Stage::Vertex || self.has_sampler(ty) {
                let error = Diagnostic::error(
                    Code::VariableIndex,
                    "this index must be made of constants and loop indices",
                );
                self.log.report(error.at(index.span).under_restriction("constant_indices"));
            }
        }
        Expr { kind, ty, precision: base.precision, span }
    }

    /// Reports an index that is not constant, if GLSL ES 3.00 wants a constant for this array.
    fn check_variable_index(&mut self, array: &Expr, span: Span) {
        let what = match (array.ty.element, array.kind) {
            _ if array.ty.length == 0 => return,
            (Element::Basic(basic), _) if basic.is_sampler() => "samplers",
            _ if self.is_block(array.ty) => "uniform blocks",
            (_, ExprKind::Variable(id))
                if (self.stage, self.variables[id].storage) == (Stage::Fragment, Storage::Output) =>
            {
                "a fragment shader's outputs"
            }
            _ => return,
        };
        let error = Diagnostic::error(
            Code::NotIntegralConstant,
            format!("an array of {what} needs a constant index"),
        );
        self.log.report(
            error.at(span).with_help("not even a loop's index will do; use a `switch`, with a case for each"),
        );
    }
}
