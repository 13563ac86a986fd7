//! What is read of Godot's description of its API.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Dump {
    pub global_enums: Vec<Enum>,
    pub builtin_classes: Vec<Class>,
    pub classes: Vec<Class>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Class {
    pub name: String,
    pub inherits: Option<String>,
    pub is_refcounted: bool,
    pub enums: Vec<Enum>,
    pub methods: Vec<Method>,
    pub signals: Vec<Method>,
}

#[derive(Deserialize)]
pub struct Enum {
    pub name: String,
    #[serde(default)]
    pub is_bitfield: bool,
    pub values: Vec<Member>,
}

#[derive(Deserialize)]
pub struct Member {
    pub name: String,
    pub value: i64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Method {
    pub name: String,
    pub is_static: bool,
    pub is_virtual: bool,
    pub is_vararg: bool,
    pub arguments: Vec<Argument>,
    pub return_value: Option<Argument>,
}

#[derive(Deserialize)]
pub struct Argument {
    #[serde(default)]
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// The width of a number.
    pub meta: Option<String>,
    /// As GDScript has it.
    pub default_value: Option<String>,
}
