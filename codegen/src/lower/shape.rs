//! Shapes: the types of a channel or of a service's function, for a host that has no IDL of them.

use towbar_abi::Side;

use super::{Import, Layouts, Passing};
use crate::model::{Channel, Function, Model, Primitive, Type};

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

    pub fn of_function(&self, Function { rules, signature, .. }: &Function) -> String {
        let passed = |ty: &Type, passing: Passing| {
            let letter = match passing {
                Passing::Slot(_) => 'S',
                Passing::Flat { .. } => 'F',
                Passing::Text | Passing::Bytes | Passing::Array { .. } => 'I',
                _ => 'X',
            };
            format!("{letter}{}E", self.letters(ty))
        };
        let params = signature.params.iter().map(|param| &param.ty);
        let params = params.map(|ty| passed(ty, Passing::of(ty, self.model, self.layouts)));
        let result = signature.result.iter().map(|ty| {
            format!("R{}", passed(ty, Passing::of_result(ty, false, self.model, self.layouts)))
        });
        format!("U{}Z{}", side_letter(rules.side), String::from_iter(params.chain(result)))
    }

    /// A receiver is its first parameter.
    pub fn of_import(&self, Import { function, .. }: &Import) -> String {
        let receiver = if function.has_receiver { "ZShE" } else { "Z" };
        self.of_function(function).replacen('Z', receiver, 1)
    }

    fn letters(&self, ty: &Type) -> String {
        match ty {
            Type::Primitive(Primitive::Bool) => "b".into(),
            Type::Primitive(Primitive::Float(bits)) => if *bits == 32 { "f" } else { "d" }.into(),
            Type::Primitive(integer) => {
                ["c", "s", "i", "l"][integer.size().ilog2() as usize].into()
            }
            Type::String => "t".into(),
            Type::Bytes | Type::Callback(_) => "LcE".into(),
            Type::List(item) | Type::Slice(item) => format!("L{}E", self.letters(item)),
            Type::Option(inner) if self.model.is_handle(inner) => "l".into(),
            Type::Option(inner) => format!("O{}E", self.letters(inner)),
            Type::Named(_) if self.model.is_handle(ty) => "h".into(),
            Type::Named(id) if self.model.fields(*id).is_empty() => "i".into(),
            Type::Named(id) => {
                let placements = self.layouts.record(*id).map(|(_, placements)| placements);
                let fields = self.model.fields(*id).iter().enumerate().map(|(at, field)| {
                    let padding = placements.map_or(0, |placements| placements[at].padding_after);
                    self.letters(&field.ty) + &"p".repeat(padding as usize)
                });
                fields.collect()
            }
        }
    }
}
