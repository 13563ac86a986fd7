//! JSON as people type it: with comments and trailing commas, and with a place for each error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner};
use serde::de::DeserializeOwned;
use serde_json::{Number, Value};
use serde_path_to_error::Segment;

use crate::files::open_plain_file;
use crate::json_values::UniqueKeys;
use crate::spans::Spans;
use crate::{Problem, limits};

/// A JSON file that parsed, which can say where each of its values stands.
///
/// ```
/// use towbar_catalog::JsonFile;
///
/// let file = JsonFile::parse("hats.json", b"{ // typed by hand\n \"size\": 0, }")?;
/// assert_eq!(file.value()["size"], 0);
/// assert!(file.problem(&["size"], "a hat needs a size").summary().contains("hats.json:2:"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// A file that is not JSON, or is past a limit, is refused with the line of the cause.
#[derive(Clone, Debug)]
pub struct JsonFile {
    path: String,
    text: String,
    value: Value,
    pub(crate) line_ending: &'static str,
    /// Only a file with a problem needs them.
    spans: OnceLock<Spans>,
}

/// The characters of a line that a problem quotes.
const QUOTE_LENGTH: usize = 80;

pub const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A number as a whole one, if it is that. `3.0` is whole too.
pub fn whole_number(number: &Number) -> Option<i64> {
    let exact = |it: &f64| it.fract() == 0.0 && it.abs() < (1u64 << 53) as f64;
    number.as_i64().or_else(|| number.as_f64().filter(exact).map(|it| it as i64))
}

impl JsonFile {
    /// Parses UTF-8, or UTF-16 with a byte-order mark. Problems name the file as `path`.
    pub fn parse(path: impl Display, bytes: &[u8]) -> Result<Self, Problem> {
        if bytes.len() as u64 > limits::JSON_BYTES {
            let limit = limits::JSON_BYTES >> 20;
            return Err(Problem::new(format!("a JSON file has at most {limit} MiB")).at(path));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.into_owned(),
        };
        let mut file = Self {
            path: path.to_string(),
            text,
            value: Value::Null,
            line_ending,
            spans: OnceLock::new(),
        };
        if malformed || file.text.contains('\0') {
            let at = file.text.find([char::REPLACEMENT_CHARACTER, '\0']).unwrap_or(0);
            return Err(file.problem_at(at, "this is not UTF-8").help("save the file as UTF-8"));
        }
        if has_too_many_values(&file.text) {
            let message = format!("a JSON file has at most {} values", limits::JSON_VALUES);
            return Err(Problem::new(message).at(file.path));
        }
        let parsed = jsonc_parser::parse_to_serde_value(&file.text, &SYNTAX);
        // Only the tree says where a repeated key is, and tells an empty file from `null`.
        if !parsed.as_ref().is_ok_and(|UniqueKeys(value)| !value.is_null()) {
            file.refuse_repeated_keys(&file.tree()?)?;
        }
        file.value = parsed.map_err(|error| file.not_json(&error))?.0;
        Ok(file)
    }

    /// Reads and parses a file on the disk.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::parse(path.display(), &Self::read_bytes(path).map_err(Problem::cannot("read", path))?)
    }

    /// Enough of a file to parse it, or to tell that it is too large.
    pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        open_plain_file(path)?.0.take(limits::JSON_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The whole file.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The same, without the text.
    pub fn into_value(self) -> Value {
        self.value
    }

    /// Takes the values out. What is left can still say where each stood.
    pub(crate) fn take_value(&mut self) -> Value {
        self.value.take()
    }

    /// The file's text, comments and all.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads the whole file as a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        self.read_part(&self.value, &[])
    }

    /// Reads `value` as a `T`, and blames any error on the part of this file under `keys`.
    pub fn read_part<T: DeserializeOwned>(
        &self,
        value: &Value,
        keys: &[&str],
    ) -> Result<T, Problem> {
        serde_path_to_error::deserialize(value).map_err(|error| {
            let inner: Vec<String> = error.path().iter().map(key_of).collect();
            let keys: Vec<&str> =
                keys.iter().copied().chain(inner.iter().map(String::as_str)).collect();
            let problem = self.problem(&keys, error.inner().to_string());
            if keys.is_empty() { problem } else { problem.within(format!("`{}`", keys.join("."))) }
        })
    }

    /// A problem at the value under `keys`, or at the nearest one around it that the file has.
    pub fn problem(&self, keys: &[&str], message: impl Into<String>) -> Problem {
        self.problem_at(self.range(keys).start, message)
    }

    /// The value under `keys` exactly as it was typed.
    pub(crate) fn typed(&self, keys: &[&str]) -> &str {
        &self.text[self.range(keys)]
    }

    fn tree(&self) -> Result<ast::Value<'_>, Problem> {
        let parsed = jsonc_parser::parse_to_ast(&self.text, &CollectOptions::default(), &SYNTAX);
        let parsed = parsed.map_err(|error| self.not_json(&error))?;
        parsed.value.ok_or_else(|| Problem::new("the file is empty").at(&self.path))
    }

    fn not_json(&self, error: &ParseError) -> Problem {
        let message = format!("this is not valid JSON: {}", error.kind());
        let problem = self.problem_at(error.range().start, message);
        match problem.quote().is_some_and(|it| it.contains(['“', '”', '„'])) {
            true => problem.help("use straight quotes, not curly ones"),
            false => problem,
        }
    }

    fn refuse_repeated_keys(&self, value: &ast::Value<'_>) -> Result<(), Problem> {
        let mut seen = BTreeSet::new();
        match value {
            ast::Value::Array(array) => {
                array.elements.iter().try_for_each(|it| self.refuse_repeated_keys(it))
            }
            ast::Value::Object(object) => object.properties.iter().try_for_each(|property| {
                let key = property.name.as_str();
                if !seen.insert(key) {
                    return Err(
                        self.problem_at(property.start(), format!("`{key}` is given twice"))
                    );
                }
                self.refuse_repeated_keys(&property.value)
            }),
            _ => Ok(()),
        }
    }

    fn range(&self, keys: &[&str]) -> std::ops::Range<usize> {
        self.spans
            .get_or_init(|| self.tree().map(|tree| Spans::of(&tree)).unwrap_or_default())
            .range(keys)
    }

    fn problem_at(&self, offset: usize, message: impl Into<String>) -> Problem {
        let before = &self.text[..offset];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);
        let column = before[line_start..].chars().count();
        let line = self.text[line_start..].chars().take_while(|&c| c != '\n');
        let quote: String =
            line.skip(column.saturating_sub(QUOTE_LENGTH / 2)).take(QUOTE_LENGTH).collect();
        let quote = Some(quote.trim().to_owned()).filter(|it| it.len() > 1 && !it.contains('\0'));
        let place = format!("{}:{}:{}", self.path, before.matches('\n').count() + 1, column + 1);
        Problem::new(message).at(place).quoting(quote)
    }
}

fn has_too_many_values(text: &str) -> bool {
    let mut scanner = Scanner::new(text, &Default::default());
    let tokens = std::iter::from_fn(|| scanner.scan().ok()?);
    let mut starts =
        tokens.filter(|it| matches!(it, Token::Comma | Token::OpenBrace | Token::OpenBracket));
    text.len() > limits::JSON_VALUES && starts.nth(limits::JSON_VALUES).is_some()
}

fn key_of(segment: &Segment) -> String {
    match segment {
        Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    }
}
