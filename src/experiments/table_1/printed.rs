//! Table 1 as the paper prints it, and the rule by which a measured mean agrees with it.

use crate::experiments::scores::{Metric, Spread};

/// The trials behind each printed mean.
const TRIALS: f64 = 10.0;
/// Wide enough for 40 cells at once, each with a spread that is itself estimated from 10 trials.
pub(super) const STANDARD_ERRORS: f64 = 4.0;

/// For each q, the rows of K and of the three η. The digits are kept as text, as they give each number's precision.
pub(super) const MODELS: [(f64, [Row; 4]); 2] = [
    (
        0.4,
        [
            Row([(".72", ".00"), ("77", ".2"), ("104.5", ".2"), (".79", ".05"), (".53", ".07")]),
            Row([(".02", ".00"), ("4.5", ".6"), ("12.0", ".2"), ("1.0", ".00"), ("1.0", ".00")]),
            Row([(".04", ".01"), ("11", ".9"), ("18.5", ".4"), ("1.0", ".00"), ("1.0", ".00")]),
            Row([(".15", ".01"), ("35", "1"), ("34.1", ".6"), ("1.0", ".00"), ("1.0", ".00")]),
        ],
    ),
    (
        0.5,
        [
            Row([(".77", ".00"), ("80", ".2"), ("124.5", ".2"), (".33", ".02"), (".07", ".02")]),
            Row([(".03", ".00"), ("5.9", ".6"), ("12.0", ".3"), ("1.0", ".00"), ("1.0", ".00")]),
            Row([(".06", ".00"), ("14", ".8"), ("18.7", ".3"), ("1.0", ".00"), ("1.0", ".00")]),
            Row([(".17", ".00"), ("38", ".9"), ("35.9", ".7"), ("1.0", ".00"), ("1.0", ".00")]),
        ],
    ),
];

/// The mean and standard deviation of each metric.
#[derive(Clone, Copy)]
pub(super) struct Row([(&'static str, &'static str); 5]);

impl Row {
    pub fn cell(self, metric: Metric) -> String {
        let (mean, deviation) = self.0[metric as usize];
        format!("{mean} ± {deviation}")
    }

    pub fn mean(self, metric: Metric) -> f64 {
        value(self.0[metric as usize].0)
    }

    /// The greatest standard deviation that rounds to the printed one.
    pub fn greatest_deviation(self, metric: Metric) -> f64 {
        let deviation = self.0[metric as usize].1;
        value(deviation) + rounding(deviation)
    }

    pub fn agrees(self, metric: Metric, ours: Spread) -> bool {
        let standard_error = (self.greatest_deviation(metric) / TRIALS.sqrt()).hypot(ours.standard_error());
        (ours.mean - self.mean(metric)).abs() <= rounding(self.0[metric as usize].0) + STANDARD_ERRORS * standard_error
    }
}

fn value(text: &str) -> f64 {
    text.parse().expect("the table holds numbers")
}

/// Half a unit of the last printed digit.
fn rounding(text: &str) -> f64 {
    0.5 / 10f64.powi(text.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_agrees_within_the_rounding_and_four_standard_errors() {
        // 12.0 ± .2 allows 0.05 + 4·√(0.25²/10 + 0.6²/100) = 0.447.
        let agrees = |mean| MODELS[0].1[1].agrees(Metric::Nnz, Spread { mean, deviation: 0.6, trials: 100 });
        assert!(agrees(12.44) && agrees(11.56));
        assert!(!agrees(12.45) && !agrees(11.55) && !agrees(f64::NAN));
    }
}
