//! An encoded value as JSON.

use std::fmt::Write;

use super::{Form, Named, Visitor, walk};
use crate::{Reader, Result};

/// A record is an object, and a variant one with its case as the only key. A map is a list of
/// pairs, since its keys need not be texts. An absent value, and a number that JSON lacks, is null.
pub fn to_json<T: Named>(ty: T, bytes: &[u8]) -> Result<String> {
    let (mut input, mut json) = (Reader::new(bytes), Json(String::new()));
    walk(ty, &mut input, &mut json, 0).and(input.finish()).map(|()| json.0)
}

struct Json(String);

impl Json {
    fn put(&mut self, text: impl std::fmt::Display) -> Result {
        write!(self.0, "{text}").map_err(|cause| cause.to_string().into())
    }

    fn quote(&mut self, text: &str) {
        let escape = |c: char| {
            if c < ' ' || c == '"' || c == '\\' {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.into()
            }
        };
        self.0 += &format!("\"{}\"", String::from_iter(text.chars().map(escape)));
    }
}

impl<T: Named> Visitor<T> for Json {
    /// The number that a value was opened with.
    type Place = usize;

    fn scalar(&mut self, ty: T, _: usize, bytes: &[u8]) -> Result {
        let (bits, unused) = (
            bytes.iter().rev().fold(0, |bits, &it| bits << 8 | u64::from(it)),
            64 - 8 * bytes.len(),
        );
        match (ty.form(), f32::from_bits(bits as u32), f64::from_bits(bits)) {
            (Form::Bool, ..) => self.put(bits == 1),
            (Form::F32, single, _) if single.is_finite() => self.put(format_args!("{single:?}")),
            (Form::F64, _, double) if double.is_finite() => self.put(format_args!("{double:?}")),
            (Form::F32 | Form::F64, ..) => self.put("null"),
            _ if ty.is_signed() => self.put((bits << unused) as i64 >> unused),
            _ => self.put(bits),
        }
    }

    fn handle(&mut self, _: T, _: usize, handle: u64) -> Result {
        self.put(handle)
    }

    fn text(&mut self, _: T, _: usize, text: &str) -> Result {
        self.quote(text);
        Ok(())
    }

    fn open(&mut self, ty: T, _: usize, number: usize) -> Result<usize> {
        match ty.form() {
            Form::Option(_) => self.put(if number == 0 { "null" } else { "" })?,
            Form::Record => self.put('{')?,
            Form::Variant => {
                self.put('{')?;
                self.quote(ty.name(number));
                self.put(if ty.case(number).is_some_and(|it| it.payload.is_some()) {
                    ":"
                } else {
                    ":null"
                })?;
            }
            _ => self.put('[')?,
        }
        Ok(number)
    }

    fn part(&mut self, ty: T, _: usize, number: usize) -> usize {
        self.0 += match ty.form() {
            Form::Option(_) | Form::Variant => "",
            Form::Map(..) if number == 0 => "[",
            Form::Map(..) if number.is_multiple_of(2) => "],[",
            _ if number == 0 => "",
            _ => ",",
        };
        if let Form::Record = ty.form() {
            self.quote(ty.name(number));
            self.0.push(':');
        }
        0
    }

    fn close(&mut self, ty: T, number: usize) -> Result {
        self.put(match ty.form() {
            Form::Option(_) => "",
            Form::Record | Form::Variant => "}",
            Form::Map(..) if number > 0 => "]]",
            _ => "]",
        })
    }
}
