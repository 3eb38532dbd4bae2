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
const SUMMARY: [&str; 9] = ["total", "totals", "subtotal", "sum", "mean", "average", "avg", "median", "std"];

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
    is_among(&SUMMARY, name) || is_among(&["grand total"], name)
}
