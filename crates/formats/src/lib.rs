//! The files that people bring and take away: .npy, .npz, .mtx, .mat and delimited text.
//!
//! A file is read by what it holds and written by its extension. Every error names the file.
#![allow(missing_docs)]

mod binary;
mod input;
mod labels;
mod limits;
mod market;
mod matlab;
mod npy;
mod npz;
mod number;
mod read;
mod request;
mod sparse;
#[cfg(test)]
mod tests;
mod text;
mod write;

use dsverify_base::{Error, Result, RowSum, memory};
use dsverify_checker::{self as checker, Dense, Matrix, Monitor, Rational, Sparse};

pub use labels::LabelList;
pub use read::{Loaded, check_square, read_candidate, read_exact, read_labels, read_matrix, read_points};
pub use request::{Names, ReadOptions};
pub use write::{Batch, INTERRUPTS, Interrupts, Output, ResultFolder, check_outputs, json_line};
