//! Whether K has the structure of one of the paper's corollaries, in exact arithmetic.

use serde::Serialize;

use super::labelled::Labelled;
use crate::theory::matrix::float;
use crate::{Diagonal, Rational, Result};

/// One of the paper's sufficient conditions for no false connections.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Corollary {
    /// Its number in the paper.
    pub name: &'static str,
    /// Whether its whole hypothesis holds at this η, so that A has no false connections.
    pub applies: bool,
    /// Why it does or does not apply.
    pub reason: String,
}

pub(super) fn check(k: &Labelled, eta: &Rational) -> Result<Vec<Corollary>> {
    let t = eta * Rational::from(k.n());
    let is_covered = k.is_symmetric && k.affinity.diagonal() != Diagonal::Forbid;
    let judge = |name, structure: &str, duals: &dyn Fn(&[usize]) -> Option<Vec<Rational>>| -> Result<Corollary> {
        let verdict = |applies, reason| Ok(Corollary { name, applies, reason });
        if !is_covered {
            return verdict(false, "it needs a symmetric K and a diagonal that is not forbidden".into());
        }
        let mut alpha = vec![Rational::ZERO; k.n()];
        for points in &k.clusters {
            k.monitor.poll()?;
            let Some(duals) = duals(points) else {
                return verdict(false, format!("it needs {structure}, which the cluster of point {} lacks", points[0]));
            };
            points.iter().zip(duals).for_each(|(&i, dual)| alpha[i] = dual);
        }
        for j in 0..k.n() {
            k.monitor.poll()?;
            if let Some(i) = (0..j).find(|&i| k.is_cross(i, j) && k.entry(i, j) > &alpha[i] + &alpha[j]) {
                let (entry, bound) = (k.affinity.entry(i, j), float(&(&alpha[i] + &alpha[j])));
                return verdict(
                    false,
                    format!("K has {structure}, but K[{i},{j}] = {entry} is above its bound {bound}"),
                );
            }
        }
        verdict(true, format!("K has {structure}, and no entry between clusters is above its bound"))
    };
    let constant = |points: &[usize]| {
        let is_level = points.iter().all(|&i| k.entry(i, i) == k.entry(points[0], points[0]));
        is_level.then(|| additive_duals(k, points, &t))?
    };
    Ok(vec![
        judge("2.3", "constant blocks", &constant)?,
        judge("2.4", "rows whose largest entries share one mean", &|points| top_sum_duals(k, points, &t))?,
        judge("2.3 with 2.5", "blocks of the form v_i + v_j", &|points| additive_duals(k, points, &t))?,
    ])
}

/// If D_ij = v_i + v_j, then A's block is constant and α_i = v_i − t/(2n_l).
fn additive_duals(k: &Labelled, points: &[usize], t: &Rational) -> Option<Vec<Rational>> {
    let halves: Vec<Rational> = points.iter().map(|&i| k.entry(i, i) / Rational::from(2)).collect();
    let fits = |a: usize| (0..a).all(|b| k.entry(points[a], points[b]) == &halves[a] + &halves[b]);
    let gap = t / Rational::from(2 * points.len());
    (0..points.len()).all(fits).then(|| halves.iter().map(|half| half - &gap).collect())
}

/// The corollary's three conditions say that each row has the same τ with Σ_j [D_ij − τ]₊ = t, and that one σ is at
/// least each row's count of entries above τ and at most its count of those not below. Then α = τ/2.
fn top_sum_duals(k: &Labelled, points: &[usize], t: &Rational) -> Option<Vec<Rational>> {
    let (mut shared, mut least_sigma, mut most_sigma) = (None, 0, points.len());
    for &i in points {
        let mut row: Vec<Rational> = points.iter().map(|&j| k.entry(i, j)).collect();
        row.sort_unstable_by(|a, b| b.cmp(a));
        let mut sum = -t;
        let candidates = row.iter().enumerate().map(|(before, entry)| {
            sum += entry;
            &sum / Rational::from(before + 1)
        });
        let tau = candidates.max()?;
        least_sigma = least_sigma.max(row.partition_point(|entry| *entry > tau));
        most_sigma = most_sigma.min(row.partition_point(|entry| *entry >= tau));
        if least_sigma > most_sigma || shared.get_or_insert_with(|| tau.clone()) != &tau {
            return None;
        }
    }
    Some(vec![shared? / Rational::from(2); points.len()])
}
