//! Directives and macros: from source text to the tokens that the parser reads.
//!
//! The main loop is here. The methods in the other files call one another, because a directive may expand
//! macros, and a macro's arguments may hold directives.

mod condition;
mod definition;
mod directives;
mod expansion;
mod naming;
mod output;
mod reader;
mod splice;
mod state;
mod text;
mod version;

pub(crate) use output::Preprocessed;
pub(crate) use version::version_of;

use super::keywords::reserved_word;
use super::lexer::Lexer;
use super::names::Names;
use super::token::{Kind, Name, Token};
use crate::diagnostic::{Code, Diagnostic, Log, SourceText};
use crate::language::{Behaviors, Dialect, Version};
use crate::{BasicType, Options};
use bumpalo::Bump;
use naming::NOT_UTF8;
use rustc_hash::FxHashMap;
use splice::splice_lines;
use state::Preprocessor;

/// Expands a shader's directives and macros. The result is of use only if no error was logged.
pub(crate) fn preprocess<'a>(
    source: &'a SourceText<'a>,
    arena: &'a Bump,
    options: &'a Options,
    log: &mut Log,
) -> Preprocessed<'a> {
    // These estimates are large enough that most shaders never grow a table.
    let (tokens, names) = (source.text().len() / 3, (source.text().len() / 12).min(896));
    let text = splice_lines(source.text(), arena);
    let mut lexer = Lexer::new(text);
    let version =
        version::leading_version(&mut lexer).filter(|it| it.is_accepted(options)).unwrap_or_default();
    log.version = version;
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
            names: Names::new(Dialect::new(version, options), names),
            version,
            extensions: Behaviors::default(),
            invariant_outputs: None,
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

impl Preprocessor<'_, '_> {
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
                Kind::Reserved if self.options.leniency.reserved_word_names => {
                    self.log.report(
                        reserved_word(self.output.names.text(token.name)).at(token.span).into_warning(),
                    );
                    self.output.names.free(token.name);
                    token.kind = Kind::Identifier;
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
        // How many tokens there were when the line began. If none has been added since, a `#` starts a
        // directive.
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
                let error = error(match self.output.version {
                    Version::Es100 => format!("`{text}` has a suffix, which GLSL ES 1.00 does not allow"),
                    Version::Es300 => format!("`{text}` has a float's suffix, but no point or exponent"),
                });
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
}
