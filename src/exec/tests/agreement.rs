//! The SIMD executor, on each set of vector instructions, gives the reference interpreter's bits.

use super::random_il;
use super::split_mix::Random;
use crate::Shader;
use crate::exec::mipmaps::level_sizes;
use crate::exec::wide::Vectors;
use crate::exec::{Compare, Engine, Executor, Filter, Format, Texture, TextureOptions, Wrap};
use crate::il::Target;

const QUADS: usize = 32;

fn textures(random: &mut Random) -> Vec<Option<Texture>> {
    let kinds = [
        (Target::Texture2D, [8, 4, 1], Format::Rgba8, Filter::Mipmap, Wrap::Repeat),
        (Target::Texture2D, [5, 3, 1], Format::Rgba8, Filter::Nearest, Wrap::Mirror),
        (Target::Cube, [4, 4, 6], Format::Rgba8, Filter::Mipmap, Wrap::Clamp),
        (Target::Texture3D, [2, 4, 3], Format::Rgba8, Filter::Linear, Wrap::Repeat),
        (Target::Array2D, [4, 4, 3], Format::Rgba8, Filter::LinearMipmapNearest, Wrap::Mirror),
        (Target::Shadow2D, [4, 2, 1], Format::Depth, Filter::Linear, Wrap::Repeat),
        (Target::ShadowCube, [2, 2, 6], Format::Depth, Filter::Mipmap, Wrap::Clamp),
        (Target::ShadowArray2D, [3, 3, 2], Format::Depth, Filter::Nearest, Wrap::Clamp),
        (Target::Texture2D, [4, 4, 1], Format::Rgba8i, Filter::NearestMipmapNearest, Wrap::Repeat),
        (Target::Texture2D, [3, 2, 1], Format::Rgba8i, Filter::Nearest, Wrap::Clamp),
    ];
    let texture = |(target, size, format, filter, wrap): (Target, _, _, _, _)| {
        let level =
            |size: [u32; 3]| (0..4 * size.iter().product::<u32>()).map(|_| random.below(256) as u8).collect();
        let levels: Vec<Vec<u8>> = level_sizes(target, size).map(level).collect();
        let smaller: Vec<_> = levels[1..].iter().map(Vec::as_slice).collect();
        let options =
            TextureOptions { format, filter, wrap, compare: target.is_shadow().then_some(Compare::Less) };
        Some(Texture::with(target, size, &levels[0], Some(&smaller), options).unwrap())
    };
    kinds.map(texture).into()
}

/// Some registers of floats, and then two of integers.
fn registers(random: &mut Random, floats: usize) -> Vec<[f32; 4]> {
    let register = |index| [(); 4].map(|()| if index < floats { random.value() } else { random.integer() });
    (0..floats + 2).map(register).collect()
}

/// The bits of each surviving fragment's outputs, with all NaNs alike among the floats.
fn shade(mut executor: Executor, seed: u64) -> Vec<Option<Vec<u32>>> {
    let random = &mut Random(seed);
    let (textures, mut results) = (textures(random), Vec::new());
    // The second draw meets whatever the first left behind.
    for quads in [QUADS, 5] {
        let uniforms = registers(random, 4);
        let inputs: Vec<_> = (0..4 * quads).flat_map(|_| registers(random, 3)).collect();
        let mut coverage: Vec<u8> = (0..quads).map(|_| random.below(40).min(15) as u8).collect();
        let mut outputs = vec![[0.0; 4]; 4 * quads * executor.output_registers()];
        executor.set_uniforms(&uniforms, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
        for block in 0..2 {
            let bytes: Vec<_> =
                registers(random, 3).as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
            executor.set_block(block, &bytes[..bytes.len() - random.pick(&[0, 0, 0, 7, 40])]);
        }
        executor.shade_quads(&mut coverage, &inputs, &mut outputs, &textures).unwrap();
        results.extend(outputs.chunks(executor.output_registers()).enumerate().map(
            |(fragment, registers)| {
                let (floats, integers) = registers.as_flattened().split_at(16);
                let floats = floats.iter().map(|&value| if value.is_nan() { f32::NAN } else { value });
                let bits = floats.chain(integers.iter().copied()).map(f32::to_bits);
                (coverage[fragment / 4] >> (fragment % 4) & 1 != 0).then(|| bits.collect())
            },
        ));
    }
    results
}

/// `ESSLC_SEEDS` asks for a longer run.
#[test]
fn on_random_il() {
    let seeds = std::env::var("ESSLC_SEEDS").map_or(400, |seeds| seeds.parse().unwrap());
    let (sets, mut survivors) = (Vectors::available(), 0);
    for seed in 0..seeds {
        let text = random_il::shader(&mut Random(seed));
        let shader = Shader::from_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let expected = shade(Executor::new(&shader, Engine::Reference), seed);
        let mut executor = Executor::new(&shader, Engine::Simd);
        let vectors = sets[seed as usize % sets.len()];
        executor.vectors = vectors;
        for (fragment, (actual, expected)) in shade(executor, seed).iter().zip(&expected).enumerate() {
            assert_eq!(actual, expected, "seed {seed}, fragment {fragment}, {vectors:?}\n{shader}");
        }
        survivors += expected.iter().flatten().count();
    }
    assert!(survivors > seeds as usize * 2 * QUADS, "most fragments should survive to be compared");
}
