//! Defining and expanding macros.

use super::{Expansion, Preprocessor};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::Extension;
use crate::syntax::lexer::{Kind, Lexer, Token};
use crate::syntax::names::{Key, Name};
use rustc_hash::FxHashMap;
use std::cell::Cell;

pub(super) struct Macro<'a> {
    /// Of its name where it was defined; empty if that was not in the source.
    span: Span,
    /// `None` unless it is called like a function.
    parameters: Option<&'a [Name]>,
    body: Body<'a>,
    /// Its expansion is being read, so it may not expand again.
    pub is_active: Cell<bool>,
}

#[derive(Clone, Copy)]
enum Body<'a> {
    Tokens(&'a [Token]),
    Number(u32),
    Line,
    File,
}

impl Macro<'_> {
    /// Whether two definitions agree, even in where they have white space.
    fn is_same_as(&self, other: &Macro) -> bool {
        let (Body::Tokens(ours), Body::Tokens(theirs)) = (self.body, other.body) else { return false };
        let is_gap = |pair: &[Token]| pair[0].span.end < pair[1].span.start;
        let spelling = |token: &Token| (token.kind, token.name);
        self.parameters == other.parameters
            && ours.iter().map(spelling).eq(theirs.iter().map(spelling))
            && (self.span == Span::default() || ours.windows(2).map(is_gap).eq(theirs.windows(2).map(is_gap)))
    }
}

