//! What each type holds, directly or through its records.

use crate::model::{Model, Primitive, Type, TypeId, TypeKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Holds {
    pub handles: bool,
    /// Outside any list or option, so that the type has no empty value.
    pub bare_handles: bool,
    pub resources: bool,
    pub options: bool,
    /// Strings, bytes or lists.
    pub sequences: bool,
    /// If it is only numbers, with no padding, so that any bytes are a value of it.
    pub plain: Option<Plain>,
    /// How many types it is written out as, itself too.
    pub parts: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Plain {
    pub size: u64,
    align: u64,
}

impl Plain {
    fn number(size: u32) -> Self {
        Self { size: size.into(), align: size.into() }
    }

    fn then(self, next: Self) -> Option<Self> {
        let size =
            self.size.checked_add(next.size).filter(|_| self.size.is_multiple_of(next.align))?;
        Some(Self { size, align: self.align.max(next.align) })
    }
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
            plain: matches!(model.def(id).kind, TypeKind::Enum(_) | TypeKind::Flags(_))
                .then(|| Plain::number(4)),
            parts: 1,
            ..Holds::default()
        };
        let mut contents = Self((0..model.types.len()).map(TypeId).map(own).collect());
        for &record in &model.record_order {
            contents.0[record.0] = contents.of_all(model.fields(record).iter().map(|it| &it.ty));
        }
        contents
    }

    pub fn of(&self, ty: &Type) -> Holds {
        let around = |inner: &Type| {
            let inner = self.of(inner);
            Holds {
                bare_handles: false,
                plain: None,
                parts: inner.parts.saturating_add(1),
                ..inner
            }
        };
        let leaf = Holds { parts: 1, ..Holds::default() };
        match ty {
            Type::Primitive(Primitive::Bool) => leaf,
            Type::Primitive(number) => Holds { plain: Some(Plain::number(number.size())), ..leaf },
            Type::String | Type::Bytes => Holds { sequences: true, ..leaf },
            Type::List(item) => Holds { sequences: true, ..around(item) },
            Type::Option(inner) => Holds { options: true, ..around(inner) },
            Type::Slice(item) => around(item),
            Type::Named(id) => self.0[id.0],
            Type::Callback(signature) => self.of_all(signature.types()),
        }
    }

    fn of_all<'a>(&self, types: impl Iterator<Item = &'a Type>) -> Holds {
        let empty =
            Holds { plain: Some(Plain { size: 0, align: 1 }), parts: 1, ..Holds::default() };
        let all = types.map(|ty| self.of(ty)).fold(empty, |one, other| Holds {
            handles: one.handles || other.handles,
            bare_handles: one.bare_handles || other.bare_handles,
            resources: one.resources || other.resources,
            options: one.options || other.options,
            sequences: one.sequences || other.sequences,
            plain: one.plain.zip(other.plain).and_then(|(one, other)| one.then(other)),
            parts: one.parts.saturating_add(other.parts),
        });
        Holds {
            plain: all.plain.filter(|it| it.size > 0 && it.size.is_multiple_of(it.align)),
            ..all
        }
    }
}
