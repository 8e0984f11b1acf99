//! The flags that turn warnings off, or into errors.

use super::Folder;

/// Earns X0001 and C0012.
const SOURCE: &str = "uniform float u;
    void main() { while (gl_Position.x < u) gl_Position++; gl_PointSize = 1e99; }";

#[test]
fn the_later_or_the_more_specific_flag_wins() {
    let folder = Folder::new();
    folder.write("w.vert", SOURCE);
    for (flags, status, expected) in [
        ("", 0, "warning[C0012] warning[X0001]"),
        ("--allow C0012", 0, "warning[X0001]"),
        ("--allow c0012,X0001", 0, ""),
        ("--deny C0012", 1, "error[C0012] warning[X0001]"),
        ("--deny C0012 --allow C0012", 0, "warning[X0001]"),
        ("--allow C0012 --deny C0012", 1, "error[C0012] warning[X0001]"),
        ("--allow C0012 --deny all", 1, "error[X0001]"),
        ("--deny X0001 -w", 1, "error[X0001]"),
        ("-w", 0, ""),
        ("--deny all -w", 0, ""),
        ("-w --deny all", 1, "error[C0012] error[X0001]"),
        ("-w --deny all -w", 0, ""),
        ("-Werror", 1, "warning[C0012] warning[X0001]"),
        ("-Werror -w", 0, ""),
        ("--deny-warnings --allow C0012 --allow X0001", 0, ""),
    ] {
        for words in [format!("{flags} w.vert"), format!("{flags} check w.vert")] {
            let run = folder.run(&format!("{words} --message-format short"));
            let mut found: Vec<_> = run.err.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
            found.sort();
            assert_eq!((run.status, found.join(" ").as_str()), (status, expected), "{words}");
        }
    }
}

#[test]
fn errors_stay_and_unknown_codes_are_refused() {
    let folder = Folder::new();
    folder.fails("check bad.frag -w --allow L0002", 1, "error[L0002]");
    folder.fails("a.frag --allow C9999", 2, "C9999");
    folder.fails("a.frag --deny everything", 2, "everything");
    folder.fails("a.frag -Wall", 2, "error");
}
