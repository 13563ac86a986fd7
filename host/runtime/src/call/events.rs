//! Events: their arguments as they go from mod to mod, and who has subscribed to those of one object.

use rustc_hash::FxHashMap;
use towbar_abi::{Decode, Descriptor, Encode, FromSlot, Reader, Result, ToSlot};

use super::{Args, Call, Callback, Crossing, Handled, HookArgs, Kind};

/// What a game [sends](crate::Host::send) to its mods, for them to change or cancel. Generated code
/// has one such type for each event.
pub trait Event<G> {
    #[doc(hidden)]
    fn audience(&self) -> Audience;

    #[doc(hidden)]
    fn cancelled(&mut self) -> &mut bool;

    /// Those arguments that are the same for each mod. It is called once, since lowering an object
    /// that a mod has had destroyed would give it out anew.
    #[doc(hidden)]
    fn lower(&self, parts: &mut EventParts, call: &mut Call<'_>);

    /// The others, for each mod.
    #[doc(hidden)]
    fn lower_resources(&self, parts: &mut EventParts, call: &mut Call<'_>);

    /// Takes all the `mut` values that a mod has answered with, or else none, and lowers those.
    #[doc(hidden)]
    fn change(
        &mut self,
        input: &mut Reader<'_>,
        parts: &mut EventParts,
        cx: &mut Crossing<'_, G>,
    ) -> Result;
}

#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Audience {
    /// Those that have this hook.
    Mods(&'static Descriptor),
    /// Those that have called the function of this name on one object or resource.
    Subscribers(&'static Kind, u64, &'static str),
}

impl Audience {
    pub fn of<H: Handled>(sender: H, function: &'static str) -> Self {
        Self::Subscribers(H::kind(), sender.key(), function)
    }
}

/// There is none past the last parameter that the mod was built with.
#[doc(hidden)]
pub fn next_change<Cx, T: Decode<Cx>>(input: &mut Reader<'_>, cx: &mut Cx) -> Result<Option<T>> {
    (!input.rest().is_empty()).then(|| T::decode(input, cx)).transpose()
}

#[doc(hidden)]
#[derive(Default)]
pub struct EventParts {
    slots: HookArgs,
    held: Vec<Vec<u8>>,
}

impl EventParts {
    #[inline]
    pub fn slot<'c>(&mut self, at: usize, value: &impl ToSlot<Call<'c>>, call: &mut Call<'c>) {
        self.slots.set(at, value.to_slot(call));
    }

    pub fn hold<'c>(&mut self, at: usize, value: &impl Encode<Call<'c>>, call: &mut Call<'c>) {
        self.held.resize_with(self.held.len().max(at + 1), Vec::new);
        self.held[at].clear();
        value.encode(&mut self.held[at], call);
    }

    /// As the arguments of a hook, or with its token of a callback.
    #[inline]
    pub(crate) fn give(&self, token: Option<u64>, args: &mut HookArgs, call: &mut Call<'_>) {
        token.iter().chain(self.slots.slots()).for_each(|slot| args.slot(slot, call));
        if !self.held.is_empty() {
            self.held.iter().for_each(|part| call.side.held.extend_from_slice(part));
            args.held_size(call);
        }
    }
}

struct Subscription {
    function: &'static str,
    /// That which the mod subscribed through. The subscription ends with it.
    handle: u64,
    handler: Callback<(), ()>,
}

/// By the kind and the key of what they are for.
#[derive(Default)]
pub struct Subscriptions(FxHashMap<(usize, u64), Vec<Subscription>>);

impl Subscriptions {
    /// The oldest comes first.
    pub fn handlers(
        &mut self,
        kind: &'static Kind,
        key: u64,
        function: &str,
    ) -> Vec<Callback<(), ()>> {
        self.keep_those(kind, key, |_| true);
        let all = self.0.get(&(kind.id(), key)).into_iter().flatten();
        all.filter(|it| it.function == function).map(|it| it.handler.clone()).collect()
    }

    #[inline]
    pub fn forget_handle(&mut self, kind: &'static Kind, key: u64, handle: u64) {
        if !self.0.is_empty() {
            self.keep_those(kind, key, |it| it.handle != handle);
        }
    }

    /// Those that are dead go too. Returns how many are left.
    fn keep_those(
        &mut self,
        kind: &'static Kind,
        key: u64,
        stays: impl Fn(&Subscription) -> bool,
    ) -> usize {
        let Some(all) = self.0.get_mut(&(kind.id(), key)) else { return 0 };
        all.retain(|it| it.handler.is_alive() && stays(it));
        let left = all.len();
        if left == 0 {
            self.0.remove(&(kind.id(), key));
        }
        left
    }
}

#[doc(hidden)]
impl Args<'_> {
    /// Serves a function such as `Thing.on_died`.
    pub fn subscribe<'c, H: Handled + FromSlot<Crossing<'c, G>>, G>(
        &self,
        function: &'static str,
        cx: &mut Crossing<'c, G>,
    ) -> Result {
        let sender: H = self.slot(0, cx)?;
        self.subscribe_to(H::kind(), sender.key(), function, cx)
    }

    pub fn subscribe_to<G>(
        &self,
        kind: &'static Kind,
        key: u64,
        function: &'static str,
        cx: &mut Crossing<'_, G>,
    ) -> Result {
        cx.taking_callbacks(|cx| {
            let (handler, others) =
                (self.callback(1, cx)?, cx.call.side.subscriptions.keep_those(kind, key, |_| true));
            cx.call.charge(others as u64 * 4)?;
            let subscription = Subscription { function, handle: self.slots[0], handler };
            cx.call.side.subscriptions.0.entry((kind.id(), key)).or_default().push(subscription);
            Ok(())
        })
    }
}
