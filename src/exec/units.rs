//! The textures that are bound for a draw.

use super::form::Form;
use super::{Fetch, Lookup, SizeQuery, TextureView, Textures};

/// Views by texture unit. As in GL, a unit has one for each target, and a sampler reads that of its own kind. Where there
/// is none, lookups read 0, 0, 0, 1.
#[derive(Clone, Debug, Default)]
pub struct TextureUnits<'a> {
    /// A draw binds few, so they are searched in order.
    views: Vec<(Slot, TextureView<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot {
    unit: u32,
    form: Form,
    is_external: bool,
}

impl<'a> TextureUnits<'a> {
    /// Binds a view to a unit, in place of any that is there for the same target.
    pub fn bind(&mut self, unit: u32, view: TextureView<'a>) {
        self.set(Slot { unit, form: view.form, is_external: false }, view);
    }

    /// Binds a 2D view to a unit's `GL_TEXTURE_EXTERNAL_OES`, which a `samplerExternalOES` reads.
    pub fn bind_external(&mut self, unit: u32, view: TextureView<'a>) {
        self.set(Slot { unit, form: view.form, is_external: true }, view);
    }

    /// Unbinds every view.
    pub fn clear(&mut self) {
        self.views.clear();
    }

    fn set(&mut self, slot: Slot, view: TextureView<'a>) {
        self.views.retain(|(other, _)| *other != slot);
        self.views.push((slot, view));
    }
}

/// Asks the view that a request names, or else `()`.
macro_rules! on_unit {
    ($units:ident.$method:ident($request:ident $(, $texels:ident)?)) => {{
        let slot = Slot { unit: $request.unit, form: Form::of($request.target), is_external: $request.is_external };
        match $units.views.iter().find(|(other, _)| *other == slot) {
            Some((_, view)) => view.$method($request $(, $texels)?),
            None => ().$method($request $(, $texels)?),
        }
    }};
}

impl Textures for TextureUnits<'_> {
    fn sample(&self, lookup: &Lookup<'_>, texels: [&mut [f32]; 4]) {
        on_unit!(self.sample(lookup, texels))
    }

    fn fetch(&self, fetch: &Fetch<'_>, texels: [&mut [f32]; 4]) {
        on_unit!(self.fetch(fetch, texels))
    }

    fn size(&self, query: &SizeQuery) -> [u32; 3] {
        on_unit!(self.size(query))
    }

    fn cost(&self, lookup: &Lookup<'_>) -> u32 {
        on_unit!(self.cost(lookup))
    }
}
