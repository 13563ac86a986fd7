//! An API of random declarations, with awkward names.

use crate::awkward::{self, DEPRECATED, DOCS, Scope};
use crate::dice::{Dice, Type};

struct Writer<'a> {
    dice: &'a mut Dice,
    words: Vec<&'static str>,
    /// The declared types that hold no handle, those that hold no resource, and all.
    types: [Vec<Type>; 3],
}

const PLAIN: usize = 0;
const UNCOUNTED: usize = 1;
const ANY: usize = 2;

/// Its name, and its text.
pub fn api(name: &str, dice: &mut Dice) -> (String, String) {
    let vector = Type::Data { name: "core.Vec3".into(), is_flat: true };
    let mut writer =
        Writer { dice, words: awkward::words(), types: [(); 3].map(|()| vec![vector.clone()]) };
    let any = Type::Data { name: "core.Any".into(), is_flat: false };
    writer.types[UNCOUNTED..].iter_mut().for_each(|known| known.push(any.clone()));
    let (mut text, mut scope) = (format!("api {name} 3;\nuse core;\n"), Scope::default());
    let (mut classes, mut resources) = (Vec::new(), Vec::new());
    for _ in 0..20 {
        let (own, about) = (writer.name(&mut scope), writer.about());
        let path = format!("{name}.{own}");
        let (line, level) = match writer.dice.below(12) {
            0 => (
                format!("enum {own} {{ {} }}", writer.some(1, |_, name| format!("{name},"))),
                PLAIN,
            ),
            1 => (
                format!(
                    "flags {own}{} {{ {} }}",
                    writer.dice.pick(&["", ": u64"]),
                    writer.some(1, |_, name| format!("{name},"))
                ),
                PLAIN,
            ),
            2 | 3 => {
                let level = writer.dice.below(3);
                (
                    format!(
                        "record {own} {{ {} {} }}",
                        writer.fields(1, level),
                        writer.recursion(&path)
                    ),
                    level,
                )
            }
            4 | 5 => {
                let base = writer.base(&mut classes, &path);
                (format!("class {own}{base} {{ {} }}", writer.functions(true)), UNCOUNTED)
            }
            6 | 7 => {
                let base = writer.base(&mut resources, &path);
                (format!("resource {own}{base} {{ {} }}", writer.functions(true)), ANY)
            }
            8 => {
                let level = writer.dice.below(3);
                (
                    format!(
                        "variant {own} {{ {} empty_case, {} }}",
                        writer.fields(0, level),
                        writer.recursion(&path)
                    ),
                    level,
                )
            }
            9 => {
                let level = writer.dice.below(3);
                (format!("type {own} = {};", writer.ty(level)), level)
            }
            10 => (format!("event {own}_sent({});", writer.event_params()), ANY + 1),
            _ => (format!("module {own} {{ {} }}", writer.functions(false)), ANY + 1),
        };
        text += &format!("{about}{line}\n");
        writer.types[level..]
            .iter_mut()
            .for_each(|known| known.push(Type::Data { name: path.clone(), is_flat: false }));
    }
    text += &format!(
        "hooks {{ {} }}\n",
        writer.some(0, |writer, name| format!("fn {name}{};\n", writer.guest_signature()))
    );
    (name.into(), text)
}

