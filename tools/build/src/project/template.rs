//! The files of a new project.

use heck::{ToSnakeCase, ToTitleCase};
use include_dir::{Dir, include_dir};
use serde_json::json;
use towbar_codegen::Files;

use super::{Language, rust};
use crate::game::GameInfo;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../sdk/templates");

const IGNORED: &str = "/.towbar/\n/build/\n";

/// Its files replace those that take the sandbox's sides and ticks for granted.
const ANY_GAME: &str = "any-game/";

/// With no language, it has only packs.
pub fn new_project(language: Option<&dyn Language>, id: &str, game: &GameInfo) -> Files {
    // Only the sandbox is known to have blueprints.
    let of_data = if game.is_built_in() { "data-sandbox" } else { "data" };
    let (name, ignored) = language.map_or((of_data, ""), |it| (it.name(), it.ignored()));
    let folder = &format!("{name}/");
    let mut files = Files::default();
    let mut templates = Files::embedded(&TEMPLATES);
    for (path, text) in Files::embedded(&TEMPLATES).iter().filter(|_| !game.is_built_in()) {
        path.strip_prefix(ANY_GAME).into_iter().for_each(|path| templates.add(path, text));
    }
    for (path, text) in templates.iter() {
        let Some(path) = path.strip_prefix(folder) else { continue };
        let text = text
            .replace("{{package}}", &package_name(id))
            .replace("{{bindings}}", &rust::bindings_package(game))
            .replace("{{id}}", id);
        // The suffix keeps Cargo from taking the template for a package.
        files.add(path.trim_end_matches(".in").replace("ID", id), text);
    }
    let manifest = json!({
        "id": id,
        "name": id.to_title_case(),
        "version": "0.1",
        "game": game.id,
        "env_version": game.idl.version(),
    });
    files.add("mod.json", format!("{manifest:#}\n"));
    files.add(".gitignore", format!("{IGNORED}{ignored}"));
    files
}

/// An id may be in any script, start with a digit, or be a name that build tools keep for themselves.
fn package_name(id: &str) -> String {
    let ascii: String =
        id.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    match ascii.to_snake_case() {
        name if name.starts_with(char::is_alphabetic) => format!("{name}_mod"),
        name => format!("my{name}_mod"),
    }
}
