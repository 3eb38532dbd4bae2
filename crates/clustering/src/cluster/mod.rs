//! From K to labels: normalise, embed and partition, with defaults that need no labels.

mod automatic;
mod bound;
mod picture;

use std::time::Instant;

use serde::Serialize;

pub use bound::RecoveryBound;
pub use picture::Pictures;

use crate::Matrix;
use crate::normalize::{kl, l1};
use crate::solve::{self, Target};
use crate::spectral::scores::{self, Connections};
use crate::spectral::weights_of;
use crate::spectral::{self, Embedding, Graph, Partition, Scaling};
use crate::{Affinity, Diagonal, Error, Eta, Monitor, Result};

/// The distance from the optimum to which K is projected. Labels do not feel an error this small.
const TOLERANCE: f64 = 1e-6;
/// How many eigenvalues past λ_k a picture of the spectrum shows.
const PICTURED_EIGENVALUES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Normalize {
    /// l2, unless K is already a sparse or unweighted graph
    #[default]
    Auto,
    /// The doubly stochastic projection DS-D(K, η)
    L2,
    /// Sinkhorn's scaling, the projection in KL divergence
    Kl,
    /// The projection in the entrywise l1 norm
    L1,
    /// Cluster K as it is
    None,
}

#[derive(Clone)]
pub struct Options<'a> {
    pub normalize: Normalize,
    /// η, or a number of connections per row. By default it is chosen.
    pub target: Option<Target>,
    /// By default it is chosen. It replaces the affinity's own treatment of the diagonal.
    pub diagonal: Option<Diagonal>,
    pub embedding: Embedding,
    pub scaling: Scaling,
    pub restarts: usize,
    pub seed: u64,
    /// True labels, which only score the result.
    pub truth: Option<&'a [usize]>,
    /// Whether to make [`Clustering::pictures`].
    pub pictures: bool,
    pub monitor: Monitor,
}

impl Default for Options<'_> {
    fn default() -> Self {
        let spectral::Options { embedding, scaling, restarts, seed, monitor, .. } = spectral::Options::default();
        let normalize = Normalize::Auto;
        Self {
            normalize,
            target: None,
            diagonal: None,
            embedding,
            scaling,
            restarts,
            seed,
            truth: None,
            pictures: false,
            monitor,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Clustering {
    pub n: usize,
    pub clusters: usize,
    /// The normalisation that was used, so never `auto`.
    pub normalize: Normalize,
    pub eta: Option<f64>,
    pub diagonal: Diagonal,
    /// What was chosen or had to be done, and why, in sentences.
    pub notes: Vec<String>,
    /// Whether the normalisation and the eigenvectors reached their tolerances.
    pub converged: bool,
    /// For the ℓ2 projection, a proved bound on its distance from the optimum.
    pub error_bound: Option<f64>,
    pub nonzeros_per_row: f64,
    pub components: usize,
    /// The points in components too small to be clusters. The spectrum and the bound leave them out.
    pub set_aside: usize,
    pub sizes: Vec<usize>,
    pub conductances: Vec<f64>,
    /// λ_1 to λ_{k+1} of the normalised Laplacian. The power method finds none.
    pub eigenvalues: Vec<f64>,
    /// λ_{k+1} − λ_k.
    pub eigengap: Option<f64>,
    pub bound: Option<RecoveryBound>,
    #[serde(flatten)]
    pub scores: Option<Scores>,
    pub seconds: f64,
    pub labels: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pictures: Option<Pictures>,
}

/// The labels and the normalised matrix, against the true labels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scores {
    pub acc: f64,
    pub nmi: f64,
    #[serde(flatten)]
    pub connections: Connections,
}

/// The graph that goes to the spectral step, and how it was made.
struct Normalised<'a> {
    graph: Graph<'a>,
    eta: Option<Eta>,
    error_bound: Option<f64>,
    converged: bool,
    notes: Vec<String>,
}

