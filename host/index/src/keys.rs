//! Keys and signatures, in minisign's format.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::path::Path;

use minisign::{KeyAlgorithm, KeyPair, PublicKey, SecretKey, SecretKeyBox, SignatureBox};
use towbar_catalog::{Problem, text, write_atomically};

/// The secret with which an index is signed.
pub struct SigningKey(SecretKey);

/// As far as the path is there, with its links followed.
fn real(path: &Path) -> Option<std::path::PathBuf> {
    let whole = std::path::absolute(path).ok()?;
    whole
        .ancestors()
        .find_map(|it| Some(it.canonicalize().ok()?.join(whole.strip_prefix(it).ok()?)))
}

fn require_outside(file: &Path, index: &Path) -> Result<(), Problem> {
    fs::create_dir_all(index).map_err(Problem::cannot("make", index))?;
    // A folder that is not there yet, and `..` after it, could lead anywhere.
    let is_unclear = |it: &Path| it.components().any(|it| it == std::path::Component::ParentDir);
    if real(file)
        .zip(real(index))
        .is_none_or(|(file, index)| file.starts_with(index) || is_unclear(&file))
    {
        fs::remove_dir(index).ok();
        let problem =
            Problem::new("the key would lie inside the index, where anyone could download it");
        return Err(problem.at(file.display()).help("keep it in another folder"));
    }
    Ok(())
}

impl SigningKey {
    /// Reads the secret key of the index in a folder. `password` is for one that minisign has encrypted.
    ///
    /// # Errors
    /// If it lies inside that folder, is no secret key, or needs another password.
    pub fn open(file: &Path, index: &Path, password: Option<String>) -> Result<Self, Problem> {
        require_outside(file, index)?;
        let text = text::decode(&fs::read(file).map_err(Problem::cannot("read", file))?)
            .unwrap_or_default();
        let boxed = || SecretKeyBox::from(text.clone());
        let key = SecretKey::from_unencrypted_box(boxed()).or_else(|cause| {
            password.map_or(Err(cause), |it| SecretKey::from_box(boxed(), Some(it)))
        });
        key.map(Self).map_err(|cause| {
            let problem =
                Problem::new(format!("this secret key cannot be used: {cause}")).at(file.display());
            problem.help("name the file without .pub, and put any password in TOWBAR_KEY_PASSWORD")
        })
    }

    /// The same, but it first makes the file, and the public one beside it, if they are missing.
    pub fn open_or_make(
        file: &Path,
        index: &Path,
        password: Option<String>,
    ) -> Result<Self, Problem> {
        require_outside(file, index)?;
        let (public, failed) = (file.with_added_extension("pub"), &|cause: String| {
            Problem::cannot("write", file)(cause)
        });
        if !file.exists() && public.exists() {
            let problem = Problem::new("the public key is there, but not its secret one")
                .at(public.display());
            return Err(problem.help("bring the secret key back, or choose another name"));
        } else if !file.exists() {
            // The newer kind is not known to the minisign that systems ship.
            let made = KeyPair::generate_unencrypted_keypair(KeyAlgorithm::Ed25519)
                .and_then(|it| it.sk.to_box(None));
            let made = made.map_err(|it| failed(it.to_string()))?;
            write_private(file, &made.into_string()).map_err(|it| failed(it.to_string()))?;
        }
        let key = Self::open(file, index, password)?;
        if !public.exists() {
            let made = PublicKey::from_secret_key(&key.0).and_then(|it| it.to_box());
            write_atomically(&public, made.map_err(|it| failed(it.to_string()))?.into_string())?;
        }
        Ok(key)
    }

    /// What a [source](towbar_catalog::Source) has as its key.
    pub fn public(&self) -> String {
        PublicKey::from_secret_key(&self.0).map(|it| it.to_base64()).unwrap_or_default()
    }

    pub(crate) fn sign(&self, bytes: &[u8], comment: &str) -> Result<String, Problem> {
        let signature = minisign::sign(None, &self.0, bytes, Some(comment), None);
        signature
            .map(SignatureBox::into_string)
            .map_err(|cause| Problem::new(format!("cannot sign: {cause}")))
    }
}

fn write_private(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(text.as_bytes()).and_then(|()| file.sync_all())
}

pub fn verify(bytes: &[u8], signature: &[u8], key: &str) -> Result<(), Problem> {
    let key = PublicKey::from_base64(key)
        .map_err(|_| Problem::new("the source's key is not one of minisign's"))?;
    let signature = SignatureBox::from_string(&text::decode(signature).unwrap_or_default());
    let signature = signature.map_err(|_| Problem::new("the index's signature is damaged"))?;
    if signature.keynum() != key.keynum() {
        let problem = Problem::new("the index's signature is from another key than the source's");
        return Err(problem.help("ask the source's owner which key is theirs"));
    }
    minisign::verify(&key, &signature, Cursor::new(bytes), true, false, true).map_err(|_| {
        Problem::new("the index's signature is wrong: it has been changed since it was signed")
    })
}
