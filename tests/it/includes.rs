//! Preludes and `#include`, through the library.

use esslc::{
    Diagnostic, Include, Options, Outcome, Profile, Reporter, Shader, Source, SourceFile, Stage, Version,
    emit,
};
use std::cell::RefCell;

/// A shader called `main`, then its files. Those whose names start with `prelude` are its preludes.
struct Project {
    shader: Vec<u8>,
    files: Vec<SourceFile>,
    options: Options,
}

fn project(shader: &str, files: &[(&str, &str)]) -> Project {
    let files = files.iter().map(|&(name, text)| SourceFile::new(name, text)).collect();
    Project { shader: shader.into(), files, options: Options::new(Profile::Es3) }
}

impl Project {
    fn with<T>(&self, work: impl FnOnce(Source) -> T) -> T {
        let mut files = self.files.clone();
        files.push(SourceFile::new("main", &self.shader[..]));
        let resolver = |include: &Include| {
            files
                .iter()
                .find(|file| file.name() == include.name)
                .cloned()
                .ok_or_else(|| "not here".to_owned())
        };
        let preludes: Vec<_> =
            files.iter().filter(|file| file.name().starts_with("prelude")).cloned().collect();
        work(Source::new("main", &self.shader).with_preludes(&preludes).with_includes(&resolver))
    }

    fn preprocess(&self) -> Outcome<String> {
        self.with(|source| source.preprocess(Stage::Vertex, &self.options))
    }

    fn compile(&self) -> Outcome<Shader> {
        self.with(|source| source.compile(Stage::Vertex, &self.options))
    }

    /// The tokens with a space between lines, or else the info log.
    fn expanded(&self) -> String {
        let outcome = self.preprocess();
        let Some(text) = &outcome.value else { return outcome.info_log(false).trim_end().to_owned() };
        let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("#line"));
        lines.map(str::trim).collect::<Vec<_>>().join(" ")
    }

    fn error(&self) -> Diagnostic {
        self.compile().into_result().unwrap_err()
    }
}

/// A shader, its files, and what it expands to.
type Case<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a str);

#[track_caller]
fn assert_expansions(cases: &[Case]) {
    for (shader, files, expected) in cases {
        assert_eq!(project(shader, files).expanded(), *expected, "{shader:?} with {files:?}");
    }
}

#[test]
fn a_file_is_read_where_it_is_included() {
    assert_expansions(&[
        ("1\n#include \"a\"\n4\n#include <b>", &[("a", "2\n#include <b>\n"), ("b", "3")], "1 2 3 4 3"),
        ("#define X 1\n#include <a>\nY", &[("a", "X\n#define Y 2")], "1 2"),
        (" # /* */ include/* */\"a//b c\" // why\nx", &[("a//b c", "1")], "1 x"),
        ("#inc\\\nlude \"a\\\nb\"\nx", &[("ab", "1")], "1 x"),
        ("#include <a>\n#include <a>\nx", &[("a", "")], "x"),
        ("#if 0\n#include <missing>\n#include what\n#endif\nx", &[], "x"),
        ("#if 1\n#include <a>\n#else\nno\n#endif", &[("a", "#if 0\nno\n#else\n1\n#endif")], "1"),
        ("#define F(x) [x]\nF(\n#include <a>\n)", &[("a", "1")], "[ 1]"),
    ]);
}

#[test]
fn guards_and_pragma_once_hold() {
    let twice = "#include <a>\n#include \"a\"\nx";
    assert_expansions(&[
        (twice, &[("a", "#ifndef A\n#define A\n1\n#include <a>\n#endif")], "1 x"),
        (twice, &[("a", "#pragma once\n1\n#include <b>"), ("b", "#include <a>\n2")], "1 2 x"),
        (twice, &[("a", "#if 0\n#pragma once\n#endif\n1")], "1 1 x"),
        ("#pragma once\n#include <a>\nx", &[("a", "#include <main>\n1")], "1 x"),
        ("#include <prelude>\nx", &[("prelude", "#pragma once\n1")], "1 x"),
        ("x", &[("prelude1", "#include <prelude2>"), ("prelude2", "#pragma once\n1")], "1 x"),
    ]);
}

