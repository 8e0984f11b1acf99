//! Turns a syntax error into a message.
//!
//! The parser says only which terminals its state could take. What would help the reader is guessed here from
//! the tokens before the error, so a new construct in the grammar may need a new case in [`closer`].

use crate::diagnostic::{Code, Diagnostic};
use crate::language::Version;
use crate::syntax::keywords::reserved_word;
use crate::syntax::names::Names;
use crate::syntax::numbers::typed_integer;
use crate::syntax::token::{Kind, Operator, Token};

/// The error for the token with index `at`, or for the end of the shader if there is none there.
/// `expected` is the parser's list of the terminals that it could have taken.
pub(super) fn explain(tokens: &[Token], at: usize, expected: &[&str], names: &Names) -> Diagnostic {
    use Kind::*;
    let is_after_operand = expected.iter().any(|terminal| terminal.trim_matches('"') == "infix");
    let expected = summarize(expected, &tokens[..at]).unwrap_or("something else");
    let Some(&token) = tokens.get(at) else {
        let message = format!("expected {expected}, but the shader ends here");
        return Diagnostic::error(Code::Syntax, message).at(tokens[at - 1].span);
    };
    let version = names.dialect.version;
    let found = names.describe(token);
    let (code, message) = match token.kind {
        Reserved => return explain_reserved(tokens, at, names),
        Number if typed_integer(names.text(token.name), version).is_some() => {
            (Code::Syntax, format!("{found} does not fit in 32 bits"))
        }
        Number => (Code::Syntax, format!("{found} is not a valid number")),
        _ => (Code::Syntax, format!("expected {expected}, found {found}")),
    };
    let error = Diagnostic::error(code, message).at(token.span);
    let [third, second, last] =
        [3, 2, 1].map(|distance| at.checked_sub(distance).map_or(End, |at| tokens[at].kind));
    let text_before = |distance: usize| names.text(tokens[at - distance].name);
    let help = match (third, second, last, token.kind) {
        (.., Number) if typed_integer(names.text(token.name), version).is_some() => return error,
        (.., Number) if typed_integer(names.text(token.name), Version::Es300).is_some() => {
            "unsigned integers are GLSL ES 3.00; leave the `u` out"
        }
        (.., Number) if names.text(token.name).bytes().all(|byte| byte.is_ascii_digit()) => {
            "a leading 0 makes an integer octal"
        }
        (.., Identifier, OpenParenthesis) if text_before(1) == "layout" => {
            "`layout` is GLSL ES 3.00; give an attribute its location with `glBindAttribLocation`"
        }
        (.., Identifier, Qualifier(_)) if matches!(text_before(1), "centroid" | "smooth") => {
            "that qualifier is GLSL ES 3.00; leave it out"
        }
        (_, Type(_) | Identifier, Identifier, OpenParenthesis) => {
            "a function can be declared only at global scope; is a `}` missing before this?"
        }
        (.., Identifier, OpenParenthesis) => {
            "outside a function, this would declare one, which needs a return type"
        }
        (_, OpenParenthesis, Type(_), CloseParenthesis) => {
            "there are no casts; use a constructor, as in `float(x)`"
        }
        (.., Infix(Operator::Times), Infix(Operator::Times)) => "there is no `**`; use `pow(x, y)`",
        (.., Identifier) if is_after_operand && names.text(token.name) == "and" => "write `&&`",
        (.., Identifier) if is_after_operand && names.text(token.name) == "or" => "write `||`",
        (.., Identifier, Identifier) if text_before(1) == "not" => "write `!` for `not`",
        (_, End | Semicolon | CloseBrace, Identifier, Equals | Compound(_) | Step(_) | Dot)
            if !is_in_braces(&tokens[..at]) =>
        {
            "a statement must be inside a function; outside one, a variable gets its value where it is declared"
        }
        (.., CloseBracket, OpenBracket) => "there are no arrays of arrays",
        (.., Equals, OpenBrace) if version >= Version::Es300 => {
            "there are no initialiser lists; use a constructor, as in `float[](1.0, 2.0)`"
        }
        (.., Equals, OpenBrace) => {
            "there are no initialiser lists; use a constructor, or assign each element"
        }
        (_, Qualifier(_), Identifier, OpenBrace) => "a block can be declared only at global scope",
        (Qualifier(_), Identifier, OpenBrace, CloseBrace) => "a block needs at least one member",
        (Struct, Identifier, OpenBrace, CloseBrace) => "a struct needs at least one member",
        (.., CloseBrace, Type(_) | Qualifier(_) | Layout | Struct | Precision) if expected == "a name" => {
            return error.with_label(tokens[at - 1].span, "a `;` may be missing after this");
        }
        _ if expected == "`;`" => {
            return error.with_label(tokens[at - 1].span, "it may be missing after this");
        }
        _ => return error,
    };
    error.with_help(help)
}

