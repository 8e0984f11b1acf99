//! EGL 1.4: displays, and the state that every other call starts from.

pub mod configs;
pub mod contexts;
pub mod surfaces;
pub mod unsupported;
mod x11;

use crate::boundary::{In, Out, Result, require};
use crate::enums::*;
use contexts::EglContext;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use surfaces::Surface;

/// A display, configuration, context or surface, as the caller knows it. None is 0.
pub type Id = usize;

const CLIENT_EXTENSIONS: &CStr = c"EGL_EXT_client_extensions EGL_EXT_platform_base EGL_EXT_platform_x11 \
    EGL_KHR_client_get_all_proc_addresses EGL_MESA_platform_surfaceless";
const DISPLAY_EXTENSIONS: &CStr = c"EGL_KHR_create_context EGL_KHR_get_all_proc_addresses \
    EGL_KHR_no_config_context EGL_KHR_surfaceless_context";

#[derive(Default)]
pub struct Thread {
    pub error: Cell<Option<u32>>,
    context: Cell<Id>,
}

thread_local! {
    pub static THREAD: Thread = Thread::default();
}

struct Display {
    /// The caller's connection to an X server, or 0.
    native: usize,
    is_initialized: bool,
}

#[derive(Default)]
pub struct Egl {
    displays: BTreeMap<Id, Display>,
    contexts: BTreeMap<Id, EglContext>,
    surfaces: BTreeMap<Id, Surface>,
    last_id: Id,
}

impl Egl {
    pub fn current(&mut self) -> Option<&mut EglContext> {
        self.contexts.get_mut(&THREAD.with(|thread| thread.context.get()))
    }

    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    fn display(&self, id: Id) -> Result<&Display> {
        let display = self.displays.get(&id).ok_or(EGL_BAD_DISPLAY)?;
        require(display.is_initialized, EGL_NOT_INITIALIZED).map(|()| display)
    }

    fn get_display(&mut self, platform: u32, native: usize) -> Result<Id> {
        let is_known =
            platform == EGL_PLATFORM_X11_EXT || (platform, native) == (EGL_PLATFORM_SURFACELESS_MESA, 0);
        require(is_known, EGL_BAD_PARAMETER)?;
        let known = self.displays.iter().find(|(_, display)| display.native == native).map(|(&id, _)| id);
        let id = known.unwrap_or_else(|| self.new_id());
        self.displays.entry(id).or_insert(Display { native, is_initialized: false });
        Ok(id)
    }
}

entry_points! { with_egl;
    fn eglGetError(_) -> u32 { THREAD.with(|thread| thread.error.get()).unwrap_or(EGL_SUCCESS) }

    fn eglGetDisplay(egl, native: usize) -> Id { egl.get_display(EGL_PLATFORM_X11_EXT, native)? }
    fn eglGetPlatformDisplay(egl, platform: u32, native: usize) -> Id { egl.get_display(platform, native)? }
    fn eglGetPlatformDisplayEXT(egl, platform: u32, native: usize) -> Id { egl.get_display(platform, native)? }

    fn eglInitialize(egl, display: Id, major: Out<i32>, minor: Out<i32>) -> u32 {
        egl.displays.get_mut(&display).ok_or(EGL_BAD_DISPLAY)?.is_initialized = true;
        major.set(1);
        minor.set(4);
        EGL_TRUE
    }

    fn eglTerminate(egl, display: Id) -> u32 {
        egl.displays.get_mut(&display).ok_or(EGL_BAD_DISPLAY)?.is_initialized = false;
        egl.surfaces.retain(|_, surface| surface.display != display);
        egl.destroy_contexts(|_, context| context.display == display);
        EGL_TRUE
    }

    fn eglQueryString(egl, display: Id, name: u32) -> *const c_char {
        if (display, name) == (0, EGL_EXTENSIONS) {
            return Ok(CLIENT_EXTENSIONS.as_ptr());
        }
        egl.display(display)?;
        match name {
            EGL_CLIENT_APIS => c"OpenGL_ES",
            EGL_EXTENSIONS => DISPLAY_EXTENSIONS,
            EGL_VENDOR => c"esslc",
            EGL_VERSION => c"1.4 esslc",
            _ => return Err(EGL_BAD_PARAMETER),
        }
        .as_ptr()
    }

    fn eglGetProcAddress(_, name: In<u8>) -> *const c_void {
        let mut all = crate::ENTRY_POINTS.iter().copied().flatten();
        all.find(|(known, _)| known.as_bytes() == name.text()).map_or(std::ptr::null(), |&(_, address)| address)
    }

    fn eglBindAPI(_, api: u32) -> u32 { require(api == EGL_OPENGL_ES_API, EGL_BAD_PARAMETER).map(|()| EGL_TRUE)? }
    fn eglQueryAPI(_) -> u32 { EGL_OPENGL_ES_API }

    // Each call has done its work when it returns.
    fn eglWaitClient(_) -> u32 { EGL_TRUE }
    fn eglWaitGL(_) -> u32 { EGL_TRUE }
    fn eglWaitNative(_) -> u32 { EGL_TRUE }
}
