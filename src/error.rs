use std::path::Path;

use crate::checker;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a job gave no result. A result that shows something to be wrong is not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Bad usage or bad input, with its place and cause.
    #[error("{0}")]
    Input(String),
    /// The input is fine, but the job could not be finished.
    #[error("{0}")]
    Unfinished(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    pub fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }

    /// Names the file that bad input came from.
    pub fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{}: {cause}", path.display())),
            other => other,
        }
    }
}

impl From<checker::Error> for Error {
    fn from(error: checker::Error) -> Self {
        match error {
            checker::Error::Interrupted => Self::Interrupted,
            other => Self::input(other),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::input(error)
    }
}
