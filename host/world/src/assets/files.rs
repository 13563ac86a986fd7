//! Reading an asset's file.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value as Json, json};
use towbar::ModIndex;
use towbar::catalog::text::fold;
use towbar::catalog::{JsonFile, Problem, sha256};

use super::Assets;
use crate::World;
use crate::api::JSON_FUEL;
use crate::fields::Blamed;
use crate::fields::{Data, Links, Part, Reading, Row, Schema, Value};
use crate::quotas::WORLD_MEMORY;
use crate::roster::Source;
use crate::scenes::weigh_json;

/// How many assets may lead one to the next.
const CHAIN: usize = 32;

/// For one file once it is parsed. A whole chain is held while its last is read.
const PARSED_MIB: usize = 16;

/// For each value that the search for a loop looks at.
const VALUE_FUEL: u64 = 40;

#[derive(Clone)]
pub struct File {
    /// As its pack spells it.
    pub path: String,
    pub data: Data,
    /// As the file gave it, once a mod has changed that.
    pub unchanged: Option<Data>,
    /// The hash of the values that it held when it was last read.
    pub contents: String,
    pub revision: u32,
    /// The mods have changed since.
    pub is_stale: bool,
    /// The id of the mod whose file it is.
    pub owner: Option<String>,
    /// Whom it counts against, and for how much. One from a save counts once it is read.
    pub payer: Option<ModIndex>,
    pub weight: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `type` and `data`")]
struct Written {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    #[serde(rename = "type")]
    type_name: String,
    #[serde(rename = "data")]
    _data: Option<IgnoredAny>,
}

impl Assets {
    pub fn spelling<'a>(&'a self, path: &'a str) -> &'a str {
        self.files.get(path).map_or(path, |file| &file.path)
    }

    /// Adds a file, or replaces it.
    pub(super) fn store_file(&mut self, key: Arc<str>, file: File) -> towbar::Result {
        let earlier = self.files.get(&key);
        let freed = earlier.filter(|it| it.payer == file.payer).map_or(0, |it| it.weight);
        self.ledger.require_room(file.payer, &WORLD_MEMORY, file.weight.saturating_sub(freed))?;
        self.ledger.add(file.payer, &WORLD_MEMORY, file.weight);
        if let Some(earlier) = self.files.insert(key, file) {
            self.ledger.give_back(earlier.payer, &WORLD_MEMORY, earlier.weight);
        }
        Ok(())
    }

    /// Refuses values that would have the asset at `own` lead back to itself.
    pub(super) fn check_chain(
        &self,
        own: &str,
        row: &[Value],
        fuel: &mut u64,
    ) -> Result<(), String> {
        let mut seen = BTreeSet::new();
        let (mut reached, mut next) = (vec![(Arc::<str>::from(own), 0)], 0);
        while let Some((path, _)) = reached.get(next) {
            let row = self.files.get(path).filter(|_| next > 0).map_or(row, |file| &file.data.row);
            let mut shared: Vec<Arc<str>> = Vec::new();
            Value::walk(row, &mut |it| {
                *fuel += VALUE_FUEL;
                shared.extend(if let Value::Shared(to) = it { Some(to.clone()) } else { None })
            });
            if shared.iter().any(|to| **to == *own) {
                let way = std::iter::successors(Some(next), |&at| (at > 0).then(|| reached[at].1));
                let mut paths = Vec::from_iter(way.map(|at| self.spelling(&reached[at].0)));
                paths.reverse();
                return Err(cycle(&paths));
            }
            reached.extend(
                shared.into_iter().filter(|to| seen.insert(to.clone())).map(|to| (to, next)),
            );
            next += 1;
        }
        Ok(())
    }
}

fn hash_of(mut json: Json) -> String {
    json.sort_all_objects();
    sha256(json.to_string().as_bytes())
}

fn cycle(paths: &[&str]) -> String {
    format!("an asset refers to itself: {} -> {}", paths.join(" -> "), paths[0])
}

impl World {
    /// Reads each `.asset` whose type is defined on this side, and each other file that has been used.
    pub(crate) fn read_assets(&mut self) -> Result<(), Blamed> {
        self.assets.files.values_mut().for_each(|file| file.is_stale = true);
        let used = self.assets.files.keys().filter_map(|path| self.roster.resource(path).ok());
        for path in
            Vec::from_iter(self.roster.files("asset").chain(used).map(|it| it.path().to_owned()))
        {
            let source = self.roster.read(&path)?;
            let type_name = source.file.value()["type"].as_str().unwrap_or_default();
            let definer = self.assets.types.get(&fold(type_name)).map(|it| it.owner);
            if definer.and_then(|it| self.roster.numbered(it)).is_some_and(|it| it.is_running)
                || !self.roster.excuses(type_name, source.owner.as_deref())
            {
                self.load_source(&source)
                    .map_err(|problem| (self.culprit(&source, &problem), problem))?;
            }
        }
        Ok(())
    }

