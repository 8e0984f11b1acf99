//! The sampler against the plain one, on random textures, states and lookups.

use super::plain_sampler::PlainTexture;
use super::split_mix::Random;
use crate::ScalarKind;
use crate::exec::form::{Form, Layers};
use crate::exec::mipmaps::level_sizes;
use crate::exec::wide::Vectors;
use crate::exec::{
    Compare, Detail, Fetch, Filter, Format, Lookup, SamplerState, TextureImage, TextureView, Textures, Wrap,
};
use crate::il::Target;
use std::array::from_fn;

const FILTERS: [Filter; 6] = [
    Filter::Nearest,
    Filter::NearestMipmapNearest,
    Filter::Linear,
    Filter::LinearMipmapNearest,
    Filter::NearestMipmapLinear,
    Filter::Mipmap,
];

/// Never at the edge of a texel, where rounding would decide.
fn between(random: &mut Random, low: f32, high: f32) -> f32 {
    low + (random.below(4096) as f32 + 0.37) / 4096.0 * (high - low)
}

struct Case {
    target: Target,
    state: SamplerState,
    plain: PlainTexture,
    /// The same texels, face by face, with gaps after rows and layers.
    images: Vec<([u32; 3], [usize; 2], Vec<u8>)>,
}

impl Case {
    fn new(random: &mut Random, seed: usize) -> Case {
        let format =
            if seed.is_multiple_of(3) { Format::Rgba8 } else { Format::ALL[seed / 3 % Format::ALL.len()] };
        let is_shadow = format.layout().is_depth && random.below(4) > 0;
        let target = match is_shadow {
            true => random.pick(&[Target::Shadow2D, Target::ShadowCube, Target::ShadowArray2D]),
            false => random.pick(&[
                Target::Texture2D,
                Target::Texture2D,
                Target::Cube,
                Target::Array2D,
                Target::Texture3D,
            ]),
        };
        let [width, height] = [(); 2].map(|()| random.pick(&[1, 2, 3, 8, 13, 32]));
        let size = match Form::of(target).layers {
            Layers::One => [width, height, 1],
            Layers::Slices => [width, height, random.pick(&[1, 2, 5])],
            Layers::Faces => [width, width, 6],
        };
        let can_blend = is_shadow || (format.texel_kind() == ScalarKind::Float && !format.layout().is_depth);
        let filters = if can_blend { &FILTERS[..] } else { &FILTERS[..2] };
        let state = SamplerState {
            minify: random.pick(filters),
            magnify: random.pick(filters),
            wrap: from_fn(|_| random.pick(&[Wrap::Repeat, Wrap::Clamp, Wrap::Mirror])),
            compare: Compare::from_gl(0x200 + random.below(8) as u32).filter(|_| is_shadow),
            min_lod: random.pick(&[-1000.0, -1000.0, -1000.0, 0.7]),
            max_lod: random.pick(&[1000.0, 1000.0, 1.8]),
            max_level: random.pick(&[1000, 1000, 1000, 0, 2]),
            ..SamplerState::default()
        };
        let (length, faces, gap) =
            (format.texel_bytes(), Form::of(target).faces(), random.pick(&[0, 0, 1, 8]));
        let (mut levels, mut images) = (Vec::new(), Vec::new());
        for size @ [width, height, layers] in level_sizes(target, size).take(state.max_level as usize + 1) {
            let mut bytes = vec![0; (width * height * layers) as usize * length];
            for texel in bytes.chunks_exact_mut(length) {
                texel.fill_with(|| random.below(256) as u8);
                if format.texel_kind() == ScalarKind::Float {
                    format.encode(
                        from_fn(|_| between(random, -0.2, 1.2) * random.pick(&[1.0, 1.0, 1e-5])),
                        texel,
                    );
                }
            }
            let row = width as usize * length;
            for face in bytes.chunks_exact(bytes.len() / faces) {
                let spaced =
                    face.chunks_exact(row).flat_map(|row| row.iter().copied().chain(vec![0xEE; gap]));
                let strides = [row + gap, (row + gap) * height as usize];
                images.push(([width, height, layers / faces as u32], strides, spaced.collect()));
            }
            levels.push((size, bytes));
        }
        Case { target, state, plain: PlainTexture { format, levels }, images }
    }

    fn view(&self) -> TextureView<'_> {
        let view = TextureView::new(self.target, self.state, |level, face| {
            let (size, strides, bytes) = &self.images[level * Form::of(self.target).faces() + face];
            Some(TextureImage::with_strides(self.plain.format, *size, bytes, *strides).unwrap())
        });
        assert_eq!(view.incompleteness(), None);
        view
    }
}

fn answers(count: usize, answer: impl Fn([&mut [f32]; 4])) -> [Vec<u32>; 4] {
    let mut texels = from_fn(|_| vec![0.0; count]);
    answer(texels.each_mut().map(Vec::as_mut_slice));
    texels.map(|channel| channel.into_iter().map(f32::to_bits).collect())
}

fn read(channels: u8) -> impl Iterator<Item = usize> {
    (0..4).filter(move |channel| channels >> channel & 1 != 0)
}

