//! The border with C: the caller's pointers, the one lock, and the end of any panic.
#![allow(unsafe_code)]

use crate::context::Context;
use crate::egl::{Egl, THREAD};
use crate::enums::*;
use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex, PoisonError};

/// The error is what `glGetError` or `eglGetError` will return.
pub type Result<T = ()> = std::result::Result<T, u32>;

pub type EntryPoints = &'static [(&'static str, *const c_void)];

pub fn require(condition: bool, error: u32) -> Result {
    if condition { Ok(()) } else { Err(error) }
}

/// A `GLsizei` or the like, which may not be negative.
pub fn natural<T: TryFrom<N>, N>(number: N) -> Result<T> {
    T::try_from(number).map_err(|_| GL_INVALID_VALUE)
}

/// The value if it is one of these.
pub fn one_of(value: u32, allowed: &[u32]) -> Result<u32> {
    require(allowed.contains(&value), GL_INVALID_ENUM).map(|()| value)
}

/// Exports functions whose first parameter is the state that `$enter` lends. A body may fail with `?`, and the function
/// then returns zero, or the value after `|`. C's last parameters may be left out where nothing reads them.
macro_rules! entry_points {
    ($enter:ident; $(
        fn $name:ident($state:pat_param $(, $argument:ident: $ty:ty)* $(,)?)
        $(-> $result:ty $(| $failed:literal)?)? $body:block
    )*) => {
        $(
            #[allow(unsafe_code, clippy::unit_arg, clippy::needless_question_mark)]
            #[unsafe(no_mangle)]
            unsafe extern "C" fn $name($($argument: $ty),*) $(-> $result)? {
                $crate::boundary::$enter(|$state| Ok($body)) $($(.or(Some($failed)))?)? .unwrap_or_default()
            }
        )*

        pub const ENTRY_POINTS: $crate::boundary::EntryPoints = &[$((stringify!($name), $name as *const _)),*];
    };
}

#[derive(Default)]
struct Driver(Egl);

// SAFETY: every `Rc` and pointer in the driver is reached only through `DRIVER`'s lock.
unsafe impl Send for Driver {}

static DRIVER: LazyLock<Mutex<Driver>> = LazyLock::new(Mutex::default);

/// Runs an EGL call, and records its error.
pub fn with_egl<T>(call: impl FnOnce(&mut Egl) -> Result<T>) -> Option<T> {
    let mut driver = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
    let result = catch_unwind(AssertUnwindSafe(|| call(&mut driver.0))).unwrap_or(Err(EGL_BAD_ALLOC));
    THREAD.with(|thread| thread.error.set(result.as_ref().err().copied()));
    result.ok()
}

/// Runs a GL call on the thread's context, if it has one. A panic becomes the error that leaves GL's state undefined.
pub fn with_context<T>(call: impl FnOnce(&mut Context) -> Result<T>) -> Option<T> {
    let mut driver = DRIVER.lock().unwrap_or_else(PoisonError::into_inner);
    let gl = &mut driver.0.current()?.gl;
    let result = catch_unwind(AssertUnwindSafe(|| call(gl))).unwrap_or(Err(GL_OUT_OF_MEMORY));
    result.map_err(|error| gl.error.get_or_insert(error)).ok()
}

/// A pointer that the caller gave, to as many values as the specification says. Null points to none.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn address(self) -> usize {
        self.0 as usize
    }

    pub fn slice<'a>(self, length: usize) -> Option<&'a [T]> {
        // SAFETY: the caller's promise.
        (!self.0.is_null()).then(|| unsafe { std::slice::from_raw_parts(self.0, length) })
    }

    /// Values that the call cannot do without.
    pub fn needed<'a>(self, length: usize) -> Result<&'a [T]> {
        if length == 0 { Ok(&[]) } else { self.slice(length).ok_or(GL_INVALID_VALUE) }
    }
}

impl In<u8> {
    /// The bytes before the first zero.
    pub fn text<'a>(self) -> &'a [u8] {
        // SAFETY: the caller's promise.
        if self.0.is_null() { &[] } else { unsafe { CStr::from_ptr(self.0.cast()) }.to_bytes() }
    }

    /// A GLSL name. What is not UTF-8 names nothing.
    pub fn name<'a>(self) -> &'a str {
        str::from_utf8(self.text()).unwrap_or_default()
    }
}

impl In<i32> {
    /// The names and values in a list of EGL attributes.
    pub fn pairs(self) -> impl Iterator<Item = (u32, i32)> {
        (0..).step_by(2).map_while(move |at| {
            let name = self.slice(at + 1)?[at] as u32;
            if name == EGL_NONE { None } else { Some((name, self.slice(at + 2)?[at + 1])) }
        })
    }
}

/// As `In`, for results. Those written to null are dropped.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn slice<'a>(self, length: usize) -> Option<&'a mut [T]> {
        // SAFETY: the caller's promise.
        (!self.is_null()).then(|| unsafe { std::slice::from_raw_parts_mut(self.0, length) })
    }

    /// Returns how many values there were.
    pub fn write(self, values: impl IntoIterator<Item = T>) -> i32 {
        let mut count = 0;
        for value in values {
            if !self.is_null() {
                // SAFETY: the caller's promise.
                unsafe { self.0.add(count).write_unaligned(value) };
            }
            count += 1;
        }
        count as i32
    }

    pub fn set(self, value: T) {
        self.write([value]);
    }
}

impl Out<u8> {
    /// Writes as much of a string as fits with its zero, and its length without.
    pub fn set_text(self, text: &[u8], room: i32, length: Out<i32>) -> Result {
        let room: usize = natural(room)?;
        let kept = &text[..text.len().min(room.saturating_sub(1))];
        self.write(kept.iter().copied().chain([0]).take(room));
        length.set(kept.len() as i32);
        Ok(())
    }
}

/// The room that `set_text` needs, as GL reports it: none for no text.
pub fn text_room(text: &[u8]) -> usize {
    text.len() + usize::from(!text.is_empty())
}

/// Memory whose size the caller chose: these bytes, and then zeros.
pub fn allocate(length: usize, start: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| GL_OUT_OF_MEMORY)?;
    bytes.extend_from_slice(start);
    bytes.resize(length, 0);
    Ok(bytes)
}
