//! Rows, the sampler, and what a callback can see of the level of detail.
#![allow(clippy::undocumented_unsafe_blocks, reason = "each call keeps the rules at the top of the header")]

use super::rows::*;
use super::sampler::*;
use super::shade::*;
use super::tests::{lent, program_300, shade_quad, written};
use super::textures::*;
use super::*;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

const R8: u32 = 0x8229;

fn image(bytes: &[u8], [width, height]: [u32; 2]) -> EsslcImage {
    let (length, size) = (bytes.len(), [width, height, 1]);
    EsslcImage { bytes: bytes.as_ptr().cast(), length, format: R8, pixel_type: 0, size, strides: [0; 2] }
}

/// Binds to unit 0. Gives the status, and any reason why the texture is incomplete.
fn bind(
    units: &mut EsslcTextureUnits,
    state: EsslcSamplerState,
    images: &[EsslcImage],
) -> (EsslcStatus, String) {
    let (mut reason, first) = ([0; 100], images.as_ptr());
    let text = reason.as_mut_ptr();
    unsafe {
        let status = esslc_texture_units_bind(
            Some(units),
            0,
            ESSLC_TEXTURE_2D,
            Some(&state),
            first,
            images.len(),
            text,
            100,
        );
        (status, string(text).unwrap().into())
    }
}

#[test]
fn rows_go_in_and_come_out_and_discarding_clears_bits() {
    let fragment =
        c"out vec4 o; void main() { if (gl_FragCoord.y < 0.0) discard; o = vec4(gl_FragCoord.y * 2.0); }";
    let program = program_300(c"void main() {}", fragment, None);
    let mut executor = esslc_executor_new(program.as_deref(), ESSLC_FRAGMENT).unwrap();
    let &[y] = lent(|count| esslc_executor_inputs_read(Some(&executor), count)) else {
        panic!("only y is read")
    };
    let mut live = [0b1011, 0b11 << 62];
    unsafe {
        let row =
            array_mut(esslc_executor_input_rows(Some(&mut executor)).add(y * ESSLC_BATCH_SIZE), 128).unwrap();
        (row[1], row[126], row[127]) = (-1.0, -1.0, 21.0);
        assert_eq!(esslc_shade_rows(Some(&mut executor), live.as_mut_ptr(), None), ESSLC_OK);
        assert_eq!(*esslc_executor_output_row(Some(&executor), 3).add(127), 42.0);
        assert_eq!(esslc_shade_rows(Some(&mut executor), null_mut(), None), ESSLC_INVALID_VALUE);
    }
    assert_eq!(live, [0b1001, 1 << 63]);
    assert_eq!(esslc_executor_output_row(Some(&executor), 4), null());
}

#[test]
fn units_answer_lookups_fetches_and_sizes_from_the_callers_memory() {
    let fragment = c"uniform sampler2D map; out vec4 o; void main() {
        o = vec4(textureLod(map, vec2(0.75), 0.0).r, textureLod(map, vec2(0), 1.0).r, texelFetch(map, ivec2(0, 1), 0).r,
                 textureSize(map, 0).x); }";
    let program = program_300(c"void main() {}", fragment, None).unwrap();
    let (mut units, state) = (esslc_texture_units_new(), esslc_sampler_state_default());
    assert_eq!(state.to_rust(), Some(crate::exec::SamplerState::default()));
    let (base, mut smaller) = ([0, 0, 9, 255, 255], [0]);
    let base = EsslcImage { strides: [3, 0], ..image(&base, [2, 2]) };
    let next_level = |image, buffer: *mut u8, capacity, next: Out<EsslcImage>| unsafe {
        esslc_image_next_level(Some(image), ESSLC_TEXTURE_2D, buffer.cast(), capacity, next)
    };
    assert_eq!(written(|next| next_level(&base, null_mut(), 0, next)).length, 1);
    assert_eq!(
        next_level(&base, smaller.as_mut_ptr(), 0, Some(&mut MaybeUninit::uninit())),
        ESSLC_INVALID_VALUE
    );
    let next = written(|next| next_level(&base, smaller.as_mut_ptr(), 1, next));
    assert_eq!(next_level(&next, null_mut(), 0, Some(&mut MaybeUninit::uninit())), ESSLC_INVALID_OPERATION);

    let (images, shade) = ([base, next], |textures| shade_quad(&program, Some(&textures)).1);
    assert!(bind(&mut units, state, &images[..1]).1.contains("needs mipmaps"));
    assert_eq!(shade(esslc_texture_units_textures(Some(&units))), [0.0; 4]);
    assert_eq!(bind(&mut units, state, &images), (ESSLC_OK, String::new()));
    let mut textures = esslc_texture_units_textures(Some(&units));
    assert_eq!(shade(textures), [1.0, 128.0 / 255.0, 1.0, 2.0]);

    unsafe extern "C" fn pass_on(user: *mut c_void, lookup: *const EsslcLookup) {
        unsafe {
            let textures = &*user.cast::<EsslcTextures>();
            textures.sample.unwrap()(textures.user, lookup);
        }
    }
    let own = EsslcTextures { sample: Some(pass_on), user: (&raw mut textures).cast() };
    assert_eq!(shade(own), [1.0, 128.0 / 255.0, 0.0, 0.0]);
    assert_eq!(esslc_texture_units_clear(Some(&mut units)), ESSLC_OK);
    assert_eq!(shade(esslc_texture_units_textures(Some(&units))), [0.0; 4]);
}

