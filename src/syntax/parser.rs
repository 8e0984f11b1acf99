//! Runs the generated parser, explains its errors, and restarts it at the next statement.

use super::ast::Shader;
use super::builder::{Builder, Terminal};
use super::lexer::{Kind, Token};
use super::{Names, Preprocessed};
use crate::Limits;
use crate::diagnostic::{Code, Diagnostic, Log};
use lalrpop_util::ParseError;

lalrpop_util::lalrpop_mod!(
    #[allow(unused_imports, reason = "LALRPOP repeats the imports in each module that it writes")]
    grammar,
    "/essl.rs"
);

/// The tree, unless there are syntax errors.
pub(crate) fn parse<'a>(input: &'a Preprocessed<'a>, limits: &Limits, log: &mut Log) -> Option<Shader<'a>> {
    let mut builder = Builder::new(input, log, limits.nesting);
    let (parser, tokens) = (grammar::ShaderParser::new(), &input.tokens[..]);
    // After an error: where to go on, and how many blocks are open there.
    let (mut start, mut open_blocks) = (0, 0);
    while !builder.log.is_stopped() {
        let terminals = terminals(tokens, start);
        let result = match open_blocks {
            0 => parser.parse(&mut builder, terminals),
            _ => parser.parse(&mut builder, opening(open_blocks).chain(terminals)),
        };
        let (at, expected) = match result {
            Ok(items) => {
                return (!builder.log.has_errors()).then_some(Shader { items, depth: builder.deepest_item });
            }
            Err(ParseError::UnrecognizedToken { token: (_, found, _), expected }) => {
                (found.place as usize, expected)
            }
            Err(ParseError::UnrecognizedEof { expected, .. }) => (tokens.len(), expected),
            Err(_) => unreachable!("neither the tokens nor the actions can fail"),
        };
        // An `else` or a `}` may have lost its partner to the last recovery.
        let is_follow_on = start > 0
            && tokens.get(at).is_none_or(|token| match token.kind {
                Kind::Else => true,
                Kind::CloseBrace => !expected.iter().any(|terminal| terminal == "\";\""),
                _ => false,
            });
        if !is_follow_on {
            builder.log.report(explain(tokens, at, &expected, &input.names));
        }
        (start, open_blocks) = next_statement(tokens, start, at, open_blocks)?;
    }
    None
}

/// The tokens from `place` on. The first of a run of qualifiers stands for them all.
fn terminals(tokens: &[Token], mut place: usize) -> impl Iterator<Item = Terminal> {
    std::iter::from_fn(move || {
        let terminal = Terminal { kind: tokens.get(place)?.kind, place: place as u32 };
        place += 1;
        if matches!(terminal.kind, Kind::Qualifier(_)) {
            place +=
                tokens[place..].iter().take_while(|token| matches!(token.kind, Kind::Qualifier(_))).count();
        }
        Some(terminal)
    })
}

/// Made-up tokens that put the parser inside a function, and that many blocks.
fn opening(blocks: usize) -> impl Iterator<Item = Terminal> {
    let head = [Kind::Type(None), Kind::Identifier, Kind::OpenParenthesis, Kind::CloseParenthesis];
    head.into_iter()
        .chain(std::iter::repeat_n(Kind::OpenBrace, blocks))
        .map(|kind| Terminal { kind, place: 0 })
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

/// The most telling of the terminals that could have come next.
fn summarize(expected: &[String]) -> Option<&'static str> {
    let has = |terminal: &str| expected.iter().any(|each| each.trim_matches('"') == terminal);
    const SUMMARIES: &[(&[&str], &str)] = &[
        (&["if", "}"], "a statement or `}`"),
        (&["if"], "a statement"),
        (&["literal"], "an expression"),
        (&["precision"], "a declaration"),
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
    let expected = summarize(expected).unwrap_or("something else");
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
