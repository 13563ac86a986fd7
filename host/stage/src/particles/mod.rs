//! Emitters of particles, from code or from the component `emitter`.

mod design;
mod flight;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use towbar::{Call, ErrorKind, Host, Ledger, Level, ModIndex, Result};
use towbar_world::idl::WorldApi;
use towbar_world::{Object, World};

pub use design::{EmitterFields, rate};
pub use flight::Particle;

use crate::charge::Charge;
use crate::held::Held;
use crate::media::{Library, Loaded};
use crate::nodes::Mount;
use crate::numbers::Place;
use crate::quotas::{EMITTERS, MODEL_FILES, PARTICLES};
use crate::{HasStage, Picture, Stage};
use flight::Flight;

const BIRTH_FUEL: u64 = 40;

/// All mods together may show this many times what one may.
const SHARES: u64 = 4;

/// The particles that have one texture, which take one draw call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spray {
    /// Without one, each is a soft dot.
    pub picture: Option<Arc<Picture>>,
    /// Which of [`Show::particles`](crate::Show::particles) they are.
    pub particles: Range<u32>,
}

pub struct EmitterState {
    pub mount: Mount,
    pub design: EmitterFields,
    pub texture: Option<Rc<Loaded<Picture>>>,
    pub flight: Flight,
    /// For the particles.
    charge: Charge,
    /// The part of a particle that the rate has brought so far.
    due: f32,
    /// Where it was in the last frame. None until then, and while it is hidden.
    last_position: Option<glam::Vec3>,
    has_burst: bool,
}

impl EmitterState {
    /// Gives off particles evenly over the last `seconds`, along the way that it has come. Returns
    /// whether there was room for all.
    fn give_off(&mut self, count: usize, place: Place, now: f64, seconds: f32) -> bool {
        let fitting = self.charge.grow_up_to(count);
        let start = self.last_position.filter(|_| seconds > 0.0).unwrap_or(place.position);
        for left in (0..fitting).rev() {
            let back = left as f32 / fitting as f32;
            let from = Place { position: place.position.lerp(start, back), ..place };
            self.flight.give_off(&self.design, &from, now - f64::from(back * seconds));
        }
        fitting == count
    }

    fn advance(&mut self, place: Option<Place>, now: f64, dt: f32) -> bool {
        self.flight.forget_before(now - f64::from(self.design.lifetime));
        self.charge.shrink_to(self.flight.count());
        let fits = place.is_none_or(|place| {
            let seconds = dt.min(self.design.lifetime);
            let due = self.due + self.design.rate * seconds;
            let burst = if self.has_burst { 0 } else { self.design.burst as usize };
            (self.due, self.has_burst) = (due.fract(), true);
            self.give_off(due as usize, place, now, seconds) & self.give_off(burst, place, now, 0.0)
        });
        self.last_position = place.map(|it| it.position);
        fits
    }
}

#[derive(Default)]
pub struct Emitters {
    pub held: Held<EmitterState>,
    /// Each with what it counts for itself.
    of_objects: BTreeMap<Object, (EmitterState, Charge)>,
    /// The revision of the component that those follow.
    seen: Option<u64>,
    /// No fuel pays for these, so each stays until the mods change, and none is decoded over and over.
    textures: FxHashMap<String, Option<Rc<Loaded<Picture>>>>,
    made: u32,
}

impl Emitters {
    pub fn fresh(
        &mut self,
        ledger: &Ledger,
        payer: Option<ModIndex>,
        design: EmitterFields,
    ) -> EmitterState {
        self.made = self.made.wrapping_add(1);
        EmitterState {
            mount: Mount::ORIGIN,
            design,
            texture: None,
            flight: Flight::new(self.made),
            charge: Charge::add(ledger, payer, &PARTICLES, 0),
            due: 0.0,
            last_position: None,
            has_burst: false,
        }
    }

    pub fn forget_components(&mut self) {
        (self.seen, self.textures) = Default::default();
    }

    fn all(&self) -> impl Iterator<Item = &EmitterState> {
        self.of_objects.values().map(|it| &it.0).chain(self.held.iter().map(|it| it.2))
    }

    pub fn count(&self) -> usize {
        self.all().map(|it| it.flight.count()).sum()
    }

