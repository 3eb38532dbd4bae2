//! Spectral clustering of a graph, however many components it has.
//!
//! - Exactly k components are the clusters, unless one is within [`Options::artefact_size`].
//! - Otherwise *fragments*, components far smaller than a cluster, are set aside: each would take up an eigenvector,
//!   and so a cluster. The rest, the *core*, is clustered, and each fragment then joins a cluster.
//! - If the core has more than k components, the most alike are merged.
//!
//! The graph says nothing of how alike two components are. That comes from [`Options::affinity`]; without it, or
//! where it is zero, small components join the largest cluster.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::block::Block;
use super::kmeans::Points;
use super::scores::{members, renumber, sizes};
use super::{Graph, Spectrum, power_method, random_stream, spectrum};
use crate::checker::Components;
use crate::checker::sums::sum_of_squares;
use crate::{Affinity, Error, Monitor, Result};

/// A fragment is a single point, or has less than this share of the n/k points of an average cluster.
const FRAGMENT_SHARE: f64 = 0.05;
/// A graph with a larger share of its points in fragments is shattered.
const SHATTERED_SHARE: f64 = 0.05;
/// Groups of points are compared through about this many of their members in all.
const REPRESENTATIVES: usize = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Embedding {
    /// The bottom k eigenvectors U of the Laplacian.
    #[default]
    Exact,
    /// The power method on 2I − L, from a Gaussian block.
    Power { steps: usize },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scaling {
    /// Vertex v lies at U\[v\]/√deg v and weighs deg v, as in Kolev and Mehlhorn.
    #[default]
    DegreeWeighted,
    /// Rows of U are scaled to unit length and weigh the same, as in Ng, Jordan and Weiss.
    UnitRows,
}

#[derive(Clone)]
pub struct Options<'a> {
    pub embedding: Embedding,
    pub scaling: Scaling,
    pub restarts: usize,
    pub seed: u64,
    /// How many eigenvalues past λ_k to find. The eigengap needs one.
    pub extra_eigenvalues: usize,
    /// A fragment of up to this many points may be a product of how the graph was made, and is never a cluster.
    pub artefact_size: usize,
    /// The K that the graph came from.
    pub affinity: Option<&'a Affinity<'a>>,
    pub monitor: Monitor,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            embedding: Embedding::default(),
            scaling: Scaling::default(),
            restarts: 10,
            seed: 0,
            extra_eigenvalues: 1,
            artefact_size: 0,
            affinity: None,
            monitor: Monitor::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    /// From 0 to k − 1, in order of first appearance.
    pub labels: Vec<usize>,
    /// The core's spectrum. The power method finds none.
    pub spectrum: Option<Spectrum>,
    /// The conductances of the clusters' parts in the core, in no stated order.
    pub core_conductances: Vec<f64>,
    /// The k-means cost of the labels in the core's degree-weighted embedding, whichever scaling found them.
    pub cost: f64,
    pub core_components: usize,
    /// The number of points in fragments.
    pub set_aside: usize,
}

pub fn check_cluster_count(k: usize, n: usize) -> Result<()> {
    match k {
        0 => Err(Error::input("there must be at least one cluster")),
        _ if k > n => Err(Error::Input(format!("{k} clusters were asked for, but there are only {n} points"))),
        _ => Ok(()),
    }
}

/// Whether the graph has fallen into more pieces than k clusters explain.
pub fn is_shattered(graph: &Graph, k: usize) -> bool {
    let (fragments, large): (Vec<usize>, Vec<usize>) =
        graph.component_sizes().iter().partition(|&&size| is_fragment(size, graph.n(), k));
    let is_dusty = fragments.iter().sum::<usize>() as f64 > SHATTERED_SHARE * graph.n() as f64;
    graph.component_sizes().len() != k && (is_dusty || large.len() > k)
}

fn is_fragment(size: usize, n: usize, k: usize) -> bool {
    size == 1 || ((size * k) as f64) < FRAGMENT_SHARE * n as f64
}

pub fn partition(graph: &Graph, k: usize, options: &Options) -> Result<Partition> {
    check_cluster_count(k, graph.n())?;
    let core = core(graph, k, options.artefact_size);
    if core.len() == graph.n() {
        return partition_core(graph, &core, k, options);
    }
    let mut found = partition_core(&Graph::new(graph.weights().restrict(&core))?, &core, k, options)?;
    let mut labels = vec![None; graph.n()];
    core.iter().zip(&found.labels).for_each(|(&i, &label)| labels[i] = Some(label));
    let (clusters, core_sizes) = (representatives(&found.labels, &core), sizes(&found.labels));
    let closest = |fragment: &[usize]| {
        let fragment = &fragment[..fragment.len().min(16)];
        let rank = |c: usize| (likeness(options.affinity, fragment, &clusters[c]), core_sizes[c], c);
        (0..k).map(rank).max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).expect("k is positive").2
    };
    let choose =
        |piece: Vec<usize>| options.monitor.poll().map(|()| labels[piece[0]].unwrap_or_else(|| closest(&piece)));
    let joined = members(graph.components()).into_par_iter().map(choose).collect::<std::result::Result<Vec<_>, _>>()?;
    let labels: Vec<usize> = labels.iter().zip(graph.components()).map(|(own, &c)| own.unwrap_or(joined[c])).collect();
    (found.labels, found.set_aside) = (renumber(&labels), graph.n() - core.len());
    Ok(found)
}

