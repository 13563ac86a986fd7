//! The widget: its layout, and carrying out what the player asks for.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{CentralPanel, Context, Frame, Margin, Panel, Ui};
use towbar::LogEntry;
use towbar::catalog::{Catalog, Listing, Plan, Problem, Row};

use crate::action::Action;
use crate::bars::{self, Tab};
use crate::browse::Browse;
use crate::detail::Detail;
use crate::dialogs::Dialog;
use crate::launch::{Launch, Launcher, Purpose};
use crate::list::List;
use crate::live::Page;
use crate::log::{Line, Log};
use crate::messages::Messages;
use crate::pickers::Pickers;
use crate::saves::SavesScreen;
use crate::server::Server;
use crate::theme::Palette;
use crate::thumbnails::Thumbnails;
use crate::toasts::Toasts;
use crate::words::say;
use crate::worker::{Job, Shown, Told, Worker};
use crate::{Live, empty, words};

/// How often the mods folder is looked at while the widget is shown.
const REFRESH: Duration = Duration::from_secs(1);
/// Below this width, parts that stood side by side stand one above the other.
pub(crate) const NARROW: f32 = 740.0;
pub(crate) const WHILE_WAITING: Duration = Duration::from_millis(15);

/// The mod manager. Keep one, and [`show`](Self::show) it each frame that it is open.
///
/// ```
/// use towbar::Host;
/// use towbar::catalog::Plan;
/// use towbar_manager::{Live, Manager, Request, egui};
///
/// /// One frame beside a running game. Returns the mods to change to, if the player has changed them.
/// fn frame<G: 'static>(manager: &mut Manager, ui: &mut egui::Ui, mods: &Host<G>) -> Option<Plan> {
///     match manager.show(ui, Some(&Live::of(mods)))? {
///         Request::Apply(plan) => Some(plan),
///         _ => None,
///     }
/// }
/// ```
///
/// # Errors
/// The game gets none. When a change cannot be made, the widget tells the player why.
pub struct Manager {
    pub(crate) game: String,
    pub(crate) shown: Option<Arc<Shown>>,
    pub(crate) worker: Worker,
    pub(crate) list: List,
    pub(crate) messages: Messages,
    pub(crate) launcher: Option<Launcher>,
    bisector: Option<Launcher>,
    pub(crate) tab: Tab,
    pub(crate) owns_window: bool,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub(crate) home: std::path::PathBuf,
    detail: Detail,
    pub(crate) browse: Browse,
    pub(crate) server: Option<Server>,
    pub(crate) dialog: Option<Dialog>,
    log: Log,
    running: Page,
    pickers: Pickers,
    pub(crate) thumbnails: Thumbnails,
    toasts: Toasts,
    refreshed: Instant,
    /// Whether the game is to start despite a crash, once every change has been made.
    due_launch: Option<bool>,
    has_unapplied_change: bool,
    pub(crate) saves: SavesScreen,
    /// Whether the running game answers the requests to save and load.
    pub(crate) is_saving: bool,
    pub(crate) asks_before_loading: bool,
    /// The save that the game is to be launched from.
    due_save: Option<String>,
    /// What was asked for since the widget was last shown.
    pub(crate) pending: Vec<Action>,
}

/// What the player wants of a game that is running. Do it between two ticks.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    /// They have changed the mods, here or on the disk: apply [`Prepared::next`](towbar::Prepared::next) of this.
    Apply(Plan),
    /// Apply [`Prepared::restarting`](towbar::Prepared::restarting) of the mod with this id.
    Restart(String),
    /// Write the game as the save with this name. Only [`saving`](Manager::saving) asks that.
    Save(String),
    /// Go on from a save. The player has agreed to any difference in its mods.
    #[non_exhaustive]
    Load {
        /// For [`Saves::load`](towbar::catalog::Saves::load).
        name: String,
        /// The mods to start it with. Save the running game first, with the mods that it has.
        plan: Plan,
    },
}

impl Manager {
    /// Manages the mods of the game with this name.
    pub fn new(game: impl Into<String>, catalog: Catalog) -> Self {
        Self {
            game: game.into(),
            home: catalog.home().to_owned(),
            shown: None,
            worker: Worker::start(catalog),
            list: List::default(),
            messages: Messages::default(),
            launcher: None,
            bisector: None,
            tab: Tab::Mods,
            owns_window: false,
            detail: Detail::default(),
            browse: Browse::default(),
            server: None,
            dialog: None,
            log: Log::default(),
            running: Page::default(),
            pickers: Pickers::default(),
            thumbnails: Thumbnails::default(),
            toasts: Toasts::default(),
            refreshed: Instant::now(),
            due_launch: None,
            has_unapplied_change: false,
            saves: SavesScreen::default(),
            is_saving: false,
            asks_before_loading: true,
            due_save: None,
            pending: Vec::new(),
        }
    }

