//! A component or an asset on its way to a mod or back from it, one at a time.

use towbar::catalog::JsonFile;
use towbar::{Call, ErrorKind, Result};

use super::{JSON_FUEL, changing, charge_for_row, not_starting, parse_json, searched};
use crate::assets::{Place, View};
use crate::fields::{Data, Decoder, Encoder, ForMod, Member, Sender, Value};
use crate::idl::Asset;
use crate::{Object, World, invalid, refused};

impl World {
    fn encoded(
        &mut self,
        call: &mut Call<'_>,
        view: View,
        members: &[Member],
        row: &[Value],
    ) -> Vec<u8> {
        let mut encoder =
            Encoder::new(ForMod { objects: &self.objects, assets: &mut self.assets, call, view });
        encoder.row(members, row);
        encoder.out
    }

    pub(super) fn table_for(&self, call: &mut Call<'_>, component: &str) -> Result<usize> {
        searched(call, self.components.find(component).map_err(invalid))
    }

    pub(super) fn give_row(
        &mut self,
        call: &mut Call<'_>,
        object: Object,
        component: &str,
    ) -> Result<Option<Vec<u8>>> {
        let table = self.table_for(call, component)?;
        let Some(row) = self.row(table, object) else { return Ok(None) };
        call.charge(Value::weigh(&row) as u64)?;
        let schema = self.components[table].schema.clone();
        Ok(Some(self.encoded(call, Place::Component(table, object).into(), &schema.members, &row)))
    }

    pub(super) fn take_row_from(
        &mut self,
        call: &mut Call<'_>,
        object: Object,
        component: &str,
        bytes: &[u8],
    ) -> Result {
        changing(call)?;
        charge_for_row(self, call, object, component)?;
        call.charge(bytes.len() as u64 * 4)?;
        let (table, earlier) = self.existing_row(object, component)?;
        let members = &self.components[table].schema.members;
        let given = Decoder::new(bytes, Sender::Mod(self, call)).whole_row(members)?;
        let field =
            |(member, (given, earlier)): (&Member, (&Value, &Value))| match member.is_read_only {
                true => earlier.clone(),
                false => self.objects.with_dormant_links(given.clone(), earlier),
            };
        let row = members.iter().zip(given.iter().zip(&*earlier)).map(field).collect();
        self.paid_for(call, |world| world.write_row(table, object, row))
    }

    pub(super) fn paid_asset(&mut self, call: &mut Call<'_>, asset: Asset) -> Result<Data> {
        let data = self.asset_data(asset)?;
        call.charge(Value::weigh(&data.row) as u64 * 4).map(|()| data)
    }

    pub(super) fn give_asset(&mut self, call: &mut Call<'_>, asset: Asset) -> Result<Vec<u8>> {
        let Data { schema, row } = self.paid_asset(call, asset)?;
        Ok(self.encoded(call, self.assets.view(asset)?.clone(), &schema.members, &row))
    }

    pub(super) fn take_asset_from(
        &mut self,
        call: &mut Call<'_>,
        asset: Asset,
        bytes: &[u8],
    ) -> Result {
        let Data { schema, .. } = self.paid_asset(call, asset)?;
        call.charge(bytes.len() as u64 * 4)?;
        let row = Decoder::new(bytes, Sender::Mod(self, call)).whole_row(&schema.members)?;
        self.paid_for(call, |world| world.write_asset(asset, Data { schema, row }))
    }

    pub(super) fn set_asset_field(
        &mut self,
        call: &mut Call<'_>,
        asset: Asset,
        pointer: &str,
        json: &str,
    ) -> Result {
        self.paid_asset(call, asset)?;
        let json = parse_json(call, json)?;
        self.paid_for(call, |world| world.set_in_asset(asset, pointer, &json))
    }

    pub(super) fn shared_asset(&mut self, call: &mut Call<'_>, path: &str) -> Result<Asset> {
        not_starting(call)?;
        let found = self
            .roster
            .resource(path)
            .map_err(|it| ErrorKind::NotFound.because(it.message().to_owned()));
        searched(call, found)?;
        let (key, _) = self.paid_for(call, |world| world.load_asset(path).map_err(refused))?;
        Ok(self.assets.viewing(Place::File(key).into()))
    }

    pub(super) fn saved_asset(&mut self, call: &mut Call<'_>, key: &str) -> Result<Option<Asset>> {
        not_starting(call)?;
        let Some(text) = call.storage()?.values().get(key).cloned() else { return Ok(None) };
        call.charge(text.len() as u64 * JSON_FUEL)?;
        let file =
            JsonFile::parse(format!("the stored `{key}`"), text.as_bytes()).map_err(refused)?;
        let data = self.paid_for(call, |world| world.read_asset(&file.into()).map_err(refused))?;
        self.assets.add_copy(call.caller(), data).map(Some)
    }
}
