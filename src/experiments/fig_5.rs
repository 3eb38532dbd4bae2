//! Figure 5: random subspaces under the LSR kernel, before and after the projection.

use rayon::prelude::*;

use super::lab::SPECTRAL_STEP;
use super::scores::Metric::{self, Acc, Fde, Nmi, Nnz};
use super::scores::{Scored, Scores, Spread, header, listed, point};
use super::{Experiment, Figure, Finding, Lab, Reproduction, Results, Table};
use crate::kernels::{KernelChoice, KernelName};
use crate::plot::{Axis, Plot, Series, Style};
use crate::spectral::Weights;
use crate::theory::generate::Subspaces;
use crate::{Affinity, Diagonal, Result};

pub static EXPERIMENT: Experiment = Experiment {
    id: "ding/fig-5",
    citation: "Figure 5",
    title: "Random subspaces under the LSR kernel",
    expected: Reproduction::PartlyReproduced,
    run,
};

/// The number of subspaces and their dimension, from the simplest to the hardest.
const SHAPES: [(usize, usize); 4] = [(2, 8), (2, 14), (5, 8), (5, 14)];
/// The pairs of shapes that differ in one of the two, the simpler first.
const COMPARISONS: [(usize, usize); 4] = [(0, 1), (2, 3), (0, 2), (1, 3)];
/// For K divided by its largest entry.
const ETAS: [f64; 5] = [0.0001, 0.0003, 0.001, 0.003, 0.01];
/// Where K alone is this accurate, no projection has room to do visibly better.
const CEILING: f64 = 0.99;
/// The least gain in ACC and NMI that counts.
const VISIBLE_GAIN: f64 = 0.01;

/// Every trial of one shape.
struct Case {
    count: usize,
    dimension: usize,
    /// The mean of K's largest entry.
    largest: f64,
    raw: Scored,
    projected: Vec<Scored>,
}

impl Case {
    fn name(&self) -> String {
        format!("k = {}, d = {}", self.count, self.dimension)
    }
}

fn run(lab: &Lab) -> Result<Results> {
    let trials = lab.setting.effort.choose(1, 8, 40);
    lab.setting.monitor.begin(EXPERIMENT.id, SHAPES.len() * trials * (1 + ETAS.len()));
    let cases = SHAPES.iter().map(|&shape| measure(lab, shape, trials)).collect::<Result<Vec<_>>>()?;
    let findings = vec![simpler(&cases), cleaner(&cases), more_accurate(&cases)];
    let [error, quality] = [1, 2].map(|at| findings[at].verdict == Reproduction::Reproduced);
    Ok(Results {
        verdict: Reproduction::of_all(&findings),
        summary: format!(
            r"The paper states no $\eta$, so we sweep it. The drop in feature detection error {}. {} {}",
            if error { "reproduces" } else { "does not reproduce" },
            if quality { "Clustering improves." } else { "We could not show a clear gain in clustering quality." },
            findings[2].measured
        ),
        rule: format!(
            r"“Simpler” means a lower mean FDE of $K$, and a mean accuracy no more than {VISIBLE_GAIN} lower. The projection must lower FDE in every trial at every $\eta$, and “high connectivity” is at least $d$ non-zeros a row at some $\eta$ for every case. Clustering can improve only where $K$ alone has an accuracy below {CEILING}. In each such case some $\eta$ must raise both ACC and NMI by {VISIBLE_GAIN}, at the lower end of the 95% confidence interval of the gain."
        ),
        assumptions: vec![
            format!(
                r"The paper states no $\eta$. We divide $K$ by its largest entry, as fits Table 1, and take $\eta$ = {}. For $K$ as it is, multiply each $\eta$ by that entry, which is about {} in the four cases.",
                listed(ETAS),
                listed(cases.iter().map(|case| case.largest))
            ),
            r"LSR regresses each point on the others with the ridge $\gamma = 10$, so its coefficients $C$ have a zero diagonal. $K$ is the mean of $|C|$ and its transpose.".into(),
            "The paper gives no number of trials.".into(),
            SPECTRAL_STEP.into(),
        ],
        findings,
        tables: vec![table(&cases, trials)],
        figures: vec![figure(&cases)],
    })
}

/// Trials run one after another, as the largest K takes 98 MB.
fn measure(lab: &Lab, (count, dimension): (usize, usize), trials: usize) -> Result<Case> {
    let trial = |index| {
        let seed = lab.seed(&format!("{}/{count}/{dimension}", EXPERIMENT.id), index);
        let sample = Subspaces::as_in_paper(count, dimension, None).sample(seed)?;
        let kernel = KernelChoice::from(KernelName::Lsr).prepare(sample.values, sample.columns)?;
        let affinity = Affinity::kernel(kernel, Diagonal::Keep)?;
        let raw = Weights::of(&affinity, &lab.quiet())?;
        let largest = raw.entries().map(|entry| entry.2).fold(0.0, f64::max);
        let score = |matrix: Weights| {
            let scores = lab.score(matrix, &sample.labels, seed)?;
            Ok(lab.setting.monitor.advance(1).map(|()| scores)?)
        };
        // DS-D(K/c, η) is DS-D(K, cη).
        let project = |eta: &f64| score(lab.project(&affinity, eta * largest)?.into_matrix().into());
        let (raw, projected): (Result<Scores>, Result<Vec<Scores>>) =
            rayon::join(|| score(raw), || ETAS.par_iter().map(project).collect());
        Ok((largest, std::iter::once(raw?).chain(projected?).collect()))
    };
    let (largest, scores): (Vec<f64>, Vec<Vec<Scores>>) = (0..trials).map(trial).collect::<Result<_>>()?;
    let mut projected = Scored::by_matrix(&scores);
    Ok(Case { count, dimension, largest: Spread::of(largest).mean, raw: projected.remove(0), projected })
}