    /// Whether a question waits for the player's answer. A game can pause for it.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// Adds a button that starts the game.
    pub fn launching(mut self, launch: Launch) -> Self {
        self.launcher = Some(Launcher::new(launch, Purpose::Play));
        self
    }

    /// Adds a button beside each fault. It starts a program that takes `--mod ID` and ends with a
    /// line that names the mods to blame, as `towbar bisect REPLAY` does.
    pub fn bisecting(mut self, launch: Launch) -> Self {
        self.bisector = Some(Launcher::new(launch, Purpose::Bisect));
        self
    }

    /// Adds lines to the log that it shows.
    pub fn log(&mut self, lines: impl IntoIterator<Item = LogEntry>) {
        self.log.extend(lines.into_iter().map(Line::from));
    }

    /// Whether something that the player asked for is not done yet.
    pub fn is_busy(&self) -> bool {
        self.worker.current().is_some()
            || self.detail.drafts.held.is_some()
            || self.due_launch.is_some()
            || self.browse.browser.is_getting()
    }

    /// Fills `ui`. With `live`, it shows how the mods of a running game are doing, and asks for
    /// each change to be applied to it.
    pub fn show(&mut self, ui: &mut Ui, live: Option<&Live>) -> Option<Request> {
        let mut actions = self.take_news(ui.ctx());
        self.shown.iter().for_each(|shown| self.browse.browser.follow(&shown.listing));
        ui.push_id("towbar manager", |ui| self.lay_out(ui, live, &mut actions));
        self.toasts.news = None;
        self.carry_out(ui.ctx(), actions, live)
    }

    /// Call it in place of [`show`](Self::show) while the manager is closed and the game runs. Each
    /// fault is then a toast, and changes on the disk are still applied.
    pub fn show_closed(&mut self, context: &Context, live: &Live) -> Option<Request> {
        let mut actions = self.take_news(context);
        if let Some(shown) = &self.shown {
            let can_bisect = self.can_bisect();
            self.toasts.show(context, live, &shown.listing, can_bisect, &mut actions);
            self.dialog.take_if(|dialog| !dialog.show(context, &shown.listing, &mut actions));
        }
        self.carry_out(context, actions, Some(live))
    }

    /// Whether the closed manager is showing something that the player needs the pointer for.
    pub fn has_toasts(&self) -> bool {
        self.toasts.are_shown || self.dialog.is_some()
    }

    fn carry_out(
        &mut self,
        context: &Context,
        mut actions: Vec<Action>,
        live: Option<&Live>,
    ) -> Option<Request> {
        actions.extend(self.detail.drafts.take_finished(context).map(Action::Edit));
        let request = actions.into_iter().filter_map(|action| self.act(context, action)).last();
        let is_waiting =
            self.worker.has_jobs() || self.is_busy() || self.browse.browser.activity().is_some();
        context.request_repaint_after(if is_waiting { WHILE_WAITING } else { REFRESH });
        request.or_else(|| {
            // The running game must not get the mods of a save that is about to replace it.
            let is_loading = matches!(self.dialog, Some(Dialog::OtherMods(_)));
            let is_due =
                !self.is_busy() && !is_loading && std::mem::take(&mut self.has_unapplied_change);
            let plan = self.shown.as_ref().filter(|_| is_due && live.is_some())?.listing.plan();
            Some(Request::Apply(plan.clone()))
        })
    }

