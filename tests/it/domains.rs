//! The calls outside their domains that `esslc trace` flags.

use crate::cli::Folder;
use esslc::exec::Engine;
use esslc::render::{Draw, Scene, full_screen_vertex_shader};
use esslc::{Options, Profile, Stage};

/// The flags of a shader in which `v` is (-2, 0, 1, 3), and which has these statements on line 4.
fn flags(folder: &Folder, statements: &str) -> Vec<String> {
    let start = "#version 300 es\nprecision highp float; uniform vec4 v; out vec4 color;\nvoid main() {\n";
    folder.write("call.frag", format!("{start}{statements}\n}}"));
    flags_of(folder, "call.frag")
}

fn flags_of(folder: &Folder, file: &str) -> Vec<String> {
    let trace = folder.output(&format!("trace {file} --uniform v=-2,0,1,3 --pixel 0,0"));
    trace.lines().filter(|line| line.contains("is outside its domain")).map(String::from).collect()
}

#[test]
fn each_built_in_is_named_as_it_was_written() {
    let folder = Folder::new();
    for (outside, shown, inside) in [
        ("pow(v.x, 2.0)", "pow(-2, 2)", "pow(v.w, v.x)"),
        ("pow(v.y, v.y)", "pow(0, 0)", "pow(v.y, v.z)"),
        ("max(sqrt(v.x), 0.0)", "sqrt(-2)", "sqrt(v.y)"),
        ("inversesqrt(v.x)", "inversesqrt(-2)", "inversesqrt(v.z)"),
        ("log(v.y)", "log(0)", "log(v.z)"),
        ("log2(v.x)", "log2(-2)", "log2(v.z)"),
        ("asin(v.x)", "asin(-2)", "asin(v.z)"),
        ("acos(v.w)", "acos(3)", "acos(-v.z)"),
        ("atan(v.y, v.y)", "atan(0, 0)", "atan(v.z, v.y) + atan(v.y)"),
        ("acosh(v.y)", "acosh(0)", "acosh(v.z)"),
        ("atanh(v.z)", "atanh(1)", "atanh(v.y)"),
        ("normalize(v.yyy).z", "normalize(v)", "normalize(v.yz).x"),
        ("normalize(v.y)", "normalize(v)", "normalize(v.x)"),
        ("smoothstep(1.0, 0.0, v)", "smoothstep(1, 0, x)", "smoothstep(v.x, v.y, v)"),
        ("clamp(v.y, v.z, v.y)", "clamp(x, 1, 0)", "clamp(v, v.z, v.z)"),
        ("clamp(7, int(v.z), int(v.x))", "clamp(x, 1, -2)", "clamp(7u, 1u, uint(int(v.x)))"),
        ("mod(v, v.y)", "mod(x, 0)", "mod(v.y, v.x)"),
        ("(mat2(v) / v.y)[1].x", "x / 0", "v.y / v"),
        ("7 / int(v.y)", "x / 0", "7 / int(v.x)"),
        ("7u % uint(v.y)", "x % 0", "7u % uint(v.w)"),
    ] {
        let found = flags(&folder, &format!("color.x = float({outside});"));
        let expected = format!("on line 4, {shown} is outside its domain: ");
        assert!(found.len() == 1 && found[0].starts_with(&expected), "{outside}: {found:?}");
        assert_eq!(flags(&folder, &format!("color.x = float({inside});")), [""; 0], "{inside}");
    }
}

#[test]
fn a_result_that_is_not_used_is_not_flagged() {
    let folder = Folder::new();
    for statements in [
        "color = sqrt(v).yzwy;",
        "color = vec4(v.x > 0.0 ? sqrt(v.x) : 0.0);",
        "color = mix(sqrt(v), v, lessThan(v, vec4(0)));",
        "vec4 roots = sqrt(v); color = vec4(roots[int(v.w)]);",
        "color = pow(v, vec4(2)); if (v.z > 0.0) color.x = 0.0;",
        "color = vec4(refract(v.xy, v.yz, 3.0), asinh(v.x), tanh(v.y));",
    ] {
        assert_eq!(flags(&folder, statements), [""; 0], "{statements}");
    }
}

#[test]
fn a_choice_by_a_constant_table_is_not_taken_for_a_call() {
    let table = format!("const bool picks[24] = bool[]({});", ["true, false"; 12].join(", "));
    let choice = "color.x = mix(v.w, v.x, picks[int(v.y)]);";
    assert_eq!(flags(&Folder::new(), &format!("{table} {choice}")), [""; 0]);
}

#[test]
fn each_place_is_flagged_once_in_the_order_of_the_run() {
    let folder = Folder::new();
    let statements = "color = v; color.zw /= v.y;
        for (int i = 0; i < 3; i++) color += pow(v - float(i), v.wwww);
        if (asin(v.w) > 0.0) discard;";
    let expected = [
        "on line 4, x / 0 is outside its domain: it is a division by zero",
        "on line 5, pow(-2, 3) is outside its domain: the base is negative",
        "on line 6, asin(3) is outside its domain: the argument is not from -1 to 1",
    ];
    assert_eq!(flags(&folder, statements), expected);
}

#[test]
fn il_is_flagged_by_its_opcodes() {
    let folder = Folder::new();
    flags(&folder, "color = vec4(pow(v.x, v.w));");
    folder.output("compile call.frag -o call.il");
    assert_eq!(
        flags_of(&folder, "call.il"),
        ["at step 1, pow(-2, 3) is outside its domain: the base is negative"]
    );
}

#[test]
fn probes_change_no_result() {
    let source = "#version 300 es
        precision mediump float; in vec2 uv; out vec4 color;
        void main() {
            ivec2 cell = ivec2(uv * 9.0) - 4;
            color.rg = mod(normalize(uv - 0.5), uv.x) + smoothstep(uv.y, uv.x, pow(uv, -uv.yx) / 9.0);
            color.ba = vec2(clamp(7 / cell, cell.yx, ivec2(3)) + 9 % abs(cell)) / 8.0;
        }";
    let [(plain_il, plain), (probed_il, probed)] = [false, true].map(|probe_domains| {
        let mut options = Options::new(Profile::Es3);
        (options.optimize, options.probe_domains) = (false, probe_domains);
        let shader = esslc::compile(Stage::Fragment, &[source], &options).value.unwrap();
        let program = esslc::link(&full_screen_vertex_shader(&shader), &shader, &[], &options).value.unwrap();
        let mut scene = Scene::default();
        scene.set_size([9, 9]);
        let draw =
            Draw::new(&program, &scene, Engine::MinimumPrecision, &options.limits, |_| Err(String::new()));
        (shader.to_string(), draw.unwrap().render().unwrap())
    });
    assert!(!plain_il.contains("CMP") && probed_il.contains("CMP"));
    assert_eq!(plain, probed);
}
