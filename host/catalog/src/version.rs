//! Versions as manifests give them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use semver::Prerelease;

/// One to four numbers, and perhaps a pre-release. It compares as numbers, also within the
/// pre-release, so that `rc10` is later than `rc9`. It shows as typed.
#[derive(Clone, Debug)]
pub struct Version {
    typed: String,
    numbers: semver::Version,
    fourth: u64,
    /// The pre-release in lower case, with each number as a part of its own.
    natural: Prerelease,
}

fn natural(pre: &Prerelease) -> Option<Prerelease> {
    let lower = pre.to_ascii_lowercase();
    let runs = lower.split(['.', '-']).flat_map(|part| {
        part.as_bytes().chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit())
    });
    let part = |run| {
        let text = String::from_utf8_lossy(run);
        text.parse::<u64>().map_or(text.into_owned(), |number| number.to_string())
    };
    Vec::from_iter(runs.map(part)).join(".").parse().ok().filter(|it: &Prerelease| !it.is_empty())
}

impl Version {
    /// Its first three numbers, without any pre-release.
    pub(crate) fn series(&self) -> semver::Version {
        semver::Version::new(self.numbers.major, self.numbers.minor, self.numbers.patch)
    }

    /// Its numbers, without any pre-release.
    pub(crate) fn release(&self) -> [u64; 4] {
        [self.numbers.major, self.numbers.minor, self.numbers.patch, self.fourth]
    }

    /// The same for any two that are equal.
    pub(crate) fn in_full(&self) -> String {
        let three = semver::Version { pre: self.numbers.pre.clone(), ..self.series() };
        if self.fourth == 0 { three.to_string() } else { format!("{three} {}", self.fourth) }
    }

    /// Orders builds of one version too, by what follows their `+`.
    pub fn cmp_builds(&self, other: &Self) -> Ordering {
        self.cmp(other).then_with(|| self.numbers.build.cmp(&other.numbers.build))
    }

    pub(crate) fn names_a_build(&self) -> bool {
        !self.numbers.build.is_empty()
    }

    /// Whether it is no pre-release.
    pub fn is_release(&self) -> bool {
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
        let parsed = parts.ok().filter(|parts| parts.len() <= 4).and_then(|mut parts| {
            parts.resize(4, 0);
            let three = format!("{}.{}.{}{suffix}", parts[0], parts[1], parts[2]);
            Some((three.parse::<semver::Version>().ok()?, parts[3]))
        });
        let (numbers, fourth) =
            parsed.ok_or_else(|| format!("`{typed}` is not a version like 1.0 or 2.1.3-beta"))?;
        let natural = natural(&numbers.pre).unwrap_or_else(|| numbers.pre.clone());
        Ok(Self { typed: typed.to_owned(), numbers, fourth, natural })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.typed)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        let [own, theirs] = [self, other].map(|it| (it.release(), &it.natural, &it.numbers.pre));
        own.cmp(&theirs)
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
