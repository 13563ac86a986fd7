//! A handle to an asset is a view of a place, so that it shows whatever is there now.

use std::sync::Arc;

use serde_json::Value as Json;
use towbar::catalog::text::fold;
use towbar::{ErrorKind, ModIndex, Result};

use super::Assets;
use crate::fields::{Data, Links, Reading, Row, Value};
use crate::idl::Asset;
use crate::{Object, World, invalid, refused};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// By folded path.
    File(Arc<str>),
    Copy(u64),
    /// With its table.
    Component(usize, Object),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct View {
    pub place: Place,
    /// The way from that row down to an own asset within it.
    pub path: Vec<usize>,
}

impl From<Place> for View {
    fn from(place: Place) -> Self {
        Self { place, path: Vec::new() }
    }
}

fn there<T>(found: Option<T>) -> Result<T> {
    found.ok_or_else(|| ErrorKind::DeadHandle.because("the asset is gone"))
}

impl Assets {
    pub fn viewing(&mut self, view: View) -> Asset {
        *self.keys.entry(view).or_insert_with_key(|view| {
            self.last_key += 1;
            self.views.insert(Asset(self.last_key), view.clone());
            Asset(self.last_key)
        })
    }

    pub fn forget(&mut self, place: Place) {
        self.forget_those(place, |_| true);
    }

    fn forget_those(&mut self, place: Place, is_lost: impl Fn(&[usize]) -> bool) {
        let within =
            self.keys.range(View::from(place.clone())..).take_while(|it| it.0.place == place);
        let lost = within.filter(|(view, _)| is_lost(&view.path));
        for asset in Vec::from_iter(lost.map(|(_, &asset)| asset)) {
            self.views.remove(&asset).and_then(|view| self.keys.remove(&view));
            self.retired.push(asset);
        }
    }

    pub fn take_retired(&mut self) -> Vec<Asset> {
        std::mem::take(&mut self.retired)
    }

    pub fn view(&self, asset: Asset) -> Result<&View> {
        there(self.views.get(&asset))
    }

    /// The path and the revision of the file that it is, or lies in.
    pub fn file_of(&self, asset: Asset) -> Result<Option<(&str, u32)>> {
        let Place::File(path) = &self.view(asset)?.place else { return Ok(None) };
        Ok(self.files.get(path).map(|file| (&*file.path, file.revision)))
    }

    pub fn discard(&mut self, asset: Asset, caller: ModIndex) -> Result {
        let is_own = |key: &u64| self.copies.get(key).is_some_and(|copy| copy.owner == caller);
        match self.view(asset)? {
            &View { place: Place::Copy(key), ref path } if path.is_empty() && is_own(&key) => {
                self.remove_copy(key);
                Ok(())
            }
            _ => Err(invalid("a mod can discard only its own duplicates")),
        }
    }
}

/// `value`, but with `new` at the end of a path.
fn replaced(value: &Value, path: &[usize], new: Value) -> Value {
    let Some((&place, rest)) = path.split_first() else { return new };
    let mut row = Row::from(value.inner());
    Arc::make_mut(&mut row)[place] = replaced(&value.inner()[place], rest, new);
    value.with_inner(row)
}

/// The own asset at the end of a path from a row.
fn own_at<'r>(row: &'r [Value], path: &[usize]) -> Option<&'r Arc<Data>> {
    let (&last, way) = path.split_last()?;
    let row = way.iter().try_fold(row, |row, &place| Some(row.get(place)?.inner()))?;
    if let Value::Own(data) = row.get(last)? { Some(data) } else { None }
}

impl World {
    /// Those of the own assets that a row no longer has.
    pub(crate) fn forget_lost_views(&mut self, place: Place, row: &[Value]) {
        self.assets.forget_those(place, |path| !path.is_empty() && own_at(row, path).is_none());
        self.life.is_pending |= !self.assets.retired.is_empty();
    }

    fn outermost(&self, place: &Place) -> Result<Value> {
        let own = |data: &Data| Value::Own(Arc::new(data.clone()));
        there(match place {
            Place::File(path) => self.assets.files.get(path).map(|file| own(&file.data)),
            Place::Copy(key) => self.assets.copies.get(key).map(|copy| own(&copy.data)),
            Place::Component(table, object) => self.row(*table, *object).map(Value::Record),
        })
    }

    fn stored_asset(&self, asset: Asset) -> Result<Arc<Data>> {
        let View { place, path } = self.assets.view(asset)?;
        there(match self.outermost(place)? {
            Value::Own(data) if path.is_empty() => Some(data),
            outermost => own_at(outermost.inner(), path).cloned(),
        })
    }

    pub(crate) fn asset_data(&mut self, asset: Asset) -> Result<Data> {
        let stored = self.stored_asset(asset)?;
        let data = self.up_to_date(&stored);
        if !Arc::ptr_eq(&data.schema, &stored.schema) {
            // A client cannot, and gets the server's.
            self.write_asset(asset, data.clone()).ok();
        }
        Ok(data)
    }

    /// What a field holds once it is given this handle: the shared file, or else a copy.
    pub(crate) fn asset_as_value(&self, asset: Asset, type_name: &str) -> Result<Value> {
        let data = self.stored_asset(asset)?;
        if fold(&data.schema.name) != fold(type_name) {
            return Err(invalid(format!(
                "it takes a `{type_name}`, and this is a `{}`",
                data.schema.name
            )));
        }
        Ok(match self.assets.view(asset)? {
            View { place: Place::File(file), path } if path.is_empty() => {
                Value::Shared(file.clone())
            }
            _ => Value::Own(data),
        })
    }

    pub(crate) fn set_in_asset(&mut self, asset: Asset, pointer: &str, json: &Json) -> Result {
        let Data { schema, row } = self.asset_data(asset)?;
        let mut reading = Reading::new(self, None, &schema.name, Links::Now(None));
        let row = reading.row_with(&schema, &row, pointer, json).map_err(refused)?;
        self.write_asset(asset, Data { schema, row })
    }

    pub(crate) fn write_asset(&mut self, asset: Asset, data: Data) -> Result {
        let View { place, path } = self.assets.view(asset)?.clone();
        let whole = replaced(&self.outermost(&place)?, &path, Value::Own(data.into()));
        Value::check_size(whole.inner()).map_err(|why| invalid(format!("the asset {why}")))?;
        match (place, whole) {
            (Place::File(path), Value::Own(data)) => {
                self.assets
                    .check_chain(&path, &data.row, &mut self.unpaid_fuel)
                    .map_err(invalid)?;
                let mut file = there(self.assets.files.get(&path))?.clone();
                let beside_its_row = file.weight.saturating_sub(Value::weigh(&file.data.row));
                file.weight = beside_its_row + Value::weigh(&data.row);
                let earlier = std::mem::replace(&mut file.data, Data::clone(&data));
                file.unchanged.get_or_insert(earlier);
                self.assets.store_file(path.clone(), file)?;
                self.forget_lost_views(Place::File(path), &data.row);
                Ok(())
            }
            (Place::Copy(key), Value::Own(data)) => {
                let owner = there(self.assets.copies.get(&key))?.owner;
                self.assets.store_copy(key, owner, Data::clone(&data))?;
                self.forget_lost_views(Place::Copy(key), &data.row);
                Ok(())
            }
            (Place::Component(table, object), whole) => {
                self.write_row(table, object, whole.inner().into())
            }
            _ => there(None),
        }
    }
}
