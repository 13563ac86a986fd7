//! Sending a game's event through the mods.

use towbar_abi::{Decode, Descriptor, Reader};

use super::Host;
use crate::call::{Audience, Call, Crossing, Event, EventParts};
use crate::idl::hooks::AbiRunCallback;
use crate::prepare::hook_label;
use crate::{Level, ModIndex};

impl<G: 'static> Host<G> {
    /// Sends an event to the mods in order. Each sees its `mut` values as the earlier ones left them.
    /// Returns false if one has cancelled it, after which no other gets it.
    ///
    /// A mod that fails or faults changes nothing, and one that is [in a call](Self::is_in_a_call)
    /// is left out. A mod may have an object destroyed that the event names.
    #[inline]
    pub fn send(&mut self, game: &mut G, event: &mut impl Event<G>) -> bool {
        match event.audience() {
            Audience::Mods(hook) => self.send_to_mods(game, event, hook),
            Audience::Subscribers(kind, key, function) => {
                let mut handlers = self.side.subscriptions.handlers(kind, key, function);
                handlers.sort_by_key(|handler| self.mods[handler.owner()].place);
                let (Some(first), Some(hook)) =
                    (handlers.first(), self.side.hook_index(AbiRunCallback::descriptor()))
                else {
                    return !*event.cancelled();
                };
                let (request, mut parts) = (self.begin_request(None), EventParts::default());
                event.lower(&mut parts, &mut self.call_for(first.owner()));
                for handler in &handlers {
                    if self.mods[handler.owner()].state.callbacks.can_run(handler.ticket()) {
                        self.pass(
                            game,
                            (event, &mut parts),
                            handler.owner(),
                            hook,
                            Some(handler.ticket().token()),
                        );
                    }
                }
                self.end_request(game, request);
            }
        }
        !*event.cancelled()
    }

    #[inline]
    fn send_to_mods(&mut self, game: &mut G, event: &mut impl Event<G>, hook: &'static Descriptor) {
        let Some(hook) = self.side.hook_index(hook) else { return };
        let Some(first) = self.side.listeners[hook].first().map(|it| it.index) else { return };
        let (request, mut parts) = (self.begin_request(Some(hook)), EventParts::default());
        event.lower(&mut parts, &mut self.call_for(first));
        for position in 0..self.side.listeners[hook].len() {
            self.pass(
                game,
                (event, &mut parts),
                self.side.listeners[hook][position].index,
                hook,
                None,
            );
        }
        self.end_request(game, request);
    }

    #[inline]
    fn pass(
        &mut self,
        game: &mut G,
        (event, parts): (&mut impl Event<G>, &mut EventParts),
        target: ModIndex,
        hook: usize,
        token: Option<u64>,
    ) {
        if *event.cancelled() || self.is_in_a_call(target) {
            return;
        }
        self.side.answer.clear();
        // The game cannot know how many mods an event reaches, so it could not count what it gave out.
        let mut lent = None;
        let has_run = self.enter_hook(game, target, hook, |args, call| {
            call.side.handles.lent = Some(Vec::new());
            event.lower_resources(parts, call);
            lent = call.side.handles.lent.take();
            parts.give(token, args, call);
        });
        for handle in lent.into_iter().flatten() {
            if let Some((kind, key)) = self.side.handles.take_back(handle) {
                self.side.subscriptions.forget_handle(kind, key, handle);
            }
        }
        let hook = self.side.hooks[hook];
        if self.side.answer.is_empty() || self.mods[target].state.fault.is_some() {
            return if has_run {
                self.finish_call(game, target, hook)
            };
        }
        let answer = std::mem::take(&mut self.side.answer);
        // First, since that runs mods, which may destroy an object that the answer names.
        self.finish_call(game, target, hook);
        let (mut input, instance) = (Reader::new(&answer), &mut self.mods[target].state);
        instance.fuel = i64::MAX;
        let mut cx = Crossing { game, call: Call::new(&mut self.side, instance) };
        *event.cancelled() = bool::decode(&mut input, &mut cx).unwrap_or_default();
        if let Err(error) = event.change(&mut input, parts, &mut cx) {
            cx.call.log_folded(
                Level::Error,
                &format!("its changes to {} were refused: {error}", hook_label(hook)),
            );
        }
        self.side.answer = answer;
    }
}
