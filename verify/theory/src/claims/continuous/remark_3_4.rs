//! Remark 3.4: ρ_d(α) decreases in α and in d.

use super::def_3_3::Cap;
use super::odd_series::OddCap;
use crate::claim::{About, Claim, Judged, Outcome};
use crate::matrix::ratio;
use crate::rho::Rho;
use crate::rho::odd::OddRho;
use crate::solvers::Oracle;

const MUTANTS: &[(Mutant, &str)] = &[
    (Mutant::StrictEverywhere, r"The decrease is strict for $\alpha \ge 1/2$ too"),
    (Mutant::ByATenth, r"The next dimension lowers $\rho$ by a tenth or more"),
];

pub static AS_PRINTED: Claim<Cap, Mutant> = Claim {
    about: About {
        id: "ding/remark-3.4",
        citation: "Remark 3.4",
        title: "ρ decreases in α and in the dimension",
        hypothesis: r"$\alpha < 1/2$ and $1 \le d \le 10000$.",
        conclusion: r"$\rho_d(\alpha)$ is above both $\rho_d(\alpha + 1/1000)$ and $\rho_{d+1}(\alpha)$.",
        note: r"Logarithms are compared, so the tail is covered. From $\alpha = 1/2$ on, $\rho$ is 0.",
        coq: Some("remark_3_4"),
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate: |draw| {
        let most = draw.pick(&[4, 100, 10_000]);
        Cap { dimension: draw.integer(1..=most) as u64, alpha: draw.real(-0.1..=0.55) }
    },
    judge: judge_floats,
    mutants: MUTANTS,
};

pub static ODD: Claim<OddCap, Mutant> = Claim {
    about: About {
        id: "ding/remark-3.4/odd",
        citation: "Remark 3.4",
        title: "In odd dimensions the decrease can be checked exactly",
        hypothesis: r"$\alpha < 1/2$, and $d$ is odd.",
        conclusion: r"$\rho_d(\alpha)$ is above both $\rho_d(\alpha + 1/1000)$ and $\rho_{d+2}(\alpha)$.",
        coq: Some("remark_3_4"),
        ..About::EXACT
    },
    landmarks: Vec::new,
    generate: |draw| OddCap::draw(draw, -8..=40),
    judge: |OddCap { dimension: rho, alpha }, mutant, _| {
        let factor = if mutant == Some(Mutant::ByATenth) { ratio(10, 9) } else { ratio(1, 1) };
        let higher = OddRho::of_order(rho.dimension() / 2 + 1).at(alpha) * factor;
        Ok(decreases(*alpha < ratio(1, 2), mutant, rho.at(alpha), [rho.at(&(alpha + ratio(1, 1000))), higher]))
    },
    mutants: MUTANTS,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mutant {
    StrictEverywhere,
    ByATenth,
}

fn judge_floats(&Cap { dimension, alpha }: &Cap, mutant: Option<Mutant>, _: &Oracle) -> Judged {
    let log = |dimension, alpha| Rho::new(dimension)?.at(alpha).map(|point| point.log_rho);
    let offset = if mutant == Some(Mutant::ByATenth) { 0.9f64.ln() } else { 0.0 };
    let next = [log(dimension, alpha + 0.001)?, log(dimension + 1, alpha)? - offset];
    Ok(decreases(alpha < 0.5, mutant, log(dimension, alpha)?, next))
}

fn decreases<T: PartialOrd>(is_below_half: bool, mutant: Option<Mutant>, value: T, next: [T; 2]) -> Outcome {
    if !is_below_half && mutant != Some(Mutant::StrictEverywhere) {
        return Outcome::Vacuous;
    }
    let falls_in =
        |at: usize, name: &str| Outcome::held_if(next[at] < value, || format!("ρ does not fall as {name} rises"));
    falls_in(0, "α").and(|| falls_in(1, "d"))
}
