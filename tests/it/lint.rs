//! `--lint`. A shader in `tests/shaders/lint` ends each line that is to be warned of with the code and part of the message.

use crate::cli::Folder;
use crate::harness::{project, shader_files};
use esslc::{Options, Stage};
use serde_json::Value;
use std::process::Command;

/// The line, the code and the message of each lint.
fn lints(name: &str, flags: &[&str]) -> Vec<(u64, String, String)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_esslc"));
    command.args(["check", "--message-format", "json", name]).args(flags);
    let output = command.current_dir(project().join("tests/shaders")).output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{errors}");
    let all = errors.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let lints = all.filter(|each| text(&each["code"]).starts_with('W'));
    let lints = lints.inspect(|lint| assert!(lint["help"].is_string(), "{lint}"));
    lints.map(|lint| (lint["line"].as_u64().unwrap(), text(&lint["code"]), text(&lint["message"]))).collect()
}

#[test]
fn each_shader_draws_the_warnings_that_it_states() {
    let mut faults = Vec::new();
    for file in shader_files(&["lint"]) {
        let mut given = lints(&file.name, &["--lint"]);
        for (line, text) in (1..).zip(file.source.lines()) {
            let Some((code, part)) = text.find("// W0").and_then(|at| text[at + 3..].split_once(' ')) else {
                continue;
            };
            match given.iter().position(|it| (it.0, it.1.as_str()) == (line, code) && it.2.contains(part)) {
                Some(index) => drop(given.remove(index)),
                None => faults.push(format!("{}:{line}: no {code} {part}", file.name)),
            }
        }
        faults.extend(
            given.iter().map(|(line, code, message)| format!("{}:{line}: {code} {message}", file.name)),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn nothing_is_linted_unasked() {
    assert_eq!(lints("lint/domains.vert", &[]), []);
}

const FALLING: &str = "varying lowp vec4 v;\nvoid main() {\n  gl_FragColor = smoothstep(1.0, 0.0, v);\n}";

#[test]
fn every_command_lints_and_its_result_is_the_same() {
    let folder = Folder::new();
    folder.write("a.frag", FALLING);
    for command in ["compile a.frag", "link a.vert a.frag", "render a.vert a.frag --size 2x2 -o -"] {
        let (plain, linted) = (folder.run(command), folder.run(&format!("{command} --lint")));
        assert!(linted.err.contains("warning[W0008]") && !plain.err.contains("W0008"), "{}", linted.err);
        assert_eq!((linted.status, linted.out), (plain.status, plain.out), "{command}");
    }
    folder.output("link a.vert a.frag --emit binary -o a.bin --lint --allow W0008");
    folder.output("link a.vert a.frag --emit binary -o a.bin --check");
}

#[test]
fn lints_are_allowed_and_denied_as_other_warnings_are() {
    let folder = Folder::new();
    folder.write("a.frag", FALLING);
    folder.output("check a.frag --lint --allow W0008");
    folder.fails("check a.frag --lint --deny W0008", 1, "error[W0008]");
    folder.write("a.frag", FALLING.replace("{\n", "{\n#pragma esslc allow(W0008)\n"));
    folder.output("check a.frag --lint --deny all");
}

/// The codes of the warnings of a fragment shader that has these functions and this body.
fn codes(functions: &str, body: &str) -> Vec<&'static str> {
    let source = format!(
        "precision mediump float; varying float v; {functions} void main() {{ float x; {body} gl_FragColor = vec4(x); }}"
    );
    let mut options = Options::default();
    options.lint = true;
    let outcome = esslc::check(Stage::Fragment, &[source], &options);
    assert!(outcome.value.is_some(), "{}", outcome.info_log(false));
    outcome.diagnostics.iter().map(|warning| warning.code()).collect()
}

#[test]
fn deep_and_long_shaders_are_linted_to_their_ends() {
    let nested = |open: &str, depth| format!("{} x += 1.0; {}", open.repeat(depth), "}".repeat(depth));
    assert_eq!(codes("", &nested("if (v > 0.0) {", 5_000)), ["W0001"]);
    assert_eq!(codes("", &nested("for (int i = 0; i < 2; i++) {", 100)), ["W0001"]);
    assert_eq!(codes("", &format!("x = x{};", " + v".repeat(10_000))), ["W0001"]);
    assert_eq!(
        codes("", &format!("float y = v; {}", "if (y > v * 2.0) y += 1.0;".repeat(10_000))),
        ["W0001"]
    );
    let chain: String =
        (1..3_000).map(|n| format!("float f{n}(float a) {{ return f{}(a); }}", n - 1)).collect();
    assert_eq!(codes(&format!("float f0(float a) {{ return a; }} {chain}"), "x = f2999(x);"), ["W0001"]);
}

#[test]
fn variables_that_have_gone_out_of_scope_cost_no_more_of_the_budget() {
    let all = |each: fn(u32) -> String| (0..2_000).map(each).collect::<String>();
    let locals = all(|n| format!("if (v > {n}.0) {{ mat4 m = mat4(v); }} else "));
    assert_eq!(codes("", &format!("{locals} {{}}")), ["W0001"]);
    let functions = all(|n| format!("mat4 f{n}(out mat4 m) {{ m = mat4(v); return m; }}"));
    let calls = all(|n| format!("if (v > {n}.0) f{n}(m); else "));
    assert_eq!(codes(&functions, &format!("mat4 m; {calls} {{}}")), ["W0001"]);
    let exits = all(|n| format!("mat4 m{n} = mat4(v); if (v > {n}.0) return;"));
    assert_eq!(codes(&format!("void f() {{ {exits} }}"), "f();"), ["W0001"]);
}

#[test]
fn calls_that_double_at_each_level_end_in_a_warning() {
    let levels: String = (1..60).map(|n| format!("void f{n}() {{ f{0}(); f{0}(); }}", n - 1)).collect();
    let functions = format!("void f0() {{ float a[256]; }} {levels}");
    assert_eq!(codes(&functions, "f59();"), ["E0001"]);
}
