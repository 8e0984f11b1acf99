//! What section 3.8 of OpenGL ES 3.0 adds to sampling, on both executors.

use esslc::Shader;
use esslc::exec::{Compare, Engine, Executor, Filter, Format, Texture, TextureOptions, Textures, Wrap};
use esslc::il::Target;

fn options(format: Format, filter: Filter, wrap: Wrap, compare: Option<Compare>) -> TextureOptions {
    let mut options = TextureOptions::default();
    (options.format, options.filter, options.wrap, options.compare) = (format, filter, wrap, compare);
    options
}

/// Each level is given as its reds. Green is 255 less red, blue 0 and alpha 255.
fn texture(target: Target, size: [u32; 3], levels: &[&[u8]], options: TextureOptions) -> Texture {
    let rgba = |reds: &&[u8]| reds.iter().flat_map(|&red| [red, 255 - red, 0, 255]).collect();
    let levels: Vec<Vec<u8>> = levels.iter().map(rgba).collect();
    let smaller: Vec<_> = levels[1..].iter().map(Vec::as_slice).collect();
    Texture::with(target, size, &levels[0], Some(&smaller), options).unwrap()
}

fn colors(filter: Filter, wrap: Wrap) -> TextureOptions {
    options(Format::Rgba8, filter, wrap, None)
}

/// The first fragment's result, in a quad where `v0` starts at `at` and changes by `v1` across.
fn look_up(sampler: &str, code: &str, textures: &dyn Textures, at: [f32; 4], across: [f32; 4]) -> [f32; 4] {
    let text = format!(
        "!!ESSLfp3.0
         INPUT v0 : high vec4[2] = inputs;
         PARAM s0 : low {sampler} = map;
         OUTPUT o0 : high vec4 = color;
         main: {code}; END"
    );
    let shader = Shader::from_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let moved = std::array::from_fn(|c| if across[c] == 0.0 { at[c] } else { at[c] + across[c] });
    let inputs = [at, moved, at, moved].map(|place| [place, across]);
    let [simd, reference] = [Engine::Simd, Engine::Reference].map(|engine| {
        let mut outputs = [[0.0; 4]; 4];
        Executor::new(&shader, engine)
            .shade_quads(&mut [15], inputs.as_flattened(), &mut outputs, textures)
            .unwrap();
        outputs[0]
    });
    assert_eq!(simd.map(f32::to_bits), reference.map(f32::to_bits));
    simd
}

/// Times 255.
fn red(sampler: &str, code: &str, textures: &dyn Textures, at: [f32; 4]) -> f32 {
    (look_up(sampler, code, textures, at, [0.0; 4])[0] * 255.0 * 16.0).round() / 16.0
}

/// For a lookup that takes integers and gives them.
fn integers(sampler: &str, code: &str, textures: &dyn Textures, at: [i32; 4]) -> [i32; 4] {
    look_up(sampler, code, textures, at.map(|it| f32::from_bits(it as u32)), [0.0; 4])
        .map(|it| it.to_bits() as i32)
}

const THREE_LEVELS: &[&[u8]] = &[&[0, 16, 32, 48], &[100, 140], &[200]];

#[test]
fn each_filter_picks_and_blends_its_levels() {
    for (filter, expected) in [
        (Filter::Nearest, [16.0; 5]),
        (Filter::Linear, [20.0; 5]),
        (Filter::NearestMipmapNearest, [16.0, 16.0, 100.0, 100.0, 200.0]),
        (Filter::LinearMipmapNearest, [20.0, 20.0, 115.0, 115.0, 200.0]),
        (Filter::NearestMipmapLinear, [16.0, 58.0, 79.0, 150.0, 200.0]),
        (Filter::Mipmap, [20.0, 67.5, 91.25, 157.5, 200.0]),
    ] {
        let texture = texture(Target::Texture2D, [4, 1, 1], THREE_LEVELS, colors(filter, Wrap::Clamp));
        let at = |level| red("sampler2D", "TXL o0, v0, s0, 2D", &texture, [0.4375, 0.5, 0.0, level]);
        assert_eq!([-1.0, 0.5, 0.75, 1.5, 9.0].map(at), expected, "{filter:?}");
    }
}

