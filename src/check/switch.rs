//! `switch` (section 6.2 of GLSL ES 3.00): its rules. `dispatch.rs` makes `if`s of it.

use super::Checker;
use super::dispatch::Section;
use super::loops::Exits;
use super::tree::{Expr, ExprKind, Stmt, VariableId};
use crate::BasicType;
use crate::bits::Bits;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, StmtKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// What has been seen of one `switch`.
struct Switch<'a> {
    selector: &'a Expr<'a>,
    /// Where the label for each value is. `default` has no value.
    labels: FxHashMap<Option<Bits>, Span>,
    sections: Vec<Section<'a>>,
    /// The variables that the sections declare, each with how many uses it had at the end of its own.
    declared: Vec<(VariableId, u32)>,
}

fn is_label(statement: &ast::Stmt) -> bool {
    matches!(statement.kind, StmtKind::Label(..))
}

impl<'a> Checker<'a, '_> {
    /// Checks a `switch`, and tells whether the statement after it can never be reached.
    #[inline(never)]
    pub(super) fn switch(&mut self, selector: &ast::Expr<'a>, body: &ast::Stmt<'a>, span: Span) -> bool {
        let StmtKind::Block(statements) = &body.kind else { unreachable!("the grammar gives a block") };
        let selector = self.selector(selector);
        let mut switch =
            Switch { selector, labels: FxHashMap::default(), sections: Vec::new(), declared: Vec::new() };
        let statements: Vec<&ast::Stmt> = statements.iter().copied().collect();
        if statements.first().is_some_and(|first| !is_label(first)) {
            self.log.error(Code::Label, span, "the body of a `switch` must start with `case` or `default`");
        }
        if let Some(ast::Stmt { kind: StmtKind::Label(_, span), .. }) = statements.last() {
            let error = Diagnostic::error(Code::Label, "the last label of a `switch` needs a statement");
            self.log.report(error.at(*span).with_help("add `break;`"));
        }
        self.symbols.enter();
        for section in statements.chunk_by(|before, next| is_label(before) || !is_label(next)) {
            self.section(&mut switch, section);
        }
        self.symbols.leave();

        self.share_variables(&mut switch);
        let mut sections = switch.sections;
        sections.iter_mut().for_each(Section::end_at_first_jump);
        self.dispatch(selector, &sections, span);
        switch.labels.contains_key(&None)
            && sections.iter().all(|section| section.inner_breaks == 0 && !section.ends_in_break)
            && sections.last().is_some_and(|last| last.leaves)
    }

    fn selector(&mut self, selector: &ast::Expr<'a>) -> &'a Expr<'a> {
        let selector = self.kept_expr(selector);
        if selector.ty.is_error() || matches!(selector.ty.basic(), Some(BasicType::Int | BasicType::Uint)) {
            return selector;
        }
        let message =
            format!("a `switch` chooses by an `int` or a `uint`, not `{}`", self.type_name(selector.ty));
        self.arena.alloc(self.fail(Code::SwitchType, selector.span, message))
    }

    /// Checks a run of labels and the statements up to the next label.
    fn section(&mut self, switch: &mut Switch<'a>, statements: &[&ast::Stmt<'a>]) {
        let (labels, statements) = statements.split_at(statements.partition_point(|each| is_label(each)));
        let (mut values, mut is_default) = (Vec::new(), false);
        for label in labels {
            let StmtKind::Label(value, span) = label.kind else { continue };
            is_default |= value.is_none();
            values.extend(self.label(switch, value, span));
        }
        let is_outside_loops = self.exits.is_none_or(|outer| outer.is_outside_loops);
        let outer = self.exits.replace(Exits { is_outside_loops, ..Exits::default() });
        let (body, leaves) =
            self.list(|this| statements.iter().fold(false, |leaves, each| this.statement(each) | leaves));
        let Exits { breaks, has_continue, .. } =
            std::mem::replace(&mut self.exits, outer).unwrap_or_default();
        if let Some(outer) = &mut self.exits {
            outer.has_continue |= has_continue;
        }
        let mut inner_breaks = breaks;
        for statement in body {
            match *statement {
                Stmt::Declare(id, _) => switch.declared.push((id, self.facts[id].uses)),
                Stmt::Break(_) => inner_breaks -= 1,
                _ => {}
            }
        }
        switch.sections.push(Section {
            values,
            is_default,
            body,
            leaves,
            ends_in_break: false,
            inner_breaks,
            has_continue,
        });
    }

    /// Checks a label, and gives its value if it is a valid `case`.
    fn label(
        &mut self,
        switch: &mut Switch<'a>,
        value: Option<&ast::Expr<'a>>,
        span: Span,
    ) -> Option<Expr<'a>> {
        let value = match value.map(|value| self.expr(value)) {
            Some(value) => Some(
                self.convert(value, switch.selector.ty, Code::TypeMismatch).filter(|it| !it.ty.is_error())?,
            ),
            None => None,
        };
        let key = match value {
            Some(Expr { kind: ExprKind::Constant(&[bits]), .. }) => Some(bits),
            Some(value) => {
                self.log.error(
                    Code::Label,
                    value.span,
                    "the value of a `case` must be a constant expression",
                );
                return None;
            }
            None => None,
        };
        if let Some(first) = switch.labels.insert(key, span) {
            let label = value
                .and_then(|value| self.number(&value))
                .map_or("default".to_owned(), |number| format!("case {number}"));
            let error =
                Diagnostic::error(Code::Label, format!("this `switch` already has `{label}`")).at(span);
            self.log.report(error.with_label(first, "it is here"));
        }
        value
    }

    #[cold]
    pub(super) fn misplaced_label(&mut self, span: Span) {
        self.log.error(Code::Label, span, "a label must stand directly in the braces of a `switch`");
    }

    /// Declares before the `switch` each variable that a later section uses too, and leaves an assignment behind.
    fn share_variables(&mut self, switch: &mut Switch<'a>) {
        switch.declared.retain(|&(id, uses)| self.facts[id].uses > uses);
        if switch.declared.is_empty() {
            return;
        }
        self.statements.extend(switch.declared.iter().map(|&(id, _)| Stmt::Declare(id, None)));
        let shared: FxHashSet<_> = switch.declared.iter().map(|&(id, _)| id).collect();
        for section in &mut switch.sections {
            let body = section.body.iter().filter_map(|&statement| match statement {
                Stmt::Declare(id, value) if shared.contains(&id) => {
                    value.map(|&value| self.assignment(id, value))
                }
                other => Some(other),
            });
            section.body = self.arena.alloc_slice_copy(&body.collect::<Vec<_>>());
        }
    }
}
