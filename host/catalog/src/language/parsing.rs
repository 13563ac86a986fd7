//! Parsing a Fluent file that anyone may have written. The library recurses as deeply as a message
//! nests and does all that one asks, so a message that goes beyond what a translator needs is left out.

use std::collections::BTreeSet;
use std::ops::Range;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::{
    CallArguments, Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey,
};

use crate::{Problem, limits, text};

/// The `{` and `(` of one message.
const BRACKETS: usize = 128;
const DEPTH: usize = 8;
const VARIANTS: usize = 64;
const OPTIONS: usize = 8;
const NUMBER_LENGTH: usize = 12;

/// More than these are not worth listing.
const PROBLEMS: usize = 20;

pub struct Parsed {
    /// Without the messages that are broken.
    pub resource: FluentResource,
    pub problems: Vec<Problem>,
}

impl Parsed {
    pub fn new(shown: &str, bytes: &[u8]) -> Result<Self, Problem> {
        let text = text::decode(bytes).ok_or_else(|| {
            Problem::new("this is not UTF-8").at(shown).help("save the file as UTF-8")
        })?;
        let (mut sound, mut problems, mut keys) = (String::new(), Vec::new(), BTreeSet::new());
        for entry in entries(&text) {
            let source = without_comments(&text[entry.clone()]);
            let flaw = match key_of(&source) {
                Some(key) if !keys.insert(key.to_owned()) => {
                    Some((0, format!("`{key}` is there twice, and the first is used")))
                }
                _ => flaw_in(&source),
            };
            match flaw {
                None => sound.push_str(&source),
                Some((offset, why)) if problems.len() < PROBLEMS => {
                    let before = text[..entry.start].bytes().chain(source.bytes().take(offset));
                    let line = before.filter(|&it| it == b'\n').count() + 1;
                    problems.push(Problem::new(why).at(format!("{shown}:{line}")));
                }
                Some(_) => {}
            }
        }
        let resource = FluentResource::try_new(sound).unwrap_or_else(|(resource, _)| resource);
        Ok(Self { resource, problems })
    }
}

/// The name of the message or the term that a line begins.
fn key_of(line: &str) -> Option<&str> {
    let end = line.find(|it: char| !it.is_ascii_alphanumeric() && it != '-' && it != '_')?;
    (end > 0 && line[end..].trim_start_matches(' ').starts_with('=')).then(|| &line[..end])
}

/// No message goes on past a line that begins another.
fn entries(text: &str) -> Vec<Range<usize>> {
    let (mut starts, mut offset) = (vec![0], 0);
    for line in text.split_inclusive('\n') {
        starts.extend((offset > 0 && key_of(line).is_some()).then_some(offset));
        offset += line.len();
    }
    starts.push(text.len());
    starts.windows(2).map(|it| it[0]..it[1]).collect()
}

/// Each line keeps its place. Editors indent with tabs, which Fluent does not take for an indent.
fn without_comments(source: &str) -> String {
    let line = |line: &str| match line.strip_prefix('\t') {
        Some(_) => format!("    {}\n", line.trim_start_matches('\t')),
        None if line.starts_with('#') => "\n".to_owned(),
        None => format!("{line}\n"),
    };
    source.lines().map(line).collect()
}

/// With its offset.
fn flaw_in(source: &str) -> Option<(usize, String)> {
    if source.trim_end().len() > limits::MESSAGE_BYTES {
        return Some((0, format!("a message has at most {} KiB", limits::MESSAGE_BYTES >> 10)));
    } else if source.matches(['{', '(']).count() > BRACKETS {
        return Some((0, format!("a message has at most {BRACKETS} brackets")));
    }
    let body = match fluent_syntax::parser::parse_runtime(source) {
        Ok(resource) => resource.body,
        Err((_, errors)) => {
            let last = source.trim_end().len();
            return errors.first().map(|it| (it.pos.start.min(last), format!("not Fluent: {it}")));
        }
    };
    let mut patterns = body.iter().flat_map(|entry| {
        let (value, attributes) = match entry {
            Entry::Message(it) => (it.value.as_ref(), &it.attributes[..]),
            Entry::Term(it) => (Some(&it.value), &it.attributes[..]),
            _ => (None, &[][..]),
        };
        value.into_iter().chain(attributes.iter().map(|it| &it.value))
    });
    patterns.try_for_each(|it| check_pattern(it, DEPTH)).err().map(|why| (0, why))
}

fn check_pattern(pattern: &Pattern<&str>, depth: usize) -> Result<(), String> {
    pattern.elements.iter().try_for_each(|element| match element {
        PatternElement::Placeable { expression } => check_expression(expression, depth),
        PatternElement::TextElement { .. } => Ok(()),
    })
}

fn deeper(depth: usize) -> Result<usize, String> {
    depth.checked_sub(1).ok_or_else(|| format!("a message nests at most {DEPTH} deep"))
}

fn check_expression(expression: &Expression<&str>, depth: usize) -> Result<(), String> {
    let depth = deeper(depth)?;
    let (selector, variants) = match expression {
        Expression::Inline(inline) => return check_inline(inline, depth),
        Expression::Select { selector, variants } => (selector, variants),
    };
    if variants.len() > VARIANTS {
        return Err(format!("a choice has at most {VARIANTS} variants"));
    }
    let mut keys = BTreeSet::new();
    for variant in variants {
        let key = match variant.key {
            VariantKey::Identifier { name } => name,
            VariantKey::NumberLiteral { value } => check_number(value).map(|()| value)?,
        };
        if !keys.insert(key) {
            return Err(format!("the variant `{key}` is there twice"));
        }
        check_pattern(&variant.value, depth)?;
    }
    check_inline(selector, depth)
}

fn check_inline(inline: &InlineExpression<&str>, depth: usize) -> Result<(), String> {
    match inline {
        InlineExpression::NumberLiteral { value } => check_number(value),
        InlineExpression::Placeable { expression } => check_expression(expression, depth),
        InlineExpression::FunctionReference { id, .. } if id.name != "NUMBER" => {
            Err(format!("there is no function `{}`: the only one is `NUMBER`", id.name))
        }
        InlineExpression::FunctionReference { arguments, .. }
        | InlineExpression::TermReference { arguments: Some(arguments), .. } => {
            check_arguments(arguments, deeper(depth)?)
        }
        _ => Ok(()),
    }
}

fn check_arguments(arguments: &CallArguments<&str>, depth: usize) -> Result<(), String> {
    let CallArguments { positional, named } = arguments;
    if positional.len() > 1 || named.len() > OPTIONS {
        return Err(format!("a call has at most one value and {OPTIONS} options"));
    }
    let mut all = positional.iter().chain(named.iter().map(|it| &it.value));
    all.try_for_each(|it| check_inline(it, depth))
}

fn check_number(number: &str) -> Result<(), String> {
    let refusal = || format!("a number has at most {NUMBER_LENGTH} characters");
    (number.len() <= NUMBER_LENGTH).then_some(()).ok_or_else(refusal)
}
