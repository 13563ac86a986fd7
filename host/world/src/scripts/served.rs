//! Scripts that their mod runs itself, such as those in Luau. Neighbours with one script share a call.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use towbar::catalog::SCRIPT_EXTENSIONS;
use towbar::catalog::text::fold;
use towbar::{Callback, Host, ModIndex};

use crate::{HasWorld, Object, World};

pub type Run = Callback<(String, f32, Vec<Object>, bool), ()>;
pub type Forget = Callback<(String,), ()>;

#[derive(Clone)]
pub struct Server {
    pub extension: String,
    pub run: Run,
    pub forget: Forget,
}

#[derive(Default)]
pub struct Served {
    servers: BTreeMap<ModIndex, Server>,
    /// The mod and the lasting id of each object that has lost its script. It waits while the mod is away.
    lost: BTreeSet<(ModIndex, String)>,
}

/// The objects whose turn has come, and is about to be taken.
pub struct Batch {
    pub owner: ModIndex,
    pub path: Arc<str>,
    pub are_new: bool,
    pub objects: Vec<Object>,
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| fold(own) == fold(extension))
}

impl Served {
    pub fn set_server(&mut self, owner: ModIndex, server: Option<Server>) {
        self.servers.remove(&owner);
        self.servers.extend(server.map(|server| (owner, server)));
    }

    /// The mod that runs a script, or none if it is wasm.
    pub fn server_of(
        &self,
        owner: Option<ModIndex>,
        path: &str,
    ) -> Result<Option<ModIndex>, String> {
        let serves = |it: &ModIndex| {
            self.servers.get(it).is_some_and(|server| has_extension(path, &server.extension))
        };
        match (owner.filter(serves), SCRIPT_EXTENSIONS.iter().find(|it| has_extension(path, it))) {
            (None, Some(extension)) => Err(match towbar::interpreter_build(extension) {
                Ok(_) => {
                    format!("a `.{extension}` script must be in a mod that has no compiled code")
                }
                Err(problem) => problem.summary(),
            }),
            (server, _) => Ok(server),
        }
    }

    pub fn note_loss(&mut self, path: &str, id: &str) {
        let serving = self.servers.iter().filter(|it| has_extension(path, &it.1.extension));
        self.lost.extend(serving.map(|(&owner, _)| (owner, id.to_owned())));
    }
}

impl World {
    pub(super) fn run_batch<G: HasWorld>(game: &mut G, mods: &mut Host<G>, batch: Batch, dt: f32) {
        // An object may come back with the id of one that is gone.
        Self::tell_of_lost_scripts(game, mods);
        let Batch { owner, path, are_new, mut objects } = batch;
        let world = game.world();
        objects.retain(|&object| world.objects.is_awake(object));
        if let Some(run) = world.scripts.served.servers.get(&owner).map(|it| it.run.clone()) {
            mods.name_next_callback(|| format!("script {path}"));
            mods.invoke_in_tick(game, &run, (path.to_string(), dt, objects, are_new));
        }
    }

    pub(crate) fn tell_of_lost_scripts<G: HasWorld>(game: &mut G, mods: &mut Host<G>) {
        let Served { servers, lost } = &mut game.world().scripts.served;
        let due = lost.extract_if(.., |(owner, _)| mods.is_running(*owner));
        let due = due.filter_map(|(owner, id)| Some((servers.get(&owner)?.forget.clone(), id)));
        for (forget, id) in Vec::from_iter(due) {
            mods.invoke_in_tick(game, &forget, (id,));
        }
    }
}