    /// The problem may lie in a file that this one refers to.
    fn culprit(&self, source: &Source, problem: &Problem) -> Option<String> {
        let is_there =
            |shown: String| problem.place().is_some_and(|place| place.starts_with(&shown));
        let inner = self.roster.files("asset").find(|resource| is_there(resource.shown()));
        inner.and_then(|it| it.owner()).map(str::to_owned).or(source.owner.clone())
    }

    /// The folded path and the type of a shared asset. A problem with a place is about its file.
    pub(crate) fn load_asset(&mut self, path: &str) -> Result<(Arc<str>, Arc<Schema>), Problem> {
        let known =
            self.assets.files.get_key_value(&*fold(path)).filter(|(_, file)| !file.is_stale);
        if let Some((key, file)) = known {
            return Ok((key.clone(), file.data.schema.clone()));
        }
        let loading = Vec::from_iter(self.assets.loading.iter().map(String::as_str));
        if let Some(start) = loading.iter().position(|known| fold(known) == fold(path)) {
            return Err(Problem::new(cycle(&loading[start..])));
        }
        if loading.len() >= CHAIN {
            return Err(Problem::new(format!("more than {CHAIN} assets lead one to the next")));
        }
        let source = self.roster.read(path).map_err(|(_, problem)| problem)?;
        self.load_source(&source)
    }

    fn load_source(&mut self, source: &Source) -> Result<(Arc<str>, Arc<Schema>), Problem> {
        let key = Arc::<str>::from(fold(&source.path));
        self.unpaid_fuel += source.file.text().len() as u64 * JSON_FUEL;
        let parsed = weigh_json(source.file.value());
        if parsed > PARSED_MIB << 20 {
            let message =
                format!("an asset's file holds at most {PARSED_MIB} MiB once it is parsed");
            return Err(source.file.problem(&[], message));
        }
        self.assets.loading.push(source.path.clone());
        let data = self.read_asset(&source.file);
        self.assets.loading.pop();
        let (mut data, mut revision, mut unchanged) = (data?, 1, None);
        let contents = hash_of(source.file.value().clone());
        if let Some(earlier) = self.assets.files.get(&key) {
            revision = earlier.revision + u32::from(earlier.contents != contents);
            let set = earlier.unchanged.as_ref().map(|unchanged| [&earlier.data, unchanged]);
            if let Some(row) = set.and_then(|set| self.with_what_was_set(set, &data)) {
                Value::check_size(&row).map_err(|why| {
                    source.file.problem(&[], format!("with what mods have set in it, it {why}"))
                })?;
                unchanged = Some(data.clone());
                data.row = row;
            }
        }
        let (path, schema) = (source.path.clone(), data.schema.clone());
        let owner = source.owner.clone();
        let payer = owner.as_ref().and_then(|id| Some(self.roster.get(id)?.index));
        let weight = parsed + Value::weigh(&data.row);
        let file = File {
            path,
            data,
            unchanged,
            contents,
            revision,
            is_stale: false,
            owner,
            payer,
            weight,
        };
        let stored = self.assets.store_file(key.clone(), file);
        stored.map_err(|why| source.file.problem(&[], why.message()))?;
        Ok((key, schema))
    }

    /// As objects follow a blueprint: only a field that is still as the file had it takes the file's new value.
    fn with_what_was_set(&self, earlier: [&Data; 2], read: &Data) -> Option<Row> {
        let [set, unchanged] = earlier.map(|data| {
            let data = self.up_to_date(data);
            Arc::ptr_eq(&data.schema, &read.schema).then_some(data.row)
        });
        Some(Value::follow(&set?, &unchanged?, &read.row))
    }

    /// Gives a shared asset what mods had set in it at an earlier time.
    pub(crate) fn put_asset_back(&mut self, path: &Arc<str>, [set, unchanged]: [Data; 2]) {
        let Some(file) = self.assets.files.get(path) else { return };
        let read = file.unchanged.as_ref().unwrap_or(&file.data);
        if let Some(row) = self.with_what_was_set([&set, &unchanged], read) {
            let data = Data { schema: read.schema.clone(), row };
            let asset = self.assets.viewing(super::Place::File(path.clone()).into());
            self.write_asset(asset, data).ok();
        }
    }

    pub(crate) fn read_asset(&mut self, file: &Arc<JsonFile>) -> Result<Data, Problem> {
        let Written { type_name, .. } = file.read()?;
        let schema = self.assets.schema(&type_name).map_err(|why| file.problem(&["type"], why))?;
        let row =
            match Part::top(file).get("data") {
                None => schema.defaults.clone(),
                Some(fields) => Reading::new(self, Some(&fields), &schema.name, Links::Now(None))
                    .row(&schema, &schema.defaults, fields.json)?,
            };
        Ok(Data { schema, row })
    }

    pub(crate) fn asset_text(&self, Data { schema, row }: &Data) -> String {
        json!({ "type": schema.name, "data": self.row_json(&schema.members, row) }).to_string()
    }
}
