//! Each opcode gives the right values, on both executors.

use esslc::Shader;
use esslc::exec::{Engine, Executor, ShadeError};
use esslc::il::{Class, File, Opcode};

const ENGINES: [Engine; 2] = [Engine::Simd, Engine::Reference];
const NAN: f32 = f32::NAN;
const INF: f32 = f32::INFINITY;

fn shader(code: &str) -> Shader {
    let text = format!(
        "!!ESSLfp1.0
         INPUT v0 : high vec4[3] = inputs;
         PARAM p0 : high vec4[3] = uniforms;
         PARAM c0 = {{0, 1, 2, 3}};
         PARAM c1 = {{1000, 65535, 10, -2}};
         OUTPUT o0 : medium vec4 = gl_FragColor;
         TEMP r0, r1, r2;
         ADDRESS a0;
         main: {code}
         END"
    );
    Shader::from_text(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Runs a quad whose fragments have these values of `v0.x`. Gives each one's `o0.x`, unless it is discarded.
fn run_quad(code: &str, engine: Engine, coverage: u8, xs: [f32; 4]) -> Result<[Option<f32>; 4], ShadeError> {
    let inputs = xs.map(|x| [[x; 4], [10.0; 4], [20.0; 4]]);
    let (mut coverage, mut outputs) = ([coverage], [[0.0; 4]; 4]);
    let mut executor = Executor::new(&shader(code), engine);
    executor.set_budget(10_000);
    executor.set_uniforms(&[[5.0; 4], [6.0; 4], [7.0; 4]], &[]);
    executor.shade_quads(&mut coverage, inputs.as_flattened(), &mut outputs, &())?;
    Ok([0, 1, 2, 3].map(|fragment| (coverage[0] >> fragment & 1 != 0).then_some(outputs[fragment][0])))
}

#[track_caller]
fn check_quad(code: &str, xs: [f32; 4], expected: [f32; 4]) {
    for engine in ENGINES {
        assert_eq!(run_quad(code, engine, 15, xs), Ok(expected.map(Some)), "{engine:?}");
    }
}

type Case = (Opcode, &'static [[f32; 4]], [f32; 4]);

const ORDERED: &[[f32; 4]] = &[[1.0, 2.0, 3.0, NAN], [2.0; 4]];
const FACTORS: &[[f32; 4]] = &[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]];
const FRACTIONS: &[[f32; 4]] = &[[1.75, -1.75, -3.0, NAN]];

const ARITHMETIC: &[Case] = &[
    (Opcode::Abs, FRACTIONS, [1.75, 1.75, 3.0, NAN]),
    (Opcode::Add, FACTORS, [6.0, 8.0, 10.0, 12.0]),
    (Opcode::Cmp, &[[-1.0, -0.0, 1.0, NAN], [5.0; 4], [6.0; 4]], [5.0, 6.0, 6.0, 6.0]),
    (Opcode::Cos, &[[1.0; 4]], [0.540_302_3; 4]),
    (Opcode::Cos, &[[1e20; 4]], [0.754_259_3; 4]),
    (Opcode::Cos, &[[INF; 4]], [NAN; 4]),
    (Opcode::Div, &[[6.0, 1.0, 0.0, -1.0], [4.0, 0.0, 0.0, 0.0]], [1.5, INF, NAN, -INF]),
    (Opcode::Dp2, FACTORS, [17.0; 4]),
    (Opcode::Dp3, FACTORS, [38.0; 4]),
    (Opcode::Dp4, FACTORS, [70.0; 4]),
    (Opcode::Dph, FACTORS, [46.0; 4]),
    (Opcode::Dst, FACTORS, [1.0, 12.0, 3.0, 8.0]),
    (Opcode::Ex2, &[[-1.5, 0.0, 0.0, 0.0]], [0.353_553_4; 4]),
    (Opcode::Exp, &[[2.25; 4]], [4.0, 0.25, 4.756_828_3, 1.0]),
    (Opcode::Flr, FRACTIONS, [1.0, -2.0, -3.0, NAN]),
    (Opcode::Frc, &[[1.75, -1.75, -1e-20, INF]], [0.75, 0.25, 1.0, NAN]),
    (Opcode::Lg2, &[[12.0; 4]], [3.584_962_5; 4]),
    (Opcode::Lg2, &[[0.0; 4]], [-INF; 4]),
    (Opcode::Lg2, &[[-1.0; 4]], [NAN; 4]),
    (Opcode::Log, &[[-12.0; 4]], [3.0, 1.5, 3.584_962_5, 1.0]),
    (Opcode::Lrp, &[[0.0, 1.0, 0.25, 2.0], [8.0; 4], [4.0; 4]], [4.0, 8.0, 5.0, 12.0]),
    (Opcode::Mad, &[[1.0, 2.0, 3.0, 4.0], [2.0; 4], [0.5; 4]], [2.5, 4.5, 6.5, 8.5]),
    (Opcode::Max, &[[1.0, 3.0, NAN, 4.0], [2.0, 2.0, 2.0, NAN]], [2.0, 3.0, 2.0, 4.0]),
    (Opcode::Min, &[[1.0, 3.0, NAN, 4.0], [2.0, 2.0, 2.0, NAN]], [1.0, 2.0, 2.0, 4.0]),
    (Opcode::Mov, FRACTIONS, FRACTIONS[0]),
    (Opcode::Mul, &[[1.0, 2.0, -3.0, 0.0], [5.0, 6.0, 7.0, INF]], [5.0, 12.0, -21.0, NAN]),
    (Opcode::Pow, &[[9.0; 4], [1.5; 4]], [27.0; 4]),
    (Opcode::Pow, &[[0.0; 4], [0.0; 4]], [1.0; 4]),
    (Opcode::Pow, &[[-2.0; 4], [3.0; 4]], [-8.0; 4]),
    (Opcode::Pow, &[[-2.0; 4], [0.5; 4]], [NAN; 4]),
    (Opcode::Rcp, &[[4.0, 1.0, 1.0, 1.0]], [0.25; 4]),
    (Opcode::Rcp, &[[0.0; 4]], [INF; 4]),
    (Opcode::Rsq, &[[-4.0; 4]], [0.5; 4]),
    (Opcode::Scs, &[[1.0; 4]], [0.540_302_3, 0.841_471, 0.0, 0.0]),
    (Opcode::Seq, ORDERED, [0.0, 1.0, 0.0, 0.0]),
    (Opcode::Sfl, ORDERED, [0.0; 4]),
    (Opcode::Sge, ORDERED, [0.0, 1.0, 1.0, 0.0]),
    (Opcode::Sgt, ORDERED, [0.0, 0.0, 1.0, 0.0]),
    (Opcode::Sin, &[[-100.0; 4]], [0.506_365_66; 4]),
    (Opcode::Sle, ORDERED, [1.0, 1.0, 0.0, 0.0]),
    (Opcode::Slt, ORDERED, [1.0, 0.0, 0.0, 0.0]),
    (Opcode::Sne, ORDERED, [1.0, 0.0, 1.0, 1.0]),
    (Opcode::Sqrt, &[[6.25, 0.0, -1.0, INF]], [2.5, 0.0, NAN, INF]),
    (Opcode::Ssg, &[[3.0, -0.5, 0.0, NAN]], [1.0, -1.0, 0.0, 0.0]),
    (Opcode::Str, ORDERED, [1.0; 4]),
    (Opcode::Sub, FACTORS, [-4.0; 4]),
    (Opcode::Trunc, FRACTIONS, [1.0, -1.0, -3.0, NAN]),
    (Opcode::Xpd, FACTORS, [-4.0, 8.0, -4.0, 0.0]),
];

/// Runs code with `operands` in both the inputs and the uniforms.
#[track_caller]
fn check(code: &str, engine: Engine, operands: &[[f32; 4]], expected: [f32; 4]) {
    let registers: [_; 3] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or_default());
    let (mut executor, mut outputs) = (Executor::new(&shader(code), engine), [[0.0; 4]; 4]);
    executor.set_uniforms(&registers, &[]);
    executor.shade_quads(&mut [1], [registers; 4].as_flattened(), &mut outputs, &()).unwrap();
    let is_right = |(a, b): (&f32, f32)| *a == b || a.is_nan() && b.is_nan() || (a / b - 1.0).abs() < 1e-6;
    assert!(outputs[0].iter().zip(expected).all(is_right), "{code} on {engine:?} gave {:?}", outputs[0]);
}

/// The SIMD executor has other code for operands that are uniform, so every mixture is tried.
#[test]
fn arithmetic() {
    for &(opcode, operands, expected) in ARITHMETIC {
        for uniform in 0..1 << operands.len() {
            let source =
                |index: usize| format!(", {}{index}", if uniform >> index & 1 == 0 { 'v' } else { 'p' });
            let code =
                format!("{} o0{};", opcode.mnemonic(), (0..operands.len()).map(source).collect::<String>());
            ENGINES.iter().for_each(|&engine| check(&code, engine, operands, expected));
        }
    }
    let tested_below = [Opcode::Arl, Opcode::Ddx, Opcode::Ddy, Opcode::Swz];
    for opcode in Opcode::ALL.iter().filter(|opcode| opcode.class() == Class::Alu) {
        let is_in_a_table = ARITHMETIC.iter().any(|case| case.0 == *opcode)
            || crate::integers::CASES.iter().any(|case| case.0 == *opcode);
        assert!(tested_below.contains(opcode) || is_in_a_table, "{opcode:?}");
    }
}

#[test]
fn operand_modifiers() {
    for engine in ENGINES {
        check("SWZ o0, v0, -w, 0, -1, y;", engine, FACTORS, [-4.0, 0.0, -1.0, 2.0]);
        check("MOV o0.xzw, -|v0.yxxz|;", engine, FRACTIONS, [-1.75, 0.0, -1.75, -3.0]);
        check("MOV_SAT o0, v0;", engine, &[[0.5, -1.0, 2.0, NAN]], [0.5, 0.0, 1.0, 0.0]);
        check("MOV o0, v0; MOV o0.xy, o0.yxxx;", engine, FACTORS, [2.0, 1.0, 3.0, 4.0]);
    }
}

#[test]
fn derivatives() {
    check_quad("DDX o0, v0;", [1.0, 3.0, 10.0, 50.0], [2.0, 2.0, 40.0, 40.0]);
    check_quad("DDY o0, v0;", [1.0, 3.0, 10.0, 50.0], [9.0, 47.0, 9.0, 47.0]);
    // Fragments that skip the arm lend the 10 that their `r0` still holds.
    let divergent = "MOVC r1, v0; MOV r0, v1; IF GT.x; MOV r0, v0; DDX o0, r0; ENDIF;";
    check_quad(divergent, [1.0, -1.0, 2.0, 5.0], [9.0, 0.0, 3.0, 3.0]);
}

#[test]
fn relative_operands_clamp() {
    let indices = [-3.0, 1.9, 1e30, NAN];
    check_quad("ARL a0.x, v0; MOV o0, p0[a0.x of 3];", indices, [5.0, 6.0, 7.0, 5.0]);
    check_quad("ARL a0.x, v0; MOV o0, p0[a0.x of 2 by 2];", indices, [5.0, 7.0, 7.0, 5.0]);
    check_quad("ARL a0.y, v0; MOV o0, v1[a0.y of 2];", indices, [10.0, 20.0, 20.0, 10.0]);
    check_quad("ARL a0.x, v0; MOV r0[a0.x of 3], v1; SUB o0, r2, r0;", indices, [-10.0, 0.0, 10.0, -10.0]);
}

#[test]
fn conditions() {
    let expected = [("F", 0b0000), ("LT", 0b0001), ("EQ", 0b0010), ("LE", 0b0011)];
    for (test, passing) in
        expected.into_iter().chain([("GT", 0b0100), ("NE", 0b1101), ("GE", 0b0110), ("T", 0b1111)])
    {
        let code = format!("SCC v0; IF {test}.y; MOV o0, c0.y; ELSE; MOV o0, c0.z; ENDIF;");
        check_quad(
            &code,
            [-1.0, 0.0, 1.0, NAN],
            [0, 1, 2, 3].map(|fragment| 2.0 - (passing >> fragment & 1) as f32),
        );
    }
}

#[test]
fn loops() {
    let limits = [0.0, 1.0, 4.0, 99.0];
    check_quad("REP c0.x; ADD o0, o0, v0; ENDREP; REP c1.w; ADD o0, o0, v0; ENDREP;", limits, [0.0; 4]);
    check_quad(
        "REP c1.z; SUBC r0, o0, v0; BRK (GE.x); ADD o0, o0, c0.y; ENDREP;",
        limits,
        [0.0, 1.0, 4.0, 10.0],
    );
    let skipping = "REP c1.z; ADD r1, r1, c0.y; SUBC r0, r1, v0; CONT (LE.x); ADD o0, o0, c0.y; ENDREP;";
    check_quad(skipping, limits, [10.0, 9.0, 6.0, 0.0]);
    // The counter is 0, 1 and 2.
    let counted = "LOOP a0.z, c0.wxyy; MAD o0, o0, c1.z, p0[a0.z of 3]; ENDLOOP;";
    check_quad(counted, limits, [567.0; 4]);
}

#[test]
fn calls_and_returns() {
    let code = "SCC v0; CAL f1_add (GE.x); ADD o0, o0, c0.y; RET (LT.x); ADD o0, o0, c1.x;
                f1_add: REP c0.w; ADD o0, o0, c1.z; RET (EQ.x); ENDREP; ADD o0, o0, v0;";
    check_quad(code, [-1.0, 0.0, 0.5, NAN], [1.0, 1011.0, 1031.5, 1001.0]);
}

#[test]
fn discarded_and_uncovered_fragments_still_give_derivatives() {
    for engine in ENGINES {
        let code = "KIL v0; REP c0.w; ADD r0, r0, v0; ENDREP; DDX o0, r0;";
        assert_eq!(
            run_quad(code, engine, 0b0111, [-1.0, 1.0, 2.0, 5.0]),
            Ok([None, Some(6.0), Some(9.0), None])
        );
    }
}

#[test]
fn dead_fragments_keep_no_loop_alive() {
    // Only a positive `v0` ever leaves.
    let spin = "REP c1.y; SCC v0; BRK (GT.x); ENDREP;";
    for engine in ENGINES {
        let xs = [1.0, -1.0, 1.0, 1.0];
        let expected = Ok([Some(0.0), None, Some(0.0), Some(0.0)]);
        assert_eq!(run_quad(spin, engine, 0b1101, xs), expected);
        assert_eq!(run_quad(&format!("KIL v0; {spin} DDX o0, v1;"), engine, 15, xs), expected);
        assert_eq!(run_quad(spin, engine, 15, xs), Err(ShadeError::OverBudget { limit: 10_000 }));
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    let code = format!("SCC v0; {} {}", "IF GT.x; ADD o0, o0, c0.y;".repeat(3000), "ENDIF;".repeat(3000));
    let deep = move || {
        for engine in ENGINES {
            let (mut executor, mut outputs) = (Executor::new(&shader(&code), engine), [[0.0; 4]; 4]);
            executor.shade_quads(&mut [15], &[[1.0; 4]; 12], &mut outputs, &()).unwrap();
            assert_eq!(outputs[3], [3000.0; 4]);
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(deep).unwrap().join().unwrap();
}

#[test]
fn short_buffers_are_errors() {
    let mut executor = Executor::new(&shader(""), Engine::Simd);
    assert_eq!(
        executor.shade_quads(&mut [1], &[[0.0; 4]; 11], &mut [[0.0; 4]; 4], &()),
        Err(ShadeError::ShortBuffer)
    );
    assert_eq!(executor.shade_vertices(usize::MAX, &[], &mut [], &()), Err(ShadeError::ShortBuffer));
}

#[test]
fn minimum_precision_rounds_results() {
    let operands = &[[0.3, 2049.0, 70_000.0, -1e-9]];
    check("MOV.H o0, v0;", Engine::MinimumPrecision, operands, operands[0]);
    check("MOV.M o0, v0;", Engine::MinimumPrecision, operands, [1229.0 / 4096.0, 2048.0, INF, 0.0]);
    check("MOV.L o0, v0;", Engine::MinimumPrecision, operands, [77.0 / 256.0, 2.0, 2.0, 0.0]);
    check("MOV.L o0, v0;", Engine::Reference, operands, operands[0]);
}

#[test]
fn stepping_shows_one_fragment_s_path() {
    let executor =
        Executor::new(&shader("SCC v0; IF GT.x; MOV o0, c0; ELSE; RCP o0.y, v0.x; ENDIF;"), Engine::Simd);
    let inputs = [1.0, 0.0, 1.0, 1.0].map(|x| [[x; 4]; 3]);
    let mut stepper = executor.stepper(inputs.as_flattened(), 1, &()).unwrap();
    let steps =
        stepper.by_ref().map(|step| step.map(|step| (step.instruction, step.taken, step.non_finite())));
    let expected = [(0, None, None), (1, Some(false), None), (4, None, Some(INF)), (5, None, None)];
    assert_eq!(steps.collect::<Result<Vec<_>, _>>().unwrap(), expected);
    assert_eq!(stepper.register(File::Output, 0), [0.0, INF, 0.0, 0.0]);
}
