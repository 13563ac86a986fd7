//! `towbar scene`.

mod batch;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use serde_json::{Value, json};
use towbar::Side;
use towbar::catalog::text::{Inert, fold};
use towbar::catalog::{JsonEditor, JsonFile, Problem, write_atomically};
use towbar_harness::Session;
use towbar_sandbox::Sandbox;
use towbar_world::HasWorld;

use crate::Global;
use crate::company::Company;
use crate::output::{Outcome, Output};
use towbar_build::{Building, Finder, Targets, Workbench};

#[derive(Subcommand)]
pub enum SceneCommand {
    /// List a scene's objects, with all that it places and every field
    Query(Query),
    /// Change a scene by a batch of operations: all of them, or none
    Patch(Patch),
}

#[derive(Args)]
pub struct Query {
    /// A scene or a blueprint: a file, or a resource path
    #[arg(value_name = "SCENE")]
    scene: PathBuf,
    /// Only the object with this id, and those of a scene that it places
    #[arg(long)]
    id: Option<String>,
    /// Only objects with this name
    #[arg(long)]
    name: Option<String>,
    /// Only members of this class
    #[arg(long)]
    class: Option<String>,
    /// Only objects with this component
    #[arg(long)]
    component: Option<String>,
    /// Show what this JSON pointer leads to in each, such as /components/body/mass
    #[arg(long, value_name = "POINTER")]
    field: Option<String>,
    #[command(flatten)]
    company: Company,
}

#[derive(Args)]
pub struct Patch {
    /// The file of a scene or a blueprint
    #[arg(value_name = "SCENE")]
    scene: PathBuf,
    /// A file with a list of operations, or - for standard input. Each is one of:
    ///   {"op": "set", "id": "door", "path": "/transform/position/1", "value": 2}
    ///   {"op": "unset", "id": "door", "path": "/components/body/mass"}
    ///   {"op": "add", "entity": {"name": "Crate", "blueprint": "Props/Crate"}}
    ///   {"op": "remove", "id": "door"}
    #[arg(value_name = "BATCH", verbatim_doc_comment)]
    batch: PathBuf,
    /// Print the scene as it would be, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    company: Company,
}

/// A game with the scene's mod in it.
struct Reader {
    session: Session<Sandbox>,
    resource_path: String,
}

impl SceneCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        crate::sandbox::require(global, "scene")?;
        match self {
            Self::Query(query) => query.run(global, output),
            Self::Patch(patch) => patch.run(global, output),
        }
    }
}

impl Reader {
    fn new(scene: &Path, company: &Company, global: &Global, output: &mut Output) -> Result<Self> {
        let whole = scene.canonicalize().unwrap_or_default();
        let folder = whole.ancestors().find(|folder| folder.join("mod.json").is_file());
        let within = folder.and_then(|folder| whole.strip_prefix(folder).ok()).unwrap_or(scene);
        let paths = Vec::from_iter(company.with.iter().cloned().chain(folder.map(Path::to_owned)));
        let finder = Finder::new(&paths, Some(global.home()?))?;
        let bench = Workbench::gather(&finder, global.game()?, Building::Release(Targets::Wasm))?;
        let mut session = crate::sandbox::started(&bench.plan(false))?;
        for (id, reason) in session.mods_that_are_out() {
            output.aside(Inert(format_args!("warning: {id} is out: {reason}")));
        }
        Ok(Self { session, resource_path: within.to_string_lossy().replace('\\', "/") })
    }

    fn list(&mut self, file: JsonFile) -> Result<Vec<Value>, Problem> {
        let path = self.resource_path.clone();
        self.session.with_game(Side::Server, move |game| game.world().list_scene(&path, file))
    }

    fn resource(&mut self) -> Result<JsonFile, Problem> {
        let path = self.resource_path.clone();
        self.session.inspect(Side::Server, move |mods| mods.resources().find(&path)?.read_json())
    }
}

fn failed(problem: &Problem, output: &mut Output) -> Result<Outcome> {
    output.error(problem);
    Outcome::new(false, json!({ "errors": [problem.summary()] }))
}

