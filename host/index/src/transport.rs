//! Reading a source's files, over HTTP or from a folder.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use towbar_catalog::{Problem, Progress, Source};
use ureq::Agent;
use ureq::tls::{RootCerts, TlsConfig};
use url::{Host, Url};

const REDIRECTS: usize = 5;

/// A server that sends less than this in a second, over the whole of a file, has stalled.
const SLOWEST_BYTES: u64 = 2048;

/// How long a server may be silent, in milliseconds.
static PATIENCE: AtomicU64 = AtomicU64::new(20_000);

/// It takes its proxy from the environment.
static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    #[allow(
        deprecated,
        reason = "the post-quantum one is a large C build, and what is fetched is public and signed"
    )]
    let tls =
        tls.unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .max_redirects(0)
        .http_status_as_error(false);
    config
        .user_agent(concat!("Towbar/", env!("CARGO_PKG_VERSION")))
        .max_idle_connections_per_host(8)
        .build()
        .into()
});

/// For tests, which cannot wait so long.
pub fn set_patience(patience: Duration) {
    PATIENCE.store(patience.as_millis() as u64, Relaxed);
}

pub enum Failure {
    /// The network's or the player's doing. What has come so far is good.
    Interrupted(Problem),
    Refused(Problem),
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl From<Failure> for Problem {
    fn from((Failure::Interrupted(problem) | Failure::Refused(problem)): Failure) -> Self {
        problem
    }
}

fn failure(what: &str, cause: ureq::Error) -> Failure {
    use ureq::Timeout::{Connect, Resolve};
    match cause {
        ureq::Error::Timeout(step) if !matches!(step, Connect | Resolve) => {
            Problem::new(format!("the download of {what} has stalled")).into()
        }
        cause => Failure::Interrupted(
            Problem::new(format!("cannot fetch {what}: {cause}")).help("check your connection"),
        ),
    }
}

/// A file of at most `size` bytes.
pub struct Wish<'a> {
    pub source: &'a Source,
    pub path: &'a str,
    /// What messages call it.
    pub what: &'a str,
    pub size: u64,
}

impl Wish<'_> {
    /// From this offset if the server can do that, and otherwise from the start. Returns which.
    pub fn open(&self, from: u64) -> Result<(Box<dyn Read>, u64), Failure> {
        let base = &self.source.url;
        if Path::new(base).is_absolute() {
            let path = Path::new(base).join(self.path);
            let opened =
                File::open(&path).and_then(|mut it| it.seek(SeekFrom::Start(from)).map(|_| it));
            return Ok((
                Box::new(
                    opened
                        .map_err(|it| Failure::Interrupted(Problem::cannot("read", &path)(it)))?,
                ),
                from,
            ));
        }
        // People copy the address from the browser, or that of the root.
        let folder = base
            .trim_end_matches("index.html")
            .trim_end_matches("index.json")
            .trim_end_matches('/');
        let url = Url::parse(&format!("{folder}/")).and_then(|it| it.join(self.path));
        let mut url =
            url.map_err(|cause| Problem::new(format!("`{base}` is no web address: {cause}")))?;
        for _ in 0..=REDIRECTS {
            let response = self.request(&url, from).map_err(|it| failure(self.what, it))?;
            let header = |name| {
                response.headers().get(name).and_then(|it| it.to_str().ok()).unwrap_or_default()
            };
            let offset = match response.status().as_u16() {
                200 => 0,
                206 if header("content-range").starts_with(&format!("bytes {from}-")) => from,
                301..=303 | 307 | 308 => {
                    url = redirected(&url, header("location"))?;
                    continue;
                }
                status => {
                    let problem = Problem::new(format!(
                        "the server answers {} for {}",
                        response.status(),
                        self.what
                    ));
                    return Err(if status >= 500 {
                        Failure::Interrupted(problem)
                    } else {
                        problem.into()
                    });
                }
            };
            return Ok((Box::new(response.into_body().into_reader()), offset));
        }
        Err(Problem::new(format!("the server redirects {} more than {REDIRECTS} times", self.what))
            .into())
    }

    fn request(
        &self,
        url: &Url,
        from: u64,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        let patience = Duration::from_millis(PATIENCE.load(Relaxed));
        let mut request = AGENT.get(url.as_str());
        if from > 0 {
            request = request.header("Range", format!("bytes={from}-"));
        } else if !self.path.contains('/') {
            // Only the root and its signature ever change.
            request = request.header("Cache-Control", "no-cache");
        }
        let config =
            request.config().timeout_resolve(Some(patience)).timeout_connect(Some(patience));
        let config = config.timeout_recv_response(Some(patience)).timeout_per_read(Some(patience));
        let config = config
            .timeout_recv_body(Some(patience + Duration::from_secs(self.size / SLOWEST_BYTES)));
        if is_local(url) { config.proxy(None) } else { config }.build().call()
    }

    /// Passes on what comes after `offset`, a piece at a time.
    pub fn pour(
        &self,
        (mut body, mut offset): (Box<dyn Read>, u64),
        progress: &Progress,
        mut take: impl FnMut(&[u8]) -> Result<(), Problem>,
    ) -> Result<(), Failure> {
        let mut piece = vec![0; 64 << 10];
        while !progress.is_cancelled() {
            let count = match body.read(&mut piece) {
                Ok(0) => return Ok(()),
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map_err(|cause| failure(self.what, cause.into()))?,
            };
            offset += count as u64;
            if offset > self.size {
                return Err(Problem::new(format!(
                    "the download of {} runs past its size of {} bytes",
                    self.what, self.size
                ))
                .into());
            }
            take(&piece[..count])?;
        }
        Err(Failure::Interrupted(Problem::new("that was cancelled")))
    }

    pub fn read(&self, progress: &Progress) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        self.pour(self.open(0)?, progress, |piece| {
            bytes.extend(piece);
            Ok(())
        })?;
        Ok(bytes)
    }
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

fn redirected(from: &Url, location: &str) -> Result<Url, Problem> {
    let to = from
        .join(location)
        .map_err(|_| Problem::new("the server redirects to something that is no address"))?;
    if to.scheme() != from.scheme() {
        let problem = Problem::new(format!(
            "the server redirects to another scheme, from {} to {}",
            from.scheme(),
            to.scheme()
        ));
        return Err(if to.scheme() == "https" {
            problem.help("add the source again, with https://")
        } else {
            problem
        });
    } else if to.host() != from.host() && !has_public_name(&to) {
        return Err(Problem::new("the server redirects to a host that has no public name"));
    }
    Ok(to)
}

/// A bare address, or a name without a domain, may be this computer's or its network's.
fn has_public_name(url: &Url) -> bool {
    let top = url.domain().and_then(|name| name.trim_end_matches('.').rsplit_once('.'));
    top.is_some_and(|(_, top)| !["localhost", "local", "internal", "arpa", "lan"].contains(&top))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_stays_on_its_host_or_goes_to_a_public_name() {
        let goes = |from: &str, to: &str| redirected(&from.parse().unwrap(), to).is_ok();
        assert!(
            goes("http://example.org", "//cdn.example.net/a") && goes("http://192.0.2.7", "/a")
        );
        for host in [
            "0.0.0.0",
            "[::ffff:127.0.0.1]",
            "localhost.",
            "a.LOCALHOST",
            "192.0.2.7",
            "2130706433",
            "router",
        ] {
            assert!(!goes("http://example.org", &format!("//{host}/a")), "{host}");
        }
    }
}
