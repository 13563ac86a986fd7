//! How each type of the IDL is a value of Godot's.

mod decode;
mod encode;
mod json;

use godot::prelude::*;
use towbar_codegen::model::{Model, Primitive, Type, TypeId, TypeKind};

use crate::raw;
pub use decode::Decoder;
pub use encode::Encoded;
pub use json::{from_json, to_json};

/// Godot's types that are only numbers. A record that has the name and the members of one is that type.
const PLAIN: [(&str, VariantType); 16] = [
    ("Vector2", VariantType::VECTOR2),
    ("Vector2i", VariantType::VECTOR2I),
    ("Rect2", VariantType::RECT2),
    ("Rect2i", VariantType::RECT2I),
    ("Vector3", VariantType::VECTOR3),
    ("Vector3i", VariantType::VECTOR3I),
    ("Transform2D", VariantType::TRANSFORM2D),
    ("Vector4", VariantType::VECTOR4),
    ("Vector4i", VariantType::VECTOR4I),
    ("Plane", VariantType::PLANE),
    ("Quaternion", VariantType::QUATERNION),
    ("AABB", VariantType::AABB),
    ("Basis", VariantType::BASIS),
    ("Transform3D", VariantType::TRANSFORM3D),
    ("Projection", VariantType::PROJECTION),
    ("Color", VariantType::COLOR),
];

/// What Godot calls the records of `core`.
const MATHS: [(&str, &str); 5] = [
    ("Vec2", "Vector2"),
    ("Vec3", "Vector3"),
    ("Vec4", "Vector4"),
    ("Quat", "Quaternion"),
    ("Mat4", "Projection"),
];

/// What is worked out once for each declared type.
pub struct Shapes(Vec<Shape>);

pub struct Shape {
    /// That of a record which is no dictionary.
    plain: Option<VariantType>,
    is_maths: bool,
    /// The names of its fields or cases.
    keys: Vec<Variant>,
}

impl Shapes {
    pub fn new(model: &Model) -> Self {
        let shape = |id: TypeId| {
            let names = model
                .fields(id)
                .iter()
                .map(|it| &it.name)
                .chain(model.cases(id).iter().map(|it| &it.name));
            let keys = names.map(|name| name.to_variant()).collect();
            Shape { plain: plain(model, id).map(|it| it.1), is_maths: model.is_maths(id), keys }
        };
        Self((0..model.types.len()).map(TypeId).map(shape).collect())
    }

    #[inline]
    fn of(&self, id: TypeId) -> &Shape {
        &self.0[id.0]
    }
}

fn plain(model: &Model, id: TypeId) -> Option<(&'static str, VariantType)> {
    let own = model.def(id).name.as_str();
    let name = MATHS.iter().find(|it| it.0 == own && model.is_maths(id)).map_or(own, |it| it.1);
    let found =
        PLAIN.into_iter().find(|it| it.0.eq_ignore_ascii_case(name) && model.is_record(id))?;
    let blank = raw::construct(found.1, &[])?;
    let has_members =
        model.fields(id).iter().all(|field| raw::get(&blank, &field.name.to_variant()).is_some());
    (has_members || model.is_maths(id)).then_some(found)
}

/// The packed array that a list of such items is.
fn packed(model: &Model, item: &Type) -> Option<(&'static str, VariantType)> {
    Some(match item {
        Type::Primitive(Primitive::Unsigned(8)) => {
            ("PackedByteArray", VariantType::PACKED_BYTE_ARRAY)
        }
        Type::Primitive(Primitive::Signed(32)) => {
            ("PackedInt32Array", VariantType::PACKED_INT32_ARRAY)
        }
        Type::Primitive(Primitive::Signed(64)) => {
            ("PackedInt64Array", VariantType::PACKED_INT64_ARRAY)
        }
        Type::Primitive(Primitive::Float(32)) => {
            ("PackedFloat32Array", VariantType::PACKED_FLOAT32_ARRAY)
        }
        Type::Primitive(Primitive::Float(_)) => {
            ("PackedFloat64Array", VariantType::PACKED_FLOAT64_ARRAY)
        }
        Type::String => ("PackedStringArray", VariantType::PACKED_STRING_ARRAY),
        &Type::Named(id) if model.is_maths(id) => match model.def(id).name.as_str() {
            "Vec2" => ("PackedVector2Array", VariantType::PACKED_VECTOR2_ARRAY),
            "Vec3" => ("PackedVector3Array", VariantType::PACKED_VECTOR3_ARRAY),
            "Vec4" => ("PackedVector4Array", VariantType::PACKED_VECTOR4_ARRAY),
            _ => return None,
        },
        _ => return None,
    })
}

/// As a script declares it. A class has the name that the IDL gives it.
pub fn script_type(model: &Model, ty: &Type) -> String {
    match ty {
        _ if ty.callback().is_some() => "Callable",
        Type::Primitive(Primitive::Bool) => "bool",
        Type::Primitive(Primitive::Float(_)) => "float",
        Type::Primitive(_) => "int",
        Type::String => "String",
        Type::Bytes => "PackedByteArray",
        Type::List(item) | Type::Array(item, _) => packed(model, item).map_or("Array", |it| it.0),
        Type::Map(_) => "Dictionary",
        Type::Option(inner) if model.is_handle(inner) => return script_type(model, inner),
        &Type::Named(id) => match model.def(id).kind {
            _ if model.is_any(id) => "Variant",
            _ if model.is_any_object(id) => "Object",
            TypeKind::Enum(_) | TypeKind::Flags(..) => "int",
            TypeKind::Class { .. } | TypeKind::Resource { .. } => &model.def(id).name,
            _ => plain(model, id).map_or("Dictionary", |it| it.0),
        },
        _ => "Variant",
    }
    .into()
}

/// Whether null is a value of a type, so that an option of it needs another way to say that it has one.
fn may_be_null(model: &Model, ty: &Type) -> bool {
    ty.is_option() || matches!(*ty, Type::Named(id) if model.is_any(id))
}

/// A string of Godot's cannot hold a NUL, and its reading of UTF-8 drops a byte-order mark.
pub fn text(text: &str) -> GString {
    match text.contains('\0') || text.starts_with('\u{feff}') {
        true => GString::from(&Vec::from_iter(text.replace('\0', "\u{fffd}").chars())[..]),
        false => text.into(),
    }
}

/// The items of an array, also of a packed one.
fn items_of(value: &Variant) -> Option<AnyArray> {
    match value.get_type() {
        VariantType::ARRAY => value.try_to().ok(),
        ty if ty.ord > VariantType::ARRAY.ord => {
            raw::construct(VariantType::ARRAY, std::slice::from_ref(value))?.try_to().ok()
        }
        _ => None,
    }
}

/// The parts of a vector or a colour.
fn numbers_of(value: &Variant) -> Option<Vec<Variant>> {
    let names = match value.get_type() {
        VariantType::VECTOR2 | VariantType::VECTOR2I => "xy",
        VariantType::VECTOR3 | VariantType::VECTOR3I => "xyz",
        VariantType::VECTOR4 | VariantType::VECTOR4I | VariantType::QUATERNION => "xyzw",
        VariantType::COLOR => "rgba",
        _ => return None,
    };
    names.chars().map(|name| raw::get(value, &name.to_string().to_variant())).collect()
}

fn text_of(value: &Variant) -> Option<String> {
    let is_text = matches!(
        value.get_type(),
        VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH
    );
    is_text.then(|| value.stringify().to_string())
}
