//! An object of any class, as `any` holds it.

use std::fmt;
use std::hash::{Hash, Hasher};

use towbar_abi::{Decode, Encode, FromSlot, Reader, Result, ToSlot};

use super::{Call, Class, Crossing, Kind, TopClass};

/// An object of any class. One that comes from a mod was alive when it came.
#[derive(Clone, Copy)]
pub struct AnyObject {
    #[doc(hidden)]
    pub kind: &'static Kind,
    #[doc(hidden)]
    pub key: u64,
}

impl AnyObject {
    /// The object, if it is of this class. That is one with no base.
    pub fn get<C: TopClass>(self) -> Option<C> {
        std::ptr::eq(self.kind, C::kind()).then(|| C::from_key(self.key))
    }
}

impl<C: Class> From<C> for AnyObject {
    fn from(object: C) -> Self {
        Self { kind: C::kind(), key: object.key() }
    }
}

impl PartialEq for AnyObject {
    fn eq(&self, other: &Self) -> bool {
        (self.kind.id(), self.key) == (other.kind.id(), other.key)
    }
}

impl Eq for AnyObject {}

impl Hash for AnyObject {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for AnyObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.kind.0).field(&self.key).finish()
    }
}

impl ToSlot<Call<'_>> for AnyObject {
    fn to_slot(&self, call: &mut Call<'_>) -> u64 {
        call.object_handle(self.kind, self.key)
    }
}

impl Encode<Call<'_>> for AnyObject {
    const IS_HANDLE: bool = true;

    fn encode(&self, out: &mut Vec<u8>, call: &mut Call<'_>) {
        self.to_slot(call).encode(out, call);
    }
}

impl<G> FromSlot<Crossing<'_, G>> for AnyObject {
    fn from_slot(handle: u64, cx: &mut Crossing<'_, G>) -> Result<Self> {
        cx.call.side.handles.any_object(handle).map(|(kind, key)| Self { kind, key })
    }
}

impl<G> Decode<Crossing<'_, G>> for AnyObject {
    const IS_HANDLE: bool = true;
    const MIN_SIZE: usize = 8;

    fn decode(input: &mut Reader<'_>, cx: &mut Crossing<'_, G>) -> Result<Self> {
        Self::from_slot(u64::decode(input, cx)?, cx)
    }
}
