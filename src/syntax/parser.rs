//! Runs the generated parser, explains its errors, and restarts it at the next statement.

use super::ast::Shader;
use super::builder::{Builder, Terminal, place_of};
use super::lexer::{Kind, Token};
use super::{Names, Preprocessed};
use crate::Limits;
use crate::diagnostic::{Code, Diagnostic, Log, Span};
use crate::stack::{self, Gauge};
use lalrpop_util::ParseError;

/// What `build.rs` has the generated code call in place of `vec!`.
macro_rules! expected {
    ($($terminal:literal.to_string(),)*) => {
        $crate::syntax::parser::owned(&[$($terminal),*])
    };
}

#[cold]
#[inline(never)]
fn owned(terminals: &[&str]) -> Vec<String> {
    terminals.iter().map(|&terminal| terminal.to_owned()).collect()
}

lalrpop_util::lalrpop_mod!(
    #[allow(unused_imports, reason = "LALRPOP repeats the imports in each module that it writes")]
    grammar,
    "/essl.rs"
);

/// Each recovery opens its blocks again, so none is tried inside more than this many.
const DEEPEST_RECOVERY: usize = 1_000;

/// The tree, unless there are syntax errors.
pub(crate) fn parse<'a>(input: &'a Preprocessed<'a>, limits: &Limits, log: &mut Log) -> Option<Shader<'a>> {
    // The parser recurses, to a depth that is known only afterwards. Should the caller's stack not
    // do, it starts again on one that has room for the limit.
    let attempt = |gauge| {
        let mut log = log.clone();
        parse_on(gauge, input, limits, &mut log).map(|shader| (shader, log))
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

/// The same, or the place at which the stack ran out.
fn parse_on<'a>(
    gauge: Gauge,
    input: &'a Preprocessed<'a>,
    limits: &Limits,
    log: &mut Log,
) -> Result<Option<Shader<'a>>, Span> {
    let mut builder = Builder::new(input, log, limits.nesting);
    let tokens = &input.tokens[..];
    // After an error: where to go on, and how many blocks are open there.
    let (mut start, mut open_blocks) = (0, 0);
    for _ in 0..=limits.diagnostics.saturating_mul(2) {
        let mut terminals = Terminals::new(&tokens[start..], open_blocks, gauge);
        let result = grammar::ShaderParser::new().parse(&mut builder, &mut terminals);
        let (at, expected) = match result {
            _ if terminals.has_overflowed => {
                return Err(terminals
                    .rest
                    .next()
                    .or(tokens.last())
                    .map_or(Span::default(), |token| token.span));
            }
            Ok(items) => {
                return Ok(
                    (!builder.log.has_errors()).then_some(Shader { items, depth: builder.deepest_item })
                );
            }
            Err(ParseError::UnrecognizedToken { token: (_, found, _), expected }) => {
                (place_of(found, tokens), expected)
            }
            Err(ParseError::UnrecognizedEof { expected, .. }) => (tokens.len(), expected),
            Err(_) => unreachable!("neither the tokens nor the actions can fail"),
        };
        // An `else` or a `}` may have lost its partner to the last recovery.
        let is_follow_on = start > 0
            && tokens.get(at).is_none_or(|token| match token.kind {
                Kind::Else => true,
                Kind::CloseBrace => at == start,
                _ => false,
            });
        if !is_follow_on {
            builder.log.report(explain(tokens, at, &expected, &input.names));
        }
        match next_statement(tokens, start, at, open_blocks) {
            Some(next) if !builder.log.is_stopped() && next.1 <= DEEPEST_RECOVERY => {
                (start, open_blocks) = next
            }
            _ => break,
        }
    }
    Ok(None)
}

/// What the parser reads. It ends early if the stack runs low.
struct Terminals<'a> {
    rest: std::slice::Iter<'a, Token>,
    /// Made-up tokens to give first, the next one last.
    opening: Vec<Terminal<'a>>,
    gauge: Gauge,
    has_overflowed: bool,
}

