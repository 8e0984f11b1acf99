//! The form of the IL for review, and the comments that quote the source.

use crate::cli::Folder;
use crate::harness::{Build, Random, shader_files, snapshot};
use esslc::il::{File, Opcode};
use esslc::{Shader, Stage};
use std::collections::HashMap;

/// The lines of `after` that `before` lacks.
fn new_lines<'t>(before: &str, after: &'t str) -> Vec<&'t str> {
    after.lines().filter(|line| !before.lines().any(|old| old == *line)).map(str::trim).collect()
}

#[test]
fn an_edit_changes_only_its_own_lines() {
    let files = shader_files(&["realistic"]);
    let source = &files.iter().find(|file| file.name.ends_with("lighting.frag")).unwrap().source;
    let folder = Folder::new();
    let listings = |source: &str| {
        folder.write("a.frag", source);
        ["il", "review", "review --annotate"].map(|kind| folder.output(&format!("a.frag --emit {kind}")))
    };
    let edited = source.replacen("uniform", "uniform float fade;\nuniform", 1);
    let edited = edited.replace("    vec3 toEye =", "    n *= fade * 0.75;\n    vec3 toEye =");
    let (before, after) = (listings(source), listings(&edited));
    assert!(new_lines(&before[0], &after[0]).len() > 15);
    let added = new_lines(&before[1], &after[1]);
    assert!(added.len() <= 10 && added.contains(&"PARAM  medium float = fade;"), "{added:#?}");
    assert_eq!(new_lines(&before[2], &after[2]).len(), added.len() + 1);
}

#[test]
fn a_long_name_is_cut_short_in_operands() {
    let (outer, inner) = ("a".repeat(500), "b".repeat(500));
    let source = format!(
        "struct S {{ vec4 {inner}; }}; uniform S {outer}; void main() {{ gl_Position = {outer}.{inner}; }}"
    );
    let text = esslc::compile(Stage::Vertex, &[source], &Default::default()).value.unwrap().review_text();
    assert!(text.contains(&format!(" gl_Position, {}...{};", &outer[..100], &inner[..100])), "{text}");
}

#[test]
fn snapshots_are_kept_and_checked() {
    let folder = Folder::new();
    let commands = ["compile a.frag --emit review -o kept/", "link a.vert a.frag --emit review -o a.review"];
    for command in commands {
        folder.output(command);
        folder.output(&format!("{command} --check"));
    }
    assert!(folder.read("kept/a.frag.review").contains("\n  MUL.L gl_FragColor, v, {0.5};\n"));
    assert!(folder.read("a.review").starts_with("!!REVIEWvp1.0\n"));
    folder.write("a.frag", folder.read("a.frag").replace("0.5", "0.25"));
    for command in commands {
        let run = folder.run(&format!("{command} --check"));
        assert!(run.status == 1 && run.out.contains("\n+  MUL.L gl_FragColor, v, {0.25};\n"), "{}", run.out);
    }
}

