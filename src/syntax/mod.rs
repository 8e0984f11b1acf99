//! From source text to a syntax tree. It knows nothing of types but their keywords.

pub(crate) mod ast;
mod builder;
mod keywords;
mod lexer;
mod names;
mod numbers;
mod parser;
mod preprocessor;

pub(crate) use lexer::{Jump, Kind, Operator, Qualifier};
pub(crate) use names::{Name, Names};
pub(crate) use parser::parse;
pub(crate) use preprocessor::{Preprocessed, preprocess};
