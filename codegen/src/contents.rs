//! What each type holds, directly or through its records.

use crate::model::{Model, Type, TypeId};

#[derive(Clone, Copy, Debug, Default)]
pub struct Holds {
    pub handles: bool,
    /// Outside any list or option, so that the type has no empty value.
    pub bare_handles: bool,
    pub resources: bool,
    pub options: bool,
    /// Strings, bytes or lists.
    pub sequences: bool,
}

/// The [`Holds`] of every declared type.
#[derive(Debug, Default)]
pub struct Contents(Vec<Holds>);

impl Contents {
    pub fn new(model: &Model) -> Self {
        let own = |id: TypeId| Holds {
            handles: model.is_handle(&Type::Named(id)),
            bare_handles: model.is_handle(&Type::Named(id)),
            resources: model.is_resource(id),
            ..Holds::default()
        };
        let mut contents = Self((0..model.types.len()).map(TypeId).map(own).collect());
        for &record in &model.record_order {
            contents.0[record.0] = contents.of_all(model.fields(record).iter().map(|it| &it.ty));
        }
        contents
    }

    pub fn of(&self, ty: &Type) -> Holds {
        match ty {
            Type::Primitive(_) => Holds::default(),
            Type::String | Type::Bytes => Holds { sequences: true, ..Holds::default() },
            Type::List(item) => Holds { sequences: true, bare_handles: false, ..self.of(item) },
            Type::Option(inner) => Holds { options: true, bare_handles: false, ..self.of(inner) },
            Type::Named(id) => self.0[id.0],
            Type::Callback(signature) => self.of_all(signature.types()),
        }
    }

    fn of_all<'a>(&self, types: impl Iterator<Item = &'a Type>) -> Holds {
        types.map(|ty| self.of(ty)).fold(Holds::default(), |one, other| Holds {
            handles: one.handles || other.handles,
            bare_handles: one.bare_handles || other.bare_handles,
            resources: one.resources || other.resources,
            options: one.options || other.options,
            sequences: one.sequences || other.sequences,
        })
    }
}
