//! Lowered code is still IL, so the reference interpreter can check it against the original.

use super::builder::Lowered;
use super::components::Components;
use super::operand::{Sink, components_read};
use super::profile::{Support, indirections, support};
use super::*;
use crate::exec::{Engine, Executor};
use crate::il::{Class, File, Mask, Opcode, Register, Routine};

const SHARED: &str =
    "ABS ADD DP3 DP4 DPH DST EX2 FLR FRC LG2 MAD MAX MIN MOV MUL POW RCP RSQ SGE SLT SUB SWZ XPD";
const OWN: [&str; 2] = ["ARL", "CMP COS KIL LRP SIN TEX TXB TXP"];
const INF: f32 = f32::INFINITY;

fn shader(stage: Stage, body: &str) -> Shader {
    let (kind, result) = [("vp", "gl_Position"), ("fp", "gl_FragColor")][stage as usize];
    let text = format!(
        "!!ESSL{kind}1.0\nPARAM p0 : high vec4[200] = u;\nOUTPUT o0 : high vec4 = {result};\n\
         PARAM c0 = {{41, 3, -2, 0.5}};\nPARAM c1 = {{7, 8, 9, 10}};\nPARAM c2 = {{inf, -inf, nan, 1}};\n\
         TEMP r0, r1;\nADDRESS a0;\nmain:\n{body}\nEND"
    );
    text.parse().unwrap_or_else(|error| panic!("{body}: {error}"))
}

/// Lowers a shader, and checks that the result uses only what the profile has.
fn lowered(shader: &Shader) -> Shader {
    let [inputs, outputs] =
        [Storage::Input, Storage::Output].map(|storage| Ports::new(shader, storage).unwrap());
    let Lowered { instructions, constants, .. } =
        lower::lower(shader, &inputs, &outputs, &addressed_arrays(shader)).unwrap();
    let is_vertex = shader.stage == Stage::Vertex;
    let constants = constants
        .iter()
        .map(|bits| bits.map(|bits| if f32::from_bits(bits).is_finite() { bits } else { 0 }))
        .collect();
    let mut written = Components::default();
    for instruction in &instructions {
        let name = instruction.opcode.mnemonic();
        assert!(
            SHARED.split(' ').chain(OWN[shader.stage as usize].split(' ')).any(|own| own == name),
            "{name}"
        );
        assert!(!(is_vertex && instruction.saturate));
        for (index, source) in instruction.sources().iter().enumerate() {
            let Register { file, relative, .. } = source.register;
            assert!(!source.absolute && file != File::Output && (is_vertex || relative.is_none()));
            assert!(
                file != File::Temp
                    || written.get(source.register).covers(components_read(instruction, index))
            );
        }
        written.insert(instruction.destination.register, Sink::of(instruction).mask);
    }
    assert_eq!(written.get(Register::new(File::Output, 0)), Mask::ALL);
    let routines = vec![Routine { name: "main".into(), instructions: 0..instructions.len() }];
    Shader { instructions, constants, routines, temps: 32, origins: Default::default(), ..shader.clone() }
}

fn run(shader: &Shader, uniforms: &[[f32; 4]]) -> [f32; 4] {
    let mut executor = Executor::new(shader, Engine::Reference);
    executor.set_uniforms(uniforms, &[]);
    let mut outputs = [[0.0; 4]; 4];
    executor.shade_quads(&mut [1], &[], &mut outputs, &()).unwrap();
    outputs[0]
}

/// Runs a body before and after lowering, in both stages. Where the IL gives NaN, anything will do.
#[track_caller]
fn check(body: &str, uniforms: &[[f32; 4]], tolerance: f32) {
    for stage in [Stage::Vertex, Stage::Fragment] {
        let original = shader(stage, body);
        let (expected, actual) = (run(&original, uniforms), run(&lowered(&original), uniforms));
        let agree = expected.iter().zip(actual).all(|(&expected, actual)| {
            expected.is_nan()
                || expected == actual
                || (expected - actual).abs() <= tolerance * expected.abs().max(1.0)
        });
        assert!(agree, "{stage} `{body}` gives {actual:?}, not {expected:?}");
    }
}

#[test]
fn every_arithmetic_opcode_keeps_its_meaning() {
    let values = [[-2.75, 0.0, 3.0, 0.4], [3.0, 0.0, -1.5, 7.0], [0.25, -6.0, 2.0, 1.0]];
    let is_plain = |&opcode: &Opcode| {
        opcode.class() == Class::Alu
            && !matches!(opcode, Opcode::Arl | Opcode::Swz)
            && support(opcode, Stage::Fragment) != Support::Missing
    };
    let opcodes: Vec<Opcode> = Opcode::ALL.iter().copied().filter(is_plain).collect();
    assert!(opcodes.len() >= 40, "only {} opcodes can be written", opcodes.len());
    for opcode in opcodes {
        for (suffix, result, operands) in [
            ("", "r0", ["r0", "p1", "p2"]),
            ("_SAT", "r0.yw", ["r0.xzyw", "-p1.z", "|p2|"]),
            ("", "r0.xyz", ["-|r0.zxwy|", "|r0.wxzw|", "-r0"]),
            ("", "r0.xzw", ["|r0.x|", "c0", "c1"]),
        ] {
            let (name, operands) = (opcode.mnemonic(), operands[..opcode.source_count()].join(", "));
            check(&format!("MOV r0, p0; {name}{suffix} {result}, {operands}; MOV o0, r0;"), &values, 2e-6);
        }
    }
}

