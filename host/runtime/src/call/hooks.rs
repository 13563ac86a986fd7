//! Hooks on their way to a mod, at once or as events that wait until no mod is running.

use towbar_abi::{Descriptor, Encode, ErrorKind, Result, ToSlot};

use super::callbacks::Ticket;
use super::{Call, Callback};
use crate::ModIndex;
use crate::api::OlderHook;
use crate::idl::hooks::AbiRunCallback;

/// A hook's parameters, and the size of those that are held.
pub const MAX_SLOTS: usize = 25;

/// A hook with its arguments. Generated code has one such type per hook.
pub trait Hook {
    /// The hook's result, or `()`.
    type Answer;

    #[doc(hidden)]
    fn described(&self) -> &'static Descriptor;

    #[doc(hidden)]
    #[inline]
    fn lower(&self, _args: &mut HookArgs, _call: &mut Call<'_>) {}
}

#[doc(hidden)]
#[derive(Clone, Copy, Default)]
pub struct HookArgs {
    slots: [u64; MAX_SLOTS],
    count: usize,
}

impl HookArgs {
    #[inline]
    pub fn slot<'c>(&mut self, value: &impl ToSlot<Call<'c>>, call: &mut Call<'c>) {
        self.slots[self.count] = value.to_slot(call);
        self.count += 1;
    }

    pub fn hold<'c>(&mut self, value: &impl Encode<Call<'c>>, call: &mut Call<'c>) {
        let mut held = std::mem::take(&mut call.side.held);
        value.encode(&mut held, call);
        call.side.held = held;
    }

    pub fn held_size(&mut self, call: &mut Call<'_>) {
        self.slot(&(call.side.held.len() as u32), call);
    }

    pub(crate) fn callback<'c>(
        &mut self,
        token: u64,
        arguments: &impl Encode<Call<'c>>,
        call: &mut Call<'c>,
    ) {
        self.slot(&token, call);
        self.hold(arguments, call);
        self.held_size(call);
    }

    #[inline]
    pub(crate) fn set(&mut self, at: usize, slot: u64) {
        (self.slots[at], self.count) = (slot, self.count.max(at + 1));
    }

    /// The same, for a mod that was built when the hook had fewer parameters.
    pub(crate) fn cut(mut self, OlderHook { slots, holds }: OlderHook) -> Self {
        (self.slots[slots], self.count) = (self.slots[self.count - 1], slots + usize::from(holds));
        self
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline]
    pub(crate) fn slots(&self) -> &[u64] {
        &self.slots[..self.count]
    }
}

/// A hook's arguments, kept until its mod's turn. An object that is retired meanwhile arrives dead.
pub struct Lowered {
    pub target: ModIndex,
    /// The handles that were made for the resources among them.
    pub resources: Vec<u64>,
    args: HookArgs,
    held: Vec<u8>,
}

impl Lowered {
    pub fn restore(self, args: &mut HookArgs, call: &mut Call<'_>) {
        (*args, call.side.held) = (self.args, self.held);
    }
}

pub struct QueuedHook {
    pub hook: usize,
    pub lowered: Lowered,
    pub callback: Option<Ticket>,
}

impl Call<'_> {
    /// Queues a hook for every mod that has it, to run once the calling mod has returned.
    /// Returns how many mods that is. Refused past the caller's quota of events a tick.
    pub fn raise<H: Hook<Answer = ()>>(&mut self, hook: &H) -> Result<usize> {
        self.count_event()?;
        let Some(index) = self.side.hook_index(hook.described()) else { return Ok(0) };
        let all = self.lower_for_listeners(hook, index, &[]);
        let count = all.len();
        all.into_iter().for_each(|lowered| self.queue(index, lowered, None));
        Ok(count)
    }

    /// Has the game's [event handler](crate::Host::set_event_handler) run once the mod has returned.
    #[inline]
    #[doc(hidden)]
    pub fn handle_events_next(&mut self) {
        (self.side.game_has_events, self.side.has_work_after_call) = (true, true);
    }

    /// Queues a run of a callback, in the same way. Returns whether the callback is alive.
    pub fn raise_callback<A, R>(&mut self, callback: &Callback<A, R>, arguments: A) -> Result<bool>
    where
        A: for<'c> Encode<Call<'c>>,
    {
        if callback.is_scoped() {
            return Err(ErrorKind::WrongTime
                .because("a `@scoped` callback cannot wait: it is dead once its call has ended"));
        }
        self.count_event()?;
        let index =
            self.side.hook_index(AbiRunCallback::descriptor()).filter(|_| callback.is_alive());
        if let Some(index) = index {
            let ticket = callback.ticket().clone();
            let lowered = self.lower_for(callback.owner(), |args, call| {
                args.callback(ticket.token(), &arguments, call)
            });
            self.queue(index, lowered, Some(ticket));
        }
        Ok(index.is_some())
    }

    /// Counts an event that the game queues itself. Refused past the caller's quota.
    #[doc(hidden)]
    pub fn count_event(&mut self) -> Result {
        self.side.ledger.take(self.caller(), &crate::quotas::EVENTS, 1)
    }

    pub(crate) fn queue(&mut self, hook: usize, lowered: Lowered, callback: Option<Ticket>) {
        self.side.events.push_back(QueuedHook { hook, lowered, callback });
        self.side.has_work_after_call = true;
    }

    /// A hook's arguments for each running mod that has it, in order.
    pub(crate) fn lower_for_listeners(
        &mut self,
        hook: &impl Hook,
        index: usize,
        left_out: &[ModIndex],
    ) -> Vec<Lowered> {
        let positions = 0..self.side.listeners[index].len();
        let lower = |position: usize| {
            let target = self.side.listeners[index][position].index;
            let is_running = self.side.is_running[target.0] && !left_out.contains(&target);
            is_running.then(|| self.lower_for(target, |args, call| hook.lower(args, call)))
        };
        positions.filter_map(lower).collect()
    }

    pub(crate) fn lower_for(
        &mut self,
        target: ModIndex,
        lower: impl FnOnce(&mut HookArgs, &mut Self),
    ) -> Lowered {
        let (callers, mut args) = (std::mem::take(&mut self.side.held), HookArgs::default());
        (self.side.handles.recipient, self.side.handles.given) = (target, Some(Vec::new()));
        lower(&mut args, self);
        self.side.handles.recipient = self.instance.index;
        let resources = self.side.handles.given.take().unwrap_or_default();
        Lowered { target, resources, args, held: std::mem::replace(&mut self.side.held, callers) }
    }
}
