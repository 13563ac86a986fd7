//! The functions that a `@lasting` class has without declaring them.

use super::{Checker, Scope};
use crate::model::{About, Field, Function, Lasting, Primitive, Rules, Signature, Type, TypeId};
use crate::syntax::tree::Name;

/// What each costs, about as much as a search of a map.
const FUEL: u32 = 200;

const FUNCTIONS: [(Lasting, &str, &str); 5] = [
    (
        Lasting::Id,
        "lasting_id",
        "A number that stands for it across saves and reloads, and never for another. It is not 0.",
    ),
    (Lasting::WithId, "with_lasting_id", "The one that has this lasting id, unless it is gone."),
    (Lasting::Data, "mod_data", "What this mod keeps on it. It is empty if that is nothing."),
    (
        Lasting::SetData,
        "set_mod_data",
        "Keeps data on it for this mod, which is saved and goes with it. Empty data removes that.",
    ),
    (
        Lasting::WithData,
        "with_mod_data",
        "Those on which this mod keeps data, in order of their lasting ids.",
    ),
];

impl Checker<'_> {
    /// `mark` is the attribute. The names go in `scope`, so that the class cannot declare them too.
    pub(super) fn lasting_functions(
        &mut self,
        id: TypeId,
        mark: &Name,
        rules: &Rules,
        scope: &mut Scope,
    ) -> Vec<Function> {
        let def = self.model.def(id);
        if self.model.base(id).is_some() {
            self.errors
                .error(mark.span, "a class with a base cannot be `@lasting`")
                .help("mark the class at the top of its line, and it holds for them all");
        }
        // A save knows the class by its name alone.
        let is_lasting =
            |other: &&crate::model::TypeDef| other.functions.iter().any(|it| it.lasting.is_some());
        if self.model.types.iter().filter(is_lasting).any(|other| other.name == def.name) {
            self.errors.error(mark.span, format!("another API has a lasting class `{}`", def.name));
        }
        let (own, number) = (Box::new(Type::Named(id)), Type::Primitive(Primitive::Unsigned(64)));
        let function = |(lasting, name, docs): (Lasting, &str, &str)| {
            scope.declare(&Name { text: name.into(), span: mark.span }, self.errors);
            let (param, result) = match lasting {
                Lasting::Id => (None, Some(number.clone())),
                Lasting::WithId => (Some(("id", number.clone())), Some(Type::Option(own.clone()))),
                Lasting::Data => (None, Some(Type::Bytes)),
                Lasting::SetData => (Some(("value", Type::Bytes)), None),
                Lasting::WithData => (None, Some(Type::List(own.clone()))),
            };
            Function {
                name: name.into(),
                about: About::saying(docs),
                rules: Rules { cost: FUEL, ..rules.clone() },
                has_receiver: !matches!(lasting, Lasting::WithId | Lasting::WithData),
                signature: Signature::new(param.map(|(name, ty)| Field::new(name, ty)), result),
                lasting: Some(lasting),
                ..Function::default()
            }
        };
        FUNCTIONS.map(function).into()
    }
}
