//! Telling the saves that this game wrote from those that only claim to be. A checksum rules out
//! accidents, and anyone can work one out.

use std::sync::LazyLock;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use towbar_catalog::secret;

use super::Host;

/// For a game with no home, whose saves are its own for as long as it runs.
static OF_PROCESS: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| random_key().ok());

fn random_key() -> std::io::Result<Vec<u8>> {
    let mut key = vec![0; 32];
    getrandom::fill(&mut key).map_err(std::io::Error::other).map(|()| key)
}

fn signer(key: &[u8], bytes: &[u8]) -> Option<Hmac<Sha256>> {
    Some(Hmac::new_from_slice(key).ok()?.chain_update(bytes))
}

#[doc(hidden)]
impl<G: 'static> Host<G> {
    /// What shows later that these bytes come from this home. It is empty if nothing can.
    pub fn sign(&self, bytes: &[u8]) -> Vec<u8> {
        let signer = self.signing_keys().next().and_then(|key| signer(&key, bytes));
        signer.map(|it| it.finalize().into_bytes().to_vec()).unwrap_or_default()
    }

    /// Whether [`sign`](Self::sign) gave this for these bytes.
    pub fn has_signed(&self, bytes: &[u8], signature: &[u8]) -> bool {
        let mut signers = self.signing_keys().filter_map(|key| signer(&key, bytes));
        self.knows_own_saves && signers.any(|it| it.verify_slice(signature).is_ok())
    }

    /// Has it go on from a save as any other player's game would, which a replay needs.
    pub fn take_saves_as_foreign(&mut self) {
        self.knows_own_saves = false;
    }

    fn signing_keys(&self) -> impl Iterator<Item = Vec<u8>> {
        let home = self.prepared.writable_home();
        let of_home = home.and_then(|home| secret(home, "saves", random_key).ok());
        of_home.filter(|key| key.len() >= 32).into_iter().chain(OF_PROCESS.clone())
    }
}
