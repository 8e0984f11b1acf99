//! Directives and macros: from source text to the tokens that the parser reads.
//!
//! The main loop is here. The methods in the other files call one another, because a directive may expand
//! macros, and a macro's arguments may hold directives.

mod condition;
mod definition;
mod directives;
mod expansion;
mod extension;
mod files;
mod include;
mod levels;
mod misfit;
mod naming;
mod output;
mod pasted;
mod pragma;
mod reader;
mod semicolon;
mod splice;
mod state;
mod text;
mod version;

pub(crate) use output::Preprocessed;
pub(crate) use version::version_of;

use super::keywords::reserved_word;
use super::lexer::Lexer;
use super::names::Names;
use super::token::{Kind, Token};
use crate::diagnostic::{Log, SourceText};
use crate::language::{Behaviors, Dialect};
use crate::source::Supply;
use crate::{BasicType, Options};
use bumpalo::Bump;
use files::Files;
use levels::PendingLevels;
use rustc_hash::FxHashMap;
use splice::splice_lines;
use state::Preprocessor;

/// Expands a shader's directives and macros. The result is of use only if no error was logged.
pub(crate) fn preprocess<'a>(
    source: &'a SourceText<'a>,
    supply: Supply<'a>,
    arena: &'a Bump,
    options: &'a Options,
    log: &mut Log,
) -> Preprocessed<'a> {
    let text = splice_lines(source.text(), arena);
    let mut lexer = Lexer::new(text);
    let version = version::asked_for(&mut lexer, supply.preludes);
    let version = version.filter(|it| it.is_accepted(options)).unwrap_or_default();
    log.version = version;
    let mut preprocessor = Preprocessor {
        arena,
        source,
        options,
        log,
        supply,
        lexer,
        at_line_start: true,
        has_begun: false,
        groups: Vec::new(),
        macros: FxHashMap::default(),
        pending: Vec::new(),
        line: Vec::new(),
        active: Vec::new(),
        budget: options.limits.macro_expansion,
        nesting: 0,
        files: Files::default(),
        levels: PendingLevels::default(),
        output: Preprocessed {
            source,
            arena,
            // Enough for most shaders.
            tokens: Vec::with_capacity(text.len() / 3),
            names: Names::new(Dialect::new(version, options), options.limits.token_length, text, arena),
            version,
            extensions: Behaviors::default(),
            invariant_outputs: None,
            stage: None,
            final_semicolons: Vec::new(),
            kept_directives: Vec::new(),
        },
    };
    for (name, text) in &options.defines {
        preprocessor.define_from_options(name, text);
    }
    if !supply.preludes.is_empty() {
        preprocessor.start_preludes();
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
                Kind::End if self.files.open.is_empty() => break,
                Kind::End => {
                    self.leave_file();
                    continue;
                }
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
        self.check_token_count();
    }

    fn check_token_count(&mut self) {
        let limit = self.options.limits.tokens;
        if let Some(token) = self.output.tokens.get(limit as usize) {
            self.log.past_limit(token.span, "the shader has too many tokens", "tokens", limit);
        }
    }

    /// Moves tokens from the lexer to the output, up to the first that needs more than that.
    /// Nearly every token goes this way.
    fn pass_plain_tokens(&mut self) -> Token {
        let Preprocessed { names, tokens, .. } = &mut self.output;
        let first = tokens.len();
        let mut line_start = if self.at_line_start { first } else { usize::MAX };
        let stopper = self.lexer.pass_plain_tokens(names, tokens, &mut line_start);
        // If no token has been added since the line began, a `#` starts a directive.
        self.at_line_start = line_start == tokens.len();
        self.has_begun |= tokens.len() > first;
        stopper
    }
}
