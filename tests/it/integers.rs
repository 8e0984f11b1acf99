//! Integer opcodes and uniform blocks give the right bits, on every engine.

use esslc::exec::{Engine, Executor};
use esslc::il::Opcode;
use esslc::{ScalarKind, Shader};

const ENGINES: [Engine; 3] = [Engine::Simd, Engine::Reference, Engine::MinimumPrecision];
const MIN: i32 = i32::MIN;
const MAX: i32 = i32::MAX;
/// As a float, a signalling NaN, which arithmetic would change.
const SIGNALLING: i32 = 0x7F80_0001;
const TRUE: i32 = float(1.0);

const fn float(value: f32) -> i32 {
    value.to_bits() as i32
}

fn shader(code: &str) -> Shader {
    let text = format!(
        "!!ESSLvp3.0
         STRUCT t0 = {{medium ivec4[3] operands}};
         STRUCT t1 = {{medium float rough, medium uint count}};
         STRUCT t2 = {{high float exact, t1[2] pairs, high vec4[1000] tail}};
         INPUT v0 : medium ivec4 = first;
         INPUT v1 : medium ivec4 = second;
         INPUT v2 : medium ivec4 = third;
         PARAM p0 : low ivec4[3] = uniforms;
         OUTPUT o0 : flat medium ivec4 = result;
         BLOCK u0 : std140 t0 = Operands;
         BLOCK u3 : std140 t2[2] = Large as large;
         PARAM c0 = {{-1, 5i, -1i, 0}};
         PARAM c1 = {{-2147483648i, 2139095041i, 1i, 2i}};
         TEMP r0, r1;
         ADDRESS a0;
         main: {code}
         END"
    );
    Shader::from_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn bytes(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn registers(operands: &[[i32; 4]]) -> [[f32; 4]; 3] {
    std::array::from_fn(|index| {
        operands.get(index).unwrap_or(&[0; 4]).map(|bits| f32::from_bits(bits as u32))
    })
}

fn shade(executor: &mut Executor, inputs: &[[i32; 4]]) -> [i32; 4] {
    let mut outputs = [[0.0; 4]];
    executor.shade_vertices(1, &registers(inputs), &mut outputs, &()).unwrap();
    outputs[0].map(float)
}

/// Runs code with `operands` in the inputs, the uniforms and the first block.
#[track_caller]
fn check(code: &str, operands: &[[i32; 4]], expected: [i32; 4]) {
    let shader = shader(code);
    for engine in ENGINES {
        let mut executor = Executor::new(&shader, engine);
        executor.set_uniforms(&registers(operands), &[]);
        executor.set_block(0, &bytes(operands.as_flattened()));
        assert_eq!(shade(&mut executor, operands), expected, "{code} on {engine:?}");
    }
}

const SIGNS: &[[i32; 4]] = &[[7, -7, MIN, 5], [-2, 2, -1, 0]];
const ORDERED: &[[i32; 4]] = &[[1, -1, MIN, 0], [2, -1, 0, MIN]];
const PATTERNS: &[[i32; 4]] = &[[0b1100, -1, MIN, SIGNALLING], [0b1010, 5, -1, 0]];
const SHIFTS: &[[i32; 4]] = &[[-8, 3, MIN, 5], [1, 31, -1, 32]];
const FLOATS: &[[i32; 4]] = &[[float(-2.9), float(3e9), float(-1e30), float(f32::NAN)]];

type Case = (Opcode, &'static [[i32; 4]], [i32; 4]);

pub const CASES: &[Case] = &[
    (Opcode::And, PATTERNS, [0b1000, 5, MIN, 0]),
    (
        Opcode::Cmp,
        &[[float(-1.0), 0, float(-1.0), TRUE], [SIGNALLING, 1, MIN, 1], [2, -1, 2, 3]],
        [SIGNALLING, -1, MIN, 3],
    ),
    (Opcode::F2h, &[[float(-2.0), float(2049.0), float(65520.0), -1]], [0xC000, 0x6800, 0x7C00, 0x7E00]),
    (Opcode::F2i, FLOATS, [-2, MAX, MIN, 0]),
    (Opcode::F2u, FLOATS, [0, 3_000_000_000_u32 as i32, 0, 0]),
    (
        Opcode::H2f,
        &[[0x1_3C00, 1, 0xFC00, 0x8000]],
        [TRUE, float(1.0 / 16_777_216.0), float(f32::NEG_INFINITY), MIN],
    ),
    (Opcode::I2f, &[[-3, 16_777_217, MIN, 0]], [float(-3.0), float(16_777_216.0), float(MIN as f32), 0]),
    (Opcode::Iabs, &[[7, -7, MIN, 0]], [7, 7, MIN, 0]),
    (Opcode::Iadd, SIGNS, [5, -5, MAX, 5]),
    (Opcode::Idiv, SIGNS, [-3, -3, MIN, -1]),
    (Opcode::Ieq, ORDERED, [0, TRUE, 0, 0]),
    (Opcode::Ige, ORDERED, [0, TRUE, 0, TRUE]),
    (Opcode::Ilt, ORDERED, [TRUE, 0, TRUE, 0]),
    (Opcode::Imax, SIGNS, [7, 2, -1, 5]),
    (Opcode::Imin, SIGNS, [-2, -7, MIN, 0]),
    (Opcode::Imod, SIGNS, [1, -1, 0, -1]),
    (Opcode::Imul, SIGNS, [-14, -14, MIN, 0]),
    (Opcode::Ine, ORDERED, [TRUE, 0, TRUE, TRUE]),
    (Opcode::Ishr, SHIFTS, [-4, 0, -1, 5]),
    (Opcode::Issg, &[[7, -7, MIN, 0]], [1, -1, -1, 0]),
    (Opcode::Isub, SIGNS, [9, -9, MIN + 1, 5]),
    (Opcode::Mov, &[[1, -1, MIN, SIGNALLING]], [1, -1, MIN, SIGNALLING]),
    (Opcode::Not, &[[7, -1, MIN, 0]], [-8, 0, MAX, -1]),
    (Opcode::Or, PATTERNS, [0b1110, -1, -1, SIGNALLING]),
    (Opcode::Round, &[[float(0.5), float(1.5), float(-2.5), float(-0.2)]], [0, float(2.0), float(-2.0), MIN]),
    (Opcode::Shl, SHIFTS, [-16, MIN, 0, 5]),
    (Opcode::U2f, &[[3, -1, MIN, 0]], [float(3.0), float(4_294_967_296.0), float(2_147_483_648.0), 0]),
    (Opcode::Udiv, SIGNS, [0, MAX - 3, 0, -1]),
    (Opcode::Uge, ORDERED, [0, TRUE, TRUE, 0]),
    (Opcode::Ult, ORDERED, [TRUE, 0, 0, TRUE]),
    (Opcode::Umax, SIGNS, [-2, -7, -1, 5]),
    (Opcode::Umin, SIGNS, [7, 2, MIN, 0]),
    (Opcode::Umod, SIGNS, [7, 1, MIN, -1]),
    (Opcode::Ushr, SHIFTS, [MAX - 3, 0, 1, 5]),
    (Opcode::Xor, PATTERNS, [0b0110, -6, MAX, SIGNALLING]),
];

/// The SIMD executor has other code for operands that are uniform, so every mixture is tried.
#[test]
fn arithmetic() {
    for &(opcode, operands, expected) in CASES {
        for files in 0..3_usize.pow(operands.len() as u32) {
            let source =
                |index: usize| format!(", {}{index}", ['v', 'p', 'u'][files / 3_usize.pow(index as u32) % 3]);
            let sources: String = (0..operands.len()).map(source).collect();
            check(&format!("{} o0{sources};", opcode.mnemonic()), operands, expected);
        }
    }
}

#[test]
fn branches_and_indices_keep_every_bit() {
    let odd = [SIGNALLING, -1, MIN, 1];
    let operands = &[[1; 4], odd];
    check("SCC c0; IF LT.x; MOV r0, v1; ENDIF; MOV o0, r0;", operands, odd);
    for index in ["v0", "p0", "u0"] {
        let choose = format!("I2F r0, {index}; ARL a0.x, r0;");
        check(&format!("{choose} MOV r0[a0.x of 2], v1; MOV o0, r1;"), operands, odd);
        check(&format!("{choose} MOV o0, u0[a0.x of 3];"), operands, odd);
        check(&format!("{choose} MOV o0, c0[a0.x of 2];"), operands, [MIN, SIGNALLING, 1, 2]);
    }
}

#[test]
fn a_block_lasts_until_it_is_set_again_and_is_zero_past_its_bytes() {
    // `large[1].tail[999]`, and the start of `large[0]`.
    let shader = shader("IADD o0, u2008, v0; IADD o0.w, u3.x, u3.x;");
    let words: Vec<i32> = (0..4 * 1003).collect();
    for engine in [Engine::Simd, Engine::Reference] {
        let mut executor = Executor::new(&shader, engine);
        assert_eq!(shade(&mut executor, &[]), [0; 4]);
        executor.set_block(2, &bytes(&words));
        executor.set_block(1, &bytes(&[21]));
        executor.set_block(3, &[9; 64]);
        executor.set_uniforms(&[], &[]);
        assert_eq!(shade(&mut executor, &[]), [4008, 4009, 4010, 42]);
        executor.set_block(2, &bytes(&words)[..4 * 4009 + 1]);
        executor.set_block(1, &[]);
        assert_eq!(shade(&mut executor, &[]), [4008, 4009 % 256, 0, 0]);
    }
}

#[test]
fn minimum_precision_rounds_only_the_floats_of_a_block() {
    // `large[0].exact`, and both members of `large[0].pairs[1]`.
    let mut executor =
        Executor::new(&shader("MOV o0.x, u3.x; MOV o0.zw, u5.xxxy;"), Engine::MinimumPrecision);
    executor.set_block(1, &bytes(&[float(2049.0); 12]));
    assert_eq!(shade(&mut executor, &[]), [float(2049.0), 0, float(2048.0), float(2049.0)]);
}

#[test]
fn steps_tell_integers_from_floats() {
    let code =
        "MOV r0, c0; IADD r1.x, r0.y, u4.y; MOV r1.y, u4.x; F2U r1.z, r1.y; CMP r1.w, c0.x, v0.x, c0.w;
                ULT r0.z, r1.x, r1.z; MOV o0, c0.w;";
    let executor = Executor::new(&shader(code), Engine::Reference);
    let steps: Vec<_> = executor.stepper(&[[0.0; 4]; 3], 0, &()).unwrap().map(Result::unwrap).collect();
    use ScalarKind::{Float, Int, Uint};
    let expected = [[Float, Int, Int, Float], [Uint, Float, Uint, Int], [Float, Int, Float, Float], [Int; 4]];
    assert_eq!([0, 4, 5, 6].map(|step| steps[step].kinds), expected);
    // The -1 in `r0.z` is no NaN.
    assert_eq!(steps[0].non_finite(), None);
}
