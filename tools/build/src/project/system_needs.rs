//! Finds all that a module wants of an operating system or a browser, and which of its calls want it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use towbar::lines::Lines;
use wasmparser::{KnownCustom, Name, Operator, Parser, Payload, TypeRef};

/// How the names of the import modules begin that no game has, and what each stands for.
const SYSTEMS: [(&str, &str); 2] = [("wasi", "WASI"), ("__wbindgen", "a browser")];

/// The modules of Rust's library that compile for wasm, and fail there.
const RUST_MODULES: [&str; 4] = ["std::fs::", "std::net::", "std::process::Command", "std::time::"];

#[derive(Default)]
pub struct Calls<'a> {
    imports: u32,
    /// Each import that no game has, with its system and its name.
    wanted: Vec<(u32, &'static str, &'a str)>,
    /// By callee: each function that calls it, and the place of the call in that.
    callers: HashMap<u32, Vec<(u32, u32)>>,
    names: HashMap<u32, &'a str>,
}

impl<'a> Calls<'a> {
    pub fn of(wasm: &'a [u8]) -> Result<Self> {
        let (mut all, mut defined) = (Self::default(), 0);
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    let imports = imports.into_imports().flatten();
                    for import in imports.filter(|it| matches!(it.ty, TypeRef::Func(_))) {
                        let system = SYSTEMS.iter().find(|it| import.module.starts_with(it.0));
                        all.wanted.extend(system.map(|it| (all.imports, it.1, import.name)));
                        all.imports += 1;
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    for (operator, place) in body.get_operators_reader()?.into_iter().zip(0..) {
                        if let Operator::Call { function_index } = operator? {
                            all.callers.entry(function_index).or_default().push((defined, place));
                        }
                    }
                    defined += 1;
                }
                Payload::CustomSection(section) => {
                    let KnownCustom::Name(parts) = section.as_known() else { continue };
                    for part in parts.flatten() {
                        let Name::Function(names) = part else { continue };
                        all.names.extend(names.into_iter().flatten().map(|it| (it.index, it.name)));
                    }
                }
                _ => {}
            }
        }
        Ok(all)
    }

    /// Each call of the mod's own that leads to a function, with the name of what it calls.
    fn leading_to(&self, function: u32, lines: &Lines) -> Vec<String> {
        let (mut open, mut seen, mut found) = (vec![function], BTreeSet::new(), Vec::new());
        while let Some(callee) = open.pop() {
            for &(caller, place) in self.callers.get(&callee).into_iter().flatten() {
                let name = self.names.get(&callee).copied().unwrap_or("a function");
                let name = addr2line::demangle_auto(name.into(), None);
                match lines.frame_at(caller, place) {
                    Some(frame) => found.push(format!("`{name}`, called in {frame},")),
                    None => open.extend(seen.insert(caller).then_some(self.imports + caller)),
                }
            }
        }
        found
    }
}

/// Each call that would fail once it is made, with its place.
pub fn doomed(calls: &Calls<'_>, lines: &Lines) -> BTreeSet<String> {
    let is_of_system = |name: &str| {
        let name = addr2line::demangle_auto(name.into(), None);
        RUST_MODULES.iter().any(|it| name.trim_start_matches('<').starts_with(it))
    };
    let functions = calls.names.iter().filter(|(_, name)| is_of_system(name));
    functions.flat_map(|(&function, _)| calls.leading_to(function, lines)).collect()
}

/// A line for each call that keeps the module from loading.
pub fn unmet(calls: &Calls<'_>, lines: &Lines) -> Vec<String> {
    let (mut needs, mut unplaced) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for &(function, system, name) in &calls.wanted {
        let places = calls.leading_to(function, lines);
        unplaced.extend(places.is_empty().then_some((system, name)));
        places.into_iter().for_each(|place| needs.entry((place, system)).or_default().push(name));
    }
    // The C library reaches some only through pointers, and only on behalf of the calls that were found.
    if needs.is_empty() {
        for (system, name) in unplaced {
            needs.entry(("a library".into(), system)).or_default().push(name);
        }
    }
    let line = |((place, system), names): ((String, &str), Vec<&str>)| {
        format!("{place} needs {system} ({})", names.join(", "))
    };
    needs.into_iter().map(line).collect()
}
