//! Definition 3.3 and the appendix's closed forms of ρ_d, in floats.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};
use statrs::function::gamma::ln_gamma;

use crate::claim::{About, Claim, Draw, Instance, Judged, Outcome, require};
use crate::rho::Rho;
use crate::rho::forms::{BetaLibrary, Difference};
use crate::solvers::Oracle;

const TOLERANCE: f64 = 1e-11;
/// Keeps (1 − 4α²)^((d−1)/2) far from underflow, and the libraries' iterations within their limits.
const CLOSED_FORM_DIMENSIONS: u64 = 100;

const CLOSED_FORM: &str = r"$2 \le d \le 100$ and $0 \le \alpha < 1/2$. Put $x = 1 - 4\alpha^2$ and $m = (d - 1)/2$.";
const NEXT_DIMENSION: (Mutant, &str) = (Mutant::NextDimension, "$d + 1$ stands for $d$");
const CLOSED_FORM_MUTANTS: &[(Mutant, &str)] = &[
    NEXT_DIMENSION,
    (Mutant::NoFactorTwo, r"The second term has $\alpha$ for $2\alpha$"),
    (Mutant::NegativeAlpha, r"$\alpha$ may be slightly negative"),
];
/// Just outside the hypothesis, yet far enough from 0 for the hypergeometric series to converge.
const SLIGHTLY_NEGATIVE: f64 = -0.02;

