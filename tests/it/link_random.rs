//! Packing and the removal of unread varyings never change what the fragment shader gets, or what is captured.

use esslc::exec::{Engine, Executor, Fetch, Lookup, Textures};
use esslc::{FeedbackMode, Linker, Options, Program, Shader, Stage, UniformStore};
use proptest::prelude::*;
use proptest::test_runner::TestRng;

/// Each varying's and uniform's first register, array length and width. Packed, they take four rows.
const VARIABLES: [(usize, usize, usize); 6] =
    [(0, 1, 2), (1, 2, 1), (3, 1, 3), (4, 1, 2), (5, 1, 1), (6, 1, 2)];
const LETTERS: [&str; 4] = ["x", "y", "z", "w"];

/// In GLSL ES 3.00, how each varying is declared. They count as four rows, and are packed in five.
const DECLARED: [&str; 6] =
    ["flat high ivec2", "flat high int", "high vec3", "centroid high vec2", "high float", "flat high uvec2"];

/// The second field says whether it writes GLSL ES 3.00's IL.
struct Generator(TestRng, bool);

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    /// A register of `file`, or at times a temporary, with its width.
    fn register(&mut self, file: &str) -> (String, usize) {
        match (self.below(5), VARIABLES[self.below(VARIABLES.len())]) {
            (0, _) => (format!("r{}[a0.x of 2 by 2]", self.below(2)), 4),
            (1 | 2, _) => (format!("r{}", self.below(5)), 4),
            (_, (first, 1, width)) => (format!("{file}{first}"), width),
            (_, (first, length, width)) => (format!("{file}{first}[a0.x of {length}]"), width),
        }
    }

    fn source(&mut self) -> String {
        let file = ["o", "p", "p"][self.below(3)];
        let (register, width) = self.register(file);
        let sign = ["", "-"][self.below(2)];
        format!("{sign}{register}.{}", [0; 4].map(|_| LETTERS[self.below(width)]).concat())
    }

    fn statement(&mut self, depth: usize, in_loop: bool) -> String {
        let condition = format!("{}.{}", ["LT", "GE"][self.below(2)], LETTERS[self.below(4)]);
        let (register, width) = self.register("o");
        let mask = 1 + self.below((1 << width) - 1);
        let mask: String = (0..4).filter(|lane| mask >> lane & 1 == 1).map(|lane| LETTERS[lane]).collect();
        let (a, b, suffix) = (self.source(), self.source(), ["", "", "C"][self.below(3)]);
        match self.below(if depth < 3 { 17 } else { 13 }) {
            0 => format!("SCC {a};"),
            1 => format!("ARL a0.x, {a};"),
            2 if in_loop => format!("{} ({condition});", ["BRK", "CONT"][self.below(2)]),
            3 if self.below(3) == 0 => format!("RET ({condition});"),
            4 => format!("SWZ {register}.{mask}, p3, -z, 1, x, -y;"),
            5..=8 if self.1 => {
                let opcode = ["IADD", "XOR", "USHR", "IMAX", "ULT"][self.below(5)];
                let [a, b] = [a, b].map(|source| source.replace('-', "").replace("p3", "u1"));
                format!("{opcode} {register}.{mask}, {a}, {b};")
            }
            9 if self.1 => format!("TXF {register}.{mask}, r1, s0, 2D, (1, -2);"),
            13 => format!("IF {condition}; {} ENDIF;", self.block(depth + 1, in_loop)),
            14 | 15 => {
                let (first, second) = (self.block(depth + 1, in_loop), self.block(depth + 1, in_loop));
                format!("IF {condition}; {first} ELSE; {second} ENDIF;")
            }
            16 => format!("REP c1.{}; {} ENDREP;", LETTERS[self.below(4)], self.block(depth + 1, true)),
            choice => {
                format!("{}{suffix} {register}.{mask}, {a}, {b};", ["ADD", "SUB", "DP3", "XPD"][choice % 4])
            }
        }
    }

    fn block(&mut self, depth: usize, in_loop: bool) -> String {
        (0..self.below(if depth == 0 { 30 } else { 4 }))
            .map(|_| self.statement(depth, in_loop) + "\n")
            .collect()
    }

    fn shaders(&mut self) -> [String; 2] {
        let is_new = self.1;
        let declare = |keyword: &str, file: &str, name: &str| -> String {
            let line = |((first, length, width), declared): ((usize, usize, usize), &str)| {
                let floats = ["high float", "high vec2", "high vec3"][width - 1];
                let ty = if is_new && file != "p" { declared } else { floats };
                format!("{keyword} {file}{first} : {ty}[{length}] = {name}{first};\n")
            };
            VARIABLES.into_iter().zip(DECLARED).map(line).collect()
        };
        let (version, colors, more) = match is_new {
            true => (
                "3.0",
                "colors",
                "STRUCT t0 = {high ivec4[2] n}; BLOCK u0 : std140 t0 = B; PARAM s0 : high isampler2D = ids;",
            ),
            false => ("1.0", "gl_FragData", ""),
        };
        let vertex = format!(
            "!!ESSLvp{version} {more} {} {} PARAM c0 = {{7, 7, 7, 7}}; PARAM c1 = {{0, 1, 2, 3}};
             TEMP r0, r1, r2, r3, r4; ADDRESS a0; main:\n{} END",
            declare("OUTPUT", "o", "varying"),
            declare("PARAM", "p", "uniform"),
            self.block(0, false)
        );
        let (mut inputs, mut code) = (declare("INPUT", "v", "varying"), String::new());
        for (first, length, width) in VARIABLES {
            if self.below(4) == 0 {
                inputs = inputs.replace(&format!("v{first} :"), "unused :");
                continue;
            }
            for (row, letter) in
                (first..first + length).flat_map(|row| (0..width).map(move |c| (row, LETTERS[c])))
            {
                if self.below(2) == 0 {
                    code += &format!("MOV o{row}.{letter}, v{row}.{letter};\n");
                }
            }
        }
        [vertex, format!("!!ESSLfp{version} {inputs} OUTPUT o0 : high vec4[7] = {colors}; main:\n{code} END")]
    }
}

