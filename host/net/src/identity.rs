//! A server's key, by which its players know it whatever its address.

use std::path::Path;

use quinn::Connection;
use quinn::rustls::pki_types::CertificateDer;
use quinn::rustls::server::ParsedCertificate;
use rcgen::{KeyPair, PublicKeyData};
use towbar::catalog::{Problem, secret, sha256};

/// The one that a home keeps, which is made the first time. With no home, it lasts for this run.
pub fn server_key(home: Option<&Path>) -> Result<KeyPair, Problem> {
    let fresh =
        || KeyPair::generate().map(|key| key.serialize_der()).map_err(std::io::Error::other);
    let stored = match home {
        Some(home) => secret(home, "server", fresh)?,
        None => fresh().map_err(|cause| Problem::new(cause.to_string()))?,
    };
    KeyPair::try_from(stored).map_err(|cause| {
        Problem::new(format!("the server's key is damaged: {cause}"))
            .at(home.unwrap_or("".as_ref()).join("keys").join("server.key").display())
            .help("put a copy back, or delete it; each player is then asked to accept a new one")
    })
}

/// What people compare: 128 bits of the hash of the public key, in groups.
fn fingerprint(public_key_info: &[u8]) -> String {
    let hash = sha256(public_key_info);
    Vec::from_iter((0..4).map(|group| &hash[group * 8..][..8])).join("-")
}

pub fn fingerprint_of_own(key: &KeyPair) -> String {
    fingerprint(&key.subject_public_key_info())
}

/// The handshake has shown that the other end holds this key.
pub fn fingerprint_of_server(connection: &Connection) -> Option<String> {
    let chain = connection.peer_identity()?.downcast::<Vec<CertificateDer<'static>>>().ok()?;
    Some(fingerprint(&ParsedCertificate::try_from(chain.first()?).ok()?.subject_public_key_info()))
}
