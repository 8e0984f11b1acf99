//! Where results go, and that no file is lost on the way.

use super::{FRAGMENT, Folder, Run, VERTEX};
use std::fs;

#[test]
fn no_file_is_lost() {
    let folder = Folder::new();
    folder.write("kept.il", "as it was");
    folder.write("other/a.frag", FRAGMENT);
    folder.fails("bad.frag -o kept.il", 1, "L0002");
    folder.fails("link a.vert bad.frag -o kept.il", 1, "L0002");
    folder.fails("a.frag -o other/../a.frag", 2, "would overwrite the input");
    folder.fails("link a.vert a.frag -o a.vert", 2, "would overwrite the input");
    folder.fails("a.frag other/a.frag -o out", 2, "would both be written");
    folder.fails("a.frag a.vert -o kept.il", 2, "cannot make the folder");
    assert_eq!(
        ["kept.il", "a.vert", "a.frag"].map(|name| folder.read(name)),
        ["as it was", VERTEX, FRAGMENT]
    );
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 5);
}

#[test]
fn check_compares_with_the_stored_il() {
    let folder = Folder::new();
    let check = "compile a.vert a.frag -o il --check";
    assert!(folder.run(check).out.contains("a.vert.il is missing") && !folder.0.path().join("il").exists());
    folder.output("compile a.vert a.frag -o il");
    let stored = folder.read("il/a.frag.il").replace('\n', "\r\n");
    folder.write("il/a.frag.il", &stored);
    assert_eq!(folder.output(check), "");

    folder.write("a.frag", FRAGMENT.replace("0.5", "0.25"));
    let Run { status, out, .. } = folder.run(check);
    assert!(
        status == 1 && out.contains("\n-PARAM  c0 = {0.5") && out.contains("\n+PARAM  c0 = {0.25"),
        "{out}"
    );
    assert_eq!(folder.read("il/a.frag.il"), stored);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder.command("a.frag").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_links_and_permissions_are_kept() {
    use std::os::unix::{ffi::OsStrExt, fs::PermissionsExt};
    let folder = Folder::new();
    let path = |name: &[u8]| folder.0.path().join(std::ffi::OsStr::from_bytes(name));
    fs::write(path(b"caf\xe9 \n.frag"), FRAGMENT).unwrap();
    assert!(folder.command("-o out/").arg(path(b"caf\xe9 \n.frag")).status().unwrap().success());
    assert!(path(b"out/caf\xe9 \n.frag.il").is_file());

    folder.write("real.il", "");
    fs::set_permissions(path(b"real.il"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.il", path(b"link.il")).unwrap();
    folder.output("a.frag -o link.il");
    assert!(path(b"link.il").is_symlink() && folder.read("real.il").ends_with("END\n"));
    assert_eq!(fs::metadata(path(b"real.il")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_that_is_open_already_is_added_to() {
    let folder = Folder::new();
    let il = folder.output("a.frag");
    std::os::unix::fs::symlink("/dev/stderr", folder.0.path().join("errors")).unwrap();
    for (path, descriptor) in
        [("/dev/fd/1", 1), ("/proc/self/fd/1", 1), ("/dev/stderr", 2), ("errors", 2), ("/dev/fd/5", 5)]
    {
        folder.write("log", "before\n");
        let script = format!(r#"{{ "$0" a.frag -o {path}; echo after >&{descriptor}; }} {descriptor}>>log"#);
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(folder.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_esslc")]);
        assert!(shell.status().unwrap().success());
        assert_eq!(folder.read("log"), format!("before\n{il}after\n"), "{path}");
    }
}

#[test]
fn the_file_on_standard_input_is_an_input() {
    let folder = Folder::new();
    for words in
        ["- --stage fragment -o a.frag", "link a.vert - -o a.frag", "render - --stage frag -o a.frag"]
    {
        let input = fs::File::open(folder.0.path().join("a.frag")).unwrap();
        let output = folder.command(words).stdin(input).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("would overwrite the input"), "{words}");
        assert_eq!((output.status.code(), folder.read("a.frag").as_str()), (Some(2), FRAGMENT));
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_yet_is_written_through() {
    let folder = Folder::new();
    folder.write("out/kept", "");
    let link = |target, name| std::os::unix::fs::symlink(target, folder.0.path().join(name)).unwrap();
    link("../made.il", "out/link.il");
    folder.output("a.frag -o out/link.il");
    assert!(folder.0.path().join("out/link.il").is_symlink());
    assert_eq!(folder.read("made.il"), folder.output("a.frag"));

    link("a.vert.il", "out/a.frag.il");
    folder.fails("a.frag a.vert -o out", 2, "are the same file");
    link("circle", "circle");
    folder.fails("a.frag -o circle", 2, "symbolic links");
}

#[test]
fn a_picture_that_cannot_be_written_is_not_drawn() {
    let folder = Folder::new();
    folder.write("long.frag", "void main() { while (gl_FragCoord.x > 0.0) gl_FragColor += 1.0; }");
    let render = "render long.frag --size 2x2 --limit executed_instructions=9 -o";
    folder.fails(&format!("{render} out.png"), 2, "executed_instructions");
    for path in ["nowhere/out.png", "nowhere/", ".", "a.frag/out.png"] {
        folder.fails(&format!("{render} {path}"), 2, &format!("cannot write {path}:"));
    }
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 4);
}

#[test]
fn il_under_another_kind_s_name_is_warned_of() {
    let folder = Folder::new();
    for (words, advice) in [
        ("a.frag -o x.spv", "--emit spirv"),
        ("a.frag -o x.ARB", "--emit arb"),
        ("a.frag -o x.review", "--emit review"),
        ("a.frag -o x.frag", "--emit glsl"),
        ("a.frag -o x.png", "esslc render"),
        ("link a.vert a.frag -o x.bin", "--emit binary"),
    ] {
        folder.fails(words, 0, advice);
        assert!(folder.read(words.rsplit(' ').next().unwrap()).contains("!!ESSL"), "{words}");
    }
    for words in [
        "-o x.spv --emit il",
        "-o x.spv --emit spirv",
        "-o x.glsl -E",
        "-o x.txt",
        "-o x.spv -w",
        "-o y.spv/",
    ] {
        folder.output(&format!("a.frag {words}"));
    }
    folder.fails("a.frag -o new.spv -Werror", 2, "will hold IL text");
    assert!(!folder.path("new.spv").exists());
}

#[test]
fn a_linked_program_can_be_checked_against_the_stored_one() {
    let folder = Folder::new();
    folder.output("link a.vert a.frag -o sky.il");
    assert_eq!(folder.output("link a.vert a.frag -o sky.il --check"), "");
    let stored = folder.read("sky.il");
    folder.write("a.frag", FRAGMENT.replace("0.5", "0.25"));
    let Run { status, out, .. } = folder.run("link a.vert a.frag -o sky.il --check");
    assert!(status == 1 && out.contains("{0.25") && folder.read("sky.il") == stored, "{out}");
    folder.fails("link a.vert a.frag -o - --check", 2, "--check needs -o");
}