#[test]
fn a_short_list_of_levels_ends_the_mipmaps() {
    for filter in [Filter::Mipmap, Filter::NearestMipmapNearest] {
        let texture = texture(Target::Texture2D, [4, 1, 1], &THREE_LEVELS[..2], colors(filter, Wrap::Clamp));
        assert_eq!(red("sampler2D", "TXL o0, v0, s0, 2D", &texture, [0.0, 0.0, 0.0, 5.0]), 100.0);
    }
}

#[test]
fn offsets_count_texels_of_the_level_that_is_read_and_are_wrapped() {
    for (wrap, expected) in [
        (Wrap::Repeat, [32.0, 48.0, 140.0]),
        (Wrap::Clamp, [32.0, 0.0, 140.0]),
        (Wrap::Mirror, [32.0, 48.0, 140.0]),
    ] {
        let texture = texture(Target::Texture2D, [4, 1, 1], THREE_LEVELS, colors(Filter::Mipmap, wrap));
        let at = |(s, level, offset)| {
            red("sampler2D", &format!("TXL o0, v0, s0, 2D, ({offset}, 7)"), &texture, [s, 0.5, 0.0, level])
        };
        assert_eq!([(0.125, 0.0, 2), (0.125, 0.0, -5), (0.25, 1.0, 1)].map(at), expected, "{wrap:?}");
    }
    let volume =
        texture(Target::Texture3D, [1, 1, 4], &THREE_LEVELS[..1], colors(Filter::Linear, Wrap::Mirror));
    assert_eq!(red("sampler3D", "TEX o0, v0, s0, 3D, (0, 0, -3)", &volume, [0.25; 4]), 24.0);
}

#[test]
fn an_array_s_layer_is_rounded_and_clamped_and_never_blended() {
    let levels: &[&[u8]] = &[&[10, 10, 20, 20, 30, 30], &[40, 50, 60]];
    let array = texture(Target::Array2D, [2, 1, 3], levels, colors(Filter::Mipmap, Wrap::Repeat));
    let at = |layer| red("sampler2DArray", "TEX o0, v0, s0, ARRAY2D", &array, [0.5, 0.5, layer, 0.0]);
    assert_eq!([-3.0, 0.49, 0.5, 1.6, 1e30, f32::NAN].map(at), [10.0, 10.0, 20.0, 30.0, 30.0, 10.0]);
    // Only s and t choose the level.
    let moving = |across| look_up("sampler2DArray", "TEX o0, v0, s0, ARRAY2D", &array, [0.5; 4], across)[0];
    let reds = [[0.0, 0.0, 9.0, 0.0], [1.0, 0.0, 0.0, 0.0]].map(moving);
    assert_eq!(reds.map(|red| (red * 255.0).round()), [20.0, 50.0]);
}

fn depths(filter: Filter, compare: Compare) -> TextureOptions {
    options(Format::Depth, filter, Wrap::Clamp, Some(compare))
}

#[test]
fn comparisons_put_the_reference_on_the_left() {
    use Compare::*;
    let all = [Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always];
    for (passing, compare) in all.into_iter().enumerate() {
        let shadow = texture(Target::Shadow2D, [1, 1, 1], &[&[51]], depths(Filter::Nearest, compare));
        for (bit, reference) in [0.1, 0.2, 0.3].into_iter().enumerate() {
            let result =
                look_up("sampler2DShadow", "TEX o0, v0, s0, SHADOW2D", &shadow, [reference; 4], [0.0; 4]);
            let expected = (passing >> bit & 1) as f32;
            assert_eq!(result, [expected, expected, expected, 1.0], "{reference} {compare:?}");
        }
    }
}

#[test]
fn a_reference_is_divided_and_clamped_and_its_results_are_blended() {
    let shadow =
        texture(Target::Shadow2D, [2, 1, 1], &[&[0, 255]], depths(Filter::Linear, Compare::LessEqual));
    let lit = |code, at| red("sampler2DShadow", code, &shadow, at) / 255.0;
    assert_eq!(lit("TEX o0, v0, s0, SHADOW2D", [0.375, 0.0, 7.0, 0.0]), 0.25);
    assert_eq!(lit("TXP o0, v0, s0, SHADOW2D", [-1.0, 0.0, -1.0, -2.0]), 0.5);
    assert_eq!(lit("TXP o0, v0, s0, SHADOW2D", [-1.0, 0.0, 1.0, -2.0]), 1.0);
    assert_eq!(red("sampler2DShadow", "TEX o0, v0, s0, SHADOW2D", &(), [0.0; 4]), 0.0);
}

