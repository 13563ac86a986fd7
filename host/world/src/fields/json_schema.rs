//! The described fields for tools: as a list, and as JSON Schema for editors.

use serde_json::{Map, Value as Json, json};

use super::decoding::ITEMS;
use super::{Kind, Member, Schema, Type, Value};
use crate::World;
use crate::idl::Migration;

/// All of the schemas but their components and types of asset.
const FILES: &str = include_str!("files.schema.json");

impl World {
    /// Every component, type of asset, handler and input action, with all that is known of each.
    pub fn definitions(&self) -> Json {
        let action = |(name, bindings)| json!({ "name": name, "bindings": bindings });
        json!({
            "components": Vec::from_iter(self.components.current().map(|it| self.listed(&it.schema))),
            "assets": Vec::from_iter(self.assets.schemas().map(|schema| self.listed(schema))),
            "handlers": Vec::from_iter(self.signals.handler_names()),
            "actions": Vec::from_iter(self.actions().map(action)),
        })
    }

    fn listed(&self, schema: &Schema) -> Json {
        let migration = |Migration { from, to }: &Migration| {
            (from.clone(), (!to.is_empty()).then_some(&**to).into())
        };
        json!({
            "name": schema.name,
            "about": schema.about,
            "fields": self.listed_fields(&schema.members, &schema.defaults),
            "migrations": Map::from_iter(schema.migrations.iter().map(migration)),
        })
    }

    fn listed_fields(&self, members: &[Member], defaults: &[Value]) -> Json {
        let field = |(member, default): (&Member, _)| {
            let mut inner = &member.ty;
            while let Kind::List(next) | Kind::Optional(next) = &inner.kind {
                inner = next;
            }
            let within = if let Kind::Record(members, row) = &inner.kind {
                Some(self.listed_fields(members, row))
            } else {
                None
            };
            json!({
                "name": member.name,
                "type": member.ty.name(),
                "default": self.value_json(&member.ty, default),
                "unit": member.unit,
                "min": inner.min,
                "max": inner.max,
                "replicated": member.is_replicated,
                "unreliable": member.is_unreliable,
                "read_only": member.is_read_only,
                "about": member.about,
                "fields": within,
            })
        };
        members.iter().zip(defaults).map(field).collect()
    }

