//! Figure 2: the function ρ_d, and the angle that Theorem 3.5 asks for. Nothing here is sampled.

use super::scores::{decimal, listed, point};
use super::{Experiment, Figure, Finding, Lab, Reproduction, Results, Table};
use crate::plot::{Axis, Plot, Series, Style, short};
use crate::theory::rho::Rho;
use crate::{Error, Result};

pub static EXPERIMENT: Experiment = Experiment {
    id: "ding/fig-2",
    citation: "Figure 2",
    title: "The cap height, and the angle that preserves two subspaces",
    expected: Reproduction::Reproduced,
    run,
};

const DIMENSIONS: [u64; 3] = [10, 100, 1000];
const ETAS: [f64; 3] = [0.0001, 0.001, 0.01];
/// α and π₁ each take this many steps up to 1/2.
const STEPS: usize = 100;
/// The most by which ln ρ may differ from the quadrature of its definition.
const QUADRATURE_TOLERANCE: f64 = 1e-8;

/// Theorem 3.5's angle in degrees, for two subspaces of one dimension. Above 90, no angle is enough.
pub(super) fn required_angle(rho: Rho, eta: f64, weight: f64) -> Result<f64> {
    let cosine = rho.inverse(eta / weight)?.alpha + rho.inverse(eta / (1.0 - weight))?.alpha;
    Ok(cosine.max(-1.0).acos().to_degrees())
}

/// For each dimension, a function's points from left to right.
struct Curves(Vec<Vec<[f64; 2]>>);

impl Curves {
    fn new(steps: impl Iterator<Item = usize> + Clone, value: impl Fn(Rho, f64) -> Result<f64>) -> Result<Self> {
        let curve = |&dimension: &u64| {
            let (rho, places) = (Rho::new(dimension)?, steps.clone().map(|step| step as f64 / (2 * STEPS) as f64));
            places.map(|x| Ok([x, value(rho, x)?])).collect()
        };
        DIMENSIONS.iter().map(curve).collect::<Result<_>>().map(Self)
    }

    fn each_falls(&self) -> bool {
        self.0.iter().all(|curve| curve.is_sorted_by(|left, right| left[1] > right[1]))
    }

    /// Whether each curve stands in this order to that of the next dimension, at every point.
    fn are_ordered(&self, order: fn(&f64, &f64) -> bool) -> bool {
        self.0.is_sorted_by(|this, next| this.iter().zip(next).all(|(a, b)| order(&a[1], &b[1])))
    }

    fn series(&self, shown: impl Fn(&[[f64; 2]]) -> Vec<[f64; 2]>) -> Vec<Series> {
        let series = |(curve, d): (&Vec<_>, u64)| Series::new(format!("d = {d}"), Style::Line, shown(curve));
        self.0.iter().zip(DIMENSIONS).map(series).collect()
    }
}

fn run(_: &Lab) -> Result<Results> {
    let log_heights = Curves::new(0..STEPS, |rho, alpha| Ok(rho.at(alpha)?.log_rho))?;
    let errors = Curves::new(0..STEPS, |rho, alpha| Ok(rho.at(alpha)?.log_rho - rho.log_by_quadrature(alpha)))?;
    if !errors.0.iter().flatten().all(|error| error[1].abs() <= QUADRATURE_TOLERANCE) {
        return Err(Error::Unfinished("our series for rho differs from the quadrature of its definition".into()));
    }
    // From a weight of 0.01, at which η/π₁ is still at most 1.
    let angles = |&eta: &f64| Curves::new(2..=STEPS, |rho, weight| required_angle(rho, eta, weight));
    let angles = ETAS.iter().map(angles).collect::<Result<Vec<_>>>()?;

    let at_end = |end: usize| listed(angles[1].0.iter().map(|curve| curve[end][1]));
    let findings = vec![
        Finding {
            statement: r"Figure 2a: $\rho_d(\alpha)$ falls as $\alpha$ grows, and as $d$ grows.".into(),
            verdict: Reproduction::of(log_heights.each_falls() && log_heights.are_ordered(f64::gt)),
            measured: format!(
                r"For $d$ = 10, 100 and 1000 it starts from {}, and is compared at {STEPS} values of $\alpha$ below 1/2.",
                listed(log_heights.0.iter().map(|curve| curve[0][1].exp()))
            ),
        },
        Finding {
            statement: "Figure 2b: the angle needed grows as two subspaces become less balanced, and as $d$ grows."
                .into(),
            verdict: Reproduction::of(angles.iter().all(|curves| curves.each_falls() && curves.are_ordered(f64::lt))),
            measured: format!(
                r"At $\eta = {}$ it is {} degrees at balance, and {} degrees at $\pi_1 = 0.01$. Above 90 means that no angle is enough.",
                ETAS[1],
                at_end(STEPS - 2),
                at_end(0)
            ),
        },
    ];
    Ok(Results {
        verdict: Reproduction::of_all(&findings),
        summary: "Both panels are recomputed from their definitions, and compared with what the text says of them."
            .into(),
        rule: format!(
            r"Each trend is strict at every step of 0.005 in $\alpha$ or $\pi_1$, in each dimension and at each $\eta$. Every plotted $\rho_d$ must first match a quadrature of its definition to a relative {QUADRATURE_TOLERANCE:e}."
        ),
        assumptions: vec![format!(r"The text states no $\eta$ for Figure 2b, so we draw it for {}.", listed(ETAS))],
        findings,
        tables: vec![table(&angles)],
        figures: vec![height_figure(&log_heights), angle_figure(&angles)],
    })
}

