//! The sentence that a report opens with, computed from its verdicts.

use std::collections::BTreeSet;

use super::{ClaimRow, ExperimentRow};
use crate::experiments::Reproduction;
use crate::theory::claim::{Verdict, is_under};

pub(super) fn sentence(claims: &[ClaimRow], experiments: &[ExperimentRow], is_partial: bool) -> String {
    let count = |verdict| claims.iter().filter(|claim| claim.verdict == verdict).count();
    // A statement that no instance can decide is pinned as undecided, and leaves the run complete.
    let is_open = |claim: &&ClaimRow| {
        matches!(claim.verdict, Verdict::Undecided | Verdict::Vacuous) && claim.verdict != claim.expected
    };
    let open = claims.iter().filter(is_open).count();
    if open > 0 {
        return format!(
            "This run is incomplete: {open} of its {} claims are undecided or untested, which says nothing against them.",
            claims.len()
        );
    }
    if is_partial {
        let (supported, refuted) = (count(Verdict::Supported), count(Verdict::Refuted));
        let undecided = count(Verdict::Undecided);
        let parts = [
            (!claims.is_empty()).then(|| format!("claims supported, {supported}; refuted, {refuted}")),
            (undecided > 0).then(|| format!("not decidable by any test, {undecided}")),
            (!experiments.is_empty()).then(|| {
                let reproduced = experiments.iter().filter(|row| is_reproduced(row)).count();
                format!("experiments reproduced as described, {reproduced} of {}", experiments.len())
            }),
        ];
        return format!("A partial report: {}.", parts.into_iter().flatten().collect::<Vec<_>>().join("; "));
    }
    about_the_paper(claims, experiments)
}

fn about_the_paper(claims: &[ClaimRow], experiments: &[ExperimentRow]) -> String {
    let printed = || claims.iter().filter(|claim| is_under(&claim.id, "ding") && !claim.id.ends_with("-amended"));
    let all: BTreeSet<_> = printed().map(statement).collect();
    let failing: BTreeSet<_> = printed().filter(|claim| claim.verdict == Verdict::Refuted).map(statement).collect();
    let is_amended = |claim: &ClaimRow| {
        claims.iter().any(|other| Some(&other.id) == claim.amended_by.as_ref() && other.verdict == Verdict::Supported)
    };
    let opening = match failing.iter().any(|name| name.starts_with("thm-") || name.starts_with("prop-")) {
        true => "A main result of the paper fails",
        false => "The paper's main results stand",
    };
    let remedy = match printed().filter(|claim| claim.verdict == Verdict::Refuted).all(is_amended) {
        true => "hold once amended",
        false => "fail as printed",
    };
    let papers = || experiments.iter().filter(|row| is_under(&row.id, "ding"));
    let figures = match (papers().filter(|row| is_reproduced(row)).count(), papers().count()) {
        (_, 0) => String::new(),
        (reproduced, total) => format!("; {reproduced} of its {total} tables and figures reproduce as described"),
    };
    let (total, failing) = (all.len(), failing.len());
    format!(
        "{opening}: of its {total} statements, {} held in every test and {failing} {remedy}{figures}.",
        total - failing
    )
}

/// The statement that a claim is a part of: `cor-2.4` for `ding/cor-2.4/no-false-connections`.
fn statement(claim: &ClaimRow) -> &str {
    claim.id.split('/').nth(1).unwrap_or_default()
}

fn is_reproduced(row: &ExperimentRow) -> bool {
    row.results.verdict == Reproduction::Reproduced
}
