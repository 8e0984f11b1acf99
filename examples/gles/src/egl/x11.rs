//! The two questions that a window surface has for Xlib, which is loaded only if the caller gave a connection.
#![allow(unsafe_code)]

use libloading::Library;
use std::sync::LazyLock;

// SAFETY: a caller that has a connection has loaded Xlib already.
static XLIB: LazyLock<Option<Library>> = LazyLock::new(|| unsafe { Library::new("libX11.so.6") }.ok());

fn xlib(display: usize) -> Option<&'static Library> {
    if display == 0 { None } else { XLIB.as_ref() }
}

/// The visual with which to make a window, for any configuration.
pub fn default_visual(display: usize) -> Option<u32> {
    let xlib = xlib(display)?;
    // SAFETY: these are Xlib's signatures, and the connection is the caller's promise.
    unsafe {
        let screen = xlib.get::<unsafe extern "C" fn(usize) -> i32>(b"XDefaultScreen").ok()?;
        let visual = xlib.get::<unsafe extern "C" fn(usize, i32) -> usize>(b"XDefaultVisual").ok()?;
        let id = xlib.get::<unsafe extern "C" fn(usize) -> usize>(b"XVisualIDFromVisual").ok()?;
        Some(id(visual(display, screen(display))) as u32)
    }
}

pub fn window_size(display: usize, window: usize) -> Option<[u32; 2]> {
    type GetGeometry = unsafe extern "C" fn(
        usize,
        usize,
        &mut usize,
        &mut u32,
        &mut u32,
        &mut u32,
        &mut u32,
        &mut u32,
        &mut u32,
    ) -> i32;
    let [x, y, width, height, border, depth] = &mut [0; 6];
    // SAFETY: as above.
    let status = unsafe {
        xlib(display)?.get::<GetGeometry>(b"XGetGeometry").ok()?(
            display, window, &mut 0, x, y, width, height, border, depth,
        )
    };
    (status != 0).then_some([*width, *height])
}
