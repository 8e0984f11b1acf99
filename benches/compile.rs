//! Compile time: stage by stage on our own shaders, and as shaders grow along each axis.

use divan::Bencher;
use esslc::{Options, Program, Shader, Stage, emit};
use std::fmt::Write;

fn main() {
    divan::main();
}

const SHADERS: &[&str] =
    &["empty", "sprite.frag", "skinning.vert", "lighting.frag", "water.frag", "raymarch.frag"];

const PROGRAMS: &[&str] = &["sprite", "skinning", "lighting", "water"];
const STAGES: [Stage; 2] = [Stage::Vertex, Stage::Fragment];

fn source(name: &str) -> (Stage, String) {
    let stage = if name.ends_with(".vert") { Stage::Vertex } else { Stage::Fragment };
    let path = format!("{}/tests/shaders/realistic/{name}", env!("CARGO_MANIFEST_DIR"));
    (stage, if name == "empty" { "void main() {}".into() } else { std::fs::read_to_string(path).unwrap() })
}

fn compiled(name: &str) -> Shader {
    let (stage, source) = source(name);
    esslc::compile(stage, &[source], &Options::default()).value.unwrap()
}

fn compiled_pair(name: &str) -> [Shader; 2] {
    ["vert", "frag"].map(|stage| compiled(&format!("{name}.{stage}")))
}

fn linked(name: &str) -> Program {
    let [vertex, fragment] = compiled_pair(name);
    esslc::link(&vertex, &fragment, &[], &Options::default()).value.unwrap()
}

/// Each of the first three includes the one before it.
mod stages {
    use super::*;

    #[divan::bench(args = SHADERS)]
    fn preprocess(bencher: Bencher, name: &str) {
        let ((stage, source), options) = (source(name), Options::default());
        bencher.bench(|| esslc::preprocess(stage, &[&source], &options).value.unwrap());
    }

    #[divan::bench(args = SHADERS)]
    fn check(bencher: Bencher, name: &str) {
        let ((stage, source), options) = (source(name), Options::default());
        bencher.bench(|| esslc::check(stage, &[&source], &options).value.unwrap());
    }

    #[divan::bench(args = SHADERS)]
    fn compile(bencher: Bencher, name: &str) {
        let ((stage, source), options) = (source(name), Options::default());
        bencher.bench(|| esslc::compile(stage, &[&source], &options).value.unwrap());
    }

    #[divan::bench(args = SHADERS)]
    fn write_text(bencher: Bencher, name: &str) {
        let (shader, mut text) = (compiled(name), Vec::new());
        bencher.bench_local(|| {
            text.clear();
            shader.write_text(&mut text);
        });
    }

    #[divan::bench(args = PROGRAMS)]
    fn link(bencher: Bencher, name: &str) {
        let ([vertex, fragment], options) = (compiled_pair(name), Options::default());
        bencher.bench(|| esslc::link(&vertex, &fragment, &[], &options).value.unwrap());
    }

    #[divan::bench(args = PROGRAMS)]
    fn spirv(bencher: Bencher, name: &str) {
        let program = linked(name);
        bencher.bench(|| STAGES.map(|stage| emit::spirv(program.il(stage)).unwrap()));
    }

    #[divan::bench(args = PROGRAMS)]
    fn glsl(bencher: Bencher, name: &str) {
        let (program, options) = (linked(name), emit::GlslOptions::default());
        bencher.bench(|| STAGES.map(|stage| emit::glsl(program.il(stage), &options).unwrap()));
    }
}

/// Ten times the size should take ten times as long.
mod growth {
    use super::*;

    const SIZES: &[usize] = &[100, 1_000, 10_000];

    /// Times a shader in which each piece is repeated `size` times, with `@` as the repeat's number.
    /// The pieces go before `main`, at its start, and at its end.
    fn grow(bencher: Bencher, size: usize, pieces: [&str; 3]) {
        let mut source = String::from("precision highp float;\nuniform vec4 u;\n");
        for (piece, after) in pieces.iter().zip(["void main() {\nvec4 v = u;", "", "gl_FragColor = v;\n}"]) {
            for number in (0..size).filter(|_| !piece.is_empty()) {
                writeln!(source, "{}", piece.replace('@', &number.to_string())).unwrap();
            }
            source.push_str(after);
        }
        let options = Options::default();
        bencher.bench(|| esslc::compile(Stage::Fragment, &[&source], &options).value.unwrap());
    }

    macro_rules! axes {
        ($($name:ident: $pieces:expr;)*) => {
            $(#[divan::bench(args = SIZES, sample_count = 10)]
            fn $name(bencher: Bencher, size: usize) {
                grow(bencher, size, $pieces);
            })*
        };
    }

    axes! {
        statements: ["", "v = v * u + v.yzwx;", ""];
        variables: ["", "vec4 a@ = v *= u;", "v += a@;"];
        functions: ["vec4 f@(vec4 x) { return x * u + x.yzwx; }", "v = f@(v);", ""];
        macros: ["#define M@(x) (x * u + x.yzwx)", "v = M@(v);", ""];
        constants: ["const float k@ = @.5;", "v = v * u + k@;", ""];
        branches: ["", "if (v.x < u.y) v = sin(v) * cos(v.yzwx) * exp(v) * log(v);", ""];
    }
}
