//! How accurately a node has to compute.

use crate::Precision;

/// The least that a node's result needs, from the coarsest up. A node that does the work of several needs their `max`.
///
/// In the typed tree, an `Option<Precision>` is `None` where the source text gives none, and that is the *least*
/// demand. In the IL, `None` is the *greatest*. This type stands between the two, so that they are not mixed up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Accuracy {
    Low,
    Medium,
    High,
    /// It may not round at all, as a comparison, an address or a plain copy may not.
    Exact,
}

impl From<Precision> for Accuracy {
    fn from(precision: Precision) -> Accuracy {
        match precision {
            Precision::Low => Accuracy::Low,
            Precision::Medium => Accuracy::Medium,
            Precision::High => Accuracy::High,
        }
    }
}

impl Accuracy {
    /// As an instruction states it.
    pub fn in_il(self) -> Option<Precision> {
        match self {
            Accuracy::Low => Some(Precision::Low),
            Accuracy::Medium => Some(Precision::Medium),
            Accuracy::High => Some(Precision::High),
            Accuracy::Exact => None,
        }
    }
}
