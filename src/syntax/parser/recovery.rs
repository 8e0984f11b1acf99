//! Going on after a syntax error.
//!
//! LALRPOP's recursive ascent has no recovery of its own. So the parser is run again from the next statement,
//! after made-up tokens that put it inside as many blocks as are open there. The tree of such a run is thrown
//! away; only its errors are wanted.
//!
//! The next statement is found by counting braces, not by the grammar. A new construct whose braces are not
//! a block needs a case in [`next_statement`].

use crate::diagnostic::Span;
use crate::syntax::token::{Kind, Token};
use bumpalo::Bump;

/// Each restart opens its blocks again, so none is tried inside more than this many.
const MOST_OPEN_BLOCKS: usize = 1_000;

/// Where a run of the parser starts.
#[derive(Clone, Copy)]
pub(super) struct Restart {
    /// The index of its first token.
    pub token: usize,
    /// How many blocks are open there, of which the outermost is a function's body.
    open_blocks: usize,
}

impl Restart {
    pub const BEGINNING: Restart = Restart { token: 0, open_blocks: 0 };

    /// The made-up tokens that the parser reads first: `void f()` if a block is open, and a `{` for each.
    pub fn opening(self, arena: &Bump) -> &[Token] {
        const PROTOTYPE: [Kind; 4] =
            [Kind::Type(None), Kind::Identifier, Kind::OpenParenthesis, Kind::CloseParenthesis];
        let count = if self.open_blocks > 0 { PROTOTYPE.len() + self.open_blocks } else { 0 };
        arena.alloc_slice_fill_with(count, |index| {
            Token::new(PROTOTYPE.get(index).copied().unwrap_or(Kind::OpenBrace), Span::default())
        })
    }

    /// Whether the error at the token with this index may only be due to the restart. An `else` or a `}`
    /// may have lost its partner to it, and the shader may seem to end too early.
    pub fn may_have_caused(self, tokens: &[Token], error: usize) -> bool {
        self.token > 0
            && tokens.get(error).is_none_or(|token| match token.kind {
                Kind::Else => true,
                Kind::CloseBrace => error == self.token,
                _ => false,
            })
    }

    /// Where to go on after this run met an error at the token with this index, if anywhere.
    pub fn after(self, tokens: &[Token], error: usize) -> Option<Restart> {
        next_statement(tokens, self, error).filter(|next| next.open_blocks <= MOST_OPEN_BLOCKS)
    }
}

/// Finds the first statement after an error, counting the open blocks from the last restart on. The members
/// of a struct or a uniform block, an initialiser list and the head of a `for` are skipped whole, as their `;` and `}` end no
/// statement.
fn next_statement(tokens: &[Token], last: Restart, error: usize) -> Option<Restart> {
    let mut blocks = last.open_blocks;
    // The open braces that are not blocks, and the open parentheses in the head of a `for`.
    let (mut lists, mut for_parentheses) = (0_usize, 0_usize);
    for index in last.token..tokens.len() {
        let before = |distance: usize| index.checked_sub(distance).map(|index| tokens[index].kind);
        let opens_list = lists > 0
            || matches!(before(1), Some(Kind::Equals | Kind::Struct))
            || matches!(before(2), Some(Kind::Struct | Kind::Qualifier(_)));
        match tokens[index].kind {
            Kind::OpenParenthesis if for_parentheses > 0 || before(1) == Some(Kind::For) => {
                for_parentheses += 1
            }
            Kind::CloseParenthesis => for_parentheses = for_parentheses.saturating_sub(1),
            Kind::OpenBrace if opens_list => lists += 1,
            Kind::CloseBrace if lists > 0 => lists -= 1,
            kind @ (Kind::OpenBrace | Kind::CloseBrace) => {
                blocks = if kind == Kind::OpenBrace { blocks + 1 } else { blocks.saturating_sub(1) };
                for_parentheses = 0;
                if index >= error {
                    return Some(Restart { token: index + 1, open_blocks: blocks });
                }
            }
            Kind::Semicolon if index >= error && lists + for_parentheses == 0 => {
                return Some(Restart { token: index + 1, open_blocks: blocks });
            }
            _ => {}
        }
    }
    None
}
