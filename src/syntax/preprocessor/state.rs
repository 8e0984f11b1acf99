//! What the preprocessor knows as it goes. The other files here add their methods to [`Preprocessor`].

use super::files::Files;
use super::levels::PendingLevels;
use super::output::Preprocessed;
use crate::Options;
use crate::diagnostic::{Log, SourceText, Span};
use crate::source::Supply;
use crate::syntax::lexer::Lexer;
use crate::syntax::token::{Name, Token};
use bumpalo::Bump;
use rustc_hash::FxHashMap;
use std::cell::Cell;

pub(super) struct Preprocessor<'a, 'b> {
    pub arena: &'a Bump,
    pub source: &'a SourceText<'a>,
    pub options: &'a Options,
    pub log: &'b mut Log,
    pub supply: Supply<'a>,
    pub lexer: Lexer<'a>,
    /// Nothing but white space has been read on this line.
    pub at_line_start: bool,
    /// A token or a directive has been read, so it is too late for `#version`.
    pub has_begun: bool,
    /// The `#if`s that are open in this file, the innermost last.
    pub groups: Vec<Group>,
    pub macros: FxHashMap<Name, &'a Macro<'a>>,
    /// Tokens to read before the lexer's, the next one last.
    pub pending: Vec<Token>,
    /// Room for the tokens of a directive, which is kept from one to the next.
    pub line: Vec<Token>,
    /// The macro of each `MacroEnd` token in `pending`.
    pub active: Vec<&'a Macro<'a>>,
    /// What is left of `limits.macro_expansion`.
    pub budget: u32,
    /// How many calls of [`Preprocessor::nested`] are under way.
    pub nesting: u32,
    pub files: Files<'a>,
    pub levels: PendingLevels,
    pub output: Preprocessed<'a>,
}

/// An `#if` whose `#endif` is still to come.
pub(super) struct Group {
    pub span: Span,
    pub state: Branch,
    /// Where its `#else` was.
    pub otherwise: Option<Span>,
}

/// What is being done with the current branch of a [`Group`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    /// This branch is being read.
    Taken,
    /// No branch has been taken yet.
    Waiting,
    /// An earlier branch was taken.
    Done,
    /// The whole group is in a skipped branch.
    Buried,
}

pub(super) struct Macro<'a> {
    /// Where its name is in its definition; empty if that is not in the source.
    pub span: Span,
    /// `None` unless it is called like a function.
    pub parameters: Option<&'a [Name]>,
    pub body: Body<'a>,
    /// Its expansion is being read, so it may not expand again.
    pub is_active: Cell<bool>,
}

/// What a macro expands to. All but `Tokens` are the bodies of predefined macros.
#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Tokens(&'a [Token]),
    Number(u32),
    Line,
    File,
}
