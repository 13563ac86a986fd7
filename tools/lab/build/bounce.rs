//! An API with a hook and a function for each of many random types, and the code on both ends of it.
//! Each mod passes its hook's argument to the function, and answers with what that returns.

use towbar_codegen::Files;

use crate::dice::{Dice, PRIMITIVES, Type};

const RECORDS: usize = 24;
const VARIANTS: usize = 4;
const FURTHER_TYPES: usize = 36;

/// The types that are not random. Two of them hold themselves.
const FIXED: &str =
    "enum Choice { one }\nflags Bits { one }\nflags Wide: u64 { one }\nclass Thing {}
record Node { kids: list<Node>, next: option<Node>, term: Term }
variant Term { leaf: f32, pair: array<option<Term>, 2>, named: map<Thing, Term> }\n";

pub struct Bounce {
    /// The fields of `R0`, `R1` and so on, which are `m0`, `m1` and so on.
    pub records: Vec<Vec<Type>>,
    /// What the cases `some` and `other` of `V0`, `V1` and so on hold. Each also has `empty`.
    variants: Vec<[Type; 2]>,
    types: Vec<Type>,
}

impl Bounce {
    pub fn new(dice: &mut Dice) -> Self {
        let mut declared = Vec::from(
            ["Choice", "Bits", "Wide"].map(|name| Type::Data { name: name.into(), is_flat: true }),
        );
        let (mut records, mut variants) = (Vec::new(), Vec::new());
        let not_flat = |name: &str| Type::Data { name: name.into(), is_flat: false };
        for number in 0..RECORDS {
            // The first third is flat and holds no handle, the second is flat, and the last is anything.
            if number == RECORDS / 3 {
                let thing = Type::Handle("Thing".into());
                declared.extend([Type::Option(Box::new(thing.clone())), thing]);
            }
            if number == RECORDS * 2 / 3 {
                declared.extend(["any", "Node", "Term"].map(not_flat));
            }
            if number >= RECORDS - VARIANTS {
                variants.push([dice.ty(&declared), dice.ty(&declared)]);
                declared.push(not_flat(&format!("V{}", variants.len() - 1)));
            }
            let count = 1 + dice.below(5);
            let any = std::iter::repeat_with(|| dice.ty(&declared));
            let fields: Vec<Type> =
                any.filter(|ty| ty.is_flat() || number >= RECORDS * 2 / 3).take(count).collect();
            declared.push(Type::Data {
                name: format!("R{number}"),
                is_flat: fields.iter().all(Type::is_flat),
            });
            records.push(fields);
        }
        let mut types = Vec::from_iter((0..FURTHER_TYPES).map(|at| match dice.ty(&declared) {
            inner if at % 6 == 0 => Type::Array(Box::new(inner), 2),
            inner if at % 6 == 1 => Type::Map(Box::new([Type::Text, inner])),
            inner if at % 2 == 0 => Type::List(Box::new(inner)),
            inner => Type::Option(Box::new(inner)),
        }));
        types.extend(
            PRIMITIVES
                .map(Type::Primitive)
                .into_iter()
                .chain([Type::Text, Type::Bytes])
                .chain(declared),
        );
        Self { records, variants, types }
    }

    /// The records that lie in a Rust engine's memory as they do in a mod's.
    pub fn plain_records(&self) -> &[Vec<Type>] {
        &self.records[..RECORDS / 3]
    }

    fn each(&self, write: impl Fn(usize, &Type) -> String) -> String {
        self.types.iter().enumerate().map(|(at, ty)| write(at, ty) + "\n").collect()
    }

    fn each_record(
        &self,
        write: impl Fn(usize, String) -> String,
        field: impl Fn(&Type) -> String,
    ) -> String {
        let fields = |types: &[Type]| {
            types.iter().enumerate().map(|(at, ty)| format!("m{at}: {}, ", field(ty))).collect()
        };
        self.records.iter().enumerate().map(|(at, types)| write(at, fields(types)) + "\n").collect()
    }

    fn each_variant(&self, write: impl Fn(usize, [String; 2]) -> String) -> String {
        let held = self.variants.iter().map(|both| both.each_ref().map(Type::idl));
        held.enumerate().map(|(at, held)| write(at, held) + "\n").collect()
    }

