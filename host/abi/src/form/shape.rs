//! A type as letters, which the name of a service's function or a channel carries. The host has no
//! IDL of a mod's own API, and needs none. `docs/abi.md` has the grammar.

use std::str::Chars;

use super::{Case, Described, Field, Form, Layout, layout_of};

/// How far letters may lie within each other.
const NESTING: usize = 128;

/// A record is its fields' letters, back to back, unless it may hold itself.
pub fn spell<T: Described>(ty: T) -> String {
    let mut letters = String::new();
    write(ty, &mut Vec::new(), &mut letters);
    letters
}

/// `named` has the types that were written with `N`, which `B` and a number leads back to.
fn write<T: Described>(ty: T, named: &mut Vec<usize>, out: &mut String) {
    if let Some(identity) = ty.identity() {
        if let Some(number) = named.iter().position(|&known| known == identity) {
            return *out += &format!("B{number}E");
        }
        named.push(identity);
        out.push('N');
    }
    let mut within = |opening: &str, inner: &[Option<T>], out: &mut String| {
        out.push_str(opening);
        for &inner in inner {
            inner.into_iter().for_each(|inner| write(inner, named, out));
            out.push('E');
        }
    };
    match ty.form() {
        Form::Bool => out.push('b'),
        Form::Integer(size) => out.push(['c', 's', 'i', 'l'][size.ilog2() as usize]),
        Form::F32 => out.push('f'),
        Form::F64 => out.push('d'),
        Form::Handle => out.push('h'),
        Form::Text => out.push('t'),
        Form::Option(inner) if inner.is_handle() => out.push('l'),
        Form::Option(inner) => within("O", &[Some(inner)], out),
        Form::List(item) => within("L", &[Some(item)], out),
        Form::Array(item, count) => within(&format!("T{count}"), &[Some(item)], out),
        Form::Map(key, value) => within("M", &[Some(key), Some(value)], out),
        Form::Variant => {
            out.push('V');
            ty.cases().for_each(|case| within(&format!("C{:08x}", case.tag), &[case.payload], out));
            out.push('E');
        }
        Form::Record => {
            for field in ty.fields() {
                write(field.ty, named, out);
                out.push_str(&"p".repeat(field.padding as usize));
            }
        }
    }
    out.extend(ty.identity().map(|_| 'E'));
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node {
    Simple(Form<usize>),
    Record(Vec<(usize, u32)>),
    Variant(Vec<(u32, Option<usize>)>),
}

/// A type that has been read from letters. They come from a mod, so whatever passes is safe to walk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    nodes: Vec<Node>,
    root: usize,
}

/// A [`Shape`], or a type within one.
#[derive(Clone, Copy)]
pub struct ShapeType<'a>(&'a Shape, usize);

/// Letters that are being read.
pub struct Letters<'a>(pub Chars<'a>);

impl Letters<'_> {
    /// Takes the next letter if it is this one.
    pub fn eat(&mut self, letter: char) -> bool {
        self.0.as_str().starts_with(letter) && self.0.next().is_some()
    }

    /// A number of exactly so many hexadecimal digits.
    pub fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |number, _| Some(number << 4 | self.0.next()?.to_digit(16)?))
    }

    fn decimal(&mut self) -> Option<u32> {
        let rest = self.0.as_str().trim_start_matches(|c: char| c.is_ascii_digit());
        let number = self.0.as_str().strip_suffix(rest)?.parse().ok();
        self.0 = rest.chars();
        number
    }
}

impl Shape {
    /// Reads letters up to their `E`. It is a record of what they spell, if `is_record` or there are several.
    pub fn read(letters: &mut Letters<'_>, is_record: bool) -> Option<Self> {
        let mut shape = Self { nodes: Vec::new(), root: 0 };
        shape.root = shape.values(letters, &mut Vec::new(), 0)?;
        if is_record && !matches!(shape.nodes[shape.root], Node::Record(_)) {
            shape.root = shape.add(Node::Record(vec![(shape.root, 0)]));
        }
        shape.nodes.shrink_to_fit();
        Some(shape)
    }

    pub fn ty(&self) -> ShapeType<'_> {
        ShapeType(self, self.root)
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// At least one.
    fn values(
        &mut self,
        letters: &mut Letters<'_>,
        named: &mut Vec<usize>,
        depth: usize,
    ) -> Option<usize> {
        let mut fields: Vec<(usize, u32)> = Vec::new();
        while !letters.eat('E') {
            match letters.eat('p') {
                true => fields.last_mut()?.1 += 1,
                false => fields
                    .push((self.value(letters, named, depth + 1).filter(|_| depth < NESTING)?, 0)),
            }
        }
        match fields[..] {
            [] => None,
            [(only, 0)] => Some(only),
            _ => Some(self.add(Node::Record(fields))),
        }
    }

