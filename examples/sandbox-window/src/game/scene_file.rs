//! Saves the inspector's edits as a level in a mod's folder: a variant of the one that is being played.

use std::path::Path;

use serde_json::{Value, json};
use towbar::Side;
use towbar::catalog::text::fold;
use towbar::catalog::{JsonEditor, JsonFile, ModFiles, Problem, check_title, write_atomically};
use towbar_world::{HasWorld, World};

use super::{Edit, Running};

const MANIFEST: &str = "mod.json";

impl Running {
    /// A folder that is not there becomes a mod.
    pub fn save_scene(&mut self, folder: &Path, name: &str) -> Result<String, String> {
        let history = self.history();
        let undone = history
            .given_up
            .iter()
            .chain(&history.undone)
            .map(|(edit, earlier)| (Edit { value: earlier.clone(), ..edit.clone() }, false));
        let edits =
            Vec::from_iter(undone.chain(history.done.iter().map(|(edit, _)| (edit.clone(), true))));
        let (folder, name) = (folder.to_owned(), name.trim().trim_end_matches(".scene").to_owned());
        let saved = self
            .session()?
            .with_game(Side::Server, move |game| save(game.world(), &folder, &name, &edits));
        saved.map_err(|problem| problem.summary())
    }
}

/// Each edit is there with whether it still holds.
fn save(
    world: &mut World,
    folder: &Path,
    name: &str,
    edits: &[(Edit, bool)],
) -> Result<String, Problem> {
    check_title(name, 64).map_err(|why| Problem::new(format!("a level's name {why}")))?;
    let level = world.level().ok_or_else(|| Problem::new("no level is loaded"))?.to_owned();
    let (id, new_manifest) = destination(folder, &level)?;
    let path = format!("{id}_res/levels/{name}.scene");
    let file = match folder.join(&path) {
        there if there.exists() => JsonFile::open(&there)?,
        _ => JsonFile::parse(&path, json!({ "extends": level }).to_string().as_bytes())?,
    };
    let is_of_level = |it: &str| fold(it) == fold(&level);
    if !is_of_level(&path) && !file.value()["extends"].as_str().is_some_and(is_of_level) {
        return Err(Problem::new(format!("{path} is another level")).help("choose another name"));
    }
    let listed = world.list_scene(&path, file.clone())?;
    let (mut scene, mut left_out) = (file.value().clone(), Vec::new());
    for (edit, holds) in edits {
        let is_there = |all: &[Value]| all.iter().any(|it| it["id"] == edit.object);
        if *holds
            && !is_there(&listed)
            && !scene["entities"].as_array().is_some_and(|all| is_there(all))
        {
            let Some(entity) = entity(world, &edit.object) else {
                left_out.push(edit.object.as_str());
                continue;
            };
            scene["entities"] = scene["entities"]
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([entity])
                .collect();
        }
        record(&mut scene, edit, *holds);
    }
    let text = text_of(&file, scene, folder.join(&path).exists())?;
    world.list_scene(&path, JsonFile::parse(&path, text.as_bytes())?)?;
    write_atomically(&folder.join(&path), text)?;
    new_manifest.iter().try_for_each(|manifest| {
        write_atomically(&folder.join(MANIFEST), format!("{manifest:#}\n"))
    })?;
    left_out.dedup();
    let remark = if left_out.is_empty() {
        String::new()
    } else {
        format!(" Left out, as no file makes them: {}.", left_out.join(", "))
    };
    Ok(format!("Saved as {path}. It is among the levels while the mod {id} is enabled.{remark}"))
}

/// The id of a folder's mod, and a manifest if it needs one.
fn destination(folder: &Path, level: &str) -> Result<(String, Option<Value>), Problem> {
    let shown = folder.display();
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let id = ModFiles::open(folder)?.manifest().id.clone();
        let is_packed = folder.join(format!("{id}_res.bp4")).exists();
        let refusal = || {
            Problem::new(format!("{shown} is a built mod, which its next build replaces"))
                .help("give its project's folder")
        };
        return (!is_packed).then_some((id, None)).ok_or_else(refusal);
    }
    let id = folder
        .file_name()
        .map(|name| name.to_string_lossy().into_owned())
        .filter(|_| folder.is_absolute());
    let id = id.filter(|id| id.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it)));
    let id = id.ok_or_else(|| {
        Problem::new(format!(
            "{shown} cannot become a mod: give a whole path that ends in a mod's id"
        ))
    })?;
    let mut manifest =
        json!({ "id": id, "name": id, "version": "1.0", "game": "sandbox", "env_version": 1 });
    if let Some(owner) =
        level.split_once("_res/").map(|it| it.0).filter(|owner| *owner != "sandbox")
    {
        manifest["dependencies"] = json!({ owner: "*" });
    }
    Ok((id, Some(manifest)))
}

/// For an object that the game or a mod has added to the level.
fn entity(world: &mut World, id: &str) -> Option<Value> {
    let object = world.look_up(id).filter(|&it| world.parent(it).is_none())?;
    let transform =
        world.starting_transform(id).or_else(|| world.get(object, "transform", "").ok())?;
    Some(
        json!({ "name": world.name(object)?, "id": id, "blueprint": world.blueprint_of(object)?, "transform": transform }),
    )
}

/// An edit that was undone only corrects what an earlier saving wrote.
fn record(scene: &mut Value, edit: &Edit, holds: bool) {
    let within = if edit.component == "transform" { &[][..] } else { &["components"] };
    let keys = [&["overrides", &edit.object], within, &[&edit.component, &edit.field]].concat();
    if holds || keys.iter().try_fold(&*scene, |outer, key| outer.get(key)).is_some() {
        *keys.iter().fold(scene, |outer, key| &mut outer[key]) = edit.value.clone();
    }
}

/// A file that is there keeps its comments.
fn text_of(file: &JsonFile, scene: Value, exists: bool) -> Result<String, Problem> {
    if !exists {
        return Ok(format!("{scene:#}\n"));
    }
    let mut editor = JsonEditor::new(file)?;
    editor.set(scene);
    Ok(editor.text())
}