#[test]
fn the_resolver_is_asked_each_question_once() {
    let asked = RefCell::new(Vec::new());
    let resolver = |include: &Include| {
        asked.borrow_mut().push(format!("{} {} {}", include.from, include.name, include.is_angled));
        Ok(SourceFile::new(
            format!("lib/{}", include.name),
            if include.name == "a" { "#include <b>" } else { "" },
        ))
    };
    let source = Source::new("sky", b"#include \"a\"\n#include \"a\"\n#include <a>").with_includes(&resolver);
    assert_eq!(source.check(Stage::Vertex, &Options::default()).diagnostics, []);
    assert_eq!(*asked.borrow(), ["sky a false", "lib/a b true", "sky a true"]);
}

#[test]
fn with_no_resolver_there_are_no_includes() {
    let check = |text: &str| {
        let plain = esslc::check(Stage::Vertex, &[text], &Options::default()).diagnostics;
        assert_eq!(
            Source::new("main", text.as_bytes()).check(Stage::Vertex, &Options::default()).diagnostics,
            plain
        );
        plain
    };
    for text in ["#include \"a\"", "#extension GL_GOOGLE_include_directive : require"] {
        assert!(check(text)[0].help().unwrap().contains("with_includes"), "{text}");
    }
    assert_eq!(check("#line 1 \"a\"")[0].code(), "P0006");
    assert_eq!(check("#ifdef GL_GOOGLE_include_directive\n#error\n#endif"), []);
}

#[test]
fn the_extensions_of_glslc_are_accepted() {
    let shader = "x\n#extension GL_GOOGLE_include_directive : require\n\
        #extension GL_GOOGLE_cpp_style_line_directive : enable\n#line 9 \"a//b\"\n__LINE__ GL_GOOGLE_include_directive";
    assert_eq!(project(shader, &[]).preprocess().diagnostics, []);
    assert_eq!(project(shader, &[]).expanded(), "x 9 1");
}

#[test]
fn a_file_may_be_saved_in_any_way() {
    let text = "#define ON\\\nE 1\nONE __LINE__ // no end";
    let crlf = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [text.into(), format!("{text}\\\n").into(), format!("{text}\0").into(), crlf.into_bytes(), utf16]
    {
        for (name, shader) in [("a", "#include <a>\r\nx"), ("prelude", "\u{FEFF}x")] {
            let files = vec![SourceFile::new(name, &bytes[..])];
            assert_eq!(Project { files, ..project(shader, &[]) }.expanded(), "1 3 x", "{bytes:?}");
        }
    }
}

#[test]
fn nothing_runs_on_past_the_end_of_a_file() {
    for (shader, file, error) in [
        ("#include <a>\n#endif", "\n#if 1", "a:2: P0001: this has no `#endif`"),
        ("#include <a>\n#endif", "#if 0", "a:1: P0001: this has no `#endif`"),
        ("#if 1\n#include <a>\n#endif", "#endif", "a:1: P0001: `#endif` has no `#if`"),
        ("#include <a>\n*/", "/* open", "a:1: L0001: this comment is never closed"),
        ("#include <a>\n)", "#define F(x)\nF(1", "a:2: P0001: this call of `F` has no `)`"),
        ("#include <a>", "#version 100", "a:1: P0005"),
    ] {
        let log = project(shader, &[("a", file)]).expanded();
        assert!(log.starts_with(&format!("ERROR: {error}")), "{log}");
    }
    assert_expansions(&[("#include <a>\n(1)", &[("a", "#define F(x) x\nF")], "F (1)")]);
}

#[test]
fn a_bad_include_is_an_error() {
    for directive in ["", "A", "\"a", "<a\"", "\"\"", "\"a\" x", "\u{201C}a\u{201D}"] {
        let error = project(&format!("#define A \"a\"\n#include {directive}\n"), &[("a", "")]).error();
        assert!(error.to_string().starts_with("ERROR: 0:2: P0001: expected `#include \"FILE\"`"), "{error}");
    }
    let missing = project("#include <a>", &[("a", "\n#include \"b\x1B\"")]).expanded();
    assert_eq!(missing, r"ERROR: a:2: P0001: cannot include `b\u{1b}`: not here (included from 0:1)");
}

#[test]
fn a_cycle_is_named() {
    assert_expansions(&[
        ("#include <main>", &[], "ERROR: 0:1: P0001: `main` includes itself"),
        (
            "#include <a>",
            &[("a", "#include <b>"), ("b", "#include <c>"), ("c", "\n#include <b>\n#include <b>")],
            "ERROR: c:2: P0001: `b` includes itself, through `c` (included from b:1, from a:1, from 0:1)",
        ),
    ]);
}

