//! Reading `.animation` files. One is read when it is first played, since a mod may have files of its own by that name.

use std::sync::Arc;

use towbar::catalog::Problem;
use towbar::catalog::text::fold;

use super::track::{Animation, Ease, Track};
use crate::fields::{Blamed, Links, Part, Reading};
use crate::scenes::weigh_json;
use crate::{World, quotas};

const EASES: [(&str, Ease); 3] =
    [("linear", Ease::Linear), ("smooth", Ease::Smooth), ("step", Ease::Step)];
const LONGEST_SECONDS: f64 = 1e6;

impl World {
    pub(super) fn animation(&mut self, path: &str) -> Result<Arc<Animation>, Problem> {
        let key = fold(path);
        if let Some(known) = self.animations.read.get(&key) {
            return known.clone();
        }
        // Nothing is kept for a path that leads nowhere, since there is no end of those.
        if !self.roster.has(path) {
            return Err(Problem::new(format!("there is no animation `{path}`")));
        }
        let read = self.read_animation(path).map(Arc::new).map_err(|(_, problem)| problem);
        self.animations.read.insert(key, read.clone());
        read
    }

    /// What is wrong with each of a mod's.
    pub(crate) fn doubtful_animations(&mut self, mod_id: &str) -> Vec<Problem> {
        let own = self.roster.files("animation").filter(|it| it.owner() == Some(mod_id));
        let paths = Vec::from_iter(own.map(|it| it.path().to_owned()));
        paths.iter().filter_map(|path| self.animation(path).err()).collect()
    }

    fn read_animation(&mut self, path: &str) -> Result<Animation, Blamed> {
        let source = self.roster.read(path)?;
        let (top, what) = (Part::top(&source.file), "an animation");
        self.animations.bytes += weigh_json(top.json);
        self.ledger
            .allows(&quotas::ALL_SCENE_MEMORY, self.animations.bytes)
            .map_err(|why| top.refuse(why.message()))?;
        top.only(what, &["$schema", "tracks"])?;
        let listed = top.require(what, "tracks")?;
        let read = |track: &Part<'_, '_>| self.read_track(track, source.owner.as_deref());
        let tracks: Vec<_> = listed.items()?.iter().map(read).collect::<Result<_, _>>()?;
        let ends = tracks.iter().filter_map(|track| Some(track.keys.last()?.0));
        Ok(Animation { length: ends.fold(0.0, f32::max), tracks })
    }

    fn read_track(&mut self, part: &Part<'_, '_>, owner: Option<&str>) -> Result<Track, Blamed> {
        let what = "a track";
        part.only(what, &["object", "component", "field", "ease", "keys"])?;
        let (component, field, keys) = (
            part.require(what, "component")?,
            part.require(what, "field")?,
            part.require(what, "keys")?,
        );
        let ease = |given: Part<'_, '_>| {
            let name = fold(given.text()?);
            let found = EASES.iter().find(|it| it.0 == name).map(|it| it.1);
            found.ok_or_else(|| given.refuse("`ease` must be one of linear, smooth, step"))
        };
        let track = Track {
            object: part.get("object").map_or(Ok(".".into()), |it| it.id())?,
            component: component.name()?.to_owned(),
            field: field.name()?.to_owned(),
            ease: part.get("ease").map_or(Ok(Ease::Linear), ease)?,
            keys: read_keys(&keys)?,
            heaviest_key: keys
                .items()?
                .iter()
                .map(|key| weigh_json(key.json))
                .max()
                .unwrap_or_default(),
        };
        let table = match self.components.find(&track.component) {
            Err(_) if self.roster.excuses(&track.component, owner) => return Ok(track),
            found => found.map_err(|why| component.refuse(why))?,
        };
        let schema = self.components[table].schema.clone();
        let outer_end =
            track.field.match_indices('/').nth(1).map_or(track.field.len(), |(end, _)| end);
        self.json_at(&schema, &schema.defaults, &track.field[..outer_end])
            .map_err(|why| field.refuse(why))?;
        // What lies in a list or an option can be tried only on the object itself.
        if self.json_at(&schema, &schema.defaults, &track.field).is_ok_and(|it| !it.is_null()) {
            for (key, (_, value)) in keys.items()?.iter().zip(&track.keys) {
                let mut reading = Reading::new(self, None, &schema.name, Links::Later);
                reading
                    .row_with(&schema, &schema.defaults, &track.field, value)
                    .map_err(|why| key.refuse(why.message()))?;
            }
        }
        Ok(track)
    }
}

fn read_keys(listed: &Part<'_, '_>) -> Result<Vec<(f32, serde_json::Value)>, Blamed> {
    let mut keys: Vec<(f32, _)> = Vec::new();
    for key in listed.items()? {
        let pair = key.json.as_array().and_then(|it| it.as_array::<2>());
        let read = pair.and_then(|[time, value]| Some((time.as_f64()?, value)));
        let (time, value) = read
            .ok_or_else(|| key.refuse("a key is a time in seconds and a value, as in [1.5, 3]"))?;
        if !(0.0..=LONGEST_SECONDS).contains(&time)
            || keys.last().is_some_and(|last| last.0 > time as f32)
        {
            return Err(
                key.refuse(format!("the times of keys go up, from 0 to at most {LONGEST_SECONDS}"))
            );
        }
        keys.push((time as f32, value.clone()));
    }
    (!keys.is_empty())
        .then_some(keys)
        .ok_or_else(|| listed.refuse("a track needs at least one key"))
}
