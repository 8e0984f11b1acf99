//! A set of registers' components.

use crate::il::{File, Mask, Register};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Components(FxHashMap<(File, u16), Mask>);

impl Components {
    pub fn get(&self, register: Register) -> Mask {
        self.0.get(&(register.file, register.index)).copied().unwrap_or_default()
    }

    pub fn insert(&mut self, register: Register, components: Mask) {
        *self.0.entry((register.file, register.index)).or_default() |= components;
    }

    pub fn remove(&mut self, register: Register, components: Mask) {
        *self.0.entry((register.file, register.index)).or_default() -= components;
    }
}
