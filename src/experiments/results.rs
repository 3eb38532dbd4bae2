//! What an experiment found, in the form that the report shows. Prose may hold TeX between dollar signs; table cells
//! and plots are plain text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::plot::Plot;

/// How far an experiment bears out what its source says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Reproduction {
    /// As described.
    Reproduced,
    /// Only after a change that the source does not state.
    ReproducedWithChange,
    /// Some of what the source says holds, and some does not.
    PartlyReproduced,
    /// What the source says does not hold.
    NotReproduced,
    /// The run had fewer trials than the rule needs, and they do not settle it.
    TooFewTrials,
}

impl Reproduction {
    pub(super) fn of(holds: bool) -> Self {
        if holds { Self::Reproduced } else { Self::NotReproduced }
    }

    /// The verdict of an experiment that consists of these findings.
    pub(super) fn of_all(findings: &[Finding]) -> Self {
        let all_among = |verdicts: &[Self]| findings.iter().all(|finding| verdicts.contains(&finding.verdict));
        let some = |verdict| findings.iter().any(|finding| finding.verdict == verdict);
        if some(Self::TooFewTrials) && !(some(Self::Reproduced) && some(Self::NotReproduced)) {
            Self::TooFewTrials
        } else if all_among(&[Self::NotReproduced]) {
            Self::NotReproduced
        } else if all_among(&[Self::Reproduced]) {
            Self::Reproduced
        } else if all_among(&[Self::Reproduced, Self::ReproducedWithChange]) {
            Self::ReproducedWithChange
        } else {
            Self::PartlyReproduced
        }
    }

    /// Whether an experiment with this verdict can have a finding with that one.
    pub fn allows(self, finding: Self) -> bool {
        match finding {
            Self::TooFewTrials => true,
            Self::Reproduced => self != Self::NotReproduced,
            Self::ReproducedWithChange => matches!(self, Self::ReproducedWithChange | Self::PartlyReproduced),
            Self::NotReproduced | Self::PartlyReproduced => {
                matches!(self, Self::NotReproduced | Self::PartlyReproduced)
            }
        }
    }

    /// The verdict in words.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reproduced => "reproduced",
            Self::ReproducedWithChange => "reproduced with a change",
            Self::PartlyReproduced => "partly reproduced",
            Self::NotReproduced => "not reproduced",
            Self::TooFewTrials => "too few trials",
        }
    }
}

/// All that an experiment found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Results {
    /// The verdict on the whole experiment.
    pub verdict: Reproduction,
    /// One or two sentences. Unless the verdict is `reproduced`, they also stand at the top of the report.
    pub summary: String,
    /// The rule that gives the verdict.
    pub rule: String,
    /// The settings that the source leaves open, with the values taken.
    pub assumptions: Vec<String>,
    /// One for each thing that the source says about it.
    pub findings: Vec<Finding>,
    /// The measured numbers.
    pub tables: Vec<Table>,
    /// The measured pictures.
    pub figures: Vec<Figure>,
}

/// One remark of the source, judged by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// What the source says.
    pub statement: String,
    /// Whether the measurements bear it out.
    pub verdict: Reproduction,
    /// What was measured, in words.
    pub measured: String,
}

/// A table of measurements, as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    /// What it shows.
    pub caption: String,
    /// The columns' names.
    pub header: Vec<String>,
    /// The cells, row by row.
    pub rows: Vec<Vec<String>>,
}

/// Some plots under one caption.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figure {
    /// What they show.
    pub caption: String,
    /// The plots, in reading order.
    pub plots: Vec<Plot>,
}
