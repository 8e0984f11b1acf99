//! IL text: a fragment shader, and after a form feed a vertex shader.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    esslc_fuzz::exercise_pair(input, |_, text| esslc::Shader::from_text(text).ok());
});
