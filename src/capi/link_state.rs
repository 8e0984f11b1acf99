//! What an app says of a program before it is linked.

use super::{ESSLC_INVALID_ENUM, ESSLC_INVALID_OPERATION, ESSLC_OK, EsslcStatus, array, status};
use crate::il::GL_PREFIX;
use crate::{FeedbackMode, Linker, Options, Outcome, Program, Shader};
use std::collections::HashMap;
use std::ffi::{CStr, c_char};

/// `GL_INTERLEAVED_ATTRIBS`.
pub const ESSLC_INTERLEAVED_ATTRIBS: u32 = 0x8C8C;
/// `GL_SEPARATE_ATTRIBS`.
pub const ESSLC_SEPARATE_ATTRIBS: u32 = 0x8C8D;

/// The state of a GL program object that takes effect when it is linked. Limits are checked then.
#[derive(Default)]
pub struct EsslcLinkState {
    pub(super) attributes: HashMap<String, u32>,
    pub(super) outputs: HashMap<String, (u32, u8)>,
    pub(super) feedback: Option<(FeedbackMode, Vec<String>)>,
}

impl EsslcLinkState {
    pub(super) fn link(&self, vertex: &Shader, fragment: &Shader, options: &Options) -> Outcome<Program> {
        let attributes: Vec<_> = self.attributes.iter().map(|(name, &index)| (&**name, index)).collect();
        let outputs: Vec<_> = self.outputs.iter().map(|(name, &(at, index))| (&**name, at, index)).collect();
        let linker = Linker::new(vertex, fragment, options).bindings(&attributes).output_bindings(&outputs);
        match &self.feedback {
            Some((mode, names)) => linker.feedback(*mode, names).link(),
            None => linker.link(),
        }
    }
}

/// Bytes that are no text make a name that nothing has.
///
/// # Safety
/// `name` is null or a C string.
unsafe fn owned(name: *const c_char) -> Option<String> {
    // SAFETY: it is not null, so the caller vouches that it is a C string.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_string_lossy().into_owned())
}

fn bind<T>(bindings: &mut HashMap<String, T>, name: String, place: T) -> EsslcStatus {
    if name.starts_with(GL_PREFIX) {
        return ESSLC_INVALID_OPERATION;
    }
    bindings.insert(name, place);
    ESSLC_OK
}

/// Makes the state of a new program object, for `esslc_link_with`.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_link_state_new() -> Box<EsslcLinkState> {
    Box::default()
}

/// Frees such a state.
#[unsafe(no_mangle)]
pub extern "C" fn esslc_link_state_free(state: Option<Box<EsslcLinkState>>) {
    drop(state);
}

/// `glBindAttribLocation`. A name that starts with "gl_" is `ESSLC_INVALID_OPERATION`, here and for an output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_link_state_bind_attribute(
    state: Option<&mut EsslcLinkState>,
    location: u32,
    name: *const c_char,
) -> EsslcStatus {
    // SAFETY: the caller passes null or a C string.
    status(|| Some(bind(&mut state?.attributes, unsafe { owned(name) }?, location)))
}

/// `glBindFragDataLocationIndexedEXT`. The index is 0, or 1 for the second colour for blending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_link_state_bind_output(
    state: Option<&mut EsslcLinkState>,
    location: u32,
    index: u32,
    name: *const c_char,
) -> EsslcStatus {
    status(|| {
        let place = (index <= 1).then_some((location, index as u8))?;
        // SAFETY: the caller passes null or a C string.
        let name = unsafe { owned(name) }?;
        // Both spellings of an array are one entry, so that the later binding wins.
        Some(bind(&mut state?.outputs, name.strip_suffix("[0]").unwrap_or(&name).into(), place))
    })
}

/// `glTransformFeedbackVaryings`. Each name is a vertex output, an element such as "a[2]", or a member such as "s.x".
/// The mode is `ESSLC_INTERLEAVED_ATTRIBS` or `ESSLC_SEPARATE_ATTRIBS`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn esslc_link_state_set_feedback(
    state: Option<&mut EsslcLinkState>,
    count: usize,
    names: *const *const c_char,
    mode: u32,
) -> EsslcStatus {
    status(|| {
        let mode = match mode {
            ESSLC_INTERLEAVED_ATTRIBS => FeedbackMode::Interleaved,
            ESSLC_SEPARATE_ATTRIBS => FeedbackMode::Separate,
            _ => return Some(ESSLC_INVALID_ENUM),
        };
        // SAFETY: the caller passes null or `count` pointers, each of which is null or a C string.
        let names = unsafe { array(names, count)?.iter().map(|&name| owned(name)) };
        state?.feedback = Some((mode, names.collect::<Option<_>>()?));
        Some(ESSLC_OK)
    })
}
