//! Setting the back ends' options by name, for callers that cannot name a field.

use crate::diagnostic::{Tolerance, did_you_mean, escape_controls};
use std::fmt;

/// The error of [`SpirvOptions::set`](super::SpirvOptions::set) and [`GlslOptions::set`](super::GlslOptions::set):
/// nothing has that name, or the option has no such value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError(String);

impl OptionError {
    pub(super) fn unknown(name: &str, names: impl Iterator<Item = &'static str>) -> OptionError {
        let question =
            did_you_mean(name, names, Tolerance::Half).map_or(String::new(), |it| format!("; {it}"));
        OptionError(format!("there is no option called `{}`{question}", escape_controls(name)))
    }

    pub(super) fn bad_value(value: u32, wanted: &str) -> OptionError {
        OptionError(format!("{value} is not {wanted}"))
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionError {}

/// The type of an option, whose values are given as numbers.
pub(super) trait Setting: Sized {
    fn from_number(number: u32) -> Result<Self, OptionError>;
    fn to_number(&self) -> u32;
}

impl Setting for u32 {
    fn from_number(number: u32) -> Result<u32, OptionError> {
        Ok(number)
    }

    fn to_number(&self) -> u32 {
        *self
    }
}

impl Setting for bool {
    fn from_number(number: u32) -> Result<bool, OptionError> {
        Ok(number != 0)
    }

    fn to_number(&self) -> u32 {
        u32::from(*self)
    }
}

/// Gives a struct `set`, `get` and `names`, for the fields at these paths.
macro_rules! settable_by_name {
    ($options:ident: $($first:ident $(.$rest:ident)*),* $(,)?) => {
        impl $options {
            /// Sets an option by the path of its field. For a switch, 0 is off.
            pub fn set(&mut self, name: &str, value: u32) -> Result<(), $crate::emit::OptionError> {
                match name {
                    $(concat!(stringify!($first) $(, ".", stringify!($rest))*) => {
                        self.$first$(.$rest)* = $crate::emit::options::Setting::from_number(value)?;
                    })*
                    _ => return Err($crate::emit::OptionError::unknown(name, Self::names())),
                }
                Ok(())
            }

            /// The value of an option, as [`set`](Self::set) takes it. `None` if nothing has that name.
            pub fn get(&self, name: &str) -> Option<u32> {
                match name {
                    $(concat!(stringify!($first) $(, ".", stringify!($rest))*) => {
                        Some($crate::emit::options::Setting::to_number(&self.$first$(.$rest)*))
                    })*
                    _ => None,
                }
            }

            /// Every name that [`set`](Self::set) knows.
            pub fn names() -> impl Iterator<Item = &'static str> {
                [$(concat!(stringify!($first) $(, ".", stringify!($rest))*)),*].into_iter()
            }
        }
    };
}
pub(super) use settable_by_name;
