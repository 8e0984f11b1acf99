//! Drives the generated parser: gives it a stack that is deep enough, and runs it again after each error.

mod explain;
mod generated;
mod recovery;
mod terminals;

use super::ast::{Item, ItemKind, Shader};
use super::builder::Builder;
use super::preprocessor::Preprocessed;
use super::token::Token;
use crate::diagnostic::{Log, Span};
use crate::stack::{self, Gauge};
use crate::{Limits, Options};
use explain::{explain, is_at_foreign_label};
use generated::{ParseError, ShaderParser};
use recovery::Restart;
use terminals::Terminals;

/// The syntax tree, unless there are syntax errors.
pub(crate) fn parse<'a>(input: &'a Preprocessed<'a>, options: &Options, log: &mut Log) -> Option<Shader<'a>> {
    let parsed = parse_tokens(&input.tokens, input, &options.limits, log);
    let shader;
    (shader, *log) = match input.has_final_semicolons() {
        true => blame_semicolons(parsed, input, options, log),
        false => parsed,
    };
    shader
}

/// A tree unless there were errors, and a copy of the log with what the parser reported.
type Parsed<'a> = (Option<Shader<'a>>, Log);

/// If the shader has fewer faults without the `;`s that its macros end with, each such definition is reported in
/// place of its uses.
#[cold]
fn blame_semicolons<'a>(
    mut parsed: Parsed<'a>,
    input: &'a Preprocessed<'a>,
    options: &Options,
    log: &Log,
) -> Parsed<'a> {
    let faults = |(shader, log): &Parsed| {
        let is_stray =
            |item: &&Item| matches!(item.kind, ItemKind::Semicolon(_)) && !options.leniency.stray_semicolon;
        log.error_count() as usize
            + shader.iter().flat_map(|shader| shader.items.iter()).filter(is_stray).count()
    };
    if faults(&parsed) > 0 {
        let (tokens, causes) = input.without_final_semicolons();
        let mut mended = parse_tokens(tokens, input, &options.limits, log);
        if faults(&mended) < faults(&parsed) {
            causes.into_iter().for_each(|cause| mended.1.report(cause));
            return (None, mended.1);
        }
    }
    input.lost_terms().into_iter().for_each(|warning| parsed.1.report(warning));
    parsed
}

fn parse_tokens<'a>(
    tokens: &'a [Token],
    input: &'a Preprocessed<'a>,
    limits: &Limits,
    log: &Log,
) -> Parsed<'a> {
    // The parser recurses, to a depth that is known only afterwards. So it first tries on the caller's stack,
    // and if that runs low, starts again on one that has room for the limit. Each attempt has its own copy
    // of the log, so that nothing is reported twice.
    let attempt = |gauge| {
        let mut log = log.clone();
        parse_within(gauge, tokens, input, limits, &mut log).map(|shader| (shader, log))
    };
    let depth = limits.nesting.min(tokens.len() as u32);
    let parsed = stack::gauged(0, attempt).or_else(|_| stack::gauged(depth.max(stack::SHALLOW + 1), attempt));
    parsed.unwrap_or_else(|span| {
        let mut log = log.clone();
        log.past_limit(span, "statements and expressions are nested too deeply", "nesting", limits.nesting);
        (None, log)
    })
}

/// Does the work of [`parse_tokens`] in the room that a gauge measures. The error is where that room ran out.
fn parse_within<'a>(
    gauge: Gauge,
    tokens: &'a [Token],
    input: &'a Preprocessed<'a>,
    limits: &Limits,
    log: &mut Log,
) -> Result<Option<Shader<'a>>, Span> {
    let mut builder = Builder::new(input, log, limits.nesting);
    let mut start = Restart::BEGINNING;
    // Not every error is reported, so the log's own limit would not bound the number of runs.
    for _ in 0..=limits.diagnostics.saturating_mul(2) {
        let mut terminals = Terminals::new(start.opening(input.arena), &tokens[start.token..], gauge);
        let result = ShaderParser::new().parse(&mut builder, &mut terminals);
        if let Some(span) = terminals.overflow(tokens) {
            return Err(span);
        }
        let error = match result {
            Ok(_) if builder.log.has_errors() => break,
            Ok(items) => return Ok(Some(Shader { items, depth: builder.deepest_item })),
            Err(ParseError::UnrecognizedToken { token: (_, found, _), .. }) => index_of(found, tokens),
            Err(ParseError::UnrecognizedEof { .. }) => tokens.len(),
            Err(_) => unreachable!("neither the tokens nor the actions can fail"),
        };
        // Such a `switch` has been reported already, and its labels add nothing.
        let is_repeat = start.token > 0 && is_at_foreign_label(tokens, error, &input.names);
        if !is_repeat && !start.may_have_caused(tokens, error) {
            builder.log.report(explain(tokens, error, builder.expected, &input.names));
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
