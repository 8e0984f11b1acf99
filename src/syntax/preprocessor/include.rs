//! `#include`, and the rest of the two Google extensions that glslc gives it with.

use super::directives::Line;
use super::files::{File, MOST_BYTES};
use super::state::Preprocessor;
use crate::Include;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::lexer::Lexer;
use crate::syntax::token::Kind;

pub(super) const EXTENSIONS: [&[u8]; 2] =
    [b"GL_GOOGLE_include_directive", b"GL_GOOGLE_cpp_style_line_directive"];

pub(super) const HOW_TO_INCLUDE: &str = "GLSL ES has no includes; a caller can supply them, with `Source::with_includes` or `esslc_compile_with_includes`";

/// What is between the quotes or angle brackets that a text starts with, if only comments follow them. It is not
/// read as tokens, since a path may hold `//`.
fn file_name(text: &[u8]) -> Option<&[u8]> {
    let (close, rest) = match text {
        [b'"', rest @ ..] => (b'"', rest),
        [b'<', rest @ ..] => (b'>', rest),
        _ => return None,
    };
    let end = memchr::memchr3(close, b'\n', b'\r', rest).filter(|&end| rest[end] == close)?;
    (Lexer::new(&rest[end + 1..]).token().kind == Kind::End).then_some(&rest[..end])
}

impl<'a> Preprocessor<'a, '_> {
    /// Whether this names an extension that the shader has because it has includes.
    pub(super) fn is_include_extension(&self, name: &[u8]) -> bool {
        self.supply.resolver.is_some() && EXTENSIONS.contains(&name)
    }

    /// Takes the name off `#line 12 "sky.glsl"`. Messages name the file that is stored, as after any `#line`.
    pub(super) fn drop_file_name(&self, line: &mut Line) {
        if self.supply.resolver.is_some()
            && let Some(quote) = line.tokens.iter().position(|token| self.lexer.text(token.span) == b"\"")
            && file_name(self.lexer.text(Span { start: line.tokens[quote].span.start, end: line.end }))
                .is_some()
        {
            line.tokens = &mut std::mem::take(&mut line.tokens)[..quote];
        }
    }

    pub(super) fn include(&mut self, line: Line) {
        let Some((file, span)) = self.resolve(&line) else { return };
        if self.files.read_once.contains(file.name) {
            return;
        }
        self.files.includes += 1;
        self.files.included_bytes += file.text.len();
        let (limits, files) = (&self.options.limits, &self.files);
        let is_in_prelude = files.open.first().is_some_and(|outermost| outermost.included_at.is_none());
        let depth = files.open.len() + usize::from(!is_in_prelude);
        let spending = [
            (depth, limits.include_depth, "include_depth", "includes are nested too deeply"),
            (files.includes, limits.includes.min(1 << 24), "includes", "the shader has too many includes"),
            (
                files.included_bytes,
                limits.included_bytes.min(MOST_BYTES),
                "included_bytes",
                "the shader includes too much text",
            ),
            (
                self.output.tokens.len() + files.directive_tokens,
                limits.tokens,
                "tokens",
                "the shader has too many tokens",
            ),
        ];
        match spending.into_iter().find(|&(spent, limit, ..)| spent > limit as usize) {
            None => self.enter_file(file, Some(span)),
            Some((_, limit, name, what)) => match self.cycle_through(file) {
                Some(error) => self.log.stop(error),
                None => self.log.past_limit(span, what, name, limit),
            },
        }
    }

    /// The file that an `#include` names, and the directive's span.
    fn resolve(&mut self, line: &Line) -> Option<(File<'a>, Span)> {
        let error = |span, message: &str| Diagnostic::error(Code::Preprocessor, message).at(span);
        let Some(resolver) = self.supply.resolver else {
            self.log.report(error(line.head, "there is no directive `#include`").with_help(HOW_TO_INCLUDE));
            return None;
        };
        let start = line.tokens.first().map_or(line.end, |token| token.span.start);
        let text = self.lexer.text(Span { start, end: line.end });
        let Some(name) = file_name(text).filter(|name| !name.is_empty()) else {
            let message = "expected `#include \"FILE\"` or `#include <FILE>`, with nothing after it";
            self.log.stop(self.malformed(line.span(), message));
            return None;
        };
        let span = Span { start: line.head.start, end: start + name.len() as u32 + 2 };
        let Ok(name) = str::from_utf8(name) else {
            self.log.stop(error(span, "this file's name is not text in UTF-8"));
            return None;
        };
        let include = Include { name, is_angled: text[0] == b'<', from: self.file_name() };
        let key = (include.from, name, include.is_angled);
        if let Some(&file) = self.files.resolved.get(&key) {
            return Some((file, span));
        }
        let found = resolver(&include);
        let found =
            found.map_err(|why| self.log.stop(error(span, &format!("cannot include `{name}`: {why}"))));
        let file = self.load(&found.ok()?, span)?;
        self.files.resolved.insert(key, file);
        Some((file, span))
    }

    /// The error to give in place of a limit's, if a file is about to be opened inside itself for the second time.
    /// Until a limit is reached, a guard or a counting macro may yet end the cycle.
    fn cycle_through(&self, file: File) -> Option<Diagnostic> {
        let open = self.files.open.iter().map(|open| (open.name, open.included_at));
        let chain: Vec<_> = [(self.supply.name, None)].into_iter().chain(open).collect();
        chain.iter().filter(|(name, _)| *name == file.name).nth(1)?;
        // The cycle is shown from where it was first closed, by the outermost file that takes part in it.
        let last_round = &chain[chain.iter().rposition(|(name, _)| *name == file.name)?..];
        let first = chain.iter().position(|(name, _)| last_round.iter().any(|(other, _)| other == name))?;
        let length = 1 + chain[first + 1..].iter().position(|(name, _)| *name == chain[first].0)?;
        let others: Vec<_> =
            chain[first + 1..first + length].iter().map(|(name, _)| format!("`{name}`")).collect();
        let through =
            if others.is_empty() { String::new() } else { format!(", through {}", others.join(" and ")) };
        let error =
            Diagnostic::error(Code::Preprocessor, format!("`{}` includes itself{through}", chain[first].0));
        Some(
            error
                .at(chain[first + length].1?)
                .with_help("start it with `#pragma once`, or put an `#ifndef` guard around all of it"),
        )
    }
}
