//! The files that people bring and take away: .npy, .npz, .mtx, .mat and delimited text.
//!
//! A file is read by what it holds and written by its extension. Every error names the file.

mod binary;
mod labels;
mod limits;
mod matrix;
mod npy;
mod number;
mod read;
mod text;
mod write;

pub use labels::LabelList;
pub use matrix::{Dense, Matrix};
pub use read::{Loaded, Names, ReadOptions, read_exact, read_labels, read_matrix, read_points};
pub use write::{Output, check_writable, write_json, write_text, write_whole};
