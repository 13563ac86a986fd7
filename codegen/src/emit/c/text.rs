//! Comments and literals, as C and C++ both read them.

use std::fmt::Write;

use crate::emit::code::Code;
use crate::model::{Primitive, Type, Value};

/// A block comment, in which a backslash at the end of a line does no harm.
pub fn comment(code: &mut Code, lines: &[String]) {
    let defuse = |line: &String| {
        let mut defused = String::new();
        for c in line.chars() {
            let pair = (defused.chars().next_back(), c);
            if matches!(pair, (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
                defused.push('\\');
            }
            defused.push(c);
        }
        defused
    };
    match lines {
        [] => {}
        [only] => code.line(format!("/** {} */", defuse(only))),
        _ => {
            code.line("/**");
            lines.iter().for_each(|line| code.line(format!(" * {}", defuse(line))));
            code.line(" */");
        }
    }
}

/// The text of an attribute, which compilers allow no numeric escapes in.
pub fn note(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('?', r"\?"))
}

/// The same bytes whatever the compiler takes a file's encoding to be.
pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' | b'?' => literal.extend(['\\', byte.into()]),
            b' '..=b'~' => literal.push(byte.into()),
            _ => write!(literal, "\\{byte:03o}").unwrap_or_default(),
        }
    }
    literal + "\""
}

pub fn integer(value: i128) -> String {
    match value {
        // A literal has no sign, and these two do not fit without theirs.
        _ if value == i32::MIN.into() || value == i64::MIN.into() => format!("({} - 1)", value + 1),
        _ if value > i64::MAX.into() => format!("{value}u"),
        _ => value.to_string(),
    }
}

/// A number, a `bool` or a text.
pub fn literal(ty: &Type, value: &Value) -> String {
    match (value, ty) {
        (Value::Integer(value), _) => integer(*value),
        (Value::Text(text), _) => string(text),
        (_, Type::Primitive(Primitive::Float(32))) => value.simple(ty) + "f",
        _ => value.simple(ty),
    }
}

pub fn primitive(primitive: Primitive) -> String {
    match primitive {
        Primitive::Bool => "bool".into(),
        Primitive::Unsigned(bits) => format!("uint{bits}_t"),
        Primitive::Signed(bits) => format!("int{bits}_t"),
        Primitive::Float(32) => "float".into(),
        Primitive::Float(_) => "double".into(),
    }
}

/// A list of parameters, which C wants a word in.
pub fn or_void(params: Vec<String>) -> Vec<String> {
    if params.is_empty() { vec!["void".into()] } else { params }
}
