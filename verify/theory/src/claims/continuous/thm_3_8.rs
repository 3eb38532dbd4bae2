//! Theorem 3.8, on which points of a subspace are joined, with its converse.

use super::spheres::{DOUBLE_ETA, HIGHER_DIMENSION, LOWER_DIMENSION, MARGIN, Mutant, NO_WEIGHTS, Spheres};
use crate::claim::{About, Claim, Draw, Judged, Outcome};
use crate::solvers::Oracle;

const HYPOTHESIS: &str =
    r"$K(y, z) = |\langle y, z\rangle|$, $\alpha_l = \rho_{d_l}^{-1}(\eta/\pi_l)$, and $A$ is subspace preserving.";

pub static AS_PRINTED: Claim<Spheres, Mutant> = Claim {
    about: About {
        id: "ding/thm-3.8",
        citation: "Theorem 3.8",
        title: "Close enough points of a subspace are joined",
        hypothesis: HYPOTHESIS,
        conclusion: r"$A$ joins points $y$ and $z$ of subspace $l$ if $|\langle y, z\rangle| > 2\alpha_l$.",
        note: "Tested on lines, circles and spheres under quadrature, for all pairs of nodes 0.02 or more from the \
               threshold. Each subspace is then a connected graph, which is how we read the paper's \"fully connected\"; \
               it is not a complete one.",
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate,
    judge: |spheres, mutant, oracle| judge(spheres, mutant, oracle, |excess, joined| excess > MARGIN && !joined),
    mutants: &[DOUBLE_ETA, HIGHER_DIMENSION],
};

pub static CONVERSE: Claim<Spheres, Mutant> = Claim {
    about: About {
        id: "beyond/thm-3.8-converse",
        citation: "Theorem 3.8, converse",
        title: "No other points of a subspace are joined",
        hypothesis: HYPOTHESIS,
        conclusion: r"$A$ does not join points $y$ and $z$ of subspace $l$ if $|\langle y, z\rangle| < 2\alpha_l$.",
        note: "Tested as Theorem 3.8 is.",
        ..About::FLOAT
    },
    landmarks: Vec::new,
    generate,
    judge: |spheres, mutant, oracle| judge(spheres, mutant, oracle, |excess, joined| excess < -MARGIN && joined),
    mutants: &[NO_WEIGHTS, LOWER_DIMENSION],
};

fn generate(draw: &mut Draw) -> Spheres {
    Spheres::draw(draw, &[-1.0, -0.3, -0.1, -MARGIN, 0.0])
}

fn judge(spheres: &Spheres, mutant: Option<Mutant>, oracle: &Oracle, is_exception: fn(f64, bool) -> bool) -> Judged {
    let solved = spheres.solve(oracle)?;
    if !solved.is_subspace_preserving() {
        return Ok(Outcome::Vacuous);
    }
    let exception = solved.pairs_inside(spheres.duals(mutant)?).find(|&(excess, joined)| is_exception(excess, joined));
    Ok(Outcome::unless(exception, |(excess, joined)| format!("a pair {excess:+.3} from 2α has joined = {joined}")))
}
