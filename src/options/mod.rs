//! What the caller can choose: the dialect, the device to mimic, and how hard to optimise.

/// Two methods that find one of these fields by its name: to read it, and to change it.
macro_rules! by_name {
    ($visibility:vis $get:ident, $get_mut:ident, $type:ty: $($name:ident)*) => {
        $visibility fn $get(&self, name: &str) -> Option<$type> {
            match name {
                $(stringify!($name) => Some(self.$name),)*
                _ => None,
            }
        }

        $visibility fn $get_mut(&mut self, name: &str) -> Option<&mut $type> {
            match name {
                $(stringify!($name) => Some(&mut self.$name),)*
                _ => None,
            }
        }
    };
}

mod limits;
mod switches;

pub use limits::Limits;
pub use switches::{Extensions, Leniency, Restrictions};

use crate::diagnostic::{Tolerance, did_you_mean, escape_controls};
use crate::{Precision, ScalarKind, Stage, Warnings};
use std::fmt;

/// A preset of the switches in [`Options`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// GLSL ES 1.00 as conformant native drivers accept it.
    #[default]
    Es,
    /// WebGL 1.
    WebGl,
    /// `Es`, and the mistakes that shipped apps contain, each with a warning.
    Lenient,
    /// GLSL ES 1.00 and 3.00, as an OpenGL ES 3.0 phone accepts them.
    Es3,
    /// WebGL 2.
    WebGl2,
    /// `Es3`, all that `Lenient` forgives, 32-bit ints in 1.00, and the mistakes that apps for such phones contain.
    Lenient3,
}

/// Settings for compiling and linking. Start from [`Options::new`] or the default, then set fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Inline, unroll and simplify (`-O1`). On by default.
    pub optimize: bool,
    /// Emit straight-line IL, with no calls, loops or branches, as ARB assembly needs.
    /// A loop with no constant bound is then an error.
    pub flat: bool,
    /// Refuse any loop that is outside the form of the specification's Appendix A, or never ends.
    pub strict_loops: bool,
    /// Fragment shaders have `highp`, and `GL_FRAGMENT_PRECISION_HIGH` is defined. On by default.
    /// GLSL ES 3.00 has both regardless.
    pub fragment_highp: bool,
    /// A shader may be `#version 300 es`.
    pub version_300: bool,
    /// An `int` has 32 bits in GLSL ES 1.00 too, as it always has in 3.00. If not it is a float, as ARB assembly needs.
    pub exact_ints: bool,
    /// Unless `optimize` is on, show the arguments of `pow`, `sqrt` and their kin in the IL, for a trace to check with
    /// [`DomainFault::at_probe`](crate::DomainFault::at_probe). The results stay the same.
    pub probe_domains: bool,
    /// Also warn of what is legal, but differs between devices. `docs/lint.md` has the rules.
    pub lint: bool,
    /// Macros defined before the source, as names and replacement text.
    pub defines: Vec<(String, String)>,
    /// The device's limits, and the compiler's own.
    pub limits: Limits,
    /// The extensions that a shader may enable.
    pub extensions: Extensions,
    /// The rules that WebGL adds.
    pub restrictions: Restrictions,
    /// The mistakes to forgive.
    pub leniency: Leniency,
    /// The warnings to drop, and those that are errors.
    pub warnings: Warnings,
    /// Indexed by the stage, then by float or int, then by the precision.
    pub(crate) precision_formats: [[[PrecisionFormat; 3]; 2]; 2],
}

macro_rules! own_switches {
    ($($name:ident)*) => {
        const OWN_SWITCHES: &[&str] = &[$(stringify!($name)),*];
        by_name!(own_switch, own_switch_mut, bool: $($name)*);
    };
}

impl Options {
    own_switches!(optimize flat strict_loops fragment_highp version_300 exact_ints lint);

    /// The settings of a profile.
    pub fn new(profile: Profile) -> Options {
        let is_webgl = matches!(profile, Profile::WebGl | Profile::WebGl2);
        let version_300 = matches!(profile, Profile::Es3 | Profile::WebGl2 | Profile::Lenient3);
        let ints = if version_300 { PrecisionFormat::INT_32 } else { PrecisionFormat::INT };
        let mut options = Options {
            optimize: true,
            flat: false,
            strict_loops: false,
            fragment_highp: true,
            version_300,
            exact_ints: profile == Profile::Lenient3,
            probe_domains: false,
            lint: false,
            defines: Vec::new(),
            limits: Limits::default(),
            extensions: Extensions::new(!is_webgl, !is_webgl && version_300),
            restrictions: Restrictions::all(is_webgl),
            leniency: Leniency::new(
                matches!(profile, Profile::Lenient | Profile::Lenient3),
                profile == Profile::Lenient3,
            ),
            warnings: Warnings::default(),
            precision_formats: [[[PrecisionFormat::FLOAT; 3], [ints; 3]]; 2],
        };
        options.leniency.unused_uniform_precision_mismatch = true;
        if is_webgl {
            options.leniency.global_initializer_reads_globals = true;
            options.leniency.late_extension = true;
            options.leniency.double_underscore = true;
            let (draw_buffers, token_length) = if version_300 { (4, 1_024) } else { (1, 256) };
            options.limits = Limits { draw_buffers, token_length, struct_nesting: 4, ..options.limits };
        }
        options
    }

