//! What a solver gives back, and its form as a line of JSON.

use std::fmt;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

/// A message from a solver is cut to this many characters.
const MAX_MESSAGE: usize = 400;

/// A solver's reply to one case.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// All n² entries, row by row.
    Matrix(Vec<f64>),
    /// No matrix, for this reason.
    None(NoAnswer),
}

/// Not a wrong answer, and not a pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct NoAnswer {
    /// The kind of failure.
    pub reason: Reason,
    /// What happened, in words.
    pub message: String,
}

/// Why a case has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// The solver said that it could not solve the case.
    Refusal,
    /// The program ended, or the function raised an error.
    Crash,
    /// No reply came in time.
    Timeout,
    /// The reply was not an n × n matrix of numbers.
    Garbage,
    /// There is no file of answers for the case.
    Missing,
    /// The case was not asked, after too many timeouts.
    Skipped,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The keys that tell a reply from other output.
#[derive(Deserialize)]
struct Keys {
    a: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Named {
    id: String,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

#[derive(Deserialize)]
struct Answer<T> {
    a: T,
}

fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok()
}

impl Reply {
    /// The message is the solver's own text, so it is cut short and cleared of control characters.
    pub fn none(reason: Reason, message: impl AsRef<str>) -> Self {
        let printable = |character: char| {
            if character.is_control() || ('\u{fffe}'..='\u{ffff}').contains(&character) { ' ' } else { character }
        };
        Self::None(NoAnswer {
            reason,
            message: message.as_ref().trim().chars().take(MAX_MESSAGE).map(printable).collect(),
        })
    }

    /// The answer, if there is one.
    pub fn matrix(&self) -> Option<&[f64]> {
        match self {
            Self::Matrix(a) => Some(a),
            Self::None(_) => None,
        }
    }

    pub(super) fn of_size(self, n: usize) -> Self {
        match self.matrix().map(<[f64]>::len) {
            Some(count) if count != n * n => {
                Self::none(Reason::Garbage, format!("the answer has {count} entries, not {n} × {n}"))
            }
            _ => self,
        }
    }

    /// `None` if the text is other output, or names a case other than `id`.
    pub fn from_json(text: &[u8], id: &str) -> Option<Self> {
        let text = String::from_utf8_lossy(text);
        let text = Some(text.trim_start_matches('\u{feff}').trim()).filter(|text| text.starts_with('{'))?;
        // Python and Julia write these words, though JSON has none of them.
        let json =
            ["-Infinity", "Infinity", "NaN"].iter().fold(text.to_owned(), |json, word| json.replace(word, "null"));
        if parse::<Named>(&json).is_some_and(|named| named.id != id) {
            return None;
        }
        match serde_json::from_str::<Keys>(&json) {
            Ok(Keys { a: Some(_) }) if parse::<Refusal>(&json).is_none_or(|refusal| refusal.error.is_empty()) => {
                Some(Self::from_answer(&json))
            }
            Ok(_) => parse::<Refusal>(text)
                .or_else(|| parse(&json))
                .map(|refusal| Self::none(Reason::Refusal, refusal.error))
                .or_else(|| means_to_answer(text).then(|| Self::none(Reason::Garbage, "\"a\" is null"))),
            Err(cause) => {
                means_to_answer(text).then(|| Self::none(Reason::Garbage, format!("the reply is not JSON: {cause}")))
            }
        }
    }

    fn from_answer(json: &str) -> Self {
        // MATLAB and R write a 1 × 1 matrix as a bare number.
        let scalar = || parse::<Answer<f64>>(json).map(|answer| vec![vec![Some(answer.a)]]);
        match parse::<Answer<Vec<Vec<Option<f64>>>>>(json).map(|answer| answer.a).or_else(scalar) {
            Some(rows) if rows.iter().all(|row| row.len() == rows.len()) => {
                Self::Matrix(rows.into_iter().flatten().map(|entry| entry.unwrap_or(f64::NAN)).collect())
            }
            Some(_) => Self::none(Reason::Garbage, "\"a\" is not square"),
            None => Self::none(Reason::Garbage, "\"a\" is not a list of rows of numbers"),
        }
    }
}

/// Whether the first key is `a`, in either kind of quote.
pub(super) fn means_to_answer(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(|rest| ["\"a\"", "'a'"].iter().any(|key| rest.trim_start().starts_with(key)))
}
