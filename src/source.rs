//! A shader that is kept in several files.

use crate::diagnostic::{Log, SourceText};
use crate::syntax::{self, Preprocessed};
use crate::{CompilerPass, Options, Outcome, Shader, SourceFile, Stage, Version};

/// A shader with its preludes, and a way to get the files that it includes. `docs/includes.md` has the rules.
///
/// ```
/// use esslc::{Include, Options, Source, SourceFile, Stage};
///
/// let library = |include: &Include| match include.name {
///     "half.glsl" => Ok(SourceFile::new("half.glsl", "#define HALF 0.5")),
///     _ => Err("there is no such file".to_owned()),
/// };
/// let text = b"#include <half.glsl>\nvoid main() { gl_Position = vec4(HALF); }";
/// let source = Source::new("sky.vert", text).with_includes(&library);
/// assert!(source.compile(Stage::Vertex, &Options::default()).value.is_some());
/// ```
#[derive(Clone, Copy)]
pub struct Source<'s> {
    text: &'s [u8],
    supply: Supply<'s>,
}

/// What the preprocessor is given beside a shader's text. The default is nothing, so no `#include` either.
#[derive(Clone, Copy, Default)]
pub(crate) struct Supply<'s> {
    /// The shader's own.
    pub name: &'s str,
    pub preludes: &'s [SourceFile],
    pub resolver: Option<&'s Resolver<'s>>,
}

type Resolver<'s> = dyn Fn(&Include) -> Result<SourceFile, String> + 's;

/// What an `#include` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Include<'i> {
    /// What is between the quotes or the angle brackets. It is the shader's text, so trust it no more than that.
    pub name: &'i str,
    /// It is written `<name>`, which by custom is not looked for beside the file that includes it.
    pub is_angled: bool,
    /// The name of the shader, prelude or included file that the directive is in.
    pub from: &'i str,
}

impl<'s> Source<'s> {
    /// A shader with no preludes or includes yet. Its name is the [`Include::from`] of its own directives.
    pub fn new(name: &'s str, text: &'s [u8]) -> Source<'s> {
        Source { text, supply: Supply { name, ..Supply::default() } }
    }

    /// Has these files read first, in order, though after the shader's `#version`.
    #[must_use]
    pub fn with_preludes(mut self, preludes: &'s [SourceFile]) -> Source<'s> {
        self.supply.preludes = preludes;
        self
    }

    /// Allows `#include`. The resolver gives the file, or a few words on why it cannot, which end the error's
    /// message. One compilation asks it no question twice.
    #[must_use]
    pub fn with_includes(mut self, resolver: &'s Resolver<'s>) -> Source<'s> {
        self.supply.resolver = Some(resolver);
        self
    }

    /// As [`Version::of_source`], but a shader with no `#version` has that of a prelude.
    pub fn version(&self) -> Version {
        SourceText::within(&[self.text], u32::MAX)
            .map_or(Version::default(), |text| syntax::version_of(&text, self.supply.preludes))
    }

    /// The stage that `#pragma shader_stage` gives, in the shader or a prelude. The options decide which `#if`s hold.
    pub fn stage(&self, options: &Options) -> Option<Stage> {
        let strings = [self.text];
        let text = SourceText::within(&strings, u32::MAX).ok()?;
        let mut texts = [text.text()].into_iter().chain(self.supply.preludes.iter().map(SourceFile::bytes));
        texts.find(|text| memchr::memmem::find(text, b"shader_stage").is_some())?;
        let (arena, mut log) = (bumpalo::Bump::new(), Log::new(options));
        syntax::preprocess(&text, self.supply, &arena, options, &mut log).stage.map(|(stage, _)| stage)
    }

    /// As [`compile`](crate::compile()).
    pub fn compile(&self, stage: Stage, options: &Options) -> Outcome<Shader> {
        self.preprocessed(options, |input, log| crate::compiled(stage, input, options, log))
    }

    /// As [`check`](crate::check()).
    pub fn check(&self, stage: Stage, options: &Options) -> Outcome<()> {
        self.preprocessed(options, |input, log| crate::checked(stage, input, options, log).map(drop))
    }

    /// As [`check_whole`](crate::check_whole).
    pub fn check_whole(&self, stage: Stage, options: &Options) -> Outcome<()> {
        self.preprocessed(options, |input, log| crate::checked_whole(stage, input, options, log))
    }

    /// As [`preprocess`](crate::preprocess). The text needs no other file, and `#line` marks where each part is from.
    pub fn preprocess(&self, _stage: Stage, options: &Options) -> Outcome<String> {
        self.preprocessed(options, |input, log| input.text(self.supply.name, &options.limits, log))
    }

    /// As [`print_after`](crate::print_after).
    pub fn print_after(&self, pass: CompilerPass, stage: Stage, options: &Options) -> Outcome<String> {
        self.preprocessed(options, |input, log| crate::printed_after(pass, stage, input, options, log))
    }

    fn preprocessed<T>(
        &self,
        options: &Options,
        rest: impl for<'a> FnOnce(&'a Preprocessed<'a>, &mut Log) -> Option<T>,
    ) -> Outcome<T> {
        crate::preprocessed(&[self.text], self.supply, options, rest)
    }
}
