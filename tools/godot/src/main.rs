//! Writes Godot's API as IDL into a folder, with a `game.json`, and says how much of it fits.
//! What it writes is Godot's text, so it stays out of the repository.

mod dump;
mod types;

use std::path::PathBuf;

use anyhow::{Context, Result};
use towbar_codegen::{Files, Idl};

use dump::{Class, Dump, Enum, Method};
use types::Types;

/// How many there are of something, and the names of those that do not fit.
#[derive(Default)]
struct Share(usize, Vec<String>);

impl Share {
    fn count(&mut self, class: &Class, method: &Method, line: Option<String>) -> String {
        self.0 += 1;
        self.1.extend(line.is_none().then(|| format!("{}.{}", class.name, method.name)));
        line.unwrap_or_default()
    }

    fn print(&self, what: &str) {
        let fit = self.0 - self.1.len();
        println!("{what}: {fit} of {} fit, {:.2}%", self.0, 100.0 * fit as f64 / self.0 as f64);
        self.1.iter().for_each(|name| println!("  not {name}"));
    }
}

fn enumeration(owner: &str, Enum { name, is_bitfield, values }: &Enum) -> String {
    let members =
        String::from_iter(values.iter().map(|it| format!("{} = {}, ", it.name, it.value)));
    let name = format!("{owner}{name}").replace('.', "_");
    if *is_bitfield {
        format!("flags {name}: u64 {{ {members}}}\n")
    } else {
        format!("enum {name} {{ {members}}}\n")
    }
}

fn function(method: &Method, types: &Types<'_>) -> Option<String> {
    let mut params =
        method.arguments.iter().map(|it| types.parameter(it, true)).collect::<Option<Vec<_>>>()?;
    params.extend(method.is_vararg.then(|| "rest: list<any> = []".into()));
    let result = match &method.return_value {
        Some(result) => format!(" -> {}", types.of(&result.ty, result.meta.as_deref())?),
        None => String::new(),
    };
    Some(format!(
        "    {}fn {}({}){result};\n",
        if method.is_static { "static " } else { "" },
        method.name,
        params.join(", ")
    ))
}

fn event(signal: &Method, types: &Types<'_>) -> Option<String> {
    let params =
        signal.arguments.iter().map(|it| types.parameter(it, false)).collect::<Option<Vec<_>>>()?;
    Some(format!("    event {}({});\n", signal.name, params.join(", ")))
}

fn main() -> Result<()> {
    let out = PathBuf::from(std::env::args_os().nth(1).context("name a folder to write into")?);
    let dump: Dump =
        serde_json::from_str(&gdextension_api::version_4_5::load_extension_api_json())?;
    let types = Types(dump.classes.iter().map(|class| &*class.name).collect());
    let mut text = format!("@whole_words api godot 1;\nuse core;\n{}", types::declarations());
    text.extend(dump.global_enums.iter().map(|it| enumeration("", it)));
    for class in dump.builtin_classes.iter().chain(&dump.classes) {
        text.extend(class.enums.iter().map(|it| enumeration(&format!("{}_", class.name), it)));
    }
    let [mut methods, mut signals] = <[Share; 2]>::default();
    for class in &dump.classes {
        // A resource's base is a resource, so the counted classes are a line of their own.
        let base = class.inherits.as_ref().filter(|_| class.name != "RefCounted");
        let (kind, base) = (
            if class.is_refcounted { "resource" } else { "class" },
            base.map(|it| format!(": {it}")),
        );
        text += &format!("{kind} {}{} {{\n", class.name, base.unwrap_or_default());
        let declared = class.methods.iter().filter(|it| !it.is_virtual);
        text.extend(declared.map(|it| methods.count(class, it, function(it, &types))));
        text.extend(class.signals.iter().map(|it| signals.count(class, it, event(it, &types))));
        text += "}\n";
    }
    let mut files = Files::default();
    files.add("godot.idl", text);
    files.add("game.json", r#"{ "id": "godot", "idl": "godot.idl" }"#);
    files.write_to(&out)?;
    Idl::load(out.join("godot.idl"))?;
    methods.print("Methods that are not virtual, with their defaults");
    signals.print("Signals");
    Ok(())
}
