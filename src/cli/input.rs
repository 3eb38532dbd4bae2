//! The arguments that say where K comes from.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Console;
use crate::Diagonal;
use crate::formats::{Names, ReadOptions};
use crate::jobs::{Input, Labels, Table};
use crate::kernels::{KernelChoice, KernelName};

#[derive(Clone, Debug, clap::Args)]
pub struct InputArgs {
    /// A square matrix K, or with --kernel one point a row: .npy, .npz, .mtx, .mat or delimited text
    pub input: PathBuf,
    /// Which array to read from an .npz or .mat file that holds several
    #[arg(long, value_name = "NAME")]
    pub var: Option<String>,
    /// Which parts of a text table are names [default: they are recognised]
    #[arg(long)]
    pub names: Option<Names>,
    /// Read points, and build K with this kernel
    #[arg(long)]
    pub kernel: Option<KernelName>,
    /// h for the rbf kernel [default: about the median squared distance]
    #[arg(long, value_name = "H", requires = "kernel", allow_negative_numbers = true)]
    pub bandwidth: Option<f64>,
    /// The ridge of the lsr kernel [default: 10]
    #[arg(long, value_name = "G", requires = "kernel", allow_negative_numbers = true)]
    pub gamma: Option<f64>,
    /// Keep K's diagonal, zero it, or forbid A's [default: keep, except in cluster]
    #[arg(long, value_parser = diagonal_parser())]
    pub diagonal: Option<Diagonal>,
}

fn diagonal_parser() -> impl TypedValueParser<Value = Diagonal> {
    let named = |name: String| Diagonal::ALL.into_iter().find(|mode| mode.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Diagonal::ALL.map(Diagonal::name)).map(named)
}

impl InputArgs {
    /// K, still unread.
    pub fn input<'a>(&'a self, console: &'a Console) -> Input<'a> {
        let options = ReadOptions { var: self.var.as_deref(), names: self.names };
        Input {
            table: Table::File(console.file(&self.input, options)),
            exact_entries: None,
            kernel: self.kernel.map(|name| KernelChoice { name, bandwidth: self.bandwidth, gamma: self.gamma }),
            diagonal: self.diagonal,
        }
    }
}

/// A file of labels, still unread. `var` picks an array of an archive.
pub fn labels<'a>(path: &'a Path, var: Option<&'a str>, console: &'a Console) -> Labels<'a> {
    Labels::File(console.file(path, ReadOptions { var, names: None }))
}
