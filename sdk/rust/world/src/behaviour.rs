//! Components: plain structs whose fields the host owns, and whose methods run once per object.

use towbar_sdk::glue::Reader;
use towbar_sdk::idl::abi;
use towbar_sdk::{Error, ErrorKind, Result};

use crate::fields::{full_name, layout, row_of};
use crate::{Fields, Object, Phases, Signal, components, signals};

/// What a component does. Mark the `impl` with `#[component]`, and [`register`] it in `start`.
///
/// An error is logged, and the other objects still get their turn. On the client, changes to
/// replicated fields are not kept.
///
/// ```
/// # extern crate self as towbar;
/// # pub extern crate towbar_world_sdk as world;
/// # pub use towbar_sdk::*;
/// # use {towbar_sdk::prelude::*, towbar_world_sdk::prelude::*};
/// # fn main() {}
/// /// Something that turns.
/// #[derive(Default, Fields)]
/// struct Spinner {
///     #[replicated]
///     #[unit("rad")]
///     angle: f32,
/// }
///
/// #[component]
/// impl Component for Spinner {
///     fn tick(&mut self, _: Object, dt: f32) -> Result<()> {
///         self.angle += dt;
///         Ok(())
///     }
/// }
///
/// fn start() -> Result<()> {
///     register::<Spinner>()
/// }
/// ```
///
/// # Errors
/// Registering is refused outside `start`, and if the name is taken. The host refuses the changes to one object
/// if a field leaves its range, and logs that.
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

type Moment<C> = fn(&mut C, Object) -> Result<()>;

fn run<C: Component>(
    phase: Phases,
    dt: f32,
    objects: Vec<Object>,
    rows: Vec<u8>,
) -> Result<Vec<u8>> {
    match phase {
        Phases::CREATED => run_each(objects, rows, C::created as Moment<C>),
        Phases::READY => run_each(objects, rows, C::ready as Moment<C>),
        Phases::DESTROYED => run_each(objects, rows, C::destroyed as Moment<C>),
        // The phases that recur each get a loop of their own, into which the method is inlined.
        Phases::PRE_TICK if C::PHASES.contains(Phases::PRE_TICK) => {
            run_each(objects, rows, |own: &mut C, object| own.pre_tick(object, dt))
        }
        Phases::TICK if C::PHASES.contains(Phases::TICK) => {
            run_each(objects, rows, |own: &mut C, object| own.tick(object, dt))
        }
        Phases::CLIENT_TICK if C::PHASES.contains(Phases::CLIENT_TICK) => {
            run_each(objects, rows, |own: &mut C, object| own.client_tick(object, dt))
        }
        Phases::UPDATE if C::PHASES.contains(Phases::UPDATE) => {
            run_each(objects, rows, |own: &mut C, object| own.update(object, dt))
        }
        _ => Ok(rows),
    }
}

/// Rows of a fixed size are changed where they lie. Others are encoded anew, since they may grow.
fn run_each<C: Component>(
    objects: Vec<Object>,
    mut rows: Vec<u8>,
    method: impl Fn(&mut C, Object) -> Result<()>,
) -> Result<Vec<u8>> {
    let changed = |row: &mut Reader<'_>, object| -> Result<C> {
        let mut component = C::read(row)?;
        method(&mut component, object).unwrap_or_else(|error| report(C::NAME, error));
        Ok(component)
    };
    if let Some(size @ 1..) = C::SIZE {
        for (row, object) in rows.chunks_exact_mut(size).zip(objects) {
            changed(&mut Reader::new(row), object)?.overwrite(row);
        }
        return Ok(rows);
    }
    let (mut before, mut after) = (Reader::new(&rows), Vec::with_capacity(rows.len()));
    for object in objects {
        changed(&mut before, object)?.write(&mut after);
    }
    Ok(after)
}

#[cold]
fn report(component: &str, error: Error) {
    abi::hook_failed(&format!("{component}: {error}"));
}
