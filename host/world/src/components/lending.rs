//! Copying rows out to a mod, and finding by comparison what it has changed in them.

use std::ops::Range;
use std::sync::Arc;

use towbar::{Call, Result, Side};

use super::Cell;
use crate::assets::Place;
use crate::fields::{Decoder, Encoder, ForMod, Sender, Value};
use crate::{Object, World, invalid, quotas};

/// Rows as a mod was given them.
pub struct LentRows {
    table: usize,
    pub objects: Vec<Object>,
    pub bytes: Vec<u8>,
    /// The size of each field that is not stored as bytes, row after row.
    sizes: Vec<u32>,
}

/// Each with the place of its field.
type NewValues = Vec<(usize, Value)>;

/// What a mod has changed. All of its answer is read before any of it takes effect.
#[derive(Default)]
struct Edits {
    /// Each object with a bit for each field whose new bytes are next in `bytes`.
    rows: Vec<(Object, u64)>,
    bytes: Vec<u8>,
    /// By index in `rows`, for those with other changes too: the new values, or why they are refused.
    values: Vec<(usize, Result<NewValues>)>,
}

fn places_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}

impl World {
    pub(super) fn copy_for_mod(
        &mut self,
        call: &mut Call<'_>,
        table: usize,
        mut objects: Vec<Object>,
    ) -> LentRows {
        let (own, mut sizes, mut next) = (&self.components[table], Vec::new(), 0);
        if let Some(bytes) = own.rows.as_encoded(&objects) {
            return LentRows { table, objects, bytes: bytes.to_vec(), sizes };
        }
        let view = Place::Component(table, Object(0)).into();
        let mut encoder =
            Encoder::new(ForMod { objects: &self.objects, assets: &mut self.assets, call, view });
        objects.retain(|&object| {
            let Some(slot) = own.rows.seek(object, &mut next) else { return false };
            encoder.receiver.view.place = Place::Component(table, object);
            for (place, member) in own.schema.members.iter().enumerate() {
                match own.rows.cell(slot, place) {
                    Cell::Bytes(bytes) => encoder.out.extend_from_slice(bytes),
                    Cell::Value(value) => {
                        let start = encoder.out.len();
                        encoder.at(place, &member.ty, value);
                        sizes.push((encoder.out.len() - start) as u32);
                    }
                }
            }
            true
        });
        LentRows { table, objects, bytes: encoder.out, sizes }
    }

    /// A row that is refused stays as it was, and the others still change. Returns the first refusal.
    pub(super) fn take_back(
        &mut self,
        call: &mut Call<'_>,
        lent: &LentRows,
        returned: &[u8],
    ) -> Result {
        let (table, own) = (lent.table, &self.components[lent.table]);
        let ranges = Vec::from_iter((0..own.schema.members.len()).map(|it| own.rows.range_of(it)));
        let members = own.schema.members.iter().enumerate();
        let replicated =
            members.fold(0, |mask, (place, it)| mask | u64::from(it.is_replicated) << place);
        let edits = self.find_edits(call, lent, &ranges, returned)?;
        let (mut bytes, mut values) = (&edits.bytes[..], edits.values.into_iter().peekable());
        let (mut next, mut next_told, mut verdict) = (0, 0, Ok(()));
        for (index, &(object, mask)) in edits.rows.iter().enumerate() {
            let fixed = places_in(mask).filter_map(|place| Some((place, ranges[place].clone()?)));
            let given = fixed.map(|(place, range)| {
                (place, bytes.split_off(..range.len()).unwrap_or_default(), range)
            });
            if let Some((_, others)) = values.next_if(|it| it.0 == index) {
                let members = &self.components[table].schema.members;
                let decoded =
                    given.map(|(at, mut new, _)| (at, members[at].ty.read_fixed(&mut new)));
                let decoded = Vec::from_iter(decoded);
                let all = others.map(|others| [others, decoded].concat());
                verdict = verdict.and(self.write_fields(table, object, all));
                continue;
            }
            let (slot, mut changed) = (self.components[table].rows.seek(object, &mut next), 0);
            for (place, new, range) in given {
                let own = &self.components[table];
                let is_new = |&slot: &usize| own.rows.bytes(slot)[range.clone()] != *new;
                let Some(slot) = slot.filter(is_new) else { continue };
                if self.side == Side::Server && replicated >> place & 1 == 0 {
                    self.components.keep_first_values(table, object, slot, &mut next_told);
                }
                self.components.store_bytes(
                    &mut self.objects.log,
                    table,
                    (object, slot),
                    range.start,
                    new,
                );
                changed |= 1 << place;
            }
            self.objects.log.note_fields(table, object, changed & replicated);
        }
        verdict
    }

    /// A field that comes back as it went out keeps whatever was `set` meanwhile.
    fn find_edits(
        &self,
        call: &mut Call<'_>,
        lent: &LentRows,
        ranges: &[Option<Range<usize>>],
        returned: &[u8],
    ) -> Result<Edits> {
        let members = &self.components[lent.table].schema.members;
        let most = self.ledger.limit(&quotas::WORLD_MEMORY).try_into().unwrap_or(usize::MAX);
        let mut decoder = Decoder::new(returned, Sender::Mod(self, call)).up_to(most);
        let (mut before, mut sizes) = (&lent.bytes[..], lent.sizes.iter());
        let mut edits = Edits::default();
        edits.rows.reserve(lent.objects.len());
        for &object in &lent.objects {
            let (mut mask, mut values, mut has_decoded) = (0, Vec::new(), false);
            for (place, (member, range)) in members.iter().zip(ranges).enumerate() {
                let size = range.as_ref().map(Range::len);
                let size = size.or_else(|| sizes.next().map(|&it| it as usize)).unwrap_or(0);
                if decoder.skip(before.split_off(..size).unwrap_or_default()) {
                    continue;
                }
                let is_kept = self.side == Side::Server || !member.is_replicated;
                let fixed = decoder.input.rest().get(..size).filter(|_| range.is_some());
                match fixed.filter(|&(mut new)| member.ty.accepts_fixed(&mut new)) {
                    Some(new) if is_kept => {
                        edits.bytes.extend_from_slice(new);
                        mask |= 1 << place;
                        decoder.input.take(size)?;
                    }
                    Some(_) => _ = decoder.input.take(size)?,
                    None => {
                        let value = decoder.value(&member.name, &member.ty)?;
                        values.extend(is_kept.then_some((place, value)));
                        has_decoded = true;
                    }
                }
            }
            let verdict = if has_decoded { decoder.verdict() } else { Ok(()) };
            if mask != 0 || !values.is_empty() {
                if has_decoded {
                    edits.values.push((edits.rows.len(), verdict.map(|()| values)));
                }
                edits.rows.push((object, mask));
            }
        }
        decoder.input.finish()?;
        Ok(edits)
    }

    fn write_fields(&mut self, table: usize, object: Object, fields: Result<NewValues>) -> Result {
        let Some(mut row) = self.components[table].rows.get(object) else { return Ok(()) };
        let values = Arc::make_mut(&mut row);
        for (place, value) in fields? {
            values[place] = self.objects.with_dormant_links(value, &values[place]);
        }
        Value::check_size(&row).map_err(|why| invalid(format!("a row {why}")))?;
        self.write_row(table, object, row)
    }
}