fn is_in_braces(before: &[Token]) -> bool {
    let count = |kind| before.iter().filter(|token| token.kind == kind).count();
    count(Kind::OpenBrace) != count(Kind::CloseBrace)
}

/// A reserved word that a name or a keyword follows is meant as a type or a qualifier, and no profile forgives that.
fn explain_reserved(tokens: &[Token], at: usize, names: &Names) -> Diagnostic {
    use Kind::*;
    let error = reserved_word(names.text(tokens[at].name)).at(tokens[at].span);
    let follows_type = at > 0 && matches!(tokens[at - 1].kind, Type(_) | Identifier | Struct);
    match tokens.get(at + 1).map(|next| next.kind) {
        Some(Identifier | Type(_) | Qualifier(_)) => error,
        Some(OpenParenthesis | Colon) if !follows_type => error,
        _ => error.with_remedy("the `lenient3` profile accepts it as a name"),
    }
}

/// Whether the error at this token is at a `case` or `default`, in a version whose `switch` is only reserved.
pub(super) fn is_at_foreign_label(tokens: &[Token], at: usize, names: &Names) -> bool {
    let is = |at: usize, kind, word| {
        tokens.get(at).is_some_and(|token| token.kind == kind && names.text(token.name) == word)
    };
    is(at, Kind::Reserved, "default")
        || (1..=2).any(|back| is(at.wrapping_sub(back), Kind::Identifier, "case"))
}

/// Says in a few words what should have followed the tokens `before`. The parser's own list is too long and
/// too wide to print, because one of its states serves several contexts.
fn summarize(expected: &[&str], before: &[Token]) -> Option<&'static str> {
    let has = |terminal: &str| expected.iter().any(|each| each.trim_matches('"') == terminal);
    // If an operator could follow, an expression is complete, and what is missing is its end.
    if has("infix") {
        return Some(closer(before));
    } else if has("precision") && !is_in_braces(before) {
        return Some("a declaration");
    }
    /// The first row whose terminals are all expected is taken.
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

/// The token that would end the expression that the last of these tokens is in. It looks backwards for an
/// unclosed `(`, `[`, `?` or `case`.
fn closer(before: &[Token]) -> &'static str {
    // The brackets and `:`s that were passed and whose partners are still to come, and the `;`s passed. Up
    // to two `;`s may be those in the head of a `for`, whose third part ends in `)`.
    let (mut closed, mut colons, mut semicolons) = (0, 0, 0);
    for (index, token) in before.iter().enumerate().rev() {
        match token.kind {
            Kind::CloseParenthesis | Kind::CloseBracket => closed += 1,
            Kind::OpenParenthesis | Kind::OpenBracket if closed > 0 => closed -= 1,
            Kind::OpenParenthesis if semicolons < 2 && index > 0 && before[index - 1].kind == Kind::For => {
                break;
            }
            Kind::OpenParenthesis if semicolons == 0 || index > 0 && before[index - 1].kind == Kind::For => {
                return "`)`";
            }
            Kind::OpenBracket if semicolons == 0 => return "`]`",
            Kind::Colon if closed == 0 => colons += 1,
            Kind::Question if closed == 0 && colons > 0 => colons -= 1,
            Kind::Question if closed == 0 && semicolons == 0 => return "`:`",
            Kind::Case if colons + semicolons == 0 => return "`:`",
            Kind::Semicolon if semicolons < 2 => semicolons += 1,
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => break,
            _ => {}
        }
    }
    "`;`"
}
