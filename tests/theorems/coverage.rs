//! Every numbered statement, table and figure of the paper has a row in the report.

use dsverify::experiments;
use dsverify::theory::claims;

/// The footnotes left out (1 to 4, 8, 10 and 12 to 14) give affiliations or definitions, or are part of another row.
const STATEMENTS: [&str; 19] = [
    "prop-2.1",
    "thm-2.2",
    "cor-2.3",
    "cor-2.4",
    "cor-2.5",
    "remark-3.1",
    "thm-3.2",
    "def-3.3",
    "remark-3.4",
    "thm-3.5",
    "remark-3.6",
    "remark-3.7",
    "thm-3.8",
    "lemma-a.1",
    "footnote-5",
    "footnote-6",
    "footnote-7",
    "footnote-9",
    "footnote-11",
];

const TABLES_AND_FIGURES: [&str; 6] = ["table-1", "fig-1", "fig-2", "fig-3", "fig-4", "fig-5"];

/// What follows `ding/` in the ids that are neither a part nor an amendment.
fn rows(ids: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let names = ids.filter_map(|id| id.strip_prefix("ding/"));
    sorted(names.filter(|name| !name.contains('/') && !name.ends_with("-amended")))
}

fn sorted(names: impl IntoIterator<Item = &'static str>) -> Vec<&'static str> {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_unstable();
    names
}

#[test]
fn every_statement_has_a_claim() {
    assert_eq!(rows(claims::ALL.iter().map(|claim| claim.about().id)), sorted(STATEMENTS));
}

#[test]
fn every_table_and_figure_has_an_experiment() {
    assert_eq!(rows(experiments::ALL.iter().map(|experiment| experiment.id)), sorted(TABLES_AND_FIGURES));
}
