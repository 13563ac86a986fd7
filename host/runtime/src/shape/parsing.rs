//! Reads a shape. It comes from a mod, so whatever passes must be safe to act on.

use towbar_abi::Side;
use towbar_abi::form::{self, Described, Form, Letters, ShapeType};
use towbar_abi::shared::{CHANNEL_BYTES, ITEM_BYTES, SHAPE_LENGTH};

use super::{Kind, Layout, Passed, Passing, Shape, Signature};
use crate::call::MAX_SLOTS;

impl Shape {
    pub fn parse(text: &str) -> Option<Self> {
        let (head, types) = text.split_once('Z').filter(|_| text.len() <= SHAPE_LENGTH)?;
        let (letter, rules) = head.split_at_checked(1)?;
        let side = [('v', Side::Server), ('c', Side::Client)].into_iter();
        let side = side.filter(|it| rules.contains(it.0)).map(|it| it.1).next();
        let capacity = rules.trim_start_matches(['v', 'c', 'r', 'w']);
        let kind = match (letter, capacity) {
            ("U", "") => Kind::Function(signature(types)?),
            ("E", given) => event(signature(types)?, given.parse().ok()?)?,
            ("A", "") => Kind::Channel(layout(rules, types, None)?),
            ("G", _) => Kind::Channel(layout(rules, types, Some(capacity.parse().ok()?))?),
            _ => return None,
        };
        Some(Self { identity: format!("{letter}{types}"), side, kind })
    }
}

fn event(signature: Signature, given: usize) -> Option<Kind> {
    let has_defaults = signature.params.get(given..)?.iter().all(|param| param.older.is_some());
    (has_defaults && signature.result.is_none()).then_some(Kind::Event(signature, given))
}

/// Whether a flat type is only numbers, each at a multiple of its size. It moves `offset` past it.
fn is_plain(ty: ShapeType<'_>, offset: &mut u32, whole: u32) -> bool {
    match ty.form() {
        Form::Record => {
            ty.fields().all(|field| field.padding == 0 && is_plain(field.ty, offset, whole))
        }
        Form::Array(item, count) => (0..count).all(|_| is_plain(item, offset, whole)),
        Form::Integer(_) | Form::F32 | Form::F64 => {
            form::Shape::flat_size(ty).is_some_and(|size| {
                *offset += size;
                offset.is_multiple_of(size) && whole.is_multiple_of(size)
            })
        }
        _ => false,
    }
}

fn layout(rules: &str, types: &str, capacity: Option<usize>) -> Option<Layout> {
    let text = format!("{types}E");
    let mut letters = Letters(text.chars());
    let item = form::Shape::read(&mut letters, true).filter(|_| letters.0.as_str().is_empty())?;
    let item_size = form::Shape::flat_size(item.ty()).filter(|&size| size > 0)? as usize;
    let fits = item_size <= ITEM_BYTES && capacity <= Some(CHANNEL_BYTES / item_size);
    let (is_readable, is_writable) = (rules.contains('r'), rules.contains('w'));
    (fits && is_plain(item.ty(), &mut 0, item_size as u32)).then_some(Layout {
        item,
        item_size,
        is_readable,
        is_writable,
        capacity,
    })
}

fn signature(types: &str) -> Option<Signature> {
    let (params, result) = types.split_once('R').unwrap_or((types, ""));
    let (params, mut results) = (all_passed(params)?, all_passed(result)?);
    let result = results.pop();
    let is_sound = params.len() < MAX_SLOTS
        && results.is_empty()
        && result.as_ref().is_none_or(|it| it.passing != Passing::Slot);
    is_sound.then_some(Signature { params, result })
}

fn all_passed(text: &str) -> Option<Vec<Passed>> {
    let (mut letters, mut all) = (Letters(text.chars()), Vec::new());
    while !letters.0.as_str().is_empty() {
        all.push(passed(&mut letters)?);
    }
    Some(all)
}

fn passed(letters: &mut Letters<'_>) -> Option<Passed> {
    let mut older = None;
    if letters.eat('D') {
        let fingerprint = letters.hexadecimal(8)?;
        let (default, rest) = letters.0.as_str().split_once('E')?;
        (older, letters.0) = (Some((fingerprint, hex::decode(default).ok()?)), rest.chars());
    }
    let (is_mutable, letter, before) = (letters.eat('W'), letters.0.next()?, letters.0.as_str());
    let ty = form::Shape::read(letters, false)?;
    let size_of = |ty| form::Shape::flat_size(ty).filter(|&size| size > 0);
    let passing = match (letter, ty.ty().form()) {
        ('S', Form::Bool | Form::Integer(_) | Form::F32 | Form::F64 | Form::Handle) => {
            Passing::Slot
        }
        ('F', _) => Passing::Flat { size: size_of(ty.ty())? },
        ('I', Form::Text) => Passing::Items { size: 1 },
        ('I', Form::List(item)) => Passing::Items { size: size_of(item)? },
        ('X', _) => Passing::Encoded,
        _ => return None,
    };
    let mut passed = Passed {
        passing,
        ty,
        letters: before.strip_suffix(letters.0.as_str())?.into(),
        is_mutable,
        older: None,
    };
    if let Some((fingerprint, given)) = older {
        let mut default = Vec::new();
        passed.tidy(None, &given, &mut default).ok()?;
        passed.older = Some((fingerprint, default));
    }
    Some(passed)
}
