//! Holds a shader to the extensions that it has enabled.

use super::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::language::{Behavior, Extension};

impl Checker<'_, '_> {
    /// Whether the shader may use something that needs this extension, or with `None` needs none.
    pub(super) fn is_enabled(&self, extension: Option<Extension>) -> bool {
        extension.is_none_or(|it| {
            it.is_offered(self.options)
                && it.is_in(self.version)
                && self.extensions[it as usize] != Behavior::Disable
        })
    }

    /// Reports the first use of an extension, unless the shader has enabled it.
    #[inline]
    pub(super) fn require(&mut self, extension: Option<Extension>, what: &str, span: Span) {
        if let Some(extension) = extension
            && self.reported.extensions & 1 << extension as u32 == 0
        {
            self.first_use_of(extension, what, span);
        }
    }

    #[cold]
    fn first_use_of(&mut self, extension: Extension, what: &str, span: Span) {
        self.reported.extensions |= 1 << extension as u32;
        let name = extension.name();
        let error = |state| {
            Diagnostic::error(Code::ExtensionNotEnabled, format!("`{what}` needs `{name}`{state}")).at(span)
        };
        match self.extensions[extension as usize] {
            _ if !extension.is_offered(self.options) => {
                let help = format!(
                    "{}; the shader must also have `#extension {name} : enable`",
                    extension.how_to_offer()
                );
                self.log.report(error(", which is not supported").with_help(help))
            }
            Behavior::Enable => {}
            Behavior::Warn => self.log.report(error("").into_warning()),
            Behavior::Disable => {
                let start = if self.is_300() { "follow `#version` with" } else { "start with" };
                let error = error(", which is not enabled")
                    .with_help(format!("{start} `#extension {name} : enable`"));
                self.log.forgive(self.options.leniency.missing_extension_directive, error);
            }
        }
    }
}
