//! The mods that a player has installed, and their profiles.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use etcetera::BaseStrategy;

use crate::edit::{Draft, History, Staging};
use crate::home::{Home, Scan, Snapshot, Stored};
use crate::reading::Reading;
use crate::sources::GamePlaces;
use crate::{
    Done, Edit, GameCheck, JsonFile, Listing, OfferedNames, Plan, Problem, Progress, Source,
};

/// A game's home folder. Any number of processes may have it open: each change is made under a
/// lock, to what is on the disk at that moment.
///
/// ```
/// use towbar_catalog::{Catalog, Edit};
///
/// # let (home, downloads) = (tempfile::tempdir()?, tempfile::tempdir()?);
/// # let download = downloads.path().to_owned();
/// std::fs::write(download.join("mod.json"), r#"{"id": "hats", "version": "1.0"}"#)?;
/// let mut catalog = Catalog::open(&home)?;
/// catalog.apply(Edit::Install(vec![download]))?;
/// assert_eq!(catalog.plan().entries()[0].id(), "hats");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Opening fails if the home cannot be made or read. An edit that fails has changed nothing, and its
/// [`Problem`] names the cause. A broken mod is no error: it is a row of the listing that says why.
pub struct Catalog {
    reading: Reading,
    game: Option<Box<dyn GameCheck>>,
    offered: Option<Arc<dyn OfferedNames>>,
    listing: OnceLock<Arc<Listing>>,
    history: History,
}

impl Catalog {
    /// What `TOWBAR_HOME` names, or else a folder for this game in the system's folder for data.
    pub fn default_home(game_id: &str) -> Result<PathBuf, Problem> {
        if let Some(home) = std::env::var_os("TOWBAR_HOME").filter(|home| !home.is_empty()) {
            return Ok(home.into());
        }
        let system = etcetera::base_strategy::choose_native_strategy();
        let system = system
            .map_err(|cause| Problem::new(format!("there is no folder for data: {cause}")))?;
        Ok(system.data_dir().join("towbar").join(game_id))
    }

    /// Opens a home, and makes it if it is not there. A broken mod or profile is no error here.
    pub fn open(home: impl AsRef<Path>) -> Result<Self, Problem> {
        let home = home.as_ref();
        let home = Home(std::path::absolute(home).map_err(Problem::cannot("open", home))?);
        let lock = match home.lock() {
            Err(problem) if !home.0.is_dir() => return Err(problem),
            lock => lock,
        };
        let mut scan = Scan::default();
        let (snapshot, _) = rayon::join(|| home.snapshot(), || scan.refresh(&home.mods(), &[]));
        let (usual_languages, games_places) =
            (sys_locale::get_locales().collect(), GamePlaces::default());
        let mut reading =
            Reading { snapshot, home, scan, unlockable: lock.err(), usual_languages, games_places };
        if let folders @ [_, ..] = &*reading.folders(&reading.snapshot.state.value) {
            reading.scan.refresh(&reading.home.mods(), folders);
        }
        Ok(Self {
            reading,
            game: None,
            offered: None,
            listing: OnceLock::new(),
            history: History::default(),
        })
    }

    /// Adds to each listing what only the game can tell, such as an import that it lacks.
    pub fn check_with(&mut self, game: impl GameCheck + 'static) {
        self.game = Some(Box::new(game));
        self.listing.take();
    }

    /// Lets each listing name the mods that are lacking. Give it the sources each time that they arrive.
    pub fn learn_names(&mut self, offered: impl OfferedNames + 'static) {
        let offered = self.offered.insert(Arc::new(offered));
        self.listing.get_mut().into_iter().for_each(|it| Arc::make_mut(it).learn_names(offered));
    }

    /// Takes in the `sources`, `folders` and `examples` of a `game.json`. Its paths start from `folder`.
    /// None of that is stored, so call it at each start.
    pub fn read_game_file(&mut self, file: &JsonFile, folder: &Path) -> Result<(), Problem> {
        let earlier =
            std::mem::replace(&mut self.reading.games_places, GamePlaces::read(file, folder)?);
        self.listing.take();
        if earlier.folders != self.reading.games_places.folders {
            self.refresh();
        }
        Ok(())
    }

    /// Sets the other folders of mods that the game knows, such as those that Steam names. They are not stored.
    pub fn set_game_folders(&mut self, folders: Vec<PathBuf>) {
        self.reading.games_places.folders = folders;
        self.listing.take();
        self.refresh();
    }

    /// Names the language that the game itself is in, such as `pt-BR`. It takes the place of the
    /// system's, which holds unless the player has [chosen](Edit::SetLanguage) one. It is not stored.
    pub fn set_game_language(&mut self, tag: &str) {
        if self.reading.usual_languages != [tag] {
            self.reading.usual_languages = vec![tag.to_owned()];
            self.listing.take();
        }
    }

    pub(crate) fn reading(&self) -> &Reading {
        &self.reading
    }

    /// The game's home.
    pub fn home(&self) -> &Path {
        &self.reading.home.0
    }

    /// The name of the active profile.
    pub fn profile(&self) -> &str {
        &self.reading.snapshot.active
    }

