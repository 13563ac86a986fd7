//! Whether the world's data fits what a starting mod defines.

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::replication::Player;
use towbar::{Call, ErrorKind, Result};

use super::Findings;
use crate::fields::{Row, Schema, Value};
use crate::{World, quotas};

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
            return findings.verdict(world, call, Ok(()), is_saved).map(|()| self);
        }
        self.components.insert(table, schema.clone());
        let has_room = self.try_table(world, table, &mut findings);
        findings.verdict(world, call, has_room, is_saved).map(|()| self)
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
        let has_room = self.try_shared(world, &mut findings).and_then(|()| {
            world.tables_with_assets().try_for_each(|it| self.try_table(world, it, &mut findings))
        });
        let is_saved = is_saved && findings.used.contains(&schema.name);
        findings.verdict(world, call, has_room, is_saved).map(|()| self)
    }

    fn try_shared(&self, world: &World, findings: &mut Findings) -> Result {
        let (layout_of, mut growth) = (|name: &str| self.assets.get(&fold(name)).cloned(), 0);
        for [data, unchanged] in world.assets.changed() {
            let name = &data.schema.name;
            let carried = findings.carry(data, &layout_of);
            growth += findings.measure(name, &data.row, &carried.row)?;
            // Nothing is lost with what only the file gave.
            let carried = Findings::default().carry(unchanged, &layout_of);
            growth += findings.measure(name, &unchanged.row, &carried.row)?;
            world.ledger.allows(&quotas::WORLD_MEMORY, growth)?;
        }
        Ok(())
    }

    fn try_table(&mut self, world: &World, table: usize, findings: &mut Findings) -> Result {
        let (tables, own) = (&world.components, &world.components[table]);
        let others = self.growth.iter().filter(|&(&other, _)| other != table);
        let beside: usize =
            others.filter(|it| tables[*it.0].owner() == own.owner()).map(|it| it.1).sum();
        let mut growth = 0;
        for (_, ref earlier) in own.rows.iter() {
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

impl Findings {
    /// Returns by how many bytes a row has grown.
    fn measure(&mut self, name: &str, earlier: &Row, carried: &Row) -> Result<usize> {
        let had = Value::weigh(earlier);
        self.bytes += had;
        Value::check_size(carried)
            .map_err(|why| ErrorKind::Quota.because(format!("with it, a `{name}` {why}")))?;
        self.bytes += Value::weigh(carried);
        Ok(Value::weigh(carried).saturating_sub(had))
    }

    /// Stops a mod that would lose what a save has, or what another version has left. Only an author's
    /// next build may drop a value, and a visitor to a server, who keeps nothing.
    fn verdict(
        self,
        world: &World,
        call: &mut Call<'_>,
        has_room: Result,
        is_saved: bool,
    ) -> Result {
        let is_kept = world.players.own == Player::LOCAL && call.follows_another_version();
        if is_saved || (is_kept && self.lost.is_some()) {
            let whose = if is_saved { "the save's" } else { "its" };
            let misfit = |why| format!("{whose} data does not fit, and is kept as it is: {why}");
            call.check_saved_data(self.lost.map(misfit))?;
        }
        // Only a trial that is refused can be repeated without end.
        has_room.or_else(|refusal| call.charge(self.bytes as u64).and(Err(refusal)))
    }
}