impl<'a> Normalised<'a> {
    fn new(weights: impl Into<Matrix<'a>>) -> Result<Self> {
        Ok(Self { graph: Graph::new(weights)?, eta: None, error_bound: None, converged: true, notes: Vec::new() })
    }
}

/// Splits the points into k clusters. With a kernel, only `kl`, `l1` and `none` form K.
pub fn cluster(affinity: &Affinity, k: usize, options: &Options) -> Result<Clustering> {
    let (start, n, monitor) = (Instant::now(), affinity.n(), &options.monitor);
    spectral::check_cluster_count(k, n)?;
    spectral::kmeans::check_restarts(options.restarts)?;
    options.truth.map_or(Ok(()), |truth| scores::check_length(truth, n))?;
    let mut notes = Vec::new();
    let normalize = automatic::normalisation(affinity, options, &mut notes)?;
    let diagonal = options.diagonal.unwrap_or_else(|| automatic::diagonal(normalize, n));
    let affinity = &affinity.with_diagonal(diagonal)?;

    let step = spectral::Options {
        embedding: options.embedding,
        scaling: options.scaling,
        restarts: options.restarts,
        seed: options.seed,
        extra_eigenvalues: 1,
        artefact_size: if normalize == Normalize::L2 { automatic::ARTEFACT_SIZE } else { 0 },
        affinity: Some(affinity),
        monitor: monitor.clone(),
    };
    let (made, found) = match (normalize, options.target) {
        (Normalize::L2, None) => automatic::project_and_partition(affinity, k, &step)?,
        (_, target) => {
            let made = normalise(affinity, normalize, target, monitor)?;
            let found = spectral::partition(&made.graph, k, &step)?;
            (made, found)
        }
    };
    notes.extend(made.notes.iter().cloned().chain(remarks(&made.graph, &found, k)));

    let Normalised { graph, eta, error_bound, converged, .. } = made;
    let score = |truth: &[usize]| -> Result<Scores> {
        Ok(Scores {
            acc: scores::accuracy(&found.labels, truth)?,
            nmi: scores::normalised_mutual_information(&found.labels, truth)?,
            connections: scores::connections(graph.weights(), truth)?,
        })
    };
    let picture = || Pictures::new(affinity, &graph, &found.labels, k + PICTURED_EIGENVALUES, &step);
    let eigenvalues = found.spectrum.as_ref().map_or_else(Vec::new, |spectrum| spectrum.values.clone());
    Ok(Clustering {
        n,
        clusters: k,
        normalize,
        eta: eta.map(Eta::get),
        diagonal,
        notes,
        converged: converged && found.spectrum.as_ref().is_none_or(|spectrum| spectrum.converged),
        error_bound,
        nonzeros_per_row: graph.weights().entries().count() as f64 / n as f64,
        components: graph.component_sizes().len(),
        set_aside: found.set_aside,
        sizes: scores::sizes(&found.labels),
        conductances: graph.conductances(&found.labels),
        eigengap: eigenvalues.get(k).map(|next| next - eigenvalues[k - 1]),
        eigenvalues,
        bound: RecoveryBound::new(&found),
        scores: options.truth.map(score).transpose()?,
        seconds: start.elapsed().as_secs_f64(),
        pictures: options.pictures.then(picture).transpose()?,
        labels: found.labels,
    })
}

fn normalise<'a>(k: &'a Affinity, how: Normalize, target: Option<Target>, monitor: &Monitor) -> Result<Normalised<'a>> {
    match (how, target) {
        (Normalize::L2, Some(target)) => project(k, target, monitor),
        (Normalize::L1, Some(Target::Eta(eta))) => project_in_l1(k, Some(eta), monitor),
        (Normalize::L1, None) => project_in_l1(k, None, monitor),
        (Normalize::Kl, None) => scale(k, monitor),
        (Normalize::None, None) => Normalised::new(weights_of(k, monitor)?),
        (_, Some(Target::Neighbors(_))) => Err(Error::input("only the l2 projection can aim at a number of neighbors")),
        _ => Err(Error::input("eta applies only to the l2 and l1 projections")),
    }
}

