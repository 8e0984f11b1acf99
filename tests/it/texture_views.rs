//! Textures in the caller's memory: formats, completeness, units and mipmaps.

use esslc::ScalarKind;
use esslc::exec::{
    Compare, Detail, Filter, Format, Lookup, Rules, SamplerState, SizeQuery, TextureImage, TextureUnits,
    TextureView, Textures, Wrap,
};
use esslc::il::Target;

static ZEROS: [u8; 256] = [0; 256];

fn state(minify: Filter, magnify: Filter) -> SamplerState {
    let mut state = SamplerState::default();
    (state.minify, state.magnify) = (minify, magnify);
    state
}

fn one_texel(target: Target, format: Format, bytes: &[u8]) -> TextureView<'_> {
    let image = TextureImage::new(format, [1; 3], bytes).unwrap();
    TextureView::new(target, state(Filter::Nearest, Filter::Nearest), |_, _| Some(image))
}

/// A quad's first texel, at s and t and a level, after `change` has had its way with the lookup.
fn texel(textures: &dyn Textures, [s, t, level]: [f32; 3], change: impl Fn(&mut Lookup<'_>)) -> [f32; 4] {
    let [s, t, level] = [[s; 4], [t; 4], [level; 4]];
    let (mut lookup, mut texels) =
        (Lookup::new(0, Target::Texture2D, [&s, &t, &t], Detail::Level(&level)).unwrap(), [[9.0; 4]; 4]);
    change(&mut lookup);
    textures.sample(&lookup, texels.each_mut().map(|channel| &mut channel[..]));
    texels.map(|channel| channel[0])
}

#[test]
fn formats_read_as_gl_lays_them_out() {
    let [a, b] = [1.0 / 255.0, 2.0 / 255.0];
    let cases: &[(u32, u32, &[u8], [f32; 4])] = &[
        (0x1907, 0x1401, &[1, 2, 255], [a, b, 1.0, 1.0]),
        (0x80E1, 0x1401, &[1, 2, 255, 0], [1.0, b, a, 0.0]),
        (0x1909, 0x1401, &[2], [b, b, b, 1.0]),
        (0x1906, 0x1401, &[2], [0.0, 0.0, 0.0, b]),
        (0x190A, 0x1401, &[1, 2], [a, a, a, b]),
        (0x8227, 0x1401, &[1, 2], [a, b, 0.0, 1.0]),
        (0x1907, 0x8363, &0xF820_u16.to_le_bytes(), [1.0, 1.0 / 63.0, 0.0, 1.0]),
        (0x1908, 0x8033, &0xF30A_u16.to_le_bytes(), [1.0, 0.2, 0.0, 10.0 / 15.0]),
        (0x1908, 0x8034, &0x07C3_u16.to_le_bytes(), [0.0, 1.0, 1.0 / 31.0, 1.0]),
        (0x1908, 0x8368, &0x4000_03FF_u32.to_le_bytes(), [1.0, 0.0, 0.0, 1.0 / 3.0]),
        (0x8C42, 0x1401, &[255, 188, 0, 51], [1.0, 0.502_886_5, 0.0, 0.2]),
        (0x8227, 0x1400, &[0x81, 0x7F], [-1.0, 1.0, 0.0, 1.0]),
        (0x1907, 0x8D61, &[0, 0xC1, 1, 0, 0, 0x7C], [-2.5, 1.0 / 16_777_216.0, f32::INFINITY, 1.0]),
        (0x1903, 0x1406, &1e30_f32.to_le_bytes(), [1e30, 0.0, 0.0, 1.0]),
        (0x1907, 0x8C3B, &(0x3C0_u32 | 0x420 << 11 | 0x1C0 << 22).to_le_bytes(), [1.0, 3.0, 0.5, 1.0]),
        (0x1902, 0x1403, &[0x33, 0x33], [0.2, 0.0, 0.0, 1.0]),
        (0x84F9, 0x84FA, &[0, 255, 255, 255], [1.0, 0.0, 0.0, 1.0]),
        (0x8228, 0x1402, &[0xFE, 0xFF, 7, 0], [-2_i32 as u32, 7, 0, 1].map(f32::from_bits)),
        (0x8D94, 0x1405, &[255; 4], [u32::MAX, 0, 0, 1].map(f32::from_bits)),
    ];
    for &(format, ty, bytes, expected) in cases {
        let format = Format::from_gl(format, ty).unwrap();
        let sampled = texel(&one_texel(Target::Texture2D, format, bytes), [0.0; 3], |it| {
            it.texel_kind = format.texel_kind()
        });
        assert_eq!(
            [sampled, format.decode(bytes)].map(|it| it.map(f32::to_bits)),
            [expected.map(f32::to_bits); 2],
            "{format:?}"
        );
        let mut encoded = vec![0; format.texel_bytes()];
        format.encode(expected, &mut encoded);
        assert_eq!(encoded, bytes, "{format:?}");
    }
}

#[test]
fn bad_sizes_strides_and_short_slices_are_errors() {
    let error = |size, strides| {
        TextureImage::with_strides(Format::Rgb8, size, &ZEROS[..13], strides).err().map(|it| it.to_string())
    };
    assert_eq!(error([2, 2, 1], [7, 0]), None);
    assert_eq!(error([2, 2, 1], [8, 0]).unwrap(), "an image of 2x2x1 texels needs 14 bytes, not 13");
    assert_eq!(
        error([2, 2, 1], [5, 0]).unwrap(),
        "an image of 2x2x1 texels needs its rows at least 6 bytes apart, not 5"
    );
    assert!(error([1, 2, 2], [3, 5]).unwrap().contains("layers at least 6"));
    assert!(error([1, 3, 1], [usize::MAX; 2]).unwrap().contains("spans more than"));
    for size in [[0, 1, 1], [1, 1, 0], [65_537, 1, 1], [u32::MAX; 3]] {
        assert!(
            TextureImage::new(Format::Rgba32f, size, &ZEROS)
                .unwrap_err()
                .to_string()
                .contains("empty or too large")
        );
    }
}

#[test]
fn completeness() {
    let why = |target, state, format, sizes: &[[u32; 2]]| {
        let view = TextureView::new(target, state, |level, face| {
            let &[width, height] =
                sizes.get(if target == Target::Cube { 6 * level + face } else { level })?;
            TextureImage::new(format, [width, height, 1], &ZEROS).ok()
        });
        if view.incompleteness().is_some() {
            assert_eq!(texel(&view, [0.0; 3], |it| it.target = target), [0.0, 0.0, 0.0, 1.0]);
            assert_eq!(view.size(&SizeQuery::new(0, target, 0)), [0; 3]);
        }
        view.incompleteness().unwrap_or("complete")
    };
    let flat = |state, sizes: &[[u32; 2]]| why(Target::Texture2D, state, Format::Rgba8, sizes);
    let (mut mipmapped, mut linear) = (SamplerState::default(), state(Filter::Linear, Filter::Linear));
    assert!(flat(linear, &[]).contains("no base"));
    assert_eq!(flat(linear, &[[5, 2], [9, 1]]), "complete");
    assert_eq!(flat(mipmapped, &[[5, 2], [2, 1], [1, 1]]), "complete");
    assert!(flat(mipmapped, &[[5, 2], [2, 1]]).contains("needs mipmaps"));
    assert!(flat(mipmapped, &[[5, 2], [3, 1], [1, 1]]).contains("needs mipmaps"));
    mipmapped.max_level = 1;
    assert_eq!(flat(mipmapped, &[[5, 2], [2, 1]]), "complete");

    let cube = |sizes: &[[u32; 2]]| why(Target::Cube, linear, Format::Rgba8, sizes);
    assert_eq!(cube(&[[2, 2]; 6]), "complete");
    assert!(cube(&[[2, 2]; 5]).contains("a face is missing"));
    assert!(cube(&[[2, 1]; 6]).contains("not square"));

    let of = |state, format| why(Target::Texture2D, state, format, &[[1, 1]]);
    assert!(of(state(Filter::Nearest, Filter::Linear), Format::R8ui).contains("integers"));
    assert_eq!(of(state(Filter::NearestMipmapNearest, Filter::Nearest), Format::R8ui), "complete");
    assert!(of(linear, Format::Depth16).contains("depths"));
    let mut compared = linear;
    compared.compare = Some(Compare::Less);
    assert_eq!(of(compared, Format::Depth16), "complete");

    (mipmapped.rules, linear.rules) = (Rules::Es2, Rules::Es2);
    assert_eq!([flat(linear, &[[4, 2]]), of(linear, Format::Depth16)], ["complete"; 2]);
    assert!(flat(linear, &[[5, 2]]).contains("power of two"));
    (mipmapped.wrap, linear.wrap) = ([Wrap::Clamp; 3], [Wrap::Clamp, Wrap::Clamp, Wrap::Repeat]);
    assert_eq!(flat(linear, &[[5, 2]]), "complete");
    assert!(flat(mipmapped, &[[5, 2], [2, 1]]).contains("power of two"));
}

#[test]
fn each_filter_pair_and_each_axis_s_wrap_mode() {
    let levels = [([2, 2, 1], &[0, 40, 80, 120][..]), ([1, 1, 1], &[200])];
    let red = |state, at| {
        let image = |level: usize, _| TextureImage::new(Format::R8, levels[level].0, levels[level].1).ok();
        (texel(&TextureView::new(Target::Texture2D, state, image), at, |_| ())[0] * 255.0).round()
    };
    let minified =
        [(0x2600, 0.0), (0x2601, 10.0), (0x2700, 200.0), (0x2701, 200.0), (0x2702, 160.0), (0x2703, 162.0)];
    for (minify, small) in minified {
        for (magnify, large) in [(Filter::Nearest, 0.0), (Filter::Linear, 10.0)] {
            let state = state(Filter::from_gl(minify).unwrap(), magnify);
            assert_eq!([0.0, 0.8].map(|level| red(state, [0.375, 0.25, level])), [large, small], "{state:?}");
        }
    }
    let mut state = state(Filter::Nearest, Filter::Nearest);
    for (wrap, expected) in [([Wrap::Repeat, Wrap::Clamp], 80.0), ([Wrap::Mirror, Wrap::Repeat], 40.0)] {
        state.wrap[..2].copy_from_slice(&wrap);
        assert_eq!(red(state, [1.25, 1.25, 0.0]), expected);
    }
}

#[test]
fn a_unit_has_a_view_for_each_target() {
    let mut units = TextureUnits::default();
    units.bind(7, one_texel(Target::Texture2D, Format::R8, &[9]));
    units.bind(7, one_texel(Target::Texture2D, Format::R8, &[1]));
    units.bind(7, one_texel(Target::Cube, Format::R8, &[2]));
    units.bind_external(7, one_texel(Target::Texture2D, Format::R8, &[3]));
    let red = |change: fn(&mut Lookup<'_>)| {
        let on_unit_7 = |lookup: &mut Lookup<'_>| {
            lookup.unit = 7;
            change(lookup);
        };
        (texel(&units, [0.5; 3], on_unit_7)[0] * 255.0).round()
    };
    assert_eq!(
        [red(|_| ()), red(|it| it.target = Target::Cube), red(|it| it.is_external = true)],
        [1.0, 2.0, 3.0]
    );
    assert_eq!(
        [
            red(|it| it.unit = 0),
            red(|it| it.target = Target::Shadow2D),
            red(|it| it.texel_kind = ScalarKind::Int)
        ],
        [0.0; 3]
    );
}

