//! The grammar. No word is reserved: each is a keyword only where a keyword can stand.

use super::cursor::{Cursor, Parsed, Reported};
use super::lexer::{self, Kind};
use super::tree::*;
use crate::diagnostics::Diagnostics;
use crate::limits;

const ITEMS: [&str; 14] = [
    "variant", "type", "event", "record", "enum", "flags", "class", "resource", "module", "hooks",
    "service", "channel", "const", "use",
];

/// Parses as much as it can, and reports the rest.
pub fn parse(source: &str, file: usize, errors: &mut Diagnostics) -> File {
    let tokens = lexer::tokens(source, file, errors);
    let mut input = Cursor::new(tokens, errors);
    let mut file = File::default();
    if header(&mut input, &mut file).is_err() {
        input.skip_until(starts_item);
    }
    while !input.at_end() {
        let before = input.position();
        if item(&mut input, &mut file).is_err() {
            if input.position() == before {
                input.advance();
            }
            input.skip_until(|input| starts_item(input) || input.at("@"));
            input.eat("}");
        }
    }
    file
}

fn starts_item(input: &Cursor) -> bool {
    ITEMS.contains(&input.peek().text) && (input.ahead(1).kind == Kind::Word || opens_hooks(input))
}

fn opens_hooks(input: &Cursor) -> bool {
    input.at("hooks") && input.ahead(1).text == "{"
}

fn header(input: &mut Cursor, file: &mut File) -> Parsed<()> {
    file.preamble = preamble(input)?;
    if !input.eat("api") {
        return Err(input.expected("the API's name and version, as in `api garage 1;`"));
    }
    file.name = input.name()?;
    file.version = Some(input.literal()?);
    input.terminator(";")
}

fn item(input: &mut Cursor, file: &mut File) -> Parsed<()> {
    let preamble = preamble(input)?;
    if input.peek().kind != Kind::Word {
        return Err(input.expected("a declaration"));
    }
    let keyword = input.name()?;
    if !ITEMS.contains(&keyword.text.as_str()) {
        let error = input.errors.unknown(keyword.span, "declaration", &keyword.text, ITEMS);
        match keyword.text.as_str() {
            "fn" => error.help("a function belongs in a module, class, resource or `hooks`"),
            "struct" => error.help("did you mean `record`?"),
            _ => error,
        };
        return Err(Reported);
    }
    let name = if keyword.text == "hooks" { keyword.clone() } else { input.name()? };
    let kind = match keyword.text.as_str() {
        "record" => ItemKind::Record(body(input, ",", |input| field(input, 0))),
        "enum" => ItemKind::Enum(body(input, ",", member)),
        "flags" => {
            let width = input.eat(":").then(|| input.name()).transpose()?;
            ItemKind::Flags { width, members: body(input, ",", member) }
        }
        "variant" => ItemKind::Variant(body(input, ",", case)),
        "type" => {
            input.expect("=")?;
            let ty = ty(input, 0)?;
            input.terminator(";").map(|()| ItemKind::Alias(ty))?
        }
        "event" => {
            let signature = signature(input, 0)?;
            input.terminator(";").map(|()| ItemKind::Event(signature))?
        }
        "class" => {
            let base = input.eat(":").then(|| path(input)).transpose()?;
            ItemKind::Class { base, functions: body(input, ";", function) }
        }
        "resource" => {
            let base = input.eat(":").then(|| path(input)).transpose()?;
            ItemKind::Resource { base, functions: body(input, ";", function) }
        }
        "module" => ItemKind::Module(body(input, ";", function)),
        "hooks" => ItemKind::Hooks(body(input, ";", function)),
        "service" => ItemKind::Service(body(input, ";", function)),
        "channel" => channel(input)?,
        "const" => constant(input)?,
        _ => {
            if let Some(attribute) = preamble.attributes.first() {
                input.errors.error(attribute.name.span, "`use` takes no attributes");
            }
            file.uses.push(name);
            return input.terminator(";");
        }
    };
    file.items.push(Item { preamble, name, kind });
    Ok(())
}

