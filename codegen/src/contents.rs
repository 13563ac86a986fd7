//! What each type holds, directly or through its records and variants.

use crate::model::{Model, Primitive, Type, TypeId, TypeKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Holds {
    pub handles: bool,
    /// Handles of classes.
    pub objects: bool,
    /// Outside any list or option, so that the type has no empty value.
    pub bare_handles: bool,
    pub resources: bool,
    pub options: bool,
    /// Anything that takes memory of its own, such as a string.
    pub sequences: bool,
    /// A type that holds itself.
    pub circles: bool,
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

impl Holds {
    /// The same, and all that `other` holds behind a pointer.
    fn reaching(self, other: Self) -> Self {
        Self {
            handles: self.handles || other.handles,
            objects: self.objects || other.objects,
            resources: self.resources || other.resources,
            options: self.options || other.options,
            sequences: self.sequences || other.sequences,
            circles: self.circles || other.circles,
            parts: self.parts.saturating_add(other.parts),
            ..self
        }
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
            objects: model.is_class(id),
            resources: model.is_resource(id),
            circles: model.def(id).circle.is_some(),
            plain: match model.def(id).kind {
                TypeKind::Enum(_) => Some(Plain::number(4)),
                TypeKind::Flags(_, bits) => Some(Plain::number(u32::from(bits) / 8)),
                _ => None,
            },
            parts: 1,
            ..Holds::default()
        };
        let mut contents = Self((0..model.types.len()).map(TypeId).map(own).collect());
        let circle = |id: &TypeId| model.def(*id).circle;
        for group in model
            .record_order
            .chunk_by(|one, other| circle(one).is_some() && circle(one) == circle(other))
        {
            group.iter().for_each(|&id| contents.0[id.0] = contents.of_compound(model, id));
            let all =
                group.iter().map(|id| contents.0[id.0]).fold(Holds::default(), Holds::reaching);
            group.iter().for_each(|id| {
                contents.0[id.0] = Holds { parts: 0, ..contents.0[id.0] }.reaching(all)
            });
        }
        contents
    }

    /// Adds the model's last type, which is a record.
    pub fn push(&mut self, model: &Model) {
        self.0.push(self.of_compound(model, TypeId(self.0.len())));
    }

    fn of_compound(&self, model: &Model, id: TypeId) -> Holds {
        let all = self.of_all(model.held(id));
        let Some(first) = model.cases(id).first() else { return all };
        Holds {
            bare_handles: first.payload.as_ref().is_some_and(|ty| self.of(ty).bare_handles),
            // A case that is not known keeps its bytes.
            sequences: true,
            plain: None,
            parts: all.parts.saturating_add(2 * model.cases(id).len() as u32),
            ..all
        }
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
            Type::List(item) | Type::Boxed(item) => Holds { sequences: true, ..around(item) },
            Type::Map(both) => {
                Holds { sequences: true, ..around(&both[0]) }.reaching(self.of(&both[1]))
            }
            Type::Array(item, count) => {
                let Holds { bare_handles, plain, .. } = self.of(item);
                let plain =
                    plain.map(|it| Plain { size: it.size.saturating_mul((*count).into()), ..it });
                Holds { bare_handles, plain, ..around(item) }
            }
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
            bare_handles: one.bare_handles || other.bare_handles,
            plain: one.plain.zip(other.plain).and_then(|(one, other)| one.then(other)),
            ..one.reaching(other)
        });
        Holds {
            plain: all.plain.filter(|it| it.size > 0 && it.size.is_multiple_of(it.align)),
            ..all
        }
    }
}
