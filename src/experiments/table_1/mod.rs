//! Table 1: the block model's scores beside the printed ones, under two readings of how K is scaled.

mod printed;

use printed::{MODELS, Row, STANDARD_ERRORS};

use super::block_model::{self, ETAS, Reading, SAMPLING};
use super::lab::SPECTRAL_STEP;
use super::scores::Metric::{self, Acc, Fde, Nnz, Pfc};
use super::scores::{Scored, header, listed, point};
use super::{Experiment, Figure, Finding, Lab, Reproduction, Results, Table};
use crate::Result;
use crate::plot::{Axis, Plot, Series, Style};
use crate::theory::generate::Wsbm;

pub static EXPERIMENT: Experiment = Experiment {
    id: "ding/table-1",
    citation: "Table 1",
    title: "Scores on the weighted stochastic block model",
    expected: Reproduction::ReproducedWithChange,
    run,
};

const READINGS: [Reading; 2] = [Reading::AsDescribed, Reading::Rescaled];
const READING_NAMES: [&str; 2] = ["as described", "K / max K"];
/// The least mean accuracy that rounds to 1.00.
const PERFECT: f64 = 0.995;
const CELLS: usize = MODELS.len() * (1 + ETAS.len()) * Metric::ALL.len();

/// One half of the table.
struct Model {
    q: f64,
    printed: [Row; 4],
    /// As [`block_model::measure`] orders them.
    scored: Vec<Scored>,
}

impl Model {
    fn raw(&self) -> &Scored {
        &self.scored[0]
    }

    fn projected(&self, reading: Reading) -> &[Scored] {
        &self.scored[1 + reading as usize * ETAS.len()..][..ETAS.len()]
    }

    /// Each printed row with ours.
    fn rows(&self, reading: Reading) -> impl Iterator<Item = (Row, &Scored)> {
        self.printed.into_iter().zip(std::iter::once(self.raw()).chain(self.projected(reading)))
    }
}

fn run(lab: &Lab) -> Result<Results> {
    let trials = lab.setting.effort.choose(20, 100, 1000);
    lab.setting.monitor.begin(EXPERIMENT.id, MODELS.len() * trials);
    let measure = |&(q, printed): &(f64, [Row; 4])| {
        let (part, model) = (format!("{}/{q}", EXPERIMENT.id), Wsbm { q, ..Wsbm::default() });
        Ok(Model { q, printed, scored: block_model::measure(lab, &part, &model, &READINGS, &ETAS, trials)? })
    };
    let models = MODELS.iter().map(measure).collect::<Result<Vec<_>>>()?;

    let agreeing = READINGS.map(|reading| agreeing_cells(&models, reading));
    let findings = vec![means(&models, agreeing), cleaner(&models), sparser(&models)];
    let verdict = Reproduction::of_all(&findings);
    let standing = match findings[1..].iter().all(|finding| finding.verdict == Reproduction::Reproduced) {
        true => "The conclusions that the paper draws from the table hold as described.",
        false => "A conclusion that the paper draws from the table did not hold.",
    };
    Ok(Results {
        verdict,
        summary: format!(
            "Of the {CELLS} printed means, {} agree with ours when $K$ is sampled as described, and {} when $K$ is \
             first divided by its largest entry, a step that the paper does not state. {standing}",
            agreeing[0], agreeing[1]
        ),
        rule: format!(
            "A mean agrees if it differs from the printed one by at most half a unit of the last printed digit, plus \
             {STANDARD_ERRORS} standard errors of the difference. The paper's part of that error comes from its 10 \
             trials and the greatest spread that rounds to the printed one. A reading reproduces the table if all \
             {CELLS} means agree. “Much fewer” is at most half the FDE and PFC of $K$, “perfect” is a mean accuracy of \
             at least {PERFECT}, and “sparser” must hold in every trial."
        ),
        assumptions: vec![
            SAMPLING.into(),
            r"Dividing $K$ by its largest entry, about 1.6, is our inference from the fit. Multiplying each $\eta$ by that factor has the same effect.".into(),
            "PFC is the percentage of the entries above 1e-8 that join different clusters.".into(),
            SPECTRAL_STEP.into(),
        ],
        findings,
        tables: models.iter().map(|model| table(model, trials)).collect(),
        figures: vec![figure(&models[0])],
    })
}

fn agreeing_cells(models: &[Model], reading: Reading) -> usize {
    let agreeing = |(printed, ours): (Row, &Scored)| {
        Metric::ALL.into_iter().filter(|&metric| printed.agrees(metric, ours.spread(metric))).count()
    };
    models.iter().flat_map(|model| model.rows(reading)).map(agreeing).sum()
}

