//! What is wrong with a mod: the cause, where it is, and what to do.

use std::fmt;

use crate::text::Inert;

/// An error or a warning about a mod's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    message: String,
    place: Option<String>,
    help: Option<String>,
}

impl Problem {
    /// A problem with this cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, help: None }
    }

    /// Names the file, and perhaps the line and column, at fault.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    /// Adds the next step.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Puts words before the cause.
    pub fn within(self, context: impl fmt::Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The cause, the place and the next step, in one line.
    pub fn summary(&self) -> String {
        let place = self.place.iter().map(|place| format!(" ({place})"));
        let help = self.help.iter().map(|help| format!("; {help}"));
        std::iter::once(self.message.clone()).chain(place).chain(help).collect()
    }
}

/// The form for a terminal, with the place and the next step on lines of their own.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Inert(&self.message))?;
        self.place.iter().try_for_each(|place| write!(f, "\n  --> {}", Inert(place)))?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {}", Inert(help)))
    }
}

impl std::error::Error for Problem {}
