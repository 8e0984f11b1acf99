//! Hostile source gets a clear error, and large ordinary source works, on a small stack.

use crate::harness::{Build, ENGINES, run, values};
use esslc::{Options, Outcome, Profile, Stage};

fn check(source: impl AsRef<[u8]> + Send) -> Outcome<()> {
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    let check = || esslc::check(Stage::Vertex, &[source], &Options::new(Profile::Es3));
    std::thread::scope(|scope| thread.spawn_scoped(scope, check).unwrap().join().unwrap())
}

#[track_caller]
fn assert_past(limit: &str, source: impl AsRef<[u8]> + Send) {
    let outcome = check(source);
    let [error] = &outcome.diagnostics[..] else { panic!("{:?}", outcome.diagnostics) };
    assert_eq!((outcome.value, error.code()), (None, "E0001"));
    assert!(error.help().unwrap().starts_with(&format!("`limits.{limit}`")), "{error:?}");
}

fn in_main(body: &str) -> String {
    format!("uniform float u; void main() {{ float x = u; int a[2]; {body} }}")
}

/// The text for each number below `count`, which is also given the next.
fn numbered(count: usize, text: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| text(n, n + 1)).collect()
}

/// A statement for each way of nesting.
fn nests(depth: usize) -> impl Iterator<Item = String> {
    let shapes = [
        ("(", "x", ")", ";"),
        ("sin(", "x", ")", ";"),
        ("float(", "x", ")", ";"),
        ("a[", "0", "]", ";"),
        ("- ", "x", "", ";"),
        ("x + ", "x", "", ";"),
        ("x = ", "x", "", ";"),
        ("x, ", "x", "", ";"),
        ("x > u ? x : ", "x", "", ";"),
        ("", "vec2(x)", ".yx", ";"),
        ("{", "", "}", ""),
        ("if (x > u) x++; else ", "", "", ";"),
        ("for (int i = 0; i < 2; i++) ", "", "", ";"),
    ];
    let nest = move |(open, middle, close, end): (&str, &str, &str, &str)| {
        format!("{}{middle}{}{end}", open.repeat(depth), close.repeat(depth))
    };
    shapes.into_iter().map(nest).map(|body| in_main(&body))
}

