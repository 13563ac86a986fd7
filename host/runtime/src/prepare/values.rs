//! Refuses code that would misread a constant, an enum or flags, since it was built with other values.

use towbar_abi::shared::api_name;
use towbar_catalog::{ModFiles, Problem};
use towbar_idl::Values;

use crate::api::Table;

/// The values that this code was built with, unless the game's have changed since.
pub fn recorded<G>(code: &[u8], table: &Table<G>) -> Result<Values, Problem> {
    let built_with = Values::recorded_in(code);
    match built_with.first_change(&table.values) {
        Some(change) => Err(Problem::new(format!("when it was built, {change}"))
            .help("use a build of it for this version of the game")),
        None => Ok(built_with),
    }
}

/// The values of a mod's own API. Its IDL file has them all, and its code those that it uses.
pub fn declared(files: &ModFiles, built_with: &Values) -> Result<Values, Problem> {
    let own = format!("{}.", api_name(&files.manifest().id));
    let text = files.idl().map(|file| file.read()).transpose()?.unwrap_or_default();
    let of_file = Values::declared_in(&encoding_rs::UTF_8.decode(&text).0);
    // The code has the last word, since it is what runs.
    let lines = Vec::from_iter(of_file.lines().chain(built_with.lines()));
    Ok(Values::from_lines(lines.iter().map(String::as_str).filter(|it| it.starts_with(&own))))
}
