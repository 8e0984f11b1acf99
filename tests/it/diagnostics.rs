//! What each diagnostic looks like.
//!
//! A case is a file in `tests/shaders/diagnostics` whose name starts with the code that it must give.
//! It may hold the lines `// profile: NAME` and `// set: NAME=VALUE`.

use crate::harness::{ShaderFile, shader_files, snapshot};
use esslc::{Diagnostic, Options, Profile, Reporter, Stage};

fn options_of(source: &str) -> Options {
    let mut options = Options::new(match source.lines().find_map(|line| line.strip_prefix("// profile: ")) {
        None => Profile::Es,
        Some("webgl") => Profile::WebGl,
        Some("es3") => Profile::Es3,
        Some("webgl2") => Profile::WebGl2,
        Some(other) => panic!("there is no profile `{other}`"),
    });
    for (name, value) in source.lines().filter_map(|line| line.strip_prefix("// set: ")?.split_once('=')) {
        options.set(name, value.parse().unwrap()).unwrap();
    }
    options
}

#[test]
fn each_case_gives_its_code_and_matches_its_snapshot() {
    for ShaderFile { name: path, stage, source } in shader_files(&["diagnostics"]) {
        let (name, sources) = (&path["diagnostics/".len()..], [&source]);
        let diagnostics = esslc::compile(stage, &sources, &options_of(&source)).diagnostics;
        assert!(diagnostics.iter().any(|each| name.starts_with(each.code())), "{name}: {diagnostics:?}");
        let reporter = Reporter::new(name, &sources);
        snapshot(&path, &diagnostics.iter().map(|each| reporter.human(each, false)).collect::<String>());
    }
}

#[test]
fn each_code_of_the_front_end_has_a_case() {
    // A test beside the table of codes holds the manual to it.
    let rows = include_str!("../../docs/diagnostics.md").split_once("| code | meaning |").unwrap().1;
    let codes = rows.lines().skip(2).map(|row| row.split('|').nth(1).unwrap().trim());
    let cases = shader_files(&["diagnostics"]);
    let has_case = |code: &&str| cases.iter().any(|case| case.name.contains(code));
    // The codes of the linker, the IL and the back ends need more than a source file, and lints have their own cases.
    let without: Vec<_> = codes.filter(|code| !has_case(code) && !code.starts_with(['E', 'W'])).collect();
    assert_eq!(without, ["L0004", "L0005", "L0006", "L0007", "L0008"]);
}

fn first(sources: &[impl AsRef<[u8]>]) -> Diagnostic {
    esslc::check(Stage::Vertex, sources, &Options::default()).diagnostics.remove(0)
}

fn place(sources: &[impl AsRef<[u8]>]) -> (u32, u32, u32) {
    let location = first(sources).location().unwrap().clone();
    (location.string, location.line, location.column.unwrap())
}

#[test]
fn places_count_strings_lines_and_characters() {
    assert_eq!(place(&["\r\n\r\n\n\rint a = b;"]), (0, 5, 9));
    assert_eq!(place(&["int c;\nin", "t a\n = b;"]), (1, 2, 4));
    assert_eq!(place(&["\u{FEFF}/* 色é */\tint a = b;"]), (0, 1, 18));
    assert_eq!(place(&[b"/* gr\xF6\xDFe */ int a = b;"]), (0, 1, 21));
    assert_eq!(place(&["in\\\nt a = \\\r\n  b;"]), (0, 3, 3));
}

#[test]
fn places_honour_line_directives() {
    assert_eq!(place(&["#line 40\r\n\r\nint a = b;"]), (0, 41, 9));
    assert_eq!(place(&["#line 40 7\n#line 9\nint a = b;"]), (7, 9, 9));
    assert_eq!(place(&["#line 40 7\nint c;\n", "\nint a = b;"]), (8, 2, 9));
}

