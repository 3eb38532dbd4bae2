//! Figure 4: two subspaces at a chosen angle under the inner-product kernel, beside Theorems 3.5 and 3.8.

mod measure;
mod plots;
mod remarks;

use measure::{Column, DIMENSIONS, Samples};
use remarks::{CLEAR_FAILURE, REQUIRED_PERCENT, REQUIRED_TRIALS};

use super::fig_2::required_angle;
use super::{Experiment, Finding, Lab, Reproduction, Results, Table};
use crate::Result;
use crate::plot::short;
use crate::theory::generate::Subspaces;
use crate::theory::rho::Rho;

pub static EXPERIMENT: Experiment = Experiment {
    id: "ding/fig-4",
    citation: "Figure 4",
    title: "Two subspaces under the inner-product kernel",
    expected: Reproduction::PartlyReproduced,
    run,
};

/// Each subspace's share of the points.
const WEIGHT: f64 = 0.5;

/// What the continuous problem predicts for one column.
struct Limit {
    /// Theorem 3.5's angle, in degrees.
    angle: f64,
    /// Theorem 3.8's non-zeros in a row, once the subspaces are preserved.
    nonzeros: f64,
}

impl Limit {
    fn of(&Column { dimension, eta, .. }: &Column) -> Result<Self> {
        let (rho, points) = (Rho::new(dimension as u64)?, Subspaces::as_in_paper(2, dimension, None).sizes[0]);
        let nonzeros = points as f64 * rho.cap_share(rho.inverse(eta / WEIGHT)?.alpha);
        Ok(Self { angle: required_angle(rho, eta, WEIGHT)?, nonzeros })
    }
}

fn run(lab: &Lab) -> Result<Results> {
    let (mapped, swept, total) = lab.setting.effort.choose((1, 3, 30), (10, REQUIRED_TRIALS, 100), (100, 400, 1000));
    let samples = Samples { mapped, swept, total };
    lab.setting.monitor.begin(EXPERIMENT.id, DIMENSIONS.len() * total);
    let mut columns = Vec::new();
    for dimension in DIMENSIONS {
        columns.extend(measure::columns(lab, &format!("{}/{dimension}", EXPERIMENT.id), dimension, samples)?);
    }
    let limits = columns.iter().map(Limit::of).collect::<Result<Vec<_>>>()?;

    let remarks = remarks::judge(&columns);
    let summary = summary(&remarks);
    let findings: Vec<_> = remarks.into_iter().map(|remark| remark.1).collect();
    Ok(Results {
        verdict: Reproduction::of_all(&findings),
        summary,
        rule: format!(
            r"A remark is reproduced if it holds in at least {REQUIRED_PERCENT}% of the trials, at every $d$ and $\eta$ that it covers. The growth with $d$ compares separate samples, so it is judged on their means. With fewer than {REQUIRED_TRIALS} trials a remark gets no verdict, unless it fails so often that the chance of that at {REQUIRED_PERCENT}% is below {CLEAR_FAILURE}. A sample's critical angle is the least whole number of degrees with no false connection; the checker proves that there is none at that angle, and that there is one a degree below."
        ),
        assumptions: vec![
            "$K$ keeps its diagonal of ones, as the text defines it, so dividing it by its largest entry changes nothing. \
             NNZ counts the diagonal."
                .into(),
            r"The caption lists four values of $\eta$ and the axes five. We take the five.".into(),
            r"Our copy of the text has lost the signs $\le$ and $\ge$. We read the remarks' bounds as including their ends.".into(),
            r"The paper gives no number of trials. Each of ours turns the same points to every angle, so that only the angle changes.".into(),
        ],
        findings,
        tables: vec![table(&columns, &limits)],
        figures: plots::figures(&columns, &limits),
    })
}

/// Each remark comes with a few words that name it.
fn summary(remarks: &[(&str, Finding)]) -> String {
    let named = |verdict| remarks.iter().filter(|remark| remark.1.verdict == verdict).map(|remark| remark.0).collect();
    let [held, missed, unjudged]: [Vec<&str>; 3] =
        [Reproduction::Reproduced, Reproduction::NotReproduced, Reproduction::TooFewTrials].map(named);
    let mut summary = match unjudged.len() {
        0 => format!("Of the text's {} remarks on this figure, {} hold.", remarks.len(), held.len()),
        count => format!("This run has too few trials to judge {count} of the text's {} remarks.", remarks.len()),
    };
    if !missed.is_empty() {
        summary += &format!(
            " If any positive entry between the subspaces is a false connection, these do not hold reliably: {}. The \
             errors involved may be too small to see in a plot, and no theorem rests on these remarks.",
            missed.join("; ")
        );
    }
    summary
}

fn table(columns: &[Column], limits: &[Limit]) -> Table {
    let row = |(column, limit): (&Column, &Limit)| {
        vec![
            column.dimension.to_string(),
            column.eta.to_string(),
            column.critical_angle().text(1),
            format!("{:.1}", limit.angle),
            column.preserved(30).to_string(),
            column.preserved(40).to_string(),
            short(column.spread(30, |found| found.fde).mean),
            column.spread(90, |found| found.nnz).text(1),
            format!("{:.1}", limit.nonzeros),
        ]
    };
    let header =
        ["d", "η", "critical angle", "Thm 3.5", "clean at 30°", "clean at 40°", "FDE at 30°", "NNZ at 90°", "Thm 3.8"];
    Table {
        caption: "Mean ± standard deviation over the trials, beside the continuous limit. Critical angles are rounded \
                  up to whole degrees. “Clean” counts the trials with no false connection."
            .into(),
        header: header.map(String::from).into(),
        rows: columns.iter().zip(limits).map(row).collect(),
    }
}
