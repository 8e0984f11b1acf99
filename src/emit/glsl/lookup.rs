//! Texture lookups.

use super::expression::{Expression, type_name};
use super::interface::on_host;
use super::places::Place;
use super::{GlslVersion, Result, Writer};
use crate::ScalarKind::{Float, Int, Uint};
use crate::emit::integers::sampler_type;
use crate::emit::targets::Texture;
use crate::il::{Instruction, Mask, Sampling, Target};
use crate::{BasicType, ScalarKind, Stage};

const LANES: [usize; 4] = [0, 1, 2, 3];

/// A function, and its arguments after the sampler.
type Call = (String, Vec<Expression>);

fn offset(lookup: &Instruction, width: usize) -> Expression {
    Expression::literal(Int, &lookup.offset.map(|texels| i32::from(texels).cast_unsigned())[..width])
}

fn texel_kind(sampler: BasicType) -> ScalarKind {
    sampler.texel_kind().expect("it is a sampler type")
}

impl Writer<'_> {
    /// All four channels, or one number for all that are written.
    pub fn lookup(&mut self, index: usize, sampling: Sampling) -> Result<Expression> {
        let lookup = &self.shader.instructions[index];
        let sampler = on_host(sampler_type(&self.sampler_types, lookup));
        let ((function, arguments), kind) = match sampling {
            Sampling::Size => (self.size(index, sampler)?, Int),
            Sampling::Fetch => (self.fetch(index, sampler)?, texel_kind(sampler)),
            _ => (self.sample(index, sampling, sampler)?, texel_kind(sampler)),
        };
        let compares = sampling != Sampling::Size && lookup.target.is_shadow();
        let width = if compares && self.version != GlslVersion::Desktop120 { 1 } else { 4 };
        let texel = self.at_places(lookup.sampler, &[0], &mut |_, mut places| {
            let Some(Place::Row { path, .. }) = places.pop() else { unreachable!("a slot holds a sampler") };
            let arguments =
                [&[Expression::whole(path.to_string(), ScalarKind::Sampler, 1)], &arguments[..]].concat();
            Ok(Expression::typed_call(&function, &arguments, kind, width))
        })?;
        Ok(match (compares, Mask::from_bits(lookup.destination.mask).contains(3)) {
            (false, _) => texel,
            (true, false) => texel.pick(&[0]),
            (true, true) => Expression::join(vec![texel.pick(&[0; 3]), Expression::float(1.0)]),
        })
    }

    fn sample(&mut self, index: usize, sampling: Sampling, sampler: BasicType) -> Result<Call> {
        let lookup = &self.shader.instructions[index];
        let (target, axes) = (lookup.target, &LANES[..lookup.target.axes()]);
        let mut read = |source, lanes: &[usize]| self.source(index, source, lanes, Float);
        let mut place = read(0, &LANES[..target.dimensions() + usize::from(target.is_shadow())])?;
        let (mut detail, mut details, bias) = match sampling {
            Sampling::Biased => ("", vec![], Some(read(0, &[3])?)),
            Sampling::BiasedApart => ("", vec![], Some(read(1, &[0])?)),
            Sampling::AtLevel => ("Lod", vec![read(0, &[3])?], None),
            Sampling::WithGradients => ("Grad", vec![read(1, axes)?, read(2, axes)?], None),
            Sampling::Plain | Sampling::Projective | Sampling::Fetch | Sampling::Size => ("", vec![], None),
        };
        if sampling == Sampling::Projective {
            place = place.infix("/", &read(0, &[3])?);
        }
        let (stage, has_offset) = (self.shader.stage, lookup.offset != [0; 3]);
        // GLSL has no `textureOffset` for this target.
        if has_offset && target == Target::ShadowArray2D && detail.is_empty() {
            let gradient = |function| match stage {
                Stage::Vertex => Expression::literal(Float, &[0; 2]),
                Stage::Fragment => Expression::call(function, &[place.clone().pick(axes)]),
            };
            (detail, details) = ("Grad", ["dFdx", "dFdy"].map(gradient).into());
        }
        if has_offset {
            self.require("lookup with an offset")?;
            details.push(offset(lookup, axes.len()));
        }
        let function = if self.version == GlslVersion::Desktop120 {
            self.check_type(sampler)?;
            self.lod_extension = match (detail, stage) {
                ("", _) => self.lod_extension,
                // The language has this one, but glslang asks for the extension.
                ("Lod", Stage::Vertex) => self.lod_extension.or(Some("enable")),
                _ => Some("require"),
            };
            let function = Texture::of(target).glsl_120.expect("the version has the sampler type");
            format!("{function}{detail}{}", if detail == "Grad" { "ARB" } else { "" })
        } else {
            format!("texture{detail}{}", if has_offset { "Offset" } else { "" })
        };
        Ok((function, [place].into_iter().chain(details).chain(bias).collect()))
    }

    /// Defines a function for `TXQ`, and gives its name. GLSL cannot ask which levels a texture has, and leaves the
    /// size of a missing one undefined. So they are taken to go down to one texel.
    fn level_size(&mut self, sampler: BasicType) -> String {
        let (name, target) =
            (self.names.get("levelSize"), Target::of(sampler).expect("it is a sampler type"));
        let [whole, longest, halved] = match (target.sizes(), target.axes()) {
            (2, _) => ["ivec2", "max(size.x, size.y)", "max(size >> level, 1), 0, 0"],
            (_, 2) => ["ivec3", "max(size.x, size.y)", "max(size.xy >> level, 1), size.z, 0"],
            _ => ["ivec3", "max(max(size.x, size.y), size.z)", "max(size >> level, 1), 0"],
        };
        let body = format!(
            "{whole} size = textureSize(image, 0);
    return uint(level) < 32u && ({longest} >> level) > 0 ? ivec4({halved}) : ivec4(0);"
        );
        self.helpers.define(format!("ivec4 {name}({sampler} image, int level)"), &body);
        name
    }

    fn size(&mut self, index: usize, sampler: BasicType) -> Result<Call> {
        self.require("way to ask a texture's size")?;
        Ok((self.level_size(sampler), vec![self.source(index, 0, &[0], Int)?]))
    }

    fn fetch(&mut self, index: usize, sampler: BasicType) -> Result<Call> {
        self.require("lookup of a single texel")?;
        let lookup = &self.shader.instructions[index];
        let (name, size, dimensions) =
            (self.names.get("fetch"), self.level_size(sampler), lookup.target.dimensions());
        let [signed, unsigned] = [Int, Uint].map(|kind| type_name(kind, dimensions));
        let texel = type_name(texel_kind(sampler), 4);
        let body = format!(
            "bool isInside = all(lessThan({unsigned}(at), {unsigned}({size}(image, level))));
    return isInside ? texelFetch(image, at, level) : {texel}(0);"
        );
        self.helpers.define(format!("{texel} {name}({sampler} image, {signed} at, int level)"), &body);
        let mut place = self.source(index, 0, &LANES[..dimensions], Int)?;
        if lookup.offset != [0; 3] {
            place = place.infix("+", &offset(lookup, dimensions));
        }
        Ok((name, vec![place, self.source(index, 0, &[3], Int)?]))
    }
}