#[test]
fn bad_images_and_states_are_refused() {
    let (units, state, four) = (&mut *esslc_texture_units_new(), esslc_sampler_state_default(), &[0; 4]);
    assert_eq!(bind(units, state, &[image(four, [5, 1])]).0, ESSLC_INVALID_VALUE);
    assert_eq!(bind(units, state, &[image(four, [u32::MAX; 2])]).0, ESSLC_INVALID_VALUE);
    assert_eq!(
        bind(units, state, &[EsslcImage { strides: [usize::MAX, 0], ..image(four, [2, 2]) }]).0,
        ESSLC_INVALID_VALUE
    );
    assert_eq!(bind(units, state, &[EsslcImage { format: 7, ..image(four, [1, 1]) }]).0, ESSLC_INVALID_ENUM);
    assert_eq!(bind(units, EsslcSamplerState { magnify: state.minify, ..state }, &[]).0, ESSLC_INVALID_ENUM);
    assert_eq!(bind(units, state, &[image(four, [0, 1])]), (ESSLC_OK, "it has no base level".into()));
}

#[test]
fn a_callback_sees_the_bias_the_level_the_gradients_and_every_level_of_detail() {
    unsafe extern "C" fn sample(_: *mut c_void, lookup: *const EsslcLookup) {
        unsafe {
            let (lookup, EsslcDetail { bias, level, gradients }) =
                (&*lookup, esslc_lookup_detail(lookup.as_ref()));
            assert_eq!(esslc_lookup_levels_of_detail(Some(lookup), 8, 8, 1, lookup.texels[0]), ESSLC_OK);
            let given = [bias, level, gradients[1][1]].map(|row| row.as_ref().copied().unwrap_or(0.0));
            *lookup.texels[1] = 100.0 * given[0] + 10.0 * given[1] + given[2];
        }
    }
    let fragment = c"uniform sampler2D map; out vec4 o; void main() { vec2 at = gl_FragCoord.xy;
        o = vec4(textureGrad(map, at, vec2(0), vec2(0, 2)).rg, textureLod(map, at, 3.0).g, texture(map, at, 5.0).g); }";
    let program = program_300(c"void main() {}", fragment, None);
    let mut executor = esslc_executor_new(program.as_deref(), ESSLC_FRAGMENT).unwrap();
    let textures = EsslcTextures { sample: Some(sample), user: null_mut() };
    assert_eq!(
        unsafe { esslc_shade_rows(Some(&mut executor), [15, 0].as_mut_ptr(), Some(&textures)) },
        ESSLC_OK
    );
    let color = [0, 1, 2, 3].map(|output| unsafe { *esslc_executor_output_row(Some(&executor), output) });
    assert_eq!(color, [4.0, 2.0, 30.0, 500.0]);
}