#[test]
fn depth_number_and_size_have_limits() {
    let files = [("prelude", "#include <a>"), ("a", "#include <b>\n#include <b>"), ("b", "1 2")];
    for (limit, needed) in
        [("include_depth", 2), ("includes", 3), ("included_bytes", 31), ("source_bytes", 41)]
    {
        let mut project = project("x", &files);
        project.options.set(&format!("limits.{limit}"), needed).unwrap();
        assert_eq!(project.expanded(), "1 2 1 2 x", "{limit}");
        project.options.set(&format!("limits.{limit}"), needed - 1).unwrap();
        assert_eq!(project.error().help(), Some(&*format!("`limits.{limit}` is {}", needed - 1)));
    }
    let mut macros = project(&"#include <a>\n".repeat(20), &[("a", "#define A 1 + 2 + 3")]);
    macros.options.limits.tokens = 100;
    assert_eq!(macros.error().help(), Some("`limits.tokens` is 100"));
    let doubling =
        |level| SourceFile::new(format!("{level}"), format!("#include <{}>\n", level + 1).repeat(2));
    let files = (0..60).map(doubling).chain([SourceFile::new("60", "")]).collect();
    assert_eq!(Project { files, ..project("#include <0>", &[]) }.error().code(), "E0001");
}

#[test]
fn each_file_has_its_own_lines() {
    let here = "__FILE__:__LINE__";
    let (a, b) = (format!("{here}\n#line 50 9\n#include <b>\n{here}"), format!("\n{here}"));
    let shader = format!("{here}\n#line 20\n#include <a>\n{here}\n#include <b>");
    let project = project(&shader, &[("prelude", here), ("a", &a), ("b", &b)]);
    assert_eq!(project.expanded().replace(" : ", ":"), "1:1 0:1 2:1 3:2 9:51 0:21 3:2");
}

#[test]
fn preludes_follow_the_version() {
    let (es3, version) = ("#version 300 es\n", "__VERSION__");
    assert_expansions(&[
        ("x", &[("prelude1", "#define A 1"), ("prelude2", "A")], "1 x"),
        (es3, &[("prelude", version)], "#version 300 es 300"),
        ("// A shader.\n#version 100\nx", &[("prelude", version)], "#version 100 100 x"),
        (version, &[("prelude1", version), ("prelude2", es3)], "#version 300 es 300 300"),
        (es3, &[("prelude", es3)], "#version 300 es"),
        (
            "#version 100",
            &[("prelude", es3)],
            "ERROR: prelude:1: P0001: this asks for GLSL ES 3.00, but the shader is GLSL ES 1.00",
        ),
        (
            "x\n#version 100",
            &[("prelude", "")],
            "ERROR: 0:2: P0005: `#version` must come before everything but comments",
        ),
    ]);
    assert_eq!(project("", &[("prelude", es3)]).with(|source| source.version()), Version::Es300);
    assert_eq!(project("#version 100", &[("prelude", es3)]).with(|source| source.version()), Version::Es100);
}

#[test]
fn an_extension_may_follow_the_code_of_another_file() {
    let late = "#extension GL_EXT_frag_depth : enable\nvoid main() {}";
    let log = |shader, file| project(shader, &[file, ("a", late)]).compile().info_log(true);
    assert_eq!(log(late, ("prelude", "float x;")), "");
    assert!(log("float x;\n#include <a>", ("", "")).starts_with("WARNING: a:1: P0001"));
    assert!(log(&format!("float y;\n{late}"), ("prelude", "float x;")).starts_with("ERROR: 0:2: P0001"));
}

#[test]
fn preprocessed_text_stands_alone() {
    let shader = "#version 100\n#extension GL_EXT_frag_depth : enable\n\n#include <a>\n  void main() { gl_Position = f(); }";
    let project = project(
        shader,
        &[("prelude", "uniform vec4 u;"), ("a", "\n#pragma once\nvec4 f() {\n\n return u; }")],
    );
    let text = project.preprocess().value.unwrap();
    let expected = "#version 100\n#extension GL_EXT_frag_depth : enable\n#line 1 1 // \"prelude\"\nuniform vec4 u;\n\
        #line 3 2 // \"a\"\nvec4 f() {\n\n return u; }\n#line 5 0 // \"main\"\n  void main() { gl_Position = f(); }\n";
    assert_eq!(text, expected);
    let alone = esslc::compile(Stage::Vertex, &[text], &project.options).into_result();
    assert_eq!(alone.unwrap(), project.compile().value.unwrap());
}

