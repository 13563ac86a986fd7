//! Running components: one copy of the rows out to the mod, and one back.

use towbar::{Host, Level, Result, Side};
use towbar_abi::Reader;

use super::{Table, Value};
use crate::{HasWorld, Object, Phases, World};

impl World {
    /// Runs the components that have this phase: by mod, then by their order, then oldest object first.
    pub fn run_components<G: HasWorld>(game: &mut G, mods: &mut Host<G>, phase: Phases, dt: f32) {
        for turn in 0..game.world().components.1.len() {
            let world = game.world();
            let index = world.components.1[turn];
            if !world.components.0[index].phases.contains(phase) {
                continue;
            }
            world.note_stopped_mods(mods);
            let table = &world.components.0[index];
            let (mut objects, mut rows) = (Vec::new(), Vec::new());
            for (&object, row) in table.rows.iter().filter(|(object, _)| world.is_awake(**object)) {
                objects.push(object);
                row.iter().for_each(|value| value.write(&mut rows));
            }
            if objects.is_empty() {
                continue;
            }
            let run = table.run.clone();
            // Without an answer, as after a fault, every field stays as it was.
            let Some(rows) = mods.invoke(game, &run, (phase, dt, objects.clone(), rows)) else {
                continue;
            };
            let table = &mut game.world().components.0[index];
            if let Err(error) = table.take_back(&objects, &rows, mods.side()) {
                let text = format!("the changes to `{}` were refused: {error}", table.name);
                mods.log_folded(run.owner(), Level::Error, &text);
            }
        }
        game.world().note_stopped_mods(mods);
    }
}

impl Table {
    /// Takes all the rows or none.
    fn take_back(&mut self, objects: &[Object], bytes: &[u8], side: Side) -> Result {
        let mut input = Reader::new(bytes);
        let rows = objects
            .iter()
            .map(|_| Value::read_row(&self.fields, &mut input))
            .collect::<Result<Vec<_>>>()?;
        input.finish()?;
        for (&object, new_row) in objects.iter().zip(rows) {
            // The mod may have despawned it meanwhile.
            let Some(row) = self.rows.get_mut(&object) else { continue };
            for (index, (old, new)) in row.iter_mut().zip(new_row).enumerate() {
                let is_replicated = self.fields[index].replicated;
                if *old != new && (side == Side::Server || !is_replicated) {
                    *old = new;
                    self.changed.extend(is_replicated.then_some((object, index)));
                }
            }
        }
        Ok(())
    }
}
