//! Running components: one copy of the rows out to the mod, and one back.

use std::sync::Arc;

use towbar::{Call, Host, Level, Result, Side, StandardFloats};

use super::BYTES_PER_MOD;
use crate::assets::Place;
use crate::fields::{Decoder, Encoder, ForMod, Row, Sender, Value};
use crate::{HasWorld, Object, Phases, World, invalid};

/// Rows as a mod was given them.
struct Loan {
    table: usize,
    objects: Vec<Object>,
    bytes: Vec<u8>,
    /// Where each field of each row ends.
    ends: Vec<u32>,
}

/// The fields of an object's row that a mod has changed, or why they are refused.
type Changes = (Object, Result<Vec<(usize, Value)>>);

impl World {
    /// Runs the components that have this phase: by mod, then by their order, then oldest object first.
    pub fn run_components<G: HasWorld>(game: &mut G, mods: &mut Host<G>, phase: Phases, dt: f32) {
        let _floats = StandardFloats::enter();
        Self::settle(game, mods);
        for turn in 0..game.world().components.running.len() {
            let world = game.world();
            let table = world.components.running[turn];
            let own = &world.components[table];
            if own.behaviour().is_some_and(|behaviour| behaviour.phases.contains(phase)) {
                let is_born = |it: &Object| !own.unborn.contains(it) && !own.unready.contains(it);
                let objects = world.members_of(table).filter(is_born).collect();
                Self::holding(game, |game| Self::lend(game, mods, table, objects, phase, dt));
                Self::settle(game, mods);
            }
        }
    }

    /// Nothing may settle meanwhile, since the rows must be back before anything else runs.
    pub(crate) fn lend<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        table: usize,
        objects: Vec<Object>,
        phase: Phases,
        dt: f32,
    ) {
        let world = game.world();
        let behaviour = world.components[table].behaviour();
        let wanted = behaviour.filter(|it| it.phases.contains(phase) && it.run.is_alive());
        let Some(run) = wanted.filter(|_| !objects.is_empty()).map(|it| it.run.clone()) else {
            return;
        };
        let loan = world.loan(&mut mods.call_for(run.owner()), table, objects);
        let arguments = (phase, dt, loan.objects.clone(), loan.bytes.clone());
        mods.name_next_callback(|| format!("component {}", world.components[table].schema.name));
        // Without an answer, as after a fault, every field stays as it was.
        let returned =
            mods.invoke_in_tick(game, &run, arguments).filter(|bytes| *bytes != loan.bytes);
        let Some(returned) = returned else { return };
        let world = game.world();
        let refusals = match world.changes(&mut mods.call_for(run.owner()), &loan, &returned) {
            Ok(changes) => {
                changes.into_iter().filter_map(|it| world.take_back(table, it).err()).collect()
            }
            Err(error) => vec![error],
        };
        if let Some(error) = refusals.first() {
            let name = &world.components[table].schema.name;
            let text = format!("the changes to `{name}` were refused: {error}");
            mods.log_folded(run.owner(), Level::Error, &text);
        }
    }

    fn loan(&mut self, call: &mut Call<'_>, table: usize, mut objects: Vec<Object>) -> Loan {
        let own = &self.components[table];
        let view = Place::Component(table, Object(0)).into();
        let mut encoder =
            Encoder::new(ForMod { objects: &self.objects, assets: &mut self.assets, call, view });
        let mut ends = Vec::with_capacity(objects.len() * own.schema.members.len());
        objects.retain(|&object| {
            let Some(row) = own.rows.get(&object) else { return false };
            encoder.receiver.view.place = Place::Component(table, object);
            for (place, (member, value)) in own.schema.members.iter().zip(&**row).enumerate() {
                encoder.at(place, &member.ty, value);
                ends.push(encoder.out.len() as u32);
            }
            true
        });
        Loan { table, objects, bytes: encoder.out, ends }
    }

    /// A field that comes back as it went out keeps whatever was `set` meanwhile.
    fn changes(&self, call: &mut Call<'_>, loan: &Loan, returned: &[u8]) -> Result<Vec<Changes>> {
        let members = &self.components[loan.table].schema.members;
        let mut decoder = Decoder::new(returned, Sender::Mod(self, call)).up_to(BYTES_PER_MOD);
        let (mut ends, mut start, mut changes) = (loan.ends.iter(), 0, Vec::new());
        for &object in &loan.objects {
            let mut fields = Vec::new();
            for (place, (member, &end)) in members.iter().zip(&mut ends).enumerate() {
                let lent = &loan.bytes[std::mem::replace(&mut start, end as usize)..end as usize];
                if !decoder.skip(lent) {
                    let value = decoder.value(&member.name, &member.ty)?;
                    if self.side == Side::Server || !member.is_replicated {
                        fields.push((place, value));
                    }
                }
            }
            let verdict = decoder.verdict();
            if !fields.is_empty() {
                changes.push((object, verdict.map(|()| fields)));
            }
        }
        decoder.input.finish()?;
        Ok(changes)
    }

    fn take_back(&mut self, table: usize, (object, fields): Changes) -> Result {
        let Some(row) = self.components[table].rows.get(&object) else { return Ok(()) };
        let mut row = Row::from(&**row);
        let values = Arc::make_mut(&mut row);
        for (place, value) in fields? {
            values[place] = self.objects.with_dormant_links(value, &values[place]);
        }
        Value::check_size(&row).map_err(|why| invalid(format!("a row {why}")))?;
        self.write_row(table, object, row)
    }
}
