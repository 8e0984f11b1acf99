//! Program binaries, as they are and with the checksum mended so that the contents are reached.
#![no_main]

use esslc::Program;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut mended = input.to_vec();
    if let Some(body) = input.get(16..) {
        mended[12..16].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
    let program = Program::from_bytes(input).or_else(|_| Program::from_bytes(&mended));
    program.iter().for_each(esslc_fuzz::exercise_program);
});
