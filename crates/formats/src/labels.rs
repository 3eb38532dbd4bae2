//! Cluster labels, which may be numbers or words.

use std::collections::HashMap;

use super::number::Number;
use crate::Rational;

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
