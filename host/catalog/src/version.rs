//! Versions as manifests give them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// One to three numbers, and perhaps a pre-release. It compares as numbers and shows as typed.
#[derive(Clone, Debug)]
pub struct Version {
    typed: String,
    numbers: semver::Version,
}

impl Version {
    /// Its numbers, without any pre-release.
    pub(crate) fn release(&self) -> semver::Version {
        semver::Version::new(self.numbers.major, self.numbers.minor, self.numbers.patch)
    }

    /// The same for any two that are equal.
    pub(crate) fn in_full(&self) -> String {
        semver::Version { pre: self.numbers.pre.clone(), ..self.release() }.to_string()
    }

    /// Orders builds of one version too, by what follows their `+`.
    pub fn cmp_builds(&self, other: &Self) -> Ordering {
        self.numbers.cmp(&other.numbers)
    }

    pub(crate) fn names_a_build(&self) -> bool {
        !self.numbers.build.is_empty()
    }

    pub(crate) fn is_release(&self) -> bool {
        self.numbers.pre.is_empty()
    }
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
