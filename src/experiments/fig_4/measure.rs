//! The trials of Figure 4.
//!
//! Turning the second subspace to the angle θ changes neither cluster's block of K, and multiplies the entries between
//! them by cos θ. Lowering K where the optimum is zero leaves the optimum as it is. So a sample is preserved at every
//! angle from some *critical angle* on, and has one projection at all of them.

use crate::checker::float::Certified;
use crate::experiments::Lab;
use crate::experiments::lab::alphas;
use crate::experiments::scores::{Rate, Spread};
use crate::kernels::{KernelChoice, KernelName};
use crate::spectral::scores::{CONNECTION_THRESHOLD, Connections, connections};
use crate::theory::generate::Subspaces;
use crate::{Affinity, Diagonal, Error, Result};

pub(super) const DIMENSIONS: [usize; 3] = [2, 5, 10];
pub(super) const ETAS: [f64; 5] = [0.05, 0.01, 0.005, 0.001, 0.0005];
/// The angles of the figure's rows, in degrees.
pub(super) const ANGLES: [u32; 10] = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90];
/// The angles at which every trial is scored: the ends of the range in the text's last remark.
pub(super) const REMARKED_ANGLES: [u32; 2] = [30, 90];

/// The one η at which a remark holds in most samples but not in all, so that its rate needs many trials.
const DELICATE_ETA: f64 = 0.001;

/// How many samples are drawn in each dimension.
#[derive(Clone, Copy)]
pub(super) struct Samples {
    /// The first of them, which are scored at every angle.
    pub mapped: usize,
    /// The first of them, which are projected at every η.
    pub swept: usize,
    /// All are projected at [`DELICATE_ETA`].
    pub total: usize,
}

/// What is measured of one projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cell {
    pub connections: Connections,
    /// The mean and the least number of other points of its own subspace to which a point is joined.
    pub mean_neighbours: f64,
    pub least_neighbours: usize,
}

/// One sample at one η.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trial {
    pub eta: f64,
    /// The least whole number of degrees at which the projection has no false connections.
    pub critical_angle: u32,
    pub cells: Vec<(u32, Cell)>,
}

/// Every trial at one dimension and one η.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Column {
    pub dimension: usize,
    pub eta: f64,
    pub trials: Vec<Trial>,
}

impl Column {
    pub fn preserved(&self, angle: u32) -> Rate {
        Rate::of(self.trials.iter().map(|trial| trial.critical_angle <= angle))
    }

    pub fn critical_angle(&self) -> Spread {
        Spread::of(self.trials.iter().map(|trial| f64::from(trial.critical_angle)))
    }

    /// The trials that were scored at every angle.
    pub fn mapped(&self) -> Self {
        let trials = self.trials.iter().filter(|trial| trial.cells.len() == ANGLES.len()).cloned().collect();
        Self { trials, ..*self }
    }

    /// From the trials that were scored at this angle.
    pub fn cells(&self, angle: u32) -> impl Iterator<Item = Cell> {
        self.trials.iter().flat_map(|trial| &trial.cells).filter(move |cell| cell.0 == angle).map(|cell| cell.1)
    }

    pub fn spread(&self, angle: u32, value: fn(Connections) -> f64) -> Spread {
        Spread::of(self.cells(angle).map(|cell| value(cell.connections)))
    }
}

/// One dimension's column for each η.
pub(super) fn columns(lab: &Lab, part: &str, dimension: usize, samples: Samples) -> Result<Vec<Column>> {
    let by_sample = lab.trials(part, samples.total, |index, seed| {
        let etas: &[f64] = if index < samples.swept { &ETAS } else { &[DELICATE_ETA] };
        Points { lab, dimension, seed }.trials(etas, if index < samples.mapped { &ANGLES } else { &REMARKED_ANGLES })
    })?;
    let trials = |eta| by_sample.iter().flatten().filter(|trial| trial.eta == eta).cloned().collect();
    Ok(ETAS.map(|eta| Column { dimension, eta, trials: trials(eta) }).into())
}

/// One sample, whose second subspace can be turned.
struct Points<'a> {
    lab: &'a Lab<'a>,
    dimension: usize,
    seed: u64,
}

