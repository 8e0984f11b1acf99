//! The tokens as the generated parser reads them.

use crate::diagnostic::Span;
use crate::stack::Gauge;
use crate::syntax::builder::Terminal;
use crate::syntax::token::Token;

/// How many tokens are given between two looks at the stack.
const BATCH: usize = 16;

/// The input of one run of the parser. It ends early if the stack runs low, since that is the only way to
/// stop the generated code from recursing further.
pub(super) struct Terminals<'a> {
    batch: std::slice::Iter<'a, Token>,
    /// What follows the batch: first made-up tokens, then the shader's.
    opening: &'a [Token],
    rest: &'a [Token],
    gauge: Gauge,
    has_overflowed: bool,
}

impl<'a> Terminals<'a> {
    pub fn new(opening: &'a [Token], tokens: &'a [Token], gauge: Gauge) -> Terminals<'a> {
        Terminals { batch: [].iter(), opening, rest: tokens, gauge, has_overflowed: false }
    }

    /// Where the input was cut short, if the stack ran low. `tokens` are all of the shader's.
    pub fn overflow(&self, tokens: &[Token]) -> Option<Span> {
        let next = || self.rest.first().or(tokens.last());
        self.has_overflowed.then(|| next().map_or(Span::default(), |token| token.span))
    }

    #[cold]
    #[inline(never)]
    fn next_batch(&mut self) -> Option<Terminal<'a>> {
        self.has_overflowed |= self.gauge.is_low();
        if self.has_overflowed {
            return None;
        }
        let tokens = if self.opening.is_empty() { &mut self.rest } else { &mut self.opening };
        self.batch = tokens.split_off(..BATCH.min(tokens.len()))?.iter();
        self.batch.next()
    }
}

impl<'a> Iterator for Terminals<'a> {
    type Item = Terminal<'a>;

    #[inline]
    fn next(&mut self) -> Option<Terminal<'a>> {
        self.batch.next().or_else(|| self.next_batch())
    }
}
