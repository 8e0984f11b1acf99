//! Making contexts, and making them current.

use super::{Egl, Id, THREAD, configs};
use crate::boundary::{In, Out, Result, require};
use crate::context::Context;
use crate::enums::*;
use esslc::raster::Rect;

pub struct EglContext {
    pub gl: Context,
    pub(super) display: Id,
    /// 0 if it suits any surface.
    config: Id,
    /// While it is current, its surfaces to draw to and to read from.
    surfaces: Option<[Id; 2]>,
    has_had_surface: bool,
    is_destroyed: bool,
}

impl Egl {
    fn context(&self, display: Id, id: Id) -> Result<&EglContext> {
        self.display(display)?;
        self.contexts.get(&id).filter(|it| it.display == display && !it.is_destroyed).ok_or(EGL_BAD_CONTEXT)
    }

    /// One that is current lasts until it is released.
    pub(super) fn destroy_contexts(&mut self, chosen: impl Fn(Id, &EglContext) -> bool) {
        self.contexts.retain(|&id, context| {
            context.is_destroyed |= chosen(id, context);
            !context.is_destroyed || context.surfaces.is_some()
        });
    }

    fn release_current(&mut self) {
        if let Some(context) = self.current() {
            (context.surfaces, context.gl.draw_surface, context.gl.read_surface) = (None, None, None);
        }
        THREAD.with(|thread| thread.context.set(0));
        self.destroy_contexts(|_, _| false);
    }

    fn make_current(&mut self, display: Id, surfaces: [Id; 2], id: Id) -> Result {
        let config = self.context(display, id)?.config;
        require((surfaces[0] == 0) == (surfaces[1] == 0), EGL_BAD_MATCH)?;
        let mut framebuffers = [None, None];
        for (framebuffer, surface) in framebuffers.iter_mut().zip(surfaces).filter(|it| it.1 != 0) {
            let surface = self.surface(display, surface)?;
            require([0, surface.config].contains(&config), EGL_BAD_MATCH)?;
            *framebuffer = Some(surface.framebuffer.clone());
        }
        let own = THREAD.with(|thread| thread.context.get());
        let mut elsewhere =
            self.contexts.iter().filter_map(|(&id, it)| Some((id, it.surfaces.filter(|_| id != own)?)));
        let is_taken = elsewhere
            .any(|(other, used)| other == id || used.iter().any(|it| *it != 0 && surfaces.contains(it)));
        require(!is_taken, EGL_BAD_ACCESS)?;

        self.release_current();
        THREAD.with(|thread| thread.context.set(id));
        let context = self.current().ok_or(EGL_BAD_CONTEXT)?;
        if let Some(framebuffer) = framebuffers[0].as_ref().filter(|_| !context.has_had_surface) {
            let [width, height] = framebuffer.borrow().size();
            let whole = Rect { x: 0, y: 0, width, height };
            (context.gl.state.viewport, context.gl.state.scissor, context.has_had_surface) =
                (whole, whole, true);
        }
        context.surfaces = Some(surfaces);
        [context.gl.draw_surface, context.gl.read_surface] = framebuffers;
        Ok(())
    }
}

entry_points! { with_egl;
    fn eglCreateContext(egl, display: Id, config: Id, share: Id, attributes: In<i32>) -> Id {
        egl.display(display)?;
        require(config == 0 || configs::formats(config).is_ok(), EGL_BAD_CONFIG)?;
        let shared = if share == 0 { Default::default() } else { egl.context(display, share)?.gl.shared.clone() };
        let mut version = [1, 0];
        for (name, value) in attributes.pairs() {
            match name {
                EGL_CONTEXT_MAJOR_VERSION => version[0] = value,
                EGL_CONTEXT_MINOR_VERSION => version[1] = value,
                EGL_CONTEXT_FLAGS_KHR if value as u32 & !EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR == 0 => {}
                _ => return Err(EGL_BAD_ATTRIBUTE),
            }
        }
        require(version == [2, 0], EGL_BAD_MATCH)?;
        let (id, gl) = (egl.new_id(), Context::new(shared));
        let context = EglContext { gl, display, config, surfaces: None, has_had_surface: false, is_destroyed: false };
        egl.contexts.insert(id, context);
        id
    }

    fn eglDestroyContext(egl, display: Id, context: Id) -> u32 {
        egl.context(display, context)?;
        egl.destroy_contexts(|id, _| id == context);
        EGL_TRUE
    }

    fn eglMakeCurrent(egl, display: Id, draw: Id, read: Id, context: Id) -> u32 {
        if context == 0 {
            require(egl.displays.contains_key(&display), EGL_BAD_DISPLAY)?;
            require([draw, read] == [0, 0], EGL_BAD_MATCH)?;
            egl.release_current();
        } else {
            egl.make_current(display, [draw, read], context)?;
        }
        EGL_TRUE
    }

    fn eglReleaseThread(egl) -> u32 {
        egl.release_current();
        EGL_TRUE
    }

    fn eglGetCurrentContext(_) -> Id { THREAD.with(|thread| thread.context.get()) }
    fn eglGetCurrentDisplay(egl) -> Id { egl.current().map_or(0, |context| context.display) }
    fn eglGetCurrentSurface(egl, which: u32) -> Id {
        require(matches!(which, EGL_DRAW | EGL_READ), EGL_BAD_PARAMETER)?;
        egl.current().and_then(|context| context.surfaces).map_or(0, |it| it[usize::from(which == EGL_READ)])
    }

    fn eglQueryContext(egl, display: Id, context: Id, name: u32, out: Out<u32>) -> u32 {
        let context = egl.context(display, context)?;
        out.set(match name {
            EGL_CONFIG_ID => context.config as u32,
            EGL_CONTEXT_CLIENT_TYPE => EGL_OPENGL_ES_API,
            EGL_CONTEXT_MAJOR_VERSION => 2,
            EGL_RENDER_BUFFER if context.gl.draw_surface.is_some() => EGL_BACK_BUFFER,
            EGL_RENDER_BUFFER => EGL_NONE,
            _ => return Err(EGL_BAD_ATTRIBUTE),
        });
        EGL_TRUE
    }
}
