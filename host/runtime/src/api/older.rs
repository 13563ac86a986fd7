//! Mods that call a function, or have a hook, without its last parameters.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use towbar_abi::Descriptor;
use towbar_idl::growth::{Older, RawDefault};

use super::table::params;

/// The address that a call has for the first byte of its defaults. No memory reaches it.
pub const DEFAULTS: u64 = 1 << 63;

/// The raw arguments that a mod's calls lack.
pub struct Filling {
    pub signature: String,
    /// Where they go among the mod's own.
    pub at: usize,
    pub raws: Vec<u64>,
    /// What they point to.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct OlderHook {
    pub slots: usize,
    /// Whether the size of what is held follows them. The mod reads no more of that than it knows.
    pub holds: bool,
}

/// The form that a mod has, and the later ones. None if it has today's, or one that there never was.
pub fn forms_from(
    today: &Descriptor,
    fingerprint: Option<&str>,
    signature: Option<&str>,
) -> Option<Vec<Older>> {
    let is_it = |known: u32, ty: &str| {
        fingerprint.map_or(signature == Some(ty), |found| found == format!("{known:08x}"))
    };
    let mut all =
        Older::all_in(Some(today.older).filter(|_| !is_it(today.fingerprint, today.signature))?);
    Some(all.split_off(all.iter().position(|it| is_it(it.fingerprint, &it.signature))?))
}

impl OlderHook {
    pub fn new(form: &Older) -> Self {
        Self { slots: form.slots, holds: params(&form.signature).count() > form.slots }
    }
}

impl Filling {
    /// Each is made once, however many mods need it.
    pub fn of(today: &Descriptor, forms: &[Older]) -> &'static Self {
        static KNOWN: LazyLock<Mutex<HashMap<(&str, usize), &Filling>>> =
            LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((today.older, forms.len())).or_insert_with(|| {
            let mut bytes = Vec::new();
            let raws =
                Vec::from_iter(forms.iter().flat_map(|form| &form.default).map(|raw| match raw {
                    RawDefault::Number(number) => *number,
                    RawDefault::PointerTo(value) => {
                        bytes.extend_from_slice(value);
                        DEFAULTS + (bytes.len() - value.len()) as u64
                    }
                }));
            Box::leak(Box::new(Self {
                signature: forms[0].signature.clone(),
                at: forms[0].slots,
                raws,
                bytes,
            }))
        })
    }
}
