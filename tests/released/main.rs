//! Programs, commands and files that were written against release 0.1.0. They must work in every later
//! release, so nothing in this folder is ever edited. `.ci/run` also runs `emulator.rs` and `c/shade.c`.

#[rustfmt::skip]
mod api;

use esslc::{Options, Shader};

#[test]
fn every_form_of_il_opens_whole() {
    let text = include_str!("every-form.il").replace("\r\n", "\n");
    assert_eq!(text.parse::<Shader>().unwrap().to_string(), text);
}

#[test]
fn every_option_keeps_its_name_and_its_default() {
    for line in include_str!("defaults.txt").lines() {
        let (name, value) = line.split_once(' ').unwrap();
        let mut options = Options::default();
        options.set(name, value.parse().unwrap()).unwrap();
        assert_eq!(options, Options::default(), "{name}");
    }
}

/// A header's definitions and declarations, which blank lines part, without their comments and layout.
fn declarations(header: &str) -> Vec<String> {
    let lines = header.lines().map(str::trim).filter(|line| !line.starts_with("//"));
    let lines: Vec<_> = lines.collect();
    lines.split(|line| line.is_empty()).map(|lines| lines.concat().replace(' ', "")).collect()
}

#[test]
fn the_c_header_keeps_every_declaration() {
    let current = declarations(include_str!("../../include/esslc.h"));
    for declaration in declarations(include_str!("c/esslc.h")) {
        assert!(current.contains(&declaration), "{declaration}");
    }
}

#[cfg(feature = "cli")]
mod command {
    use serde_json::Value;
    use std::path::Path;
    use std::process::{Command, Output};

    fn folder() -> &'static Path {
        Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released"))
    }

    fn run(words: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) -> Output {
        Command::new(env!("CARGO_BIN_EXE_esslc")).current_dir(folder()).args(words).output().unwrap()
    }

    #[test]
    fn every_flag_is_taken() {
        let scratch = tempfile::tempdir().unwrap();
        for line in include_str!("flags.txt").lines() {
            let output =
                run(line.split(' ').map(|word| word.replace("OUT", scratch.path().to_str().unwrap())));
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        }
    }

    /// Objects may have gained keys, and sentences may have been reworded.
    fn assert_keeps(new: &Value, old: &Value, path: &str) {
        match (new, old) {
            (Value::Object(new), Value::Object(old)) => {
                for (key, old) in old {
                    let path = format!("{path}.{key}");
                    assert_keeps(new.get(key).unwrap_or_else(|| panic!("{path} is gone")), old, &path);
                }
            }
            (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
                new.iter().zip(old).for_each(|(new, old)| assert_keeps(new, old, path));
            }
            (Value::String(_), _) if path.ends_with(".message") || path.ends_with(".help") => {}
            _ => assert_eq!(new, old, "{path}"),
        }
    }

    #[test]
    fn each_kind_of_json_keeps_its_keys_and_their_values() {
        let values = |bytes: &[u8]| -> Value {
            serde_json::Deserializer::from_slice(bytes).into_iter::<Value>().map(Result::unwrap).collect()
        };
        for (kind, words) in [
            ("reflect", "link lit.il --emit reflect"),
            ("stats", "link lit.il --emit stats"),
            ("bindings", "link lit.il --emit bindings"),
            ("diagnostics", "check faulty.vert --message-format json"),
            ("failure", "check missing.vert --message-format json"),
        ] {
            let old = std::fs::read(folder().join(format!("json/{kind}.json"))).unwrap();
            let Output { stdout, stderr, .. } = run(words.split(' '));
            assert_keeps(&values(&[stdout, stderr].concat()), &values(&old), kind);
        }
    }
}
