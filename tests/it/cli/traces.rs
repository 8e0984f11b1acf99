//! `esslc trace`.

use super::Folder;

#[test]
fn trace_quotes_lines_in_any_encoding() {
    let folder = Folder::new();
    let source = "\u{feff}\tvoid main() {\tgl_FragColor = gl_FragCoord; } // é\r\n";
    folder.write("8.frag", source);
    folder.write("16.frag", source.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    for name in ["8.frag", "16.frag"] {
        let trace = folder.output(&format!("trace {name} --pixel 0,0"));
        assert!(trace.contains("\nline 1: void main() { gl_FragColor = gl_FragCoord; } // é\n"), "{trace}");
    }
}

#[test]
fn trace_blames_only_what_the_source_runs_and_uses() {
    let folder = Folder::new();
    // Both `a` and `b` are negative. Each body starts on line 2.
    for (body, blamed) in [
        ("if (a > 0.0) x = sqrt(a);", None),
        ("x = a > 0.0 ? 1.0 / (a + 1.0) : b;", None),
        ("if (a > 0.0 && sqrt(a) < 2.0) x = b;", None),
        ("if (a < 0.0 || log(a) < 2.0) x = b;", None),
        ("if (a > 0.0) { if (sqrt(a) < 2.0) discard; }", None),
        ("x = sqrt(a);\nif (b < 0.0) x = 1.0;", None),
        ("x = sqrt(a);\nif (b < 0.0) discard;", None),
        ("if (a > 0.0) x = sqrt(a);\ny = log(b);", Some(3)),
        ("if (a > 0.0) x = sqrt(a);\ny = sqrt(b);", Some(3)),
        ("if (a > 0.0) x = sqrt(a);\ny = sqrt(a);", Some(3)),
        ("x = max(sqrt(a), 0.5);", Some(2)),
        ("y = 1.0 / (a + 1.0);\nif (y > 0.0) discard;", Some(2)),
        ("y = sqrt(b);\nif (y < 1.0) x = 1.0;\ny = 0.0;", Some(2)),
    ] {
        let start = "precision highp float; void main() { float x = 0.0, y = 0.0, \
                     a = gl_FragCoord.x - 1.5, b = gl_FragCoord.y - 2.5;";
        folder.write("t.frag", format!("{start}\n{body}\ngl_FragColor = vec4(x, y, 0, 1); }}"));
        folder.write("t.il", folder.output("t.frag"));
        for shader in ["t.frag -O0", "t.frag -O1", "t.frag --flat", "t.il"] {
            let trace = folder.output(&format!("trace {shader} --pixel 0,0"));
            let line = trace.split_once("on line ").map(|(_, rest)| rest[..1].parse::<u32>().unwrap());
            let reports = [trace.contains("\nthe first "), trace.contains("<-- not finite")];
            let expected = (blamed.filter(|_| shader != "t.il"), [blamed.is_some(); 2]);
            assert_eq!((line, reports), expected, "{shader}: {body}\n{trace}");
        }
    }
    // Optimised, this is one saturating instruction, whose result is finite.
    folder.write("t.frag", "void main() {\ngl_FragColor = clamp(sqrt(-gl_FragCoord), 0.0, 1.0); }");
    assert!(folder.output("trace t.frag --pixel 0,0").ends_with("the first NaN is made on line 2\n"));
}
