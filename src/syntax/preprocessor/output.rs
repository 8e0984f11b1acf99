//! What the preprocessor hands to the parser and the checker.

use super::semicolon::FinalSemicolon;
use crate::Stage;
use crate::diagnostic::{Log, SourceText, Span};
use crate::language::{Behaviors, Version};
use crate::syntax::names::Names;
use crate::syntax::token::{Name, Token};
use bumpalo::Bump;

/// A shader's tokens, and what its directives said.
pub(crate) struct Preprocessed<'a> {
    pub source: &'a SourceText<'a>,
    /// Where the trees that are made from the tokens live.
    pub arena: &'a Bump,
    /// Not in the arena, which would keep every buffer that they outgrow.
    pub(in crate::syntax) tokens: Vec<Token>,
    pub names: Names<'a>,
    pub version: Version,
    pub extensions: Behaviors,
    /// Where `#pragma STDGL invariant(all)` is, if it was given.
    pub invariant_outputs: Option<Span>,
    /// What the first `#pragma shader_stage` says, and where.
    pub stage: Option<(Stage, Span)>,
    pub(super) final_semicolons: Vec<FinalSemicolon>,
    pub(super) kept_directives: Vec<KeptDirective<'a>>,
}

/// A directive that still means something after preprocessing.
pub(super) struct KeptDirective<'a> {
    pub kind: Kept,
    pub offset: u32,
    pub text: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kept {
    Version,
    Extension,
    Pragma,
}

impl Preprocessed<'_> {
    /// Points each diagnostic that lies in a macro's call at that macro too.
    pub fn label_macros(&self, log: &mut Log) {
        log.label_macros(|name| self.names.text(Name(name)));
    }
}
