//! Remarks 3.6 and 3.7: how the threshold of Theorem 3.5 moves with η, the weights and the dimensions.
//!
//! In odd dimensions ρ_d is rational, so bisection encloses its inverse.

use dsverify_checker::Rational;
use dsverify_checker::exact::text;
use serde::{Deserialize, Serialize};

use crate::claim::{About, Claim, Draw, Instance, Judged, Outcome, Undecided, Verdict, require};
use crate::matrix::{ratio, sum};
use crate::rho::odd::OddRho;
use crate::solvers::Oracle;

const SMALL_ETA: &str =
    r"Every small enough $\eta$ has $\cos\theta \le \alpha_p + \alpha_q$, so $A$ is subspace preserving.";
const SMALL_ETA_MUTANTS: &[(Claimed, &str)] = &[
    (Claimed::FixedEta, r"$\eta = 1/100$ is always small enough"),
    (Claimed::EasierSubspace, r"An $\eta$ that is small enough for one subspace is so for both"),
];

pub static SMALL_ETA_AS_PRINTED: Claim<Arrangement, Claimed> = Claim {
    about: About {
        id: "ding/remark-3.6",
        citation: "Remark 3.6",
        title: "Any arrangement of subspaces is preserved once η is small enough",
        hypothesis: r"Two subspaces, neither inside the other, have smallest principal angle $\theta \ge 0$.",
        conclusion: SMALL_ETA,
        note: r"A missing hypothesis. If the subspaces share a line, as footnote 11 allows, then $\cos\theta = 1$, while each $\alpha_l$ only tends to 1/2. By Theorem 3.2 some false connections then remain at every $\eta$. The remark holds for all subspaces at a positive angle.",
        expected: Verdict::Refuted,
        amended_by: Some("ding/remark-3.6-amended"),
        ..About::ENCLOSURE
    },
    landmarks: || {
        vec![Arrangement { dimensions: [1, 1].map(OddRho::of_order), weight: ratio(1, 2), cosine: Rational::ONE }]
    },
    generate: Arrangement::draw,
    judge: |arrangement, mutant, _| judge_small_eta(arrangement, mutant),
    mutants: SMALL_ETA_MUTANTS,
};

pub static SMALL_ETA_AMENDED: Claim<Arrangement, Claimed> = Claim {
    about: About {
        id: "ding/remark-3.6-amended",
        citation: "Remark 3.6, amended",
        title: "Subspaces that share no line are preserved once η is small enough",
        hypothesis: r"Two subspaces have smallest principal angle $\theta > 0$.",
        conclusion: SMALL_ETA,
        note: r"The test takes half of $\min_l \pi_l \rho_{d_l}(\cos\theta/2)$ for $\eta$, and encloses both duals there.",
        ..About::ENCLOSURE
    },
    landmarks: Vec::new,
    generate: Arrangement::draw,
    judge: |arrangement, mutant, _| {
        if arrangement.cosine.is_one() { Ok(Outcome::Vacuous) } else { judge_small_eta(arrangement, mutant) }
    },
    mutants: SMALL_ETA_MUTANTS,
};

pub static MONOTONE: Claim<Comparison, Dropped> = Claim {
    about: About {
        id: "ding/remark-3.6/monotone",
        citation: "Remark 3.6",
        title: "A subspace's dual is larger if its dimension is lower or its weight higher",
        hypothesis: r"$d \le d'$ and $\pi \ge \pi'$, and one of the two is strict.",
        conclusion: r"$\rho_d^{-1}(\eta/\pi) > \rho_{d'}^{-1}(\eta/\pi')$.",
        ..About::ENCLOSURE
    },
    landmarks: Vec::new,
    generate: Comparison::draw,
    judge: judge_monotone,
    mutants: &[
        (Dropped::Dimensions, "The dimensions may be in any order"),
        (Dropped::Weights, "The weights may be in any order"),
    ],
};

pub static IMBALANCE: Claim<Comparison, Dropped> = Claim {
    about: About {
        id: "ding/remark-3.7",
        citation: "Remark 3.7",
        title: "Two subspaces of equal dimension need a wider angle when their weights are less balanced",
        hypothesis: r"Both subspaces have dimension $d$, and $\pi'$ is further from 1/2 than $\pi$ is.",
        conclusion: r"$\rho_d^{-1}(\eta/\pi) + \rho_d^{-1}(\eta/(1 - \pi))$ is larger than the same sum at $\pi'$.",
        note: "Equal dimensions are the setting of Figure 2b, to which the remark refers. It does not extend to unequal \
               ones, as the first mutant shows.",
        ..About::ENCLOSURE
    },
    landmarks: Vec::new,
    generate: Comparison::draw,
    judge: judge_imbalance,
    mutants: &[
        (Dropped::Dimensions, "The dimensions may differ"),
        (Dropped::Weights, r"It is enough that $\pi' < \pi$"),
    ],
};

#[derive(Clone, Copy, PartialEq)]
pub enum Claimed {
    FixedEta,
    EasierSubspace,
}