fn constant(input: &mut Cursor) -> Parsed<ItemKind> {
    input.expect(":")?;
    let ty = ty(input, 0)?;
    input.expect("=")?;
    let value = input.literal()?;
    input.terminator(";")?;
    Ok(ItemKind::Const { ty, value })
}

fn channel(input: &mut Cursor) -> Parsed<ItemKind> {
    input.expect(":")?;
    if ["per", "ring"].contains(&input.ahead(1).text) && input.ahead(3).text == ";" {
        return Err(input.expected("`read`, `write` or `readwrite`"));
    }
    let (access, item) = (input.name()?, ty(input, 0)?);
    let extent = if input.eat("per") {
        Extent::Per(path(input)?)
    } else if input.eat("ring") {
        Extent::Ring(input.literal()?)
    } else {
        return Err(input.expected("`per` and a class, or `ring` and a number of events"));
    };
    input.terminator(";").map(|()| ItemKind::Channel(Channel { access, item, extent }))
}

fn preamble(input: &mut Cursor) -> Parsed<Preamble> {
    let mut preamble = Preamble { docs: input.peek().docs.clone(), attributes: Vec::new() };
    while input.eat("@") {
        let name = input.name()?;
        let argument = input.eat("(").then(|| input.literal()).transpose()?;
        if argument.is_some() {
            input.expect(")")?;
        }
        preamble.attributes.push(Attribute { name, argument });
        preamble.docs.extend_from_slice(&input.peek().docs);
    }
    Ok(preamble)
}

/// A block's entries. One that does not parse is left out, so that the others are still checked.
fn body<T>(input: &mut Cursor, separator: &str, entry: fn(&mut Cursor) -> Parsed<T>) -> Body<T> {
    let mut body = Body { entries: Vec::new(), damaged: input.expect("{").is_err() };
    if body.damaged {
        input.skip_until(starts_item);
        return body;
    }
    while !input.eat("}") {
        // A class has events of its own.
        if input.at_end() || starts_item(input) && !(separator == ";" && input.at("event")) {
            input.expected("`}`");
            break;
        }
        let start = input.position();
        let parsed = entry(input).and_then(|entry| {
            body.entries.push(entry);
            if separator == "," && input.at("}") { Ok(()) } else { input.terminator(separator) }
        });
        if parsed.is_err() {
            body.damaged = true;
            input.close_brackets_since(start);
            input.skip_until(|input| input.at(separator) || input.at(";"));
            if !input.at("}") {
                input.advance();
            }
        }
    }
    // C programmers end a block with a semicolon.
    input.eat(";");
    body
}

fn field(input: &mut Cursor, depth: usize) -> Parsed<Field> {
    let preamble = preamble(input)?;
    let is_mutable = input.ahead(1).kind == Kind::Word && input.eat("mut");
    let name = input.name()?;
    input.expect(":")?;
    if input.at("mut") && input.ahead(1).kind == Kind::Word {
        return Err(input.expected("a type, with `mut` before the name"));
    }
    let ty = ty(input, depth)?;
    let default = input.eat("=").then(|| value(input, 0)).transpose()?;
    Ok(Field { preamble, name, ty, is_mutable, default })
}

fn case(input: &mut Cursor) -> Parsed<Case> {
    let (preamble, name) = (preamble(input)?, input.name()?);
    if input.at("(") || input.at("{") {
        return Err(input.expected(&format!("`:` and a type, as in `{}: f32`", name.text)));
    }
    Ok(Case { preamble, name, payload: input.eat(":").then(|| ty(input, 0)).transpose()? })
}

fn value(input: &mut Cursor, depth: usize) -> Parsed<Value> {
    let first = input.peek().span;
    if depth > limits::NESTING {
        input.errors.error(first, format!("values nest at most {} deep", limits::NESTING));
        return Err(Reported);
    }
    let kind = if input.eat("[") {
        ValueKind::List(separated(input, "]", |input| value(input, depth + 1))?)
    } else if input.eat("{") {
        ValueKind::Record(separated(input, "}", |input| {
            if input.peek().kind != Kind::Word {
                return Err(input.expected("a field's name, since a map's default is only `{}`"));
            }
            let name = input.name()?;
            input.expect(":").and_then(|()| Ok((name, value(input, depth + 1)?)))
        })?)
    } else if input.ahead(1).text == "(" {
        let name = input.name()?;
        input.advance();
        let payload = value(input, depth + 1)?;
        input.expect(")").map(|()| ValueKind::Case(name, Box::new(payload)))?
    } else {
        let mut all = vec![input.literal()?];
        while input.eat("|") {
            all.push(input.literal()?);
        }
        if all.len() == 1 { ValueKind::Literal(all.remove(0)) } else { ValueKind::Union(all) }
    };
    Ok(Value { kind, span: first.to(input.last_span()) })
}

