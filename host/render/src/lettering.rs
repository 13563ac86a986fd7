//! Lays out the HUD's text: in the fonts that packs bring, and from right to left where a script runs so.

use std::ops::Range;
use std::sync::Arc;

use egui::epaint::text::{ByteIndex, FontInsert, FontProvider};
use egui::mutex::Mutex;
use egui::text::{LayoutJob, LayoutSection};
use egui::{
    Color32, FontData, FontDefinitions, FontFamily, FontId, FontTweak, Galley, TextFormat, Ui,
};
use towbar_stage::Font;
use unicode_bidi::{BidiClass, BidiInfo, bidi_class};

/// The HUD has a family of its own, so that a mod's fonts change no other text.
const FAMILY: &str = "towbar-hud";

#[derive(Default)]
struct PackFonts(Mutex<Vec<Arc<Font>>>);

impl FontProvider for PackFonts {
    fn fonts_for_family(&self, family: &FontFamily) -> Vec<FontInsert> {
        if *family != FontFamily::Name(FAMILY.into()) {
            return Vec::new();
        }
        let mut fonts = FontDefinitions::default().fonts_for_family(&FontFamily::Proportional);
        fonts.extend(self.0.lock().iter().enumerate().map(|(index, font)| {
            let unhinted = FontTweak { hinting: Some(false), ..Default::default() };
            let data = FontData::from_blob(font.clone(), 0).tweak(unhinted);
            FontInsert::new(&format!("{FAMILY}-{index}"), data, Vec::new())
        }));
        fonts
    }
}

#[derive(Default)]
pub struct Lettering {
    fonts: Arc<PackFonts>,
}

impl Lettering {
    pub fn use_fonts(&mut self, context: &egui::Context, fonts: &[Arc<Font>]) {
        if !self.fonts.0.lock().iter().map(Arc::as_ptr).eq(fonts.iter().map(Arc::as_ptr)) {
            // egui cannot forget a provider, and asks anew only when it is given another.
            self.fonts.0.lock().clear();
            self.fonts = Arc::new(PackFonts(Mutex::new(fonts.to_vec())));
            context.add_font_provider(self.fonts.clone());
        }
    }

    pub fn font(&self, size: f32) -> FontId {
        let family = match self.fonts.0.lock().is_empty() {
            true => FontFamily::Proportional,
            false => FontFamily::Name(FAMILY.into()),
        };
        // Whole sizes only, since each takes its own room among the glyphs.
        FontId::new(size.round(), family)
    }

    pub fn lay_out(&self, ui: &Ui, text: &str, size: f32, width: f32) -> Arc<Galley> {
        let font = self.font(size);
        let wrapped = |text: &str, width| {
            ui.painter().layout(text.into(), font.clone(), Color32::PLACEHOLDER, width)
        };
        if !text.chars().any(|it| matches!(bidi_class(it), BidiClass::R | BidiClass::AL)) {
            return wrapped(text, width);
        }
        let rows = rows(text, |word| wrapped(word, f32::INFINITY).size().x / width);
        let (format, mut job) =
            (TextFormat::simple(font, Color32::PLACEHOLDER), LayoutJob::default());
        for piece in from_left_to_right(text, rows) {
            // A section is shaped by itself. `append` would join them.
            let start = ByteIndex(job.text.len());
            job.text += &piece;
            job.sections.push(LayoutSection::new(start..ByteIndex(job.text.len()), format.clone()));
        }
        ui.painter().layout_job(job)
    }
}

/// Breaks `text` between words, before they are reordered. `share` is how much of a row a word fills.
fn rows(text: &str, share: impl Fn(&str) -> f32) -> Vec<Range<usize>> {
    let (mut rows, mut row, mut filled) = (Vec::new(), 0..0, 0.0);
    for word in text.split_inclusive([' ', '\n']) {
        let needed = share(word.trim_end_matches('\n'));
        if !row.is_empty() && (filled + needed > 1.0 || text[row.clone()].ends_with('\n')) {
            rows.push(row.clone());
            (row.start, filled) = (row.end, 0.0);
        }
        (row.end, filled) = (row.end + word.len(), filled + needed);
    }
    rows.push(row);
    rows
}

/// The pieces of `text` as they stand on the screen, with a line break between its rows.
/// egui turns the letters of one word round, and leaves the order of the words to us.
fn from_left_to_right(text: &str, rows: Vec<Range<usize>>) -> Vec<String> {
    use BidiClass::{AL, AN, BN, NSM, R};
    let (directions, mut pieces) = (BidiInfo::new(text, None), Vec::new());
    for row in rows {
        let row = row.start..row.start + text[row].trim_end().len();
        pieces.extend((row.start > 0).then(|| "\n".to_owned()));
        for paragraph in &directions.paragraphs {
            let part = row.start.max(paragraph.range.start)..row.end.min(paragraph.range.end);
            if part.is_empty() {
                continue;
            }
            let (levels, runs) = directions.visual_runs(paragraph, part);
            for run in runs {
                let letters = Vec::from_iter(text[run.clone()].chars());
                if levels[run.start].is_rtl() {
                    let in_word = |it| matches!(bidi_class(it), R | AL | NSM | BN);
                    let words = letters.chunk_by(|&a, &b| in_word(a) && in_word(b));
                    let mirrored =
                        |&it: &char| unicode_bidi_mirroring::get_mirrored(it).unwrap_or(it);
                    pieces.extend(words.rev().map(|word| word.iter().map(mirrored).collect()));
                } else {
                    // The shaper would take digits of Arabic's own for a word.
                    let is_digit = |it: char| bidi_class(it) == AN || ('۰'..='۹').contains(&it);
                    let words = letters.chunk_by(|&a, &b| !is_digit(a) && !is_digit(b));
                    pieces.extend(words.map(String::from_iter));
                }
            }
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arabic_words_stand_from_right_to_left_in_each_row() {
        let text = "باب (12) بيت نور OK\nOK نور";
        let pieces = from_left_to_right(text, rows(text, |_| 0.3));
        assert_eq!(pieces.join("|"), "بيت| |(|12|)| |باب|\n|OK| |نور|\n|OK |نور");
    }
}
