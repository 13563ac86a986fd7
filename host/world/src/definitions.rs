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
use crate::scripts::Server;
use crate::signals::Handler;
use crate::{World, invalid, quotas};

/// What each definition counts as, for the work that it adds to ticks and to searches by name.
pub const DEFINITION_BYTES: usize = 8 << 10;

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
    server: Option<Server>,
    actions: Actions,
    /// What they count as in all.
    bytes: usize,
    trial: Trial,
}

impl Staged {
    fn require_room(&self, call: &Call<'_>, weight: usize) -> Result {
        call.ledger().allows(&quotas::DEFINITIONS, self.bytes + DEFINITION_BYTES + weight)
    }

    fn admit(&mut self, schema: &Schema, trial: Trial) -> &mut Self {
        self.bytes += DEFINITION_BYTES + schema.weight();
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
        let staged = self.of(call, "handlers")?;
        require_name(name)?;
        let name = free_name(&staged.handlers, &format!("{}.{name}", call.mod_id()))?;
        staged.require_room(call, 0)?;
        staged.handlers.push((name, run));
        staged.bytes += DEFINITION_BYTES;
        Ok(())
    }

    pub fn add_server(&mut self, call: &Call<'_>, server: Server) -> Result {
        let staged = self.of(call, "kinds of script")?;
        require_name(&server.extension)?;
        if staged.server.is_some() {
            return Err(invalid("a mod serves one kind of script"));
        }
        staged.server = Some(server);
        Ok(())
    }

    pub fn add_action(&mut self, call: &Call<'_>, name: &str, bindings: &[String]) -> Result {
        let staged = self.of(call, "actions")?;
        staged.require_room(call, 0)?;
        add_action(&mut staged.actions, call.mod_id(), name, bindings)?;
        staged.bytes += DEFINITION_BYTES;
        Ok(())
    }
}

/// The folded name, unless it is taken.
fn free_name<T>(among: &[(String, T)], name: &str) -> Result<String> {
    let folded = fold(name);
    if among.iter().any(|(known, _)| *known == folded) {
        return Err(invalid(format!("`{name}` is already defined")));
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
        let name = free_name(&staged.components, &schema.name)?;
        staged.require_room(call, schema.weight())?;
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
        let name = free_name(&staged.assets, &schema.name)?;
        staged.require_room(call, schema.weight())?;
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
            self.ledger.set(owner, &quotas::DEFINITIONS, staged.bytes);
            self.signals.handlers.extend(staged.handlers.clone());
            self.scripts.served.set_server(owner, staged.server.clone());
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
