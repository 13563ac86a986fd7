//! The world as it is now, as changes to an empty one, for a client that joins.

use towbar::replication::encode;

use crate::World;
use crate::changes::Change;
use crate::components::TRANSFORM;

impl World {
    /// Every object is there before any has a parent or a component that might name it.
    pub(super) fn whole_state(&self) -> Vec<u8> {
        let mut bytes = encode(&self.mods_actions());
        let mut add = |change: Change<'_>| change.append_to(&mut bytes);
        let all =
            || self.objects.all.iter().filter_map(|&it| Some((it, self.objects.identity(it)?)));
        for (object, identity) in all() {
            let placement = self.objects.placement(object);
            placement.into_iter().for_each(|placement| add(identity.made(object, placement)));
        }
        for (object, identity) in all() {
            if let Some(parent) = identity.parent {
                add(Change::Parent { object: object.0, parent: Some(parent.0) });
            }
            for &table in identity.tables.iter().filter(|&&table| table != TRANSFORM) {
                let row = self.components[table].rows.get(object);
                row.into_iter().for_each(|row| {
                    add(self.added(&self.components[table].schema, table, object, &row))
                });
            }
            for (component, json) in &identity.foreign {
                add(Change::foreign(object, component, json));
            }
            if identity.is_dormant {
                add(Change::Dormant { object: object.0, is_dormant: true });
            }
        }
        add(self.players.listed());
        self.scenes.level.iter().for_each(|path| add(Change::Level { path: path.clone() }));
        bytes
    }
}
