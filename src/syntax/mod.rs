//! From source text to a syntax tree. It knows nothing of types but their keywords.

pub(crate) mod ast;
mod builder;
mod keywords;
mod lexer;
mod list;
mod names;
mod numbers;
mod parser;
mod preprocessor;
mod token;

pub(crate) use names::Names;
pub(crate) use parser::parse;
pub(crate) use preprocessor::{Preprocessed, preprocess, version_of};
pub(crate) use token::{Jump, Name, Operator, Qualifier};
