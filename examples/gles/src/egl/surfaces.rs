//! Pbuffers and window surfaces. A window surface has its window's size, but is never shown.

use super::{Egl, Id, configs, x11};
use crate::boundary::{In, Out, Result, require};
use crate::enums::*;
use crate::framebuffers::Framebuffer;
use crate::names::{Handle, new_object};

pub struct Surface {
    pub(super) display: Id,
    pub(super) config: Id,
    window: Option<usize>,
    size: [u32; 2],
    /// A context that is current holds this too, so it can outlast the surface.
    pub(super) framebuffer: Handle<Framebuffer>,
}

fn allocate(config: Id, size: [u32; 2]) -> Result<Framebuffer> {
    Framebuffer::of_surface(configs::formats(config)?, size).map_err(|_| EGL_BAD_ALLOC)
}

impl Egl {
    pub(super) fn surface(&mut self, display: Id, id: Id) -> Result<&mut Surface> {
        self.display(display)?;
        self.surfaces.get_mut(&id).filter(|surface| surface.display == display).ok_or(EGL_BAD_SURFACE)
    }

    fn create_surface(
        &mut self,
        display: Id,
        config: Id,
        window: Option<usize>,
        attributes: In<i32>,
    ) -> Result<Id> {
        let native = self.display(display)?.native;
        let mut size =
            window.map_or(Some([0; 2]), |it| x11::window_size(native, it)).ok_or(EGL_BAD_NATIVE_WINDOW)?;
        for (name, value) in attributes.pairs() {
            match (name, window) {
                (EGL_WIDTH, None) => size[0] = value.try_into().map_err(|_| EGL_BAD_PARAMETER)?,
                (EGL_HEIGHT, None) => size[1] = value.try_into().map_err(|_| EGL_BAD_PARAMETER)?,
                (EGL_TEXTURE_FORMAT | EGL_TEXTURE_TARGET, None) if value as u32 == EGL_NO_TEXTURE => {}
                (EGL_LARGEST_PBUFFER | EGL_MIPMAP_TEXTURE, None) | (EGL_RENDER_BUFFER, Some(_)) => {}
                _ => return Err(EGL_BAD_ATTRIBUTE),
            }
        }
        let (framebuffer, id) = (new_object(0, allocate(config, size)?), self.new_id());
        self.surfaces.insert(id, Surface { display, config, window, size, framebuffer });
        Ok(id)
    }

    /// These calls take the window's address.
    fn create_platform_surface(
        &mut self,
        display: Id,
        config: Id,
        window: In<usize>,
        list: In<i32>,
    ) -> Result<Id> {
        self.create_surface(display, config, Some(window.slice(1).ok_or(EGL_BAD_NATIVE_WINDOW)?[0]), list)
    }
}

entry_points! { with_egl;
    fn eglCreatePbufferSurface(egl, display: Id, config: Id, attributes: In<i32>) -> Id {
        egl.create_surface(display, config, None, attributes)?
    }
    fn eglCreateWindowSurface(egl, display: Id, config: Id, window: usize, attributes: In<i32>) -> Id {
        egl.create_surface(display, config, Some(window), attributes)?
    }
    fn eglCreatePlatformWindowSurfaceEXT(egl, display: Id, config: Id, window: In<usize>, attributes: In<i32>) -> Id {
        egl.create_platform_surface(display, config, window, attributes)?
    }
    // Its attributes are left unread: they are wider than `i32`, and can only be hints.
    fn eglCreatePlatformWindowSurface(egl, display: Id, config: Id, window: In<usize>) -> Id {
        egl.create_platform_surface(display, config, window, In::default())?
    }

    fn eglDestroySurface(egl, display: Id, surface: Id) -> u32 {
        egl.surface(display, surface)?;
        egl.surfaces.remove(&surface);
        EGL_TRUE
    }

    fn eglSwapBuffers(egl, display: Id, surface: Id) -> u32 {
        let (native, surface) = (egl.display(display)?.native, egl.surface(display, surface)?);
        let size = surface.window.and_then(|window| x11::window_size(native, window));
        if let Some(size) = size.filter(|&size| size != surface.size) {
            surface.framebuffer.borrow_mut().attachments = allocate(surface.config, size)?.attachments;
            surface.size = size;
        }
        EGL_TRUE
    }

    fn eglSwapInterval(egl, display: Id) -> u32 {
        egl.display(display)?;
        egl.current().ok_or(EGL_BAD_CONTEXT)?;
        EGL_TRUE
    }

    fn eglSurfaceAttrib(egl, display: Id, surface: Id, name: u32) -> u32 {
        egl.surface(display, surface)?;
        require(matches!(name, EGL_SWAP_BEHAVIOR | EGL_MULTISAMPLE_RESOLVE | EGL_MIPMAP_LEVEL), EGL_BAD_ATTRIBUTE)?;
        EGL_TRUE
    }

    fn eglQuerySurface(egl, display: Id, surface: Id, name: u32, out: Out<u32>) -> u32 {
        let surface = egl.surface(display, surface)?;
        out.set(match name {
            EGL_CONFIG_ID => surface.config as u32,
            EGL_WIDTH => surface.size[0],
            EGL_HEIGHT => surface.size[1],
            EGL_RENDER_BUFFER => EGL_BACK_BUFFER,
            EGL_SWAP_BEHAVIOR => EGL_BUFFER_PRESERVED,
            EGL_MULTISAMPLE_RESOLVE => EGL_MULTISAMPLE_RESOLVE_DEFAULT,
            EGL_TEXTURE_FORMAT | EGL_TEXTURE_TARGET => EGL_NO_TEXTURE,
            EGL_LARGEST_PBUFFER | EGL_MIPMAP_TEXTURE | EGL_MIPMAP_LEVEL => 0,
            EGL_HORIZONTAL_RESOLUTION | EGL_VERTICAL_RESOLUTION | EGL_PIXEL_ASPECT_RATIO => u32::MAX,
            _ => return Err(EGL_BAD_ATTRIBUTE),
        });
        EGL_TRUE
    }
}
