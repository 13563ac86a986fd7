//! Components: plain structs whose fields the host owns, and whose methods run once per object.

use towbar_sdk::Result;
use towbar_sdk::glue::{Decode, Encode, Guest, Reader};
use towbar_sdk::idl::abi;
use towbar_sdk::math::{Quat, Vec3};

use crate::{ComponentType, Field, FieldType, Object, Phases, components};

/// A type that a component's field can have.
#[diagnostic::on_unimplemented(
    note = "a component's fields are `bool`, `i64`, `f32`, `String`, `Vec3` or `Quat`"
)]
pub trait FieldValue: Encode<Guest> + Decode<Guest> {
    #[doc(hidden)]
    fn describe(name: &str, replicated: bool) -> Field;
}

macro_rules! field_values {
    ($($type:ty => $kind:ident),*) => {$(
        impl FieldValue for $type {
            fn describe(name: &str, replicated: bool) -> Field {
                Field { name: name.into(), kind: FieldType::$kind, replicated }
            }
        }
    )*};
}

field_values!(
    bool => Boolean, i64 => Integer, f32 => Float, String => Text, Vec3 => Vector, Quat => Rotation
);

/// A struct whose fields are described to the host. Derive it; `Default` gives their defaults.
pub trait Fields: Default + 'static {
    /// The struct's name in snake case. Blueprints know it as `<mod id>.<name>`.
    const NAME: &'static str;

    #[doc(hidden)]
    fn describe() -> Vec<Field>;

    #[doc(hidden)]
    fn write_row(&self, row: &mut Vec<u8>);

    #[doc(hidden)]
    fn read_row(row: &mut Reader<'_>) -> Result<Self>;
}

/// What a component does. Mark the `impl` with `#[component]`, and [`register`] it in `start`.
///
/// An error is logged, and the other objects still get their turn.
#[allow(unused_variables)]
pub trait Component: Fields {
    /// The phases that it has methods for. `#[component]` fills this in.
    const PHASES: Phases;

    /// Within a mod, components with a lower order run first.
    const ORDER: i32 = 0;

    /// Each tick on the server, before physics.
    fn pre_tick(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }

    /// Each tick on the server, after physics.
    fn tick(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }

    /// Each tick on the client. Changes to replicated fields are not kept there.
    fn client_tick(&mut self, object: Object, dt: f32) -> Result<()> {
        Ok(())
    }
}

/// Tells the host about a component. Call it from `start`, on both sides.
pub fn register<C: Component>() -> Result<()> {
    let mut defaults = Vec::new();
    C::default().write_row(&mut defaults);
    let component = ComponentType {
        name: C::NAME.into(),
        order: C::ORDER,
        phases: C::PHASES,
        fields: C::describe(),
        defaults,
    };
    components::define(&component, run::<C>).map(drop)
}

fn run<C: Component>(
    phase: Phases,
    dt: f32,
    objects: Vec<Object>,
    rows: Vec<u8>,
) -> Result<Vec<u8>> {
    let method = match phase {
        Phases::PRE_TICK => C::pre_tick,
        Phases::TICK => C::tick,
        Phases::CLIENT_TICK => C::client_tick,
        _ => return Ok(rows),
    };
    let (mut before, mut after) = (Reader::new(&rows), Vec::with_capacity(rows.len()));
    for object in objects {
        let mut component = C::read_row(&mut before)?;
        if let Err(error) = method(&mut component, object, dt) {
            abi::hook_failed(&format!("{}: {error}", C::NAME));
        }
        component.write_row(&mut after);
    }
    Ok(after)
}
