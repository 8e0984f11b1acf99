//! The mistake of `#define PI 3.14;`.
//!
//! Such a macro is legal, and some of its uses parse. So its `;` is only marked here, to be blamed if an error
//! turns out to be its fault. The mark is the token's `name`, which punctuation has no other use for.

use super::output::Preprocessed;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::token::{Kind, Name, Token};
use rustc_hash::FxHashSet;

/// A `;` that ends a macro whose body is otherwise like an expression.
pub(super) struct FinalSemicolon {
    of_macro: Name,
    span: Span,
}

/// Whether a token could follow an operand, short of ending the statement.
fn continues_expression(kind: Kind) -> bool {
    use Kind::*;
    let is_operator = matches!(kind, Sign(_) | Infix(_) | Question | Colon | Dot | OpenBracket);
    is_operator || matches!(kind, Comma | CloseParenthesis | CloseBracket)
}

impl Preprocessed<'_> {
    /// Marks the last token of a macro's body, if it is such a `;`.
    pub(super) fn mark_final_semicolon(&mut self, name: Name, body: &mut [Token]) {
        use Kind::*;
        let [value @ .., last @ Token { kind: Semicolon, .. }] = body else { return };
        let is_statement = |token: &Token| match token.kind {
            Word => !matches!(self.names.entry(token.name).kind, Identifier | Literal(_) | Type(_)),
            kind => matches!(kind, Equals | Compound(_) | Semicolon | OpenBrace | CloseBrace),
        };
        let is_declaration = matches!(
            value,
            [] | [Token { kind: Word | Parameter, .. }, Token { kind: Word | Parameter, .. }, ..]
        );
        if !is_declaration && !value.iter().any(is_statement) {
            self.final_semicolons.push(FinalSemicolon { of_macro: name, span: last.span });
            last.name = Name(self.final_semicolons.len() as u32);
        }
    }

    fn final_semicolon(&self, token: Token) -> Option<&FinalSemicolon> {
        let mark = token.name.0.checked_sub(1).filter(|_| token.kind == Kind::Semicolon)?;
        self.final_semicolons.get(mark as usize)
    }

    /// The error for a macro's definition, if this token is its marked `;` at a use that it breaks.
    pub(super) fn blame_semicolon(&self, token: Token) -> Option<Diagnostic> {
        let FinalSemicolon { of_macro, span } = *self.final_semicolon(token)?;
        let message = format!("the macro `{}` ends with a `;`", self.names.text(of_macro));
        let error =
            Diagnostic::error(Code::Syntax, message).with_help("remove it: a `#define` ends with its line");
        // One that the options define has no place.
        Some(match span == Span::default() {
            true => error.at(token.span),
            false => error.at(span).with_label(token.span, "so the expression ends here"),
        })
    }

    pub(in crate::syntax) fn has_final_semicolons(&self) -> bool {
        !self.final_semicolons.is_empty()
    }

    /// Whether the token with this index is a marked `;`, and the next one passes a test.
    fn is_marked_before(&self, index: usize, test: fn(Kind) -> bool) -> bool {
        self.final_semicolon(self.tokens[index]).is_some()
            && self.tokens.get(index + 1).is_some_and(|next| test(next.kind))
    }

    /// The indices of the marked semicolons whose next token passes a test.
    fn uses_before(&self, test: fn(Kind) -> bool) -> impl Iterator<Item = usize> {
        (0..self.tokens.len()).filter(move |&index| self.is_marked_before(index, test))
    }

    /// The indices of those that a second `;` follows, where that cannot be an empty statement.
    fn harmful_doubles(&self) -> impl Iterator<Item = usize> {
        let (mut braces, mut parentheses) = (0_i32, 0_i32);
        (0..self.tokens.len()).filter(move |&index| {
            match self.tokens[index].kind {
                Kind::OpenBrace => braces += 1,
                Kind::CloseBrace => braces -= 1,
                Kind::OpenParenthesis => parentheses += 1,
                Kind::CloseParenthesis => parentheses -= 1,
                _ => {}
            }
            let is_before_else = self.tokens.get(index + 2).is_some_and(|token| token.kind == Kind::Else);
            self.is_marked_before(index, |next| next == Kind::Semicolon)
                && (braces == 0 || parentheses > 0 || is_before_else)
        })
    }

    /// One error for each macro that has a marked `;` at one of these indices.
    fn blame(&self, uses: impl Iterator<Item = usize>) -> Vec<Diagnostic> {
        let mut blamed = FxHashSet::default();
        let firsts = uses.map(|index| self.tokens[index]).filter(|token| blamed.insert(token.name));
        firsts.filter_map(|token| self.blame_semicolon(token)).collect()
    }

    /// The tokens without the marked semicolons that cut an expression short, and an error for each of their macros.
    pub(in crate::syntax) fn without_final_semicolons(&self) -> (&[Token], Vec<Diagnostic>) {
        let cuts_short = |next| continues_expression(next) || next == Kind::Semicolon;
        let kept = (0..self.tokens.len()).filter(|&index| !self.is_marked_before(index, cuts_short));
        let kept: Vec<_> = kept.map(|index| self.tokens[index]).collect();
        // `x = PI;` is harmless in a function, so it is blamed only if nothing else can be.
        let errors = self.blame(self.uses_before(continues_expression).chain(self.harmful_doubles()));
        (
            self.arena.alloc_slice_copy(&kept),
            if errors.is_empty() { self.blame(self.uses_before(cuts_short)) } else { errors },
        )
    }

    /// Warnings for the likes of `x = PI - 1.0;`, which parses, as two statements.
    pub(in crate::syntax) fn lost_terms(&self) -> Vec<Diagnostic> {
        let errors = self.blame(self.uses_before(|next| matches!(next, Kind::Sign(_))));
        errors.into_iter().map(Diagnostic::into_warning).collect()
    }
}
