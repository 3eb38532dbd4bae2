//! What people call the columns and rows that hold no measurements.

/// A column that is certain to name the rows, if it comes first and its values are distinct.
const INDEX: [&str; 8] = ["id", "idx", "index", "row", "name", "node", "no", "unnamed 0"];
/// A column that names the rows, or else counts or measures something.
const POSSIBLE_ID: [&str; 12] =
    ["sample", "subject", "patient", "case", "item", "key", "code", "number", "nr", "obs", "rowid", "gene"];
const CLASS: [&str; 12] =
    ["label", "labels", "class", "classes", "cluster", "group", "target", "species", "category", "truth", "gt", "gnd"];
const SOURCE: [&str; 6] = ["source", "src", "from", "node1", "node 1", "from node id"];
const TARGET: [&str; 7] = ["target", "dst", "dest", "to", "node2", "node 2", "to node id"];
/// With pandas' `All`, and the word of the commonest spreadsheet languages.
const TOTAL: [&str; 9] = ["total", "totals", "sum", "all", "summe", "gesamt", "totale", "totaal", "σ"];
const SUMMARY: [&str; 14] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "all",
    "overall",
    "mean",
    "means",
    "average",
    "avg",
    "median",
    "std",
    "stdev",
];
/// These may as well name a row of data: Max is a person, and SD a state.
const STATISTIC: [&str; 15] = [
    "sd",
    "dev",
    "stddev",
    "deviation",
    "var",
    "variance",
    "se",
    "sem",
    "min",
    "minimum",
    "max",
    "maximum",
    "range",
    "count",
    "n",
];
const WEIGHT: [&str; 6] = ["weight", "weights", "w", "similarity", "affinity", "strength"];
/// The margins of a transportation tableau.
const WEIGHT_OF_SIDE: [&str; 8] = ["supply", "supplies", "demand", "demands", "capacity", "weight", "weights", "mass"];
/// What a list says about an edge besides its weight.
const EDGE_DETAIL: [&str; 11] =
    ["time", "timestamp", "ts", "date", "datetime", "year", "type", "kind", "edge", "eid", "link"];

/// A heading's words in lower case: `sampleID` and `Sample_Id` both give `sample id`.
fn words(heading: &str) -> String {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for character in heading.chars() {
        if follows_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = character.is_lowercase();
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_among(list: &[&str], heading: &str) -> bool {
    list.contains(&&*words(heading))
}

fn ends_among(list: &[&str], heading: &str) -> bool {
    words(heading).rsplit(' ').next().is_some_and(|last| list.contains(&last))
}

/// `id`, `sample_id` or no heading at all; but not `cluster_id`.
pub fn is_index(heading: &str) -> bool {
    let is_id = ends_among(&["id"], heading) && !is_class(heading);
    ["", "#"].contains(&heading) || is_among(&INDEX, heading) || is_id
}

pub fn may_be_id(heading: &str) -> bool {
    is_index(heading) || ends_among(&POSSIBLE_ID, heading)
}

/// `label`, `true_label` or `cluster_id`.
pub fn is_class(heading: &str) -> bool {
    let words = words(heading);
    ends_among(&CLASS, words.strip_suffix(" id").unwrap_or(&words))
}

pub fn is_source(heading: &str) -> bool {
    is_among(&SOURCE, heading)
}

pub fn is_target(heading: &str) -> bool {
    is_among(&TARGET, heading)
}

/// `Total` or `Grand total`.
pub fn is_total(name: &str) -> bool {
    ends_among(&TOTAL, name)
}

/// A name that says, whatever the numbers beside it, that its row sums up the others.
pub fn is_summary(name: &str) -> bool {
    is_among(&SUMMARY, name)
}

/// `SD`, `Max` or `25%`: a summary if its numbers or the rows above it say so too.
pub fn may_be_summary(name: &str) -> bool {
    is_summary(name) || is_total(name) || ends_among(&STATISTIC, name) || name.ends_with('%')
}

/// The heading that pandas gives an index without a name, on writing it or on reading it back.
pub fn is_unnamed(heading: &str) -> bool {
    heading.is_empty() || heading.starts_with("Unnamed: ")
}

/// `weight` or `edge_weight`.
pub fn is_weight(heading: &str) -> bool {
    ends_among(&WEIGHT, heading)
}

/// `timestamp`, `id` or `label`: in a list of edges, no weight.
pub fn is_edge_detail(heading: &str) -> bool {
    ends_among(&EDGE_DETAIL, heading) || is_index(heading) || is_class(heading)
}

/// `edge`, `edge_id` or `index`; but not `user_id`, which may be an end of the edge.
pub fn is_edge_number(heading: &str) -> bool {
    is_among(&["edge", "edge id", "eid", "link", "link id", "idx", "index", "row", "unnamed 0"], heading)
}

pub(crate) fn is_weight_of_side(heading: &str) -> bool {
    WEIGHT_OF_SIDE.contains(&words(heading).as_str())
}