pub static DEFINITION: Claim<Cap, Mutant> = Claim {
    about: About {
        id: "ding/def-3.3",
        citation: "Definition 3.3",
        title: "The ρ that this suite computes is the average height of a spherical cap, and its inverse inverts it",
        hypothesis: r"$z$ is uniform on the unit sphere of $\mathbb{R}^d$, with $2 \le d \le 5000$, and $\alpha < 1/2$.",
        conclusion: r"$\rho_d(\alpha) = \mathbb{E}[|z_d| - 2\alpha]_+$, and $\rho_d^{-1}(\rho_d(\alpha)) = \alpha$.",
        note: r"Our series is compared with quadrature of the definition, in logarithms, to $10^{-11}$. Negative $\alpha$ are included. Coq proves that the mean over the sphere is the integral that the quadrature evaluates; the series itself is only tested.",
        coq: Some("def_3_3"),
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate: |draw| {
        let most = draw.pick(&[10, 200, 5000]);
        Cap { dimension: draw.integer(2..=most) as u64, alpha: draw.real(-0.1..=0.49999) }
    },
    judge: judge_definition,
    mutants: &[
        NEXT_DIMENSION,
        (Mutant::NoFactorTwo, r"$\alpha$ stands for $2\alpha$"),
        (Mutant::Clamped, r"A negative $\alpha$ counts as 0"),
    ],
};

pub static EQUATION_45: Claim<Cap, Mutant> = Claim {
    about: About {
        id: "ding/def-3.3/eq-45",
        citation: "Equation 45",
        title: "At α = 0, ρ is a ratio of a ball's volume to a sphere's area",
        hypothesis: r"$V_{d-1}$ is the volume of the unit ball of $\mathbb{R}^{d-1}$, and $A_{d-1}$ the area of the unit sphere of $\mathbb{R}^d$.",
        conclusion: r"$\rho_d(0) = c_d = 2V_{d-1}/A_{d-1}$.",
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate: |draw| Cap { dimension: draw.integer(2..=1000) as u64, alpha: 0.0 },
    judge: judge_mean_height,
    mutants: &[
        NEXT_DIMENSION,
        (Mutant::NoFactorTwo, "The factor 2 is dropped"),
        (Mutant::Asymptotic, "Four terms of the expansion of $c_d$ in $1/d$ are exact"),
    ],
};

pub static EQUATION_46: Claim<Cap, Mutant> = Claim {
    about: About {
        id: "ding/def-3.3/eq-46",
        citation: "Equation 46",
        title: "ρ as an integral of a power of the sine",
        hypothesis: CLOSED_FORM,
        conclusion: r"$\rho_d(\alpha) = c_d x^m - 2\alpha c_d (d - 1) \int_0^{\arcsin\sqrt{x}} (\sin\theta)^{d-2} \, d\theta$.",
        note: "The appendix writes $D$ for $d$ in places.",
        coq: Some("rho_angle_form"),
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate: |draw| Cap::draw(draw, 0.0),
    judge: |cap, mutant, _| judge_form(cap, mutant, 0.0, |rho| vec![rho.sine_form(cap.alpha)]),
    mutants: CLOSED_FORM_MUTANTS,
};

pub static EQUATION_48: Claim<Cap, Mutant> = Claim {
    about: About {
        id: "ding/def-3.3/eq-48",
        citation: "Equations 47 and 48",
        title: "ρ through the hypergeometric function",
        hypothesis: CLOSED_FORM,
        conclusion: r"$\rho_d(\alpha) = c_d x^m (1 - 2\alpha \cdot {}_2F_1(1/2, m; m + 1; x))$.",
        note: r"Tested for $\alpha \ge 0.02$, as the series converges slowly below that.",
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate: |draw| Cap::draw(draw, 0.02),
    judge: |cap, mutant, _| judge_form(cap, mutant, 0.02, |rho| vec![rho.hypergeometric_form(cap.alpha)]),
    mutants: CLOSED_FORM_MUTANTS,
};

pub static EQUATION_52: Claim<Cap, Mutant> = Claim {
    about: About {
        id: "ding/def-3.3/eq-52",
        citation: "Equations 49 to 52",
        title: "ρ through the regularised beta function",
        hypothesis: CLOSED_FORM,
        conclusion: r"$\rho_d(\alpha) = c_d x^m - 2\alpha I_x(m, 1/2)$.",
        note: r"Two libraries, `statrs` and `special`, each supply $I_x$. Both results must match our series and quadrature to $10^{-11}$ of the first term. The subtraction loses digits as $\alpha$ nears 1/2, which is why this suite computes $\rho$ another way.",
        coq: Some("rho_beta_form"),
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate: |draw| Cap::draw(draw, 0.0),
    judge: |cap, mutant, _| {
        judge_form(cap, mutant, 0.0, |rho| BetaLibrary::ALL.map(|library| rho.beta_form(cap.alpha, library)).into())
    },
    mutants: CLOSED_FORM_MUTANTS,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mutant {
    NextDimension,
    NoFactorTwo,
    NegativeAlpha,
    Clamped,
    Asymptotic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cap {
    pub dimension: u64,
    pub alpha: f64,
}

impl Cap {
    fn draw(draw: &mut Draw, least_alpha: f64) -> Self {
        let most = draw.pick(&[6, CLOSED_FORM_DIMENSIONS as i64]);
        let alpha = if draw.one_in(20) { SLIGHTLY_NEGATIVE } else { draw.real(least_alpha..=0.499) };
        Self { dimension: draw.integer(2..=most) as u64, alpha }
    }

    /// ρ_d, and the ρ that the formula under test is given.
    fn rhos(&self, mutant: Option<Mutant>) -> Result<(Rho, Rho), crate::Error> {
        Ok((Rho::new(self.dimension)?, Rho::new(self.dimension + u64::from(mutant == Some(Mutant::NextDimension)))?))
    }
}

impl Instance for Cap {
    fn validate(&self) -> Result<(), String> {
        require((1..=100_000).contains(&self.dimension), "the dimension must lie between 1 and 100,000")?;
        require(self.alpha.abs() <= 1.0, "alpha must lie between −1 and 1")
    }
}

fn agree(what: &str, found: f64, expected: f64, scale: f64) -> Outcome {
    Outcome::held_if((found - expected).abs() <= TOLERANCE * scale, || format!("{what} is {found:e}, not {expected:e}"))
}

fn judge_definition(cap: &Cap, mutant: Option<Mutant>, _: &Oracle) -> Judged {
    if !(2..=5000).contains(&cap.dimension) || cap.alpha >= 0.5 {
        return Ok(Outcome::Vacuous);
    }
    let (rho, tested) = cap.rhos(mutant)?;
    let alpha = match mutant {
        Some(Mutant::NoFactorTwo) => cap.alpha / 2.0,
        Some(Mutant::Clamped) => cap.alpha.max(0.0),
        _ => cap.alpha,
    };
    let log = tested.at(alpha)?.log_rho;
    let back = rho.inverse_of_log(log)?.alpha;
    let is_definition = agree("ln ρ", log, rho.log_by_quadrature(cap.alpha), log.abs().max(1.0));
    Ok(is_definition.and(|| agree("the inverse", back, cap.alpha, 1.0)))
}

fn judge_mean_height(cap: &Cap, mutant: Option<Mutant>, _: &Oracle) -> Judged {
    if !(2..=1000).contains(&cap.dimension) || cap.alpha != 0.0 {
        return Ok(Outcome::Vacuous);
    }
    let (rho, d) = (Rho::new(cap.dimension)?, cap.dimension as f64 + f64::from(mutant == Some(Mutant::NextDimension)));
    let log_volume = |d: f64| d / 2.0 * PI.ln() - ln_gamma(d / 2.0 + 1.0);
    // A sphere's area is d times its ball's volume.
    let quotient = (log_volume(d - 1.0) - log_volume(d)).exp() / d;
    let found = match mutant {
        Some(Mutant::NoFactorTwo) => quotient,
        Some(Mutant::Asymptotic) => {
            (2.0 / (PI * d)).sqrt() * (1.0 + 1.0 / (4.0 * d) + 1.0 / (32.0 * d.powi(2)) - 5.0 / (128.0 * d.powi(3)))
        }
        _ => 2.0 * quotient,
    };
    let matches = |expected| agree("the ratio", found, expected, found);
    Ok(matches(rho.mean_height()).and(|| matches(rho.log_by_quadrature(0.0).exp())))
}

fn judge_form(cap: &Cap, mutant: Option<Mutant>, least_alpha: f64, forms: impl Fn(Rho) -> Vec<Difference>) -> Judged {
    let is_in_range = (least_alpha..0.5).contains(&cap.alpha)
        || cap.alpha == SLIGHTLY_NEGATIVE && mutant == Some(Mutant::NegativeAlpha);
    if !(2..=CLOSED_FORM_DIMENSIONS).contains(&cap.dimension) || !is_in_range {
        return Ok(Outcome::Vacuous);
    }
    let (rho, tested) = cap.rhos(mutant)?;
    let references = [rho.at(cap.alpha)?.rho, rho.log_by_quadrature(cap.alpha).exp()];
    let alpha = if mutant == Some(Mutant::NoFactorTwo) { cap.alpha / 2.0 } else { cap.alpha };
    let comparisons = forms(tested).into_iter().flat_map(|form| references.map(|reference| (form, reference)));
    Ok(comparisons.fold(Outcome::Held, |so_far, (form, reference)| {
        so_far.and(|| agree("the closed form", form.value(alpha), reference, form.height))
    }))
}
