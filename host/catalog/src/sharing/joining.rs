//! A client's end: comparing its mods with a server's, fetching what it lacks, and the plan for that server.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value};
use towbar_abi::Side;

use super::download::{Download, place_in_store};
use super::lineup::{Lineup, Listed, Needed, Parcel};
use super::{Build, Difference, Remedy, server_profile};
use crate::home::Home;
use crate::text::fold;
use crate::{
    Catalog, Kept, Manifest, ModFiles, ModKind, Plan, PlanEntry, Problem, Setting, SettingKind,
};

/// A player on their way to a server. It changes none of their own mods and profiles.
///
/// ```
/// use towbar_catalog::{Joining, Plan, Supply};
///
/// # let home = tempfile::tempdir()?;
/// let on_server = Supply::new(Plan::default().entries(), None)?;
/// let mut joining = Joining::new(&home, "example.org", &Plan::default(), on_server.lineup())?;
/// // Show the player `differences()` first, and ask if it `needs_consent()`.
/// joining.accept();
/// while let Some(request) = joining.request()? {
///     joining.receive(&on_server.answer(&request)?)?;
/// }
/// assert!(joining.plan()?.entries().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// It fails if the server sends what is damaged or past a limit, or a download does not match its hash.
pub struct Joining {
    home: Home,
    folder: PathBuf,
    own: Plan,
    /// The server's, each with the files that serve once there are any.
    mods: Vec<(Listed, Option<Arc<ModFiles>>)>,
    differences: Vec<Difference>,
    /// The capabilities that the player has agreed to, by folded id.
    accepted: HashMap<String, Vec<String>>,
    download: Option<Download>,
    /// The size of the downloads that are over.
    fetched: u64,
    ticket: String,
}

impl Joining {
    /// Compares the player's `own` plan with a server's [lineup](crate::Supply::lineup).
    /// `server` is what the player knows it by, such as its address.
    pub fn new(
        home: impl AsRef<Path>,
        server: &str,
        own: &Plan,
        lineup: &[u8],
    ) -> Result<Self, Problem> {
        let home =
            Home(std::path::absolute(&home).map_err(Problem::cannot("open", home.as_ref()))?);
        let (folder, own) = (server_profile::folder(&home, server), own.clone());
        let (mods, differences, accepted, download, fetched, ticket) = Default::default();
        let mut joining =
            Self { home, folder, own, mods, differences, accepted, download, fetched, ticket };
        joining.follow(lineup).map(|()| joining)
    }

    /// Takes in the player's changed plan. It counts from the next [`follow`](Self::follow) on.
    pub fn set_own(&mut self, own: Plan) {
        self.own = own;
    }

    /// Takes in the server's next lineup, once its mods have changed.
    pub fn follow(&mut self, lineup: &[u8]) -> Result<(), Problem> {
        let (lineup, catalog) = (Lineup::read(lineup)?, Catalog::open(&self.home.0)?);
        let (mut mods, mut differences) = (Vec::new(), Vec::new());
        let build = |files: &ModFiles| Build {
            version: files.manifest().version.to_string(),
            content: files.content_sha256().unwrap_or_default(),
        };
        for listed in lineup.mods {
            let own = self.own.entries.iter().find(|it| fold(it.id()) == fold(&listed.id));
            let own = own.and_then(PlanEntry::found);
            let Some(needed) = &listed.needed else {
                let files = server_only(&listed, own)?;
                mods.push((listed, Some(files)));
                continue;
            };
            let files = self.find(&catalog, own, &listed.id, needed);
            let remedy = match (&files, &needed.parcel) {
                (Some(_), _) => Remedy::Stored,
                (None, Some(Parcel { bytes, .. })) => {
                    Remedy::Download { bytes: *bytes, capabilities: needed.capabilities.clone() }
                }
                (None, None) => Remedy::Install,
            };
            if own.zip(files.as_ref()).is_none_or(|(own, files)| !Arc::ptr_eq(own, files)) {
                let server = Some(Build {
                    version: listed.version.clone(),
                    content: needed.content.clone(),
                });
                differences.push(Difference {
                    id: listed.id.clone(),
                    name: if listed.name.is_empty() { &listed.id } else { &listed.name }.clone(),
                    server,
                    client: own.map(|it| build(it)),
                    remedy,
                });
            }
            mods.push((listed, files));
        }
        (self.mods, self.download, self.fetched) = (mods, None, 0);
        for (entry, files) in
            self.unlisted().filter(|it| it.1.manifest().sides.contains(&Side::Server))
        {
            if files.manifest().sides.contains(&Side::Client) {
                let (id, client) = (entry.id().to_owned(), Some(build(files)));
                differences.push(Difference {
                    id,
                    name: files.manifest().name.clone(),
                    server: None,
                    client,
                    remedy: Remedy::LeftOut,
                });
            }
        }
        self.differences = differences;
        Ok(())
    }