#[test]
fn comments_name_preludes_and_included_files() {
    let folder = Folder::new();
    folder.write("prelude.glsl", "precision lowp float;\nvec4 twice(vec4 x) { return x + x; }");
    folder.write("lib.glsl", "\n\nvec4 square(vec4 x) { return x * x; }");
    folder.write(
        "a.frag",
        "#include \"lib.glsl\"\nvarying vec4 v;\nvoid main() {\n gl_FragColor = square(twice(v)) / v;\n}",
    );
    let comments = |kind: &str| {
        let text = folder.output(&format!("a.frag --include prelude.glsl --annotate --emit {kind}"));
        text.lines()
            .filter(|line| line.starts_with('#'))
            .map(|line| line[..line.find('(').unwrap()].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        comments("il"),
        ["# prelude.glsl:2: vec4 twice", "# lib.glsl:3: vec4 square", "# 4: gl_FragColor = square"]
    );
    assert_eq!(
        comments("review"),
        ["# prelude.glsl: vec4 twice", "# lib.glsl: vec4 square", "# gl_FragColor = square"]
    );
}

/// Its variables have the names of registers and of numbers.
const EVERY_OPERAND: &str = "!!ESSLfp3.0
STRUCT t0 = Light {high vec3 x, low sampler2D map, high mat2 turn};
STRUCT t1 = {high float a, high float b, row_major high mat2x3 frame, high vec2[3] list};
STRUCT t2 = Light {bool on};
PARAM  p0, s0 : t0[2] = lights;
PARAM  p6 : high vec4 = r0;
PARAM  p7 : high float = inf;
PARAM  unused : t2 = c0;
INPUT  v0.zw : high vec2 = uv;
INPUT  v1 : fetched location(0) low vec4 = color;
OUTPUT o0 : location(0) low vec4 = color;
BLOCK  u0 : std140 t1[2] = Fog as fog;
PARAM  c0 = {inf, 5i, 0.5, -2};
PARAM  c1 = {1, 2, 3, 4};
PARAM  c2 = {5, 6, 7, 8};
TEMP   r0, r1, r2, r3;
ADDRESS a0;
main:
  ARL a0.z, v0.w;
  MAD r0.zw, p6.xxyx, p7.x, -c0.x;
  TEX r1.yz, r0.zwww, s1, 2D, (1, -1);
  ADD r0.x, p0[a0.z of 2 by 3].y, -|r1.z|;
  ADD r0.yz, p4[a0.z of 2].xxyy, u0.xxyy;
  MUL r2, c1[a0.z of 2], c0.zzzw;
  IADD r1.x, u11[a0.z of 2].x, c0.y;
  SWZ r3, r0, -z, x, 0, 1;
  SLTC r0.w, u2.y, r1.x;
  CAL f1_blend (NE.w);
  CAL f2_blend;
f1_blend:
  MOV o0, r2[a0.z of 2];
f2_blend:
  ADD o0, o0, v1;
END";

#[test]
fn every_kind_of_operand_has_its_own_spelling() {
    let shader: Shader = EVERY_OPERAND.parse().unwrap();
    snapshot("il/review", &shader.review_text());
}

/// The operands of a line.
fn operands(line: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_end = |character| {
        depth += i32::from("({[".contains(character)) - i32::from(")}]".contains(character));
        character == ',' && depth == 0
    };
    let rest = line.trim().trim_end_matches(';').split_once(' ').map_or("", |it| it.1);
    rest.split(is_end).map(|operand| operand.trim_matches([' ', '-', '|'])).collect()
}

/// The name and the letters of an operand that is a value.
fn value(operand: &str) -> Option<(&str, &str)> {
    let is_value = operand.starts_with('%') && !operand.contains('[');
    is_value.then(|| operand.split_once('.').unwrap_or((operand, "")))
}

/// Takes one path through a shader, and counts the reads. Each must find the same write by name as by register.
fn follow_names(shader: &Shader, random: &mut Random) -> usize {
    let (text, nestings) = (shader.review_text(), shader.regions());
    let code = text.split_once("\nmain:\n").unwrap().1;
    let lines: Vec<_> = code.lines().filter(|line| line.starts_with(' ')).collect();
    let lanes = |mask: u8| (0..4).filter(move |lane| mask >> lane & 1 == 1);
    let (mut by_register, mut by_name, mut scalars) = (HashMap::new(), HashMap::new(), HashMap::new());
    let (mut calls, mut reads) = (vec![shader.routines()[0].instructions.clone()], 0);
    while let Some(rest) = calls.last_mut() {
        let Some(index) = rest.next() else {
            calls.pop();
            continue;
        };
        let (instruction, operands) = (&shader.instructions()[index], operands(lines[index]));
        let sources =
            instruction.sources().iter().zip(&operands[usize::from(instruction.writes().is_some())..]);
        for (number, (source, operand)) in sources.enumerate() {
            let Some((name, letters)) = value(operand) else { continue };
            let whole = if scalars.get(name) == Some(&true) { "x" } else { "xyzw" };
            let letters = if letters.is_empty() { whole } else { letters }.chars().cycle();
            for (lane, letter) in lanes(instruction.lanes_read(number)).zip(letters) {
                let held = by_register.get(&(source.register, source.swizzle[lane] as usize));
                assert_eq!(by_name.get(&(name, letter)), held, "{}\n{text}", lines[index]);
                reads += 1;
            }
        }
        if let Some((register, mask)) = instruction.writes().filter(|it| it.0.file == File::Temp)
            && let Some((name, letters)) = value(operands[0])
        {
            scalars.insert(name, letters.is_empty() && mask.count_ones() == 1);
            for (lane, letter) in lanes(mask).zip(if letters.is_empty() { "xyzw" } else { letters }.chars()) {
                by_register.insert((register, lane), (index, lane));
                by_name.insert((name, letter), (index, lane));
            }
        }
        let (own, around) = (nestings[index].own, nestings[index].innermost_loop);
        let is_taken = random.below(3) == 0 || instruction.condition_read() == 0;
        match instruction.opcode {
            Opcode::If if is_taken => rest.start = own.unwrap().otherwise.unwrap_or(own.unwrap().closer) + 1,
            Opcode::Else => rest.start = own.unwrap().closer + 1,
            Opcode::EndRep | Opcode::EndLoop if random.below(2) == 0 => rest.start = own.unwrap().opener + 1,
            Opcode::Brk if is_taken => rest.start = around.unwrap().closer + 1,
            Opcode::Cont if is_taken => rest.start = around.unwrap().closer,
            Opcode::Ret if is_taken => rest.start = rest.end,
            Opcode::Cal if is_taken => {
                calls.push(shader.routines()[usize::from(instruction.callee)].instructions.clone())
            }
            _ => {}
        }
    }
    reads
}

#[test]
fn a_name_means_what_was_last_written_to_it() {
    let (mut random, mut reads) = (Random(1), 0);
    for file in shader_files(&["features", "realistic"]) {
        for shader in Build::ALL.iter().filter_map(|build| build.compile_file(&file)) {
            if !shader.routines().is_empty() {
                reads += (0..4).map(|_| follow_names(&shader, &mut random)).sum::<usize>();
            }
        }
    }
    assert!(reads > 10_000, "{reads}");
}

#[test]
fn too_many_values_across_too_many_branches_keep_their_places() {
    let each = |text: &dyn Fn(usize) -> String| (0..600).map(text).collect::<String>();
    let source = format!(
        "uniform vec4 u; uniform sampler2D s; void main() {{ vec4 sum = u; {} {} {} gl_Position = sum; }}",
        each(&|n| format!("vec4 a{n} = sum = sin(sum);")),
        each(&|n| format!("if (sum.x > {n}.0) sum = texture2D(s, sum.xy);")),
        each(&|n| format!("sum = sum * a{n};")),
    );
    let text = Build::O0.compile(Stage::Vertex, &source).unwrap().review_text();
    assert!(text.contains("\nTEMP   %array0["));
    assert_eq!(text.matches('%').count(), text.matches("%array0[").count());
}