impl<'a> Preprocessor<'a, '_> {
    /// Makes a new name a macro, if it is one of the predefined ones.
    #[cold]
    pub(super) fn predefine(&mut self, name: Name, text: &[u8]) {
        let body = match text {
            b"__LINE__" => Body::Line,
            b"__FILE__" => Body::File,
            b"__VERSION__" => Body::Number(self.output.version.number()),
            b"GL_ES" => Body::Number(1),
            b"GL_FRAGMENT_PRECISION_HIGH" if self.options.fragment_highp => Body::Number(1),
            _ if Extension::named(text).is_some_and(|it| it.is_offered(self.options)) => Body::Number(1),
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
                _ => line.push(self.named(Token { span: Span::default(), ..token }, lexer.key())),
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
        } else if text.contains("__") {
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
        let mut places = FxHashMap::default();
        let mut parameters = None;
        if has_parameters {
            let Some((names, body)) = self.parameters(name, rest, &mut places) else { return };
            (parameters, rest) = (Some(names), body);
        }
        let body =
            self.arena.alloc_slice_fill_iter(rest.iter().map(|&token| match places.get(&token.name) {
                Some(&place) if token.kind == Kind::Word => {
                    Token { kind: Kind::Parameter, name: Name(place), ..token }
                }
                _ => token,
            }));
        if let Some(paste) = body.iter().find(|token| token.kind == Kind::Paste) {
            let error = |message| Diagnostic::error(Code::Preprocessor, message).at(paste.span);
            if [body[0].kind, body[body.len() - 1].kind].contains(&Kind::Paste) {
                return self.log.report(error("`##` needs a token on each side"));
            }
            self.log.forgive(self.options.leniency.token_pasting, error("GLSL ES 1.00 has no `##`"));
        }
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
        places: &mut FxHashMap<Name, u32>,
    ) -> Option<(&'a [Name], &'t [Token])> {
        let mut names = bumpalo::collections::Vec::new_in(self.arena);
        let mut rest = &tokens[1..];
        if let [Token { kind: Kind::CloseParenthesis, .. }, body @ ..] = rest {
            return Some((&[], body));
        }
        while let [parameter @ Token { kind: Kind::Word, .. }, separator, after @ ..] = rest {
            if places.insert(parameter.name, names.len() as u32).is_some() {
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

    /// Takes some tokens' worth of work out of the budget, if there is that much left.
    fn spend(&mut self, tokens: usize, span: Span) -> Option<()> {
        let rest = u32::try_from(tokens).ok().and_then(|tokens| self.budget.checked_sub(tokens));
        self.budget = rest.unwrap_or(0);
        if rest.is_none() {
            let limit = self.options.limits.macro_expansion;
            self.log.past_limit(span, "macros expand to too many tokens", "macro_expansion", limit);
        }
        rest.map(drop)
    }

    /// Replaces a call of a macro with its expansion. False if `name` does not start a call after all.
    #[inline(never)]
    pub(super) fn expand(&mut self, name: Token, definition: &'a Macro<'a>) -> bool {
        if self.log.is_stopped() {
            return false;
        }
        let (mut call, mut arguments) = (name.span, Vec::new());
        if let Some(parameters) = definition.parameters {
            let next = self.next();
            if next.kind != Kind::OpenParenthesis {
                self.pending.push(next);
                return false;
            }
            let Some((given, end)) = self.arguments(name) else { return true };
            (call, arguments) = (call.to(end), given);
            if parameters.is_empty() && matches!(&arguments[..], [only] if only.is_empty()) {
                arguments.clear();
            }
            if arguments.len() != parameters.len() {
                let name = self.output.names.text(name.name);
                let message = format!(
                    "the macro `{name}` needs an argument for each parameter: {}, not {}",
                    parameters.len(),
                    arguments.len()
                );
                let error = Diagnostic::error(Code::Preprocessor, message).at(call);
                self.log.report(error.with_label(definition.span, "defined here"));
                return true;
            }
        }
        if !name.expanded && self.nesting == 0 {
            self.output.expansions.push(Expansion { call, name: name.name, definition: definition.span });
        }
        // A call that spans lines is on the line of its closing parenthesis.
        let place = || self.source.numbered_line(call.end.saturating_sub(1));
        let number = match definition.body {
            Body::Number(number) => number,
            Body::Line => place().line,
            Body::File => place().string,
            Body::Tokens(body) => {
                let tokens = self.substitute(body, &arguments, call).unwrap_or_default();
                definition.is_active.set(true);
                self.active.push(definition);
                self.pending.push(Token::new(Kind::MacroEnd, call));
                self.pending.extend(tokens.into_iter().rev().map(|token| Token { expanded: true, ..token }));
                return true;
            }
        };
        let text = self.arena.alloc_str(&number.to_string()).as_bytes();
        let token = self.named(Token { expanded: true, ..Token::new(Kind::Number, call) }, Key::of(text));
        self.pending.push(token);
        true
    }

    /// Reads a call's arguments, of which there is at least one, and finds its closing parenthesis.
    fn arguments(&mut self, name: Token) -> Option<(Vec<Vec<Token>>, Span)> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0_u32);
        loop {
            self.spend(1, name.span)?;
            let token = self.next();
            match token.kind {
                Kind::End => {
                    self.pending.push(token);
                    let message = format!("this call of {} has no `)`", self.output.names.describe(name));
                    self.log.stop(Diagnostic::error(Code::Preprocessor, message).at(name.span));
                    return None;
                }
                Kind::Comma | Kind::CloseParenthesis if depth == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    if token.kind == Kind::CloseParenthesis {
                        return Some((arguments, token.span));
                    }
                    continue;
                }
                Kind::OpenParenthesis => depth += 1,
                Kind::CloseParenthesis => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
    }

    /// A macro's body with its arguments in place: expanded, unless they stand beside a `##`.
    fn substitute(&mut self, body: &[Token], arguments: &[Vec<Token>], call: Span) -> Option<Vec<Token>> {
        self.spend(body.len() + 1, call)?;
        let mut tokens = Vec::with_capacity(body.len());
        let mut expanded = vec![None; arguments.len()];
        // Where the left operand of a `##` would start.
        let mut operand = 0;
        for (place, &token) in body.iter().enumerate().filter(|(_, token)| token.kind != Kind::Paste) {
            let is_paste = |place: usize| body.get(place).is_some_and(|token| token.kind == Kind::Paste);
            let (start, is_pasted) = (tokens.len(), is_paste(place.wrapping_sub(1)));
            if token.kind == Kind::Parameter {
                let parameter = token.name.0 as usize;
                let argument = match &mut expanded[parameter] {
                    _ if is_pasted || is_paste(place + 1) => &arguments[parameter],
                    Some(argument) => argument,
                    slot => slot.insert(self.expand_argument(&arguments[parameter], call)?),
                };
                self.spend(argument.len(), call)?;
                tokens.extend_from_slice(argument);
            } else {
                tokens.push(Token { span: call, ..token });
            }
            if !is_pasted {
                operand = start;
            } else if operand < start && start < tokens.len() {
                let right = tokens.remove(start);
                tokens[start - 1] = self.paste(tokens[start - 1], right, call)?;
            }
        }
        Some(tokens)
    }

    fn expand_argument(&mut self, argument: &[Token], call: Span) -> Option<Vec<Token>> {
        self.nested(call, |this| {
            Some(this.reading(argument, call, |this| {
                std::iter::repeat_with(|| this.next_expanded())
                    .take_while(|token| token.kind != Kind::End)
                    .collect()
            }))
        })
    }

    fn paste(&mut self, left: Token, right: Token, call: Span) -> Option<Token> {
        let text = [left, right].map(|token| self.output.names.spelling(token)).as_flattened().concat();
        self.spend(text.len(), call)?;
        let text = self.arena.alloc_str(&text);
        let token = Lexer::new(text.as_bytes()).token();
        if token.span.range() != (0..text.len()) || matches!(token.kind, Kind::End | Kind::UnclosedComment) {
            self.log.error(Code::Preprocessor, call, format!("`##` gives `{text}`, which is not one token"));
            return None;
        }
        Some(self.named(Token { span: call, ..token }, Key::of(text.as_bytes())))
    }
}
