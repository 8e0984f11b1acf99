//! Lookups follow section 3.7 of OpenGL ES 2.0, on both executors.

use esslc::Shader;
use esslc::exec::{Engine, Executor, Filter, Texture, Textures, Wrap};
use esslc::il::Target;

fn texture(target: Target, size: [u32; 3], reds: &[u8], filter: Filter, wrap: Wrap) -> Texture {
    let rgba: Vec<u8> = reds.iter().flat_map(|&red| [red, 255 - red, 0, 255]).collect();
    Texture::new(target, size, &rgba, filter, wrap).unwrap()
}

/// The first fragment's texel, times 255, in a quad where `v0` starts at `at` and changes by `v1` across and `v2` up.
fn texel(code: &str, textures: &dyn Textures, at: [f32; 4], across: [f32; 4], up: [f32; 4]) -> [f32; 4] {
    let text = format!(
        "!!ESSLfp1.0
         INPUT v0 : high vec4[3] = inputs;
         PARAM s0 : low sampler2D[2] = images;
         PARAM s2 : low samplerCube = cube;
         PARAM s3 : low sampler3D = volume;
         OUTPUT o0 : medium vec4 = gl_FragColor;
         ADDRESS a0;
         main: {code}; END"
    );
    let inputs = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
        .map(|(x, y)| [std::array::from_fn(|c| at[c] + x * across[c] + y * up[c]), across, up]);
    let [simd, reference] = [Engine::Simd, Engine::Reference].map(|engine| {
        let (mut executor, mut outputs) =
            (Executor::new(&Shader::from_text(text.as_bytes()).unwrap(), engine), [[0.0; 4]; 4]);
        executor.set_uniforms(&[], &[0, 1, 2, 3]);
        executor.shade_quads(&mut [15], inputs.as_flattened(), &mut outputs, textures).unwrap();
        outputs[0]
    });
    assert_eq!(simd, reference);
    simd.map(|channel| (channel * 255.0 * 16.0).round() / 16.0)
}

fn red(code: &str, texture: &Texture, at: [f32; 4]) -> f32 {
    texel(code, texture, at, [0.0; 4], [0.0; 4])[0]
}

const PLAIN: &str = "TEX o0, v0, s0, 2D";

#[test]
fn filters() {
    let image = |filter| texture(Target::Texture2D, [2, 2, 1], &[0, 40, 80, 200], filter, Wrap::Clamp);
    let points = [[0.25, 0.25], [0.5, 0.25], [0.25, 0.625], [0.5, 0.5], [1.0, 1.0]];
    let reds = |filter| points.map(|[s, t]| red(PLAIN, &image(filter), [s, t, 0.0, 0.0]));
    assert_eq!(reds(Filter::Nearest), [0.0, 40.0, 80.0, 200.0, 200.0]);
    assert_eq!(reds(Filter::Linear), [0.0, 20.0, 60.0, 80.0, 200.0]);
    assert_eq!(texel(PLAIN, &image(Filter::Linear), [0.5; 4], [0.0; 4], [0.0; 4]), [80.0, 175.0, 0.0, 255.0]);
    assert_eq!(red("TXP o0, v0, s0, 2D", &image(Filter::Linear), [-1.0, -0.5, 0.0, -2.0]), 20.0);
}

#[test]
fn wrap_modes_on_both_axes() {
    let cases = [
        (Filter::Nearest, Wrap::Repeat, [120.0, 0.0, 0.0, 0.0, 120.0]),
        (Filter::Nearest, Wrap::Clamp, [0.0, 0.0, 120.0, 120.0, 120.0]),
        (Filter::Nearest, Wrap::Mirror, [0.0, 0.0, 120.0, 120.0, 0.0]),
        (Filter::Linear, Wrap::Repeat, [120.0, 60.0, 60.0, 0.0, 120.0]),
        (Filter::Linear, Wrap::Clamp, [0.0, 0.0, 120.0, 120.0, 120.0]),
        (Filter::Linear, Wrap::Mirror, [0.0, 0.0, 120.0, 120.0, 0.0]),
    ];
    for (filter, wrap, expected) in cases {
        let [wide, tall] =
            [[3, 1, 1], [1, 3, 1]].map(|size| texture(Target::Texture2D, size, &[0, 30, 120], filter, wrap));
        let coordinates = [-1.0, 0.0, 6.0, 7.0, 11.0].map(|sixths| sixths / 6.0);
        assert_eq!(
            coordinates.map(|s| red(PLAIN, &wide, [s, 0.3, 0.0, 0.0])),
            expected,
            "{filter:?} {wrap:?}"
        );
        assert_eq!(
            coordinates.map(|t| red(PLAIN, &tall, [0.3, t, 0.0, 0.0])),
            expected,
            "{filter:?} {wrap:?}"
        );
        for wild in [f32::NAN, f32::INFINITY, -1e30] {
            assert!((0.0..=120.0).contains(&red(PLAIN, &wide, [wild; 4])));
        }
    }
}

