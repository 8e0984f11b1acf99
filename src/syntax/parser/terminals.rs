//! The tokens as the generated parser reads them.

use super::recovery::Restart;
use crate::diagnostic::Span;
use crate::stack::Gauge;
use crate::syntax::builder::Terminal;
use crate::syntax::token::Token;

/// The input of one run of the parser. It ends early if the stack runs low, since that is the only way to
/// stop the generated code from recursing further.
pub(super) struct Terminals<'a> {
    rest: std::slice::Iter<'a, Token>,
    /// Made-up tokens to give first, the next one last.
    opening: Vec<Terminal<'a>>,
    gauge: Gauge,
    has_overflowed: bool,
}

impl<'a> Terminals<'a> {
    pub fn new(tokens: &'a [Token], start: Restart, gauge: Gauge) -> Terminals<'a> {
        Terminals {
            rest: tokens[start.token..].iter(),
            opening: start.opening(),
            gauge,
            has_overflowed: false,
        }
    }

    /// Where the input was cut short, if the stack ran low. `tokens` are those that it was made from.
    pub fn overflow(&self, tokens: &[Token]) -> Option<Span> {
        let next = || self.rest.as_slice().first().or(tokens.last());
        self.has_overflowed.then(|| next().map_or(Span::default(), |token| token.span))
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
        self.rest.next()
    }
}