impl Points<'_> {
    fn at(&self, angle: u32) -> Result<(Affinity<'static>, Vec<usize>)> {
        let sample = Subspaces::as_in_paper(2, self.dimension, Some(angle.into())).sample(self.seed)?;
        let kernel = KernelChoice::from(KernelName::AbsInner).prepare(sample.values, sample.columns)?;
        Ok((Affinity::kernel(kernel, Diagonal::Keep)?, sample.labels))
    }

    fn trials(&self, etas: &[f64], angles: &[u32]) -> Result<Vec<Trial>> {
        let ((apart, labels), (touching, _)) = (self.at(90)?, self.at(0)?);
        let half = labels.len() / 2;
        let across: Vec<f64> = (0..half * half).map(|at| touching.entry(at / half, half + at % half)).collect();
        let trial = |&eta: &f64| {
            let preserved = self.lab.project(&apart, eta)?;
            let critical_angle = propose_critical_angle(&preserved, &across);
            self.confirm(critical_angle, eta, &preserved)?;
            let wide = Cell::of(&preserved, &labels)?;
            let cell = |&angle: &u32| match angle >= critical_angle {
                true => Ok((angle, wide)),
                false => Ok((angle, Cell::of(&self.lab.project(&self.at(angle)?.0, eta)?, &labels)?)),
            };
            Ok(Trial { eta, critical_angle, cells: angles.iter().map(cell).collect::<Result<_>>()? })
        };
        etas.iter().map(trial).collect()
    }

    fn is_preserved(&self, angle: u32, eta: f64) -> Result<bool> {
        let (affinity, labels) = self.at(angle)?;
        self.lab.preserves(&affinity, eta, &self.lab.project(&affinity, eta)?, &labels)
    }

    /// Proves that the projection at 90° serves this angle too, and that there is a false connection a degree below.
    fn confirm(&self, angle: u32, eta: f64, preserved: &Certified) -> Result<()> {
        let (affinity, labels) = self.at(angle)?;
        let is_enough = self.lab.preserves(&affinity, eta, preserved, &labels)?;
        if is_enough && (angle == 0 || !self.is_preserved(angle - 1, eta)?) {
            return Ok(());
        }
        Err(Error::Unfinished(format!("a critical angle of {angle} degrees at eta {eta} could not be confirmed")))
    }
}

/// By Theorem 2.2, its cosine is the least (α_i + α_j)/K_ij over the pairs `across` the subspaces at the angle 0.
fn propose_critical_angle(preserved: &Certified, across: &[f64]) -> u32 {
    let alphas = alphas(preserved);
    let (first, second) = alphas.split_at(alphas.len() / 2);
    let rows = first.iter().zip(across.chunks(second.len()));
    let cosines = rows.flat_map(|(alpha, row)| second.iter().zip(row).map(move |(other, k)| (alpha + other) / k));
    cosines.fold(1.0, f64::min).max(0.0).acos().to_degrees().ceil() as u32
}

impl Cell {
    fn of(projection: &Certified, labels: &[usize]) -> Result<Self> {
        let mut neighbours = vec![0; labels.len()];
        for (i, j, &entry) in projection.matrix().entries() {
            neighbours[i] += usize::from(i != j && labels[i] == labels[j] && entry > CONNECTION_THRESHOLD);
        }
        Ok(Self {
            connections: connections(&projection.matrix().into(), labels)?,
            mean_neighbours: neighbours.iter().sum::<usize>() as f64 / labels.len() as f64,
            least_neighbours: neighbours.into_iter().min().unwrap_or(0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiments::Setting;
    use crate::proposers::SOLVERS;

    #[test]
    fn the_critical_angle_gives_what_solving_at_every_angle_gives() {
        let lab = Lab { setting: &Setting::default(), solvers: SOLVERS };
        for (dimension, seed) in [(2, 0), (2, 1), (3, 2), (5, 3)] {
            let points = Points { lab: &lab, dimension, seed };
            for (trial, eta) in points.trials(&ETAS, &ANGLES).unwrap().into_iter().zip(ETAS) {
                for (angle, cell) in trial.cells {
                    let (affinity, labels) = points.at(angle).unwrap();
                    assert_eq!(cell, Cell::of(&lab.project(&affinity, eta).unwrap(), &labels).unwrap());
                    assert_eq!(points.is_preserved(angle, eta), Ok(angle >= trial.critical_angle));
                }
                let preserved = lab.project(&points.at(90).unwrap().0, eta).unwrap();
                assert!(points.confirm(trial.critical_angle - 1, eta, &preserved).is_err());
                assert!(points.confirm(trial.critical_angle + 1, eta, &preserved).is_err());
            }
        }
    }
}
