//! Which widgets a player can get to. It uses no font, so it is the same on every machine and in
//! every language.

use std::fmt;

use towbar::catalog::Phrase;

use super::{Area, Content, Laid, Placed, lay_out};

/// Only so many of the largest covers count, so that the work does not grow with the square of the widgets.
const COVERS: usize = 256;

/// The width of a usual letter of the HUD's font, and the height of a line, in heights of its text.
const LETTER: f32 = 0.48;
const LINE: f32 = 1.15;

#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    Disabled,
    Dialog,
    Covered,
    OffScreen,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disabled => "it is disabled",
            Self::Dialog => "it lies below a dialog",
            Self::Covered => "a higher layer covers it",
            Self::OffScreen => "it is off the screen, and no scrolling brings it there",
        })
    }
}

/// One step from what holds a widget down to it.
#[derive(Clone, Copy, PartialEq)]
pub struct Turn {
    pub place: usize,
    pub is_in_row: bool,
}

/// Where the focus can be: a button, an input, or a scrolling list that has neither.
pub struct Stop {
    pub key: u64,
    pub name: Option<String>,
    /// From the screen, which counts as a column.
    pub path: Vec<Turn>,
    layer: i32,
    is_below_dialog: bool,
    /// The part of the screen that some scrolling brings it into.
    seen_in: Area,
}

pub struct Survey {
    /// In the order of reading.
    pub stops: Vec<Stop>,
    /// With their layers.
    covers: Vec<(i32, Area)>,
}

impl Area {
    fn within(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    fn size(self) -> [f32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    fn holds(self, point: [f32; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }
}

fn estimate(text: &str, size: f32, wrap: f32) -> ([f32; 2], ()) {
    let (mut widest, mut lines) = (0.0_f32, 0.0);
    for line in Phrase::sketched(text).split('\n') {
        // Chinese, Japanese and Korean letters are square.
        let letters = line.chars().map(|it| if it < '\u{2e80}' { LETTER } else { 1.0 });
        let width = letters.sum::<f32>() * size;
        (widest, lines) = (widest.max(width.min(wrap)), lines + (width / wrap).ceil().max(1.0));
    }
    ([widest, lines * (size * LINE).round()], ())
}

impl Survey {
    pub fn of(hud: &[Placed], screen: [f32; 2]) -> Self {
        let roots = lay_out(hud, screen, &mut estimate);
        let dialog = roots.iter().rposition(|it| matches!(it.element.content, Content::Dialog(_)));
        let (mut survey, mut own) = (Self { stops: Vec::new(), covers: Vec::new() }, Vec::new());
        let screen = Area { min: [0.0; 2], max: screen };
        for (place, root) in roots.iter().enumerate() {
            let mut path = vec![Turn { place, is_in_row: false }];
            survey.add(root, &mut path, (screen, 0.0), Some(place) < dialog);
            root.add_covers(&mut own);
            survey.covers.extend(own.drain(..).map(|area| (root.layer, area.within(screen))));
        }
        let extent = |area: Area| area.size().map(|side| side.max(0.0)).iter().product::<f32>();
        survey.covers.sort_by(|a, b| extent(b.1).total_cmp(&extent(a.1)));
        survey.covers.truncate(COVERS);
        survey
    }

    /// `window` is where the lists around it can show anything, and `slack` how far they can move it up.
    fn add(
        &mut self,
        it: &Laid<'_, ()>,
        path: &mut Vec<Turn>,
        (window, slack): (Area, f32),
        is_below_dialog: bool,
    ) {
        let swept = Area { min: [it.area.min[0], it.area.min[1] - slack], ..it.area };
        let (seen_in, known) = (swept.within(window), self.stops.len());
        let view = match it.element.content {
            Content::Scroll(..) => (seen_in, slack + it.overflow),
            _ => (window, slack),
        };
        for (place, inner) in it.inner.iter().enumerate() {
            path.push(Turn { place, is_in_row: matches!(it.element.content, Content::Row(_)) });
            self.add(inner, path, view, is_below_dialog);
            path.pop();
        }
        let (name, key, layer) = (it.element.name().map(str::to_owned), it.element.key, it.layer);
        if name.is_some() || it.overflow > 0.0 && self.stops.len() == known {
            self.stops.push(Stop {
                key,
                name,
                path: path.clone(),
                layer,
                is_below_dialog,
                seen_in,
            });
        }
    }

    /// What keeps the pointer from all of a stop.
    pub fn obstacle(&self, stop: &Stop) -> Option<Obstacle> {
        let (Area { min, .. }, [width, height]) = (stop.seen_in, stop.seen_in.size());
        let shares = [0.5, 0.1, 0.9];
        let mut points =
            shares.iter().flat_map(|x| shares.map(|y| [min[0] + width * x, min[1] + height * y]));
        let is_covered = |point| {
            self.covers.iter().any(|(layer, area)| *layer > stop.layer && area.holds(point))
        };
        if stop.is_below_dialog {
            Some(Obstacle::Dialog)
        } else if width <= 0.0 || height <= 0.0 {
            Some(Obstacle::OffScreen)
        } else {
            points.all(is_covered).then_some(Obstacle::Covered)
        }
    }

    /// With the disabled ones, since their tooltips may say why.
    pub fn reachable(&self) -> Vec<&Stop> {
        self.stops.iter().filter(|it| self.obstacle(it).is_none()).collect()
    }
}
