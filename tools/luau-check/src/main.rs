//! `luau-check DEFINITIONS FILE...` checks each file's types, in strict mode.

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (mut paths, mut checker) = (env::args().skip(1), luau_analyze::Checker::new()?);
    checker.add_definitions(&fs::read_to_string(paths.next().ok_or("name the definitions")?)?)?;
    let mut count = 0;
    for path in paths {
        let found = checker.check(&fs::read_to_string(&path)?)?.diagnostics;
        // It sees one file at a time.
        for it in found.iter().filter(|it| !it.message.starts_with("Unknown require")) {
            eprintln!("{path}:{}: {}", it.line + 1, it.message);
            count += 1;
        }
    }
    if count == 0 { Ok(()) } else { Err(format!("{count} problems").into()) }
}
