//! A channel of the game's IDL, for a script.

use godot::prelude::*;
use serde_json::json;
use towbar::glue::{ChannelInfo, Kind, RawEvents, RawSlots, Reader};
use towbar::{Result, Slot};
use towbar_codegen::model::{Channel, Type, TypeId};

use crate::access::Need;
use crate::game::Engine;
use crate::host::{TowbarHost, reported};
use crate::raw;
use crate::values::{Decoder, Encoded, from_json};

/// An array with an item for each object that has a slot, or a ring of events.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct TowbarChannel {
    pub host: Gd<TowbarHost>,
    pub info: ChannelInfo,
    pub channel: &'static Channel,
}

impl TowbarChannel {
    fn report<T: Default>(&self, work: impl FnOnce(&Engine) -> Result<T>) -> T {
        reported(self.info.name, self.host.bind().engine().and_then(|game| work(&game)))
    }

    fn class(&self) -> Result<TypeId> {
        Ok(self.channel.class.ok_or("it is a ring, which has no slots")?)
    }

    fn slots<T>(
        &self,
        game: &Engine,
        work: impl FnOnce(RawSlots<'_>, &'static Kind) -> T,
    ) -> Result<T> {
        let kind = game.schema.kind(self.class()?);
        game.with(Need::Facts, |mods, _| work(mods.raw_slots(self.info), kind))
    }

    fn events<T>(&self, game: &Engine, work: impl FnOnce(RawEvents<'_>) -> T) -> Result<T> {
        self.channel.capacity.ok_or("it is no ring")?;
        game.with(Need::Facts, |mods, _| work(mods.raw_events(self.info)))
    }

    fn key(&self, game: &Engine, object: &Variant) -> Result<u64> {
        Ok(Encoded::of(game, &Type::Named(self.class()?), object)?.key())
    }

    fn encoded(&self, game: &Engine, item: &Variant) -> Result<Encoded> {
        Ok(Encoded::of(game, &Type::Named(self.channel.item), item)
            .map_err(|why| format!("it was given {why}"))?)
    }

    fn decoded(&self, game: &Engine, bytes: &[u8]) -> Result<VarArray> {
        let (mut input, mut items, ty) =
            (Reader::new(bytes), VarArray::new(), Type::Named(self.channel.item));
        while !input.rest().is_empty() {
            items.push(&Decoder::new(game, None).value(&ty, &mut input)?);
        }
        Ok(items)
    }

    /// Gives the object a slot if it has none.
    fn with_item<T>(
        &self,
        game: &Engine,
        object: &Variant,
        work: impl FnOnce(Slot, &mut [u8]) -> T,
    ) -> Result<T> {
        let key = self.key(game, object)?;
        self.slots(game, |mut slots, kind| {
            let (slot, count) = (slots.add(kind, key)?, slots.generations().len());
            let size = slots.bytes().len() / count;
            Ok(work(slot, &mut slots.bytes()[slot.index as usize * size..][..size]))
        })?
    }
}

#[godot_api]
impl TowbarChannel {
    /// Gives an object a slot, unless it has one. Returns that slot's `index` and `generation`.
    #[func]
    fn add(&self, object: Variant) -> Variant {
        self.report(|game| {
            self.with_item(game, &object, |slot, _| {
                from_json(&json!({ "index": slot.index, "generation": slot.generation }))
            })
        })
    }

    /// Frees an object's slot, as freeing the object does. Returns whether it had one.
    #[func]
    fn remove(&self, object: Variant) -> bool {
        self.report(|game| {
            self.key(game, &object)
                .and_then(|key| self.slots(game, |mut slots, kind| slots.remove(kind, key)))
        })
    }

    /// The object in a slot, or null if that is free.
    #[func]
    fn get_object(&self, index: u32) -> Variant {
        self.report(|game| {
            let key_in = |slots: RawSlots<'_>, _| {
                slots.key_in(Slot { index, generation: *slots.generations().get(index as usize)? })
            };
            let (key, top) = (self.slots(game, key_in)?, game.schema.top(self.class()?));
            let id = key.and_then(|key| game.objects.borrow_mut().id_with(top, key));
            Ok(id.and_then(raw::object_with).unwrap_or_default())
        })
    }

    #[func]
    fn get_item(&self, object: Variant) -> Variant {
        self.report(|game| {
            Ok(self.decoded(game, &self.with_item(game, &object, |_, item| item.to_vec())?)?.at(0))
        })
    }

    #[func]
    fn set_item(&self, object: Variant, item: Variant) {
        self.report(|game| {
            let encoded = self.encoded(game, &item)?;
            self.with_item(game, &object, |_, item| item.copy_from_slice(encoded.bytes()))
        })
    }

    /// The items of all slots, side by side. A mod may have stored any numbers.
    #[func]
    fn get_bytes(&self) -> PackedByteArray {
        self.report(|game| self.slots(game, |mut slots, _| PackedByteArray::from(&*slots.bytes())))
    }

    #[func]
    fn set_bytes(&self, bytes: PackedByteArray) {
        self.report(|game| {
            self.slots(game, |mut slots, _| match slots.bytes() {
                all if all.len() == bytes.len() => {
                    all.copy_from_slice(bytes.as_slice());
                    Ok(())
                }
                all => {
                    Err(format!("its slots take {} bytes, not {}", all.len(), bytes.len()).into())
                }
            })?
        })
    }

    /// Returns how many fitted in this tick. The rest are counted, and the log says so.
    #[func]
    fn send(&self, events: AnyArray) -> i64 {
        self.report(|game| {
            let mut bytes = Vec::new();
            for event in events.iter_shared() {
                bytes.extend(self.encoded(game, &event)?.bytes());
            }
            self.events(game, |ring| (events.len() - ring.send(&bytes)) as i64)
        })
    }

    /// The events of this tick and the last that are new to the game.
    #[func]
    fn receive(&self) -> VarArray {
        self.report(|game| self.decoded(game, &self.events(game, |ring| ring.receive().to_vec())?))
    }

    /// How many events have ever not fitted.
    #[func]
    fn get_dropped(&self) -> i64 {
        self.report(|game| self.events(game, |ring| ring.dropped() as i64))
    }
}
