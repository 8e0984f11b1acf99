//! An OpenGL ES 2.0 and EGL driver on esslc's public API. `docs/driver.md` is its guide.

#[macro_use]
mod boundary;

mod attributes;
mod buffers;
mod context;
mod draw;
mod egl;
mod enums;
mod framebuffers;
mod names;
mod pixels;
mod programs;
mod queries;
mod renderbuffers;
mod shaders;
mod state;
mod textures;
mod transfers;
mod uniforms;

/// Every exported function, by the file that defines it.
const ENTRY_POINTS: &[boundary::EntryPoints] = &[
    attributes::ENTRY_POINTS,
    buffers::ENTRY_POINTS,
    draw::ENTRY_POINTS,
    egl::ENTRY_POINTS,
    egl::configs::ENTRY_POINTS,
    egl::contexts::ENTRY_POINTS,
    egl::surfaces::ENTRY_POINTS,
    egl::unsupported::ENTRY_POINTS,
    framebuffers::ENTRY_POINTS,
    programs::ENTRY_POINTS,
    queries::ENTRY_POINTS,
    renderbuffers::ENTRY_POINTS,
    shaders::ENTRY_POINTS,
    state::ENTRY_POINTS,
    textures::ENTRY_POINTS,
    transfers::ENTRY_POINTS,
    uniforms::ENTRY_POINTS,
];
