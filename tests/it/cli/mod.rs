//! The command, as a shell sees it.

mod commands;
mod depfiles;
mod folders;
mod includes;
mod outputs;
mod recipes;
mod stages;
mod traces;
mod warnings;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const VERTEX: &str = "attribute vec4 p; varying vec4 v; void main() { v = p; gl_Position = p; }";
const FRAGMENT: &str = "varying lowp vec4 v; void main() { gl_FragColor = v * 0.5; }";

pub struct Folder(pub tempfile::TempDir);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    fn of(output: Output) -> Run {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run { status: output.status.code().unwrap(), out, err }
    }
}

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("a.vert", VERTEX);
        folder.write("a.frag", FRAGMENT);
        folder.write("bad.frag", "void main() {\n  nothing;\n}");
        folder
    }

    /// With these files too.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_esslc"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// With the fragment shader on standard input.
    pub fn run(&self, words: &str) -> Run {
        let mut child = self.command(words).spawn().unwrap();
        // A command that does not read it may have gone already.
        let _ = child.stdin.take().unwrap().write_all(FRAGMENT.as_bytes());
        Run::of(child.wait_with_output().unwrap())
    }

    #[track_caller]
    pub fn output(&self, words: &str) -> String {
        let Run { status, out, err } = self.run(words);
        assert_eq!((status, err.as_str()), (0, ""), "{words}");
        out
    }

    /// The standard error of a command that succeeds.
    #[track_caller]
    pub fn messages(&self, words: &str) -> String {
        let Run { status, err, .. } = self.run(words);
        assert_eq!(status, 0, "{words}: {err}");
        err
    }

    /// The pixels that `render` gives, top row first.
    #[track_caller]
    pub fn draw(&self, words: &str) -> Vec<[u8; 4]> {
        self.messages(&format!("render {words} -o out.png"));
        self.pixels("out.png")
    }

    pub fn pixels(&self, name: &str) -> Vec<[u8; 4]> {
        let file = std::io::Cursor::new(fs::read(self.path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
        assert_eq!(reader.next_frame(&mut rgba).unwrap().color_type, png::ColorType::Rgba);
        rgba.as_chunks().0.into()
    }

    #[track_caller]
    pub fn fails(&self, words: &str, expected: i32, message: &str) {
        let Run { status, err, .. } = self.run(words);
        assert!(status == expected && err.contains(message), "{words}: status {status}: {err}");
    }
}

/// For the tests that drive other programs.
#[cfg(unix)]
impl Folder {
    /// Runs a script in `sh`, with `esslc` on the path.
    fn try_shell(&self, script: &str) -> Run {
        let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_esslc")).with_file_name("");
        let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).env("PATH", path).env_remove("MAKEFLAGS").args(["-ec", script]);
        Run::of(shell.output().unwrap())
    }

    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        let Run { status, out, err } = self.try_shell(script);
        assert_eq!(status, 0, "{script}\n{out}{err}");
        out
    }

    /// Writes a file so that it is newer than all written before, however coarse the file system's clock.
    fn edit(&self, name: &str, content: &str) {
        let write = || {
            self.write(name, content);
            fs::metadata(self.path(name)).unwrap().modified().unwrap()
        };
        let first = write();
        while write() == first {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}