    fn take_news(&mut self, context: &Context) -> Vec<Action> {
        let mut actions = std::mem::take(&mut self.pending);
        self.shown.iter().for_each(|shown| words::speak(shown.listing.translations()));
        while let Some(answer) = self.worker.next_answer() {
            match answer.of_saves.and_then(|news| self.saves.take(news)) {
                Some(it) if it.mismatches.is_empty() || !self.asks_before_loading => {
                    actions.push(Action::Load(it.name));
                }
                Some(comparison) => self.dialog = Some(Dialog::OtherMods(comparison)),
                None => {}
            }
            if let Some(spare) = answer.spare {
                self.dialog = Some(Dialog::Prune(spare));
            }
            if let Some(shown) = answer.shown {
                words::speak(shown.listing.translations());
                self.browse.find_updates(&shown.listing);
                self.list.follow(&shown.listing, &self.browse.updates);
                self.messages.follow(&shown.listing);
                self.detail.forget();
                let is_from_disk = answer.outcome.is_none() && !answer.has_only_new_names;
                self.has_unapplied_change |= self.shown.replace(shown).is_some() && is_from_disk;
            }
            if let Some(outcome) = answer.outcome {
                self.has_unapplied_change |= outcome.as_ref().is_ok_and(|told| told.has_changed);
                self.toasts.news =
                    outcome.as_ref().err().map(Problem::summary).or(self.toasts.news.take());
                self.messages.tell(outcome);
            }
        }
        self.take_arrivals();
        if self.worker.current().is_none() {
            self.list.promised.clear();
            self.detail.drafts.sent.clear();
        }
        if self.refreshed.elapsed() >= REFRESH && !self.worker.has_jobs() {
            self.refreshed = Instant::now();
            self.worker.send(Job::Refresh);
        }
        for (lines, ending) in
            self.launcher.iter_mut().chain(&mut self.bisector).map(Launcher::take_news)
        {
            self.log.extend(lines);
            ending
                .into_iter()
                .for_each(|ending| tell(&mut self.messages, &mut self.toasts, ending));
        }
        if !self.worker.has_jobs()
            && self.detail.drafts.is_empty()
            && let Some(despite_crash) = self.due_launch.take()
        {
            self.launch(context, despite_crash);
        }
        actions.extend(self.pickers.take_chosen(context));
        actions
    }

    fn lay_out(&mut self, ui: &mut Ui, live: Option<&Live>, actions: &mut Vec<Action>) {
        let palette = Palette::of(ui);
        let bar =
            |x: i8, y: i8| Frame::NONE.fill(palette.panel).inner_margin(Margin::symmetric(x, y));
        Panel::top("top")
            .frame(bar(16, 10))
            .show(ui, |ui| bars::top(self, ui, live.is_some(), actions));
        Panel::bottom("status").frame(bar(16, 6)).show(ui, |ui| bars::status(self, ui, actions));
        let page = CentralPanel::default().frame(Frame::NONE.fill(palette.page));
        let Some(shown) = self.shown.clone() else {
            page.show(ui, |ui| ui.centered_and_justified(Ui::spinner));
            return;
        };
        let listing = &shown.listing;
        let has_keys = self.dialog.is_none()
            && !egui::Popup::is_any_open(ui.ctx())
            && !ui.ctx().text_edit_focused();
        if has_keys {
            bars::history_keys(ui, &shown, actions);
        }
        let shows_list = self.tab == Tab::Mods && !listing.rows().is_empty();
        if shows_list || (self.tab == Tab::Browse && self.browse.has_results()) {
            let room = ui.available_size();
            let pane = match room.x < NARROW {
                true => Panel::bottom("detail below")
                    .resizable(true)
                    .default_size(room.y * 0.35)
                    .max_size(room.y / 2.0),
                false => {
                    Panel::right("detail").default_size(380.0).size_range(280.0..=room.x * 0.42)
                }
            };
            pane.frame(bar(0, 0)).show(ui, |ui| match shows_list {
                true => self.detail.show(ui, listing, &self.list, &mut self.thumbnails, actions),
                false => self.browse.show_chosen(ui, listing, &mut self.thumbnails, actions),
            });
        }
        self.messages.show(ui, listing, actions);
        let (can_bisect, offers) = (self.can_bisect(), self.offers(live.is_some()));
        page.show(ui, |ui| match (self.tab, live) {
            (Tab::Saves, _) => {
                let margin = Frame::NONE.inner_margin(16);
                margin.show(ui, |ui| self.saves.show(ui, listing, offers, actions));
            }
            (Tab::Running, Some(live)) => self.running.show(ui, live, listing, can_bisect, actions),
            (Tab::Running, None) => self.tab = Tab::Mods,
            (Tab::Browse, _) => self.browse.show(ui, listing, &mut self.thumbnails, actions),
            (Tab::Server, _) => {
                self.server.iter().for_each(|it| it.show(ui, &mut self.thumbnails, actions))
            }
            (Tab::Log, _) => self.log.show(ui, can_bisect, actions),
            (Tab::Mods, _) if shows_list => {
                self.list.show(ui, listing, live, &mut self.thumbnails, has_keys, actions)
            }
            (Tab::Mods, _) => empty::welcome(ui, listing, actions),
        });
        empty::drop_hint(ui);
        self.dialog.take_if(|dialog| !dialog.show(ui.ctx(), listing, actions));
    }