    /// One that is in use stays so, whatever has become of its files.
    fn find(
        &self,
        catalog: &Catalog,
        own: Option<&Arc<ModFiles>>,
        id: &str,
        needed: &Needed,
    ) -> Option<Arc<ModFiles>> {
        let in_use = self
            .mods
            .iter()
            .find(|(it, _)| it.needed.as_ref().is_some_and(|it| it.content == needed.content));
        let reading = catalog.reading();
        let slots = reading.snapshot.slots.iter().filter(|slot| slot.id == fold(id));
        let kept = slots.flat_map(Kept::all_in).map(|kept| kept.found);
        let found =
            reading.copies_of(id).iter().cloned().chain(kept).filter_map(|it| it.files.ok());
        let downloaded = std::iter::once_with(|| {
            ModFiles::open(&place_in_store(&self.home, id, &needed.content))
        });
        let is_it = |files: &Arc<ModFiles>| {
            fold(&files.manifest().id) == fold(id)
                && (files.kind() == ModKind::Native) == needed.parcel.is_none()
                && files.content_sha256().is_ok_and(|content| content == needed.content)
        };
        let in_use =
            in_use.filter(|(listed, _)| listed.id == id).and_then(|(_, files)| files.clone());
        in_use.or_else(|| {
            own.cloned().into_iter().chain(found).chain(downloaded.flatten()).find(is_it)
        })
    }

    /// The player's own mods that the server does not name.
    fn unlisted(&self) -> impl Iterator<Item = (&PlanEntry, &Arc<ModFiles>)> {
        let is_listed = |id: &str| self.mods.iter().any(|(listed, _)| fold(&listed.id) == fold(id));
        self.own
            .entries
            .iter()
            .filter(move |it| !is_listed(it.id()))
            .filter_map(|it| Some((it, it.found()?)))
    }

    fn lacking(&self) -> impl Iterator<Item = (&Listed, &Needed)> {
        let lacking = self.mods.iter().filter(|(_, files)| files.is_none());
        lacking.filter_map(|(listed, _)| Some((listed, listed.needed.as_ref()?)))
    }

    /// Each mod that both sides need and do not have alike, the server's first and in its order.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// Whether all that is lacking can be downloaded.
    pub fn is_possible(&self) -> bool {
        self.lacking().all(|(_, needed)| needed.parcel.is_some())
    }

    /// Whether something must be downloaded that the player has not agreed to.
    pub fn needs_consent(&self) -> bool {
        self.lacking().any(|(listed, needed)| {
            let accepted = self.accepted.get(&fold(&listed.id));
            !accepted.is_some_and(|known| needed.capabilities.iter().all(|it| known.contains(it)))
        })
    }

    /// Says that the player agrees to the downloads, and to those mods' later builds on this visit,
    /// as long as they add no capability.
    pub fn accept(&mut self) {
        let agreed =
            self.lacking().map(|(listed, needed)| (fold(&listed.id), needed.capabilities.clone()));
        self.accepted.extend(Vec::from_iter(agreed));
    }

    /// How many bytes have been downloaded, and how many there are in all.
    pub fn progress(&self) -> (u64, u64) {
        let left: u64 =
            self.lacking().filter_map(|(_, needed)| Some(needed.parcel.as_ref()?.bytes)).sum();
        (self.fetched + self.download.as_ref().map_or(0, |it| it.have), self.fetched + left)
    }

    fn require_consent(&self) -> Result<(), Problem> {
        let lacking = Vec::from_iter(self.lacking().map(|(listed, _)| &*listed.id)).join(", ");
        match self.is_possible() && !self.needs_consent() {
            true => Ok(()),
            false => Err(Problem::new(format!(
                "the server has mods that this computer lacks: {lacking}"
            ))),
        }
    }

