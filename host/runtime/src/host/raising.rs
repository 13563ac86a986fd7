//! One mod's event, on its way through the mods that depend on it.

use std::sync::Arc;

use towbar_abi::{Decode, Reader, Result, form};

use super::Host;
use super::services::{CALL_FUEL, check_size, hand_over, take_argument};
use crate::call::{Args, Crossing, HookArgs};
use crate::prepare::Link;
use crate::shape::{Kind, Signature};
use crate::{Level, ModIndex};

/// Each mod that has a handler of an event, with that one's place among its own hooks.
pub type Handlers = Arc<[(ModIndex, usize)]>;

pub fn raise<G: 'static>(cx: &mut Crossing<'_, G>, args: &mut Args<'_>, link: &Link) -> Result {
    let Kind::Event(event, given) = &link.shape.kind else { unreachable!("it was bound") };
    let (mut values, mut at, declarer) = (Vec::new(), 0, cx.call.caller());
    for (place, param) in event.params.iter().enumerate() {
        let value = values.push_mut(Vec::new());
        match &param.older {
            Some((_, default)) if place >= *given => value.clone_from(default),
            _ => at += take_argument(param, at, args, value, &mut cx.call)?,
        }
    }
    check_size(values.iter().map(|value| value.len() as u64).sum())?;
    let handlers =
        cx.call.with_host(|host: &mut Host<G>| host.handlers_of(declarer, link, args.tag))?;
    let mut is_cancelled = false;
    for &handler in &*handlers {
        // What an earlier mod has made of the values is not the raiser's to pay for.
        cx.call.charge(CALL_FUEL)?;
        is_cancelled = cx.call.with_host_unchecked(|host: &mut Host<G>| {
            host.pass_to(cx.game, handler, event, &mut values)
        })?;
        if is_cancelled {
            break;
        }
    }
    args.return_bytes(at, [vec![is_cancelled.into()], values.concat()].concat(), cx)
}

impl<G: 'static> Host<G> {
    /// `number` is that of `raise` among the declarer's links.
    fn handlers_of(&mut self, declarer: ModIndex, raise: &Link, number: usize) -> Handlers {
        let (mods, order, side) = (&self.mods, &self.order, self.side.side);
        let find = || {
            let later = order
                .iter()
                .skip_while(|&&index| index != declarer)
                .skip(1)
                .map(|&index| &mods[index]);
            let here = later.filter(|loaded| {
                loaded.has_instance() && loaded.linker.table.is_on(side, raise.shape.side)
            });
            let is_it = |hook: &crate::prepare::OwnHook| {
                hook.link().is_some_and(|it| it.is_handler_of(raise) && it.agrees_with(raise))
            };
            here.filter_map(|loaded| {
                Some((loaded.state.index, loaded.linked.hooks.iter().position(is_it)?))
            })
            .collect()
        };
        self.handlers.entry((declarer, number)).or_insert_with(find).clone()
    }

    /// Returns whether the mod has cancelled it.
    fn pass_to(
        &mut self,
        game: &mut G,
        (target, own): (ModIndex, usize),
        event: &Signature,
        values: &mut [Vec<u8>],
    ) -> bool {
        let loaded = &self.mods[target];
        if !self.side.is_running[target.0]
            || !loaded.has_started()
            || loaded.state.fault.is_some()
            || self.is_in_a_call(target)
        {
            return false;
        }
        let linked = loaded.linked.clone();
        let Some(link) = linked.hooks[own].link() else { return false };
        let outcome = self
            .run_handler(game, (target, own), link, values)
            .and_then(|answer| take_changes(event, &answer, values));
        outcome.unwrap_or_else(|error| {
            self.call_for(target).log_folded(
                Level::Error,
                &format!("its part in {}.{} was refused: {error}", link.api, link.name),
            );
            false
        })
    }

    /// Returns its answer, which is empty if it has changed nothing.
    fn run_handler(
        &mut self,
        game: &mut G,
        (target, own): (ModIndex, usize),
        link: &Link,
        values: &[Vec<u8>],
    ) -> Result<Vec<u8>> {
        let Some(known) = link.signature() else { return Ok(Vec::new()) };
        let (mut slots, mut fuel) = (HookArgs::default(), 0);
        self.turn_to(target);
        for (param, value) in known.params.iter().zip(values) {
            let start = self.side.held.len();
            param.tidy(None, value, &mut self.side.held)?;
            hand_over(param, start, &mut slots, &mut self.side.held);
            fuel += value.len() as u64 * param.fuel_per_byte();
        }
        if known.holds() {
            slots.set(slots.slots().len(), self.side.held.len() as u64);
        }
        self.side.answer.clear();
        self.run_caused(game, target, own, &slots);
        let answer = std::mem::take(&mut self.side.answer);
        let dearest = known.params.iter().map(|param| param.fuel_per_byte()).max().unwrap_or(1);
        self.charge_cause((fuel + answer.len() as u64 * dearest) as i64);
        check_size(answer.len() as u64)?;
        Ok(if self.mods[target].state.fault.is_some() { Vec::new() } else { answer })
    }
}

/// All or none of them. A mod that was built earlier answers with fewer.
fn take_changes(event: &Signature, answer: &[u8], values: &mut [Vec<u8>]) -> Result<bool> {
    let (mut input, mut changes) = (Reader::new(answer), Vec::new());
    let is_cancelled = !answer.is_empty() && bool::decode(&mut input, &mut ())?;
    for (place, param) in event.params.iter().enumerate().filter(|it| it.1.is_mutable) {
        if !input.rest().is_empty() {
            form::tidy(
                param.ty.ty(),
                None,
                &mut input,
                &mut changes.push_mut((place, Vec::new())).1,
            )?;
        }
    }
    input.finish()?;
    changes.into_iter().for_each(|(place, value)| values[place] = value);
    Ok(is_cancelled)
}