/// Fetches its coordinates, so that a lost offset shows.
struct Coordinates;

impl Textures for Coordinates {
    fn sample(&self, _: &Lookup, _: [&mut [f32]; 4]) {
        unreachable!("the shaders only fetch")
    }

    fn fetch(&self, fetch: &Fetch, texels: [&mut [f32]; 4]) {
        for (channel, values) in texels.into_iter().enumerate() {
            values.fill(f32::from_bits(fetch.coordinates[channel % 2][0].cast_unsigned() ^ channel as u32));
        }
    }
}

fn shade(program: &Program) -> Vec<u32> {
    let mut uniforms = UniformStore::new(program);
    for (first, length, width) in VARIABLES {
        let values: Vec<f32> =
            (0..length * width).map(|n| ((first * 7 + n * 5) % 11) as f32 * 0.375 - 1.5).collect();
        uniforms
            .set_floats(program.uniform_location(&format!("uniform{first}")).unwrap(), width, &values)
            .unwrap();
    }
    let [mut vertex, mut fragment] =
        [Stage::Vertex, Stage::Fragment].map(|stage| Executor::new(program.il(stage), Engine::Reference));
    vertex.set_uniforms(uniforms.registers(Stage::Vertex), &[]);
    vertex.set_block(0, &[0xFF; 27]);
    let mut varyings = vec![[0.0; 4]; vertex.output_registers()];
    vertex.shade_vertices(1, &[], &mut varyings, &Coordinates).unwrap();
    let mut colors = [[0.0; 4]; 4 * 7];
    fragment
        .shade_quads(&mut [1], &varyings[..fragment.input_registers()].repeat(4), &mut colors, &())
        .unwrap();
    let captured =
        program.feedback().iter().flat_map(|it| it.components()).map(|(row, at)| &varyings[row][at]);
    colors[..7].iter().flatten().chain(captured).map(|value| value.to_bits()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn linking_keeps_the_results(
        texts in any::<bool>().prop_perturb(|is_new, random| Generator(random, is_new).shaders()),
        captured in prop::sample::subsequence(&["varying0", "varying1[1]", "varying4", "varying6"], 0..3),
    ) {
        let link = |[vertex, fragment]: [&Shader; 2], optimize, rows| {
            let mut options = Options::default();
            options.optimize = optimize;
            (options.limits.varying_vectors, options.limits.vertex_uniform_vectors) = (rows, rows);
            options.limits.draw_buffers = 7;
            Linker::new(vertex, fragment, &options).feedback(FeedbackMode::Interleaved, &captured).link().value.unwrap()
        };
        let shaders = texts.map(|text| text.parse::<Shader>().unwrap());
        let right = shade(&link(shaders.each_ref(), false, 16));
        for (optimize, rows) in [(true, 16), (false, 4), (true, 4), (true, 5)] {
            let program = link(shaders.each_ref(), optimize, rows);
            prop_assert_eq!(&shade(&program), &right, "{}", program);
            let relinked = link([program.il(Stage::Vertex), program.il(Stage::Fragment)], true, 16);
            prop_assert_eq!(&shade(&Program::from_bytes(&relinked.to_bytes()).unwrap()), &right, "{}", relinked);
        }
    }
}
