//! A list that needs no allocation, for the lanes of a vector and the operands of one operation.

/// The longest is a SPIR-V shuffle's operands: two vectors and four lanes.
pub(super) type Few<T> = tinyvec::ArrayVec<[T; 6]>;
