//! A new game, or a saved one, on a host that has been playing another.

use towbar_abi::Result;

use super::applying::Assignment;
use super::{Host, SavedMods};
use crate::backend::Instance;
use crate::call::SideState;

impl<G: 'static> Host<G> {
    /// Stops the mods, and forgets their game: the clock, their data and every handle. Build the new
    /// world, and then [`start`](Self::start) them. Each starts afresh, also one that had faulted.
    pub fn new_game(&mut self, game: &mut G) {
        self.stopped_libraries = Some(Vec::new());
        self.stop(game);
        // A player may load hundreds of times, and each start takes a new copy.
        for instance in self.stopped_libraries.take().into_iter().flatten() {
            if let Instance::Native(library) = instance {
                library.unload();
            }
        }
        let prepared = self.prepared.clone();
        let fresh = SideState::new(self.side.side, &prepared);
        let SideState { log, mut storages, failed_writes, calls, trace, .. } =
            std::mem::replace(&mut self.side, fresh);
        storages.next_write = 0;
        let side = &mut self.side;
        (side.log, side.storages, side.failed_writes) = (log, storages, failed_writes);
        (side.calls, side.trace, side.seed) =
            (calls, trace, prepared.linker.options.seed_of_new_world());
        for loaded in self.mods.iter_mut() {
            loaded.kept = None;
            side.handles.add_mod();
        }
        (self.has_world, self.frames, self.keeps, self.requests_at_tick) = Default::default();
        (self.notices, self.moving, self.saved_with) = Default::default();
        self.ceiling = super::Ceiling::new(&self.side.limits);
        let assignments =
            self.order.iter().map(|&index| Assignment { index, goes_on: false }).collect();
        self.install_plan(&prepared, assignments);
    }

    /// The same, but the mods go on from what [`save`](Self::save) gave. Load the rest of the world,
    /// and then [`start`](Self::start) them.
    ///
    /// # Errors
    /// If the bytes are damaged, newer or the other side's. The game then goes on untouched.
    pub fn load_game(&mut self, game: &mut G, bytes: &[u8]) -> Result {
        let saved: SavedMods = self.read_save(bytes)?;
        self.new_game(game);
        self.go_on_from(saved);
        Ok(())
    }
}
