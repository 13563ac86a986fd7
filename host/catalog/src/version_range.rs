//! The ranges of versions that dependencies ask for. `semver` alone would not do: it knows
//! pre-releases only in versions of three parts, and leaves them out of most ranges.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;
use std::str::FromStr;

use semver::VersionReq;

use crate::Version;

const COMPARISONS: [(&str, &[Ordering]); 6] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
    ("==", &[Equal]),
    ("=", &[Equal]),
];

/// Such as `*`, `>=1.2`, `>=1.2, <2`, or `1.2` for any later 1.x.
#[derive(Clone, Debug)]
pub struct VersionRange {
    typed: String,
    rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
enum Rule {
    Compares(&'static [Ordering], Version),
    /// From a version on, within a series such as `^1.2`, `~1.2` or `1.*`.
    Series(Version, VersionReq),
}

impl VersionRange {
    /// Whether it is `*`.
    pub fn is_any(&self) -> bool {
        self.rules.is_empty()
    }

    /// Whether the version is in the range.
    pub fn contains(&self, version: &Version) -> bool {
        self.rules.iter().all(|rule| match rule {
            // Whoever keeps clear of 2 means its previews too.
            Rule::Compares([Less], end) if end.is_release() => version.release() < end.release(),
            Rule::Compares(allowed, other) => allowed.contains(&version.cmp(other)),
            Rule::Series(first, series) => version >= first && series.matches(&version.series()),
        })
    }
}

impl Rule {
    fn parse(sign: &str, operand: &str) -> Option<Self> {
        if let Some((_, allowed)) = COMPARISONS.iter().find(|it| it.0 == sign) {
            return Some(Self::Compares(allowed, operand.parse().ok()?));
        }
        let numbers = operand.trim_start_matches(['v', 'V']).split(['-', '+']).next()?;
        let first = operand.parse().or_else(|_| numbers.replace(['*', 'x', 'X'], "0").parse());
        // A fourth number says where a series starts, and never where it ends.
        let numbers = Vec::from_iter(numbers.split('.').take(3)).join(".");
        Some(Self::Series(first.ok()?, format!("{sign}{numbers}").parse().ok()?))
    }
}

impl FromStr for VersionRange {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let refuse = || format!("`{typed}` is not a range like `*` or `>=1.2, <2`");
        let mut words = typed.split([',', ' ']).filter(|word| !word.is_empty()).peekable();
        words.peek().ok_or_else(refuse)?;
        let mut rules = Vec::new();
        while let Some(word) = words.find(|word| *word != "*") {
            let operand = word.trim_start_matches(['<', '>', '=', '^', '~']);
            let sign = &word[..word.len() - operand.len()];
            let operand = if operand.is_empty() { words.next() } else { Some(operand) };
            rules.push(operand.and_then(|it| Rule::parse(sign, it)).ok_or_else(refuse)?);
        }
        // Two series have little in common, so this is more likely `1,5` for 1.5, or a list.
        if rules.iter().filter(|rule| matches!(rule, Rule::Series(..))).count() > 1 {
            return Err(refuse());
        }
        Ok(Self { typed: typed.trim().to_owned(), rules })
    }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.typed)
    }
}
