//! Carrying the world's data over to the layouts that another version of a mod defines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::{Call, ErrorKind, Host, Level, ModIndex, Result, Side};

use crate::World;
use crate::components::Behaviour;
use crate::fields::{Data, Kind, Row, Schema, Value};

/// A trial run, with all that a starting mod has defined so far. It changes nothing.
#[derive(Clone, Default)]
pub struct Trial {
    /// By table.
    components: BTreeMap<usize, Arc<Schema>>,
    /// By folded name.
    assets: BTreeMap<String, Arc<Schema>>,
    /// The bytes that each table would gain.
    growth: BTreeMap<usize, usize>,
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

    /// Returns by how many bytes a row has grown.
    fn measure(&mut self, name: &str, earlier: &Row, carried: &Row) -> Result<usize> {
        let had = Value::weigh(earlier);
        self.bytes += had;
        Value::check_size(carried)
            .map_err(|why| ErrorKind::Quota.because(format!("with it, a `{name}` {why}")))?;
        self.bytes += Value::weigh(carried);
        Ok(Value::weigh(carried).saturating_sub(had))
    }

    /// Stops a mod that would lose what a save has.
    fn verdict(self, call: &mut Call<'_>, has_room: Result, is_saved: bool) -> Result {
        if is_saved {
            let misfit = |why| format!("the save's data does not fit, and is kept as it is: {why}");
            call.check_saved_data(self.lost.map(misfit))?;
        }
        // Only a trial that is refused can be repeated without end.
        has_room.or_else(|refusal| call.charge(self.bytes as u64).and(Err(refusal)))
    }
}

impl Trial {
    pub fn with_component(
        mut self,
        world: &World,
        call: &mut Call<'_>,
        schema: &Arc<Schema>,
    ) -> Result<Self> {
        let Some(table) = world.components.get_even_if_retired(&schema.name) else {
            return Ok(self);
        };
        let (mut findings, is_saved) = (Findings::default(), world.components[table].is_saved());
        if world.components[table].schema == *schema {
            return findings.verdict(call, Ok(()), is_saved).map(|()| self);
        }
        self.components.insert(table, schema.clone());
        let has_room = self.try_table(world, table, &mut findings);
        findings.verdict(call, has_room, is_saved).map(|()| self)
    }

    pub fn with_asset_type(
        mut self,
        world: &World,
        call: &mut Call<'_>,
        schema: &Arc<Schema>,
    ) -> Result<Self> {
        let (mut findings, is_saved) = (Findings::default(), world.assets.is_saved(&schema.name));
        if !is_saved && world.assets.layout(&schema.name) == Some(schema) {
            return Ok(self);
        }
        self.assets.insert(fold(&schema.name), schema.clone());
        let has_room = world.assets.changed().try_for_each(|data| {
            let carried = findings.carry(data, &|name| self.assets.get(&fold(name)).cloned());
            findings.measure(&data.schema.name, &data.row, &carried.row).map(drop)
        });
        let has_room = has_room.and_then(|()| {
            world.tables_with_assets().try_for_each(|it| self.try_table(world, it, &mut findings))
        });
        let is_saved = is_saved && findings.used.contains(&schema.name);
        findings.verdict(call, has_room, is_saved).map(|()| self)
    }

    fn try_table(&mut self, world: &World, table: usize, findings: &mut Findings) -> Result {
        let (tables, own) = (&world.components, &world.components[table]);
        let others = self.growth.iter().filter(|&(&other, _)| other != table);
        let beside: usize =
            others.filter(|it| tables[*it.0].owner() == own.owner()).map(|it| it.1).sum();
        let mut growth = 0;
        for earlier in own.rows.values() {
            let row = match self.components.get(&table) {
                Some(schema) => &schema.migrate(&own.schema, earlier, &mut findings.lost),
                None => earlier,
            };
            let row = findings.carry_row(row, &|name| self.assets.get(&fold(name)).cloned());
            growth += findings.measure(&own.schema.name, earlier, &row)?;
            tables.require_room(table, beside + growth)?;
        }
        self.growth.insert(table, growth);
        Ok(())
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

    /// Each row's own assets follow at once, or one that no mod reads would miss a version's migrations.
    pub(crate) fn define_asset_types<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        owner: ModIndex,
        schemas: impl Iterator<Item = Arc<Schema>>,
    ) {
        let (mut findings, mut is_changed) = (Findings::default(), false);
        schemas.for_each(|schema| is_changed |= self.assets.define(owner, schema));
        for table in Vec::from_iter(self.tables_with_assets().filter(|_| is_changed)) {
            for (object, row) in self.components[table].rows.clone() {
                let row = findings.carry_row(&row, &|name| self.assets.layout(name).cloned());
                self.components.store(table, object, Some(row));
            }
        }
        self.warn_of_loss(mods, owner, findings.lost);
    }

    /// Rows that are there already are carried over to the new layout.
    pub(crate) fn define_for_mod<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        schema: Arc<Schema>,
        behaviour: Behaviour,
    ) {
        let (owner, mut lost) = (behaviour.run.owner(), None);
        let Some((table, earlier)) = self.components.define(schema.clone(), behaviour) else {
            return;
        };
        let is_changed = earlier != schema;
        for (object, mut row) in self.components[table].rows.clone() {
            if is_changed {
                row = schema.migrate(&earlier, &row, &mut lost);
                self.components.store(table, object, Some(row.clone()));
            }
            // A client's instance may have stopped before it defined the component.
            self.tell_row(table, object, &row);
        }
        self.warn_of_loss(mods, owner, lost);
    }

    fn warn_of_loss<G: 'static>(&self, mods: &mut Host<G>, owner: ModIndex, lost: Option<String>) {
        if let Some(why) = lost.filter(|_| self.side == Side::Server) {
            let text = format!(
                "{why}; the value is dropped, and a save that has it would turn the mod off"
            );
            mods.log(Some(owner), Level::Warn, text);
        }
    }
}
