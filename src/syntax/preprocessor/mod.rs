//! Directives and macros: from source text to the tokens that the parser reads.

mod condition;
mod directives;
mod macros;
mod text;

use super::lexer::{Kind, Lexer, Token, splice_lines};
use super::names::{Key, Name, Names};
use crate::diagnostic::{Code, Diagnostic, Log, Source, Span};
use crate::language::{Behaviors, Version};
use crate::{BasicType, Options, stack};
use bumpalo::Bump;
use directives::Group;
use macros::Macro;
use rustc_hash::FxHashMap;

/// The text given to a token whose bytes are not UTF-8.
const NOT_UTF8: &str = "\u{FFFD}";

/// A shader's tokens, and what its directives said.
pub(crate) struct Preprocessed<'a> {
    pub source: &'a Source<'a>,
    /// Where the trees that are made from the tokens live.
    pub arena: &'a Bump,
    pub(super) tokens: Vec<Token>,
    pub names: Names<'a>,
    pub version: Version,
    pub extensions: Behaviors,
    /// `#pragma STDGL invariant(all)` was given.
    pub invariant_outputs: bool,
    /// The directives that still mean something after preprocessing, each with where it starts.
    kept_directives: Vec<(u32, &'a [u8])>,
    /// The outermost macro calls, in order.
    expansions: Vec<Expansion>,
}

struct Expansion {
    call: Span,
    name: Name,
    definition: Span,
}

impl Preprocessed<'_> {
    /// Points each diagnostic that lies in a macro's call at that macro too.
    pub fn label_macros(&self, log: &mut Log) {
        log.label_each(|span| {
            let before = self.expansions.partition_point(|expansion| expansion.call.start <= span.start);
            let expansion = self.expansions[..before].last().filter(|last| span.end <= last.call.end)?;
            Some((expansion.definition, format!("`{}` is this macro", self.names.text(expansion.name))))
        });
    }
}

struct Preprocessor<'a, 'b> {
    arena: &'a Bump,
    source: &'a Source<'a>,
    options: &'a Options,
    log: &'b mut Log,
    lexer: Lexer<'a>,
    /// The lexer's text if it is all UTF-8, which spares checking each word; else empty.
    utf8: &'a str,
    /// Nothing but white space has been read on this line.
    at_line_start: bool,
    /// A token or a directive has been read, so it is too late for `#version`.
    has_begun: bool,
    groups: Vec<Group>,
    macros: FxHashMap<Name, &'a Macro<'a>>,
    /// Tokens to read before the lexer's, the next one last.
    pending: Vec<Token>,
    /// The macro of each [`Kind::MacroEnd`] in `pending`.
    active: Vec<&'a Macro<'a>>,
    /// What is left of `limits.macro_expansion`.
    budget: u32,
    nesting: u32,
    output: Preprocessed<'a>,
}

/// Expands a shader's directives and macros. The result is of use only if no error was logged.
pub(crate) fn preprocess<'a>(
    source: &'a Source<'a>,
    arena: &'a Bump,
    options: &'a Options,
    log: &mut Log,
) -> Preprocessed<'a> {
    // Enough that most shaders never grow a table.
    let (tokens, names) = (source.text().len() / 3, (source.text().len() / 12).min(896));
    let text = splice_lines(source.text(), arena);
    let mut lexer = Lexer::new(text);
    let version = directives::leading_version(&mut lexer);
    let mut preprocessor = Preprocessor {
        arena,
        source,
        options,
        log,
        lexer,
        utf8: str::from_utf8(text).unwrap_or_default(),
        at_line_start: true,
        has_begun: false,
        groups: Vec::new(),
        macros: FxHashMap::default(),
        pending: Vec::new(),
        active: Vec::new(),
        budget: options.limits.macro_expansion,
        nesting: 0,
        output: Preprocessed {
            source,
            arena,
            tokens: Vec::with_capacity(tokens),
            names: Names::new(version, names),
            version,
            extensions: Behaviors::default(),
            invariant_outputs: false,
            kept_directives: Vec::new(),
            expansions: Vec::new(),
        },
    };
    for (name, text) in &options.defines {
        preprocessor.define_from_options(name, text);
    }
    preprocessor.run();
    preprocessor.output
}

