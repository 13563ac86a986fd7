//! Running the mods' components, table by table.

use towbar::{Host, Level, StandardFloats};

use crate::{HasWorld, Object, Phases, World};

impl World {
    /// Runs the components that have this phase: by mod, then by their order, then oldest object first.
    pub fn run_components<G: HasWorld>(game: &mut G, mods: &mut Host<G>, phase: Phases, dt: f32) {
        let _floats = StandardFloats::enter();
        Self::settle(game, mods);
        for turn in 0..game.world().components.running.len() {
            let world = game.world();
            let table = world.components.running[turn];
            let own = &mut world.components[table];
            own.rows.put_in_order();
            own.told.put_in_order();
            if own.behaviour().is_some_and(|behaviour| behaviour.phases.contains(phase)) {
                let (mut objects, own) = (world.members_of(table), &world.components[table]);
                if !own.unborn.is_empty() || !own.unready.is_empty() {
                    objects.retain(|it| !own.unborn.contains(it) && !own.unready.contains(it));
                }
                Self::holding(game, |game| Self::lend(game, mods, table, objects, phase, dt));
                Self::settle(game, mods);
            }
        }
    }

    /// Gives a mod a copy of some rows, and takes back what it has changed in them. Nothing may
    /// settle meanwhile, since the rows must be back before anything else runs.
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
        let lent = world.copy_for_mod(&mut mods.call_for(run.owner()), table, objects);
        let arguments = (phase, dt, lent.objects.clone(), lent.bytes.clone());
        mods.name_next_callback(|| format!("component {}", world.components[table].schema.name));
        // Without an answer, as after a fault, every field stays as it was.
        let returned =
            mods.invoke_in_tick(game, &run, arguments).filter(|bytes| *bytes != lent.bytes);
        let Some(returned) = returned else { return };
        let world = game.world();
        if let Err(error) = world.take_back(&mut mods.call_for(run.owner()), &lent, &returned) {
            let name = &world.components[table].schema.name;
            let text = format!("the changes to `{name}` were refused: {error}");
            mods.log_folded(run.owner(), Level::Error, &text);
        }
    }
}
