//! Refusals: the values that a mod gets when the host will not do what it asked.

use std::fmt;

/// The result of a call between a mod and its host.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a call was refused. Each kind's number is its status in the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The call failed for a reason that only its message tells.
    Failed = 1,
    /// The handle is dead, forged, from the other side or another mod's.
    DeadHandle = 2,
    /// The handle is alive, but of another class.
    WrongType = 3,
    /// The function belongs to the other side.
    WrongSide = 4,
    /// The manifest does not list the capability that the function needs.
    MissingCapability = 5,
    /// The mod already has as many of these as it may.
    Quota = 6,
    /// An argument is malformed or out of range, such as a NaN position.
    InvalidArgument = 7,
    /// Nothing has that name or path.
    NotFound = 8,
    /// The function cannot be used at this point in the mod's life.
    WrongTime = 9,
    /// The mod has faulted, and its remaining calls have no effect.
    Stopped = 10,
}

impl ErrorKind {
    /// The kind for a status that is not 0. One from a newer host is [`Failed`](Self::Failed).
    pub fn from_status(status: i32) -> Self {
        match status {
            2 => Self::DeadHandle,
            3 => Self::WrongType,
            4 => Self::WrongSide,
            5 => Self::MissingCapability,
            6 => Self::Quota,
            7 => Self::InvalidArgument,
            8 => Self::NotFound,
            9 => Self::WrongTime,
            10 => Self::Stopped,
            _ => Self::Failed,
        }
    }

    /// An error of this kind.
    #[cold]
    pub fn because(self, message: impl Into<String>) -> Error {
        Error(Box::new((self, message.into())))
    }
}

/// A refusal: a kind to match on, and a message for people.
// Boxed, so that a result fits a register on the path where nothing fails.
/// ```
/// use towbar_abi::{ErrorKind, Result};
///
/// fn door_named(name: &str) -> Result<u32> {
///     Err(ErrorKind::NotFound.because(format!("there is no door `{name}`")))
/// }
///
/// let refusal = door_named("back").unwrap_err();
/// assert_eq!((refusal.kind(), refusal.message()), (ErrorKind::NotFound, "there is no door `back`"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, in words.
    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind(), self.message())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

/// With its causes.
#[cfg(feature = "any-error")]
impl<E: Into<Box<dyn std::error::Error>>> From<E> for Error {
    #[cold]
    fn from(error: E) -> Self {
        let error = error.into();
        let causes = std::iter::successors(Some(&*error), |it| it.source());
        ErrorKind::Failed.because(Vec::from_iter(causes.map(ToString::to_string)).join(": "))
    }
}

#[cfg(feature = "any-error")]
impl From<Error> for Box<dyn std::error::Error + Send + Sync> {
    fn from(error: Error) -> Self {
        error.0.1.into()
    }
}

#[cfg(not(feature = "any-error"))]
impl std::error::Error for Error {}

#[cfg(not(feature = "any-error"))]
impl From<String> for Error {
    fn from(message: String) -> Self {
        ErrorKind::Failed.because(message)
    }
}

#[cfg(not(feature = "any-error"))]
impl From<&str> for Error {
    fn from(message: &str) -> Self {
        ErrorKind::Failed.because(message)
    }
}