fn table(angles: &[Curves]) -> Table {
    let places = [STEPS - 2, STEPS / 2 - 2, STEPS / 5 - 2, 0];
    let mut rows = Vec::new();
    for (curves, eta) in angles.iter().zip(ETAS) {
        for (curve, d) in curves.0.iter().zip(DIMENSIONS) {
            let angle = |at: usize| if curve[at][1] <= 90.0 { format!("{:.1}", curve[at][1]) } else { "none".into() };
            rows.push([decimal(eta), d.to_string()].into_iter().chain(places.map(angle)).collect());
        }
    }
    let weights = places.map(|at| format!("π₁ = {}", short(angles[0].0[0][at][0])));
    Table {
        caption: "Theorem 3.5's least angle, in degrees. “None” means that not even 90° is enough.".into(),
        header: ["η".into(), "d".into()].into_iter().chain(weights).collect(),
        rows,
    }
}

fn height_figure(log_heights: &Curves) -> Figure {
    const LEAST_SHOWN: f64 = 1e-12;
    let series = log_heights.series(|curve| {
        let heights = curve.iter().map(|&[alpha, log]| point(alpha, log.exp()));
        heights.map(|[alpha, height]| [alpha, if height < LEAST_SHOWN { 0.0 } else { height }]).collect()
    });
    let x = Axis::linear("α").within(0.0, 0.5);
    let (linear, log) = (Axis::linear("cap height ρ"), Axis::log("cap height ρ").within(LEAST_SHOWN, 1.0));
    Figure {
        caption: r"Figure 2a: $\rho_d(\alpha)$, the mean of $[|z_d| - 2\alpha]_+$ over the unit sphere.".into(),
        plots: vec![
            Plot::lines("Average cap height", x.clone(), linear, series.clone()),
            Plot::lines("The same, on a logarithmic axis", x, log, series),
        ],
    }
}

fn angle_figure(angles: &[Curves]) -> Figure {
    let both_halves = |curve: &[[f64; 2]]| {
        let mirrored = curve.iter().rev().skip(1).map(|&[weight, angle]| [1.0 - weight, angle]);
        curve.iter().copied().chain(mirrored).filter(|at| at[1] <= 90.0).map(|[x, y]| point(x, y)).collect()
    };
    let plot = |(curves, eta): (&Curves, f64)| {
        let x = Axis::linear("weight of the first subspace, π₁").within(0.0, 1.0);
        let y = Axis::linear("least angle, degrees").within(30.0, 90.0);
        Plot::lines(format!("Angle needed at η = {eta}"), x, y, curves.series(both_halves))
    };
    Figure {
        caption: r"Figure 2b: the angle whose cosine is $\rho_d^{-1}(\eta/\pi_1) + \rho_d^{-1}(\eta/(1 - \pi_1))$. A curve ends where not even 90° is enough.".into(),
        plots: angles.iter().zip(ETAS).map(plot).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_required_angle_matches_the_closed_form_in_three_dimensions() {
        // ρ₃(α) = (1 − 2α)²/2, so η/π = 1/8 gives α = 1/4 and a cosine of 1/2.
        let angle = required_angle(Rho::new(3).unwrap(), 1.0 / 16.0, 0.5).unwrap();
        assert!((angle - 60.0).abs() < 1e-9);
    }

    #[test]
    fn a_flat_step_or_a_crossing_breaks_a_trend() {
        let curves = Curves(vec![vec![[0.0, 3.0], [1.0, 1.0]], vec![[0.0, 2.0], [1.0, 2.0]]]);
        assert!(!curves.each_falls() && !curves.are_ordered(f64::gt) && !curves.are_ordered(f64::lt));
    }
}