impl<'a> Terminals<'a> {
    /// For tokens that start inside this many blocks, of which the outermost is a function's.
    fn new(tokens: &'a [Token], blocks: usize, gauge: Gauge) -> Terminals<'a> {
        const fn made_up(kind: Kind) -> Token {
            Token::new(kind, Span { start: 0, end: 0 })
        }
        const BRACE: &Token = &made_up(Kind::OpenBrace);
        const HEAD: &[Token] = &[
            made_up(Kind::Type(None)),
            made_up(Kind::Identifier),
            made_up(Kind::OpenParenthesis),
            made_up(Kind::CloseParenthesis),
        ];
        let mut opening = vec![BRACE; blocks];
        if blocks > 0 {
            opening.extend(HEAD.iter().rev());
        }
        Terminals { rest: tokens.iter(), opening, gauge, has_overflowed: false }
    }

    #[cold]
    fn next_unusual(&mut self) -> Option<Terminal<'a>> {
        self.has_overflowed |= self.gauge.is_low();
        self.opening.pop().filter(|_| !self.has_overflowed)
    }
}

impl<'a> Iterator for Terminals<'a> {
    type Item = Terminal<'a>;

    #[inline]
    fn next(&mut self) -> Option<Terminal<'a>> {
        if self.gauge.is_low() || !self.opening.is_empty() {
            return self.next_unusual();
        }
        let token = self.rest.next()?;
        // The first of a run of qualifiers stands for them all.
        while let (Kind::Qualifier(_), [Token { kind: Kind::Qualifier(_), .. }, ..]) =
            (token.kind, self.rest.as_slice())
        {
            self.rest.next();
        }
        Some(token)
    }
}

/// Finds the first statement after the error at `at`, and the blocks that are open there, given those
/// open at `start`. A struct, a list in braces and the head of a `for` are skipped whole.
fn next_statement(tokens: &[Token], start: usize, at: usize, mut blocks: usize) -> Option<(usize, usize)> {
    let (mut lists, mut for_parentheses) = (0_usize, 0_usize);
    for place in start..tokens.len() {
        let before = |distance: usize| place.checked_sub(distance).map(|place| tokens[place].kind);
        let opens_list =
            lists > 0 || before(1) == Some(Kind::Equals) || [1, 2].map(before).contains(&Some(Kind::Struct));
        match tokens[place].kind {
            Kind::OpenParenthesis if for_parentheses > 0 || before(1) == Some(Kind::For) => {
                for_parentheses += 1
            }
            Kind::CloseParenthesis => for_parentheses = for_parentheses.saturating_sub(1),
            Kind::OpenBrace if opens_list => lists += 1,
            Kind::CloseBrace if lists > 0 => lists -= 1,
            kind @ (Kind::OpenBrace | Kind::CloseBrace) => {
                blocks = if kind == Kind::OpenBrace { blocks + 1 } else { blocks.saturating_sub(1) };
                for_parentheses = 0;
                if place >= at {
                    return Some((place + 1, blocks));
                }
            }
            Kind::Semicolon if place >= at && lists + for_parentheses == 0 => {
                return Some((place + 1, blocks));
            }
            _ => {}
        }
    }
    None
}

/// What would end the expression that the last of these tokens is in.
fn closer(before: &[Token]) -> &'static str {
    let (mut closed, mut colons, mut semicolons) = (0, 0, 0);
    for (place, token) in before.iter().enumerate().rev() {
        match token.kind {
            Kind::CloseParenthesis | Kind::CloseBracket => closed += 1,
            Kind::OpenParenthesis | Kind::OpenBracket if closed > 0 => closed -= 1,
            Kind::OpenParenthesis if semicolons < 2 && place > 0 && before[place - 1].kind == Kind::For => {
                break;
            }
            Kind::OpenParenthesis if semicolons == 0 || place > 0 && before[place - 1].kind == Kind::For => {
                return "`)`";
            }
            Kind::OpenBracket if semicolons == 0 => return "`]`",
            Kind::Colon if closed == 0 => colons += 1,
            Kind::Question if closed == 0 && colons > 0 => colons -= 1,
            Kind::Question if closed == 0 && semicolons == 0 => return "`:`",
            Kind::Semicolon if semicolons < 2 => semicolons += 1,
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => break,
            _ => {}
        }
    }
    "`;`"
}

