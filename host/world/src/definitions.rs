//! What mods define in `start`. It is held back until the world follows the mods, so that a load
//! which fails, or is withdrawn, has changed nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::catalog::text::fold;
use towbar::{Call, ErrorKind, Host, ModIndex, Result};

use crate::components::Behaviour;
use crate::fields::{Schema, require_name};
use crate::input::{Actions, add_action};
use crate::migration::{Trial, Types};
use crate::signals::Handler;
use crate::{World, invalid};

const TYPES_PER_MOD: usize = 256;
const LAYOUT_MIB_PER_MOD: usize = 16;
const HANDLERS_PER_MOD: usize = 1024;

/// What messages call them.
const COMPONENTS: &str = "components";
const ASSETS: &str = "types of asset";

#[derive(Default)]
pub struct Definitions(BTreeMap<ModIndex, Staged>);

/// Each with its full name, in the order in which they were defined.
#[derive(Default)]
struct Staged {
    load: u64,
    components: Vec<(String, (Arc<Schema>, Behaviour))>,
    assets: Vec<(String, Arc<Schema>)>,
    handlers: Vec<(String, Handler)>,
    actions: Actions,
    layout_bytes: usize,
    trial: Trial,
}

impl Staged {
    fn require_room_for(&self, schema: &Schema) -> Result {
        if self.layout_bytes + schema.weight() > LAYOUT_MIB_PER_MOD << 20 {
            let message = format!(
                "a mod's types have at most {LAYOUT_MIB_PER_MOD} MiB of fields and defaults"
            );
            return Err(ErrorKind::Quota.because(message));
        }
        Ok(())
    }

    fn admit(&mut self, schema: &Schema, trial: Trial) -> &mut Self {
        self.layout_bytes += schema.weight();
        self.trial = trial;
        self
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
        let name = format!("{}.{name}", call.mod_id());
        handlers.push((free_name(handlers, &name, (HANDLERS_PER_MOD, "handlers"))?, run));
        Ok(())
    }

    pub fn add_action(&mut self, call: &Call<'_>, name: &str, bindings: &[String]) -> Result {
        add_action(&mut self.of(call, "actions")?.actions, call.mod_id(), name, bindings)
    }
}

/// The folded name, if one more with it can be added.
fn free_name<T>(among: &[(String, T)], name: &str, (limit, what): (usize, &str)) -> Result<String> {
    let folded = fold(name);
    if among.iter().any(|(known, _)| *known == folded) {
        return Err(invalid(format!("`{name}` is already defined")));
    }
    if among.len() >= limit {
        return Err(ErrorKind::Quota.because(format!("the mod already has {limit} {what}")));
    }
    Ok(folded)
}

impl World {
    pub(crate) fn stage_component(
        &mut self,
        call: &mut Call<'_>,
        schema: Schema,
        behaviour: Behaviour,
    ) -> Result {
        let (staged, schema) = (self.definitions.of(call, COMPONENTS)?, Arc::new(schema));
        let name = free_name(&staged.components, &schema.name, (TYPES_PER_MOD, COMPONENTS))?;
        staged.require_room_for(&schema)?;
        let table = self.components.get_even_if_retired(&name);
        if table.is_some_and(|table| self.components[table].hooks().is_some()) {
            return Err(invalid(format!("`{}` is already defined", schema.name)));
        }
        let trial = staged.trial.clone().with_component(self, call, &schema)?;
        let staged = self.definitions.of(call, COMPONENTS)?.admit(&schema, trial);
        let number = staged.components.len();
        staged.components.push((name, (schema, Behaviour { number, ..behaviour })));
        Ok(())
    }

    pub(crate) fn stage_asset_type(&mut self, call: &mut Call<'_>, schema: Schema) -> Result {
        let (staged, schema) = (self.definitions.of(call, ASSETS)?, Arc::new(schema));
        schema.check_as_asset()?;
        let name = free_name(&staged.assets, &schema.name, (TYPES_PER_MOD, ASSETS))?;
        staged.require_room_for(&schema)?;
        let trial = staged.trial.clone().with_asset_type(self, call, &schema)?;
        self.definitions.of(call, ASSETS)?.admit(&schema, trial).assets.push((name, schema));
        Ok(())
    }

    /// Puts into effect what the loads that are now running have defined, but for their types.
    pub(crate) fn apply_definitions<G: 'static>(&mut self, mods: &Host<G>) -> Vec<Types> {
        let is_running = |&(&owner, staged): &(&ModIndex, &Staged)| {
            mods.is_running(owner) && mods.load_number(owner) == staged.load
        };
        let apply = |(&owner, staged): (&ModIndex, &Staged)| {
            self.signals.handlers.extend(staged.handlers.clone());
            self.input.define_for_mod(owner, staged.actions.clone());
            let assets = staged.assets.iter().map(|it| it.1.clone()).collect();
            Types {
                owner,
                assets,
                components: staged.components.iter().map(|it| it.1.clone()).collect(),
            }
        };
        self.definitions.0.iter().filter(is_running).map(apply).collect()
    }
}