/// Makes a lookup from rows of coordinates, a reference, and six more.
fn lookup<'a>(random: &mut Random, case: &Case, rows: &'a [Vec<f32>; 10]) -> Lookup<'a> {
    let [s, t, r, reference, level, ..] = rows.each_ref().map(Vec::as_slice);
    let gradients = Detail::Gradients(from_fn(|side| from_fn(|axis| &rows[4 + 3 * side + axis][..])));
    let details = [
        Detail::Quads(None),
        Detail::Quads(None),
        Detail::Quads(Some(level)),
        Detail::Level(level),
        gradients,
    ];
    let has_offset = Form::of(case.target).layers != Layers::Faces && random.below(3) == 0;
    let axes = if has_offset { Form::of(case.target).axes() } else { 0 };
    Lookup {
        offset: from_fn(|axis| if axis < axes { random.below(16) as i8 - 8 } else { 0 }),
        reference: case.target.is_shadow().then_some(reference),
        texel_kind: case.plain.format.texel_kind(),
        channels: random.pick(&[15, 15, 7, 1, 8, 10]),
        ..Lookup::new(0, case.target, [s, t, r], random.pick(&details)).unwrap()
    }
}

#[test]
fn lookups_agree_with_the_plain_sampler_and_have_the_same_bits_in_any_company() {
    for seed in 0..1500 {
        let random = &mut Random(seed as u64);
        let (case, count) = (Case::new(random, seed), random.pick(&[4, 16, 32, 44, 128, 148]));
        let (view, spread) = (case.view(), random.pick(&[0.01, 0.1, 0.4, 3.0]));
        let rows = from_fn(|row| {
            let centre = if row < 4 { between(random, -1.2, 1.7) } else { random.pick(&[0.0, 0.0, 1.3]) };
            (0..count).map(|_| centre + between(random, -spread, spread)).collect()
        });
        let lookup = lookup(random, &case, &rows);
        let [texels, others @ ..] = Vectors::available()
            .map(|vectors| answers(count, |texels| view.sample(&Lookup { vectors, ..lookup }, texels)));
        for (invocation, expected) in
            (0..count).map(|i| case.plain.sample(case.state, &lookup, i)).enumerate()
        {
            for channel in read(lookup.channels) {
                let (found, expected) = (f32::from_bits(texels[channel][invocation]), expected[channel]);
                let is_close = lookup.texel_kind == ScalarKind::Float && (found - expected).abs() < 4e-4;
                assert!(
                    is_close || found.to_bits() == expected.to_bits(),
                    "seed {seed}, {view:?}: {found} for {expected}"
                );
            }
        }
        answers(0, |texels| {
            view.sample(&Lookup::new(0, case.target, [&[]; 3], Detail::Quads(None)).unwrap(), texels)
        });
        // The first quad, by itself.
        let alone = answers(4, |texels| view.sample(&lookup, texels));
        for channel in read(lookup.channels) {
            assert!(others.iter().all(|other| other[channel] == texels[channel]), "seed {seed}");
            assert_eq!(alone[channel], texels[channel][..4], "seed {seed}");
        }
        let mut levels = vec![0.0; count];
        lookup.levels_of_detail([9, 5, 3], &mut levels);
        assert!((0..count).all(|i| levels[i] == lookup.level_of_detail(i, [9, 5, 3])), "seed {seed}");
    }
}

#[test]
fn wild_coordinates_read_only_the_texture() {
    let wild = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        3e9,
        -1e5,
        1e-40,
        -1e-9,
        0.0,
        -0.0,
        1.0,
        -1.0,
    ];
    for seed in 0..400 {
        let random = &mut Random(seed as u64);
        let mut case = Case::new(random, seed);
        case.state.max_lod = random.pick(&wild);
        // The texels are all alike, unlike the gaps between them.
        let (format, mut texel) = (case.plain.format, [0; 16]);
        format.encode([0.25; 4], &mut texel);
        for (size, strides, bytes) in &mut case.images {
            let rows =
                bytes.chunks_mut(strides[0]).map(|row| &mut row[..size[0] as usize * format.texel_bytes()]);
            rows.flat_map(|row| row.chunks_mut(format.texel_bytes()))
                .for_each(|it| it.copy_from_slice(&texel[..it.len()]));
        }
        let rows = from_fn(|_| (0..32).map(|_| random.pick(&wild)).collect());
        let (view, lookup) = (case.view(), Lookup { offset: [127, -128, 0], ..lookup(random, &case, &rows) });
        for vectors in Vectors::available() {
            let texels = answers(32, |texels| view.sample(&Lookup { vectors, ..lookup }, texels));
            for channel in read(lookup.channels).filter(|_| !case.target.is_shadow()) {
                let expected = format.decode(&texel)[channel];
                let is_right = |&bits: &u32| {
                    bits == expected.to_bits() || (f32::from_bits(bits) - expected).abs() < 1e-6
                };
                assert!(texels[channel].iter().all(is_right), "seed {seed}");
            }
        }
    }
}

#[test]
fn fetches_agree_with_the_plain_sampler() {
    for seed in 0..400 {
        let random = &mut Random(seed as u64);
        let (case, count) = (Case::new(random, seed), random.pick(&[4, 32, 44]));
        if Form::of(case.target).layers == Layers::Faces || case.target.is_shadow() {
            continue;
        }
        let numbers = [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 7, -1, i32::MAX, i32::MIN];
        let [x, y, z, levels]: [Vec<i32>; 4] =
            from_fn(|_| (0..count).map(|_| random.pick(&numbers)).collect());
        let (view, texel_kind) = (case.view(), case.plain.format.texel_kind());
        for vectors in Vectors::available() {
            let fetch =
                Fetch { texel_kind, vectors, ..Fetch::new(0, case.target, [&x, &y, &z], &levels).unwrap() };
            let texels = answers(count, |texels| view.fetch(&fetch, texels));
            for invocation in 0..count {
                for (found, expected) in texels.iter().zip(case.plain.fetch(&fetch, invocation)) {
                    // A byte is multiplied by 1/255, which may round the other way.
                    let slack = case.plain.format.layout().is_bytes.into();
                    assert!(found[invocation].abs_diff(expected.to_bits()) <= slack, "seed {seed}");
                }
            }
        }
    }
}