    /// Sets a switch or a limit by the path of its field, such as `strict_loops`,
    /// `leniency.float_suffix` or `limits.draw_buffers`. For a switch, 0 is off.
    pub fn set(&mut self, name: &str, value: u32) -> Result<(), UnknownOption> {
        let unknown = || UnknownOption(name.to_owned());
        let switch = match name.split_once('.').unwrap_or(("", name)) {
            ("limits", field) => {
                return self.limits.get_mut(field).map(|limit| *limit = value).ok_or_else(unknown);
            }
            ("extensions", field) => self.extensions.get_mut(field),
            ("restrictions", field) => self.restrictions.get_mut(field),
            ("leniency", field) => self.leniency.get_mut(field),
            ("", field) => self.own_switch_mut(field),
            _ => None,
        };
        switch.map(|switch| *switch = value != 0).ok_or_else(unknown)
    }

    /// The value of a switch or a limit, by the name that [`Options::set`] takes. A switch is 0 or 1.
    pub fn get(&self, name: &str) -> Option<u32> {
        let switch = match name.split_once('.').unwrap_or(("", name)) {
            ("limits", field) => return self.limits.get(field),
            ("extensions", field) => self.extensions.get(field),
            ("restrictions", field) => self.restrictions.get(field),
            ("leniency", field) => self.leniency.get(field),
            ("", field) => self.own_switch(field),
            _ => None,
        };
        switch.map(u32::from)
    }

    /// Every name that [`Options::set`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        [Options::OWN_SWITCHES, Limits::NAMES, Extensions::NAMES, Restrictions::NAMES, Leniency::NAMES]
            .into_iter()
            .flatten()
            .copied()
    }

    /// The answer to `glGetShaderPrecisionFormat`, for floats or ints.
    pub fn precision_format(&self, stage: Stage, kind: ScalarKind, precision: Precision) -> PrecisionFormat {
        if (stage, precision) == (Stage::Fragment, Precision::High) && !self.fragment_highp {
            return PrecisionFormat::UNSUPPORTED;
        }
        self.precision_formats[stage as usize][usize::from(kind.is_integer())][precision as usize]
    }

    /// Sets what [`Options::precision_format`] reports, to mimic a device. The format of the fragment
    /// stage's `highp` floats also sets [`Options::fragment_highp`]: off if it is all zeros.
    pub fn set_precision_format(
        &mut self,
        stage: Stage,
        kind: ScalarKind,
        precision: Precision,
        format: PrecisionFormat,
    ) {
        self.precision_formats[stage as usize][usize::from(kind.is_integer())][precision as usize] = format;
        if (stage, kind, precision) == (Stage::Fragment, ScalarKind::Float, Precision::High) {
            self.fragment_highp = format != PrecisionFormat::UNSUPPORTED;
        }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options::new(Profile::Es)
    }
}

/// The error of [`Options::set`]: nothing has that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownOption(String);

impl fmt::Display for UnknownOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no option called `{}`", escape_controls(&self.0))?;
        match did_you_mean(&self.0, Options::names(), Tolerance::Half) {
            Some(question) => write!(f, "; {question}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for UnknownOption {}

/// The range and accuracy of a number, in the terms of `glGetShaderPrecisionFormat`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrecisionFormat {
    /// The base-2 logarithms of the magnitudes of the least and the greatest value.
    pub range: [u8; 2],
    /// Bits of relative accuracy; 0 for ints.
    pub precision: u8,
}

impl PrecisionFormat {
    /// A 32-bit float: the default for floats.
    pub const FLOAT: PrecisionFormat = PrecisionFormat { range: [127, 127], precision: 23 };
    /// The whole numbers that a 32-bit float holds exactly: the default for ints, in the profiles that accept
    /// only GLSL ES 1.00.
    pub const INT: PrecisionFormat = PrecisionFormat { range: [24, 24], precision: 0 };
    /// A 32-bit integer: the default for ints, in the profiles that accept GLSL ES 3.00.
    pub const INT_32: PrecisionFormat = PrecisionFormat { range: [31, 30], precision: 0 };
    /// What a device without fragment `highp` reports for it.
    pub const UNSUPPORTED: PrecisionFormat = PrecisionFormat { range: [0, 0], precision: 0 };
}
