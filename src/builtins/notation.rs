//! The specification's notation for the signatures of built-in functions, and how a call is matched with one.

use super::operation::{Lookup, Operation};
use crate::language::Availability;
use crate::types::Target;
use crate::{BasicType, ScalarKind};

/// What a built-in function does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Apply(Operation),
    Lookup(Lookup),
    /// A lookup whose last argument, or last before a bias, is a texel offset.
    OffsetLookup(Lookup),
    /// `modf`, the only one with an `out` parameter.
    SplitWhole,
}

/// One of the two sizes that a signature can leave open.
#[derive(Clone, Copy, Debug)]
pub(super) enum Size {
    Columns,
    Rows,
}

/// A parameter's or result's type.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pattern {
    Exactly(BasicType),
    /// A scalar or a vector, of [`Size::Rows`].
    Generic(ScalarKind),
    Vector(ScalarKind, Size),
    Matrix(Size, Size),
    /// A sampler of floats, ints or uints.
    Sampler(Target),
    /// Four of what the sampler reads.
    Texel,
}

impl Pattern {
    /// The pattern that a word of the notation stands for. Any other word fails to compile.
    pub const fn named(word: &str) -> Pattern {
        use {
            Pattern::*,
            ScalarKind::{Bool, Float, Int, Uint},
            Size::*,
        };
        match word.as_bytes() {
            b"genType" => Generic(Float),
            b"genIType" => Generic(Int),
            b"genUType" => Generic(Uint),
            b"genBType" => Generic(Bool),
            b"vec" => Vector(Float, Rows),
            b"ivec" => Vector(Int, Rows),
            b"uvec" => Vector(Uint, Rows),
            b"bvec" => Vector(Bool, Rows),
            b"vecR" => Vector(Float, Rows),
            b"vecC" => Vector(Float, Columns),
            b"mat" => Matrix(Columns, Rows),
            b"matCxR" => Matrix(Columns, Rows),
            b"matRxC" => Matrix(Rows, Columns),
            b"matN" => Matrix(Rows, Rows),
            b"gvec4" => Texel,
            b"gsampler2D" => Sampler(Target::Texture2D),
            b"gsampler3D" => Sampler(Target::Texture3D),
            b"gsamplerCube" => Sampler(Target::Cube),
            b"gsampler2DArray" => Sampler(Target::Array2D),
            name => {
                let mut types = BasicType::ALL;
                while !name.eq_ignore_ascii_case(types[0].name().as_bytes()) {
                    types = types.split_at(1).1;
                }
                Exactly(types[0])
            }
        }
    }

    /// Whether an argument fits. The first that has one of the open `sizes` settles it.
    #[inline]
    fn admits(self, argument: BasicType, sizes: &mut [Option<usize>; 2]) -> bool {
        let mut agrees = |size: Size, given: usize| *sizes[size as usize].get_or_insert(given) == given;
        let (columns, rows) = (argument.columns(), argument.rows());
        match self {
            Pattern::Exactly(ty) => ty == argument,
            Pattern::Generic(kind) => argument.kind() == kind && columns == 1 && agrees(Size::Rows, rows),
            Pattern::Vector(kind, size) => {
                argument.kind() == kind && columns == 1 && rows > 1 && agrees(size, rows)
            }
            Pattern::Matrix(across, down) => columns > 1 && agrees(across, columns) && agrees(down, rows),
            Pattern::Sampler(target) => {
                Target::of(argument) == Some(target) && argument != BasicType::SamplerExternal
            }
            Pattern::Texel => false,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub(super) result: Pattern,
    pub(super) parameters: &'static [Pattern],
    pub action: Action,
    pub availability: Availability,
}

impl Signature {
    /// The most parameters that a built-in function has: those of `textureGradOffset`.
    pub const MAX_PARAMETERS: usize = 5;

    /// The result's type, if the signature takes arguments of exactly these types.
    pub fn accept(&self, arguments: &[BasicType]) -> Option<BasicType> {
        let mut sizes = [None; 2];
        if arguments.len() != self.parameters.len()
            || !self.parameters.iter().zip(arguments).all(|(pattern, &it)| pattern.admits(it, &mut sizes))
        {
            return None;
        }
        let size = |size: Size| sizes[size as usize];
        Some(match self.result {
            Pattern::Exactly(ty) => ty,
            Pattern::Generic(kind) => BasicType::vector(kind, size(Size::Rows)?),
            Pattern::Vector(kind, rows) => BasicType::vector(kind, size(rows)?),
            Pattern::Matrix(columns, rows) => BasicType::matrix(size(columns)?, size(rows)?),
            Pattern::Texel => BasicType::vector(arguments[0].texel_kind()?, 4),
            Pattern::Sampler(_) => unreachable!("no function returns a sampler"),
        })
    }

    /// Whether it takes or gives uints, whatever its arguments are.
    pub fn needs_uint(&self) -> bool {
        self.parameters.iter().chain([&self.result]).any(|pattern| match *pattern {
            Pattern::Exactly(ty) => ty.kind() == ScalarKind::Uint,
            Pattern::Generic(kind) | Pattern::Vector(kind, _) => kind == ScalarKind::Uint,
            Pattern::Matrix(..) | Pattern::Sampler(_) | Pattern::Texel => false,
        })
    }

    /// Its parameters, with the sizes and the sampler that it leaves open taken from these arguments.
    pub fn parameters_like(&self, arguments: &[BasicType]) -> Vec<BasicType> {
        let mut sized = arguments.iter().filter(|argument| argument.rows() > 1);
        let (first, last) = (sized.next().unwrap_or(&BasicType::Float), sized.next_back());
        let columns = if first.is_matrix() { first.columns() } else { last.unwrap_or(first).rows() };
        let size = |size: Size| [columns, first.rows()][size as usize].max(2);
        let example = |&pattern: &Pattern| match pattern {
            Pattern::Exactly(ty) => ty,
            Pattern::Generic(kind) => BasicType::vector(kind, first.rows()),
            Pattern::Vector(kind, rows) => BasicType::vector(kind, size(rows)),
            Pattern::Matrix(columns, rows) if first.is_matrix() => {
                BasicType::matrix(size(columns), size(rows))
            }
            Pattern::Matrix(..) => BasicType::matrix(size(Size::Rows), size(Size::Rows)),
            Pattern::Sampler(_) | Pattern::Texel => {
                let mut types = arguments.iter().chain(BasicType::ALL);
                *types.find(|&&ty| pattern.admits(ty, &mut [None; 2])).expect("no parameter is a texel")
            }
        };
        self.parameters.iter().map(example).collect()
    }
}

/// Makes a table of functions into `NAMES`, and `rows`, which gives the rows with one name, of every version.
macro_rules! functions {
    ($($name:ident { $($result:ident($($parameter:ident),*) = $action:expr, $availability:expr;)* })*) => {
        pub(super) const NAMES: &[&str] = &[$(stringify!($name)),*];

        pub(super) fn rows(name: &str) -> Option<&'static [Signature]> {
            Some(match name {
                $(stringify!($name) => const {
                    &[$(Signature {
                        result: Pattern::named(stringify!($result)),
                        parameters: &const { [$(Pattern::named(stringify!($parameter))),*] },
                        action: $action,
                        availability: $availability,
                    }),*]
                },)*
                _ => return None,
            })
        }
    };
}
pub(super) use functions;
