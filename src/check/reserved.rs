//! Names that a shader may not declare. Keywords and reserved words never get this far.

use super::Checker;
use crate::BasicType;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::il::GL_PREFIX;
use crate::syntax::ast::Identifier;

const WEBGL_PREFIXES: [&str; 2] = ["webgl_", "_webgl_"];

/// Whether some profile or extension may reserve a name for how it starts. Nearly no name is such, so this is asked first.
#[inline]
fn has_reserved_start(name: &str) -> bool {
    let prefixes = [GL_PREFIX, WEBGL_PREFIXES[0], WEBGL_PREFIXES[1], "sampler"];
    name.as_bytes()
        .first_chunk::<3>()
        .is_some_and(|start| prefixes.iter().any(|it| it.as_bytes().starts_with(start)))
}

impl<'a> Checker<'a, '_> {
    /// The text of a name that the shader is introducing, which may not be a reserved one.
    #[inline]
    pub(super) fn new_name(&mut self, name: Identifier) -> &'a str {
        let text = self.names.text(name.name);
        if has_reserved_start(text) || self.names.has_double_underscore(name.name) {
            self.check_reserved(text, name.span);
        }
        text
    }

    #[cold]
    fn check_reserved(&mut self, name: &str, span: Span) {
        let error = |why: &str| {
            Diagnostic::error(Code::ReservedName, format!("`{name}` is reserved, as it {why}")).at(span)
        };
        let has_webgl_rules = self.options.restrictions.reserved_webgl_names;
        let mut prefixes =
            [GL_PREFIX].into_iter().chain(WEBGL_PREFIXES.into_iter().filter(|_| has_webgl_rules));
        if let Some(prefix) = prefixes.find(|prefix| name.starts_with(prefix)) {
            let error = error(&format!("starts with `{prefix}`"));
            self.log.report(if prefix == GL_PREFIX {
                error
            } else {
                error.under_restriction("reserved_webgl_names")
            });
        } else if name.contains("__") {
            // GLSL ES 3.00 only advises against it.
            self.log
                .forgive(self.options.leniency.double_underscore || self.is_300(), error("contains `__`"));
        } else if let Some(availability) =
            BasicType::from_name(name).and_then(|ty| ty.availability(self.version))
            && self.is_enabled(availability.extension)
        {
            self.log.report(error("is a keyword of an extension"));
        }
    }
}
