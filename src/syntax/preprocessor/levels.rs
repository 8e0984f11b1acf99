//! `#pragma esslc allow(C0012)`, which sets the level of some warnings for the next line.

use super::directives::Line;
use super::output::Kept;
use super::state::Preprocessor;
use crate::WarningLevel;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::token::{Kind, Token};

/// What a run of such pragmas has said, until the last of them finds the line that they are for.
#[derive(Default)]
pub(super) struct PendingLevels {
    pragmas: usize,
    /// Each with where its code is written.
    codes: Vec<(Span, WarningLevel)>,
}

/// Whether the tokens are words with commas between, in parentheses.
fn is_list(tokens: &[Token]) -> bool {
    let [Token { kind: Kind::OpenParenthesis, .. }, inner @ .., Token { kind: Kind::CloseParenthesis, .. }] =
        tokens
    else {
        return false;
    };
    let expected = [Kind::Word, Kind::Comma].into_iter().cycle();
    inner.len() % 2 == 1 && inner.iter().zip(expected).all(|(token, kind)| token.kind == kind)
}

impl Preprocessor<'_, '_> {
    #[cold]
    pub(super) fn level_pragma(&mut self, line: &Line) {
        let warning = |span, message: &str| Diagnostic::warning(Code::Preprocessor, message).at(span);
        let level = match self.words(line)[1..] {
            [b"allow", ..] => Some(WarningLevel::Allow),
            [b"warn", ..] => Some(WarningLevel::Warn),
            [b"deny", ..] => Some(WarningLevel::Deny),
            _ => None,
        };
        if let Some(level) = level.filter(|_| is_list(&line.tokens[2..])) {
            self.levels.codes.extend(line.tokens[3..].iter().step_by(2).map(|code| (code.span, level)));
        } else {
            let message = "expected `allow`, `warn` or `deny`, and codes in parentheses";
            self.log.report(warning(line.span(), message).with_help("write `#pragma esslc allow(C0012)`"));
        }
        self.levels.pragmas += 1;
        self.keep(line, Kept::Pragma);

        let next = self.next_line();
        let starts_with = |words: &[&[u8]]| {
            next.iter().map(|token| self.lexer.text(token.span)).take(words.len()).eq(words.iter().copied())
        };
        if starts_with(&[b"#", b"pragma", b"esslc"]) {
            return;
        }
        let is_directive = starts_with(&[b"#"]);
        let PendingLevels { pragmas, codes } = std::mem::take(&mut self.levels);
        if is_directive || next.is_empty() {
            // In preprocessed text they would come before some other line.
            self.output.kept_directives.truncate(self.output.kept_directives.len() - pragmas);
        }
        let Some(region) = next.iter().map(|token| token.span).reduce(Span::to) else {
            return self
                .log
                .report(warning(line.span(), "this pragma is for the next line, and there is none"));
        };
        for (code, level) in codes {
            if let Err(unknown) =
                self.log.set_level(&String::from_utf8_lossy(self.lexer.text(code)), level, region)
            {
                self.log.report(warning(code, &unknown.to_string()));
            }
        }
    }

    /// The tokens of the next line of this file that has any. It is left to be read.
    fn next_line(&self) -> Vec<Token> {
        let mut ahead = self.lexer.clone();
        let tokens = std::iter::repeat_with(|| ahead.token()).skip_while(|token| token.kind == Kind::Newline);
        tokens.take_while(|token| !matches!(token.kind, Kind::Newline | Kind::End)).collect()
    }
}
