//! Trials on the weighted stochastic block model, which Table 1 and Figures 1 and 3 share.

use super::Lab;
use super::scores::Scored;
use crate::Matrix;
use crate::theory::generate::Wsbm;
use crate::{Affinity, Diagonal, Result};

/// The values of η in Table 1.
pub(super) const ETAS: [f64; 3] = [0.002, 0.004, 0.01];

pub(super) const SAMPLING: &str = "Each pair of points is drawn once and mirrored, and $K$ has a zero diagonal, which \
    gives the non-zeros that Table 1 prints for $K$. The diagonal of $A$ is free. Weights have standard deviation 0.1.";

/// Whether K is projected as it was sampled, or is first divided by its largest entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    AsDescribed,
    Rescaled,
}

/// The scores of K, and then of its projections: reading by reading, at each η.
pub(super) fn measure(
    lab: &Lab,
    part: &str,
    model: &Wsbm,
    readings: &[Reading],
    etas: &[f64],
    trials: usize,
) -> Result<Vec<Scored>> {
    let trial = |_, seed| {
        let sample = model.sample(seed)?;
        let largest = sample.values.iter().copied().fold(0.0, f64::max);
        let mut scores = vec![lab.score(Matrix::square(&sample.values), &sample.labels, seed)?];
        for &reading in readings {
            let divisor = if reading == Reading::Rescaled { largest } else { 1.0 };
            let values: Vec<f64> = sample.values.iter().map(|value| value / divisor).collect();
            let affinity = Affinity::dense(values, Diagonal::Keep)?;
            for &eta in etas {
                scores.push(lab.score(lab.project(&affinity, eta)?.matrix(), &sample.labels, seed)?);
            }
        }
        Ok(scores)
    };
    Ok(Scored::by_matrix(&lab.trials(part, trials, trial)?))
}
