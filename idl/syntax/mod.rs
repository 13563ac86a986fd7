//! From text to a tree with source positions. Nothing here knows what a name means.

mod cursor;
mod lexer;
mod parser;
pub mod tree;

pub use lexer::{bare_lines, plain_text};
pub use parser::parse;