    pub fn files(&self) -> Files {
        let mut files = Files::default();
        files.add("game.json", r#"{ "id": "bounce", "idl": "bounce.idl" }"#);
        files.add(
            "bounce.idl",
            format!(
                "api bounce 1;\n{FIXED}{}{}module echo {{\n{}}}\nhooks {{\n{}}}\n",
                self.each_variant(|at, [some, other]| format!(
                    "variant V{at} {{ some: {some}, empty, other: {other} }}"
                )),
                self.each_record(|at, fields| format!("record R{at} {{ {fields}}}"), Type::idl),
                self.each(|at, ty| format!("fn f{at}(value: {0}) -> {0};", ty.idl())),
                self.each(|at, ty| format!("fn h{at}(value: {0}) -> {0};", ty.idl())),
            ),
        );
        files.add("engine.rs", self.rust_engine());
        files.add(
            "echoes.h",
            self.each(|at, ty| format!("ECHO(bounce_Echo_f{at}, {})", c_type(ty))),
        );
        self.add_mods(&mut files);
        files
    }

    fn rust_engine(&self) -> String {
        let method = |at: usize, ty: &Type| {
            let given = match ty {
                Type::Text => "&str".into(),
                Type::Bytes => "&[u8]".into(),
                _ => rust_type(ty),
            };
            let owned = rust_type(ty);
            format!(
                "fn echo_f{at}(&mut self, _: &mut Call<'_>, value: {given}) -> Result<{owned}> {{ self.echo(value.to_owned()) }}"
            )
        };
        format!(
            "{}{}impl BounceApi for Mirror {{\n{}}}\nfn bounce_each(rig: &mut Rig) {{\n{}}}\n",
            self.each_variant(|at, _| format!("random_variant!(V{at});")),
            self.each_record(
                |at, fields| format!("impl Random for R{at} {{ fn random(dice: &mut Dice) -> Self {{ Self {{ {fields} }} }} }}"),
                |_| "Random::random(dice)".into()
            ),
            self.each(method),
            self.each(|at, _| format!("rig.bounce(|value| hooks::H{at} {{ value }});")),
        )
    }

    fn add_mods(&self, files: &mut Files) {
        let rust = self.each(|at, ty| {
            format!("fn h{at}(&mut self, value: {0}) -> Result<{0}> {{ let it = &value; echo::f{at}({1}) }}", rust_type(ty), lent(ty))
        });
        let start = "use towbar::prelude::*;\nuse towbar::{Any, Map};\n#[derive(Default)]\nstruct It;\n#[export]\nimpl Mod for It {}";
        files.add(
            "mods/rust",
            format!("{start}\n#[export]\nimpl BounceHooks for It {{\n{rust}}}\n"),
        );
        files.add(
            "mods/c",
            "#include <towbar.h>\n".to_owned()
                + &self.each(|at, _| format!("TB_HOOK(bounce_Hook_h{at}, bounce_Echo_f{at});")),
        );
        files.add(
            "mods/cpp",
            format!(
                "#include <towbar.hpp>\nstruct It {{\n{}}};\n{}",
                self.each(|at, _| format!(
                    "auto h{at}(auto value) {{ return towbar::bounce::echo::f{at}(value); }}"
                )),
                self.each(|at, _| format!("TOWBAR_HOOK(It, bounce, h{at});")),
            ),
        );
        let zig = self.each(|at, _| format!("pub fn h{at}(value: anytype) !@TypeOf(value) {{ return pass(towbar.bounce.echo.f{at}, value); }}"));
        let start = "const towbar = @import(\"towbar\");\nfn pass(comptime echo: anytype, value: anytype) !@TypeOf(value) {\n\
                     const allocates = @typeInfo(@TypeOf(echo)).@\"fn\".params.len == 2;\n\
                     return if (allocates) echo(towbar.scratch(), value) else echo(value);\n}";
        files.add("mods/zig", format!("{start}\n{zig}"));
    }
}

fn rust_type(ty: &Type) -> String {
    match ty {
        Type::Text => "String".into(),
        Type::Bytes => "Vec<u8>".into(),
        Type::List(item) => format!("Vec<{}>", rust_type(item)),
        Type::Option(inner) => format!("Option<{}>", rust_type(inner)),
        Type::Array(item, count) => format!("[{}; {count}]", rust_type(item)),
        Type::Map(both) => format!("Map<{}, {}>", rust_type(&both[0]), rust_type(&both[1])),
        _ => ty.idl().replace("any", "Any"),
    }
}

/// The reference `it`, as a Rust mod passes it to the host.
fn lent(ty: &Type) -> String {
    match ty {
        Type::List(item) if matches!(**item, Type::Text) => {
            "&*Vec::from_iter(it.iter().map(String::as_str)).leak()".into()
        }
        Type::Text | Type::Bytes | Type::List(_) => "&it[..]".into(),
        Type::Option(inner) => format!("it.as_ref().map(|it| {})", lent(inner)),
        _ if ty.is_flat() => "*it".into(),
        _ => "it".into(),
    }
}

fn c_type(ty: &Type) -> String {
    fn part(ty: &Type) -> String {
        match ty {
            Type::Text => "str".into(),
            Type::List(item) => format!("List_{}", part(item)),
            Type::Option(inner) => format!("Option_{}", part(inner)),
            Type::Array(item, count) => format!("Array_{count}_{}", part(item)),
            Type::Map(both) => format!("Map_{}_{}", part(&both[0]), part(&both[1])),
            Type::Data { name, .. } if name == "any" => "core_Any".into(),
            Type::Data { name, .. } | Type::Handle(name) => format!("bounce_{name}"),
            _ => ty.idl(),
        }
    }
    match ty {
        Type::Primitive("bool") => "bool".into(),
        Type::Primitive("f32") => "float".into(),
        Type::Primitive("f64") => "double".into(),
        Type::Primitive(name) => {
            format!("{}int{}_t", if name.starts_with('u') { "u" } else { "" }, &name[1..])
        }
        Type::Data { .. } | Type::Handle(_) => part(ty),
        _ => format!("tb_{}", part(ty)),
    }
}
