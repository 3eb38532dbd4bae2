//! What a solver gives back, and its form as a line of JSON.

use std::fmt;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::crosscheck::cases::Problem;

/// A message from a solver is cut to this many characters.
const MAX_MESSAGE: usize = 400;

/// A solver's reply to one case.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// All the entries, row by row.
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
    /// The reply was not a matrix of numbers of the case's shape.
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
    p: Option<IgnoredAny>,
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

#[derive(Deserialize)]
struct Plan<T> {
    p: T,
}

/// A matrix as JSON spells it. A null is an entry that is not finite.
type Entries = Vec<Vec<Option<f64>>>;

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

    pub(super) fn of_shape(self, [m, n]: [usize; 2]) -> Self {
        match self.matrix().map(<[f64]>::len) {
            Some(count) if count != m * n => {
                Self::none(Reason::Garbage, format!("the answer has {count} entries, not {m} × {n}"))
            }
            _ => self,
        }
    }

    /// `None` if the text is other output, or names a case other than `problem`.
    pub fn from_json(text: &[u8], problem: &Problem) -> Option<Self> {
        let text = String::from_utf8_lossy(text);
        let text = Some(text.trim_start_matches('\u{feff}').trim()).filter(|text| text.starts_with('{'))?;
        // Python and Julia write these words, though JSON has none of them.
        let json =
            ["-Infinity", "Infinity", "NaN"].iter().fold(text.to_owned(), |json, word| json.replace(word, "null"));
        if parse::<Named>(&json).is_some_and(|named| named.id != problem.id) {
            return None;
        }
        let garbage = |message: String| means_to_answer(text, problem).then(|| Self::none(Reason::Garbage, message));
        let has_answer = match serde_json::from_str::<Keys>(&json) {
            Ok(Keys { a, p }) => if problem.is_transport() { p } else { a }.is_some(),
            Err(cause) => return garbage(format!("the reply is not JSON: {cause}")),
        };
        match parse::<Refusal>(text).or_else(|| parse(&json)) {
            Some(Refusal { error }) if !(has_answer && error.is_empty()) => Some(Self::none(Reason::Refusal, error)),
            _ if has_answer => Some(Self::from_answer(&json, problem)),
            _ if problem.is_transport() && parse::<Answer<Entries>>(&json).is_some() => {
                Some(Self::none(Reason::Garbage, "a transport plan goes under \"p\", not \"a\""))
            }
            _ => garbage(format!("{:?} is null", problem.answer_key())),
        }
    }

    fn from_answer(json: &str, problem: &Problem) -> Self {
        let ([m, n], key) = (problem.shape(), problem.answer_key());
        // MATLAB and R write a single row or column as a flat list, and a 1 × 1 matrix as a bare number.
        let flat = || answer_in(json, problem).or_else(|| answer_in(json, problem).map(|only: f64| vec![Some(only)]));
        let from_flat =
            |line: Vec<Option<f64>>| if m == 1 { vec![line] } else { line.chunks(1).map(Vec::from).collect() };
        let rows = answer_in::<Entries>(json, problem).or_else(|| flat().filter(|_| m.min(n) == 1).map(from_flat));
        let cause = match rows {
            Some(rows) if rows.len() == m && rows.iter().all(|row| row.len() == n) => {
                return Self::Matrix(rows.into_iter().flatten().map(|entry| entry.unwrap_or(f64::NAN)).collect());
            }
            Some(rows) if rows.windows(2).all(|pair| pair[0].len() == pair[1].len()) => {
                format!("{key:?} is {} × {}, not {m} × {n}", rows.len(), rows.first().map_or(0, Vec::len))
            }
            Some(_) => format!("the rows of {key:?} differ in length"),
            None => format!("{key:?} is not a list of rows of numbers"),
        };
        Self::none(Reason::Garbage, cause)
    }
}

/// What the reply holds under the problem's key, if that is a `T`.
fn answer_in<T: DeserializeOwned>(json: &str, problem: &Problem) -> Option<T> {
    if problem.is_transport() { parse(json).map(|Plan { p }| p) } else { parse(json).map(|Answer { a }| a) }
}

/// Whether the first key is that of the answer, in either kind of quote.
pub(super) fn means_to_answer(text: &str, problem: &Problem) -> bool {
    let quoted = ['"', '\''].map(|quote| format!("{quote}{}{quote}", problem.answer_key()));
    text.strip_prefix('{').is_some_and(|rest| quoted.iter().any(|key| rest.trim_start().starts_with(key)))
}
