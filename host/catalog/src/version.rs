//! Versions as manifests give them, and the ranges that dependencies ask for.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// One to three numbers, and perhaps a pre-release. It compares as numbers and shows as typed.
#[derive(Clone, Debug)]
pub struct Version {
    typed: String,
    numbers: semver::Version,
}

impl FromStr for Version {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.trim();
        let bare = typed.strip_prefix(['v', 'V']).unwrap_or(typed);
        let (numbers, suffix) = bare.split_at(bare.find(['-', '+']).unwrap_or(bare.len()));
        let parts: Result<Vec<u64>, _> = numbers.split('.').map(str::parse).collect();
        let parsed = parts.ok().filter(|parts| parts.len() <= 3).and_then(|mut parts| {
            parts.resize(3, 0);
            format!("{}.{}.{}{suffix}", parts[0], parts[1], parts[2]).parse().ok()
        });
        let numbers =
            parsed.ok_or_else(|| format!("`{typed}` is not a version like 1.0 or 2.1.3-beta"))?;
        Ok(Self { typed: typed.to_owned(), numbers })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.typed)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.numbers.cmp_precedence(&other.numbers)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

/// Versions in Cargo's notation: `*`, `>=1.2`, `>=1.2, <2`, or `1.2` for any later 1.x.
#[derive(Clone, Debug)]
pub struct VersionRange {
    typed: String,
    range: semver::VersionReq,
}

impl VersionRange {
    /// Whether it is `*`.
    pub fn is_any(&self) -> bool {
        self.range == semver::VersionReq::STAR
    }

    /// Whether the version is in the range. A pre-release counts like any other version.
    pub fn contains(&self, version: &Version) -> bool {
        let semver::Version { major, minor, patch, ref pre, .. } = version.numbers;
        // `semver` leaves a pre-release out unless the range names it, so name it.
        let (op, minor, patch, pre) = (semver::Op::Exact, Some(minor), Some(patch), pre.clone());
        let mut range = self.range.clone();
        range.comparators.push(semver::Comparator { op, major, minor, patch, pre });
        range.matches(&version.numbers)
    }
}

impl FromStr for VersionRange {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let range = typed
            .parse()
            .map_err(|_| format!("`{typed}` is not a range like `*` or `>=1.2, <2`"))?;
        Ok(Self { typed: typed.trim().to_owned(), range })
    }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.typed)
    }
}