/// The condition that a mutant drops or weakens.
#[derive(Clone, Copy, PartialEq)]
pub enum Dropped {
    Dimensions,
    Weights,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arrangement {
    dimensions: [OddRho; 2],
    /// π of the first subspace.
    #[serde(with = "text")]
    weight: Rational,
    /// Of the smallest principal angle. All other principal angles are right angles.
    #[serde(with = "text")]
    cosine: Rational,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    dimensions: [OddRho; 2],
    #[serde(with = "text")]
    weight: Rational,
    #[serde(with = "text")]
    other_weight: Rational,
    #[serde(with = "text")]
    eta: Rational,
}

impl Arrangement {
    fn draw(draw: &mut Draw) -> Self {
        let dimensions = [(); 2].map(|()| OddRho::of_order(draw.size(0..=5)));
        Self { dimensions, weight: draw.fraction(1..=19, 20), cosine: draw.fraction(0..=20, 20) }
    }
}

impl Comparison {
    fn draw(draw: &mut Draw) -> Self {
        let first = draw.size(0..=5);
        let dimensions = [first, if draw.one_in(2) { draw.size(0..=5) } else { first }].map(OddRho::of_order);
        let (weight, other_weight, denominator) =
            (draw.fraction(1..=24, 25), draw.fraction(1..=24, 25), draw.pick(&[20, 1000]));
        Self { dimensions, weight, other_weight, eta: draw.fraction(1..=10, denominator) }
    }
}

impl Instance for Arrangement {
    fn validate(&self) -> Result<(), String> {
        validate_weight(&self.weight)?;
        require((Rational::ZERO..=Rational::ONE).contains(&self.cosine), "the cosine must lie between 0 and 1")
    }
}

impl Instance for Comparison {
    fn validate(&self) -> Result<(), String> {
        validate_weight(&self.weight)?;
        validate_weight(&self.other_weight)?;
        require(self.eta > Rational::ZERO, "eta must be positive")
    }
}

fn validate_weight(weight: &Rational) -> Result<(), String> {
    require(Rational::ZERO < *weight && *weight < Rational::ONE, "a weight must lie strictly between 0 and 1")
}

/// ρ_d⁻¹(y), as its d and y.
type Dual<'a> = (&'a OddRho, Rational);

/// The duals of two subspaces, the first of which has this weight.
fn mixture<'a>([first, second]: &'a [OddRho; 2], weight: &Rational, eta: &Rational) -> [Dual<'a>; 2] {
    [(first, eta / weight), (second, eta / (Rational::ONE - weight))]
}

/// Whether Σ left > Σ right + constant. Narrows the enclosures until they decide it.
fn exceeds(left: &[Dual], right: &[Dual], constant: &Rational) -> Result<bool, Undecided> {
    for halvings in [8, 24, 96] {
        let total = |duals: &[Dual]| {
            let enclosures: Vec<_> = duals.iter().map(|(rho, y)| rho.enclose_inverse(y, halvings)).collect();
            [0, 1].map(|end| sum(enclosures.iter().map(|enclosure| enclosure[end].clone())))
        };
        let ([left_low, left_high], [right_low, right_high]) = (total(left), total(right));
        if left_low > right_high + constant {
            return Ok(true);
        } else if left_high <= right_low + constant {
            return Ok(false);
        }
    }
    Err(Undecided("the enclosures still overlap at a width of 2^-96".into()))
}

fn judge_small_eta(Arrangement { dimensions, weight, cosine }: &Arrangement, mutant: Option<Claimed>) -> Judged {
    if cosine.is_one() && dimensions.iter().any(|rho| rho.dimension() == 1) {
        return Ok(Outcome::Vacuous);
    }
    // α_l ≥ cos θ/2 exactly when η ≤ π_l ρ(cos θ/2), and at least one of the two duals must be that large.
    let half = cosine * ratio(1, 2);
    let (first, second) = (weight * dimensions[0].at(&half), (Rational::ONE - weight) * dimensions[1].at(&half));
    if first.is_zero() && second.is_zero() {
        return Ok(Outcome::Refuted(format!(
            "ρ({half}) = 0 in both subspaces, so every η > 0 gives both duals below {half}, and their sum stays below \
             cos θ = {cosine}"
        )));
    }
    let eta = match mutant {
        Some(Claimed::FixedEta) => ratio(1, 100),
        Some(Claimed::EasierSubspace) => first.max(second) * ratio(1, 2),
        None => first.min(second) * ratio(1, 2),
    };
    let suffices = exceeds(&mixture(dimensions, weight, &eta), &[], cosine)?;
    Ok(Outcome::held_if(suffices, || format!("at η = {eta} the duals sum to at most cos θ")))
}

fn judge_monotone(comparison: &Comparison, mutant: Option<Dropped>, _: &Oracle) -> Judged {
    let Comparison { dimensions: [first, second], weight, other_weight, eta } = comparison;
    let is_ordered = (first.dimension() <= second.dimension() || mutant == Some(Dropped::Dimensions))
        && (weight >= other_weight || mutant == Some(Dropped::Weights));
    if !is_ordered || first == second && weight == other_weight {
        return Ok(Outcome::Vacuous);
    }
    let is_larger = exceeds(&[(first, eta / weight)], &[(second, eta / other_weight)], &Rational::ZERO)?;
    Ok(Outcome::held_if(is_larger, || "the first dual is not the larger".into()))
}

fn judge_imbalance(comparison: &Comparison, mutant: Option<Dropped>, _: &Oracle) -> Judged {
    let Comparison { dimensions, weight, other_weight, eta } = comparison;
    let imbalance = |weight: &Rational| (weight - ratio(1, 2)).sqr();
    let is_less_balanced = match mutant {
        Some(Dropped::Weights) => other_weight < weight,
        _ => imbalance(other_weight) > imbalance(weight),
    };
    if !is_less_balanced || dimensions[0] != dimensions[1] && mutant != Some(Dropped::Dimensions) {
        return Ok(Outcome::Vacuous);
    }
    let is_larger =
        exceeds(&mixture(dimensions, weight, eta), &mixture(dimensions, other_weight, eta), &Rational::ZERO)?;
    Ok(Outcome::held_if(is_larger, || "the less balanced weights allow as large a cosine".into()))
}
