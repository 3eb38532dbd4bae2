//! Cluster labels, which may be numbers or words.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::notes::{counted, excerpt};
use crate::number::Number;
use crate::text::cells::{float, is_word};
use crate::{Error, Notes, PointNames, Rational, Result, Wording};

/// One label for each point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelList {
    /// Each point's cluster, as an index into `names`.
    pub ids: Vec<usize>,
    /// The distinct labels in increasing order: numbers by value, then words.
    pub names: Vec<String>,
}

/// `1`, `1.0` and `1e0` are one label.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label<'a> {
    Number(Rational),
    Word(&'a str),
}

impl LabelList {
    /// The labels that are written so.
    pub fn from_words(words: &[impl AsRef<str>]) -> Self {
        let mut ids: HashMap<&str, usize> = words.iter().map(|word| (word.as_ref(), 0)).collect();
        let label = |word| Rational::parse(str::as_bytes(word)).map_or(Label::Word(word), Label::Number);
        let mut distinct: Vec<(Label, &str)> = ids.keys().map(|&word| (label(word), word)).collect();
        distinct.sort_unstable();
        let mut names = Vec::new();
        for spellings in distinct.chunk_by(|a, b| a.0 == b.0) {
            ids.extend(spellings.iter().map(|&(_, word)| (word, names.len())));
            names.push(match &spellings[0] {
                (Label::Number(x), _) if x.is_int() => x.to_string(),
                (_, word) => (*word).to_owned(),
            });
        }
        Self { ids: words.iter().map(|word| ids[word.as_ref()]).collect(), names }
    }
}

/// Labels in the order in which they were given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedLabels {
    /// Numbers or words, as text.
    pub words: Vec<String>,
    /// The name of the point that each belongs to.
    pub names: Option<Vec<String>>,
}

impl NamedLabels {
    /// The labels of `n` points, matched to the points by name if both have names.
    pub fn for_points(
        &self,
        n: usize,
        point_names: PointNames,
        by_position: bool,
        wording: Wording,
        notes: &mut Notes,
    ) -> Result<LabelList> {
        if let Some(at) = self.words.iter().position(String::is_empty) {
            return Err(Error::Input(format!("label {at} (counting from 0) is empty")));
        }
        let order = match (point_names.rows, self.names.as_deref()) {
            _ if by_position => None,
            (_, Some(labels)) => point_names.find(labels, wording, notes)?,
            (Some(_), None) => {
                notes.facts.push("they have no names, so they go with the points by position".to_owned());
                None
            }
            (None, None) => None,
        };
        if self.words.len() != n {
            return Err(Error::Input(format!("there are {} labels for {n} points", self.words.len())));
        }
        let mut labels = LabelList::from_words(&self.words);
        if let Some(order) = order {
            labels.ids = order.iter().map(|&at| labels.ids[at]).collect();
        }
        notes.facts.insert(0, format!("read {} of {}", counted(n, "label"), counted(labels.names.len(), "cluster")));
        Ok(labels)
    }
}

/// Whether a cell of labels says that there is none.
pub(crate) fn marks_missing(word: &str) -> bool {
    ["NA", "<NA>", "N/A", "#N/A"].contains(&word) || float(word.as_bytes()).is_some_and(f64::is_nan)
}

/// Refuses labels that may be one label typed in two ways.
pub(crate) fn check_spellings(labels: &[String]) -> Result<()> {
    let refusal = |pair| Err(Error::Input(format!("the labels {pair}; spell them alike, or rename one")));
    near_duplicates(labels).map_or(Ok(()), refusal)
}

/// Describes two words that are as near as `Cat`, `cat` and `cat.` are. Single letters are taken as they are.
pub(crate) fn near_duplicates(words: &[String]) -> Option<String> {
    let mut seen = HashSet::new();
    let mut spellings = HashMap::new();
    for word in words {
        if !seen.insert(word) || word.chars().nth(1).is_none() || !is_word(word.as_bytes()) {
            continue;
        }
        let plain: String = word.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        if let Some(other) = spellings.insert(plain, word) {
            let [other, word] = [other, word].map(excerpt);
            return Some(format!("{other} and {word} differ only in case, a final point or Unicode form"));
        }
    }
    None
}
