//! The SIMD executor, on each set of vector instructions, gives the reference interpreter's bits.

use super::random_il;
use super::split_mix::Random;
use crate::Shader;
use crate::exec::wide::Vectors;
use crate::exec::{Engine, Executor, Filter, Texture, Wrap};
use crate::il::Target;

const QUADS: usize = 32;

fn textures(random: &mut Random) -> Vec<Option<Texture>> {
    let kinds = [
        (Target::Texture2D, [8, 4, 1], Filter::Mipmap, Wrap::Repeat),
        (Target::Texture2D, [5, 3, 1], Filter::Nearest, Wrap::Mirror),
        (Target::Cube, [4, 4, 6], Filter::Mipmap, Wrap::Clamp),
        (Target::Texture3D, [2, 4, 3], Filter::Linear, Wrap::Repeat),
    ];
    let texture = |(target, size, filter, wrap): (_, [u32; 3], _, _)| {
        let rgba: Vec<u8> = (0..4 * size.iter().product::<u32>()).map(|_| random.below(256) as u8).collect();
        Some(Texture::new(target, size, &rgba, filter, wrap).unwrap())
    };
    kinds.map(texture).into()
}

/// The bits of each surviving fragment's outputs, with all NaNs alike.
fn shade(mut executor: Executor, seed: u64) -> Vec<Option<Vec<u32>>> {
    let random = &mut Random(seed);
    let (textures, mut results) = (textures(random), Vec::new());
    // The second draw meets whatever the first left behind.
    for quads in [QUADS, 5] {
        let mut registers = |count| (0..count).map(|_| [(); 4].map(|()| random.value())).collect::<Vec<_>>();
        let (uniforms, inputs) = (registers(4), registers(4 * quads * executor.input_registers()));
        let mut coverage: Vec<u8> = (0..quads).map(|_| random.below(40).min(15) as u8).collect();
        let mut outputs = vec![[0.0; 4]; 4 * quads * executor.output_registers()];
        executor.set_uniforms(&uniforms, &[0, 1, 2, 3]);
        executor.shade_quads(&mut coverage, &inputs, &mut outputs, &textures).unwrap();
        results.extend(outputs.chunks(executor.output_registers()).enumerate().map(
            |(fragment, registers)| {
                let bits =
                    registers.as_flattened().iter().map(|v| if v.is_nan() { u32::MAX } else { v.to_bits() });
                (coverage[fragment / 4] >> (fragment % 4) & 1 != 0).then(|| bits.collect())
            },
        ));
    }
    results
}

/// `ESSLC_SEEDS` asks for a longer run.
#[test]
fn on_random_il() {
    let seeds = std::env::var("ESSLC_SEEDS").map_or(200, |seeds| seeds.parse().unwrap());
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
