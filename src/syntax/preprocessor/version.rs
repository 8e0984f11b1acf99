//! `#version`, which is obeyed before anything else is read, and checked in its turn.

use super::splice::splice_lines;
use super::state::Preprocessor;
use crate::diagnostic::{Code, Diagnostic, SourceFile, SourceText, Span};
use crate::language::Version;
use crate::syntax::lexer::Lexer;
use crate::syntax::token::Kind;
use bumpalo::Bump;

/// The version that a shader asks for, whether or not a profile accepts it.
pub(crate) fn version_of(source: &SourceText, preludes: &[SourceFile]) -> Version {
    asked_for(&mut Lexer::new(splice_lines(source.text(), &Bump::new())), preludes).unwrap_or_default()
}

/// The shader's [`leading_version`], or else the first that a prelude has.
pub(super) fn asked_for(shader: &mut Lexer, preludes: &[SourceFile]) -> Option<Version> {
    let of_prelude =
        |file: &SourceFile| leading_version(&mut Lexer::new(splice_lines(file.bytes(), &Bump::new())));
    leading_version(shader).or_else(|| preludes.iter().find_map(of_prelude))
}

/// The version that a shader starts by asking for. A word is classified once, by the version, when it is first
/// seen, so this must be known before any word is read, even those of the caller's macros.
///
/// It moves the lexer past blank lines and comments only. The directive itself is left to be read in its
/// turn, which reports whatever is wrong with it.
fn leading_version(lexer: &mut Lexer) -> Option<Version> {
    let mut ahead = lexer.clone();
    let mut first = ahead.token();
    while first.kind == Kind::Newline {
        *lexer = ahead.clone();
        first = ahead.token();
    }
    let mut line = std::iter::from_fn(|| {
        let token = ahead.token();
        (!matches!(token.kind, Kind::Newline | Kind::End)).then(|| ahead.text(token.span))
    });
    if first.kind != Kind::Hash || line.next() != Some(b"version") {
        return None;
    }
    Version::named(&line.collect::<Vec<_>>())
}

impl Preprocessor<'_, '_> {
    /// Checks a `#version` with these words. If it is right and comes first, [`leading_version`] has obeyed it.
    pub(super) fn check_version(&mut self, words: &[&[u8]], span: Span) {
        let error = |code, message: &str| Diagnostic::error(code, message).at(span);
        let (known, supported) = match self.options.version_300 {
            true => ("`#version 100` or `#version 300 es`", "GLSL ES 1.00 and 3.00 are"),
            false => ("`#version 100`", "GLSL ES 1.00 (`#version 100`) is"),
        };
        let is_known = |number| {
            Version::ALL
                .iter()
                .any(|version| version.words()[0] == number && version.is_accepted(self.options))
        };
        match (Version::named(words), words) {
            (None, [b"100", b"es"]) => {
                let error = error(Code::Preprocessor, "expected `#version 100`, with nothing after it");
                self.log.forgive_as_phones_do(self.options.leniency.version_100_es, error);
                self.check_version_place(Version::Es100, span);
            }
            (Some(version), _) if version.is_accepted(self.options) => {
                self.check_version_place(version, span)
            }
            (version, &[number, ref profile @ ..])
                if !is_known(number) && number.iter().all(u8::is_ascii_digit) =>
            {
                let language = if matches!(profile, [b"es"]) { "GLSL ES" } else { "GLSL" };
                let number = String::from_utf8_lossy(number);
                let message = format!("{language} version {number} is not supported: only {supported}");
                let help = match version {
                    Some(_) => Some("the `es3`, `webgl2` and `lenient3` profiles accept it"),
                    None if number == "300" => Some("GLSL ES 3.00 is `#version 300 es`"),
                    None if matches!(profile, [b"es"]) => None,
                    None if number.parse().is_ok_and(|number: u32| number < 130) => Some(
                        "the nearest is `#version 100`, where a fragment shader needs `precision mediump float;`",
                    ),
                    None => Some(
                        "the nearest is `#version 300 es`, where a fragment shader needs `precision mediump float;`",
                    ),
                };
                self.log.stop(error(Code::UnsupportedVersion, &message).with_optional_help(help));
            }
            _ => self.log.report(self.malformed(span, &format!("expected {known}, with nothing after it"))),
        }
    }

    fn check_version_place(&mut self, version: Version, span: Span) {
        let before = self.lexer.text(Span { start: self.lexer.whole().start, end: span.start });
        let rule = match version {
            Version::Es100 if self.has_begun => "`#version` must come before everything but comments",
            Version::Es300 if self.has_begun || before.iter().any(|byte| b"\r\n".contains(byte)) => {
                "`#version 300 es` must be on the first line, before even comments"
            }
            _ if version == self.output.version => return,
            _ => {
                let message = format!("this asks for {version}, but the shader is {}", self.output.version);
                let error = Diagnostic::error(Code::Preprocessor, message).at(span);
                return self.log.stop(error.with_help("a shader and its preludes must agree on `#version`"));
            }
        };
        let error = Diagnostic::error(Code::LateVersion, rule).at(span);
        // It is too late to change the version, so only the one in force can be forgiven.
        if version == self.output.version {
            self.log.forgive(self.options.leniency.late_version, error);
        } else {
            self.log.stop(error);
        }
    }
}
