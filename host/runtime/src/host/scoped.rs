//! Running a `@scoped` callback, within the call that has brought it and on that call's fuel.

use towbar_abi::{Decode, Encode};

use super::Host;
use crate::call::{Call, Callback, Crossing};
use crate::idl::hooks::AbiRunCallback;
use crate::{Backend, Level, ModIndex};

/// Entering the mod again.
const RUN_FUEL: i64 = 100;

impl<G: 'static> Host<G> {
    pub(crate) fn backend_of(&self, index: ModIndex) -> Backend {
        self.mods[index].backend
    }

    pub(super) fn invoke_scoped<A, R>(
        &mut self,
        game: &mut G,
        callback: &Callback<A, R>,
        arguments: A,
    ) -> Option<R>
    where
        A: for<'c> Encode<Call<'c>>,
        R: for<'c> Decode<Crossing<'c, G>>,
    {
        let (owner, ticket, hook) =
            (callback.owner(), callback.ticket(), AbiRunCallback::descriptor());
        let own = self.mods[owner].entry_points[self.side.hook_index(hook)?];
        let state = &mut self.mods[owner].state;
        let is_due = self.side.on_stack.last() == Some(&owner) && state.callbacks.can_run(ticket);
        let Some(mut scope) =
            state.scope.take_if(|scope| is_due && scope.tokens.contains(&ticket.token()))
        else {
            let text = "the game ran a `@scoped` callback outside the call that brought it, where it is dead";
            self.call_for(owner).log_folded(Level::Error, text);
            return None;
        };
        state.fuel = scope.fuel;
        let own = own.filter(|_| state.fault.is_none() && state.charge(RUN_FUEL).is_ok());
        if let Some(own) = own {
            let mut args = self.args.take().unwrap_or_default();
            self.side.answer.clear();
            self.lower_into(&mut args, owner, |args, call| {
                args.callback(ticket.token(), &arguments, call)
            });
            let position = self.mods.position(owner);
            let adapted = self.mods[owner].through_interpreter(own.into(), &args);
            let (hook, passed) = adapted.as_ref().map_or((own.into(), &*args), |it| (it.0, &it.1));
            scope.enter(
                hook,
                passed.slots(),
                Crossing { game, call: Call::in_host(self, position) },
            );
            self.args = Some(args);
        }
        let state = &mut self.mods[owner].state;
        scope.fuel = state.fuel;
        state.scope = Some(scope);
        own.filter(|_| state.fault.is_none())?;
        let bytes = std::mem::take(&mut self.side.answer);
        let answer = self.read_answer(game, owner, hook, &bytes);
        self.side.answer = bytes;
        answer
    }
}