#[test]
fn nesting_within_the_limit_works() {
    // Either side of the depths at which walks move to a stack of their own.
    for source in [12, 24, 90, 5_000].into_iter().flat_map(nests) {
        assert_eq!(check(&source).diagnostics, [], "{}", &source[..80]);
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    nests(21_000).for_each(|source| assert_past("nesting", source));
    assert_past("nesting", in_main(&"(".repeat(1_000_000)));
    let calls = numbered(8_000, |n, next| format!("void f{next}() {{ f{n}(); }}"));
    assert_past("nesting", format!("void f0() {{}} {calls}"));
}

#[test]
fn what_glsl_es_300_adds_can_nest_too() {
    let shapes = [
        ("switch (1) { case 0: x++; default: if (x > u) break; ", "", "}", "", 600),
        ("float[](", "x", ")[0]", ";", 5_000),
        ("float[", "1", "](x).length()", ";", 5_000),
        ("int[](", "1", ").length()", ";", 5_000),
    ];
    for (open, middle, close, end, allowed) in shapes {
        let nest = |depth| {
            let body = format!("{}{middle}{}{end}", open.repeat(depth), close.repeat(depth));
            format!("#version 300 es\n{}", in_main(&body))
        };
        for depth in [2, 12, 40, allowed] {
            assert_eq!(check(nest(depth)).diagnostics, [], "{open}");
        }
        assert_past("nesting", nest(21_000));
    }
}

#[test]
fn the_preprocessor_is_bounded() {
    let doubling = numbered(60, |n, next| format!("#define A{next} A{n} A{n}\n"));
    assert_past("macro_expansion", format!("#define A0\n{doubling} A60"));
    let calls =
        |body, depth| format!("#define F(a) {body}\nint a = {}1{};", "F(".repeat(depth), ")".repeat(depth));
    assert_past("macro_expansion", calls("a + a", 60));
    assert_past("macro_expansion", calls("a", 100_000));
    assert_past("preprocessor_nesting", calls("a", 300));
    assert_eq!(check(calls("a", 250)).diagnostics, []);
    assert_past("preprocessor_nesting", format!("#if {}\n#endif", "(".repeat(100_000)));
}

#[test]
fn preprocessed_text_is_bounded() {
    let mut options = Options::default();
    options.limits.preprocessed_bytes = 1_000;
    let text = |uses: usize| {
        let source = format!("#define A {}\n{}", "a".repeat(99), "A ".repeat(uses));
        esslc::preprocess(Stage::Vertex, &[source], &options)
    };
    assert_eq!(text(10).value.unwrap().len(), 1_001);
    let past = text(11);
    assert_eq!((past.value, past.diagnostics[0].help()), (None, Some("`limits.preprocessed_bytes` is 1000")));
}

#[test]
fn types_and_constants_are_bounded() {
    let doubling = |count| {
        let next = |n, next| {
            format!("struct S{next} {{ S{n} a, b; }}; const S{next} c{next} = S{next}(c{n}, c{n});")
        };
        format!("struct S0 {{ int a; }}; const S0 c0 = S0(1); {}", numbered(count, next))
    };
    assert_past("variable_components", doubling(40));
    let nested = numbered(64, |n, next| format!("struct S{next} {{ S{n} a; }};"));
    assert_past("struct_nesting", format!("struct S0 {{ int a; }}; {nested}"));
    assert_past("constant_components", doubling(16) + &in_main(&"S16(c15, c15);".repeat(200)));
}

#[test]
fn files_that_are_not_shaders_are_refused() {
    assert_past("source_bytes", vec![0; 100 << 20]);
    assert_past("tokens", vec![b';'; 1_600_000]);
    assert_past("token_length", vec![b'a'; 100_000]);
    let outcome = check(b"\x7FELF\x02\x01\x01\0\0\0\0\x03\0>\0".repeat(1_000));
    assert_eq!(outcome.info_log(true), "ERROR: 0:1: L0001: this is not text: it holds the byte 0x7F\n");
}

#[test]
fn diagnostics_are_limited_and_warnings_never_hide_an_error() {
    let errors = check(in_main(&"x = true;".repeat(1_000))).diagnostics;
    assert_eq!((errors.len(), errors[100].message()), (101, "only the first 100 errors are reported"));
    let outcome = check(in_main(&("while (x > u) {}".repeat(1_000) + "x = true;")));
    assert_eq!((outcome.diagnostics.len(), outcome.info_log(false).lines().count()), (102, 1));
}

#[test]
fn a_run_of_comments_needs_no_stack() {
    assert_eq!(check("/**/ ".repeat(100_000)).diagnostics, []);
}

#[test]
fn a_megabyte_of_everything_works() {
    let each = |n, _| {
        format!(
            "#define M{n} {n}.0\nstruct S{n} {{ float m; }}; float v{n}; float f(S{n} s) {{ return v{n} + s.m * M{n}; }}\n"
        )
    };
    let source = numbered(10_000, each) + &in_main(&numbered(10_000, |n, _| format!("x += f(S{n}(x));")));
    assert!(source.len() > 1 << 20);
    assert_eq!(check(source).diagnostics, []);
}

#[test]
fn the_largest_block_and_constant_array_can_be_indexed() {
    let elements = numbered(16_383, |n, _| format!("vec4({n}),"));
    let source = format!(
        "#version 300 es
        const vec4 table[] = vec4[]({elements} vec4(1, 2, 3, 4));
        uniform Block {{ vec4 rows[4096]; }};
        uniform int k;
        void main() {{ gl_Position = table[k] + table[k - 1] + rows[k / 4]; }}"
    );
    let words: Vec<f32> = (0..16_384_u16).map(f32::from).collect();
    let uniforms = values([("k", &[16_383.0]), ("Block", &words)]);
    for build in [Build::O0, Build::O1] {
        let shader = build.compile(Stage::Vertex, &source).unwrap();
        for engine in ENGINES {
            let outputs = run(&shader, engine, &uniforms, &[values([])]).remove(0).unwrap();
            assert_eq!(outputs["gl_Position"], [32_763.0, 32_765.0, 32_767.0, 32_769.0], "{build:?}");
        }
    }
}
