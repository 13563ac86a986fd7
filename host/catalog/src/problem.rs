//! What is wrong with a mod: the cause, where it is, and what to do.

use std::fmt;
use std::path::Path;

use crate::naming::{Text, with_names};
use crate::text::Inert;
use crate::{Edit, Listing, Wanted};

/// An error or a warning about a mod's files.
///
/// ```
/// use towbar_catalog::Problem;
///
/// let problem = Problem::new("there is no such hat").at("hats.json:2:1").help("name a hat of the game");
/// assert_eq!((problem.place(), problem.next_step()), (Some("hats.json:2:1"), Some("name a hat of the game")));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem(Box<Parts>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Parts {
    message: Text,
    place: Option<String>,
    quote: Option<String>,
    help: Option<Text>,
    lacking: Option<Wanted>,
    fix: Option<Edit>,
    choices: Vec<Edit>,
}

impl Problem {
    /// A problem with this cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Parts { message: message.into().into(), ..Parts::default() }))
    }

    /// For `map_err`, on an attempt to `verb` a file.
    #[doc(hidden)]
    pub fn cannot<E: fmt::Display>(verb: &str, path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// Names the file, and perhaps the line and column, at fault.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = Some(place.to_string());
        self
    }

    pub(crate) fn quoting(mut self, quote: Option<String>) -> Self {
        self.0.quote = quote;
        self
    }

    /// Adds the next step.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into().into());
        self
    }

    /// Adds the change to the catalog that takes the next step.
    #[doc(hidden)]
    pub fn fixed_by(mut self, fix: Edit) -> Self {
        self.0.fix = Some(fix);
        self
    }

    pub(crate) fn for_lack_of(mut self, wanted: Wanted) -> Self {
        self.0.lacking = Some(wanted);
        self
    }

    /// The mod that would mend it, if a source has that.
    pub fn lacking(&self) -> Option<&Wanted> {
        self.0.lacking.as_ref()
    }

    /// The same for a window: where it has the id of a mod, it gets that mod's name.
    pub fn with_names(mut self, listing: &Listing) -> Self {
        for text in [&mut self.0.message].into_iter().chain(&mut self.0.help) {
            *text = with_names(text.marked(), |id| listing.name_of(id)).into();
        }
        self
    }

    pub(crate) fn offering(mut self, choices: Vec<Edit>) -> Self {
        self.0.choices = choices;
        self
    }

    /// Puts words before the cause.
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message.marked()).into();
        self
    }

    /// The cause alone.
    pub fn message(&self) -> &str {
        &self.0.message.plain
    }

    /// The file, and perhaps the line and column, at fault.
    pub fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// The text at that place.
    pub fn quote(&self) -> Option<&str> {
        self.0.quote.as_deref()
    }

    /// What to do, in words.
    pub fn next_step(&self) -> Option<&str> {
        self.0.help.as_ref().map(|it| &*it.plain)
    }

    /// What to do, as a change to the catalog.
    pub fn fix(&self) -> Option<&Edit> {
        self.0.fix.as_ref()
    }

    /// The changes that the player must pick one of. For the variants of a mod, each is an
    /// [`Edit::Install`] whose first path is that variant.
    pub fn choices(&self) -> &[Edit] {
        &self.0.choices
    }

    /// The cause, the place and the next step, in one line.
    pub fn summary(&self) -> String {
        let place = self.place().map(|place| format!(" ({place})"));
        let quote = self.quote().map(|quote| format!(" in `{quote}`"));
        let help = self.next_step().map(|help| format!("; {help}"));
        [Some(self.message().to_owned()), place, quote, help].into_iter().flatten().collect()
    }
}

/// The form for a terminal, with the place and the next step on lines of their own.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Inert(self.message()))?;
        let lines = [("-->", self.place()), ("  |", self.quote()), ("help:", self.next_step())];
        lines.into_iter().try_for_each(|(label, text)| {
            text.map_or(Ok(()), |text| write!(f, "\n  {label} {}", Inert(text)))
        })
    }
}

impl std::error::Error for Problem {}