    fn act(&mut self, context: &Context, action: Action) -> Option<Request> {
        match action {
            Action::Ask(edit) => {
                match self.listing().and_then(|listing| Dialog::before(&edit, listing)) {
                    Some(dialog) => self.dialog = Some(dialog),
                    None => return self.act(context, Action::Edit(edit)),
                }
            }
            Action::Edit(edit) => {
                self.list.expect(&edit);
                self.worker.send(Job::Edit(edit));
            }
            Action::Export { profile, file, has_mods } => {
                self.worker.send(Job::Export { profile, file, has_mods })
            }
            Action::Get(wanted) => self.browse.browser.get(&self.shown.as_ref()?.listing, wanted),
            Action::Update(ids) => self.browse.browser.update(&self.shown.as_ref()?.listing, ids),
            Action::Download(proposal) => self.browse.browser.download(proposal),
            Action::FindSpareCopies => self.worker.send(Job::FindSpareCopies),
            Action::Prune(agreed) => self.worker.send(Job::Prune(agreed)),
            Action::Show(tab) => self.tab = tab,
            Action::Open(dialog) => self.dialog = Some(dialog),
            Action::Pick(picker) => self.pickers.open(context, picker),
            Action::Reveal(id) => {
                self.tab = Tab::Mods;
                self.list.reveal(&self.shown.as_ref()?.listing, &id);
            }
            Action::OpenFolder(path) => {
                if let Err(cause) = open::that_detached(&path) {
                    self.messages.tell(Err(Problem::new(format!(
                        "cannot show {}: {cause}",
                        path.display()
                    ))));
                }
            }
            Action::CopyReport => {
                context.copy_text(self.listing()?.report(&self.game, self.log.for_report()));
                self.messages.note = say("report-copied");
            }
            Action::Cancel => match self.worker.current() {
                Some((_, progress)) => progress.cancel(),
                None => self.browse.browser.cancel(),
            },
            Action::Launch { despite_crash } => {
                // A crash of a moment ago must be seen.
                self.worker.send(Job::Refresh);
                self.due_launch = Some(despite_crash);
                self.due_save.take_if(|_| !despite_crash);
            }
            Action::Bisect(id) => {
                let more = Vec::from_iter(id.iter().flat_map(|id| ["--mod", id]));
                let outcome =
                    self.bisector.as_mut()?.start(&self.shown.as_ref()?.listing, &more, context);
                tell(&mut self.messages, &mut self.toasts, outcome);
                self.tab = Tab::Log;
            }
            Action::Restart(id) => return Some(Request::Restart(id)),
            Action::Saves(job) => self.worker.send(Job::Saves(job)),
            Action::Save(name) => return Some(Request::Save(name)),
            Action::Load(name) if self.is_saving => {
                self.has_unapplied_change = false;
                return Some(Request::Load { name, plan: self.listing()?.plan().clone() });
            }
            Action::Load(name) => (self.due_launch, self.due_save) = (Some(false), Some(name)),
        }
        None
    }

    fn launch(&mut self, context: &Context, despite_crash: bool) {
        let (Some(shown), Some(launcher)) = (&self.shown, &mut self.launcher) else { return };
        let crashed =
            shown.listing.rows().iter().filter(|row| row.has_crashed() && row.will_load());
        let crashed: Vec<_> = crashed.map(Row::id).map(String::from).collect();
        if !crashed.is_empty() && !despite_crash {
            self.dialog = Some(Dialog::Crashed(crashed));
            return;
        }
        self.log = Log::default();
        let more = self.due_save.take().and_then(|name| launcher.arguments_to_load(&name));
        self.messages.tell(launcher.start(&shown.listing, &more.unwrap_or_default(), context));
    }

    fn can_bisect(&self) -> bool {
        self.bisector.as_ref().is_some_and(|it| !it.is_running())
    }

    fn listing(&self) -> Option<&Listing> {
        self.shown.as_ref().map(|shown| &shown.listing)
    }
}

/// Whether the manager is open or closed.
fn tell(messages: &mut Messages, toasts: &mut Toasts, outcome: Result<Told, Problem>) {
    toasts.news = Some(outcome.as_ref().map_or_else(Problem::summary, |told| told.notes.join(" ")));
    messages.tell(outcome);
}

/// A setting that was being typed as the window closed is kept too.
impl Drop for Manager {
    fn drop(&mut self) {
        while let Some(edit) = self.detail.drafts.take() {
            self.worker.send(Job::Edit(edit));
        }
    }
}
