//! `towbar index`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand, value_parser};
use serde_json::json;
use towbar::catalog::Problem;
use towbar::catalog::text::Inert;
use towbar_index::{Index, SigningKey};

use crate::Global;
use crate::output::{Outcome, Output};

#[derive(Subcommand)]
pub enum IndexCommand {
    /// Make an empty index, and its key if that is missing
    Init {
        #[command(flatten)]
        place: Place,
        /// The title of its pages
        #[arg(long, default_value = "Mods")]
        name: String,
    },
    /// Check zips, copy them in, and sign the index again
    Add {
        #[command(flatten)]
        place: Place,
        #[arg(required = true, value_name = "ZIP")]
        zips: Vec<PathBuf>,
    },
    /// Stop offering a version, and tell those who have it
    Withdraw {
        #[command(flatten)]
        place: Place,
        id: String,
        version: String,
        /// What those players are shown
        #[arg(long, default_value = "")]
        reason: String,
        /// Offer it again
        #[arg(long, conflicts_with = "reason")]
        undo: bool,
    },
    /// Sign the index again, before it expires
    Renew(Place),
}

#[derive(Args)]
pub struct Place {
    /// The folder that the web server serves
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The secret key, in minisign's format. TOWBAR_KEY_PASSWORD opens an encrypted one
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// How long the signature holds
    #[arg(long, default_value_t = 90, value_parser = value_parser!(u16).range(1..=3650))]
    days: u16,
}

impl IndexCommand {
    pub fn run(self, global: &Global, output: &mut Output) -> Result<Outcome> {
        let (Self::Init { place, .. }
        | Self::Add { place, .. }
        | Self::Withdraw { place, .. }
        | Self::Renew(place)) = &self;
        let (folder, password) = (&place.folder, std::env::var("TOWBAR_KEY_PASSWORD").ok());
        let key = match self {
            Self::Init { .. } => SigningKey::open_or_make(&place.key, folder, password)?,
            _ => SigningKey::open(&place.key, folder, password)?,
        };
        let (public, mut notes, mut warnings) = (key.public(), Vec::new(), Vec::new());
        let mut index = match &self {
            Self::Init { name, .. } => Index::create(folder, key, name)?,
            _ => Index::open(folder, key)?,
        };
        match &self {
            Self::Init { .. } => {
                let key = place.key.display();
                notes.push(format!(
                    "Keep {key} secret, and back it up. Players need {key}.pub, which has {public}."
                ));
            }
            Self::Add { zips, .. } => {
                let added = zips.iter().map(|zip| index.add(zip)).collect::<Result<Vec<_>, _>>();
                for (manifest, is_new) in added.map_err(|it| it.within("nothing was added"))? {
                    let title = format!("{} {}", manifest.id, manifest.version);
                    // One folder may serve several games.
                    if global.game.is_some() {
                        manifest.check_game(&global.game()?.id).map_err(|it| it.within(&title))?;
                    }
                    notes.push(if is_new {
                        format!("Added {title}.")
                    } else {
                        format!("{title} is there already.")
                    });
                    let unmet = index.unmet(&manifest).into_iter();
                    warnings.extend(unmet.map(|(id, range)| {
                        format!("{title} needs {id} {range}, which this index lacks")
                    }));
                }
            }
            Self::Withdraw { id, version, reason, undo, .. } => {
                index.withdraw(id, version, Some(&**reason).filter(|_| !undo))?;
                notes.push(format!(
                    "{id} {version} is {}.",
                    if *undo { "offered again" } else { "withdrawn" }
                ));
            }
            Self::Renew(_) => {}
        }
        let (serial, expires) = index.publish(place.days)?;
        notes.push(format!(
            "Signed {} with the serial number {serial}. Renew it before {expires:.10}.",
            folder.display()
        ));
        notes.iter().for_each(|note| output.line(Inert(note)));
        warnings.iter().for_each(|it| output.warning(&Problem::new(it)));
        Outcome::new(
            true,
            json!({ "serial": serial, "expires": expires, "key": public, "notes": notes, "warnings": warnings }),
        )
    }
}
