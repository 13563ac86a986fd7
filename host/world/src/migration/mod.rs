//! Carrying the world's data over to the layouts that another version of a mod defines.

mod trial;
mod versions;

use std::collections::BTreeSet;
use std::sync::Arc;

use towbar::{Host, Level, ModIndex, Side};

use crate::World;
use crate::components::Behaviour;
use crate::fields::{Data, Kind, Row, Schema, Value};
pub use trial::Trial;
pub use versions::{OtherVersions, SavedVersions};

/// Those that one mod has defined.
pub struct Types {
    pub owner: ModIndex,
    pub assets: Vec<Arc<Schema>>,
    pub components: Vec<(Arc<Schema>, Behaviour)>,
}

/// What is told of a migration once it is there to stay.
#[derive(Default)]
pub struct Migrated {
    tables: Vec<usize>,
    losses: Vec<(ModIndex, String)>,
}

/// What carrying rows over has come upon.
#[derive(Default)]
struct Findings {
    /// A sentence about the first value that did not fit.
    lost: Option<String>,
    /// The layouts of assets that were used, by name.
    used: BTreeSet<String>,
    bytes: usize,
}

type LayoutOf<'a> = &'a dyn Fn(&str) -> Option<Arc<Schema>>;

impl Findings {
    /// The row with each own asset in its type's layout, however deep.
    fn carry_row(&mut self, row: &Row, layout_of: LayoutOf<'_>) -> Row {
        Value::map_assets(row, &mut |data| {
            let carried = self.carry(data, layout_of);
            let is_same = Arc::ptr_eq(&carried.row, &data.row);
            (!is_same).then(|| Value::Own(carried.into()))
        })
    }

    fn carry(&mut self, Data { schema, row }: &Data, layout_of: LayoutOf<'_>) -> Data {
        let Some(now) = layout_of(&schema.name).filter(|now| !Arc::ptr_eq(now, schema)) else {
            return Data { schema: schema.clone(), row: self.carry_row(row, layout_of) };
        };
        if !self.used.contains(&now.name) {
            self.used.insert(now.name.clone());
        }
        let row = now.migrate(schema, row, &mut self.lost);
        Data { row: self.carry_row(&row, layout_of), schema: now }
    }
}

impl World {
    fn tables_with_assets(&self) -> impl Iterator<Item = usize> {
        let has_assets = |table: &usize| {
            let mut members = self.components[*table].schema.members.iter();
            members.any(|it| it.ty.has(&|kind| matches!(kind, Kind::Asset(_))))
        };
        (0..self.components.all.len()).filter(has_assets)
    }

    /// The same data in the layouts that the types of asset have now.
    pub(crate) fn up_to_date(&self, data: &Data) -> Data {
        Findings::default().carry(data, &|name| self.assets.layout(name).cloned())
    }

    /// Puts types into effect. It changes nothing but the tables and the assets.
    pub(crate) fn migrate<'t>(&mut self, all: impl Iterator<Item = &'t Types>) -> Migrated {
        let mut migrated = Migrated::default();
        for &Types { owner, ref assets, ref components } in all {
            let new = assets.iter().filter(|&schema| self.assets.define(owner, schema.clone()));
            if new.count() > 0 {
                migrated.losses.extend(self.migrate_assets().map(|why| (owner, why)));
            }
            for (schema, behaviour) in components {
                if let Some((table, earlier)) =
                    self.components.define(schema.clone(), behaviour.clone())
                {
                    migrated
                        .losses
                        .extend(self.migrate_rows(table, &earlier).map(|why| (owner, why)));
                    migrated.tables.push(table);
                }
            }
        }
        migrated
    }

    /// All at once, or one that no mod reads would miss a version's renames. Returns what was lost.
    fn migrate_assets(&mut self) -> Option<String> {
        let (mut findings, tables) =
            (Findings::default(), Vec::from_iter(self.tables_with_assets()));
        let layout_of = |name: &str| self.assets.layout(name).cloned();
        for table in tables {
            self.components.carry(&mut self.objects.log, table, |row, is_told| match is_told {
                true => Findings::default().carry_row(row, &layout_of),
                false => findings.carry_row(row, &layout_of),
            });
        }
        let carried = |[data, unchanged]: [&Data; 2]| {
            [findings.carry(data, &layout_of), self.up_to_date(unchanged)]
        };
        let changed = self.assets.changed().map(carried).collect();
        self.assets.replace_changed(changed);
        findings.lost
    }

    /// Returns what was lost.
    fn migrate_rows(&mut self, table: usize, earlier: &Schema) -> Option<String> {
        let (schema, mut lost) = (self.components[table].schema.clone(), None);
        if *schema != *earlier {
            self.components.carry(&mut self.objects.log, table, |row, is_told| match is_told {
                true => schema.migrate(earlier, row, &mut None),
                false => schema.migrate(earlier, row, &mut lost),
            });
        }
        self.components.pack(table);
        lost
    }

    pub(crate) fn announce_migration<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        migrated: Migrated,
    ) {
        // A client's instance may have stopped before it defined the component.
        for table in migrated.tables {
            // Its name may be spelt in another way now.
            self.objects.log.note_all();
            self.objects.log.forget_fields(table);
            for (object, row) in Vec::from_iter(self.components[table].rows.iter()) {
                self.tell_row(table, object, &row);
            }
        }
        for (owner, why) in migrated.losses.into_iter().filter(|_| self.side == Side::Server) {
            let text = format!(
                "{why}; the value is dropped, and a save that has it would turn the mod off"
            );
            mods.log(Some(owner), Level::Warn, text);
        }
    }
}
