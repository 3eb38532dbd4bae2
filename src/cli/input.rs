//! The arguments that say where K comes from.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Console;
use crate::checker::exact::{Problem, text};
use crate::formats::{self, LabelList, Loaded, Names, ReadOptions};
use crate::kernels::{KernelChoice, KernelName};
use crate::solve::exact;
use crate::{Affinity, Diagonal, Error, Eta, Rational, Result};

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
    /// K with its entries checked. The diagonal is kept unless `--diagonal` says otherwise.
    pub fn affinity(&self, console: &Console) -> Result<Affinity<'static>> {
        self.affinity_or(Diagonal::Keep, console)
    }

    /// As [`Self::affinity`], with another default for the diagonal.
    pub fn affinity_or(&self, default: Diagonal, console: &Console) -> Result<Affinity<'static>> {
        let (path, diagonal) = (&self.input, self.diagonal.unwrap_or(default));
        let affinity = match self.kernel {
            None => {
                let matrix = noted(formats::read_matrix(path, self.options())?, path, console);
                Affinity::new(matrix.into_source(), diagonal)
            }
            Some(name) => {
                let points = noted(formats::read_points(path, self.options())?, path, console);
                let choice = KernelChoice { name, bandwidth: self.bandwidth, gamma: self.gamma };
                let kernel = choice.prepare(points.values, points.columns).map_err(|error| error.in_file(path))?;
                Affinity::kernel(kernel, diagonal)
            }
        };
        let checked = affinity.and_then(|affinity| affinity.check_entries().map(|()| affinity));
        checked.map_err(|error| Error::from(error).in_file(path))
    }

    /// The problem in rationals. A matrix may have `max_rows` rows. A kernel's entries are the floats that define it.
    pub fn exact_problem(&self, eta: Rational, max_rows: usize, console: &Console) -> Result<Problem> {
        let path = &self.input;
        if self.kernel.is_some() {
            return exact::problem_of(&self.affinity(console)?, eta).map_err(|error| error.in_file(path));
        }
        let k = noted(formats::read_exact(path, self.options(), max_rows)?, path, console).values;
        Ok(Problem::new(k, eta, self.diagonal.unwrap_or_default())?)
    }

    fn options(&self) -> ReadOptions<'_> {
        ReadOptions { var: self.var.as_deref(), names: self.names }
    }
}

/// The labels of `n` points. From an archive it takes the one vector of that length, unless `var` names another.
pub fn read_labels(path: &Path, var: Option<&str>, n: usize, console: &Console) -> Result<LabelList> {
    Ok(noted(formats::read_labels(path, ReadOptions { var, names: None }, n)?, path, console))
}

/// Passes on the remarks about how a file was read.
pub fn noted<T>(loaded: Loaded<T>, path: &Path, console: &Console) -> T {
    loaded.notes.iter().for_each(|note| console.note(format_args!("{}: {note}", path.display())));
    loaded.value
}

/// The float nearest to a decimal or to `p/q`.
pub fn parse_eta(written: &str) -> Result<Eta> {
    let nearest = written.trim().parse().or_else(|_| text::parse(written).map(|eta| eta.to_f64().value()));
    Ok(Eta::new(nearest.map_err(|cause| Error::Input(format!("eta: {cause}")))?)?)
}

/// Fails unless each output can be written, and is neither an input nor another output.
pub fn check_outputs(inputs: &[&Path], outputs: &[Option<&Path>]) -> Result<()> {
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
    let mut taken: Vec<PathBuf> = inputs.iter().map(|path| place(path)).collect();
    for path in outputs.iter().flatten() {
        formats::check_writable(path)?;
        if taken.contains(&place(path)) {
            return Err(Error::input("the input and each output must be different files").in_file(path));
        }
        taken.push(place(path));
    }
    Ok(())
}