/// The vertices outside fragments. If those are under half of all, or under k, the largest fragments stay too.
fn core(graph: &Graph, k: usize, artefact_size: usize) -> Vec<usize> {
    let (n, sizes) = (graph.n(), graph.component_sizes());
    let mut falling: Vec<usize> = (0..sizes.len()).collect();
    falling.sort_by_key(|&c| Reverse(sizes[c]));
    let (mut is_kept, mut points) = (vec![false; sizes.len()], 0);
    for (rank, c) in falling.into_iter().enumerate() {
        let is_needed = points < k || (2 * points < n && rank < k);
        is_kept[c] = (sizes.len() == k && sizes[c] > artefact_size) || is_needed || !is_fragment(sizes[c], n, k);
        points += if is_kept[c] { sizes[c] } else { 0 };
    }
    (0..n).filter(|&i| is_kept[graph.components()[i]]).collect()
}

/// `core` gives each vertex's row of K.
fn partition_core(graph: &Graph, core: &[usize], k: usize, options: &Options) -> Result<Partition> {
    let Options { seed, ref monitor, .. } = *options;
    let (vectors, spectrum) = match options.embedding {
        Embedding::Exact => {
            let found = spectrum(graph, k, k + options.extra_eigenvalues, seed, monitor)?;
            (found.vectors.clone(), Some(found))
        }
        Embedding::Power { steps } => {
            let start = Block::gaussian(graph.n(), k, &mut random_stream(seed, u64::MAX));
            (power_method(graph, &start.values, k, steps, monitor)?, None)
        }
    };
    let labels = if graph.component_sizes().len() >= k {
        merge_components(graph, core, k, options)?
    } else {
        renumber(&options.scaling.points(graph, &vectors).cluster(k, options.restarts, seed, monitor)?)
    };
    let cost = Scaling::DegreeWeighted.points(graph, &vectors).cost(&labels);
    let (core_conductances, core_components) = (graph.conductances(&labels), graph.component_sizes().len());
    Ok(Partition { core_conductances, core_components, labels, spectrum, cost, set_aside: 0 })
}

/// Joins the most alike components until k groups are left. Ties go to the smallest and the largest.
fn merge_components(graph: &Graph, core: &[usize], k: usize, options: &Options) -> Result<Vec<usize>> {
    let sizes = graph.component_sizes();
    let mut groups = Components::new(sizes.len());
    if sizes.len() > k {
        let pieces = representatives(graph.components(), core);
        let mut pairs = Vec::new();
        for a in 0..sizes.len() {
            options.monitor.poll()?;
            pairs.extend((0..a).map(|b| (likeness(options.affinity, &pieces[a], &pieces[b]), a, b)));
        }
        let tie = |a: usize, b: usize| (sizes[a].min(sizes[b]), Reverse(sizes[a].max(sizes[b])));
        pairs.sort_by(|x, y| y.0.total_cmp(&x.0).then(tie(x.1, x.2).cmp(&tie(y.1, y.2))));
        for (_, a, b) in pairs {
            if groups.count() > k {
                groups.join(a, b);
            }
        }
    }
    let groups = groups.labels();
    Ok(graph.components().iter().map(|&c| groups[c]).collect())
}

/// Evenly spread members of each group, as rows of K.
fn representatives(labels: &[usize], core: &[usize]) -> Vec<Vec<usize>> {
    let groups = members(labels);
    let each = (REPRESENTATIVES / groups.len()).max(4);
    groups.iter().map(|group| group.iter().step_by(group.len().div_ceil(each)).map(|&i| core[i]).collect()).collect()
}

/// The largest entry of K + Kᵀ between two groups.
fn likeness(affinity: Option<&Affinity>, first: &[usize], second: &[usize]) -> f64 {
    let Some(k) = affinity else { return 0.0 };
    let entries = first.iter().flat_map(|&i| second.iter().map(move |&j| k.entry(i, j) + k.entry(j, i)));
    entries.fold(f64::NEG_INFINITY, f64::max)
}

impl Scaling {
    /// The points that k-means sees, from orthonormal vectors stored one vertex after another.
    pub fn points(self, graph: &Graph, vectors: &[f64]) -> Points {
        let dimension = vectors.len() / graph.n();
        // The cost is the same for any multiple of the degrees, and these keep its terms finite.
        let largest = graph.degrees().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let weights: Vec<f64> = match self {
            Self::DegreeWeighted => graph.degrees().iter().map(|degree| (degree / largest).max(1e-200)).collect(),
            Self::UnitRows => vec![1.0; graph.n()],
        };
        let mut coordinates = vectors.to_vec();
        for (row, weight) in coordinates.chunks_mut(dimension).zip(&weights) {
            let square = if self == Self::UnitRows { sum_of_squares(row).max(f64::MIN_POSITIVE) } else { *weight };
            row.iter_mut().for_each(|x| *x /= square.sqrt());
        }
        Points { dimension, coordinates, weights }
    }
}
