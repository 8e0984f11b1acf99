//! Compiling a shader that has preludes or includes.

use super::compile::EsslcShader;
use super::log::{EsslcLog, logged, wrap};
use super::options::{EsslcOptions, or_default};
use super::{array, c_string, string, to_stage};
use crate::{Include, Source, SourceFile};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

/// A shader, a prelude or an included file.
#[repr(C)]
pub struct EsslcFile {
    /// What messages call it, in UTF-8. Files of one name are taken for the same file.
    pub name: *const c_char,
    /// Its bytes.
    pub text: *const c_char,
    /// How many there are.
    pub length: usize,
}

/// Finds the file for `#include "name"`, or `<name>`, in the file called `from`. It fills in `found` and gives true,
/// or gives false. What `found` points to is copied before the next call. It must return normally.
pub type EsslcResolver = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        name: *const c_char,
        is_angled: bool,
        from: *const c_char,
        found: *mut EsslcFile,
    ) -> bool,
>;

impl EsslcFile {
    /// # Safety
    /// `name` is null or a C string, and `text` is null or has `length` bytes.
    unsafe fn parts(&self) -> Option<(&str, &[u8])> {
        // SAFETY: the caller vouches for both.
        unsafe { Some((string(self.name)?, array(self.text.cast(), self.length)?)) }
    }
}

/// As `esslc_compile`, with preludes, and with `#include` unless `resolve` is null. It is passed `user`.
/// In an `EsslcDiagnostic` the shader is string 0, and the other files follow in the order that they were first read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_compile_with_includes(
    stage: u32,
    shader: Option<&EsslcFile>,
    preludes: *const EsslcFile,
    prelude_count: usize,
    resolve: EsslcResolver,
    user: *mut c_void,
    options: Option<&EsslcOptions>,
    log: Option<&mut MaybeUninit<*mut EsslcLog>>,
) -> Option<Box<EsslcShader>> {
    // SAFETY: every pointer in a file that the caller gives is null or valid.
    let copy = |file: &EsslcFile| unsafe { file.parts() }.map(|(name, text)| SourceFile::new(name, text));
    let resolver = resolve.map(|resolve| {
        move |include: &Include| {
            let mut found = EsslcFile { name: std::ptr::null(), text: std::ptr::null(), length: 0 };
            let [name, from] = [include.name, include.from].map(c_string);
            // SAFETY: the caller gave this function for these arguments.
            if !unsafe { resolve(user, name.as_ptr(), include.is_angled, from.as_ptr(), &mut found) } {
                return Err("it was not found".to_owned());
            }
            copy(&found).ok_or_else(|| "the resolver gave no text, or no name in UTF-8".to_owned())
        }
    });
    logged(log, || {
        // SAFETY: as for `copy`, and the caller passes null or `prelude_count` files.
        let ((name, text), preludes) = unsafe { (shader?.parts()?, array(preludes, prelude_count)?) };
        let preludes: Vec<_> = preludes.iter().map(copy).collect::<Option<_>>()?;
        let source = Source::new(name, text).with_preludes(&preludes);
        let source = resolver.as_ref().map_or(source, |resolver| source.with_includes(resolver));
        wrap(source.compile(to_stage(stage)?, &or_default(options)), EsslcShader)
    })
}

#[cfg(test)]
#[allow(clippy::undocumented_unsafe_blocks, reason = "each call keeps the rules at the top of the header")]
mod tests {
    use super::*;
    use crate::capi::ESSLC_VERTEX;
    use crate::capi::tests::log_text;
    use std::ffi::CStr;

    fn file(name: &'static CStr, text: &'static str) -> EsslcFile {
        EsslcFile { name: name.as_ptr(), text: text.as_ptr().cast(), length: text.len() }
    }

    unsafe extern "C" fn resolve(
        user: *mut c_void,
        name: *const c_char,
        is_angled: bool,
        from: *const c_char,
        found: *mut EsslcFile,
    ) -> bool {
        unsafe {
            *user.cast::<u32>() += 1;
            match (string(name), is_angled, string(from)) {
                (Some("a"), true, Some("sky")) => found.write(file(c"lib/a", "\nfloat a = HALF;")),
                (Some("unfilled"), ..) => {}
                _ => return false,
            }
        }
        true
    }

    #[test]
    fn files_come_from_the_caller() {
        let compile = |text, prelude_count, resolver: EsslcResolver| {
            let (shader, prelude) = (file(c"sky", text), file(c"engine", "#define HALF 0.5"));
            let (mut calls, mut log) = (0_u32, MaybeUninit::uninit());
            let user = (&raw mut calls).cast();
            let compiled = unsafe {
                esslc_compile_with_includes(
                    ESSLC_VERTEX,
                    Some(&shader),
                    &prelude,
                    prelude_count,
                    resolver,
                    user,
                    None,
                    Some(&mut log),
                )
            };
            compiled.map(|_| calls).ok_or(log_text(log))
        };
        assert_eq!(compile("#include <a>", 1, Some(resolve)), Ok(1));
        for (text, resolver, expected) in [
            ("#include <a>", Some(resolve as _), "ERROR: lib/a:2: L0002"),
            ("#include \"a\"", Some(resolve as _), "ERROR: 0:1: P0001: cannot include `a`: it was not found"),
            (
                "#include <unfilled>",
                Some(resolve as _),
                "ERROR: 0:1: P0001: cannot include `unfilled`: the resolver",
            ),
            ("#include <a>", None, "ERROR: 0:1: P0001: there is no directive"),
        ] {
            let log = compile(text, 0, resolver).unwrap_err();
            assert!(log.starts_with(expected), "{log}");
        }
    }
}