fn project(k: &Affinity, target: Target, monitor: &Monitor) -> Result<Normalised<'static>> {
    let options = solve::Options { tolerance: Some(TOLERANCE), monitor: monitor.clone(), ..Default::default() };
    let solution = solve::solve(k, target, &options)?;
    let (eta, converged, bound) = (Some(solution.eta), solution.reached(), solution.certified.error_bound());
    let shortfall = format!("The projection is proved to lie only within {bound:.1e} of the optimum.");
    let notes = if converged { Vec::new() } else { vec![shortfall] };
    Ok(Normalised {
        eta,
        error_bound: Some(bound),
        converged,
        notes,
        ..Normalised::new(solution.certified.into_matrix())?
    })
}

fn scale(k: &Affinity, monitor: &Monitor) -> Result<Normalised<'static>> {
    let kl::Scaled { matrix, vanished, row_error } = kl::project(&weights_of(k, monitor)?, monitor)?;
    let (converged, mut notes) = (row_error <= kl::TOLERANCE, Vec::new());
    if vanished > 0 {
        notes.push(format!(
            "K has no exact scaling. The KL projection drops the entries that lie on no positive permutation: {vanished}."
        ));
    }
    if !converged {
        notes.push(format!("The scaling stopped with a relative error of {row_error:.1e} in a row sum."));
    }
    Ok(Normalised { converged, notes, ..Normalised::new(matrix)? })
}

fn project_in_l1(k: &Affinity, given: Option<Eta>, monitor: &Monitor) -> Result<Normalised<'static>> {
    let weights = weights_of(k, monitor)?;
    let eta = match given {
        Some(eta) => eta,
        None => match l1::least_closed_form_eta(&weights) {
            Some(least) => Eta::new(if least > 0.0 { least } else { 1.0 })?,
            None => return Err(Error::input("the l1 projection needs eta when K is negative or not symmetric")),
        },
    };
    let nearest = l1::project(&weights, eta, k.diagonal())?;
    let note = match (nearest.is_closed_form, given) {
        (true, None) => "Chose the least eta at which the l1 projection changes only the diagonal.",
        (true, Some(_)) => "At this eta the l1 projection changes only the diagonal.",
        (false, _) => "The l1 projection comes from a linear program, and may be one of many.",
    };
    Ok(Normalised { eta: Some(eta), notes: vec![note.into()], ..Normalised::new(nearest.matrix)? })
}

/// What the spectral step had to do about the shape of the graph.
fn remarks(graph: &Graph, found: &Partition, k: usize) -> impl Iterator<Item = String> {
    let (components, set_aside) = (graph.component_sizes().len(), found.set_aside);
    let spectrum = found.spectrum.as_ref();
    let is_tied = |values: &[f64]| values.get(k).is_some_and(|next| next - values[k - 1] <= 1e-6 * next);
    let has_surplus = found.core_components > k;
    [
        (graph.was_symmetrised(), "The matrix W is not symmetric, so the spectral step used (W + Wᵀ)/2.".into()),
        (
            set_aside > 0,
            format!(
                "Points that are isolated or in tiny components ({set_aside}) were set aside, then joined to the most \
             alike cluster, or to the largest."
            ),
        ),
        (
            has_surplus,
            format!("The graph has {components} components for {k} clusters, so the most alike were merged."),
        ),
        (
            !has_surplus && spectrum.is_some_and(|spectrum| is_tied(&spectrum.values)),
            format!("Eigenvalues {k} and {} are equal, so the graph does not single out these clusters.", k + 1),
        ),
        (spectrum.is_some_and(|spectrum| !spectrum.converged), "The eigenvectors did not converge.".into()),
    ]
    .into_iter()
    .filter_map(|(applies, remark)| applies.then_some(remark))
}
