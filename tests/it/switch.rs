//! A `switch` runs what C would: random ones are held to a plain interpreter.

use crate::harness::{Build, Random, run, values};
use esslc::exec::Engine;
use esslc::{Options, Profile, Shader, Stage};

/// A statement of a shader whose state is `x`, inside a loop over `i`. Selectors depend on those and on the input `a`.
enum Statement {
    Mix(i32),
    /// `break`, `continue` or `return`.
    Jump(Flow),
    IfOdd(Vec<Statement>),
    /// What is added to the selector, and the body.
    Switch(i32, Vec<Statement>),
    Case(i32),
    Default,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

/// Selectors are less than this, which is more than the arms of one chain of `if`s.
const VALUES: i32 = 40;

fn random_statement(random: &mut Random, depth: u32) -> Statement {
    match random.below(12) {
        0 => Statement::Jump([Flow::Break, Flow::Continue, Flow::Return][random.below(3)]),
        1 | 2 => Statement::IfOdd(vec![
            random_statement(random, depth),
            Statement::Jump([Flow::Break, Flow::Continue, Flow::Next][random.below(3)]),
        ]),
        3 if depth < 2 => random_switch(random, depth + 1),
        _ => Statement::Mix(random.between(1, 99)),
    }
}

fn random_switch(random: &mut Random, depth: u32) -> Statement {
    let share = if depth == 0 && random.percent(30) { 90 } else { 12 };
    let mut labels: Vec<_> = (0..VALUES).filter(|_| random.percent(share)).map(Statement::Case).collect();
    if random.percent(70) {
        labels.insert(random.below(labels.len() + 1), Statement::Default);
    }
    let mut body = Vec::new();
    for label in labels {
        body.push(label);
        body.extend((0..random.below(3)).map(|_| random_statement(random, depth)));
        body.extend(random.percent(55).then_some(Statement::Jump(Flow::Break)));
    }
    body.extend((!body.is_empty()).then_some(Statement::Jump(Flow::Next)));
    Statement::Switch(random.between(0, 9), body)
}

fn text(statements: &[Statement]) -> String {
    let each = |statement: &Statement| match statement {
        Statement::Mix(number) => format!("x = (x * 3 + {number}) % 9973;\n"),
        Statement::Jump(flow) => [";\n", "break;\n", "continue;\n", "return x;\n"][*flow as usize].to_owned(),
        Statement::IfOdd(body) => format!("if (x % 2 == 1) {{\n{}}}\n", text(body)),
        Statement::Switch(add, body) => {
            format!("switch ((x++ + i + {add}) % {VALUES}) {{\n{}}}\n", text(body))
        }
        Statement::Case(value) => format!("case {value}:\n"),
        Statement::Default => "default:\n".to_owned(),
    };
    statements.iter().map(each).collect()
}

fn interpret(statements: &[Statement], i: i32, x: &mut i32) -> Flow {
    for statement in statements {
        let flow = match statement {
            Statement::Mix(number) => {
                *x = (*x * 3 + number) % 9973;
                Flow::Next
            }
            Statement::Jump(flow) => *flow,
            Statement::IfOdd(body) if *x % 2 == 1 => interpret(body, i, x),
            Statement::Switch(add, body) => {
                let selector = (*x + i + add) % VALUES;
                *x += 1;
                let start = (body
                    .iter()
                    .position(|each| matches!(each, &Statement::Case(value) if value == selector)))
                .or_else(|| body.iter().position(|each| matches!(each, Statement::Default)));
                let flow = interpret(&body[start.unwrap_or(body.len())..], i, x);
                if flow == Flow::Break { Flow::Next } else { flow }
            }
            Statement::IfOdd(_) | Statement::Case(_) | Statement::Default => Flow::Next,
        };
        if flow != Flow::Next {
            return flow;
        }
    }
    Flow::Next
}

/// A vertex shader that gives `int f(int x) { body }` of its input.
fn compile(build: Build, body: &str) -> Shader {
    let source = format!(
        "#version 300 es\nin float a; out float r; int f(int x) {{ {body} }} void main() {{ r = float(f(int(a))); }}"
    );
    build
        .compile_with(Options::new(Profile::Es3), Stage::Vertex, &source)
        .unwrap_or_else(|error| panic!("{error}"))
}

fn results(shader: &Shader, inputs: impl Iterator<Item = i32>) -> Vec<i32> {
    let inputs: Vec<_> = inputs.map(|input| values([("a", &[input as f32])])).collect();
    let outputs = run(shader, Engine::Reference, &values([]), &inputs);
    outputs.into_iter().map(|each| each.unwrap()["r"][0] as i32).collect()
}

#[test]
fn random_switches_run_as_in_c() {
    let mut random = Random(1);
    for _ in 0..60 {
        let statements = [random_switch(&mut random, 0), Statement::Mix(1)];
        let body = format!("for (int i = 0; i < 3; i++) {{\n{}}} return x;", text(&statements));
        let expected = |mut x| {
            _ = (0..3).any(|i| interpret(&statements, i, &mut x) == Flow::Return);
            x
        };
        let expected: Vec<_> = (0..2 * VALUES).map(expected).collect();
        for build in Build::ALL {
            assert_eq!(results(&compile(build, &body), 0..2 * VALUES), expected, "{build:?}: {body}");
        }
    }
}

#[test]
fn a_variable_is_shared_with_later_sections_and_starts_at_zero() {
    let body = "int sum = 0;
        for (int i = 0; i < 2; i++) switch (x + i) { case 0: int[2] a = int[](5, 7); int b; case 1: b++; sum += a[1] + b; break;
            default: a[0] += 100; sum += a[0]; }
        return sum;";
    for build in Build::ALL {
        assert_eq!(results(&compile(build, body), 0..3), [9, 101, 200], "{build:?}");
    }
}

#[test]
fn the_usual_switch_is_as_short_as_its_ifs() {
    let switch = "switch (x) { case 1: x *= 9; break; case 2: case 3: return 7; default: x--; } return x;";
    let ifs = "if (x == 1) x *= 9; else if (x == 2 || x == 3) return 7; else x--; return x;";
    assert_eq!(compile(Build::O1, switch).to_string(), compile(Build::O1, ifs).to_string());
}

#[test]
fn ten_thousand_cases_work() {
    for (end, last) in [("break;", 1), ("", 2), ("return x;", 1)] {
        let cases: String =
            (0..10_000).map(|value| format!("case {value}: x += {}; {end}", value % 7)).collect();
        let shader = compile(Build::O1, &format!("switch (x) {{ {cases} default: x++; }} return x;"));
        assert_eq!(results(&shader, [9_999, 10_000].into_iter()), [10_001 + last, 10_001], "{end}");
    }
}
