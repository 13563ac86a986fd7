//! What a client keeps beside each object that has a component.

use towbar_sdk::Result;
use towbar_world_sdk::{Component, Object};

/// The nodes, widgets and voices that show one object's component.
pub trait Companion: Sized {
    /// The component.
    type Of: Component;

    /// Makes one for an object.
    fn new(object: Object) -> Result<Self>;

    /// Brings it up to date with the component's fields.
    fn show(&mut self, object: Object, fields: Self::Of, dt: f32) -> Result<()>;
}

/// A [`Companion`] for each object that has its component. Unlike what is made in a component's
/// `ready`, they are there after a reload and a load too.
///
/// ```
/// # extern crate self as towbar;
/// # pub extern crate towbar_world_sdk as world;
/// # pub use towbar_sdk::*;
/// # use {towbar_sdk::prelude::*, towbar_world_sdk::prelude::*};
/// # fn main() {}
/// use towbar_stage_sdk::prelude::*;
///
/// #[derive(Default, Fields)]
/// struct Sign {
///     #[replicated]
///     words: String,
/// }
///
/// #[component]
/// impl Component for Sign {}
///
/// struct Label(Widget);
///
/// impl Companion for Label {
///     type Of = Sign;
///
///     fn new(_: Object) -> Result<Self> {
///         Widget::label("").map(Self)
///     }
///
///     fn show(&mut self, _: Object, sign: Sign, _: f32) -> Result<()> {
///         self.0.set_text(&sign.words)
///     }
/// }
///
/// fn client_update(labels: &mut Companions<Label>, dt: f32) -> Result<()> {
///     labels.update(dt)
/// }
/// ```
///
/// # Errors
/// An update ends at the first error of a companion, and returns it. The next update tries again.
pub struct Companions<T>(Vec<(Object, T)>);

impl<T> Default for Companions<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Companion> Companions<T> {
    /// Makes those that are missing, drops those whose object or component has gone, and shows the
    /// rest. Call it in `client_update` or `client_tick`.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        let objects = Object::having::<T::Of>()?;
        // Both lists are oldest first, so each search starts where the last one ended.
        let mut next = 0;
        for &object in &objects {
            match self.0[next..].iter().position(|(own, _)| *own == object) {
                Some(gone) => drop(self.0.drain(next..next + gone)),
                None => self.0.insert(next, (object, T::new(object)?)),
            }
            next += 1;
        }
        self.0.truncate(next);
        for (object, companion) in &mut self.0 {
            object.read()?.map_or(Ok(()), |fields| companion.show(*object, fields, dt))?;
        }
        Ok(())
    }
}
