//! Expanding a call of a macro.

use super::state::{Body, Macro, Preprocessor};
use crate::diagnostic::{Code, Diagnostic, MacroCall, Span};
use crate::syntax::lexer::Lexer;
use crate::syntax::names::Key;
use crate::syntax::token::{Kind, Token};

impl<'a> Preprocessor<'a, '_> {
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
            self.log.note_macro_call(MacroCall { call, name: name.name.0, definition: definition.span });
        }
        // A call that spans lines is on the line of its closing parenthesis.
        let line = || self.source.numbered_line(call.end.saturating_sub(1));
        let number = match definition.body {
            Body::Number(number) => number,
            Body::Line => line().line,
            Body::File => line().string,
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
        let open_files = self.files.open.len();
        loop {
            self.spend(1, name.span)?;
            let token = self.next();
            match token.kind {
                Kind::End if self.files.open.len() > open_files => {
                    self.leave_file();
                    continue;
                }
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

    /// A macro's body with its arguments put in: expanded, unless they stand beside a `##`.
    fn substitute(&mut self, body: &[Token], arguments: &[Vec<Token>], call: Span) -> Option<Vec<Token>> {
        self.spend(body.len() + 1, call)?;
        let mut tokens = Vec::with_capacity(body.len());
        let mut expanded = vec![None; arguments.len()];
        // Where the left operand of a `##` would start.
        let mut operand = 0;
        for (index, &token) in body.iter().enumerate().filter(|(_, token)| token.kind != Kind::Paste) {
            let is_paste = |index: usize| body.get(index).is_some_and(|token| token.kind == Kind::Paste);
            let (start, is_pasted) = (tokens.len(), is_paste(index.wrapping_sub(1)));
            if token.kind == Kind::Parameter {
                // Such a token holds the parameter's index instead of a name.
                let parameter = token.name;
                let argument = match &mut expanded[parameter] {
                    _ if is_pasted || is_paste(index + 1) => &arguments[parameter],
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
