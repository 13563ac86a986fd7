//! Shapes: the types of a channel, a service's function or a mod's event, for a host that has no IDL of them.

use towbar_abi::Side;
use towbar_abi::form::spell;

use super::{Import, Layouts, Passing};
use crate::model::{Channel, Function, Model, Type};

pub struct Shapes<'a> {
    pub model: &'a Model,
    pub layouts: &'a Layouts,
}

fn side_letter(side: Option<Side>) -> &'static str {
    side.map_or("", |side| if side == Side::Server { "v" } else { "c" })
}

impl Shapes<'_> {
    pub fn of_channel(&self, channel: &Channel, side: Option<Side>) -> String {
        let (kind, capacity) =
            channel.capacity.map_or(("A", String::new()), |it| ("G", it.to_string()));
        let read = if channel.is_readable { "r" } else { "" };
        let write = if channel.is_writable { "w" } else { "" };
        let item = self.letters(&Type::Named(channel.item));
        format!("{kind}{}{read}{write}{capacity}Z{item}", side_letter(side))
    }

    pub fn of_function(&self, function: &Function, older: &[u32]) -> String {
        format!("U{}Z{}", side_letter(function.rules.side), self.types(function, older))
    }

    /// `given` is how many of its arguments the import takes.
    pub fn of_event(&self, function: &Function, older: &[u32], given: usize) -> String {
        format!("E{}{given}Z{}", side_letter(function.rules.side), self.types(function, older))
    }

    /// `older` has its fingerprint without each parameter that has a default, if the host needs those.
    fn types(&self, Function { signature, .. }: &Function, older: &[u32]) -> String {
        let passed = |ty: &Type, passing: Passing| {
            let letter = match passing {
                Passing::Slot(_) => 'S',
                Passing::Flat { .. } => 'F',
                Passing::Text | Passing::Bytes | Passing::Array { .. } => 'I',
                _ => 'X',
            };
            format!("{letter}{}E", self.letters(ty))
        };
        let older = std::iter::repeat_n(None, signature.required()).chain(older.iter().map(Some));
        let params = signature.params.iter().zip(older.chain(std::iter::repeat(None))).map(
            |(param, older)| {
                let default = older.zip(param.default.as_ref()).map(|(fingerprint, value)| {
                    let bytes = self.layouts.typed(&param.ty, self.model).encoding(value);
                    format!("D{fingerprint:08x}{}E", hex::encode(bytes))
                });
                let own = passed(&param.ty, Passing::of(&param.ty, self.model, self.layouts));
                format!(
                    "{}{}{own}",
                    default.unwrap_or_default(),
                    if param.is_mutable { "W" } else { "" }
                )
            },
        );
        let result = signature.result.iter().filter(|_| signature.event.is_none()).map(|ty| {
            format!("R{}", passed(ty, Passing::of_result(ty, false, self.model, self.layouts)))
        });
        params.chain(result).collect()
    }

    /// A receiver is its first parameter.
    pub fn of_import(&self, Import { function, .. }: &Import) -> String {
        let receiver = if function.has_receiver { "ZShE" } else { "Z" };
        self.of_function(function, &[]).replacen('Z', receiver, 1)
    }

    fn letters(&self, ty: &Type) -> String {
        spell(self.layouts.typed(ty, self.model))
    }
}