impl Writer<'_> {
    fn name(&mut self, scope: &mut Scope) -> &'static str {
        std::iter::repeat_with(|| self.dice.pick(&self.words))
            .find(|word| scope.admits(word))
            .unwrap_or_default()
    }

    fn about(&mut self) -> String {
        self.dice.pick(&[DOCS, DEPRECATED, "@since(2)", "", "", ""]).to_owned() + " "
    }

    /// A few declarations in one scope.
    fn some(&mut self, least: usize, mut write: impl FnMut(&mut Self, &str) -> String) -> String {
        let mut scope = Scope::default();
        let count = least + self.dice.below(6);
        let each = |_| {
            let name = self.name(&mut scope);
            write(self, name)
        };
        (0..count).map(each).collect()
    }

    fn ty(&mut self, level: usize) -> String {
        self.dice.ty(&self.types[level]).idl()
    }

    fn fields(&mut self, least: usize, level: usize) -> String {
        self.some(least, |writer, name| format!("{name}: {}, ", writer.ty(level)))
    }

    /// Perhaps one of those that there are, among which it then is too.
    fn base(&mut self, earlier: &mut Vec<String>, own: &str) -> String {
        let has_one = !earlier.is_empty() && !self.dice.one_in(3);
        let base = has_one.then(|| format!(": {}", self.dice.pick(earlier)));
        earlier.push(own.into());
        base.unwrap_or_default()
    }

    /// Perhaps a field or a case through which a type holds itself.
    fn recursion(&mut self, own: &str) -> String {
        let ways = ["", "", "", "own_kind: list<@>", "own_kind: option<@>", "own_kind: map<u8, @>"];
        self.dice.pick(&ways).replace('@', own)
    }

    /// Perhaps some last parameters that have defaults.
    fn defaults(&mut self, level: usize) -> String {
        let (held, count) = (self.ty(level), self.dice.below(6).saturating_sub(3));
        let all = [
            "i64 = -9223372036854775808",
            "string = \"é\\\"\"",
            "core.Vec3 = { x: 1, y: -0.5, z: 1e20 }",
            "array<bool, 2> = [true, false]",
            "option<list<string>> = [\"a\"]",
            "bytes = [0, 255]",
            "list<@> = []",
            "option<@> = none",
            "map<string, @> = {}",
        ];
        (0..count)
            .map(|at| format!("last{at}: {}, ", self.dice.pick(&all).replace('@', &held)))
            .collect()
    }

    fn event_params(&mut self) -> String {
        let params = self.some(0, |writer, name| {
            format!("{} {name}: {}, ", writer.dice.pick(&["", "mut"]), writer.ty(UNCOUNTED))
        });
        params + &self.defaults(UNCOUNTED)
    }

    fn result(&mut self, level: usize) -> String {
        if self.dice.one_in(3) { String::new() } else { format!(" -> {}", self.ty(level)) }
    }

    fn guest_signature(&mut self) -> String {
        format!("({}){}", self.fields(0, ANY), self.result(UNCOUNTED))
    }

    fn functions(&mut self, has_receiver: bool) -> String {
        self.some(0, |writer, name| {
            let (about, free) = (writer.about(), if has_receiver { "static " } else { "" });
            let rules = writer.dice.pick(&["", "", "@client", "@server @cost(7)", "@needs(type)"]);
            let kind = if writer.dice.one_in(3) { free } else { "" };
            match writer.dice.below(6) {
                5 if has_receiver => format!("{about} event {name}({});\n", writer.event_params()),
                0 => format!(
                    "{about}@infallible {free}fn {name}({}){};\n",
                    writer.fields(0, PLAIN),
                    writer.result(PLAIN)
                ),
                1 => format!("{about}{rules} {kind}property {name}: {};\n", writer.ty(ANY)),
                _ => {
                    let params = writer.some(0, |writer, name| match writer.dice.one_in(6) {
                        true => format!("{name}: fn{}, ", writer.guest_signature()),
                        false => format!("{name}: {}, ", writer.ty(ANY)),
                    });
                    let last = writer.defaults(ANY)
                        + writer.dice.pick(&["", "", "", "last: option<fn(a: u8)> = none"]);
                    let is_scoped = (params.contains(": fn(") || last.contains("<fn("))
                        && writer.dice.one_in(2);
                    let scoped = if is_scoped { "@scoped" } else { "" };
                    format!(
                        "{about}{rules} {scoped} {kind}fn {name}({params}{last}){};\n",
                        writer.result(ANY)
                    )
                }
            }
        })
    }
}