/// One bright corner, which reads 192, 48, 12 and 3 at levels 0 to 3.
fn corner() -> Texture {
    let reds: Vec<u8> = (0..64).map(|texel| if texel == 0 { 192 } else { 0 }).collect();
    texture(Target::Texture2D, [8, 8, 1], &reds, Filter::Mipmap, Wrap::Clamp)
}

#[test]
fn levels_of_detail() {
    let (image, none) = (corner(), [0.0; 4]);
    let explicit = [-1.0, 0.0, 0.5, 1.0, 2.0, 3.0, 9.0]
        .map(|level| red("TXL o0, v0, s0, 2D", &image, [0.0, 0.0, 0.0, level]));
    assert_eq!(explicit, [192.0, 192.0, 120.0, 48.0, 12.0, 3.0, 3.0]);
    for code in [PLAIN, "TXD o0, v0, v1, v2, s0, 2D"] {
        for (texels, expected) in [(0.5, 192.0), (2.0, 48.0), (8f32.sqrt(), 30.0), (-4.0, 12.0)] {
            let (long, short) = ([0.6 * texels / 8.0, 0.8 * texels / 8.0, 9.0, 0.0], [0.01, 0.0, 0.0, 0.0]);
            assert_eq!(texel(code, &image, none, long, short)[0], expected);
            assert_eq!(texel(code, &image, none, short, long)[0], expected);
        }
    }
    let biased =
        |bias| texel("TXB o0, v0, s0, 2D", &image, [0.0, 0.0, 0.0, bias], [0.25, 0.0, 0.0, 0.0], none)[0];
    assert_eq!([-1.0, 0.0, 1.0].map(biased), [192.0, 48.0, 12.0]);
}

#[test]
fn mipmaps_of_odd_sizes_take_in_every_texel() {
    let image = texture(Target::Texture2D, [3, 1, 1], &[0, 30, 120], Filter::Mipmap, Wrap::Repeat);
    assert_eq!(red("TXL o0, v0, s0, 2D", &image, [0.5, 0.5, 0.0, 1.0]), 50.0);
}

