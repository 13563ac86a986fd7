//! Godot's types and default values, as IDL.

use std::collections::HashSet;
use std::vec::IntoIter;

use crate::dump::Argument;

/// Each record's name and its fields, in the order in which GDScript writes their numbers.
const RECORDS: [(&str, &str); 16] = [
    ("Vector2", "x:f32 y:f32"),
    ("Vector2i", "x:i32 y:i32"),
    ("Vector3", "x:f32 y:f32 z:f32"),
    ("Vector3i", "x:i32 y:i32 z:i32"),
    ("Vector4", "x:f32 y:f32 z:f32 w:f32"),
    ("Vector4i", "x:i32 y:i32 z:i32 w:i32"),
    ("Quaternion", "x:f32 y:f32 z:f32 w:f32"),
    ("Color", "r:f32 g:f32 b:f32 a:f32"),
    ("Rect2", "position:Vector2 size:Vector2"),
    ("Rect2i", "position:Vector2i size:Vector2i"),
    ("AABB", "position:Vector3 size:Vector3"),
    ("Plane", "normal:Vector3 d:f32"),
    ("Basis", "x:Vector3 y:Vector3 z:Vector3"),
    ("Transform2D", "x:Vector2 y:Vector2 origin:Vector2"),
    ("Transform3D", "basis:Basis origin:Vector3"),
    ("Projection", "x:Vector4 y:Vector4 z:Vector4 w:Vector4"),
];

const CALLBACK: &str = "option<fn(arguments: list<any>) -> any>";

/// The types that Godot has built in, and the IDL has not.
pub fn declarations() -> String {
    let record = |(name, fields): (&str, &str)| {
        format!("record {name} {{ {} }}\n", fields.replace(' ', ", "))
    };
    String::from_iter(RECORDS.map(record))
        + "type RID = u64;\nclass Callable { fn call(arguments: list<any>) -> any; }\n\
           record Signal { object: option<Object>, name: string }\n"
}

/// By the names of the classes.
pub struct Types<'a>(pub HashSet<&'a str>);

impl Types<'_> {
    /// None for a raw pointer.
    pub fn of(&self, ty: &str, meta: Option<&str>) -> Option<String> {
        Some(match (ty, ty.split_once("::")) {
            (_, Some(("enum" | "bitfield", path))) => path.replace('.', "_"),
            (_, Some(("typedarray", item))) => {
                format!("list<{}>", self.of(item.rsplit(':').next()?, None)?)
            }
            (_, Some(("typeddictionary", _))) | ("Dictionary", _) => "map<any, any>".into(),
            ("int", _) => meta
                .unwrap_or("int64")
                .replace("char", "u")
                .replace("uint", "u")
                .replace("int", "i"),
            ("float", _) => if meta == Some("float") { "f32" } else { "f64" }.into(),
            ("String" | "StringName" | "NodePath", _) => "string".into(),
            ("Variant", _) => "any".into(),
            ("Array", _) => "list<any>".into(),
            ("PackedByteArray", _) => "bytes".into(),
            _ if let Some(item) = ty
                .strip_prefix("Packed")
                .and_then(|it| it.strip_suffix("Array"))
                .filter(|_| !self.0.contains(ty)) =>
            {
                format!(
                    "list<{}>",
                    item.replace("Int", "i").replace("Float", "f").replace("String", "string")
                )
            }
            _ if self.0.contains(ty) => format!("option<{ty}>"),
            _ => Some(ty).filter(|it| !it.contains('*'))?.into(),
        })
    }

    /// None if its type or its default does not fit.
    pub fn parameter(&self, argument: &Argument, may_be_callback: bool) -> Option<String> {
        let ty = match &*argument.ty {
            "Callable" if may_be_callback => CALLBACK.into(),
            ty => self.of(ty, argument.meta.as_deref())?,
        };
        let Some(written) = &argument.default_value else {
            return Some(format!("{}: {ty}", argument.name));
        };
        Some(format!("{}: {ty} = {}", argument.name, default(&ty, written)?))
    }
}

fn default(ty: &str, written: &str) -> Option<String> {
    let within = written
        .split_once('(')
        .and_then(|it| it.1.strip_suffix(')'))
        .filter(|_| !written.starts_with('"'));
    let plain = within.unwrap_or(written).trim_start_matches('&');
    Some(match ty {
        _ if ty.starts_with("option<") => "none".into(),
        "any" if plain == "null" => "nothing".into(),
        "any" => format!("integer({})", plain.parse::<i64>().ok()?),
        "RID" => "0".into(),
        _ if plain.is_empty() => "[]".into(),
        _ if RECORDS.iter().any(|it| it.0 == ty) => {
            record(ty, &mut Vec::from_iter(plain.split(", ")).into_iter())?
        }
        // Godot writes the largest of an unsigned type as -1 in places.
        "u32" if plain == "-1" => u32::MAX.to_string(),
        _ => plain.into(),
    })
}

fn record(ty: &str, numbers: &mut IntoIter<&str>) -> Option<String> {
    let Some((_, fields)) = RECORDS.iter().find(|it| it.0 == ty) else {
        return numbers.next().map(Into::into);
    };
    let field = |field: &str| {
        field
            .split_once(':')
            .and_then(|(name, ty)| Some(format!("{name}: {}", record(ty, numbers)?)))
    };
    Some(format!("{{ {} }}", fields.split(' ').map(field).collect::<Option<Vec<_>>>()?.join(", ")))
}
