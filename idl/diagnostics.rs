//! Errors in IDL files, and how they are shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rapidfuzz::distance::osa;

use crate::limits;

/// A stretch of one source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

#[derive(Debug)]
pub struct Diagnostic {
    span: Span,
    message: String,
    help: Option<String>,
    related: Option<(Span, &'static str)>,
}

impl Diagnostic {
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Points at a second place in the same file.
    pub fn related(&mut self, span: Span, label: &'static str) -> &mut Self {
        self.related = Some((span, label));
        self
    }
}

/// The text of each file that was read, and all that is wrong in them.
#[derive(Debug, Default)]
pub struct Diagnostics {
    files: Vec<(String, String)>,
    found: Vec<Diagnostic>,
}

impl Diagnostics {
    /// Keeps a file's text, and returns the number by which spans name it.
    pub fn add_file(&mut self, path: String, text: String) -> usize {
        self.files.push((path, text));
        self.files.len() - 1
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.found.push_mut(Diagnostic { span, message: message.into(), help: None, related: None })
    }

    /// Reports an unknown name, with the nearest known one if any is near.
    pub fn unknown<'a>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> &mut Diagnostic {
        // The search is linear, so it stops once the errors are no longer shown.
        let near = (self.found.len() < limits::ERRORS_SHOWN).then(|| nearest(name, known));
        let error = self.error(span, format!("unknown {what} `{name}`"));
        match near.flatten() {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None => error,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn finish(mut self) -> Result<(), Errors> {
        if self.found.is_empty() {
            return Ok(());
        }
        let count = self.found.len();
        self.found.truncate(limits::ERRORS_SHOWN);
        self.found.sort_by_key(|error| error.span);
        let mut shown: Vec<String> = self.found.iter().map(|error| self.render(error)).collect();
        if count > shown.len() {
            shown.push(format!("error: and {} more", count - shown.len()));
        }
        Err(Errors {
            messages: shown,
            places: self.found.iter().map(|it| self.place(it)).collect(),
            count,
        })
    }

    fn place(&self, error: &Diagnostic) -> ErrorPlace {
        let (path, text) = &self.files[error.span.file];
        let before = &text[..text.floor_char_boundary(error.span.start)];
        let help = error.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
        ErrorPlace {
            path: path.clone(),
            line: before.split('\n').count(),
            summary: inert(&format!("{}{help}", error.message)),
        }
    }

    fn render(&self, error: &Diagnostic) -> String {
        let (path, text) = &self.files[error.span.file];
        let mut snippet = Snippet::source(text.as_str())
            .path(path.as_str())
            .annotation(AnnotationKind::Primary.span(error.span.range()));
        if let Some((span, label)) = error.related {
            snippet = snippet.annotation(AnnotationKind::Context.span(span.range()).label(label));
        }
        let help = error.help.iter().map(|help| Level::HELP.message(help));
        let group = Level::ERROR.primary_title(&error.message).element(snippet).elements(help);
        inert(&Renderer::plain().render(&[group]))
    }
}

/// Whether a character does something to a terminal, or to the text around it.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A message quotes its file, which may be a mod's.
fn inert(message: &str) -> String {
    message.replace(|c| c != '\n' && is_active(c), "\u{fffd}")
}

fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let distance =
        |other: &str| osa::distance(name.to_lowercase().chars(), other.to_lowercase().chars());
    let (distance, near) = known.into_iter().map(|other| (distance(other), other)).min()?;
    (distance <= (name.len() / 3).max(1)).then_some(near)
}

/// All that is wrong with an IDL file and the files it uses. It prints as a compiler's errors do.
#[derive(Clone, Debug)]
pub struct Errors {
    messages: Vec<String>,
    places: Vec<ErrorPlace>,
    count: usize,
}

/// Where an error is, for an editor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ErrorPlace {
    /// Its file.
    pub path: String,
    /// From 1.
    pub line: usize,
    /// What is wrong and what to do, in one line.
    pub summary: String,
}

impl Errors {
    #[doc(hidden)]
    pub fn unreadable(cause: String) -> Self {
        Self { messages: vec![inert(&format!("error: {cause}"))], places: Vec::new(), count: 0 }
    }

    /// Each error, with the line that it is on.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }

    /// Where each of those is. There are none when the file could not be read at all.
    pub fn places(&self) -> &[ErrorPlace] {
        &self.places
    }

    /// How many errors were found. It is 0 when the file could not be read at all.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.messages.join("\n\n"))
    }
}

impl std::error::Error for Errors {}
