//! Scenes as tools see them: checked, and with everything that they place spelt out.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value as Json, json};
use towbar::catalog::text::fold;
use towbar::catalog::{JsonFile, Problem};

use super::template::{Node, ROOT, Template, Wiring};
use super::{Link, Sort, levels};
use crate::fields::Value;
use crate::roster::Source;
use crate::signals::meant_signal;
use crate::{Object, World};

impl World {
    /// Every object of a scene, with all its fields, as if `file` were at the resource path `path`.
    /// One that the file adds itself has its place in `entities` as `entity`.
    /// A file whose name ends in `.blueprint` is read as one.
    pub fn list_scene(&mut self, path: &str, file: JsonFile) -> Result<Vec<Json>, Problem> {
        let resource = self.roster.resource(path).ok();
        let owner = resource.and_then(|it| it.owner()).map(str::to_owned);
        let is_level = resource.is_some_and(levels::is_level);
        let key = match resource.and_then(|it| it.defined_blueprint()) {
            None if !fold(path).ends_with(".blueprint") => (Sort::Scene, fold(path)),
            name => (Sort::Blueprint, fold(name.unwrap_or(path))),
        };
        // Those that hold the file as it was would hide a cycle.
        let kept =
            (std::mem::take(&mut self.scenes.templates), std::mem::take(&mut self.scenes.nodes));
        let source = Source { file: file.into(), path: path.to_owned(), owner };
        let composed = self.compose(key, path.to_owned(), &[source]);
        (self.scenes.templates, self.scenes.nodes) = kept;
        let template = composed.map_err(|(_, problem)| problem)?;
        if is_level {
            self.furnish(path.to_owned(), template.clone())?;
        }
        let listed = template.kept().filter(|&(place, node)| place != ROOT || !node.is_bare());
        let object = |(place, node)| {
            let mut json = self.node_json(&template, node);
            json["entity"] = template.entities.binary_search(&place).ok().into();
            json
        };
        Ok(listed.map(object).collect())
    }

    /// What is wrong with a mod's scenes, which are otherwise read only when they are used, and
    /// then each of its patches that has no effect and each animation that cannot play.
    pub fn check_files(&mut self, mod_id: &str) -> (Vec<Problem>, Vec<Problem>) {
        let own = self.scene_files().filter(|it| it.owner() == Some(mod_id));
        let mut errors = Vec::new();
        for path in Vec::from_iter(own.map(|resource| resource.path().to_owned())) {
            errors.extend(self.fault_of_scene(&path).filter(|problem| !errors.contains(problem)));
        }
        let idle = self.idle_patches().filter(|(owner, _)| *owner == Some(mod_id));
        let warnings = idle.map(|(_, message)| message).chain(self.doubtful_signals(mod_id));
        let warnings = Vec::from_iter(warnings.map(Problem::new));
        (
            errors,
            [warnings, self.doubtful_animations(mod_id), self.doubtful_colliders(mod_id)].concat(),
        )
    }

    fn doubtful_signals(&self, mod_id: &str) -> BTreeSet<String> {
        let nodes = self.scenes.nodes_of(mod_id);
        let doubt = |Wiring { signal, .. }: &Wiring| {
            let meant = meant_signal(signal)?;
            Some(format!(
                "the signal `{signal}` comes only if a mod emits it; did you mean `{meant}`?"
            ))
        };
        nodes.flat_map(|node| &node.connections).filter_map(doubt).collect()
    }

    /// The id of the mod whose files have made an object, as far as that can be told.
    pub fn author(&self, object: Object) -> Option<&str> {
        let of = |key| self.scenes.templates.get(&key)?.as_ref().ok()?.owner.as_deref();
        let mut line = self.objects.line(object).filter_map(|it| self.objects.identity(it));
        let blueprint =
            line.find_map(|it| of((Sort::Blueprint, it.blueprint.as_deref()?.to_owned())));
        blueprint.or_else(|| self.roster.resource(self.level()?).ok()?.owner())
    }

    fn node_json(&self, template: &Template, node: &Node) -> Json {
        let target =
            |link: &Arc<Link>| link.target(&node.id).unwrap_or_else(|| link.shown().to_owned());
        let component = |(&table, row)| {
            let named =
                Value::map_links(row, &mut |link| Ok::<_, ()>(Value::Text(target(link).into())));
            let schema = &self.components[table].schema;
            let mut fields = self.row_json(&schema.members, &named.unwrap_or_default());
            for member in schema.members.iter().filter(|member| member.is_read_only) {
                fields.as_object_mut().map(|fields| fields.shift_remove(&member.name));
            }
            (schema.name.clone(), fields)
        };
        let mut components =
            Map::from_iter(node.rows.iter().map(component).chain(node.foreign.clone()));
        let connections = node.connections.iter().map(
            |it| json!({ "signal": *it.signal, "target": target(&it.target), "handler": *it.handler }),
        );
        json!({
            "id": *node.id,
            "name": *node.name,
            "parent": node.parent.filter(|&parent| parent != ROOT).map(|it| &*template.nodes[it].id),
            "transform": components.shift_remove("transform"),
            "components": components,
            "classes": Vec::from_iter(node.classes.iter().map(|class| &**class)),
            "connections": Vec::from_iter(connections),
        })
    }
}
