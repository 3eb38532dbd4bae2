//! What a report opens with, computed from its verdicts: one sentence, and one verdict for each statement.

use super::{ClaimRow, ExperimentRow, Statement};
use crate::experiments::Reproduction;
use crate::theory::claim::{Verdict, is_under};

/// The paper's statements, each represented by the part with the worst verdict.
pub(super) fn statements(claims: &[ClaimRow]) -> Vec<Statement> {
    let printed = || claims.iter().filter(|claim| is_under(&claim.id, "ding") && !claim.id.ends_with("-amended"));
    let is_same = |a: &ClaimRow, b: &ClaimRow| a.id.split('/').nth(1) == b.id.split('/').nth(1);
    let soundness = |claim: &&ClaimRow| match claim.verdict {
        Verdict::Refuted => 0,
        Verdict::Undecided => 1,
        Verdict::Vacuous => 2,
        Verdict::Supported => 3,
    };
    let is_supported = |id: &String| claims.iter().any(|claim| claim.id == *id && claim.verdict == Verdict::Supported);
    let summarise = |claim: &ClaimRow| {
        let parts = || printed().filter(|part| is_same(part, claim));
        let refuted = || parts().filter(|part| part.verdict == Verdict::Refuted);
        let holds_amended = claim.verdict == Verdict::Refuted
            && refuted().all(|part| part.amended_by.as_ref().is_some_and(is_supported));
        let ClaimRow { id, citation, verdict, .. } =
            parts().min_by_key(soundness).filter(|worst| worst.id == claim.id)?;
        Some(Statement { id: id.clone(), citation: citation.clone(), verdict: *verdict, holds_amended })
    };
    printed().filter_map(summarise).collect()
}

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
    about_the_paper(&statements(claims), experiments)
}

fn about_the_paper(statements: &[Statement], experiments: &[ExperimentRow]) -> String {
    let failing: Vec<_> = statements.iter().filter(|statement| statement.verdict == Verdict::Refuted).collect();
    let is_main =
        |statement: &&Statement| ["ding/thm-", "ding/prop-"].iter().any(|kind| statement.id.starts_with(kind));
    let opening =
        if failing.iter().any(is_main) { "A main result of the paper fails" } else { "The paper's main results stand" };
    let remedy =
        if failing.iter().all(|statement| statement.holds_amended) { "hold once amended" } else { "fail as printed" };
    let papers = || experiments.iter().filter(|row| is_under(&row.id, "ding"));
    let figures = match (papers().filter(|row| is_reproduced(row)).count(), papers().count()) {
        (_, 0) => String::new(),
        (reproduced, total) => format!("; {reproduced} of its {total} tables and figures reproduce as described"),
    };
    let (total, failing) = (statements.len(), failing.len());
    format!(
        "{opening}: of its {total} statements, {} held in every test and {failing} {remedy}{figures}.",
        total - failing
    )
}

fn is_reproduced(row: &ExperimentRow) -> bool {
    row.results.verdict == Reproduction::Reproduced
}
