//! Rounding to the least that a precision guarantees.

use crate::il::{Layout, Shader, Storage, lanes};
use crate::{Precision, ScalarKind};

/// `mediump` is a half float. `lowp` is ten bits of fixed point, from -2 to 2, which has no NaN.
pub(super) fn round(value: f32, precision: Option<Precision>) -> f32 {
    match precision {
        Some(Precision::Low) if value.is_nan() => 0.0,
        Some(Precision::Low) => (value * 256.0).round_ties_even().clamp(-512.0, 512.0) / 256.0,
        Some(Precision::Medium) => half::f16::from_f32(value).to_f32(),
        Some(Precision::High) | None => value,
    }
}

/// The declared precision of each float among a shader's inputs or uniforms, by register and component.
pub(super) fn declared(shader: &Shader, storage: Storage) -> Vec<[Option<Precision>; 4]> {
    let layout = Layout::new(&shader.structs);
    let mut precisions = vec![[None; 4]; shader.register_count(storage.file())];
    for variable in shader.variables.iter().filter(|variable| variable.used && variable.storage == storage) {
        layout.leaves(variable.ty, |leaf| {
            if leaf.ty.kind() == ScalarKind::Float {
                let first = usize::from(variable.register) + leaf.offset.registers as usize;
                for register in
                    &mut precisions[first..][..leaf.ty.columns() * leaf.length.unwrap_or(1) as usize]
                {
                    lanes(variable.mask()).for_each(|component| register[component] = leaf.precision);
                }
            }
        });
    }
    precisions
}