impl<'a> Preprocessor<'a, '_> {
    fn run(&mut self) {
        loop {
            let next = self.next_pending().or_else(|| {
                let token = self.pass_plain_tokens();
                self.admit(token)
            });
            let Some(mut token) = next else { continue };
            if let Kind::Word | Kind::Number = token.kind {
                if self
                    .macro_of(token)
                    .is_some_and(|definition| !token.frozen && self.expand(token, definition))
                {
                    continue;
                }
                token.kind = self.output.names.entry(token.name).kind;
            }
            match token.kind {
                Kind::End => break,
                Kind::SuffixedFloat | Kind::Unknown | Kind::Hash | Kind::Paste => {
                    if self.log.is_stopped() {
                        return;
                    }
                    self.report_misfit(token);
                    token.kind = Kind::Literal(BasicType::Float);
                }
                _ => {}
            }
            self.output.tokens.push(token);
        }
        self.report_open_groups();
        let limit = self.options.limits.tokens;
        if let Some(token) = self.output.tokens.get(limit as usize) {
            self.log.past_limit(token.span, "the shader has too many tokens", "tokens", limit);
        }
    }

    /// Moves tokens from the lexer to the output, up to the first that needs more than that.
    /// Nearly every token goes this way.
    #[inline(never)]
    fn pass_plain_tokens(&mut self) -> Token {
        let mut tokens = std::mem::take(&mut self.output.tokens);
        // How many tokens there were when the line began.
        let mut line_start = if self.at_line_start { tokens.len() } else { usize::MAX };
        let stopper = loop {
            let (kind, name) = match self.lexer.advance() {
                Some(Ok(kind @ (Kind::Word | Kind::Number))) => {
                    let name = self.name_of(kind, self.lexer.span(), self.lexer.key());
                    let entry = self.output.names.entry(name);
                    if entry.is_special {
                        break kind;
                    }
                    (entry.kind, name)
                }
                Some(Ok(Kind::Space)) => continue,
                Some(Ok(Kind::Newline)) => {
                    line_start = tokens.len();
                    continue;
                }
                Some(Ok(kind @ (Kind::UnclosedComment | Kind::Unknown | Kind::Hash | Kind::Paste))) => {
                    break kind;
                }
                Some(Ok(kind)) => (kind, Name::default()),
                Some(Err(())) => break Kind::Unknown,
                None => break Kind::End,
            };
            tokens.push(Token { name, ..Token::new(kind, self.lexer.span()) });
        };
        self.at_line_start = line_start == tokens.len();
        self.has_begun |= !tokens.is_empty();
        self.output.tokens = tokens;
        Token::new(stopper, self.lexer.span())
    }

    /// Reports a token that is no part of the language.
    #[cold]
    fn report_misfit(&mut self, token: Token) {
        let text = self.output.names.spelling(token).concat();
        let error = |message: String| Diagnostic::error(Code::Syntax, message).at(token.span);
        match token.kind {
            Kind::SuffixedFloat => {
                let digits = &text[..text.len() - 1];
                let point = if digits.contains(['.', 'e', 'E']) { "" } else { ".0" };
                let error = error(format!("`{text}` has a suffix, which GLSL ES 1.00 does not allow"));
                self.log.forgive(
                    self.options.leniency.float_suffix,
                    error.with_help(format!("write `{digits}{point}`")),
                );
            }
            Kind::Unknown if text.starts_with(char::is_control) => {
                let error =
                    error(format!("this is not text: it holds the byte 0x{:02X}", text.as_bytes()[0]));
                self.log.stop(error.with_optional_help(match text.as_str() {
                    "\0" => Some("if it is UTF-16, save it as UTF-8, or with a byte-order mark"),
                    "\x1B" => Some("it may have been copied from a terminal, with its colour codes"),
                    _ => None,
                }));
            }
            Kind::Unknown if text == NOT_UTF8 => {
                self.log.stop(error("these bytes are not text in UTF-8".to_owned()))
            }
            Kind::Unknown => {
                let code = text.chars().next().map_or(0, u32::from);
                self.log.report(error(format!("`{text}` (U+{code:04X}) is allowed only in comments")));
            }
            _ => {
                self.log.report(error(format!("stray `{text}`")).with_help("a directive must start its line"))
            }
        }
    }

    /// The next token, after expanding any macros that it starts.
    fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next();
            match self.macro_of(token) {
                Some(definition) if !token.frozen && self.expand(token, definition) => {}
                _ => return token,
            }
        }
    }

    fn macro_of(&self, token: Token) -> Option<&'a Macro<'a>> {
        if token.kind == Kind::Word { self.macros.get(&token.name).copied() } else { None }
    }

    /// The next token as it stands, after obeying any directives before it.
    fn next(&mut self) -> Token {
        let mut next = self.next_pending();
        loop {
            if let Some(token) = next {
                return token;
            }
            let token = self.lexer.token();
            next = self.admit(token);
        }
    }

    /// Names a token from the lexer, or deals with it if it is not one for a macro or the parser.
    fn admit(&mut self, token: Token) -> Option<Token> {
        match token.kind {
            Kind::Newline => self.at_line_start = true,
            Kind::Hash if self.at_line_start => self.directives(token),
            Kind::UnclosedComment => self.report_unclosed_comment(token),
            _ => {
                (self.at_line_start, self.has_begun) = (false, true);
                return Some(self.named(token, self.lexer.key()));
            }
        }
        None
    }

    fn next_pending(&mut self) -> Option<Token> {
        loop {
            let mut token = self.pending.pop()?;
            if token.kind != Kind::MacroEnd {
                token.frozen |= self.macro_of(token).is_some_and(|definition| definition.is_active.get());
                return Some(token);
            }
            self.active.pop().expect("each marker has its macro").is_active.set(false);
        }
    }

    fn report_unclosed_comment(&mut self, comment: Token) {
        let opening = Span { start: comment.span.start, end: comment.span.start + 2 };
        self.log.stop(Diagnostic::error(Code::Syntax, "this comment is never closed").at(opening));
    }

    /// Gives a token the name of its text, unless it is punctuation.
    fn named(&mut self, mut token: Token, key: Key<'a>) -> Token {
        if matches!(token.kind, Kind::Word | Kind::Number | Kind::Unknown) {
            token.name = self.name_of(token.kind, token.span, key);
        }
        token
    }

    #[inline(always)]
    fn name_of(&mut self, kind: Kind, span: Span, key: Key<'a>) -> Name {
        self.output
            .names
            .find(key)
            .unwrap_or_else(|slot| self.add_name(kind, span, key.bytes, key.head, slot))
    }

    #[inline(never)]
    fn add_name(&mut self, kind: Kind, span: Span, bytes: &'a [u8], head: u64, slot: usize) -> Name {
        let limit = self.options.limits.token_length;
        if bytes.len() > limit as usize && kind != Kind::Unknown {
            self.log.past_limit(
                span,
                &format!("this token has {} characters", bytes.len()),
                "token_length",
                limit,
            );
        }
        let text = self.utf8.get(span.range()).filter(|text| std::ptr::eq(text.as_bytes(), bytes));
        let Some(text) = text.or_else(|| str::from_utf8(bytes).ok()) else {
            return self.named(Token::new(kind, span), Key::of(NOT_UTF8.as_bytes())).name;
        };
        let name = self.output.names.add(head, slot, text, kind);
        if matches!(bytes, [b'G' | b'_', b'L' | b'_', ..]) {
            self.predefine(name, bytes);
        }
        name
    }

    /// Reads `tokens` with `read`, which sees them end in a [`Kind::End`] at `end`.
    fn reading<T>(&mut self, tokens: &[Token], end: Span, read: impl FnOnce(&mut Self) -> T) -> T {
        let floor = self.pending.len();
        self.pending.push(Token::new(Kind::End, end));
        self.pending.extend(tokens.iter().rev());
        let result = read(self);
        while self.pending.len() > floor {
            self.next_pending();
        }
        result
    }

    /// Runs something that recurses, unless it is already too deep.
    fn nested<T>(&mut self, span: Span, walk: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        /// Levels that any thread's stack has room for.
        const SHALLOW: u32 = 12;
        let limit = self.options.limits.preprocessor_nesting.min(1 << 16);
        if self.nesting >= limit {
            self.log.past_limit(
                span,
                "this is nested too deeply for the preprocessor",
                "preprocessor_nesting",
                limit,
            );
            return None;
        }
        self.nesting += 1;
        let result =
            if self.nesting == SHALLOW { stack::with_depth(limit, || walk(self)) } else { walk(self) };
        self.nesting -= 1;
        result
    }
}
