//! `#extension`.

use super::directives::Line;
use super::include;
use super::output::Kept;
use super::state::Preprocessor;
use crate::diagnostic::{Code, Diagnostic, Span, Tolerance, did_you_mean};
use crate::language::{Behavior, Extension, Version};
use crate::syntax::token::Kind;

/// Help with an extension that is not offered.
fn how_to_get(name: &[u8], version: Version) -> Option<String> {
    match Extension::named(name) {
        Some(extension) if extension.is_in(version) => Some(extension.how_to_offer()),
        Some(extension) if extension.is_part_of(version) => {
            Some(format!("it is part of {version}; leave this line out"))
        }
        Some(_) => Some(format!("it does not extend {version}")),
        None if include::EXTENSIONS.contains(&name) => Some(include::HOW_TO_INCLUDE.to_owned()),
        None => {
            let known = Extension::ALL.iter().filter(|it| it.is_in(version)).map(|it| it.name());
            did_you_mean(&String::from_utf8_lossy(name), known, Tolerance::Slip)
        }
    }
}

impl Preprocessor<'_, '_> {
    pub(super) fn extension(&mut self, line: Line) {
        let error = |code, message: &str| Diagnostic::error(code, message).at(line.span());
        let (name, behavior) = match self.words(&line)[..] {
            [name, b":", behavior @ (b"require" | b"enable" | b"warn" | b"disable")]
                if line.tokens[0].kind == Kind::Word =>
            {
                (name, behavior)
            }
            _ => {
                let error = self.malformed(line.span(), "expected `#extension NAME : BEHAVIOR`");
                return self.log.report(
                    error.with_remedy("the behaviours are `require`, `enable`, `warn` and `disable`"),
                );
            }
        };
        if self.is_include_extension(name) {
            return;
        }
        self.keep(&line, Kept::Extension);
        self.check_extension_place(line.span(), behavior == b"disable");
        let version = self.output.version;
        let is_required = behavior == b"require";
        let behavior = match behavior {
            b"warn" => Behavior::Warn,
            b"disable" => Behavior::Disable,
            _ => Behavior::Enable,
        };
        match Extension::named(name).filter(|extension| extension.is_offered(self.options)) {
            Some(extension) if extension.is_in(version) => {
                self.output.extensions[extension as usize] = behavior
            }
            Some(extension) => {
                let is_needless = extension.is_part_of(version);
                let what = if is_needless { "is part of" } else { "does not extend" };
                let error =
                    error(Code::Extension, &format!("the extension `{}` {what} {version}", extension.name()));
                let has_successor = extension == Extension::ImageExternal;
                let error = error.with_optional_help(
                    has_successor.then(|| format!("use `{}`", Extension::ImageExternal3.name())),
                );
                self.log.report(if is_required && !is_needless { error } else { error.into_warning() });
            }
            None if name == b"all" && behavior == Behavior::Enable => {
                self.log.report(error(Code::Extension, "`all` can only be set to `warn` or `disable`"));
            }
            None if name == b"all" => self.output.extensions.fill(behavior),
            None => {
                let error = error(
                    Code::Extension,
                    &format!("the extension `{}` is not supported", String::from_utf8_lossy(name)),
                );
                let error = error.with_optional_help(how_to_get(name, version));
                self.log.report(if is_required { error } else { error.into_warning() });
            }
        }
    }

    fn check_extension_place(&mut self, span: Span, disables: bool) {
        let Some(code) = self.output.tokens.get(self.files.prelude_tokens) else { return };
        let error = Diagnostic::error(Code::Preprocessor, "`#extension` must come before any code").at(span);
        let error = error.with_label(code.span, "the code starts here");
        let restrictions = &self.options.restrictions;
        if disables && restrictions.no_late_disable {
            self.log.report(error.under_restriction("no_late_disable"));
        } else if self.output.version >= Version::Es300 && restrictions.strict_version_300 {
            self.log.report(error.under_restriction("strict_version_300"));
        } else {
            // A library's file cannot know what was included before it.
            self.log.forgive(self.options.leniency.late_extension || self.files.is_in_include(), error);
        }
    }
}
