//! Components: plain structs whose fields the host owns, and whose methods run once per object.

use towbar_sdk::glue::Reader;
use towbar_sdk::idl::abi;
use towbar_sdk::{ErrorKind, Result};

use crate::fields::{full_name, layout, row_of};
use crate::{Fields, Object, Phases, Signal, components, signals};

/// What a component does. Mark the `impl` with `#[component]`, and [`register`] it in `start`.
///
/// An error is logged, and the other objects still get their turn. On the client, changes to
/// replicated fields are not kept.
#[allow(unused_variables)]
pub trait Component: Fields {
    /// The phases that it has methods for. `#[component]` fills this in.
    const PHASES: Phases;

    /// Within a mod, components with a lower order run first.
    const ORDER: i32 = 0;

    /// Once on each side, when it has been added.
    fn created(&mut self, object: Object) -> Result<()> {
        Ok(())
    }

    /// Once on each side, after `created` of all that was made with it.
    fn ready(&mut self, object: Object) -> Result<()> {
        Ok(())
    }

    /// Each tick on the server, before physics.
    fn pre_tick(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }

    /// Each tick on the server, after physics.
    fn tick(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }

    /// Each tick on the client, after the server's changes have arrived.
    fn client_tick(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }

    /// Each frame on the client.
    fn update(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }

    /// Once on each side, just before it or its object goes.
    fn destroyed(&mut self, object: Object) -> Result<()> {
        Ok(())
    }
}

/// Tells the host about a component. Call it from `start`, on both sides.
pub fn register<C: Component>() -> Result<()> {
    components::define(&layout::<C>(), C::ORDER, C::PHASES, run::<C>).map(drop)
}

/// Adds the handler `<mod id>.<name>`, which is a method of the component of a connection's target.
/// Call it from `start`.
pub fn on_signal<C: Component>(
    name: &str,
    method: fn(&mut C, Object, Signal) -> Result<()>,
) -> Result<()> {
    signals::define_handler(name, move |target, signal| {
        target.change(|own: &mut C| method(own, target, signal))?
    })
    .map(drop)
}

impl Object {
    /// The objects that have one of this mod's components, oldest first.
    pub fn having<C: Component>() -> Result<Vec<Self>> {
        Self::with_component(&full_name::<C>())
    }

    /// A copy of one of this mod's components, if the object has it. Within a phase of that same
    /// component, it is as it was when the phase began.
    pub fn read<C: Component>(&self) -> Result<Option<C>> {
        self.row(&full_name::<C>())?.map(|row| C::read(&mut Reader::new(&row))).transpose()
    }

    /// Sets all the fields of one of this mod's components.
    pub fn write<C: Component>(&self, component: &C) -> Result<()> {
        self.set_row(&full_name::<C>(), &row_of(component))
    }

    /// Reads a component, lets `change` work on it, and writes it back.
    pub fn change<C: Component, R>(&self, change: impl FnOnce(&mut C) -> R) -> Result<R> {
        let Some(mut component) = self.read::<C>()? else {
            return Err(ErrorKind::NotFound.because(format!(
                "`{}` has no `{}`",
                self.name()?,
                full_name::<C>()
            )));
        };
        let result = change(&mut component);
        self.write(&component).map(|()| result)
    }
}

fn run<C: Component>(
    phase: Phases,
    dt: f32,
    objects: Vec<Object>,
    rows: Vec<u8>,
) -> Result<Vec<u8>> {
    let method: fn(&mut C, Object, f32) -> Result<()> = match phase {
        Phases::CREATED => |own, object, _| own.created(object),
        Phases::READY => |own, object, _| own.ready(object),
        Phases::PRE_TICK => C::pre_tick,
        Phases::TICK => C::tick,
        Phases::CLIENT_TICK => C::client_tick,
        Phases::UPDATE => C::update,
        Phases::DESTROYED => |own, object, _| own.destroyed(object),
        _ => return Ok(rows),
    };
    let (mut before, mut after) = (Reader::new(&rows), Vec::with_capacity(rows.len()));
    for object in objects {
        let mut component = C::read(&mut before)?;
        if let Err(error) = method(&mut component, object, dt) {
            abi::hook_failed(&format!("{}: {error}", C::NAME));
        }
        component.write(&mut after);
    }
    Ok(after)
}
