//! What a shader's declarations say of each component of its registers.

use crate::il::{File, Layout, Shader, Storage};
use crate::{Precision, ScalarKind};

/// The kind and precision that one component is declared with.
pub(super) type Declaration = (ScalarKind, Option<Precision>);
pub(super) const UNDECLARED: Declaration = (ScalarKind::Float, None);

/// Those of a shader's inputs, outputs or uniforms, by register and component.
pub(super) fn declarations(shader: &Shader, storage: Storage) -> Vec<[Declaration; 4]> {
    let layout = Layout::new(&shader.structs);
    let mut all = vec![[UNDECLARED; 4]; shader.register_count(storage.file())];
    for variable in shader.variables.iter().filter(|variable| variable.used && variable.storage == storage) {
        layout.leaves(variable.ty, |leaf| {
            if !leaf.ty.is_sampler() {
                leaf.components(variable).for_each(|(register, component)| {
                    all[register][component] = (leaf.ty.kind(), leaf.precision)
                });
            }
        });
    }
    all
}

/// The uniform registers before any is set.
pub(super) fn initial_uniforms(shader: &Shader) -> Vec<[f32; 4]> {
    let mut registers = vec![[0.0; 4]; shader.register_count(File::Uniform)];
    let layout = Layout::new(&shader.structs);
    for variable in shader.variables.iter().filter(|variable| variable.used) {
        let Some(mut words) = variable.initial_value.as_deref().map(<[u32]>::iter) else { continue };
        layout.leaves(variable.ty, |leaf| {
            for ((register, component), &word) in leaf.components(variable).zip(&mut words) {
                registers[register][component] = f32::from_bits(word);
            }
        });
    }
    registers
}