impl Query {
    fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let mut reader = Reader::new(&self.scene, &self.company, global, output)?;
        let file =
            if self.scene.exists() { JsonFile::open(&self.scene) } else { Ok(reader.resource()?) };
        let mut objects = match file.and_then(|file| reader.list(file)) {
            Ok(objects) => objects,
            Err(problem) => return failed(&problem, output),
        };
        objects.retain(|object| self.is_wanted(object));
        let pointer = self.field.as_ref().map(|it| format!("/{}", it.trim_start_matches('/')));
        for object in &mut objects {
            let found = pointer
                .as_ref()
                .map(|pointer| object.pointer(pointer).cloned().unwrap_or_default());
            let shown = found.as_ref().map_or_else(|| summary(object), Value::to_string);
            let id =
                object["id"].as_str().filter(|id| !id.is_empty()).unwrap_or("(the file's own)");
            output.line(Inert(format_args!("{id}: {shown}")));
            found
                .into_iter()
                .for_each(|value| *object = json!({ "id": object["id"], "value": value }));
        }
        if objects.is_empty() {
            output.line("No object matches.");
        }
        Outcome::new(true, json!({ "objects": objects }))
    }

    fn is_wanted(&self, object: &Value) -> bool {
        let id = object["id"].as_str().unwrap_or_default();
        let has_component =
            |name: &String| components(object).any(|known| fold(known) == fold(name));
        self.id.as_ref().is_none_or(|it| id == it || id.starts_with(&format!("{it}/")))
            && self.name.as_ref().is_none_or(|name| object["name"] == *name)
            && self.class.as_ref().is_none_or(|class| {
                object["classes"].as_array().is_some_and(|it| it.contains(&json!(class)))
            })
            && self.component.as_ref().is_none_or(has_component)
    }
}

fn components(object: &Value) -> impl Iterator<Item = &str> {
    object["components"].as_object().into_iter().flat_map(|all| all.keys().map(String::as_str))
}

fn summary(object: &Value) -> String {
    let mut parts = vec![format!("{} at {}", object["name"], object["transform"]["position"])];
    parts.extend(object["parent"].as_str().map(|parent| format!("under {parent}")));
    parts.extend(
        components(object)
            .next()
            .map(|_| format!("with {}", Vec::from_iter(components(object)).join(", "))),
    );
    parts.extend(object["classes"].get(0).map(|_| format!("in {}", object["classes"])));
    parts.join(" ")
}

impl Patch {
    fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        ensure!(
            self.scene.is_file(),
            "{} is not a file; a scene within a .bp4 cannot be patched",
            self.scene.display()
        );
        let batch = if self.batch == Path::new("-") {
            let mut bytes = Vec::new();
            io::stdin().take(64 << 20).read_to_end(&mut bytes)?;
            JsonFile::parse("standard input", &bytes)?
        } else {
            JsonFile::open(&self.batch)?
        };
        let mut reader = Reader::new(&self.scene, &self.company, global, output)?;
        let (before, after) = match self.patched(&batch, &mut reader) {
            Ok(texts) => texts,
            Err(problem) => return failed(&problem.within("nothing was changed"), output),
        };
        let is_changed = before != after;
        if self.dry_run {
            after.lines().for_each(|line| output.line(Inert(line.replace('\t', "    "))));
        } else if is_changed {
            write_atomically(&self.scene.canonicalize()?, &after)?;
            output.line(format_args!("Changed {}", Inert(self.scene.display())));
        } else {
            output.line("The scene was like that already.");
        }
        Outcome::new(
            true,
            json!({ "changed": is_changed && !self.dry_run, "text": self.dry_run.then_some(after) }),
        )
    }

    /// The text before and after.
    fn patched(&self, batch: &JsonFile, reader: &mut Reader) -> Result<(String, String), Problem> {
        let file = JsonFile::open(&self.scene)?;
        let mut editor = JsonEditor::new(&file)?;
        let before = editor.text();
        // A batch may be what mends the scene.
        batch::apply(batch, &mut editor, reader.list(file).unwrap_or_default())?;
        reader.list(JsonFile::parse(
            format!("{} as it would be", self.scene.display()),
            editor.text().as_bytes(),
        )?)?;
        Ok((before, editor.text()))
    }
}
