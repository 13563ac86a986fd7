//! Objects, scenes, signals, timers, messages and input.

use towbar::prelude::*;

use crate::data_calls::Tone;
use crate::trace;
use crate::world_calls::player;

#[derive(Debug, Default, Fields)]
pub struct Bell {
    #[replicated]
    #[range(0..=3)]
    rung: i64,
    door: Option<Object>,
    pub tone: Option<Data<Tone>>,
}

#[component]
impl Component for Bell {
    fn created(&mut self, object: Object) -> Result<()> {
        trace!(("created", object.id(), self.door.map(|door| door.id())));
        Ok(())
    }

    fn ready(&mut self, object: Object) -> Result<()> {
        trace!(("ready", object.path()));
        Ok(())
    }

    fn destroyed(&mut self, object: Object) -> Result<()> {
        trace!(("destroyed", object.id(), self.rung));
        Ok(())
    }
}

pub fn bell() -> Result<Object> {
    Object::at_path("Shed/Bell")?.ok_or("there is no bell".into())
}

pub fn start() -> Result<()> {
    trace!(Object::find("Player"));
    trace!(input::define_action("honk", &["H", "pad west"]));
    trace!(input::define_action("hoot", &["Trumpet"]));
    on_signal("ring", |bell: &mut Bell, _, signal| {
        bell.rung += 1;
        trace!((signal.name, signal.source.id(), signal.other.map(|it| it.id()), signal.detail));
        Ok(())
    })?;
    register::<Bell>()
}

pub fn change() -> Result<()> {
    let (bell, player) = (bell()?, player()?);
    let overrides = r#"{"door": {"name": "Gate"}}"#;
    let shed = Prefab::load("conformance_res/Shed.scene")?;
    let copy = shed.clone().place("Copy", Vec3::X * 40.0, overrides)?;
    drop(shed);
    let gate = copy.child("Gate")?.ok_or("there is no gate")?;
    trace!((gate.id(), gate.set_parent(Some(bell)), gate.path(), gate.transform()?.position));
    trace!(bell.set_parent(Some(gate)));
    trace!((gate.add_class("loose"), gate.remove_class("wooden"), gate.classes()));
    trace!(
        Blueprint::load("Props/Crate")?
            .spawn_with("Heavy", Vec3::Z * 9.0, r#"{"body": {"mass": 70}}"#)?
            .get("body", "/mass")
    );
    trace!((
        bell.set("conformance.bell", "/rung", "4"),
        bell.set("conformance.bell", "/rung", "1")
    ));
    trace!((bell.add_component("timer", r#"{"seconds": 0.05}"#), bell.add_component("timer", "")));
    trace!((
        bell.connect("timeout", bell, "conformance.ring"),
        bell.connect("timeout", bell, "ring")
    ));
    trace!((bell.connect("pulled", bell, "despawn"), bell.disconnect("pulled", bell, "despawn")));
    trace!(bell.emit("pulled", Some(player), "hard"));
    trace!(
        copy.child("Bell")?.ok_or("there is no second bell")?.remove_component("conformance.bell")
    );
    trace!(messages::send_to(player, "for you", &[1], Delivery::Reliable));
    trace!(messages::send_to(bell, "for nobody", &[], Delivery::Reliable));
    look()?;
    listen()
}

pub fn look() -> Result<()> {
    let (bell, ids) =
        (bell()?, |all: Vec<Object>| Vec::from_iter(all.into_iter().flat_map(Object::id)));
    trace!((
        Object::in_class("wooden").map(ids),
        Object::with_component("conformance.bell").map(ids)
    ));
    trace!((Object::with_id("Shed/door")?.map(|it| it.name()), bell.parent()?.map(|it| it.name())));
    trace!((bell.children().map(ids), bell.components(), bell.has("timer"), bell.has("body")));
    trace!(bell.get("conformance.bell", ""));
    trace!(towbar::AnyObject::of(bell).downcast::<Object>().map(|it| it == bell));
    let fields = bell.field("conformance.bell", "")?;
    trace!((bell.set_field("conformance.bell", "", &fields), fields));
    Ok(())
}

pub fn listen() -> Result<()> {
    let player = player()?;
    trace!((player.is_avatar(), player.is_local_avatar(), bell()?.is_avatar()));
    trace!((Object::avatars()? == [player], player.player_name(), bell()?.player_name()));
    trace!((
        player.player_id(),
        bell()?.player_id(),
        player.hand_over(player),
        bell()?.hand_over(player)
    ));
    trace!((Blueprint::all(), Blueprint::in_class("vehicle")));
    let scout = Blueprint::load("Vehicles/Scout")?;
    trace!((scout.field("body", "/mass"), scout.field("timer", "")));
    trace!((
        player.action("conformance.honk"),
        player.axis("vehicle.left", "vehicle.right"),
        player.mouse_motion()
    ));
    trace!((input::actions(), input::bindings("conformance.honk"), input::key("H")));
    trace!(input::label("ShiftLeft"));
    trace!((timers::start("soon", 0.02, true), timers::start("never", -1.0, false)));
    trace!(messages::send("hello", b"\0\xff", Delivery::Unreliable));
    Ok(())
}

pub fn track() -> Result<()> {
    let bell = bell()?;
    let slot = bell.track()?;
    trace!((slot, transforms::slot_of(bell), transforms::object_in(slot)? == Some(bell)));
    let mut all = transforms::fetch()?;
    all[slot.index as usize].position.y += 1.0;
    trace!((transforms::store(&all), bell.transform()?.position));
    all[slot.index as usize].position.y = f32::NAN;
    trace!(transforms::store(&all));
    trace!((bell.untrack(), transforms::generations(), transforms::object_in(slot)));
    trace!(transforms::store(&all));
    Ok(())
}