/// The most telling of the terminals that could follow the tokens `before`. The parser's list is for
/// its state, which several contexts share.
fn summarize(expected: &[String], before: &[Token]) -> Option<&'static str> {
    let has = |terminal: &str| expected.iter().any(|each| each.trim_matches('"') == terminal);
    let braces = |kind| before.iter().filter(|token| token.kind == kind).count();
    if has("infix") {
        return Some(closer(before));
    } else if has("precision") && braces(Kind::OpenBrace) == braces(Kind::CloseBrace) {
        return Some("a declaration");
    }
    const SUMMARIES: &[(&[&str], &str)] = &[
        (&["if", "}"], "a statement or `}`"),
        (&["if"], "a statement"),
        (&["literal"], "an expression"),
        (&["type_keyword"], "a type"),
        (&[";", "{"], "`;` or `{`"),
        (&["name"], "a name"),
        (&[";"], "`;`"),
        (&[")"], "`)`"),
        (&["]"], "`]`"),
        (&[":"], "`:`"),
        (&["{"], "`{`"),
        (&["("], "`(`"),
        (&["="], "`=`"),
        (&["while"], "`while`"),
    ];
    SUMMARIES
        .iter()
        .find(|(terminals, _)| terminals.iter().all(|each| has(each)))
        .map(|&(_, summary)| summary)
}

fn explain(tokens: &[Token], at: usize, expected: &[String], names: &Names) -> Diagnostic {
    use Kind::*;
    let expected = summarize(expected, &tokens[..at]).unwrap_or("something else");
    let Some(&token) = tokens.get(at) else {
        let message = format!("expected {expected}, but the shader ends here");
        return Diagnostic::error(Code::Syntax, message).at(tokens[at - 1].span);
    };
    let found = names.describe(token);
    let (code, message) = match token.kind {
        Reserved => (Code::ReservedWord, format!("{found} is a reserved word")),
        Number => (Code::Syntax, format!("{found} is not a valid number")),
        _ => (Code::Syntax, format!("expected {expected}, found {found}")),
    };
    let error = Diagnostic::error(code, message).at(token.span);
    let [third, second, last] =
        [3, 2, 1].map(|distance| at.checked_sub(distance).map_or(End, |at| tokens[at].kind));
    let text_before = |distance: usize| names.text(tokens[at - distance].name);
    let help = match (third, second, last, token.kind) {
        (.., Reserved) => match names.text(token.name) {
            "switch" | "default" => "`switch` is GLSL ES 3.00; use `if` and `else`",
            "flat" => "`flat` is GLSL ES 3.00",
            "half" | "double" | "fixed" => "as a type, write `float` with a precision qualifier",
            _ => return error,
        },
        (.., Number) if names.text(token.name).ends_with(['u', 'U']) => "unsigned integers are GLSL ES 3.00",
        (.., Number) if names.text(token.name).bytes().all(|byte| byte.is_ascii_digit()) => {
            "a leading 0 makes an integer octal"
        }
        (.., Identifier, OpenParenthesis) if text_before(1) == "layout" => "`layout` is GLSL ES 3.00",
        (_, Type(_) | Identifier, Identifier, OpenParenthesis) => {
            "a function can be declared only at global scope; is a `}` missing before this?"
        }
        (.., Identifier, OpenParenthesis) => {
            "outside a function, this would declare one, which needs a return type"
        }
        (_, OpenParenthesis, Type(_), CloseParenthesis) => {
            "there are no casts; use a constructor, as in `float(x)`"
        }
        (.., Type(_), OpenBracket) => {
            "array types are GLSL ES 3.00; put the length after the variable's name"
        }
        (.., CloseBracket, OpenBracket) => "there are no arrays of arrays",
        (.., Equals, OpenBrace) => {
            "there are no initialiser lists; use a constructor, or assign each element"
        }
        (_, Qualifier(_), Identifier, OpenBrace) => "interface blocks are GLSL ES 3.00",
        (Struct, Identifier, OpenBrace, CloseBrace) => "a struct needs at least one member",
        _ if expected == "`;`" => {
            return error.with_label(tokens[at - 1].span, "it may be missing after this");
        }
        _ => return error,
    };
    error.with_help(help)
}