#[test]
fn whole_quotients_are_exact_before_a_step() {
    for divisor in (1..200).map(|n| n as f32) {
        let uniforms = [[divisor, -7.0 * divisor, 100.0 * divisor - 1.0, 1.0 - 3.0 * divisor], [divisor; 4]];
        check("DIV r0, p0, p1; TRUNC o0, r0;", &uniforms, 0.0);
        check("DIV r0, p0, -p1; MUL r1, r0, c0.z; FLR o0, r1;", &uniforms, 0.0);
        check("MUL r0, p1, c0.x; DIV r0, r0, c0.x; SEQ o0, r0, p1;", &uniforms, 0.0);
    }
    assert_eq!(lowered(&shader(Stage::Fragment, "DIV o0, p0, p1.x;")).instructions.len(), 2);
}

#[test]
fn negative_bases_have_whole_powers() {
    for exponent in [-3.0, -2.0, 0.0, 1.0, 2.0, 5.0] {
        check(
            "POW o0.x, p0.x, p0.y; POW o0.y, p0.x, c0.y; POW o0.z, p0.x, c0.z;",
            &[[-1.5, exponent, 0.0, 0.0]],
            1e-6,
        );
    }
    let code = lowered(&shader(Stage::Fragment, "POW o0, p0.x, p0.y;")).instructions;
    assert_eq!([code[0].opcode, code[1].opcode], [Opcode::Abs, Opcode::Pow]);
    assert_eq!(
        lowered(&shader(Stage::Fragment, "MAX r0.x, p0.x, c0.w; POW o0, r0.x, p0.y;")).instructions.len(),
        2
    );
}

#[test]
fn selects_keep_the_untaken_value_out() {
    check(
        "CMP o0, p0, p1, p2;",
        &[[-1.0, 1.0, -1.0, 0.0], [0.1, INF, 3.0, -INF], [INF, 0.7, f32::NAN, -4.0]],
        0.0,
    );
}

#[test]
fn infinities_and_nans_are_computed() {
    check("MOV o0.xyw, c2.yxzw; SNE o0.z, c2, c2;", &[], 0.0);
}

#[test]
fn vertex_sines_are_accurate_at_any_angle() {
    for angle in (-400..400).map(|step| step as f32 * 0.0785) {
        check("SIN o0.x, p0.x; COS o0.y, p0.x;", &[[angle; 4]], 5e-6);
    }
}

#[test]
fn relative_reads_clamp_and_stride() {
    for choice in [-3.0, 0.0, 1.5, 4.0, 5.0, 6.0, 900.0, f32::NAN] {
        let mut uniforms: Vec<_> = (0..200).map(|n| [n, -n, 2 * n, 1].map(|n| n as f32)).collect();
        uniforms[0] = [choice, 1.0, 0.0, 0.0];
        check(
            "ARL a0.xy, p0; MAD o0, p1[a0.x of 7 by 3], -p2[a0.y of 90 by 2].w, p150[a0.x of 6].yxzw;",
            &uniforms,
            0.0,
        );
        check(
            "ARL a0.z, p0.x; MOV r0, c0[a0.z of 2]; ARL a0.z, p0.y; ADD o0, r0, c0[a0.z of 2];",
            &uniforms,
            0.0,
        );
        check("ADD o0, p3[a0.w of 4], p9[a0.w of 1];", &uniforms, 0.0);
    }
}

#[test]
fn invariant_outputs_keep_their_meaning() {
    let values = [[-2.75, 0.5, 3.0, 0.4], [3.0, 8.0, -1.5, 7.0], [0.25, -6.0, 2.0, 1.0]];
    for body in [
        "MAD o0, p0, p1, p2;",
        "LRP o0.yw, p0, p1, p2;",
        "DPH o0, p0, p1;",
        "DP2 o0.z, p0, p1;",
        "DIV o0, p0, c0;",
    ] {
        let original = Shader { invariant_outputs: true, ..shader(Stage::Vertex, body) };
        let pairs = run(&original, &values).into_iter().zip(run(&lowered(&original), &values));
        assert!(pairs.into_iter().all(|(expected, actual)| (expected - actual).abs() < 1e-6), "{body}");
    }
}

#[test]
fn grouping_lookups_keeps_every_value() {
    let taps =
        (1..6).map(|n| format!("ADD r0.xy, p{n}, p0; TEX r0, r0, s0, 2D; MAD r1.xzw, r0.w, p{n}, r1.wxyz;"));
    let body = format!(
        "MOV r1, p0; {} MOV r0.x, r1.w; TEX r0.yw, r0, s0, 2D; ADD o0, r0, r1;",
        taps.collect::<String>()
    );
    let original: Shader = shader(Stage::Fragment, "MOV o0, p0;")
        .to_string()
        .replace("main:", "PARAM s0 : low sampler2D = image;\nmain:")
        .replace("MOV o0, p0;", &body)
        .parse()
        .unwrap();
    let plain = lowered(&original);
    let origins = vec![0; plain.instructions.len()];
    let mut code = Lowered { instructions: plain.instructions.clone(), constants: Vec::new(), origins };
    schedule::group_lookups(&mut code);
    assert_eq!([&plain.instructions, &code.instructions].map(|code| indirections(code)), [7, 3]);
    let uniforms: Vec<_> = (0..6).map(|n| [n, 7 - n, n * n, 2].map(|n| n as f32)).collect();
    assert_eq!(
        run(&Shader { instructions: code.instructions, ..plain }, &uniforms),
        run(&original, &uniforms)
    );
}

#[test]
fn outputs_and_temporaries_start_at_zero_and_can_be_read() {
    check(
        "MOV o0.x, p0; ADD o0.yz, o0.xxww, r1; SWZ r0, o0, -y, 1, 0, w; ADD o0.z, r0.x, r0.y;",
        &[[5.0; 4]],
        0.0,
    );
    check("MOV o0.y, p0;", &[[5.0; 4]], 0.0);
}
