//! Files that the player chooses in the system's own dialogs, or drops on the window.

use std::path::PathBuf;
use std::pin::Pin;
use std::thread::{self, JoinHandle};

use egui::Context;
use rfd::{AsyncFileDialog, FileHandle};
use towbar::catalog::Edit;

use crate::action::Action;
use crate::words::say;

pub enum Picker {
    Zips,
    Folder,
    Import,
    OtherFolder,
    Export { profile: String, has_mods: bool },
}

#[derive(Default)]
pub struct Pickers(Option<JoinHandle<Option<Action>>>);

type Choosing = Pin<Box<dyn Future<Output = Option<Action>> + Send>>;

impl Pickers {
    pub fn open(&mut self, context: &Context, picker: Picker) {
        if self.0.is_none() {
            let (choosing, context) = (picker.open(), context.clone());
            self.0 = Some(thread::spawn(move || {
                pollster::block_on(choosing).inspect(|_| context.request_repaint())
            }));
        }
    }

    pub fn take_chosen(&mut self, context: &Context) -> Vec<Action> {
        let picked =
            self.0.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()?);
        let dropped: Vec<PathBuf> = context
            .input(|input| input.raw.dropped_files.iter().map(|it| it.path().into()).collect());
        let is_export = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().display().to_string().to_lowercase();
            name.ends_with(".json") && name != "mod.json"
        };
        let (exports, mods): (Vec<_>, Vec<_>) = dropped.into_iter().partition(is_export);
        let install = (!mods.is_empty()).then_some(Edit::Install(mods));
        let edits = install
            .into_iter()
            .chain(exports.into_iter().map(|file| Edit::ImportProfile(file, None)));
        picked.into_iter().chain(edits.map(Action::Edit)).collect()
    }
}

impl Picker {
    /// macOS wants a dialog made on the window's thread, and lets another wait for it.
    fn open(self) -> Choosing {
        let dialog = AsyncFileDialog::new();
        let install = |files: Vec<FileHandle>| {
            Action::Edit(Edit::Install(files.into_iter().map(PathBuf::from).collect()))
        };
        match self {
            Self::Zips => then(
                dialog
                    .set_title(say("install-mods"))
                    .add_filter(say("tab-mods"), &towbar::catalog::ARCHIVE_EXTENSIONS)
                    .pick_files(),
                install,
            ),
            Self::Folder => then(dialog.set_title(say("install-mods")).pick_folders(), install),
            Self::Import => {
                then(dialog.add_filter(say("profiles"), &["json", "zip"]).pick_file(), |file| {
                    Action::Edit(Edit::ImportProfile(file.into(), None))
                })
            }
            Self::OtherFolder => {
                then(dialog.pick_folder(), |it| Action::Edit(Edit::AddFolder(it.into())))
            }
            Self::Export { profile, has_mods } => {
                let dialog = dialog
                    .set_file_name(format!("{profile}.{}", if has_mods { "zip" } else { "json" }));
                then(dialog.save_file(), move |file| Action::Export {
                    profile,
                    file: file.into(),
                    has_mods,
                })
            }
        }
    }
}

fn then<T>(
    chosen: impl Future<Output = Option<T>> + Send + 'static,
    action: impl FnOnce(T) -> Action + Send + 'static,
) -> Choosing {
    Box::pin(async { chosen.await.map(action) })
}