    /// Where mods can be got from: the game's sources, and then the player's.
    pub fn sources(&self) -> Vec<Source> {
        self.reading.sources()
    }

    /// The names of all profiles, in order.
    pub fn profiles(&self) -> &[String] {
        &self.reading.snapshot.profiles
    }

    /// The enabled mods of the active profile.
    pub fn plan(&self) -> Plan {
        self.reading.plan()
    }

    /// Every mod of the active profile, with its problems. This reads packs and native libraries.
    pub fn listing(&self) -> &Listing {
        self.shared_listing()
    }

    fn shared_listing(&self) -> &Arc<Listing> {
        self.listing.get_or_init(|| {
            let mut listing = Listing::new(&self.reading, self.game.as_deref());
            self.offered.iter().for_each(|offered| listing.learn_names(offered));
            listing.into()
        })
    }

    /// What the player should know that is about no one mod, such as a damaged profile.
    pub fn notices(&self) -> Vec<Problem> {
        self.reading.notices()
    }

    /// Why the active profile can be neither used nor changed, such as its being from a newer Towbar.
    pub fn refusal(&self) -> Option<&Problem> {
        let Snapshot { state, profile, .. } = &self.reading.snapshot;
        state.refusal.as_ref().or(profile.refusal.as_ref())
    }

    /// Reads what has changed on the disk. Returns whether anything may have.
    pub fn refresh(&mut self) -> bool {
        let lock = self.reading.home.lock();
        self.read_again(lock.as_ref().err().cloned())
    }

    fn read_again(&mut self, unlockable: Option<Problem>) -> bool {
        let reading = &mut self.reading;
        let folders = reading.folders(&Stored::load(&reading.home.state()).value);
        let Reading { home, scan, .. } = reading;
        let (snapshot, mods_changed) =
            rayon::join(|| home.snapshot(), || scan.refresh(&home.mods(), &folders));
        let changed =
            mods_changed || snapshot != reading.snapshot || unlockable != reading.unlockable;
        (reading.snapshot, reading.unlockable) = (snapshot, unlockable);
        if changed {
            self.listing.take();
        }
        changed
    }

    /// Makes a change, whole or not at all. It is on the disk when this returns.
    pub fn apply(&mut self, edit: Edit) -> Result<Done, Problem> {
        self.apply_with(edit, &Progress::default())
    }

    /// The same, for another thread to watch and to cancel.
    pub fn apply_with(&mut self, edit: Edit, progress: &Progress) -> Result<Done, Problem> {
        // Unpacking can take minutes, so it is done without the lock.
        let Reading { home, scan, .. } = &self.reading;
        let staging = edit
            .unpacks(&self.reading)
            .map(|it| Staging::unpack(home, &it, Some(scan), progress))
            .transpose()?;
        let lock = self.reading.home.lock()?;
        self.read_again(None);
        let before = self.shared_listing().clone();
        let mut draft = Draft::new(&self.reading, &before)?;
        if let Err(problem) = edit.carry_out(&mut draft, staging.as_ref(), &self.history) {
            // A step that no longer fits must not block the earlier ones.
            self.history.note(&edit, None, &before);
            return Err(problem);
        }
        let moves = draft.moves.all().to_vec();
        let outcome = draft.commit();
        self.reading.scan.distrust(moves.iter().flat_map(|it| [&*it.from, &*it.to]));
        self.read_again(None);
        drop(lock);
        let (done, record) = outcome?;
        let after = self.shared_listing().clone();
        self.history.note(&edit, record, &after);
        Ok(done.with_new_problems(&before, &after))
    }

    /// A few words for what [`Edit::Undo`] would take back.
    pub fn undoable(&self) -> Option<&str> {
        self.history.next(&Edit::Undo).ok().map(|step| step.label.as_str())
    }

    /// A few words for what [`Edit::Redo`] would do again.
    pub fn redoable(&self) -> Option<&str> {
        self.history.next(&Edit::Redo).ok().map(|step| step.label.as_str())
    }

    /// A profile as a file to share, with each mod's version and hash. Returns its text.
    pub fn export_profile(&self, name: &str) -> Result<String, Problem> {
        crate::edit::export(&self.reading, name)
    }

    /// Writes that text to a file outside the home, whole or not at all.
    pub fn export_profile_to(&self, name: &str, file: &Path) -> Result<(), Problem> {
        self.require_outside(file)?;
        crate::write_atomically(file, self.export_profile(name)?)
    }

    /// The same as one zip, with each mod that is on in that profile.
    pub fn export_profile_with_mods(&self, name: &str, file: &Path) -> Result<(), Problem> {
        self.require_outside(file)?;
        crate::edit::export_with_mods(&self.reading, name, file)
    }

    fn require_outside(&self, file: &Path) -> Result<(), Problem> {
        let real = |path: &Path| {
            std::path::absolute(path).ok()?.ancestors().find_map(|it| it.canonicalize().ok())
        };
        if real(file).zip(real(self.home())).is_some_and(|(file, home)| file.starts_with(home)) {
            let problem = Problem::new("an export could replace one of the game's own files there");
            return Err(problem.at(file.display()).help("put it outside the game's home folder"));
        }
        Ok(())
    }
}
