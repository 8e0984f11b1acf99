//! Fills what a scene leaves unset, so that a shader written for some engine shows something.

use super::bind::Bindings;
use super::conventions::Name;
use super::numbers::Numbers;
use super::textures::TextureUnits;
use super::unset::Unset;
use crate::exec::{Filter, Wrap};
use crate::{BasicType, Program, ScalarKind};

pub(super) fn fill(
    program: &Program,
    bindings: &mut Bindings,
    picture: [u32; 2],
    filter: Filter,
    wrap: Wrap,
) {
    bindings.units.fill(picture, filter, wrap, &mut bindings.uniforms);
    bindings.vertices.fill_for_preview(program);
    // A PixiJS filter's vertex shader takes its quad to the pixels of this rectangle, and projects those.
    let is_in_pixels = program.uniforms().iter().any(|uniform| Name::new(&uniform.name).fits("outputFrame"));
    for unset in std::mem::take(&mut bindings.unset) {
        match conventional_numbers(&unset, picture, &bindings.units, is_in_pixels) {
            Some(numbers) => bindings
                .set(program, &unset.name, &Numbers::flat(&numbers))
                .expect("the numbers were made for its type"),
            None => bindings.unset.push(unset),
        }
    }
}

/// Those of all of its elements.
fn conventional_numbers(
    unset: &Unset,
    picture: [u32; 2],
    units: &TextureUnits,
    is_in_pixels: bool,
) -> Option<Vec<f64>> {
    let (ty, rows) = (unset.ty, unset.ty.rows());
    let name = Name::new(&unset.name);
    if is_in_pixels && ty == BasicType::Mat3 && name.fits("projectionMatrix") {
        let [across, up] = picture.map(|side| 2.0 / f64::from(side));
        return Some(vec![across, 0.0, 0.0, 0.0, up, 0.0, -1.0, -1.0, 1.0]);
    } else if ty.is_matrix() {
        let identity: Vec<_> =
            (0..ty.components()).map(|index| f64::from(index / rows == index % rows)).collect();
        return Some(identity.repeat(unset.elements as usize));
    }
    let value = name.uniform_value()?;
    let convert = match ty.kind() {
        ScalarKind::Float => |number| number,
        ScalarKind::Int => f64::trunc,
        ScalarKind::Uint => |number: f64| number.trunc().abs(),
        // `useColor` is no colour.
        _ => return None,
    };
    let of_element = |element| {
        let texture = texture_size(&unset.name, element, units).unwrap_or(picture);
        value.numbers(rows, picture, texture).into_iter().take(rows).map(convert)
    };
    Some((0..unset.elements).flat_map(of_element).collect())
}

/// The size of the texture that a uniform is about, as `u_tex1Resolution` is about `u_tex1`, and
/// `iChannelResolution[1]` about `iChannel1`. If its name says none, that is the first.
fn texture_size(uniform: &str, element: u32, units: &TextureUnits) -> Option<[u32; 2]> {
    let index = element.to_string();
    let is_element_about = |sampler: &str| {
        let rest = sampler.strip_suffix(&index).and_then(|stem| uniform.strip_prefix(stem));
        rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    };
    let named =
        units.sizes().filter(|(sampler, _)| uniform.starts_with(sampler) || is_element_about(sampler));
    let named = named.max_by_key(|(sampler, _)| sampler.len());
    named.or(units.sizes().next()).map(|(_, size)| size)
}
