//! What goes wrong in one try.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Breakdown, RecordedFault};

/// What is the same each time that one thing goes wrong. Its tick and its figures need not be.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(tag = "what", rename_all = "lowercase")]
#[allow(missing_docs, reason = "the fields are those of a `RecordedFault` and a `Failure`")]
#[non_exhaustive]
pub enum Symptom {
    /// A mod is stopped.
    Fault { id: String, side: String, hook: Option<String>, kind: String },
    /// A step of the scenario fails.
    Failure { expected: String, place: Option<String> },
    /// The game's process ends.
    Crash,
    /// It stops answering.
    Hang,
}

/// How one try went.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The game ran, and these went wrong.
    Ran(Vec<Symptom>),
    /// It did not start, for this reason, and perhaps by crashing or hanging. Unless that is what
    /// is sought, the try says nothing.
    NotStarted(String, Option<Symptom>),
}

impl Verdict {
    /// All that went wrong.
    pub fn symptoms(&self) -> &[Symptom] {
        match self {
            Self::Ran(found) => found,
            Self::NotStarted(_, fatal) => fatal.as_slice(),
        }
    }
}

impl Symptom {
    pub(super) fn of(fault: &RecordedFault) -> Self {
        let RecordedFault { id, side, hook, kind, .. } = fault.clone();
        Self::Fault { id, side, hook, kind }
    }

    pub(super) fn mod_id(&self) -> Option<&str> {
        if let Self::Fault { id, .. } = self { Some(id) } else { None }
    }

    /// Whether it is the end of the whole game.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Crash | Self::Hang)
    }
}

impl From<Breakdown> for Symptom {
    fn from(breakdown: Breakdown) -> Self {
        if breakdown == Breakdown::Hung { Self::Hang } else { Self::Crash }
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault { id, side, hook: Some(hook), kind } => {
                write!(f, "the {kind} fault of {id}, in {hook} on the {side}")
            }
            Self::Fault { id, side, kind, .. } => {
                write!(f, "the {kind} fault of {id}, on the {side}")
            }
            Self::Failure { expected, .. } => {
                write!(f, "a failure where the scenario expects {expected}")
            }
            Self::Crash => f.write_str("the crash"),
            Self::Hang => f.write_str("the hang"),
        }
    }
}