fn simpler(cases: &[Case]) -> Finding {
    let is_simpler = |(easy, hard): (usize, usize)| {
        let (easy, hard) = (&cases[easy].raw, &cases[hard].raw);
        easy.mean(Fde) < hard.mean(Fde) && easy.mean(Acc) >= hard.mean(Acc) - VISIBLE_GAIN
    };
    let means = |metric| listed(cases.iter().map(|case| case.raw.mean(metric)));
    Finding {
        statement: "Clustering is simpler with fewer subspaces, or with subspaces of lower dimension.".into(),
        verdict: Reproduction::of(COMPARISONS.into_iter().all(is_simpler)),
        measured: format!(
            "For $(k, d)$ = (2, 8), (2, 14), (5, 8) and (5, 14), $K$ has FDE {}, and accuracy {}.",
            means(Fde),
            means(Acc)
        ),
    }
}

fn cleaner(cases: &[Case]) -> Finding {
    let lowers = |case: &Case| case.projected.iter().all(|projected| case.raw.is_always_above(projected, Fde));
    let is_connected = |&at: &usize| cases.iter().all(|case| case.projected[at].mean(Nnz) >= case.dimension as f64);
    let sparsest = (0..ETAS.len()).find(is_connected);
    let at = sparsest.unwrap_or(ETAS.len() - 1);
    let means = |metric| listed(cases.iter().map(|case| (1e3 * case.projected[at].mean(metric)).round() / 1e3));
    Finding {
        statement: "The projection lowers the feature detection error, and leaves a high connectivity.".into(),
        verdict: Reproduction::of(cases.iter().all(lowers) && sparsest.is_some()),
        measured: format!(r"At $\eta = {}$ the FDE is {}, with {} non-zeros a row.", ETAS[at], means(Fde), means(Nnz)),
    }
}

fn more_accurate(cases: &[Case]) -> Finding {
    let with_room: Vec<&Case> = cases.iter().filter(|case| case.raw.mean(Acc) < CEILING).collect();
    let gain = |case: &Case, at: usize, metric| Spread::of(case.projected[at].above(&case.raw, metric));
    let gains = |case: &&Case| {
        (0..ETAS.len()).any(|at| [Acc, Nmi].iter().all(|&metric| gain(case, at, metric).interval()[0] >= VISIBLE_GAIN))
    };
    let describe = |case: &&Case| {
        let rank = |at: &usize| gain(case, *at, Acc).mean;
        let best = (0..ETAS.len()).max_by(|a, b| rank(a).total_cmp(&rank(b))).unwrap_or(0);
        format!(
            r" For ${}$ it has {:.3}, and the best $\eta$, {}, changes ACC by {} and NMI by {}.",
            case.name(),
            case.raw.mean(Acc),
            ETAS[best],
            gain(case, best, Acc).text(4),
            gain(case, best, Nmi).text(4)
        )
    };
    Finding {
        statement: "The projection raises the clustering accuracy and the normalised mutual information.".into(),
        verdict: Reproduction::of(!with_room.is_empty() && with_room.iter().all(gains)),
        measured: format!(
            "In {} of the {} cases, $K$ alone already has an accuracy of {CEILING} or more.{}",
            cases.len() - with_room.len(),
            cases.len(),
            with_room.iter().map(describe).collect::<String>()
        ),
    }
}

fn table(cases: &[Case], trials: usize) -> Table {
    let rows = |case: &Case| {
        let projected = case.projected.iter().zip(ETAS).map(|(a, eta)| a.row([String::new(), format!("A, η = {eta}")]));
        std::iter::once(case.raw.row([case.name(), "K".into()])).chain(projected).collect::<Vec<_>>()
    };
    Table {
        caption: match trials {
            1 => "One trial.".into(),
            _ => format!("Mean ± standard deviation over {trials} trials."),
        },
        header: header(&["case", "matrix"]),
        rows: cases.iter().flat_map(rows).collect(),
    }
}

fn figure(cases: &[Case]) -> Figure {
    let plot = |metric: Metric| {
        let mut series = Vec::new();
        for (colour, case) in cases.iter().enumerate() {
            let raw = [ETAS[0], ETAS[ETAS.len() - 1]].map(|eta| point(eta, case.raw.mean(metric)));
            let projected = ETAS.into_iter().zip(&case.projected).map(|(eta, scored)| point(eta, scored.mean(metric)));
            series.push(Series::new("", Style::Dashed, raw).coloured(colour));
            series.push(Series::new(case.name(), Style::LineAndMarkers, projected).coloured(colour));
        }
        series.push(Series::new("K alone", Style::Dashed, []).coloured(4));
        let y = if metric == Nnz { Axis::log(metric.meaning()) } else { Axis::linear(metric.meaning()) };
        Plot::lines(format!("{} before and after projecting", metric.name()), Axis::log("η").ticked(&ETAS), y, series)
    };
    Figure {
        caption: r"Mean scores of the projection at each $\eta$ (markers), and of the LSR kernel alone (dashes in the same colour). Curves overlap where clustering is perfect.".into(),
        plots: [Fde, Nnz, Acc, Nmi].map(plot).into(),
    }
}
