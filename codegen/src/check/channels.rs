//! A channel, as the module of functions that a mod gets for it.

use towbar_abi::shared::{CHANNEL_BYTES, ITEM_BYTES};

use super::Checker;
use super::attributes::Place;
use crate::model::{
    About, Channel, Field, Function, Module, ModuleKind, Origin, Primitive, Rules, Signature, Type,
    TypeId, TypeKind,
};
use crate::syntax::tree::{self, Extent, Item};

const ACCESS: [(&str, (bool, bool)); 3] =
    [("read", (true, false)), ("write", (false, true)), ("readwrite", (true, true))];

impl Checker<'_> {
    pub(super) fn channel(&mut self, item: &Item, written: &tree::Channel) -> Option<Module> {
        let origin = self.model.apis[self.api].origin;
        let place = if origin == Origin::Game { Place::Group } else { Place::Hook };
        let (about, rules) = self.attributes(&item.preamble, place);
        let (word, span) = (written.access.text.as_str(), written.access.span);
        let access = ACCESS.iter().find(|known| known.0 == word).map(|known| known.1);
        if access.is_none() {
            self.errors.unknown(span, "access", word, ACCESS.map(|known| known.0));
        }
        let (record, size) = self.channel_item(&written.item)?;
        let (class, capacity) = match &written.extent {
            Extent::Per(class) => (Some(self.class(class)?), None),
            Extent::Ring(count) => {
                (None, Some(self.integer(count, 1, (CHANNEL_BYTES / size) as i128)? as u32))
            }
        };
        let (is_readable, is_writable) = access?;
        let channel = Channel { item: record, class, capacity, is_readable, is_writable };
        let functions = self.channel_functions(&channel, &rules, origin == Origin::Own);
        Some(Module {
            name: item.name.text.clone(),
            about,
            functions,
            kind: ModuleKind::Channel(channel),
        })
    }

    /// With its size. The host and every language must be able to take its bytes as they are.
    fn channel_item(&mut self, written: &tree::Type) -> Option<(TypeId, usize)> {
        let ty = self.value_type(written)?;
        let (problem, help) = match (&ty, self.contents.of(&ty).plain) {
            (&Type::Named(id), Some(layout))
                if matches!(self.model.def(id).kind, TypeKind::Record(_)) =>
            {
                if layout.size <= ITEM_BYTES as u64 {
                    return Some((id, layout.size as usize));
                }
                (format!("has at most {ITEM_BYTES} bytes"), "split it over two channels")
            }
            (&Type::Named(id), None) if matches!(self.model.def(id).kind, TypeKind::Record(_)) => (
                "holds only numbers, enums, flags and such records, with no gaps between them"
                    .into(),
                "use flags for a `bool` and a `Slot` for an object; put wide fields first, \
                 and fill up to a multiple of the widest",
            ),
            _ => ("is a record".into(), "wrap the value in one"),
        };
        self.errors.error(written.span, format!("a channel's item {problem}")).help(help);
        None
    }

    fn channel_functions(&self, channel: &Channel, rules: &Rules, is_own: bool) -> Vec<Function> {
        let function =
            |name: &str, param: Option<(&str, Type)>, result: Option<Type>, docs: &str| Function {
                name: name.into(),
                about: About::saying(docs),
                rules: rules.clone(),
                signature: Signature::new(param.map(|(name, ty)| Field::new(name, ty)), result),
                ..Function::default()
            };
        let (reads, writes) = (is_own || channel.is_readable, is_own || channel.is_writable);
        let items = || Type::Slice(Box::new(Type::Named(channel.item)));
        let count = || Type::Primitive(Primitive::Unsigned(32));
        let Some(class) = channel.class else {
            let receive =
                "The events of this tick and the last that this mod has not received yet.";
            let send = "Returns how many fitted in this tick. The rest are dropped and counted.";
            let all = [
                reads.then(|| function("receive", None, Some(items()), receive)),
                writes.then(|| function("send", Some(("events", items())), Some(count()), send)),
            ];
            return all.into_iter().flatten().collect();
        };
        let (slot, object) = (|| Type::Named(self.names[0]["Slot"]), || Type::Named(class));
        let (of_object, maybe) =
            (|| Some(("object", object())), |ty| Some(Type::Option(Box::new(ty))));
        let fetch = match reads {
            true => "A copy of the item in each slot.",
            false => "An item of zeros for each slot, to fill and to store.",
        };
        let store =
            "Replaces every item. Refused if objects have come or gone since the last fetch.";
        let generations = "Each slot's generation, or 0 if it is free.";
        let object_in = "The object in a slot, if that is still of this generation.";
        let add = "Gives an object a slot, unless it has one. A new one starts as zeros.";
        let (remove, had_one) = (
            "Frees an object's slot. Returns whether it had one.",
            Type::Primitive(Primitive::Bool),
        );
        let all = [
            Some(function("fetch", None, Some(items()), fetch)),
            writes.then(|| function("store", Some(("items", items())), None, store)),
            Some(function("generations", None, Some(Type::Slice(Box::new(count()))), generations)),
            Some(function("slot_of", of_object(), maybe(slot()), "An object's slot.")),
            Some(function("object_in", Some(("slot", slot())), maybe(object()), object_in)),
            is_own.then(|| function("add", of_object(), Some(slot()), add)),
            is_own.then(|| function("remove", of_object(), Some(had_one), remove)),
        ];
        all.into_iter().flatten().collect()
    }
}