fn means(models: &[Model], agreeing: [usize; 2]) -> Finding {
    let model = &models[0];
    let ours = |reading| listed(model.projected(reading).iter().map(|scored| scored.mean(Nnz)));
    Finding {
        statement: "The table's printed means.".into(),
        verdict: match agreeing {
            [CELLS, _] => Reproduction::Reproduced,
            [_, CELLS] => Reproduction::ReproducedWithChange,
            _ => Reproduction::NotReproduced,
        },
        measured: format!(
            "For WSBM(.5, .4) the paper prints {} non-zeros a row. We get {} as described, and {} with $K$ divided by \
             its largest entry. Spreads are not judged. For the non-zeros of $K$ itself, the paper has {} and we have {}.",
            listed(model.printed[1..].iter().map(|row| row.mean(Nnz))),
            ours(Reading::AsDescribed),
            ours(Reading::Rescaled),
            model.printed[0].cell(Nnz),
            model.raw().cell(Nnz)
        ),
    }
}

fn cleaner(models: &[Model]) -> Finding {
    let pairs =
        || models.iter().flat_map(|model| model.projected(Reading::AsDescribed).iter().map(|a| (model.raw(), a)));
    let share = |metric| pairs().map(|(k, a)| a.mean(metric) / k.mean(metric)).fold(0.0, f64::max);
    let accuracy = pairs().map(|(_, a)| a.mean(Acc)).fold(1.0, f64::min);
    Finding {
        statement: "The projection has much fewer false connections than $K$, and clusters perfectly, even if $p = q$."
            .into(),
        verdict: Reproduction::of(share(Fde) <= 0.5 && share(Pfc) <= 0.5 && accuracy >= PERFECT),
        measured: format!(
            "As described, it keeps at most {:.0}% of the FDE and {:.0}% of the PFC of $K$, and its least mean accuracy \
             is {accuracy:.4}. That of $K$ is {} in the two models.",
            100.0 * share(Fde),
            100.0 * share(Pfc),
            listed(models.iter().map(|model| model.raw().mean(Acc)))
        ),
    }
}

fn sparser(models: &[Model]) -> Finding {
    let steps = models.iter().flat_map(|model| model.projected(Reading::AsDescribed).windows(2));
    let least = steps.flat_map(|pair| pair[1].above(&pair[0], Nnz)).fold(f64::INFINITY, f64::min);
    Finding {
        statement: r"A smaller $\eta$ gives a sparser projection.".into(),
        verdict: Reproduction::of(least > 0.0),
        measured: format!(r"As described, the least drop in any trial is {least:.1} non-zeros a row."),
    }
}

fn table(model: &Model, trials: usize) -> Table {
    let theirs = |name: String, printed: Row| {
        [name, "paper".into()].into_iter().chain(Metric::ALL.map(|metric| printed.cell(metric))).collect()
    };
    let ours = |source: &str, printed: Row, scored: &Scored| {
        let mark = |metric| if printed.agrees(metric, scored.spread(metric)) { "" } else { "✗ " };
        let cells = Metric::ALL.map(|metric| format!("{}{}", mark(metric), scored.cell(metric)));
        [String::new(), source.into()].into_iter().chain(cells).collect()
    };
    let mut rows = vec![theirs("K".into(), model.printed[0]), ours("ours", model.printed[0], model.raw())];
    for (at, (eta, &printed)) in ETAS.iter().zip(&model.printed[1..]).enumerate() {
        rows.push(theirs(format!("A, η = {eta}"), printed));
        rows.extend(
            READINGS.map(|reading| ours(READING_NAMES[reading as usize], printed, &model.projected(reading)[at])),
        );
    }
    Table {
        caption: format!(
            "WSBM(0.5, {}): mean ± standard deviation, over 10 trials in the paper and {trials} here. ✗ marks a mean \
             that disagrees with the printed one.",
            model.q
        ),
        header: header(&["matrix", "source"]),
        rows,
    }
}

fn figure(model: &Model) -> Figure {
    let plot = |metric: Metric| {
        let curve = |means: Vec<f64>| ETAS.into_iter().zip(means).map(|(eta, mean)| point(eta, mean));
        let ours = |reading: Reading, style| {
            let means = model.projected(reading).iter().map(|scored| scored.mean(metric)).collect();
            Series::new(READING_NAMES[reading as usize], style, curve(means))
        };
        let printed = curve(model.printed[1..].iter().map(|row| row.mean(metric)).collect());
        let series = vec![
            ours(Reading::AsDescribed, Style::Dashed).coloured(1),
            ours(Reading::Rescaled, Style::Line).coloured(0),
            Series::new("paper", Style::Markers, printed).coloured(4),
        ];
        let title = format!("{} beside the printed values", metric.name());
        Plot::lines(title, Axis::log("η").ticked(&ETAS), Axis::linear(metric.meaning()), series)
    };
    Figure {
        caption: format!("The projections of WSBM(0.5, {}) under both readings.", model.q),
        plots: [Fde, Pfc, Nnz].map(plot).into(),
    }
}
