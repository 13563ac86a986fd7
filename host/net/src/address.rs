//! Addresses as people type them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use towbar::catalog::Problem;

/// The UDP port of an address that names none.
pub const DEFAULT_PORT: u16 = 7461;

/// A host and a port, either of which may be left out. The host is then this machine's loopback.
pub fn parse(typed: &str) -> Result<(String, u16), Problem> {
    let typed = typed.trim();
    let (host, port) = match typed.rsplit_once(':') {
        _ if typed.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() => (typed, None),
        Some((host, port)) => (host, Some(port)),
        None if typed.bytes().all(|byte| byte.is_ascii_digit()) => ("", Some(typed)),
        None => (typed, None),
    };
    let port = port.map_or(Ok(DEFAULT_PORT), str::parse).ok();
    let port = port.filter(|_| !host.contains(['/', ' '])).ok_or_else(|| {
        Problem::new(format!("`{typed}` is not an address")).help(format!(
            "write one as in example.org, 192.0.2.7:{DEFAULT_PORT} or [::1]:{DEFAULT_PORT}"
        ))
    })?;
    Ok(match host.trim_matches(['[', ']']) {
        "" => (Ipv4Addr::LOCALHOST.to_string(), port),
        host => (host.to_lowercase(), port),
    })
}

/// The same for any two ways to type it.
pub fn shown((host, port): &(String, u16)) -> String {
    if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }
}

/// It may wait for a name server. IPv4 comes first.
pub fn resolve(address: &(String, u16)) -> Result<Vec<SocketAddr>, Problem> {
    let unknown = |cause| Problem::new(format!("`{}` cannot be found: {cause}", address.0));
    let mut all = Vec::from_iter(address.to_socket_addrs().map_err(unknown)?);
    all.sort();
    Ok(all)
}
