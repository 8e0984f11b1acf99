//! The IL's reader, writer, verifier and statistics.

use crate::harness::Random;
use esslc::exec::{Engine, Executor};
use esslc::{Diagnostic, Options, Shader, Stage};
use proptest::prelude::*;

/// Every form of declaration and operand, spelt as the writer spells it.
const EVERY_FORM: &str = "\
!!ESSLfp1.0
OPTION invariant_outputs;
STRUCT t0 = {bool on, low samplerCube[2] sky};
STRUCT t1 = Light {high mat3 turn, t0[2] parts};
PARAM  p0, s1 : t1[2] = lights;
PARAM  s0 : low sampler2D = image;
PARAM  unused : high ivec3[7] = spare;
INPUT  v0 : medium vec2 = uv;
INPUT  v0.zw : invariant medium vec2 = st;
INPUT  v1 : bool = gl_FrontFacing;
OUTPUT o0 : medium vec4[2] = gl_FragData;
PARAM  c0 = {3, -0, 0.1, 1e-7};
PARAM  c1 = {inf, -inf, nan, -nan(1)};
PARAM  c2 = {16777216, 3.4028235e38, 1e-45, -2.5};
TEMP   r0, r1;
ADDRESS a0;
main:
  ARL a0.y, v1.x;
  FRCC_SAT.H r0.xw, -|p0[a0.y of 2 by 5].wzyx|;
  IF NE.x;
b1:
    TXD.L o0[a0.y of 2], r0, r1, -r1, s1[a0.y of 4], CUBE;
  ELSE;
b2:
    LOOP a0.x, c0;
b3:
      CAL f1_inner (GT.xwww);
b4:
      BRK;
b5:
    ENDLOOP;
b6:
  ENDIF;
b7:
  SWZ o1, v0, -z, w, 0, -1;
f1_inner:
  SCC r0;
  REP c0.x;
b9:
    CONT (LE);
b10:
    TEX r1, v0, s0, 2D;
  ENDREP;
b11:
  KIL -r1.w;
  RET (F);
f2_empty:
END
";

/// What version 3.0 adds to a fragment shader. The file is never regenerated.
const NEWER_FORMS: &str = include_str!("../fixtures/every-form-v3.il");