#[test]
fn short_and_json_are_one_line_each() {
    let source = ["int a;\nint a;"];
    let (diagnostic, reporter) = (first(&source), Reporter::new("a \"b\".vert", &source));
    assert_eq!(
        reporter.short(&diagnostic),
        "a \"b\".vert:2:5: error[S0022]: `a` is already declared in this scope\n"
    );
    let json = concat!(
        r#"{"file":"a \"b\".vert","severity":"error","code":"S0022","message":"`a` is already declared in this scope","#,
        r#""string":0,"line":2,"stored_line":2,"column":5,"range":{"start":11,"end":12},"related":[{"message":"first declared here","#,
        r#""string":0,"line":1,"stored_line":1,"column":5,"range":{"start":4,"end":5}}],"help":null}"#,
        "\n"
    );
    assert_eq!(reporter.json(&diagnostic), json);
}

#[test]
fn the_info_log_leaves_warnings_out_unless_asked() {
    let log = |source, with_warnings| {
        esslc::check(Stage::Vertex, &[source], &Options::default()).info_log(with_warnings)
    };
    assert_eq!(log("\nint a = b;", false), "ERROR: 0:2: L0002: `b` is not declared\n");
    assert_eq!(log("lowp float a = 3.0;", false), "");
    assert!(log("lowp float a = 3.0;", true).starts_with("WARNING: 0:1: C0012: "));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let source = ["#error \x1B[2J\x07\u{9B}\u{202E} // \x1B]0;title\x07\n"];
    let (diagnostic, reporter) = (first(&source), Reporter::new("\x1B[31m\u{9B}.vert", &source));
    let texts = [
        reporter.human(&diagnostic, false),
        reporter.short(&diagnostic),
        reporter.json(&diagnostic),
        diagnostic.to_string(),
    ];
    for text in texts {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202E}'), "{text:?}");
    }
    assert!(reporter.human(&diagnostic, true).contains("\x1B[0m"));
}

#[test]
fn a_long_line_is_cut_around_the_place() {
    let padding = "/* é */".repeat(100_000);
    let source = [format!("int a; {padding} int a; {padding}")];
    let text = Reporter::new("long.vert", &source).human(&first(&source), false);
    assert!(
        text.len() < 2_000 && text.contains("long.vert:1:700013") && text.contains("first declared here"),
        "{text}"
    );
}

#[test]
fn a_diagnostic_can_be_shown_without_its_source_or_with_the_wrong_one() {
    let diagnostic = first(&["\nint a = b;"]);
    assert!(Reporter::without_source("a.vert").human(&diagnostic, false).contains("in a.vert:2:9"));
    for wrong in ["é", "ééééé", "éééééé\n", "\n\n\n\n\n\n\n\n\n\n"] {
        assert!(Reporter::new("a.vert", &[wrong]).human(&diagnostic, false).contains("`b` is not declared"));
    }
}

#[test]
fn a_place_in_a_file_is_where_an_editor_finds_it() {
    for (directive, line, string) in [("#line 70 2", 71, 2), ("#line 0", 1, 0)] {
        let sources = [format!("{directive}\n\nvoid main() {{ x; }}")];
        let (diagnostic, reporter) = (first(&sources), Reporter::new("a.vert", &sources));
        assert!(reporter.short(&diagnostic).starts_with("a.vert:3:15: "));
        let human = reporter.human(&diagnostic, false);
        assert!(human.contains("a.vert:3:15") && human.contains("3 │ void main() { x; }"), "{human}");
        assert!(human.contains(&format!("line {line} of string {string}")), "{human}");
        assert!(reporter.json(&diagnostic).contains(&format!(r#""line":{line},"stored_line":3,"#)));
        assert!(diagnostic.to_string().starts_with(&format!("ERROR: {string}:{line}: ")));
    }
}

#[test]
fn a_result_passes_over_warnings() {
    let compile = |body| {
        let source = format!("void main() {{ gl_PointSize = 1.0f; {body} }}");
        let outcome = esslc::compile(Stage::Vertex, &[source], &Options::new(Profile::Lenient));
        assert_eq!(outcome.diagnostics[0].severity(), esslc::Severity::Warning);
        outcome.into_result()
    };
    assert!(compile("").is_ok());
    assert!(compile("unknown;").unwrap_err().message().contains("`unknown`"));
}
