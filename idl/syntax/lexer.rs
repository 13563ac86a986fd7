//! Cuts a file into tokens.

use crate::diagnostics::{Diagnostics, Span, is_active};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text,
    Mark,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// The doc comment just before it.
    pub docs: Vec<String>,
    pub starts_line: bool,
}

pub fn tokens<'a>(source: &'a str, file: usize, errors: &mut Diagnostics) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let (mut docs, mut starts_line, mut start) = (Vec::new(), true, 0);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let (kind, length, problem) = next(rest, first);
        let (text, span) = (&rest[..length], Span { file, start, end: start + length });
        if let Some(problem) = problem {
            errors.error(span, problem);
        }
        if let Some(kind) = kind {
            tokens.push(Token { kind, text, span, docs: std::mem::take(&mut docs), starts_line });
            starts_line = false;
        } else if let Some(line) = text.strip_prefix("///").filter(|line| !line.starts_with('/')) {
            docs.push(plain_text(line.strip_prefix(' ').unwrap_or(line)));
        }
        starts_line |= first == '\n';
        start += length;
    }
    let end = source.trim_end().len();
    let span = Span { file, start: end, end };
    tokens.push(Token { kind: Kind::End, text: "", span, docs, starts_line: true });
    tokens
}

/// A sound file without its comments and layout, in lines that are short enough for a literal.
pub fn bare_lines(source: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let all = tokens(source, 0, &mut Diagnostics::default());
    for Token { text, .. } in all.into_iter().filter(|it| it.kind != Kind::End) {
        match lines.last_mut().filter(|line| line.len() + text.len() < 88) {
            Some(line) => *line += &format!(" {text}"),
            None => lines.push(text.into()),
        }
    }
    lines
}

/// The token at the start of `rest`, its length, and what is wrong with it.
fn next(rest: &str, first: char) -> (Option<Kind>, usize, Option<String>) {
    let line = || rest.find('\n').unwrap_or(rest.len());
    if first.is_whitespace() {
        (None, first.len_utf8(), None)
    } else if rest.starts_with("//") {
        (None, line(), None)
    } else if let Some(comment) = rest.strip_prefix("/*") {
        match comment.find("*/") {
            Some(length) => (None, length + 4, None),
            None => (None, rest.len(), Some("this comment has no `*/`".into())),
        }
    } else if first.is_ascii_digit() {
        (Some(Kind::Number), number_length(rest), None)
    } else if first.is_alphabetic() || first == '_' {
        let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        (Some(Kind::Word), length, name_problem(&rest[..length]))
    } else if first == '"' {
        match text_length(rest) {
            Some(length) => (Some(Kind::Text), length, None),
            None => (None, line(), Some("this text has no closing `\"`".into())),
        }
    } else if rest.starts_with("->") {
        (Some(Kind::Mark), 2, None)
    } else {
        (Some(Kind::Mark), first.len_utf8(), None)
    }
}

fn name_problem(name: &str) -> Option<String> {
    if !name.is_ascii() {
        Some("a name holds only ASCII letters, digits and `_`".into())
    } else if name.bytes().all(|byte| byte == b'_') {
        Some("a name needs a letter or a digit".into())
    } else if name.len() > limits::NAME_LENGTH {
        Some(format!("a name has at most {} characters", limits::NAME_LENGTH))
    } else {
        None
    }
}

fn number_length(rest: &str) -> usize {
    let mut previous = ' ';
    rest.find(|c: char| {
        let in_exponent = matches!((previous, c), ('e' | 'E', '+' | '-'));
        previous = c;
        !(c.is_ascii_alphanumeric() || c == '_' || c == '.' || in_exponent)
    })
    .unwrap_or(rest.len())
}

fn text_length(rest: &str) -> Option<usize> {
    let mut escaped = false;
    for (at, c) in rest.char_indices().skip(1).take_while(|&(_, c)| c != '\n') {
        if c == '"' && !escaped {
            return Some(at + 1);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

/// Drops what would end or reorder a comment in some language, so that docs stay text.
pub fn plain_text(line: &str) -> String {
    let line = line.replace('\t', "    ");
    line.trim_end().chars().filter(|&c| !is_active(c)).collect()
}
