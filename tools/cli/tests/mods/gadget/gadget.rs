//! Every kind of field, and every moment of a life. Its twins in the other languages do the same.

use towbar::prelude::*;
use towbar::world::Filter;

#[derive(Fields)]
struct Tune {
    pitch: f32,
}

impl Default for Tune {
    fn default() -> Self {
        Self { pitch: 1.0 }
    }
}

#[derive(Fields)]
struct Part {
    size: i64,
    label: String,
}

impl Default for Part {
    fn default() -> Self {
        Self { size: 2, label: String::new() }
    }
}

#[derive(Clone, Copy, Default, Fields)]
enum Mode {
    #[default]
    Off,
    Slow,
    Fast,
}

#[derive(Default, Fields)]
enum Plan {
    #[default]
    Idle,
    Wait(f32),
    Say(String),
}

/// A thing.
#[derive(Default, Fields)]
#[removed(colour)]
struct Gadget {
    #[replicated]
    #[renamed_from(total)]
    count: i64,
    mode: Mode,
    /// How high.
    #[unit("m")]
    #[range(0.0..=50.0)]
    height: f32,
    partner: Option<Object>,
    tune: Option<Data<Tune>>,
    parts: Vec<Part>,
    limit: Option<i64>,
    #[replicated]
    stock: towbar::Map<String, i64>,
    #[replicated]
    plan: Plan,
}

#[component]
impl Component for Gadget {
    fn created(&mut self, object: Object) -> Result<()> {
        info!("created {} in mode {}", object.name()?, self.mode as i32);
        self.parts.iter().for_each(|part| info!("part {} of {}", part.label, part.size));
        Ok(())
    }

    fn ready(&mut self, _: Object) -> Result<()> {
        if let Some(partner) = self.partner.map(|it| it.read::<Self>()).transpose()?.flatten() {
            info!("its partner has {} of {}", partner.count, partner.limit.unwrap_or(-1));
        }
        Ok(())
    }

    fn tick(&mut self, _: Object, _dt: f32) -> Result<()> {
        self.count += 1;
        Ok(())
    }

    fn update(&mut self, object: Object, _dt: f32) -> Result<()> {
        if self.limit == Some(self.count) {
            info!("{} is at its limit", object.name()?);
        }
        if let (Plan::Say(word), 48) = (&self.plan, self.count) {
            info!("it says {word} of {} kinds", self.stock.len());
        }
        Ok(())
    }

    fn destroyed(&mut self, object: Object) -> Result<()> {
        info!("destroyed {} at {}", object.name()?, self.count);
        Ok(())
    }
}

fn poke(gadget: &mut Gadget, _: Object, signal: Signal) -> Result<()> {
    let tune = gadget.tune.ok_or("it has no tune")?;
    tune.write(&Tune { pitch: tune.read()?.pitch * 2.0 })?;
    info!("{} raised the pitch to {}", signal.name, tune.read()?.pitch as i32);
    (gadget.mode, gadget.height) = (Mode::Fast, 12.5);
    gadget.parts.pop();
    if let (Plan::Wait(1.5), Some((last, _))) = (&gadget.plan, gadget.stock.pop()) {
        gadget.plan = Plan::Say(last);
    }
    Ok(())
}

#[derive(Default)]
struct Gadgets;

#[export]
impl Mod for Gadgets {
    fn start(&mut self) -> Result<()> {
        register_asset::<Tune>()?;
        register::<Gadget>()?;
        on_signal("poke", poke)
    }
}

#[export]
impl WorldHooks for Gadgets {
    fn level_loaded(&mut self, path: String) -> Result<()> {
        messages::send("hello", path.as_bytes(), Delivery::Reliable)?;
        if instance::side() == Side::Server { timers::start("soon", 0.1, false) } else { Ok(()) }
    }

    fn timer_fired(&mut self, name: String) -> Result<()> {
        let hit =
            physics::cast_ray(Vec3::new(9.0, 5.0, 0.0), Vec3::NEG_Y, 50.0, &Filter::default())?;
        info!("{name}: {} is below", hit.ok_or("nothing is below")?.object.name()?);
        Object::with_id("Two")?.ok_or("there is no second")?.despawn()
    }

    fn message_received(
        &mut self,
        name: String,
        data: Vec<u8>,
        sender: Option<Object>,
    ) -> Result<()> {
        info!(
            "{name} of {} bytes from {}",
            data.len(),
            if sender.is_some() { "a player" } else { "the server" }
        );
        Ok(())
    }
}
