//! What mods define in `start`. It is held back until the world follows the mods, so that a load
//! which fails, or is withdrawn, has changed nothing.

use std::collections::BTreeMap;

use towbar::catalog::text::fold;
use towbar::{Call, ErrorKind, Host, ModIndex, Result};

use crate::components::Behaviour;
use crate::fields::{Schema, require_name};
use crate::input::{Actions, add_action};
use crate::signals::Handler;
use crate::{World, invalid};

const TYPES_PER_MOD: usize = 256;
const LAYOUT_MIB_PER_MOD: usize = 16;
const HANDLERS_PER_MOD: usize = 1024;

#[derive(Default)]
pub struct Definitions(BTreeMap<ModIndex, Staged>);

/// Each with its full name, in the order in which they were defined.
#[derive(Default)]
struct Staged {
    load: u64,
    components: Vec<(String, (Schema, Behaviour))>,
    assets: Vec<(String, Schema)>,
    handlers: Vec<(String, Handler)>,
    actions: Actions,
    layout_bytes: usize,
}

impl Staged {
    fn make_room_for(&mut self, schema: &Schema) -> Result<&mut Self> {
        let bytes = self.layout_bytes + schema.weight();
        if bytes > LAYOUT_MIB_PER_MOD << 20 {
            let message = format!(
                "a mod's types have at most {LAYOUT_MIB_PER_MOD} MiB of fields and defaults"
            );
            return Err(ErrorKind::Quota.because(message));
        }
        self.layout_bytes = bytes;
        Ok(self)
    }
}

impl Definitions {
    fn of(&mut self, call: &Call<'_>, what: &str) -> Result<&mut Staged> {
        if !call.is_starting() {
            return Err(ErrorKind::WrongTime.because(format!("{what} are defined in `start`")));
        }
        let (staged, load) = (self.0.entry(call.caller()).or_default(), call.load_number());
        if staged.load != load {
            *staged = Staged { load, ..Staged::default() };
        }
        Ok(staged)
    }

    pub fn add_handler(&mut self, call: &Call<'_>, name: &str, run: Handler) -> Result {
        let handlers = &mut self.of(call, "handlers")?.handlers;
        require_name(name)?;
        add(handlers, format!("{}.{name}", call.mod_id()), run, (HANDLERS_PER_MOD, "handlers"))
    }

    pub fn add_action(&mut self, call: &Call<'_>, name: &str, bindings: &[String]) -> Result {
        add_action(&mut self.of(call, "actions")?.actions, call.mod_id(), name, bindings)
    }
}

fn add<T>(
    to: &mut Vec<(String, T)>,
    name: String,
    item: T,
    (limit, what): (usize, &str),
) -> Result {
    let folded = fold(&name);
    if to.iter().any(|(known, _)| *known == folded) {
        return Err(invalid(format!("`{name}` is already defined")));
    }
    if to.len() >= limit {
        return Err(ErrorKind::Quota.because(format!("the mod already has {limit} {what}")));
    }
    to.push((folded, item));
    Ok(())
}

impl World {
    pub(crate) fn stage_component(
        &mut self,
        call: &mut Call<'_>,
        schema: Schema,
        behaviour: Behaviour,
    ) -> Result {
        self.definitions.of(call, "components")?;
        let table =
            self.components.get_even_if_retired(&schema.name).map(|it| &self.components[it]);
        if table.is_some_and(|table| table.hooks().is_some()) {
            return Err(invalid(format!("`{}` is already defined", schema.name)));
        }
        if let Some(saved) = table.filter(|table| table.is_saved()) {
            call.check_saved_data(schema.first_misfit(&saved.schema, saved.rows.values()))?;
        }
        if let Some(place) = self.components.get_even_if_retired(&schema.name) {
            self.components.require_room_to_migrate(place, &schema)?;
        }
        let staged =
            &mut self.definitions.of(call, "components")?.make_room_for(&schema)?.components;
        add(staged, schema.name.clone(), (schema, behaviour), (TYPES_PER_MOD, "components"))
    }

    pub(crate) fn stage_asset_type(&mut self, call: &mut Call<'_>, schema: Schema) -> Result {
        self.definitions.of(call, "types of asset")?;
        schema.check_as_asset()?;
        if let Some(saved) = self.saved_assets_of(&schema.name) {
            let misfit =
                |data: &crate::fields::Data| schema.first_misfit(&data.schema, [&data.row]);
            call.check_saved_data(saved.iter().find_map(misfit))?;
        }
        let staged =
            &mut self.definitions.of(call, "types of asset")?.make_room_for(&schema)?.assets;
        add(staged, schema.name.clone(), schema, (TYPES_PER_MOD, "types of asset"))
    }

    /// Puts into effect what the loads that are now running have defined.
    pub(crate) fn take_definitions<G: 'static>(&mut self, mods: &mut Host<G>) {
        for (owner, staged) in std::mem::take(&mut self.definitions.0) {
            if !mods.is_running(owner) || mods.load_number(owner) != staged.load {
                continue;
            }
            staged.assets.into_iter().for_each(|(_, schema)| self.assets.define(owner, schema));
            for ((_, (schema, behaviour)), number) in staged.components.into_iter().zip(0..) {
                self.define_for_mod(mods, schema, Behaviour { number, ..behaviour });
            }
            self.signals.handlers.extend(staged.handlers);
            self.input.define_for_mod(owner, staged.actions);
        }
    }
}