#[test]
fn preprocessed_text_passes_each_line_once() {
    let project = project("#define F(x) x + x + x\nF(\n#include <a>\n)", &[("a", "1\n\n2")]);
    assert_eq!(project.preprocess().value.unwrap(), "#line 1 1 // \"a\"\n1\n\n2 + 1 2 + 1 2\n");
}

#[test]
fn preprocessed_text_has_the_stage_of_its_source() {
    let shader = "#include <a>\n#pragma shader_stage(vertex)";
    assert_expansions(&[(
        shader,
        &[("a", "#pragma shader_stage(fragment)")],
        "#pragma shader_stage(vertex)",
    )]);
}

#[test]
fn messages_name_the_file_and_how_it_was_reached() {
    let project =
        project("float x;\n#include <a>\nint z = w;", &[("a", "\n\n#include <b>"), ("b", "\n int x;")]);
    let (outcome, shader) = (project.compile(), [&project.shader]);
    let ([twice, undeclared], reporter) = (&outcome.diagnostics[..], Reporter::new("main", &shader)) else {
        panic!("{}", outcome.info_log(true))
    };
    assert!(reporter.short(twice).starts_with("b:2:6: error[S0022]"));
    assert!(reporter.short(undeclared).starts_with("main:3:9: "));
    let human = reporter.human(twice, false);
    let mut rest = &human[..];
    for part in ["b:2:6", " int x;", "main:1:7", "float x;", "included from a:3:1", "included from main:2:1"]
    {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} in {human}")).1;
    }
    let json: serde_json::Value = serde_json::from_str(&reporter.json(twice)).unwrap();
    assert_eq!((&json["file"], &json["range"]["start"]), (&"b".into(), &6.into()));
    assert_eq!(
        [0, 1, 2].map(|index| json["related"][index]["file"].as_str().unwrap()),
        ["main", "a", "main"]
    );
}

#[test]
fn instructions_remember_their_files() {
    let file = "uniform float n;\nvoid f() {\n  for (float i = 0.0; i < n; i++) gl_Position.x += i; }";
    let shader = project("#include <a>\nvoid main() { f(); }", &[("a", file)]).compile().value.unwrap();
    let lines = (0..shader.instructions().len()).filter_map(|index| shader.source_line(index));
    let quotes: Vec<_> = lines.filter_map(|line| shader.source_file(line)?.quote(line.line)).collect();
    assert!(quotes.iter().any(|quote| quote.starts_with("for (float i")), "{quotes:?}");
    let error = emit::arb(&shader, &Options::default().limits).unwrap_err();
    let human = Reporter::without_source("main").human(&error, false);
    assert!(human.contains("a:3") && human.contains("for (float i"), "{human}");
}

#[test]
fn a_pragma_gives_the_stage() {
    let choice = "#ifdef V\n#pragma shader_stage(vertex)\n#else\n # pragma shader_stage ( fragment )\n#endif";
    for (shader, file, stage) in [
        (choice, ("", ""), Some(Stage::Fragment)),
        (choice, ("prelude", "#define V"), Some(Stage::Vertex)),
        ("", ("prelude", choice), Some(Stage::Fragment)),
        ("/*\n#pragma shader_stage(vertex)\n*/ // #pragma shader_stage(vertex)", ("", ""), None),
        ("#include <a> // shader_stage", ("a", choice), None),
    ] {
        let project = project(shader, &[file]);
        assert_eq!(project.with(|source| source.stage(&project.options)), stage, "{shader}");
        assert_eq!(project.preprocess().diagnostics, []);
    }
    for wrong in
        ["#pragma shader_stage(compute)", "#pragma shader_stage(vertex)\n#pragma shader_stage(fragment)"]
    {
        assert!(project(wrong, &[]).preprocess().info_log(true).starts_with("WARNING"), "{wrong}");
    }
}

#[test]
fn a_level_that_is_set_for_an_include_holds_for_the_whole_file() {
    let files = [
        ("a", "#define A__\n#include <b>\nlowp float a = 3.0;"),
        ("b", "#pragma esslc warn(C0012)\nlowp float b = 3.0;"),
    ];
    let shader = "#pragma esslc allow(all)\n#include <a>\nlowp float c = 3.0;\nvoid main() {}";
    let said = project(shader, &files).compile().diagnostics;
    let reporter = Reporter::without_source("main");
    let places: Vec<_> =
        said.iter().map(|it| reporter.short(it).split(": ").next().unwrap().to_owned()).collect();
    assert_eq!(places, ["b:2:16", "main:3:16"]);
    assert!(!project(shader, &files).expanded().contains("allow"));
}
