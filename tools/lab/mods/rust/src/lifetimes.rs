//! Objects, resources and callbacks, from their start to their end.

use towbar::prelude::*;

use crate::{check, refused};

pub fn classes() -> Result<()> {
    let thing = Thing::make("machine")?;
    let machine: Machine = thing.cast()?;
    check("downcast", machine.power()? == 7 && Thing::count()? == 2);
    refused(machine.cast::<Robot>(), ErrorKind::WrongType);
    thing.set_name("machine robot")?;
    let robot: Robot = thing.cast()?;
    check("upcast", robot.beep()? == "beep" && robot.name()? == "machine robot");
    robot.destroy()?;
    refused(machine.power(), ErrorKind::DeadHandle);
    Ok(())
}

pub fn resources() -> Result<()> {
    let token = Token::mint(40)?;
    let copy = token.clone();
    drop(token);
    check("counted", copy.value()? == 40);
    drop(copy);
    check("batch", Token::total(&Token::batch(3)?)? == 6);
    std::mem::forget(Token::mint(13)?);
    Ok(())
}

struct Label(&'static str);

impl Drop for Label {
    fn drop(&mut self) {
        info!("{} was released", self.0);
    }
}

pub fn watch(watched: Thing, label: &'static str) -> Result<Subscription> {
    let label = Label(label);
    watched.watch(move |thing, note| {
        let Label(label) = &label;
        info!("{label} sees {} at {note}", thing.name()?);
        Ok(watched.name().is_ok().then_some(i32::MIN))
    })
}
