//! GLSL: a byte of options, a fragment shader, and after a form feed a vertex shader.
#![no_main]

use esslc::{Options, Profile, Reporter};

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
        let (first, second) = source.split_at(if choice & 32 == 0 { 0 } else { source.len() / 2 });
        let strings = [first, second];
        let outcome = esslc::compile(stage, &strings, &options);
        let reporter = Reporter::new("input", &strings);
        for diagnostic in outcome.diagnostics.iter().take(4) {
            let text =
                [reporter.human(diagnostic, false), reporter.short(diagnostic), reporter.json(diagnostic)];
            assert!(!text.concat().contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
        }
        outcome.value.inspect(|shader| _ = shader.annotated_text(&strings))
    });
});
