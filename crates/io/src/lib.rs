//! What the three binaries share: a reader of whole numbers, its errors, and `main`.
//!
//! This crate serves those binaries and is not a stable interface; `judge-core` is.

mod program;
mod reader;
mod scan;
mod source;

pub use program::{join, Program};
pub use reader::{Error, Reader};
