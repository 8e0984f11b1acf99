//! Rows, which hold a number for each invocation of a batch, and running plain loops over them with the
//! processor's widest vectors.
//!
//! Code is only widened if it is inlined into [`Vectors::run`], hence every `#[inline(always)]` here.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use std::ops::{Deref, DerefMut};

/// The invocations in one batch. Each four adjacent invocations are a quad.
pub const BATCH_SIZE: usize = 128;
/// The invocations that a kernel loads, computes and stores at once.
pub(crate) const CHUNK: usize = 16;

/// A set of a batch's invocations, with the first in bit 0.
pub(crate) type Invocations = u128;

/// The first `count` invocations.
pub(crate) fn first_invocations(count: usize) -> Invocations {
    Invocations::MAX.checked_shr((BATCH_SIZE - count) as u32).unwrap_or(0)
}

/// All invocations of each quad that has any.
#[inline(always)]
pub(crate) fn whole_quads(mask: Invocations) -> Invocations {
    // Gather each quad's bits in its lowest, keep every fourth bit, and multiply each into the three above it.
    let pairs = mask | mask >> 1;
    let corners = (pairs | pairs >> 2) & (Invocations::MAX / 15);
    corners * 15
}

/// Call this in a loop over chunks whose body works on one chunk. It stops the optimiser from vectorising
/// across the chunks, with gathers, where it should vectorise each of them.
#[inline(always)]
pub(crate) fn keep_chunks_apart() {
    std::hint::black_box(());
}

/// `chosen` in the invocations whose bit is set, and `other` in the rest.
#[inline(always)]
pub(crate) fn select(bits: u16, chosen: [f32; CHUNK], mut other: [f32; CHUNK]) -> [f32; CHUNK] {
    for invocation in 0..CHUNK {
        other[invocation] =
            if u32::from(bits) & 1 << invocation != 0 { chosen[invocation] } else { other[invocation] };
    }
    other
}

/// One scalar of every invocation in a batch.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Row<T = f32>(pub [T; BATCH_SIZE]);

impl Row {
    /// Zero for every invocation.
    pub const ZERO: Row = Row([0.0; BATCH_SIZE]);
}

impl<T> Row<T> {
    #[inline(always)]
    pub(crate) fn chunk(&self, index: usize) -> &[T; CHUNK] {
        &self.0.as_chunks().0[index]
    }

    #[inline(always)]
    pub(crate) fn chunk_mut(&mut self, index: usize) -> &mut [T; CHUNK] {
        &mut self.0.as_chunks_mut().0[index]
    }
}

impl<T> Deref for Row<T> {
    type Target = [T; BATCH_SIZE];

    #[inline(always)]
    fn deref(&self) -> &[T; BATCH_SIZE] {
        &self.0
    }
}

impl<T> DerefMut for Row<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T; BATCH_SIZE] {
        &mut self.0
    }
}

/// What [`Vectors::compare`] asks of two numbers. If either is NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Less,
    LessEqual,
    NotEqual,
}

/// A set of vector instructions that this processor has. All sets give the same bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors {
    /// For code that is written in vectors.
    pub level: Level,
    /// Loops can use AVX-512. `fearless_simd` leaves out Skylake and Cascade Lake, so we detect it ourselves.
    has_avx512: bool,
}

impl Vectors {
    /// Every set that can run here, from the build's own target, such as SSE2 or NEON, to the widest.
    #[cfg(test)]
    pub fn available() -> [Vectors; 3] {
        let widest = Vectors::widest();
        let level = widest.level;
        #[cfg(target_arch = "x86_64")]
        let level = level.as_avx2().map_or(level, Level::Avx2);
        [
            Vectors { level: Level::baseline(), has_avx512: false },
            Vectors { level, has_avx512: false },
            widest,
        ]
    }

    /// `--cfg disable_dispatch_avx512`, which `fearless_simd` heeds too, holds a build to AVX2.
    pub fn widest() -> Vectors {
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx512 = false;
        #[cfg(target_arch = "x86_64")]
        let has_avx512 = !cfg!(disable_dispatch_avx512)
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Vectors { level: Level::new(), has_avx512 }
    }

    /// The invocations in which `a` compares so with `b`.
    pub fn compare(self, comparison: Comparison, a: &Row, b: &Row) -> Invocations {
        dispatch!(self.level, simd => {
            let mut bytes = [0; BATCH_SIZE / 8];
            macro_rules! each_chunk {
                ($compare:ident) => {
                    for (chunk, bits) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
                        let (a, b) = (f32x16::load_array_ref(simd, a.chunk(chunk)), f32x16::load_array_ref(simd, b.chunk(chunk)));
                        *bits = (a.$compare(b).to_bitmask() as u16).to_le_bytes();
                    }
                };
            }
            match comparison {
                Comparison::Equal => each_chunk!(simd_eq),
                Comparison::Less => each_chunk!(simd_lt),
                Comparison::LessEqual => each_chunk!(simd_le),
                Comparison::NotEqual => each_chunk!(simd_ne),
            }
            Invocations::from_le_bytes(bytes)
        })
    }

    /// Runs `work`, an `#[inline(always)]` closure, compiled for this set.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx512 {
            #[expect(unsafe_code, reason = "the only way into a function with more target features")]
            // SAFETY: `widest` has detected each feature that the function enables.
            return unsafe { with_avx512(work) };
        } else if let Some(avx2) = self.level.as_avx2() {
            return avx2.vectorize(work);
        }
        with_baseline(work)
    }
}

#[inline(never)]
fn with_baseline<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}
