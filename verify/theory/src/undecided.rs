//! How a check says that it failed. Claims and the checks of solvers' proposals share this.

/// Why an instance could not be decided: most often, a solver's proposal failed its check.
#[derive(Clone, Debug, PartialEq)]
pub struct Undecided(pub String);

impl From<crate::Error> for Undecided {
    fn from(error: crate::Error) -> Self {
        Self(error.to_string())
    }
}

/// Fails with `message` unless `condition` holds.
pub fn require(condition: bool, message: impl Into<String>) -> Result<(), String> {
    if condition { Ok(()) } else { Err(message.into()) }
}
