//! Calls that no configuration allows, and the rest of EGL 1.5, which a program may link without using.
//! Each fails whatever its arguments.

use super::Id;
use crate::enums::*;

entry_points! { with_egl;
    fn eglBindTexImage(_) -> u32 { Err(EGL_BAD_MATCH)? }
    fn eglReleaseTexImage(_) -> u32 { Err(EGL_BAD_MATCH)? }
    fn eglCopyBuffers(_) -> u32 { Err(EGL_BAD_NATIVE_PIXMAP)? }
    fn eglCreatePbufferFromClientBuffer(_) -> Id { Err(EGL_BAD_PARAMETER)? }
    fn eglCreatePixmapSurface(_) -> Id { Err(EGL_BAD_MATCH)? }
    fn eglCreatePlatformPixmapSurface(_) -> Id { Err(EGL_BAD_MATCH)? }
    fn eglCreatePlatformPixmapSurfaceEXT(_) -> Id { Err(EGL_BAD_MATCH)? }
    fn eglCreateImage(_) -> Id { Err(EGL_BAD_PARAMETER)? }
    fn eglDestroyImage(_) -> u32 { Err(EGL_BAD_PARAMETER)? }
    fn eglCreateSync(_) -> Id { Err(EGL_BAD_MATCH)? }
    fn eglDestroySync(_) -> u32 { Err(EGL_BAD_PARAMETER)? }
    fn eglClientWaitSync(_) -> u32 { Err(EGL_BAD_PARAMETER)? }
    fn eglWaitSync(_) -> u32 { Err(EGL_BAD_PARAMETER)? }
    fn eglGetSyncAttrib(_) -> u32 { Err(EGL_BAD_PARAMETER)? }
}
