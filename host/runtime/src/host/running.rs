//! Running one mod's code, and what it leaves behind: fuel to count, faults, and events.

use towbar_abi::Descriptor;

use super::Host;
use super::fuel::{Lane, Period};
use super::loaded_mods::Position;
use super::timing::{Row, Stopwatch};
use crate::backend::{EntryPoint, Instance, StandardFloats};
use crate::call::{Call, Crossing, HookArgs, InstanceState, QueuedHook, SideState};
use crate::gate::GROW_FUEL_PER_PAGE;
use crate::idl::hooks::AbiRunCallback;
use crate::prepare::hook_label;
use crate::{Level, ModIndex};

impl<G: 'static> Host<G> {
    #[inline(always)]
    pub(crate) fn parts_for(&mut self, index: ModIndex) -> (&mut SideState, &mut InstanceState) {
        (&mut self.side, &mut self.mods[index].state)
    }

    #[inline(always)]
    pub(crate) fn parts_at(&mut self, position: Position) -> (&mut SideState, &mut InstanceState) {
        (&mut self.side, &mut self.mods[position].state)
    }

    /// It comes before each entry. What another mod left unfetched is not this one's to see.
    #[inline(always)]
    pub(super) fn turn_to(&mut self, target: ModIndex) {
        self.side.held.clear();
        self.side.handles.recipient = target;
    }

    /// Runs a mod on the fuel of the present period. Returns whether there may be anything to deal with.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        game: &mut G,
        target: ModIndex,
        entry: EntryPoint,
        args: &HookArgs,
    ) -> bool {
        let _floats = StandardFloats::enter();
        self.run_at::<false>(game, self.mods.position(target), entry, args)
    }

    /// The same, on a thread that has [`StandardFloats`]. If `IS_ON_STACK`, it has been called just
    /// inside [`on_own_stack`](crate::backend::compiled::on_own_stack).
    #[inline(always)]
    pub(super) fn run_at<const IS_ON_STACK: bool>(
        &mut self,
        game: &mut G,
        target: Position,
        entry: EntryPoint,
        args: &HookArgs,
    ) -> bool {
        let (loaded, Period { lane, number }) = (&mut self.mods[target], self.side.period);
        let is_metered = loaded.state.is_metered;
        let allowance = &mut loaded.allowances[lane as usize];
        if is_metered {
            allowance.open(number);
        }
        let fuel = allowance.left;
        let spent = match loaded.is_timed | loaded.adapts_arguments {
            true => self.run_with_care(game, target, entry, args, fuel),
            false => self.run_untimed::<IS_ON_STACK>(game, target, entry, args, fuel),
        };
        let loaded = &mut self.mods[target];
        let mut needs_review = loaded.state.needs_review;
        if is_metered {
            let allowance = &mut loaded.allowances[lane as usize];
            allowance.spend(spent);
            loaded.fuel_used += spent as u64;
            self.side.fuel_spent[lane as usize] += spent as u64;
            // Only a call that could pay for a page can have grown the memory.
            needs_review |= (spent >= GROW_FUEL_PER_PAGE) | allowance.is_into_reserve();
        }
        if needs_review {
            let index = loaded.state.index;
            self.review_call(index, spent);
        }
        needs_review | self.side.has_work_after_call
    }

    /// Runs a mod on some fuel, and returns how much of that it used.
    #[inline(always)]
    pub(super) fn run_on(
        &mut self,
        game: &mut G,
        target: ModIndex,
        entry: EntryPoint,
        args: &HookArgs,
        fuel: i64,
    ) -> i64 {
        let (_floats, target) = (StandardFloats::enter(), self.mods.position(target));
        let loaded = &self.mods[target];
        if loaded.is_timed | loaded.adapts_arguments {
            return self.run_with_care(game, target, entry, args, fuel);
        }
        self.run_untimed::<false>(game, target, entry, args, fuel)
    }

    #[inline(never)]
    fn run_with_care(
        &mut self,
        game: &mut G,
        target: Position,
        entry: EntryPoint,
        args: &HookArgs,
        fuel: i64,
    ) -> i64 {
        let loaded = &mut self.mods[target];
        let own = if let EntryPoint::Hook(own) = entry { Some(own) } else { None };
        let older = loaded.linked.older_hooks.iter().find(|it| Some(it.0) == own);
        let adapted = match older {
            Some(&(own, older)) => Some((own, args.cut(older))),
            None => own.and_then(|own| loaded.through_interpreter(own, args)),
        };
        let (entered, args) =
            adapted.as_ref().map_or((entry, args), |(hook, args)| (EntryPoint::Hook(*hook), args));
        let spent = match loaded.is_timed {
            true => self.run_timed(game, target, (entry, entered), args, fuel),
            false => self.run_untimed::<false>(game, target, entered, args, fuel),
        };
        if self.mods[target].state.fault.is_some() {
            self.ask_for_stack(game, target);
        }
        spent
    }

    #[inline(always)]
    pub(super) fn run_untimed<const IS_ON_STACK: bool>(
        &mut self,
        game: &mut G,
        target: Position,
        entry: EntryPoint,
        args: &HookArgs,
        fuel: i64,
    ) -> i64 {
        let loaded = &mut self.mods[target];
        let is_metered = loaded.state.is_metered;
        loaded.state.fuel = if is_metered { fuel } else { i64::MAX };
        // Taken out of the host, it is out of reach of all that the game may do in a call.
        let mut instance = std::mem::replace(&mut loaded.instance, Instance::OnStack);
        instance.run::<IS_ON_STACK>(entry, args.slots(), || Crossing {
            game,
            call: Call::in_host(self, target),
        });
        let loaded = &mut self.mods[target];
        std::mem::forget(std::mem::replace(&mut loaded.instance, instance));
        if is_metered { fuel - loaded.state.fuel } else { 0 }
    }

    /// `entry` is what the mod is called for, and `entered` where its code is entered for that.
    fn run_timed(
        &mut self,
        game: &mut G,
        target: Position,
        (entry, entered): (EntryPoint, EntryPoint),
        args: &HookArgs,
        fuel: i64,
    ) -> i64 {
        let loaded = &self.mods[target];
        let (name, memory_bytes) = (self.side.callback_name.take(), loaded.instance.memory_bytes());
        let stopwatch = Stopwatch::start(&mut self.side, &loaded.state);
        self.mods[target].state.functions.iter_mut().for_each(|profile| profile.begin(fuel));
        let spent = self.run_untimed::<false>(game, target, entered, args, fuel);
        let (side, loaded) = (&mut self.side, &mut self.mods[target]);
        if let Some(profile) = &mut loaded.state.functions {
            profile.end(fuel - spent, side.trace.as_mut().map(|trace| (trace, side.tick)));
        }
        let runs_callback = |own: usize| {
            let hook = side.hook_index(AbiRunCallback::descriptor());
            hook.and_then(|hook| loaded.entry_points[hook]) == Some(own as u16)
        };
        let row = match (entry, &name) {
            (EntryPoint::Hook(own), Some(name)) if runs_callback(own) => Row::Named(name),
            (EntryPoint::Hook(own), _) => Row::Hook(own),
            (EntryPoint::Initialise, _) if loaded.state.is_metered => Row::Named("initialise"),
            (EntryPoint::Initialise, _) => return spent,
        };
        let growth_bytes = loaded.instance.memory_bytes() - memory_bytes;
        stopwatch.stop(side, loaded, row, spent, growth_bytes);
        spent
    }

    #[cold]
    fn review_call(&mut self, target: ModIndex, spent: i64) {
        self.note_memory(target);
        self.review_tier_after(target, spent);
        let (loaded, lane) = (&mut self.mods[target], self.side.period.lane);
        loaded.release_buffers();
        if lane == Lane::Request {
            loaded.note_request(spent);
            self.has_long_requests = true;
        }
        let allowance = loaded.allowances[lane as usize];
        let dipped =
            allowance.is_into_reserve() && lane != Lane::Start && loaded.state.fault.is_none();
        if dipped && !std::mem::replace(&mut loaded.has_dipped_into_reserve, true) {
            let text = format!(
                "it used more than its {} units of fuel at once, and will be stopped if it keeps that up",
                allowance.per_period()
            );
            self.log(Some(target), Level::Warn, text);
        }
    }

    /// Deals with what a call left behind: faults, a damaged pack, or events. Within another mod's
    /// call, all that waits until the outermost has returned.
    #[inline]
    pub(super) fn finish_call(&mut self, game: &mut G, target: ModIndex, hook: &Descriptor) {
        let has_work = self.side.has_work_after_call || self.mods[target].state.fault.is_some();
        if has_work && self.side.on_stack.is_empty() {
            self.deal_with_call(game, target, hook);
        }
    }

    #[cold]
    fn deal_with_call(&mut self, game: &mut G, target: ModIndex, hook: &Descriptor) {
        // All are marked first, since stopping one mod runs others, which may call the rest.
        let mut faults = Vec::new();
        for (provider, own) in std::mem::take(&mut self.side.served) {
            self.note_memory(provider);
            let label = self.mods[provider].linked.hooks[own].label(&self.prepared.linker.table);
            faults.push((provider, label));
        }
        // The last call to each is the one in which it faulted.
        faults.reverse();
        faults.push((target, hook_label(hook)));
        let faults = faults.into_iter().filter_map(|(index, label)| {
            let cause = self.mods[index].state.fault.take()?;
            Some(self.faulted(index, *cause, Some(label)))
        });
        let faults = Vec::from_iter(faults);
        if !faults.is_empty() {
            self.stop_with_dependents(game, faults);
        }
        self.deliver_events(game);
    }

    pub(super) fn deliver_events(&mut self, game: &mut G) {
        self.stop_damaged(game);
        if std::mem::replace(&mut self.is_delivering, true) {
            return;
        }
        while let Some(QueuedHook { hook, lowered, callback }) = self.side.events.pop_front() {
            if callback.is_none_or(|it| self.mods[lowered.target].state.callbacks.can_run(&it)) {
                self.deliver(game, hook, lowered);
            }
        }
        self.is_delivering = false;
        self.side.has_work_after_call = self.side.is_registering && self.side.game_has_events;
        if !self.side.is_registering && std::mem::take(&mut self.side.game_has_events) {
            (self.event_handler)(game, self);
        }
    }
}
