//! A running mod's view of its host. A [`Call`] points into the host, and can lend the whole of it
//! out again, which is how the game calls other mods from within a call.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::call::{InstanceState, SideState};
use crate::host::Position;
use crate::{Call, Host, ModIndex};

/// A `&mut T` that may be stale while the host is lent. Only [`Call::lend_host`] does that, and it
/// borrows the call meanwhile.
pub struct Lent<'a, T>(NonNull<T>, PhantomData<&'a mut T>);

#[derive(Clone, Copy)]
pub struct HostPointer {
    raw: NonNull<()>,
    game: fn() -> TypeId,
}

impl<'a, T> From<&'a mut T> for Lent<'a, T> {
    #[inline(always)]
    fn from(part: &'a mut T) -> Self {
        Self(part.into(), PhantomData)
    }
}

impl<T> Deref for Lent<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: it was made from a `&mut T` that still lasts.
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Lent<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above.
        unsafe { self.0.as_mut() }
    }
}

/// Points a call into its host again, since whoever borrowed that may have moved its parts.
struct Returning<'c, 'a, G: 'static>(&'c mut Call<'a>, NonNull<Host<G>>, ModIndex);

impl<G: 'static> Drop for Returning<'_, '_, G> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the loan has ended, and the call has had the host since it was made.
        let host = unsafe { self.1.as_mut() };
        // Only swapping the host for another could lose the mod, and the call could not go on.
        if host.numbered(self.2.0).is_none() {
            std::process::abort();
        }
        let (side, instance) = host.parts_for(self.2);
        (self.0.side, self.0.instance) = (side.into(), instance.into());
    }
}

impl<'a> Call<'a> {
    /// One that cannot reach the rest of the host.
    #[inline(always)]
    pub(crate) fn new(side: &'a mut SideState, instance: &'a mut InstanceState) -> Self {
        Self { side: side.into(), instance: instance.into(), host: None }
    }

    #[inline(always)]
    pub(crate) fn in_host<G: 'static>(host: &'a mut Host<G>, position: Position) -> Self {
        let mut raw = NonNull::from(host);
        // SAFETY: the host is borrowed for as long as the call lasts.
        let (side, instance) = unsafe { raw.as_mut() }.parts_at(position);
        let host = Some(HostPointer { raw: raw.cast(), game: TypeId::of::<G> });
        Self { host, ..Self::new(side, instance) }
    }

    #[inline]
    fn host_pointer<G: 'static>(&self) -> Option<NonNull<Host<G>>> {
        self.host.filter(|it| (it.game)() == TypeId::of::<G>()).map(|it| it.raw.cast())
    }

    /// The host, for its getters. There is none if `G` is another game, or a script is calling.
    #[inline]
    pub fn host<G: 'static>(&self) -> Option<&Host<G>> {
        // SAFETY: the call has the host to itself, and nothing changes through it while it is shared.
        self.host_pointer().map(|raw| unsafe { raw.as_ref() })
    }

    #[inline]
    pub(crate) fn lend_host<G: 'static, R>(
        &mut self,
        work: impl FnOnce(&mut Host<G>) -> R,
    ) -> Option<R> {
        let (mut raw, index) = (self.host_pointer::<G>()?, self.instance.index);
        let _returning = Returning(self, raw, index);
        // SAFETY: the call is not used until it has been pointed at the host again. The code that
        // is running, and its arguments, were taken out of the host before it was entered.
        Some(work(unsafe { raw.as_mut() }))
    }
}
