//! GLSL: a byte of options, a fragment shader, and after a form feed a vertex shader.
//!
//! Vertical tabs cut a shader into itself and the files `1`, `2` and so on, which it may include.
#![no_main]

use esslc::{Include, Options, Outcome, Profile, Reporter, Shader, Source, SourceFile, Stage};

fn compile_files(stage: Stage, parts: &[&[u8]], has_prelude: bool, options: &Options) -> Outcome<Shader> {
    let files: Vec<_> =
        (0..).zip(parts).map(|(number, &text)| SourceFile::new(format!("{number}"), text)).collect();
    let resolver = |include: &Include| {
        files.iter().find(|file| file.name() == include.name).cloned().ok_or_else(|| include.name.to_owned())
    };
    let preludes = if has_prelude { &files[1..2] } else { &[] };
    let source = Source::new("0", parts[0]).with_preludes(preludes).with_includes(&resolver);
    _ = (source.version(), source.stage(options), source.preprocess(stage, options));
    source.compile(stage, options)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, sources)) = input.split_first() else { return };
    let profiles = match choice & 128 {
        0 => [Profile::Es, Profile::WebGl, Profile::Lenient, Profile::Lenient],
        _ => [Profile::Es3, Profile::WebGl2, Profile::Lenient3, Profile::Lenient3],
    };
    let profile = profiles[usize::from(choice & 3)];
    let mut options = esslc_fuzz::options(Options::new(profile));
    (options.optimize, options.flat) = (choice & 4 == 0, choice & 24 == 24);
    esslc_fuzz::exercise_pair(sources, |stage, source| {
        let parts: Vec<_> = source.split(|&byte| byte == 0x0B).collect();
        let (strings, outcome) = if parts.len() > 1 {
            (vec![parts[0]], compile_files(stage, &parts, choice & 32 != 0, &options))
        } else {
            let (first, second) = source.split_at(if choice & 32 == 0 { 0 } else { source.len() / 2 });
            (vec![first, second], esslc::compile(stage, &[first, second], &options))
        };
        let reporter = Reporter::new("input", &strings);
        for diagnostic in outcome.diagnostics.iter().take(4) {
            let text =
                [reporter.human(diagnostic, false), reporter.short(diagnostic), reporter.json(diagnostic)];
            assert!(!text.concat().contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
        }
        outcome.value.inspect(|shader| _ = shader.annotated_text(&strings))
    });
});