#[test]
fn rows_of_unequal_lengths_are_refused_or_padded() {
    assert!(
        Lookup::new(0, Target::Texture2D, [&[0.0; 4], &[0.0; 8], &[0.0; 4]], Detail::Quads(None)).is_none()
    );
    assert!(Lookup::new(0, Target::Texture2D, [&[0.0; 3]; 3], Detail::Quads(None)).is_none());
    let view = one_texel(Target::Texture2D, Format::R8, &[255]);
    assert_eq!(texel(&view, [0.0; 3], |it| it.coordinates[1] = &[]), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn the_next_level_is_the_mean_of_each_box() {
    let next =
        |target, format, size, bytes| TextureImage::new(format, size, bytes).unwrap().next_level(target);
    let flat = |format, size, bytes| next(Target::Texture2D, format, size, bytes).map(|(_, bytes)| bytes);
    assert_eq!(flat(Format::Rg8, [2, 2, 1], &[0, 1, 10, 1, 20, 2, 30, 2]), Some(vec![15, 2]));
    assert_eq!(flat(Format::R8, [5, 1, 1], &[30, 0, 60, 0, 90]), Some(vec![30, 50]));
    assert_eq!(
        flat(Format::Srgb8Alpha8, [2, 1, 1], &[0, 0, 9, 0, 255, 0, 9, 254]),
        Some(vec![188, 0, 9, 127])
    );
    assert_eq!(flat(Format::Rgb565, [1, 2, 1], &[0, 0, 0x1E, 0x10]), Some(vec![0x0F, 0x08]));
    assert_eq!([flat(Format::R8, [1; 3], &[0]), flat(Format::R8ui, [2, 1, 1], &[0; 2])], [None, None]);
    assert_eq!(next(Target::Array2D, Format::R8, [2, 1, 2], &[0, 2, 4, 6]), Some(([1, 1, 2], vec![1, 5])));
    assert_eq!(next(Target::Texture3D, Format::R8, [2, 1, 2], &[0, 2, 4, 6]), Some(([1; 3], vec![3])));
}
