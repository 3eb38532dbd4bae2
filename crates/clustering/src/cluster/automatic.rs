//! The choices that `cluster` makes when the user makes none. None of them looks at labels.

use super::{Normalised, Normalize, Options, project};
use crate::checker::affinity::Source;
use crate::solve::Target;
use crate::spectral::weights_of;
use crate::spectral::{self, Partition, scores};
use crate::{Affinity, Diagonal, Result};

/// The best η varies a hundredfold between kernels, but the connections per row that it gives hardly vary.
const NEIGHBORS: f64 = 15.0;
/// How often the connections per row are doubled to mend a shattered graph.
const MAX_DOUBLINGS: usize = 3;
/// Every row of A must spend its mass, so a few outliers can close ranks and pass for a cluster.
pub(super) const ARTEFACT_SIZE: usize = NEIGHBORS as usize;
/// A graph is sparse if it has at most this share of all pairs, or few edges per vertex and at most half of all pairs.
const SPARSE_SHARE: f64 = 0.1;
const FEW_EDGES: f64 = 2.0 * NEIGHBORS;
/// It is also sparse if a larger share of its vertices have fewer edges than the projection would give them.
const THIN_SHARE: f64 = 0.1;

pub(super) fn normalisation(affinity: &Affinity, options: &Options, notes: &mut Vec<String>) -> Result<Normalize> {
    if options.normalize != Normalize::Auto {
        return Ok(options.normalize);
    }
    if options.target.is_some() || matches!(affinity.source(), Source::Kernel(_)) {
        return Ok(Normalize::L2);
    }
    let whole = affinity.with_diagonal(Diagonal::Keep)?;
    let weights = weights_of(&whole, &options.monitor)?;
    let (mut edges, mut least, mut most) = (0.0, f64::INFINITY, f64::NEG_INFINITY);
    for (_, _, weight) in weights.entries().filter(|(i, j, _)| i != j) {
        (edges, least, most) = (edges + 1.0, least.min(weight), most.max(weight));
    }
    let n = affinity.n() as f64;
    let per_row = edges / n;
    let enough = NEIGHBORS.min(n / 4.0) as usize;
    let thin = (0..affinity.n()).filter(|&i| weights.row(i).take(enough).count() < enough).count();
    let reason = match () {
        _ if least < 0.0 => return Ok(Normalize::L2),
        _ if per_row <= (SPARSE_SHARE * n).max(FEW_EDGES.min(n / 2.0)) => "is already a sparse graph",
        _ if thin as f64 > THIN_SHARE * n => "is a graph in which many vertices have few edges",
        _ if least == most => "is an unweighted graph",
        _ => return Ok(Normalize::L2),
    };
    notes.push(format!("K {reason} ({per_row:.1} edges per row), so it was left unprojected."));
    Ok(Normalize::None)
}

/// A point's likeness to itself says nothing of its cluster. In the projection it would soak up the row's mass, and
/// forbidding it, unlike zeroing it, gives the same A when a constant is added to K.
pub(super) fn diagonal(normalize: Normalize, n: usize) -> Diagonal {
    match normalize {
        _ if n == 1 => Diagonal::Keep,
        Normalize::L2 => Diagonal::Forbid,
        _ => Diagonal::Zero,
    }
}

/// Starts from a sparse projection, and doubles its connections while it is shattered.
pub(super) fn project_and_partition(
    affinity: &Affinity,
    k: usize,
    step: &spectral::Options,
) -> Result<(Normalised<'static>, Partition)> {
    let (n, average) = (affinity.n() as f64, affinity.n() as f64 / k as f64);
    let first = (average / 2.0).clamp(2.0, NEIGHBORS).min((n - 1.0).max(1.0)).floor();
    let doubled = std::iter::successors(Some(first), |wanted| Some(2.0 * wanted).filter(|&next| next <= average));
    let mut best: Option<(f64, Normalised, Option<Partition>)> = None;
    let pieces = |made: &Normalised| made.graph.component_sizes().len();
    for wanted in doubled.take(1 + MAX_DOUBLINGS) {
        let made = project(affinity, Target::Neighbors(wanted), &step.monitor)?;
        let is_shattered = spectral::is_shattered(&made.graph, k);
        let found = (!is_shattered).then(|| spectral::partition(&made.graph, k, step)).transpose()?;
        let is_clique = |&size: &usize| size as f64 <= wanted.min(average / 4.0);
        let is_sound = found.as_ref().is_some_and(|found| !scores::sizes(&found.labels).iter().any(is_clique));
        // Short of a sound graph, the first whole one will do, or else the one in the fewest pieces.
        if is_sound || best.as_ref().is_none_or(|best| best.2.is_none() && pieces(&made) < pieces(&best.1)) {
            best = Some((wanted, made, found));
        } else if made.graph.component_sizes().iter().all(|&size| size as f64 > 8.0 * wanted) {
            // No further doubling will mend components this large.
            break;
        }
        if is_sound {
            break;
        }
    }
    let (wanted, mut made, found) = best.expect("there is a first attempt");
    let because = if wanted > first {
        format!(", since at {first} the graph fell apart or shed tiny clusters")
    } else {
        String::new()
    };
    made.notes.insert(0, format!("Chose eta for about {wanted} connections per row{because}."));
    let found = found.map_or_else(|| spectral::partition(&made.graph, k, step), Ok)?;
    Ok((made, found))
}