/// Entries with commas between them, up to and with `end`.
fn separated<T>(
    input: &mut Cursor,
    end: &str,
    entry: impl Fn(&mut Cursor) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    let mut all = Vec::new();
    while !input.eat(end) {
        all.push(entry(input)?);
        if !input.eat(",") && !input.at(end) {
            return Err(input.expected(&format!("`,` or `{end}`")));
        }
    }
    Ok(all)
}

fn member(input: &mut Cursor) -> Parsed<Member> {
    let preamble = preamble(input)?;
    let name = input.name()?;
    let value = input.eat("=").then(|| input.literal()).transpose()?;
    Ok(Member { preamble, name, value })
}

fn function(input: &mut Cursor) -> Parsed<Function> {
    let preamble = preamble(input)?;
    let is_static = input.eat("static");
    let readonly = input.eat("readonly");
    if !readonly && input.eat("fn") {
        let name = input.name()?;
        let kind = FunctionKind::Plain(signature(input, 0)?);
        Ok(Function { preamble, is_static, name, kind })
    } else if !readonly && input.eat("event") {
        let name = input.name()?;
        Ok(Function { preamble, is_static, name, kind: FunctionKind::Event(signature(input, 0)?) })
    } else if input.eat("property") {
        let name = input.name()?;
        input.expect(":")?;
        let kind = FunctionKind::Property { readonly, ty: ty(input, 0)? };
        Ok(Function { preamble, is_static, name, kind })
    } else {
        Err(input.expected(if readonly { "`property`" } else { "`fn` or `property`" }))
    }
}

fn signature(input: &mut Cursor, depth: usize) -> Parsed<Signature> {
    input.expect("(")?;
    let params = separated(input, ")", |input| field(input, depth))?;
    let result = input.eat("->").then(|| ty(input, depth)).transpose()?;
    Ok(Signature { params, result })
}

fn ty(input: &mut Cursor, depth: usize) -> Parsed<Type> {
    let first = input.peek().span;
    if depth > limits::NESTING {
        input.errors.error(first, format!("types nest at most {} deep", limits::NESTING));
        return Err(Reported);
    }
    if input.peek().kind != Kind::Word {
        let hint = if input.at("[") { ", such as `list<f32>` or `array<f32, 3>`" } else { "" };
        return Err(input.expected(&format!("a type{hint}")));
    }
    let next = input.ahead(1).text;
    let kind = match next {
        "(" if input.eat("fn") => TypeKind::Callback(Box::new(signature(input, depth + 1)?)),
        "<" => {
            let name = input.name()?;
            input.advance();
            let inner = ty(input, depth + 1)?;
            let kind = match name.text.as_str() {
                "map" => input
                    .expect(",")
                    .and_then(|()| Ok(TypeKind::Map(Box::new([inner, ty(input, depth + 1)?]))))?,
                "array" if input.at(">") => return Err(input.expected("`,` and a length")),
                "array" => input
                    .expect(",")
                    .and_then(|()| Ok(TypeKind::Array(Box::new(inner), input.literal()?)))?,
                _ => TypeKind::Generic(name, Box::new(inner)),
            };
            input.expect(">").map(|()| kind)?
        }
        _ => TypeKind::Named(path(input)?),
    };
    Ok(Type { kind, span: first.to(input.last_span()) })
}

fn path(input: &mut Cursor) -> Parsed<Path> {
    let first = input.name()?;
    if input.eat(".") {
        Ok(Path { api: Some(first), name: input.name()? })
    } else {
        Ok(Path { api: None, name: first })
    }
}