#[test]
fn shadow_cubes_and_arrays_take_the_reference_from_w() {
    let options = depths(Filter::NearestMipmapNearest, Compare::Less);
    let cube = texture(Target::ShadowCube, [2, 2, 6], &[&[255; 24], &[0; 6]], options);
    let lit = |bias| {
        look_up(
            "samplerCubeShadow",
            "TXB2 o0, v0, v1.w, s0, SHADOWCUBE",
            &cube,
            [1.0, 0.0, 0.0, 0.5],
            [0.0, 0.5, 0.0, bias],
        )[0]
    };
    assert_eq!([0.0, 2.0].map(lit), [1.0, 0.0]);
    let array = texture(Target::ShadowArray2D, [1, 1, 2], &[&[0, 255]], options);
    let lit =
        |layer| red("sampler2DArrayShadow", "TEX o0, v0, s0, SHADOWARRAY2D", &array, [0.0, 0.0, layer, 0.5]);
    assert_eq!([0.0, 1.0].map(lit), [0.0, 255.0]);
}

#[test]
fn formats() {
    let of = |format| {
        texture(Target::Texture2D, [1, 1, 1], &[&[51]], options(format, Filter::Nearest, Wrap::Clamp, None))
    };
    for code in ["TEX o0, v0, s0, 2D", "TXF o0, v0, s0, 2D"] {
        assert_eq!(integers("isampler2D", code, &of(Format::Rgba8i), [0; 4]), [51, -52, 0, -1]);
        assert_eq!(integers("usampler2D", code, &of(Format::Rgba8ui), [0; 4]), [51, 204, 0, 255]);
        assert_eq!(look_up("sampler2D", code, &of(Format::Depth), [0.0; 4], [0.0; 4]), [0.2, 0.0, 0.0, 1.0]);
        // A texture of another format is no texture.
        assert_eq!(integers("usampler2D", code, &of(Format::Rgba8i), [0; 4]), [0, 0, 0, 1]);
        assert_eq!(look_up("sampler2D", code, &(), [0.0; 4], [0.0; 4]), [0.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn fetches_are_zero_outside_the_texture() {
    let levels: &[&[u8]] = &[&[1, 2, 3, 4, 5, 6, 7, 8], &[9]];
    let options = options(Format::Rgba8ui, Filter::NearestMipmapNearest, Wrap::Repeat, None);
    let volume = texture(Target::Texture3D, [2, 2, 2], levels, options);
    let fetch = |offset, at| integers("usampler3D", &format!("TXF o0, v0, s0, 3D{offset}"), &volume, at);
    assert_eq!([[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]].map(|at| fetch("", at)[0]), [2, 7, 9]);
    assert_eq!(fetch(", (-3, 1, 2)", [4, 0, -1, 0])[0], 8);
    for outside in [[2, 0, 0, 0], [0, -1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 2], [0, 0, 0, -1], [i32::MIN; 4]] {
        assert_eq!(fetch("", outside), [0; 4]);
    }
}

#[test]
fn sizes_have_only_their_target_s_numbers() {
    for (sampler, name, target, expected) in [
        ("sampler3D", "3D", Target::Texture3D, [2, 2, 3, 0]),
        ("sampler2DArray", "ARRAY2D", Target::Array2D, [2, 2, 6, 0]),
        ("samplerCube", "CUBE", Target::Cube, [2, 2, 0, 0]),
    ] {
        let texture = Texture::new(target, [5, 5, 6], &[0; 600], Filter::Mipmap, Wrap::Clamp).unwrap();
        let size =
            |textures, level| integers(sampler, &format!("TXQ o0, v0, s0, {name}"), textures, [level; 4]);
        assert_eq!(
            [size(&texture, 1), size(&texture, 3), size(&texture, -1), size(&(), 0)],
            [expected, [0; 4], [0; 4], [0; 4]]
        );
    }
}

#[test]
fn levels_must_have_their_sizes() {
    let error = |smaller: &[&[u8]]| {
        let texture =
            Texture::with(Target::Texture2D, [2, 1, 1], &[0; 8], Some(smaller), TextureOptions::default());
        texture.unwrap_err().to_string()
    };
    assert_eq!(error(&[&[0; 8]]), "level 1: 1x1x1 texels take 4 bytes, not 8");
    assert_eq!(error(&[&[0; 4], &[0; 4]]), "the last level is 1");
}
