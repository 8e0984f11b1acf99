//! Defining macros: by `#define`, by the caller's options, and those that the language predefines.

use super::state::{Body, Macro, Preprocessor};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::{Extension, Version};
use crate::syntax::lexer::Lexer;
use crate::syntax::token::{Kind, Name, Token};
use rustc_hash::FxHashMap;
use std::cell::Cell;

impl Macro<'_> {
    /// Whether two definitions agree, even in where they have white space.
    fn is_same_as(&self, other: &Macro) -> bool {
        let (Body::Tokens(ours), Body::Tokens(theirs)) = (self.body, other.body) else { return false };
        let is_gap = |pair: &[Token]| pair[0].span.end < pair[1].span.start;
        let spelling = |token: &Token| (token.kind, token.kind.punctuation().is_none().then_some(token.name));
        self.parameters == other.parameters
            && ours.iter().map(spelling).eq(theirs.iter().map(spelling))
            && (self.span == Span::default() || ours.windows(2).map(is_gap).eq(theirs.windows(2).map(is_gap)))
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// Makes a new name a macro, if it is one of the predefined ones.
    #[cold]
    pub(super) fn predefine(&mut self, name: Name, text: &[u8]) {
        let version = self.output.version;
        let body = match text {
            b"__LINE__" => Body::Line,
            b"__FILE__" => Body::File,
            b"__VERSION__" => Body::Number(version.number()),
            b"GL_ES" => Body::Number(1),
            b"GL_FRAGMENT_PRECISION_HIGH" if self.options.fragment_highp || version >= Version::Es300 => {
                Body::Number(1)
            }
            _ if Extension::named(text)
                .is_some_and(|it| it.is_offered(self.options) && it.is_in(version)) =>
            {
                Body::Number(1)
            }
            _ if self.is_include_extension(text) => Body::Number(1),
            _ => return,
        };
        self.set_macro(
            name,
            Macro { span: Span::default(), parameters: None, body, is_active: Cell::new(false) },
        );
    }

    fn set_macro(&mut self, name: Name, definition: Macro<'a>) {
        self.macros.insert(name, self.arena.alloc(definition));
        self.output.names.mark_special(name);
    }

    /// Defines one of [`Options::defines`](crate::Options::defines). The name may have parameters.
    pub(super) fn define_from_options(&mut self, name: &str, text: &str) {
        let mut lexer = Lexer::new(self.arena.alloc_str(&format!("{name} {text}")).as_bytes());
        let mut line = Vec::new();
        loop {
            let token = lexer.token();
            match token.kind {
                Kind::End => break,
                Kind::Newline => {}
                _ => line.push(self.named(Token { span: Span::default(), ..token }, lexer.key(token.span))),
            }
        }
        let word = name.split('(').next().unwrap_or(name);
        match line.split_first() {
            Some((&first, rest))
                if first.kind == Kind::Word && self.output.names.text(first.name) == word =>
            {
                self.define(first, word.len() < name.len(), rest);
            }
            _ => self
                .log
                .report(Diagnostic::error(Code::Preprocessor, format!("`{name}` cannot be a macro's name"))),
        }
    }

    /// Reports a name that may not be defined or undefined.
    fn check_macro_name(&mut self, name: Token) {
        let text = self.output.names.text(name.name);
        let error = |why: &str| {
            Diagnostic::error(Code::ReservedName, format!("the macro name `{text}` is {why}")).at(name.span)
        };
        if text.starts_with("GL_") {
            self.log
                .forgive(self.options.leniency.gl_macro_names, error("reserved, as it starts with `GL_`"));
        } else if text == "defined"
            || self.macro_of(name).is_some_and(|old| !matches!(old.body, Body::Tokens(_)))
        {
            self.log.report(error("built in"));
        } else if self.output.names.has_double_underscore(name.name) {
            // Include guards have such names, and drivers accept them.
            self.log.report(error("reserved, as it contains `__`").into_warning());
        }
    }

    pub(super) fn undefine(&mut self, name: Token) {
        self.check_macro_name(name);
        self.macros.remove(&name.name);
    }

    /// Obeys a `#define`, given what follows the name.
    pub(super) fn define(&mut self, name: Token, has_parameters: bool, mut rest: &[Token]) {
        self.check_macro_name(name);
        let mut indices = FxHashMap::default();
        let mut parameters = None;
        if has_parameters {
            let Some((names, body)) = self.parameters(name, rest, &mut indices) else { return };
            (parameters, rest) = (Some(names), body);
        }
        let body =
            self.arena.alloc_slice_fill_iter(rest.iter().map(|&token| match indices.get(&token.name) {
                Some(&index) if token.kind == Kind::Word => {
                    Token { kind: Kind::Parameter, name: Name(index), ..token }
                }
                _ => token,
            }));
        if let Some(paste) = body.iter().find(|token| token.kind == Kind::Paste) {
            let error = |message: &str| Diagnostic::error(Code::Preprocessor, message).at(paste.span);
            if [body[0].kind, body[body.len() - 1].kind].contains(&Kind::Paste) {
                return self.log.report(error("`##` needs a token on each side"));
            }
            self.log.forgive(
                self.options.leniency.token_pasting,
                error(&format!("{} has no `##`", self.output.version)),
            );
        }
        self.output.mark_final_semicolon(name.name, body);
        let new =
            Macro { span: name.span, parameters, body: Body::Tokens(body), is_active: Cell::new(false) };
        if let Some(old) =
            self.macro_of(name).filter(|old| matches!(old.body, Body::Tokens(_)) && !old.is_same_as(&new))
        {
            let message =
                format!("the macro `{}` is defined again, differently", self.output.names.text(name.name));
            let error = Diagnostic::error(Code::Preprocessor, message).at(name.span);
            let error = error.with_label(old.span, "first defined here").with_help("`#undef` it first");
            self.log.forgive(self.options.leniency.macro_redefinition, error);
        }
        self.set_macro(name.name, new);
    }

    /// Splits the list of parameters off the front of a definition.
    fn parameters<'t>(
        &mut self,
        name: Token,
        tokens: &'t [Token],
        indices: &mut FxHashMap<Name, u32>,
    ) -> Option<(&'a [Name], &'t [Token])> {
        let mut names = bumpalo::collections::Vec::new_in(self.arena);
        let mut rest = &tokens[1..];
        if let [Token { kind: Kind::CloseParenthesis, .. }, body @ ..] = rest {
            return Some((&[], body));
        }
        while let [parameter @ Token { kind: Kind::Word, .. }, separator, after @ ..] = rest {
            if indices.insert(parameter.name, names.len() as u32).is_some() {
                let message = format!("two parameters are called {}", self.output.names.describe(*parameter));
                self.log.error(Code::Preprocessor, parameter.span, message);
                return None;
            }
            names.push(parameter.name);
            match separator.kind {
                Kind::Comma => rest = after,
                Kind::CloseParenthesis => return Some((names.into_bump_slice(), after)),
                _ => break,
            }
        }
        let span = rest.first().unwrap_or(&name).span;
        self.log.error(
            Code::Preprocessor,
            span,
            "a macro's parameters are names with commas between, then `)`",
        );
        None
    }
}
