//! Placing a blueprint or a scene in the running world.

use std::sync::Arc;

use towbar::catalog::JsonFile;
use towbar::catalog::text::fold;
use towbar::{Call, ErrorKind, ModIndex, Result, Vec3};

use super::layer::Layer;
use super::placing::Root;
use super::template::{Node, ROOT, Template, joined};
use super::weight::{SPAWNED_FOREIGN_BYTES, weigh_foreign};
use super::{Key, Sort};
use crate::api::JSON_FUEL;
use crate::fields::{Blamed, Part};
use crate::objects::require_short;
use crate::provenance::Source;
use crate::{Object, World, numbers, quotas, refused};

/// What a mod pays for each object beyond the first.
const OBJECT_FUEL: u64 = 5000;

pub struct Order<'a> {
    pub key: Key,
    pub name: &'a str,
    /// In place of the one that its files give.
    pub position: Option<Vec3>,
    /// A blueprint's components, or a scene's overrides. It may be empty.
    pub json: &'a str,
}

/// Who asks.
pub struct Spawner<'a, 'c> {
    pub owner: Option<ModIndex>,
    pub call: Option<&'a mut Call<'c>>,
}

impl World {
    /// Makes an object from a blueprint. Only the server does; its clients follow.
    pub fn spawn(&mut self, blueprint: &str, name: &str, position: Vec3) -> Result<Object> {
        let order = Order {
            key: (Sort::Blueprint, blueprint.into()),
            name,
            position: Some(position),
            json: "",
        };
        self.place(&order, Spawner { owner: None, call: None })
    }

    /// Reads a blueprint or a scene, and charges for that.
    pub(crate) fn load_template(
        &mut self,
        (sort, name): &Key,
        call: Option<&mut Call<'_>>,
    ) -> Result<Arc<Template>> {
        let load = |world: &mut Self| match world.files_of(&(*sort, fold(name)), name) {
            Ok(_) => world.template(*sort, name).map_err(|(_, problem)| refused(problem)),
            Err(problem) => {
                // It has looked for a similar name.
                world.unpaid_fuel += 40_000 + 2000 * world.scenes.definitions.len() as u64;
                Err(ErrorKind::NotFound.because(problem.message().to_owned()))
            }
        };
        match call {
            Some(call) => self.paid_for(call, load),
            None => load(self),
        }
    }

    pub(crate) fn place(&mut self, order: &Order<'_>, mut by: Spawner<'_, '_>) -> Result<Object> {
        self.require_server("makes objects")?;
        require_short("a name", order.name)?;
        let position = order
            .position
            .map(|it| numbers::vector("position", it, numbers::DISTANCE))
            .transpose()?;
        let of_files = self.load_template(&order.key, by.call.as_deref_mut())?;
        let mut template = of_files.clone();
        let fuel = (template.nodes.len() as u64 - 1) * OBJECT_FUEL
            + order.json.len() as u64 * JSON_FUEL
            + template.bytes as u64 / 8;
        by.call.as_deref_mut().map_or(Ok(()), |call| call.charge(fuel))?;
        let mod_id = by.call.as_ref().map(|call| call.mod_id().to_owned()).unwrap_or_default();
        if !order.json.trim().is_empty() {
            self.lay_order(Arc::make_mut(&mut template), order, &mod_id)
                .map_err(|it| refused(it.1))?;
        }
        // No mod's quota of components has these.
        let is_heavy = |node: &Arc<Node>| weigh_foreign(&node.foreign) > SPAWNED_FOREIGN_BYTES;
        if by.owner.is_some() && template.nodes.iter().any(is_heavy) {
            let limit = SPAWNED_FOREIGN_BYTES >> 10;
            let message = format!("a spawned object holds at most {limit} KiB for absent mods");
            return Err(ErrorKind::Quota.because(message));
        }
        let mut frame = template.nodes[ROOT].frame();
        frame.position = position.unwrap_or(frame.position);
        let number = self.scenes.spawned.get(&mod_id).unwrap_or(&0) + 1;
        let blueprint = (order.key.0 == Sort::Blueprint).then(|| fold(&order.key.1).into());
        let source = blueprint
            .clone()
            .map_or_else(|| Source::Scene(order.key.1.as_str().into()), Source::Blueprint);
        let id = format!("{mod_id}#{number}");
        let nodes = template.nodes.iter().zip(&of_files.nodes);
        let left_out = nodes.filter(|(own, given)| own.is_removed && !given.is_removed);
        let gone = left_out.map(|(node, _)| joined(&id, &node.id).into()).collect();
        let root = Root::Object { id: &id, name: order.name, owner: by.owner, frame, blueprint };
        let planned = self.plan(&template, root).map_err(refused)?;
        by.owner.map_or(Ok(()), |owner| {
            self.ledger.require_room(owner, &quotas::OBJECTS, planned.count)
        })?;
        self.require_room_for(&planned)?;
        let make = |world: &mut Self| {
            world.scenes.spawned.insert(mod_id, number);
            world.sources.place(&id, source).gone = gone;
            Ok(world.make(planned).expect("a template has a root"))
        };
        match by.call {
            Some(call) => self.told_for(call, make),
            None => make(self),
        }
    }

    fn lay_order(
        &mut self,
        template: &mut Template,
        order: &Order<'_>,
        mod_id: &str,
    ) -> Result<(), Blamed> {
        let file =
            Arc::new(JsonFile::parse("the JSON", order.json.as_bytes()).map_err(|it| (None, it))?);
        let top = Part::top(&file);
        let mut layer = Layer::new(self, template, Some(mod_id)).of_play();
        match order.key.0 {
            Sort::Blueprint => layer.lay_components(ROOT, &top)?,
            Sort::Scene => layer.override_within(ROOT, &top)?,
        }
        layer.finish()
    }

    /// A component of the game's own, as a blueprint gives it.
    pub fn component_of_blueprint<C: crate::EngineComponent>(&mut self, name: &str) -> Option<C> {
        let template = self.load_template(&(Sort::Blueprint, name.to_owned()), None).ok()?;
        template.nodes[ROOT].rows.get(&self.components.get(C::NAME)?).map(C::from_row)
    }

    pub(crate) fn row_of_blueprint(
        &mut self,
        key: &Key,
        component: &str,
    ) -> Result<(usize, crate::fields::Row)> {
        let template = self.load_template(key, None)?;
        let table = self.components.find(component).map_err(crate::invalid)?;
        let row = template.nodes[ROOT].rows.get(&table).cloned();
        let lack = || {
            towbar::ErrorKind::NotFound
                .because(format!("the blueprint has no component `{component}`"))
        };
        Ok((table, row.ok_or_else(lack)?))
    }

    pub(crate) fn components_of_blueprint(&mut self, key: &Key) -> Result<Vec<String>> {
        let template = self.load_template(key, None)?;
        let root = &template.nodes[ROOT];
        let defined = root.rows.keys().map(|&table| self.components[table].schema.name.clone());
        Ok(defined.chain(root.foreign.iter().map(|(name, _)| name.clone())).collect())
    }
}