fn read(text: &str) -> Shader {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn text_survives_reading_and_writing() {
    let shader = read(EVERY_FORM);
    assert_eq!(shader.to_string(), EVERY_FORM);
    assert_eq!(shader.constants()[1], [0x7F80_0000, 0xFF80_0000, 0x7FC0_0000, 0xFF80_0001]);
    assert_eq!(read(&format!("\u{feff}# saved on Windows\n{EVERY_FORM}").replace('\n', "\r\n")), shader);
    assert_eq!(read("!!ESSLvp1.0 END").to_string(), "!!ESSLvp1.0\nEND\n");
}

#[test]
fn the_example_in_the_manual_is_what_the_writer_writes() {
    let page = include_str!("../../docs/il.md").replace("\r\n", "\n");
    let example = page.split("```").nth(1).unwrap().strip_prefix("text\n").unwrap();
    assert_eq!(read(example).to_string(), example);
}

#[track_caller]
fn assert_fault(text: &str, (right, wrong): (&str, &str), line: u32, message: &str) {
    assert!(text.contains(right), "{right}");
    let error = text.replacen(right, wrong, 1).parse::<Shader>().expect_err(wrong);
    assert!(error.message().contains(message), "{wrong}: {error}");
    assert_eq!(error.location().unwrap().line, line, "{wrong}: {error}");
}

#[test]
fn the_newer_forms_survive_reading_and_writing() {
    let shader = read(NEWER_FORMS);
    assert_eq!(shader.to_string(), NEWER_FORMS.replace("\r\n", "\n"));
    assert_eq!(shader.constants()[0], [0, 5, u32::MAX, 0.5_f32.to_bits()]);
    assert_eq!(shader.instructions()[3].offset, [1, -128, 0]);
    for text in [
        "!!ESSLvp3.0\nEND\n",
        "!!ESSLvp3.0\nOPTION language_100;\nOPTION exact_ints;\nEND\n",
        "!!ESSLvp3.0\nOPTION language_100;\nTEMP   r0;\nmain:\n  F2I r0, r0;\nEND\n",
        "!!ESSLvp3.0\nPARAM  c0 = {1, 1065353216i, 0, 1};\nTEMP   r0;\nmain:\n  NOT r0.yz, c0;\nEND\n",
        CAPTURING,
    ] {
        assert_eq!(read(text).to_string(), text);
    }
    assert_eq!(read("!!ESSLvp3.0 OPTION language_100; END").to_string(), "!!ESSLvp1.0\nEND\n");
}

const CAPTURING: &str = "\
!!ESSLvp3.0
STRUCT t0 = S {high float x};
INPUT  v3 : location(3) high mat2x3 = m;
INPUT  v5 : high int = gl_VertexID;
OUTPUT o0 : invariant high vec2[2] = a;
OUTPUT o2 : t0 = s;
FEEDBACK separate = {a[1], s.x};
END
";

#[test]
fn each_fault_in_the_newer_forms_is_named_and_placed() {
    for (right, wrong, line, message) in [
        ("{high uint count", "{row_major high uint count", 2, "only a block's member"),
        ("medium vec2 second", "t1 second", 5, "a block's members, and no type"),
        ("medium vec2 second", "medium vec2[2] second", 9, "can hold no array or struct"),
        ("medium vec2 second", "bool second", 9, "made of numbers"),
        ("flat t3", "flat t3[1]", 9, "can be no array"),
        ("flat t3", "t3", 9, "must be flat"),
        ("flat high ivec2 = at", "high ivec2 = at", 6, "must be flat"),
        ("flat high ivec2 = at", "flat high vec2 = at", 7, "share a register"),
        ("centroid medium", "invariant medium", 8, "cannot be invariant"),
        ("centroid medium", "location(0) medium", 8, "cannot have a location"),
        ("high mat4x2", "flat high mat4x2", 11, "cannot be flat"),
        ("high uvec4 = id", "high mat2 = id", 16, "cannot be a matrix"),
        ("location(2)", "location(65536)", 16, "a location up to"),
        ("gl_FragDepth", "gl_FragDepthEXT", 18, "not a built-in"),
        ("high vec4 = gl_FragCoord", "high int = gl_VertexID", 10, "not a built-in"),
        ("std140", "std430", 19, "`shared`, `packed` or `std140`"),
        ("Light as light", "Light", 19, "needs an instance name"),
        ("t1[2] =", "t1[0] =", 19, "needs an element"),
        ("t1[2] =", "t1[7000] =", 19, "past the last register"),
        ("bool on", "low sampler2D on", 19, "cannot hold a sampler"),
        ("shared t2", "shared t4", 20, "`t4` is not declared"),
        ("= Idle", "= Light", 20, "declared twice"),
        ("= Idle", "= gl_Idle", 20, "no name for a block"),
        ("u20 :", "u19 :", 21, "after the blocks before it"),
        ("5i", "2147483648i", 22, "expected a number"),
        ("-128", "-129", 30, "from -128 to 127"),
        ("(1, -128)", "(1, 1, 1)", 30, "expected `)`"),
        ("TXF r0", "TXF.H r0", 30, "takes no suffix"),
        ("IADD o0", "IADDC o0", 31, "no such suffix"),
        ("IADD o0, r0", "IADD o0, -r0", 31, "an integer takes no"),
        ("IADD o0", "IADD u0", 31, "must write a temporary"),
        ("u11[", "u8[", 31, "outside the block"),
        ("u22.x", "u23.x", 37, "no block is declared"),
        ("of 2], 3D", "of 2], 3D, (1, 1, 1)", 32, "no such suffix or operand"),
        ("SHADOWCUBE", "SHADOWCUBE, (1, 0, 0)", 35, "no such suffix or operand"),
        ("SHADOWCUBE", "CUBE", 35, "cannot read that kind"),
        ("SHADOWARRAY2D", "ARRAY2D", 36, "not a sampler of that kind"),
        ("TEMP ", "FEEDBACK separate = {id}; TEMP ", 24, "needs a vertex shader"),
        ("TEMP ", "OPTION exact_ints; TEMP ", 24, "expected an option"),
    ] {
        assert_fault(NEWER_FORMS, (right, wrong), line, message);
    }
    for (right, wrong, line, message) in [
        ("v5 :", "v4 :", 4, "overlaps"),
        ("a[1]", "b", 7, "no output"),
        ("a[1]", "a[x]", 7, "no such element"),
        ("s.x", "a", 7, "an earlier name covers"),
        ("o2 :", "unused :", 7, "`s` is captured, so it needs registers"),
        ("separate", "apart", 7, "`interleaved` or `separate`"),
        ("END", "FEEDBACK separate = {a[0]}; END", 8, "found `FEEDBACK`"),
    ] {
        assert_fault(CAPTURING, (right, wrong), line, message);
    }
}

#[test]
fn what_extensions_add_is_read_written_and_verified() {
    // The file is never regenerated.
    let text = &include_str!("../fixtures/extensions-v3.il").replace("\r\n", "\n");
    assert_eq!(&read(text).to_string(), text);
    for (right, wrong, line, message) in [
        ("fetched location(0)", "fetched location(1)", 3, "needs an output of its name, type and location"),
        ("o0 : location(0)", "o0 : location(0) index(1)", 3, "needs an output"),
        ("vec3 = color", "vec3 = other", 3, "needs an output"),
        ("v0 : fetched", "v0 : flat fetched", 3, "cannot be flat"),
        ("v0 :", "v0.yzw :", 3, "cannot start"),
        ("fetched location(0) ", "", 5, "declared twice"),
        ("INPUT  v0", "OUTPUT o5", 3, "cannot be fetched"),
        ("vec4 = gl_LastFragColorARM", "vec4[1] = gl_LastFragData", 4, "not a built-in"),
        ("index(1)", "index(2)", 6, "cannot have that index"),
        ("location(0) index(1)", "index(1)", 6, "cannot have that index"),
        ("= factor", "= factor initially {0, 0, 0, 0}", 6, "cannot have an initial value"),
        ("-1i, 1}", "-1i}", 7, "must have 3 numbers"),
        ("mat2 = turn", "mat2[4000000000] = turn", 8, "must have"),
        ("high mat2", "low sampler2D[4]", 8, "cannot have an initial value"),
        ("{5i, -1i, 1}", "{}", 7, "expected a number"),
    ] {
        assert_fault(text, (right, wrong), line, message);
    }
    let text = "!!ESSLfp3.0\nOPTION language_100;\nOUTPUT o0 : low vec4 = gl_SecondaryFragColorEXT;\nEND\n";
    assert_eq!(read(text).to_string(), text);
    assert_fault(text, ("END", "OUTPUT o1 : low vec4[1] = gl_FragData; END"), 4, "cannot both be used");
    assert_fault(text, ("3.0\nOPTION language_100;", "1.0"), 2, "needs version 3.0");
}

#[test]
fn nothing_newer_is_read_under_the_first_header() {
    let text = "!!ESSLvp1.0 OUTPUT o0 : high vec2 = v; PARAM s0 : low sampler2D = s;\n@\nmain: END";
    for (added, message) in [
        ("OPTION language_100;", "expected an option"),
        ("OPTION exact_ints;", "expected an option"),
        ("PARAM c0 = {1i, 0, 0, 0};", "expected a number"),
        ("PARAM p0 : high uint = u;", "needs version 3.0"),
        ("PARAM s1 : high sampler2DShadow = u;", "needs version 3.0"),
        ("STRUCT t0 = {high mat2x3 m};", "needs version 3.0"),
        ("STRUCT t0 = {row_major high mat2 m};", "only a block's member"),
        ("STRUCT t0 = {bool b}; BLOCK u0 : std140 t0 = B;", "has no uniform blocks"),
        ("STRUCT t0 = {high float f}; OUTPUT o1 : t0 = w;", "made of floats"),
        ("OUTPUT o1 : flat high float = w;", "cannot be flat"),
        ("OUTPUT o1 : centroid high float = w;", "cannot be flat or centroid"),
        ("INPUT v0 : location(0) high float = a;", "cannot have a location"),
        ("INPUT v0 : high int = gl_VertexID;", "needs version 3.0"),
        ("PARAM p0 : high float = u initially {1};", "needs version 3.0"),
        ("FEEDBACK interleaved = {v};", "needs version 3.0"),
        ("main: MOV o0.x, u0; END", "no block is declared"),
        ("main: NOT o0.x, o0; END", "needs version 3.0"),
        ("main: TEX o0.x, o0, s0, 2D, (0, 0); END", "needs version 3.0"),
        ("main: TEX o0.x, o0, s0, ARRAY2D; END", "outside `v`"),
        ("main: TEX o0.x, o0.x, s0, SHADOW2D; END", "not a sampler of that kind"),
    ] {
        assert_fault(text, ("@", added), 2, message);
    }
}

#[test]
fn many_blocks_and_captures_take_linear_time() {
    let count = 60_000;
    let list = |item: fn(usize) -> String, between| (0..count).map(item).collect::<Vec<_>>().join(between);
    let text = format!(
        "!!ESSLvp3.0 STRUCT t0 = {{{0}}}; STRUCT t1 = {{{0}}}; OUTPUT o0 : t0 = s; {1} FEEDBACK interleaved = {{{2}}}; END",
        list(|n| format!("high float m{n}"), ","),
        list(|n| format!("BLOCK unused : packed t1 = B{n};"), ""),
        list(|n| format!("s.m{n}"), ","),
    );
    assert_eq!(read(&text).uniform_blocks().len(), count);
}

#[test]
fn each_fault_is_named_and_placed() {
    for (right, wrong, line, message) in [
        ("fp1.0", "fp2.0", 1, "version `2.0`"),
        ("t1 = Light", "t2 = Light", 4, "expected `t1`"),
        ("t0[2] parts", "t1[2] parts", 4, "not an earlier struct"),
        ("bool on", "low bool on", 3, "takes no precision"),
        ("p0, s1 :", "p0 :", 6, "overlaps"),
        ("s0 : low", "p20, s0 : low", 6, "does not need"),
        ("v0.zw", "v0.z", 9, "do not suit"),
        ("v0.zw", "v0.yz", 9, "overlaps"),
        ("v0.zw", "v0.w", 9, "cannot start"),
        ("t1[2]", "t1[30000000]", 5, "past the last register"),
        ("ivec3[7]", "ivec3[0]", 7, "needs an element"),
        ("= spare", "= uv", 8, "declared twice"),
        ("bool = gl_FrontFacing", "high vec4 = gl_Position", 10, "not a built-in"),
        ("medium vec2 = uv", "medium ivec2 = uv", 8, "made of floats"),
        ("0.1,", "0.1.2,", 12, "expected a number"),
        ("main:", "start:", 17, "must be `main`"),
        ("ARL a0.y", "ARL r0.y", 18, "must write an address"),
        ("ARL a0.y", "MOV v0.y", 18, "must write a temporary"),
        ("ARL", "ARL_SAT", 18, "no such suffix"),
        ("v1.x", "v1.y", 18, "no variable"),
        ("r0.xw", "r0.wx", 19, "write mask"),
        ("r0.xw", "r2.xw", 19, "`r2` is not declared"),
        ("of 2 by 5", "of 3 by 5", 19, "outside `lights`"),
        ("of 2 by 5", "of 0", 19, "cannot be 0"),
        (".wzyx", ".wz", 19, "one letter or four"),
        (".wzyx", ".wzy1", 19, "only `SWZ`"),
        ("s1[a0.y of 4]", "s0", 22, "not a sampler of that kind"),
        ("LOOP a0.x, c0", "LOOP a0.x, r0", 25, "from a constant"),
        ("REP c0.x", "REP c1.x", 38, "at most 2^32"),
        ("CAL f1_inner", "CAL main", 27, "later routine"),
        ("CAL f1_inner", "CAL f9", 27, "no routine `f9`"),
        ("ENDLOOP", "ENDREP", 31, "no matching `REP`"),
        ("ENDIF;", "", 23, "never closed"),
        ("-z, w", "x, w", 35, "outside `uv`"),
        ("RET (F)", "BRK (F)", 46, "in a loop"),
        ("KIL -r1.w", "KIL s0", 45, "cannot be read"),
        ("END\n", "END x", 48, "nothing after"),
        ("END\n", "\x1b", 48, "found `\\u{1b}`"),
        ("END\n", "\u{a0}", 48, "(U+00A0)"),
    ] {
        assert_fault(EVERY_FORM, (right, wrong), line, message);
    }
    let error = "!!ESSLvp1.0 TEMP r0; main: KIL r0; END".parse::<Shader>().unwrap_err();
    assert_eq!(
        (error.message(), error.location().unwrap().column),
        ("`KIL` needs a fragment shader", Some(28))
    );
}

#[test]
fn structs_are_bounded_in_depth_and_size() {
    let nest = |depth: usize, members: &str| {
        let inner = (1..depth)
            .map(|n| format!("STRUCT t{n} = {{{}}};", members.replace('T', &format!("t{}", n - 1))));
        let inner: String = inner.collect();
        format!("!!ESSLvp1.0 STRUCT t0 = {{bool b}}; {inner} PARAM p0 : t{} = u; END", depth - 1)
            .parse::<Shader>()
    };
    assert!(nest(64, "T a").is_ok());
    assert!(nest(65, "T a").unwrap_err().message().contains("deep"));
    assert!(nest(40, "T a, T b").unwrap_err().message().contains("past the last register"));
}

#[test]
fn deep_code_has_linear_text_and_a_saturating_cost() {
    let (open, close) = ("REP c0.x; IF GT.x;".repeat(5000), "ENDIF; ENDREP;".repeat(5000));
    let shader = read(&format!("!!ESSLvp1.0 PARAM c0 = {{9, 0, 0, 0}}; main: {open} {close} END"));
    assert!(shader.to_string().len() < 20_000 * 64);
    assert_eq!(shader.stats().worst_case_executed, u64::MAX);
}

#[test]
fn stats_count_the_longest_run() {
    let stats = read(EVERY_FORM).stats();
    assert_eq!((stats.instructions, stats.alu, stats.texture, stats.flow), (18, 3, 2, 13));
    assert_eq!((stats.temporaries, stats.parameters, stats.constants, stats.samplers), (2, 13, 3, 9));
    let inner = 2 + 3 * 3 + 2;
    assert_eq!(stats.worst_case_executed, 3 + (1 + 3 * (inner + 3)) + 2);
}

#[test]
fn annotated_text_quotes_the_source_and_reads_back() {
    let source = ["attribute vec4 p;\r\nvoid main() {\r\n", "  gl_Position = p * p; // \x1b[2J\x0c END\r}"];
    let shader = esslc::compile(Stage::Vertex, &source, &Options::default()).value.unwrap();
    let text = shader.annotated_text(&source);
    assert!(text.contains("# 1:1: gl_Position = p * p; // \\u{1b}[2J\\u{c} END\n  MUL"), "{text}");
    assert_eq!(read(&text), shader);
}

proptest! {
    #[test]
    fn constants_keep_their_bits(bits: u32) {
        let value = f32::from_bits(bits);
        prop_assume!(!value.is_nan());
        let written = read(&format!("!!ESSLvp1.0 PARAM c0 = {{{value:e}, 0, 0, 0}}; END")).to_string();
        prop_assert_eq!(read(&written).constants()[0][0], bits);
    }

    #[test]
    fn integer_constants_keep_their_bits(number: i32, shift in 0..32) {
        let written = read(&format!("!!ESSLvp3.0 PARAM c0 = {{{}i, 0, 0, 0}}; END", number >> shift)).to_string();
        prop_assert_eq!(read(&written).constants()[0][0].cast_signed(), number >> shift);
    }
}

#[test]
fn whatever_the_verifier_accepts_links_and_runs() {
    // A change may rename a varying, or ask for more samplers than there are. Nothing else may stop it.
    let vertex = "!!ESSLvp1.0 OUTPUT o0 : high vec2 = uv; OUTPUT o1 : invariant high vec2 = st; main: END";
    change_each_byte(EVERY_FORM, &read(vertex), &["L0007", "E0303"]);
    // Here it may also change a varying's type, or an output's location.
    let vertex = "!!ESSLvp3.0 STRUCT t0 = Pair {high int first, medium vec2 second}; OUTPUT o0 : flat t0 = pair;
        OUTPUT o2 : flat high ivec2 = at; OUTPUT o3 : flat high ivec2 = size; OUTPUT o4 : high vec4 = uv; main: END";
    change_each_byte(NEWER_FORMS, &read(vertex), &["L0007", "L0008", "E0303", "E0310"]);
}

/// Changes each byte of a fragment shader in turn, to a few others of its kind.
fn change_each_byte(original: &str, vertex: &Shader, link_errors: &[&str]) {
    let (mut random, mut runs) = (Random(1), 0);
    for place in (0..original.len()).flat_map(|place| [place; 4]) {
        let mut text = original.as_bytes().to_vec();
        text[place] =
            random.pick(if text[place].is_ascii_digit() { b"0123456789" } else { b"xyzwrvopcsa -;" });
        let shown = String::from_utf8_lossy(&text);
        let shader = match Shader::from_text(&text) {
            Ok(shader) => shader,
            Err(error) => {
                assert!(error.code() == "E0101" && error.location().is_some(), "{error}\n{shown}");
                continue;
            }
        };
        assert_eq!(read(&shader.to_string()), shader);
        let linked = esslc::link(vertex, &shader, &[], &Options::default());
        let Some(program) = &linked.value else {
            let is_expected = |error: &Diagnostic| link_errors.contains(&error.code());
            assert!(linked.diagnostics.iter().all(is_expected), "{}{shown}", linked.info_log(true));
            continue;
        };
        let mut executor = Executor::new(program.il(Stage::Fragment), Engine::Reference);
        let inputs = vec![[1.0; 4]; 4 * executor.input_registers()];
        let mut outputs = vec![[0.0; 4]; 4 * executor.output_registers()];
        assert_eq!(executor.shade_quads(&mut [15], &inputs, &mut outputs, &()), Ok(()), "{shown}");
        runs += usize::from(shown != original);
    }
    assert!(runs >= 300, "only {runs} changed shaders ran");
}