#[test]
fn cube_faces_and_their_axes() {
    let reds: Vec<u8> = (0..24).map(|texel| texel / 4 * 10 + texel % 4).collect();
    let cube = texture(Target::Cube, [2, 2, 6], &reds, Filter::Nearest, Wrap::Clamp);
    // For each face: its own axis, and the directions in which s and t grow.
    let faces = [
        [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
        [[-1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[0, 1, 0], [1, 0, 0], [0, 0, 1]],
        [[0, -1, 0], [1, 0, 0], [0, 0, -1]],
        [[0, 0, 1], [1, 0, 0], [0, -1, 0]],
        [[0, 0, -1], [-1, 0, 0], [0, -1, 0]],
    ];
    for (face, [out, along_s, along_t]) in faces.into_iter().enumerate() {
        for (texel, (s, t)) in [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter().enumerate() {
            let [x, y, z] =
                [0, 1, 2].map(|axis| (3 * out[axis] + s * along_s[axis] + t * along_t[axis]) as f32);
            assert_eq!(red("TEX o0, v0, s2, CUBE", &cube, [x, y, z, 0.0]), (10 * face + texel) as f32);
        }
    }
}

#[test]
fn a_cube_is_filtered_across_its_edges() {
    let reds: Vec<u8> = (0..24).map(|texel| texel / 4 * 30 + texel % 4 * 6).collect();
    let cube = texture(Target::Cube, [2, 2, 6], &reds, Filter::Linear, Wrap::Repeat);
    let red_at = |[x, y, z]: [f32; 3]| red("TEX o0, v0, s2, CUBE", &cube, [x, y, z, 0.0]);
    // Texels 0 of +X and 1 of +Z; 0 of -Y and 3 of -X; then with 3 of +Y.
    assert_eq!(red_at([2.0, 1.0, 2.0]), (0.0 + 126.0) / 2.0);
    assert_eq!(red_at([-2.0, -2.0, 1.0]), (90.0 + 48.0) / 2.0);
    assert_eq!(red_at([1.0, 1.0, 1.0]), (0.0 + 126.0 + 78.0) / 3.0);
}

#[test]
fn a_cube_s_level_of_detail_is_measured_on_its_face() {
    // The middle of a face reads 192 at level 0, 48 at level 1 and 12 at level 2.
    let reds: Vec<u8> =
        (0..6 * 64).map(|texel| if [27, 28, 35, 36].contains(&(texel % 64)) { 192 } else { 0 }).collect();
    let cube = texture(Target::Cube, [8, 8, 6], &reds, Filter::Mipmap, Wrap::Clamp);
    let (at, none) = ([0.0, -2.0, 0.0, 0.0], [0.0; 4]);
    assert_eq!(texel("TXD o0, v0, v1, v2, s2, CUBE", &cube, at, [1.0, 0.0, 0.0, 0.0], none)[0], 48.0);
    assert_eq!(texel("TEX o0, v0, s2, CUBE", &cube, at, none, [0.0, 0.0, 2.0, 0.0])[0], 12.0);
    // Moving along the direction itself stays on one texel.
    assert_eq!(texel("TEX o0, v0, s2, CUBE", &cube, at, at, none)[0], 192.0);
}

#[test]
fn volumes() {
    let volume = |filter, wrap| texture(Target::Texture3D, [2, 1, 2], &[0, 40, 80, 200], filter, wrap);
    let reds = |filter, wrap| {
        [0.0, 0.375, 0.75].map(|r| red("TEX o0, v0, s3, 3D", &volume(filter, wrap), [0.75, 0.5, r, 0.0]))
    };
    assert_eq!(reds(Filter::Nearest, Wrap::Repeat), [40.0, 40.0, 200.0]);
    assert_eq!(reds(Filter::Linear, Wrap::Repeat), [120.0, 80.0, 200.0]);
    assert_eq!(reds(Filter::Linear, Wrap::Clamp), [40.0, 80.0, 200.0]);
    let minified = texel(
        "TEX o0, v0, s3, 3D",
        &volume(Filter::Mipmap, Wrap::Clamp),
        [0.0; 4],
        [0.0, 0.0, 1.0, 0.0],
        [0.0; 4],
    );
    assert_eq!(minified[0], 80.0);
}

#[test]
fn units_are_chosen_at_run_time_and_may_be_empty() {
    let flat = |red| Some(texture(Target::Texture2D, [1, 1, 1], &[red], Filter::Linear, Wrap::Repeat));
    let (units, none) = (vec![flat(10), flat(20), flat(30)], [0.0; 4]);
    let chosen =
        |index| texel("ARL a0.x, v0; TEX o0, v0, s0[a0.x of 2], 2D", &units, [index; 4], [1.0; 4], none)[0];
    assert_eq!([0.0, 1.0, 5.0].map(chosen), [10.0, 20.0, 20.0]);
    for code in ["TEX o0, v0, s2, CUBE", "TEX o0, v0, s3, 3D"] {
        assert_eq!(texel(code, &units, [1.0; 4], none, none), [0.0, 0.0, 0.0, 255.0]);
    }
}

#[test]
fn bad_sizes_are_errors() {
    let error = |target, size, bytes| {
        Texture::new(target, size, &vec![0; bytes], Filter::Linear, Wrap::Repeat).unwrap_err().to_string()
    };
    assert_eq!(error(Target::Texture2D, [2, 2, 1], 15), "2x2x1 texels take 16 bytes, not 15");
    assert_eq!(error(Target::Texture2D, [0, 2, 1], 0), "a texture of 0x2x1 texels is empty or too large");
    assert_eq!(error(Target::Cube, [2, 1, 6], 48), "a cube map's faces must be square, not 2x1");
    assert!(error(Target::Texture3D, [u32::MAX; 3], 0).ends_with("too large"));
}