    /// What the server must [answer](crate::Supply::answer) next, or none once nothing is lacking.
    /// A download that was broken off goes on from where it was.
    pub fn request(&mut self) -> Result<Option<Vec<u8>>, Problem> {
        self.require_consent()?;
        let Some(parcel) = self.lacking().find_map(|(_, needed)| needed.parcel.clone()) else {
            return Ok(None);
        };
        let download =
            self.download.take().map_or_else(|| Download::begin(&self.home, &parcel), Ok)?;
        Ok(Some(self.download.insert(download).request()))
    }

    /// Takes in the answer to the last request. A mod that is whole is checked, and put in the store.
    pub fn receive(&mut self, answer: &[u8]) -> Result<(), Problem> {
        let waiting =
            self.mods.iter_mut().find(|(_, files)| files.is_none()).zip(self.download.take());
        let Some(((listed @ Listed { needed: Some(_), .. }, files), mut download)) = waiting else {
            return Err(Problem::new("the server has sent what was not asked for"));
        };
        let refusal =
            |problem: Problem| problem.within(format!("the server's {} is refused", listed.id));
        match (download.receive(answer).map_err(refusal)?, &listed.needed) {
            (true, Some(needed)) => {
                self.fetched += download.have;
                *files = Some(download.keep(&self.home, listed, needed).map_err(refusal)?);
            }
            _ => self.download = Some(download),
        }
        Ok(())
    }

    /// The server's mods in its order and with its settings, but for those that are each player's own.
    /// Then come the player's mods that run on the client alone. It is written down as the profile for that server.
    pub fn plan(&mut self) -> Result<Plan, Problem> {
        let mut entries = Vec::new();
        for (Listed { id, needed, .. }, files) in &self.mods {
            let files = files
                .clone()
                .ok_or_else(|| Problem::new(format!("{id} has not been downloaded")))?;
            let is_servers = needed
                .as_ref()
                .is_some_and(|it| files.path() == place_in_store(&self.home, id, &it.content));
            let settings = self.settings_for(&files, needed.as_ref(), is_servers);
            let mut entry = PlanEntry::of(files, &settings);
            // It must not read what the player's own mod of that name has stored.
            entry.storage_home = is_servers.then(|| self.folder.clone());
            entries.push(entry);
        }
        let own =
            self.unlisted().filter(|(_, files)| !files.manifest().sides.contains(&Side::Server));
        entries.extend(
            own.map(|(entry, files)| PlanEntry::of(files.clone(), &entry.settings().chosen())),
        );
        let plan = self.own.clone().with_entries(entries);
        self.ticket = server_profile::write(&self.home, &self.folder, &plan)?;
        Ok(plan)
    }

    fn settings_for(
        &self,
        files: &ModFiles,
        needed: Option<&Needed>,
        is_servers: bool,
    ) -> Map<String, Value> {
        let Manifest { id, settings: declared, .. } = files.manifest();
        let is_per_player =
            |name: &str| declared.iter().any(|it| it.name == name && it.is_per_player);
        let mut settings = needed.map(|it| it.settings.clone()).unwrap_or_default();
        settings.retain(|name, _| !is_per_player(name));
        // Any server can send a mod of this id, so only the player's own copy gets what they have typed.
        let may_have =
            |it: &Setting| is_per_player(&it.name) && !(is_servers && it.kind == SettingKind::Text);
        let own = self.own.entries().iter().find(|entry| fold(entry.id()) == fold(id));
        settings.extend(own.into_iter().flat_map(|entry| entry.settings().chosen_among(may_have)));
        settings
    }

    /// A secret by which this server knows the player again. It is empty before [`plan`](Self::plan).
    pub fn ticket(&self) -> &str {
        &self.ticket
    }
}

/// Other mods may require it. The player's own copy has its packs too.
fn server_only(listed: &Listed, own: Option<&Arc<ModFiles>>) -> Result<Arc<ModFiles>, Problem> {
    let fits = |files: &&Arc<ModFiles>| {
        let manifest = files.manifest();
        listed.version.parse().as_ref() == Ok(&manifest.version)
            && !manifest.sides.contains(&Side::Client)
            && files.kind() != ModKind::Native
    };
    own.filter(fits).cloned().map_or_else(|| ModFiles::stand_in(&listed.id, &listed.version), Ok)
}
