//! Drives the generated parser: gives it a stack that is deep enough, and runs it again after each error.

mod explain;
mod generated;
mod recovery;
mod terminals;

use super::ast::Shader;
use super::builder::Builder;
use super::preprocessor::Preprocessed;
use super::token::Token;
use crate::Limits;
use crate::diagnostic::{Log, Span};
use crate::stack::{self, Gauge};
use explain::{explain, is_at_foreign_label};
use generated::ShaderParser;
use lalrpop_util::ParseError;
use recovery::Restart;
use terminals::Terminals;

/// The syntax tree, unless there are syntax errors.
pub(crate) fn parse<'a>(input: &'a Preprocessed<'a>, limits: &Limits, log: &mut Log) -> Option<Shader<'a>> {
    // The parser recurses, to a depth that is known only afterwards. So it first tries on the caller's stack,
    // and if that runs low, starts again on one that has room for the limit. Each attempt has its own copy
    // of the log, so that nothing is reported twice.
    let attempt = |gauge| {
        let mut log = log.clone();
        parse_within(gauge, input, limits, &mut log).map(|shader| (shader, log))
    };
    let depth = limits.nesting.min(input.tokens.len() as u32);
    match stack::gauged(0, attempt).or_else(|_| stack::gauged(depth.max(stack::SHALLOW + 1), attempt)) {
        Ok((shader, with_errors)) => {
            *log = with_errors;
            shader
        }
        Err(span) => {
            log.past_limit(
                span,
                "statements and expressions are nested too deeply",
                "nesting",
                limits.nesting,
            );
            None
        }
    }
}

/// Does the work of [`parse`] in the room that a gauge measures. The error is where that room ran out.
fn parse_within<'a>(
    gauge: Gauge,
    input: &'a Preprocessed<'a>,
    limits: &Limits,
    log: &mut Log,
) -> Result<Option<Shader<'a>>, Span> {
    let mut builder = Builder::new(input, log, limits.nesting);
    let tokens = &input.tokens[..];
    let mut start = Restart::BEGINNING;
    // Not every error is reported, so the log's own limit would not bound the number of runs.
    for _ in 0..=limits.diagnostics.saturating_mul(2) {
        let mut terminals = Terminals::new(tokens, start, gauge);
        let result = ShaderParser::new().parse(&mut builder, &mut terminals);
        if let Some(span) = terminals.overflow(tokens) {
            return Err(span);
        }
        let (error, expected) = match result {
            Ok(_) if builder.log.has_errors() => break,
            Ok(items) => return Ok(Some(Shader { items, depth: builder.deepest_item })),
            Err(ParseError::UnrecognizedToken { token: (_, found, _), expected }) => {
                (index_of(found, tokens), expected)
            }
            Err(ParseError::UnrecognizedEof { expected, .. }) => (tokens.len(), expected),
            Err(_) => unreachable!("neither the tokens nor the actions can fail"),
        };
        // Such a `switch` has been reported already, and its labels add nothing.
        let is_repeat = start.token > 0 && is_at_foreign_label(tokens, error, &input.names);
        if !is_repeat && !start.may_have_caused(tokens, error) {
            builder.log.report(explain(tokens, error, &expected, &input.names));
        }
        match start.after(tokens, error) {
            Some(next) if !builder.log.is_stopped() => start = next,
            _ => break,
        }
    }
    Ok(None)
}

/// The index of a token in the slice that it is borrowed from. The parser passes tokens by reference and
/// keeps no positions, so this is worked out from the address.
fn index_of(token: &Token, tokens: &[Token]) -> usize {
    (std::ptr::from_ref(token).addr() - tokens.as_ptr().addr()) / size_of::<Token>()
}
