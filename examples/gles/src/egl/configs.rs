//! The configurations, their attributes, and choosing among them.

use super::{Egl, Id, x11};
use crate::boundary::{In, Out, Result, require};
use crate::enums::*;
use crate::pixels::PixelFormat;
use crate::textures::MAX_SIZE;
use std::cmp::Reverse;

/// There is a configuration for each pair of these.
const COLORS: [u32; 3] = [GL_RGBA8_OES, GL_RGB8_OES, GL_RGB565];
const DEPTHS_AND_STENCILS: [[u32; 2]; 3] =
    [[GL_DEPTH_COMPONENT24_OES, GL_STENCIL_INDEX8], [GL_DEPTH_COMPONENT16, GL_NONE], [GL_NONE, GL_NONE]];
const COUNT: usize = COLORS.len() * DEPTHS_AND_STENCILS.len();

const COLOR_SIZES: [u32; 4] = [EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE];

/// The renderbuffer formats of a configuration's colour, depth and stencil.
pub fn formats(config: Id) -> Result<[u32; 3]> {
    require(matches!(config, 1..=COUNT), EGL_BAD_CONFIG)?;
    let [depth, stencil] = DEPTHS_AND_STENCILS[(config - 1) / COLORS.len()];
    Ok([COLORS[(config - 1) % COLORS.len()], depth, stencil])
}

/// How `eglChooseConfig` compares an attribute with what was asked for.
enum Rule {
    AtLeast,
    Exact,
    Mask,
    Ignored,
}

fn attribute(egl: &Egl, display: Id, config: Id, name: u32) -> Result<(u32, Rule)> {
    let native = egl.display(display)?.native;
    let [color, depth, stencil] =
        formats(config)?.map(|it| PixelFormat::of_renderbuffer(it).map_or([0; 6], |it| it.bits));
    Ok(match name {
        EGL_BUFFER_SIZE => (color.iter().sum(), Rule::AtLeast),
        EGL_RED_SIZE => (color[0], Rule::AtLeast),
        EGL_GREEN_SIZE => (color[1], Rule::AtLeast),
        EGL_BLUE_SIZE => (color[2], Rule::AtLeast),
        EGL_ALPHA_SIZE => (color[3], Rule::AtLeast),
        EGL_DEPTH_SIZE => (depth[4], Rule::AtLeast),
        EGL_STENCIL_SIZE => (stencil[5], Rule::AtLeast),
        EGL_LUMINANCE_SIZE | EGL_ALPHA_MASK_SIZE | EGL_SAMPLE_BUFFERS | EGL_SAMPLES => (0, Rule::AtLeast),
        EGL_CONFIG_ID => (config as u32, Rule::Exact),
        EGL_COLOR_BUFFER_TYPE => (EGL_RGB_BUFFER, Rule::Exact),
        EGL_CONFIG_CAVEAT | EGL_TRANSPARENT_TYPE => (EGL_NONE, Rule::Exact),
        EGL_LEVEL | EGL_NATIVE_RENDERABLE | EGL_BIND_TO_TEXTURE_RGB | EGL_BIND_TO_TEXTURE_RGBA => {
            (0, Rule::Exact)
        }
        EGL_MIN_SWAP_INTERVAL | EGL_MAX_SWAP_INTERVAL => (0, Rule::Exact),
        EGL_RENDERABLE_TYPE | EGL_CONFORMANT => (EGL_OPENGL_ES2_BIT, Rule::Mask),
        EGL_SURFACE_TYPE => (EGL_PBUFFER_BIT | EGL_WINDOW_BIT, Rule::Mask),
        EGL_MAX_PBUFFER_WIDTH | EGL_MAX_PBUFFER_HEIGHT => (MAX_SIZE, Rule::Ignored),
        EGL_MAX_PBUFFER_PIXELS => (MAX_SIZE * MAX_SIZE, Rule::Ignored),
        EGL_NATIVE_VISUAL_ID => (x11::default_visual(native).unwrap_or(0), Rule::Ignored),
        EGL_NATIVE_VISUAL_TYPE => (EGL_NONE, Rule::Ignored),
        EGL_TRANSPARENT_RED_VALUE | EGL_TRANSPARENT_GREEN_VALUE | EGL_TRANSPARENT_BLUE_VALUE => {
            (0, Rule::Ignored)
        }
        _ => return Err(EGL_BAD_ATTRIBUTE),
    })
}

fn choose(egl: &Egl, display: Id, list: In<i32>) -> Result<Vec<Id>> {
    egl.display(display)?;
    let mut wishes: Vec<_> =
        list.pairs().filter(|&(_, wish)| wish != -1).map(|(name, wish)| (name, wish as u32)).collect();
    if wishes.iter().any(|&(name, _)| name == EGL_CONFIG_ID) {
        wishes.retain(|&(name, _)| name == EGL_CONFIG_ID);
    }
    let mut chosen = Vec::new();
    for config in 1..=COUNT {
        let (mut suits, mut color_bits) = (true, 0);
        for &(name, wish) in &wishes {
            let (value, rule) = attribute(egl, display, config, name)?;
            suits &= match rule {
                Rule::AtLeast => value >= wish,
                Rule::Exact => value == wish,
                Rule::Mask => value & wish == wish,
                Rule::Ignored => true,
            };
            color_bits += if COLOR_SIZES.contains(&name) && wish > 0 { value } else { 0 };
        }
        let [buffer, depth] =
            [EGL_BUFFER_SIZE, EGL_DEPTH_SIZE].map(|name| attribute(egl, display, config, name));
        chosen.extend(suits.then_some((Reverse(color_bits), buffer?.0, depth?.0, config)));
    }
    chosen.sort();
    Ok(chosen.into_iter().map(|(.., config)| config).collect())
}

fn list(configs: Vec<Id>, out: Out<Id>, room: i32, count: Out<i32>) -> Result<u32> {
    require(!count.is_null(), EGL_BAD_PARAMETER)?;
    count.set(out.write(configs.into_iter().take(if out.is_null() { COUNT } else { room.max(0) as usize })));
    Ok(EGL_TRUE)
}

entry_points! { with_egl;
    fn eglGetConfigs(egl, display: Id, out: Out<Id>, room: i32, count: Out<i32>) -> u32 {
        egl.display(display)?;
        list((1..=COUNT).collect(), out, room, count)?
    }
    fn eglChooseConfig(egl, display: Id, wishes: In<i32>, out: Out<Id>, room: i32, count: Out<i32>) -> u32 {
        list(choose(egl, display, wishes)?, out, room, count)?
    }
    fn eglGetConfigAttrib(egl, display: Id, config: Id, name: u32, out: Out<u32>) -> u32 {
        out.set(attribute(egl, display, config, name)?.0);
        EGL_TRUE
    }
}
