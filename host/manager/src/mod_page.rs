//! What a mod says of itself: its README, its changelog, and what it adds to the game.

use egui::{CollapsingHeader, RichText, Ui};
use towbar::catalog::{About, language_name};
use towbar_index::{Block, BlockKind, blocks};

use crate::parts::{line, section};
use crate::words::{say, say_count};

const KINDS: [&str; 7] =
    ["levels", "vehicles", "blueprints", "commands", "settings", "languages", "changes"];
/// More of one kind are only counted.
const NAMED: usize = 8;

pub struct ModPage {
    about: About,
    readme: Vec<Block>,
    changelog: Vec<Block>,
}

impl ModPage {
    pub fn of(about: About) -> Self {
        Self { readme: blocks(&about.readme), changelog: blocks(&about.changelog), about }
    }

    pub fn show_additions(&self, ui: &mut Ui) {
        let present =
            KINDS.into_iter().filter_map(|kind| Some((kind, self.about.additions.get(kind)?)));
        if present.clone().next().is_none() {
            return;
        }
        section(ui, &say("what-it-adds"));
        ui.scope(|ui| {
            (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (18.0, 3.0);
            for (kind, names) in present {
                let name = |it: &String| {
                    line(&if kind == "languages" { language_name(it) } else { it.clone() }, 60)
                };
                let more =
                    (names.len() > NAMED).then(|| say_count("and-more", names.len() - NAMED));
                let all = Vec::from_iter(names.iter().take(NAMED).map(name).chain(more)).join(", ");
                ui.horizontal_wrapped(|ui| (ui.weak(say(&format!("adds-{kind}"))), ui.label(all)));
            }
        });
    }

    pub fn show_documents(&self, ui: &mut Ui, is_readme_open: bool) {
        for (key, blocks, is_open) in
            [("readme", &self.readme, is_readme_open), ("changelog", &self.changelog, false)]
        {
            if !blocks.is_empty() {
                ui.add_space(6.0);
                let header = CollapsingHeader::new(say(key)).id_salt(key).default_open(is_open);
                header.show_unindented(ui, |ui| blocks.iter().for_each(|it| show_block(ui, it)));
            }
        }
    }
}

fn show_block(ui: &mut Ui, Block { kind, text, .. }: &Block) {
    let text = Vec::from_iter(text.lines().take(100).map(|it| line(it, 2000))).join("\n");
    ui.label(match kind {
        BlockKind::Paragraph => RichText::new(text),
        BlockKind::Heading => RichText::new(text).size(16.5).strong(),
        BlockKind::Item => RichText::new(format!("•  {text}")),
        BlockKind::Code => RichText::new(text).monospace(),
    });
}
