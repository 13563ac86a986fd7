//! Has `bindgen` and the C compiler each read a mod's generated header, for `tests/bindings.rs`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::bounce::Bounce;

pub fn measure(bounce: &Bounce, folder: &Path) -> Result<()> {
    let include = folder.join("guest/c/include");
    let header = include.join("towbar.h").display().to_string();
    let bindings = bindgen::Builder::default().header(header).allowlist_type("bounce_R[0-9]+");
    bindings
        .formatter(bindgen::Formatter::None)
        .generate()?
        .write_to_file(folder.join("bindgen.rs"))?;

    // Each record's size and alignment, and then its fields' offsets.
    let numbers = |name: &str, [size, align, offset]: [&str; 3]| -> String {
        let record = |(at, fields): (usize, &Vec<_>)| {
            let own = |pattern: &str| pattern.replace('@', &format!("{name}{at}")) + ", ";
            let offsets: String =
                (0..fields.len()).map(|field| own(&format!("{offset}(@, m{field})"))).collect();
            own(size) + &own(align) + &offsets
        };
        bounce.plain_records().iter().enumerate().map(record).collect()
    };
    let in_rust = ["size_of::<@>()", "align_of::<@>()", "std::mem::offset_of!"];
    let (rust, read) = (numbers("bounce::R", in_rust), numbers("bindgen::bounce_R", in_rust));
    fs::write(
        folder.join("layouts.rs"),
        format!("const RUST: &[usize] = &[{rust}];\nconst BINDGEN: &[usize] = &[{read}];\n"),
    )?;
    let c = numbers("bounce_R", ["sizeof(@)", "_Alignof(@)", "offsetof"]);
    fs::write(
        folder.join("layouts.c"),
        format!("#include <towbar.h>\nconst size_t lab_layouts[] = {{{c}}};\n"),
    )?;
    let mut compiler = cc::Build::new();
    compiler
        .include(include)
        .file(folder.join("layouts.c"))
        .warnings_into_errors(true)
        .try_compile("layouts")?;
    Ok(())
}