    fn value(
        &mut self,
        letters: &mut Letters<'_>,
        named: &mut Vec<usize>,
        depth: usize,
    ) -> Option<usize> {
        let letter = letters.0.next().filter(|_| depth <= NESTING)?;
        let count = if "TB".contains(letter) { letters.decimal()? } else { 0 };
        let mut inner = || self.values(letters, named, depth);
        let form = match letter {
            'b' => Form::Bool,
            'c' => Form::Integer(1),
            's' => Form::Integer(2),
            'i' => Form::Integer(4),
            'l' => Form::Integer(8),
            'f' => Form::F32,
            'd' => Form::F64,
            'h' => Form::Handle,
            't' => Form::Text,
            'L' => Form::List(inner()?),
            'O' => Form::Option(inner().map(|it| self.boxed_handle(it))?),
            'T' if count > 0 => Form::Array(inner()?, count),
            'M' => Form::Map(inner()?, inner()?),
            'B' => return named.get(count as usize).copied().filter(|_| letters.eat('E')),
            'N' => return self.named(letters, named, depth),
            'V' => return self.variant(letters, named, depth),
            _ => return None,
        };
        Some(self.add(Node::Simple(form)))
    }

    /// `OhE` is an option of a record of one handle, which has a flag. An optional handle is `l`.
    fn boxed_handle(&mut self, inner: usize) -> usize {
        if self.nodes[inner] == Node::Simple(Form::Handle) {
            self.add(Node::Record(vec![(inner, 0)]))
        } else {
            inner
        }
    }

    fn named(
        &mut self,
        letters: &mut Letters<'_>,
        named: &mut Vec<usize>,
        depth: usize,
    ) -> Option<usize> {
        let own = self.add(Node::Record(Vec::new()));
        named.push(own);
        let inner = self.values(letters, named, depth)?;
        self.nodes[own] = match &self.nodes[inner] {
            // An empty one is still being read, and stays a record of its own, so that depth is counted.
            Node::Record(fields) if !fields.is_empty() => Node::Record(fields.clone()),
            Node::Variant(cases) => Node::Variant(cases.clone()),
            _ => Node::Record(vec![(inner, 0)]),
        };
        Some(own)
    }

    fn variant(
        &mut self,
        letters: &mut Letters<'_>,
        named: &mut Vec<usize>,
        depth: usize,
    ) -> Option<usize> {
        let mut cases = Vec::new();
        while letters.eat('C') {
            let tag = letters.hexadecimal(8)?;
            cases.push((
                tag,
                if letters.eat('E') { None } else { Some(self.values(letters, named, depth)?) },
            ));
        }
        letters.eat('E').then(|| self.add(Node::Variant(cases)))
    }

    /// The size of a flat one. Such a type leads back to nothing.
    pub fn flat_size(ty: ShapeType<'_>) -> Option<u32> {
        fn of_record(ty: ShapeType<'_>) -> Option<Layout> {
            let size = |field: Field<ShapeType<'_>>| {
                let is_within = field.ty.reaches_only_before(ty.1);
                is_within.then(|| layout_of(field.ty, &of_record))??.size.checked_add(field.padding)
            };
            Some(Layout {
                size: ty.fields().try_fold(0_u32, |sum, field| sum.checked_add(size(field)?))?,
                align: 1,
            })
        }
        layout_of(ty, &of_record).map(|layout| layout.size)
    }
}

impl ShapeType<'_> {
    /// A node comes after its parts, but for one that is named.
    fn reaches_only_before(self, end: usize) -> bool {
        self.1 < end
            && if let Form::Array(item, _) = self.form() {
                item.reaches_only_before(self.1)
            } else {
                true
            }
    }
}

impl Described for ShapeType<'_> {
    #[inline]
    fn form(self) -> Form<Self> {
        let at = |node| Self(self.0, node);
        match self.0.nodes[self.1] {
            Node::Simple(Form::Bool) => Form::Bool,
            Node::Simple(Form::Integer(size)) => Form::Integer(size),
            Node::Simple(Form::F32) => Form::F32,
            Node::Simple(Form::F64) => Form::F64,
            Node::Simple(Form::Handle) => Form::Handle,
            Node::Simple(Form::Text) => Form::Text,
            Node::Simple(Form::List(item)) => Form::List(at(item)),
            Node::Simple(Form::Array(item, count)) => Form::Array(at(item), count),
            Node::Simple(Form::Option(inner)) => Form::Option(at(inner)),
            Node::Simple(Form::Map(key, value)) => Form::Map(at(key), at(value)),
            Node::Simple(Form::Record) | Node::Record(_) => Form::Record,
            Node::Simple(Form::Variant) | Node::Variant(_) => Form::Variant,
        }
    }

    #[inline]
    fn field(self, place: usize) -> Option<Field<Self>> {
        let Node::Record(fields) = &self.0.nodes[self.1] else { return None };
        fields.get(place).map(|&(node, padding)| Field { ty: Self(self.0, node), padding })
    }

    fn case(self, place: usize) -> Option<Case<Self>> {
        let Node::Variant(cases) = &self.0.nodes[self.1] else { return None };
        cases
            .get(place)
            .map(|&(tag, payload)| Case { tag, payload: payload.map(|node| Self(self.0, node)) })
    }
}
