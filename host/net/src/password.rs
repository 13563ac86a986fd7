//! Showing that one knows the password, without sending it. A proof holds for one connection alone,
//! so nobody in between can pass it on.

use std::num::NonZeroU32;

use quinn::Connection;
use ring::{hmac, pbkdf2};
use towbar::Side;

/// Whoever is shown a proof can try passwords against it, at this cost each.
const ROUNDS: NonZeroU32 = NonZeroU32::new(100_000).unwrap();

pub type Proof = [u8; 32];

pub struct Password(hmac::Key);

impl Password {
    /// For the server that has this certificate.
    pub fn new(typed: &str, certificate: &[u8]) -> Self {
        let mut key = [0; 32];
        pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, ROUNDS, certificate, typed.as_bytes(), &mut key);
        Self(hmac::Key::new(hmac::HMAC_SHA256, &key))
    }

    pub fn prove(&self, connection: &Connection, by: Side) -> Option<Proof> {
        hmac::sign(&self.0, &secret(connection, by)?).as_ref().try_into().ok()
    }

    pub fn is_proven(&self, connection: &Connection, by: Side, proof: Option<Proof>) -> bool {
        secret(connection, by)
            .zip(proof)
            .is_some_and(|(it, proof)| hmac::verify(&self.0, &it, &proof).is_ok())
    }
}

fn secret(connection: &Connection, by: Side) -> Option<[u8; 32]> {
    let (mut secret, side) = ([0; 32], by.to_string());
    connection
        .export_keying_material(&mut secret, b"EXPORTER-towbar-password", side.as_bytes())
        .ok()?;
    Some(secret)
}