    /// A JSON Schema each for `blueprint`, `patch`, `scene`, `asset` and `animation` files.
    pub fn json_schemas(&self) -> Vec<(&'static str, Json)> {
        let mut shared: Json = serde_json::from_str(FILES).expect("the crate's own JSON is sound");
        let definitions = &mut shared["definitions"];
        for schema in self.components.current().map(|table| &table.schema) {
            definitions["components"]["properties"][&schema.name] =
                or_null(self.record_schema(schema));
        }
        definitions["transform"] = definitions["components"]["properties"]["transform"].clone();
        definitions["connection"]["properties"]["handler"]["examples"] =
            self.signals.handler_names().collect();
        let mut by_type = Vec::new();
        for schema in self.assets.schemas() {
            definitions[format!("data:{}", schema.name)] = self.record_schema(schema);
            let (name, data) = (json!({ "const": schema.name }), data_of(&schema.name));
            by_type.push(json!({ "if": { "properties": { "type": name } }, "then": { "properties": { "data": data } } }));
        }
        definitions["asset"]["properties"]["type"]["examples"] =
            self.assets.schemas().map(|it| &*it.name).collect();
        definitions["asset"]["allOf"] = by_type.into_iter().chain([json!(true)]).collect();
        let of = |sort: &'static str| {
            let mut whole = shared.clone();
            whole["allOf"] = json!([{ "$ref": format!("#/definitions/{sort}") }]);
            (sort, whole)
        };
        ["blueprint", "patch", "scene", "asset", "animation"].map(of).into()
    }

    fn record_schema(&self, schema: &Schema) -> Json {
        let mut json = self.fields_schema(&schema.members, &schema.defaults);
        json["description"] = schema.about.clone().into();
        for Migration { from, to } in &schema.migrations {
            let now = if to.is_empty() {
                "It is no longer used.".into()
            } else {
                format!("It is now `{to}`.")
            };
            json["properties"][from] = json!({ "deprecationMessage": now });
        }
        json
    }

    fn fields_schema(&self, members: &[Member], defaults: &[Value]) -> Json {
        let property = |(member, default): (&Member, _)| {
            let mut json = or_null(self.type_schema(&member.ty));
            let unit =
                if member.unit.is_empty() { String::new() } else { format!(" ({})", member.unit) };
            json["description"] = format!("{}{unit}", member.about).trim().into();
            json["default"] = self.value_json(&member.ty, default);
            json["readOnly"] = member.is_read_only.into();
            (member.name.clone(), json)
        };
        let properties = Map::from_iter(members.iter().zip(defaults).map(property));
        json!({ "type": "object", "properties": properties, "additionalProperties": false })
    }

    fn type_schema(&self, ty: &Type) -> Json {
        let number = |kind: &str| {
            let bounds = [("minimum", ty.min), ("maximum", ty.max)].into_iter();
            let bounds = bounds.filter_map(|(key, bound)| Some((key, json!(bound?))));
            Json::from_iter([("type", json!(kind))].into_iter().chain(bounds))
        };
        let numbers = |most: u8| json!({ "type": "array", "items": number("number"), "minItems": 3, "maxItems": most });
        match &ty.kind {
            Kind::Boolean => json!({ "type": "boolean" }),
            Kind::Integer => number("integer"),
            Kind::Float => number("number"),
            Kind::Text => json!({ "type": "string" }),
            Kind::Vector => numbers(3),
            Kind::Rotation | Kind::Angles => numbers(4),
            Kind::Choice(names) => json!({ "enum": names }),
            Kind::Object => json!({ "type": ["string", "integer", "null"] }),
            Kind::Asset(name) => {
                let data =
                    self.assets.schema(name).map_or(json!(true), |schema| data_of(&schema.name));
                let properties = json!({ "$asset": { "type": "string" }, "$data": data });
                json!({ "type": ["object", "null"], "properties": properties, "additionalProperties": false, "minProperties": 1, "maxProperties": 1 })
            }
            Kind::List(item) => {
                json!({
                    "type": ["array", "object"],
                    "items": self.type_schema(item),
                    "maxItems": ty.at_most.unwrap_or(ITEMS as usize),
                    "propertyNames": { "pattern": "^([0-9]+|-)$" },
                })
            }
            Kind::Map(entry) => {
                json!({ "type": "object", "additionalProperties": self.type_schema(entry.key_and_value()[1]) })
            }
            Kind::Variant(cases) => {
                let names = Vec::from_iter(cases.iter().map(|it| &it.name));
                let payloads = Map::from_iter(
                    cases.iter().map(|it| (it.name.clone(), self.type_schema(&it.ty))),
                );
                let with_payload = json!({ "type": "object", "properties": payloads, "additionalProperties": false, "minProperties": 1, "maxProperties": 1 });
                json!({ "anyOf": [{ "enum": names }, with_payload, { "type": "null" }] })
            }
            Kind::Optional(inner) => or_null(self.type_schema(inner)),
            Kind::Record(members, defaults) => self.fields_schema(members, defaults),
        }
    }
}

fn data_of(type_name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/data:{type_name}") })
}

/// In a file, null takes back what an earlier one said.
fn or_null(mut schema: Json) -> Json {
    if let Some(Json::Array(choices)) = schema.get_mut("enum") {
        choices.extend((!choices.contains(&Json::Null)).then_some(Json::Null));
    } else if let Some(kind @ Json::String(_)) = schema.get_mut("type") {
        *kind = json!([kind, "null"]);
    }
    schema
}