    fn follow_components<G: 'static>(
        &mut self,
        world: &World,
        library: &mut Library,
        mods: &mut Host<G>,
    ) {
        let (revision, ledger) = (Some(world.revision::<EmitterFields>()), mods.ledger().clone());
        if std::mem::replace(&mut self.seen, revision) == revision {
            return;
        }
        let mut objects = world.having::<EmitterFields>();
        objects.sort_unstable();
        self.of_objects.retain(|object, _| objects.binary_search(object).is_ok());
        for object in objects {
            let (author, known) = (world.author(object), self.of_objects.remove(&object));
            let payer = author.and_then(|id| mods.find(id));
            if known.is_none() && ledger.room(payer, &EMITTERS) == 0 {
                let text = format!("not all emitters run: {}", ledger.rule(&EMITTERS));
                payer.into_iter().for_each(|payer| mods.log_folded(payer, Level::Warn, &text));
                continue;
            }
            let Some(design) = world.component::<EmitterFields>(object) else { continue };
            let (mut state, charge) = known.unwrap_or_else(|| {
                (
                    self.fresh(&ledger, payer, design.clone()),
                    Charge::add(&ledger, payer, &EMITTERS, 1),
                )
            });
            let path = &design.texture;
            let has_room = (self.textures.len() as u64) < ledger.limit(&MODEL_FILES);
            if !path.is_empty() && has_room && !self.textures.contains_key(path) {
                self.textures.insert(path.clone(), library.load_for_game(mods, author, path));
            }
            state.texture = self.textures.get(path).cloned().flatten();
            (state.mount, state.design) =
                (Mount::on(object, design.offset, design.rotation), design);
            self.of_objects.insert(object, (state, charge));
        }
    }
}

impl Stage {
    pub(crate) fn emitter_of_blueprint<G: HasStage>(
        game: &mut G,
        call: &mut Call<'_>,
        name: &str,
    ) -> Result<EmitterState> {
        // This charges for reading its files, and says what is wrong with them.
        let blueprint = game.blueprint_load(call, name)?;
        game.release_blueprint(blueprint);
        let design: EmitterFields = game.world().component_of_blueprint(name).ok_or_else(|| {
            ErrorKind::NotFound
                .because(format!("the blueprint `{name}` has no component `emitter`"))
        })?;
        let (stage, _) = game.stage();
        let path = Some(&design.texture).filter(|it| !it.is_empty());
        let texture = path.map(|path| stage.library.load(call, path)).transpose()?;
        let place = Place::of_fields(design.offset, design.rotation);
        let fresh = stage.emitters.fresh(call.ledger(), Some(call.caller()), design);
        Ok(EmitterState { texture, mount: Mount { place, ..Mount::ORIGIN }, ..fresh })
    }

    pub(crate) fn burst(
        &mut self,
        world: &World,
        call: &mut Call<'_>,
        key: u64,
        count: u32,
    ) -> Result {
        let count = call.ledger().room(call.caller(), &PARTICLES).min(count.into());
        call.charge(count * BIRTH_FUEL)?;
        if let Some(place) = self.mounted(world, &self.emitters.held[key].mount) {
            self.emitters.held[key].give_off(count as usize, place, self.frame.seconds, 0.0);
        }
        Ok(())
    }

    pub(crate) fn advance_emitters<G: 'static>(
        &mut self,
        world: &World,
        mods: &mut Host<G>,
        dt: f32,
    ) {
        self.emitters.follow_components(world, &mut self.library, mods);
        let mut emitters = std::mem::take(&mut self.emitters);
        let mut advance = |state: &mut EmitterState| {
            let fits = state.advance(self.mounted(world, &state.mount), self.frame.seconds, dt);
            if let Some(payer) = state.charge.payer().filter(|_| !fits) {
                let text = format!("not all particles appear: {}", mods.ledger().rule(&PARTICLES));
                mods.log_folded(payer, Level::Warn, &text);
            }
        };
        emitters.of_objects.values_mut().for_each(|it| advance(&mut it.0));
        for key in Vec::from_iter(emitters.held.iter().map(|it| it.0)) {
            advance(&mut emitters.held[key]);
        }
        self.emitters = emitters;
    }

    pub(crate) fn sprays<G: 'static>(&self, mods: &Host<G>) -> (Vec<Spray>, Vec<Particle>) {
        let (mut groups, mut places) = (Vec::<Vec<&EmitterState>>::new(), FxHashMap::default());
        for state in self.emitters.all().filter(|it| it.flight.count() > 0) {
            let place =
                *places.entry(state.texture.as_ref().map(Rc::as_ptr)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(state);
        }
        let most = mods.ledger().limit(&PARTICLES).saturating_mul(SHARES).min(u32::MAX.into());
        let mut particles = Vec::new();
        let sprays = groups.into_iter().map(|group| {
            let first = particles.len();
            let all =
                group.iter().flat_map(|it| it.flight.particles(&it.design, self.frame.seconds));
            particles.extend(all.take(most as usize - first));
            let picture = group[0].texture.as_ref().map(|it| it.data());
            Spray { picture, particles: first as u32..particles.len() as u32 }
        });
        (sprays.collect(), particles)
    }
}
