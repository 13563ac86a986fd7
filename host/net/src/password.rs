//! Showing that one knows the password, with SPAKE2. What either end sends is of no use for guessing
//! it later, so whoever poses as the other gets one guess for each connection. The exchange is tied
//! to that connection, so nobody in between can pass it on.

use quinn::Connection;
use ring::hmac;
use serde_bytes::ByteBuf;
use spake2::{Ed25519Group, Identity, Password, Spake2};
use towbar::Side;

pub type Proof = [u8; 32];

/// One end, between sending its offer and getting the other's.
pub struct Exchange(Spake2<Ed25519Group>);

/// Both ends have the same one only if they began with the same password.
pub struct SharedKey(hmac::Key);

impl Exchange {
    /// With the offer for the other end.
    pub fn begin(password: &str, connection: &Connection, side: Side) -> Option<(Self, ByteBuf)> {
        let mut binding = [0; 32];
        connection.export_keying_material(&mut binding, b"EXPORTER-towbar-password", b"").ok()?;
        let (password, binding) = (Password::new(password), Identity::new(&binding));
        let (state, offer) = match side {
            Side::Client => Spake2::start_a(&password, &binding, &binding),
            Side::Server => Spake2::start_b(&password, &binding, &binding),
        };
        Some((Self(state), offer.into()))
    }

    /// None if the offer is malformed.
    pub fn finish(self, offer: &[u8]) -> Option<SharedKey> {
        Some(SharedKey(hmac::Key::new(hmac::HMAC_SHA256, &self.0.finish(offer).ok()?)))
    }
}

impl SharedKey {
    pub fn prove(&self, by: Side) -> Option<Proof> {
        hmac::sign(&self.0, by.to_string().as_bytes()).as_ref().try_into().ok()
    }

    pub fn is_proven(&self, by: Side, proof: Option<Proof>) -> bool {
        proof.is_some_and(|it| hmac::verify(&self.0, by.to_string().as_bytes(), &it).is_ok())
    }
}
