//! What the stage keeps of each widget, and the checks on what a mod sets.

use std::rc::Rc;
use std::sync::Arc;

use towbar::{Call, Result};

use super::element::ACCENT;
use crate::charge::Charge;
use crate::media::Loaded;
use crate::nodes::DEPTH;
use crate::numbers::{invalid, within};
use crate::quotas::STAGE_ITEMS;
use crate::{Align, Anchor, Picture, Stage, canvas};

pub const TEXT_BYTES: usize = 1024;
const OPTIONS: usize = 256;
const DIALOG_LAYER: i32 = 10;

/// How many presses of a key cross a slider that has no step.
const PRESSES: f32 = 20.0;

pub enum Sort {
    Label,
    Bar,
    Image(Rc<Loaded<Picture>>),
    Button,
    Panel,
    Row,
    Column,
    /// With the pages that keys have turned.
    Scroll(i32),
    Dialog,
    /// With its placeholder.
    TextInput(String),
    Checkbox,
    Slider(Steps),
    Choice(Options),
    Canvas(canvas::Shared),
}

/// The values that a slider can have.
#[derive(Clone, Copy)]
pub struct Steps {
    pub min: f32,
    pub max: f32,
    step: f32,
}

impl Steps {
    pub fn new(min: f32, max: f32, step: f32) -> Result<Self> {
        let min = within("a slider's `min`", min, -1e9, 1e9)?;
        if within("a slider's `max`", max, -1e9, 1e9)? <= min {
            return Err(invalid(format!("a slider's `max` must be above {min}, not {max}")));
        }
        Ok(Self { min, max, step: within("a slider's step", step, 0.0, max - min)? })
    }

    /// The nearest to `value`. `max` is one, even where the steps do not meet it.
    pub fn nearest(self, value: f32) -> Result<f32> {
        let value = within("this slider's value", value, self.min, self.max)?;
        if self.step == 0.0 {
            return Ok(value);
        }
        let [min, step] = [self.min, self.step].map(f64::from);
        let stepped = (min + ((f64::from(value) - min) / step).round() * step) as f32;
        Ok(if self.max - value < (stepped - value).abs() {
            self.max
        } else {
            stepped.min(self.max)
        })
    }

    pub fn after(self, value: f32, presses: i32) -> f32 {
        let step = if self.step > 0.0 { self.step } else { (self.max - self.min) / PRESSES };
        (value + step * presses as f32).clamp(self.min, self.max)
    }
}

pub struct Options {
    pub all: Arc<Vec<String>>,
    _charge: Charge,
}

impl Options {
    pub fn new(call: &Call<'_>, all: Vec<String>) -> Result<Self> {
        if !(1..=OPTIONS).contains(&all.len()) {
            return Err(invalid(format!("a choice has 1 to {OPTIONS} options, not {}", all.len())));
        }
        all.iter().try_for_each(|it| text(it).map(drop))?;
        let items = all.iter().map(|it| 4 + it.len() / 8).sum();
        Ok(Self { _charge: Charge::take(call, &STAGE_ITEMS, items)?, all: all.into() })
    }
}

pub struct WidgetState {
    pub sort: Sort,
    /// What its hooks are called with.
    pub name: String,
    pub parent: Option<u64>,
    pub anchor: Anchor,
    pub offset: [f32; 2],
    pub layer: i32,
    pub text: String,
    /// How often anything but typing has changed that.
    pub rewrites: u64,
    pub text_size: f32,
    pub tooltip: String,
    pub value: f32,
    pub is_checked: bool,
    pub selected: u32,
    pub colour: [f32; 4],
    pub accent: [f32; 4],
    pub size: [f32; 2],
    pub align: Align,
    pub text_align: Align,
    pub grow: f32,
    pub wrap: f32,
    pub is_visible: bool,
    pub is_enabled: bool,
    /// Higher for one that has had the focus more lately, and 0 if it never has.
    pub last_focused: u64,
}

pub fn text(given: &str) -> Result<String> {
    let refusal =
        || invalid(format!("a text here has at most {TEXT_BYTES} bytes, not {}", given.len()));
    (given.len() <= TEXT_BYTES).then(|| given.to_owned()).ok_or_else(refusal)
}

impl WidgetState {
    pub fn new(sort: Sort, name: &str, words: &str) -> Result<Self> {
        let size = match &sort {
            Sort::Bar => [180.0, 12.0],
            Sort::Slider(_) => [180.0, 22.0],
            Sort::TextInput(_) => [220.0, 0.0],
            Sort::Image(picture) => picture.data().size.map(|pixels| pixels as f32),
            _ => [0.0; 2],
        };
        let (colour, anchor, layer) = match sort {
            Sort::Panel => ([0.04, 0.05, 0.08, 0.6], Anchor::TopLeft, 0),
            Sort::Dialog => ([0.07, 0.08, 0.12, 0.96], Anchor::Centre, DIALOG_LAYER),
            _ => ([1.0; 4], Anchor::TopLeft, 0),
        };
        Ok(Self {
            value: if let Sort::Slider(steps) = sort { steps.min } else { 0.0 },
            sort,
            name: text(name)?,
            parent: None,
            anchor,
            offset: [0.0; 2],
            layer,
            text: text(words)?,
            rewrites: 0,
            text_size: 18.0,
            tooltip: String::new(),
            is_checked: false,
            selected: 0,
            colour,
            accent: ACCENT,
            size,
            align: Align::Automatic,
            text_align: Align::Automatic,
            grow: 0.0,
            wrap: 0.0,
            is_visible: true,
            is_enabled: true,
            last_focused: 0,
        })
    }

    pub fn is_dialog(&self) -> bool {
        matches!(self.sort, Sort::Dialog)
    }

    pub fn is_interactive(&self) -> bool {
        use Sort::*;
        matches!(self.sort, Button | TextInput(_) | Checkbox | Slider(_) | Choice(_))
    }

    pub fn rewrite(&mut self, text: String) {
        self.rewrites += u64::from(text != self.text);
        self.text = text;
    }

    pub fn checked_value(&self, value: f32) -> Result<f32> {
        match self.sort {
            Sort::Slider(steps) => steps.nearest(value),
            _ => within("a bar's value", value, 0.0, 1.0),
        }
    }

    pub fn checked_option(&self, place: u32) -> Result<u32> {
        let Sort::Choice(Options { all, .. }) = &self.sort else { return Err(no_options()) };
        let refusal = || {
            invalid(format!("this choice's options go from 0 to {}, not {place}", all.len() - 1))
        };
        ((place as usize) < all.len()).then_some(place).ok_or_else(refusal)
    }

    pub fn set_options(&mut self, options: Options) -> Result {
        let Sort::Choice(own) = &mut self.sort else { return Err(no_options()) };
        self.selected = self.selected.min(options.all.len() as u32 - 1);
        *own = options;
        Ok(())
    }

    pub fn set_picture(&mut self, picture: Rc<Loaded<Picture>>) -> Result {
        let Sort::Image(own) = &mut self.sort else {
            return Err(invalid("only a picture has a texture"));
        };
        *own = picture;
        Ok(())
    }
}

fn no_options() -> towbar::Error {
    invalid("only a choice has options")
}

impl Stage {
    /// A widget and those around it, as far as they are there.
    pub(super) fn around(&self, widget: u64) -> impl Iterator<Item = (u64, &WidgetState)> {
        let found = |key| Some((key, self.widgets.get(key)?));
        std::iter::successors(found(widget), move |(_, it)| found(it.parent?)).take(DEPTH)
    }

    pub(crate) fn enclose(&mut self, widget: u64, parent: u64) -> Result {
        use Sort::*;
        if !matches!(self.widgets[parent].sort, Panel | Row | Column | Scroll(_) | Dialog) {
            return Err(invalid(
                "only a panel, a row, a column, a scrolling list or a dialog holds widgets",
            ));
        } else if self.widgets[widget].is_dialog() {
            return Err(invalid("a dialog stands on the screen by itself"));
        } else if self.around(parent).any(|(outer, _)| outer == widget) {
            return Err(invalid("a panel cannot be put inside itself"));
        } else if self.around(parent).count() == DEPTH {
            return Err(invalid(format!("widgets are nested at most {DEPTH} deep")));
        }
        self.widgets[widget].parent = Some(parent);
        Ok(())
    }

    /// Orders the widgets that stand by themselves from the bottom up.
    pub(super) fn depth_of(&self, root: u64) -> impl Ord + use<> {
        let (widget, owner) = (&self.widgets[root], self.widgets.owner(root));
        (widget.layer, widget.is_dialog(), owner.and_then(|it| self.place_of(it)), root)
    }

    pub(crate) fn top_dialog(&self) -> Option<u64> {
        let shown = self.widgets.keys_where(|it| it.is_dialog() && it.is_visible);
        shown.max_by_key(|&key| self.depth_of(key))
    }

    /// Whether a widget is shown, and below no dialog.
    pub(super) fn is_in_front(&self, widget: u64) -> bool {
        let shown = self.around(widget).take_while(|(_, it)| it.is_visible);
        shown.last().filter(|(_, it)| it.parent.is_none()).is_some_and(|(root, _)| {
            self.top_dialog().is_none_or(|dialog| self.depth_of(root) >= self.depth_of(dialog))
        })
    }

    pub(super) fn is_enabled(&self, widget: u64) -> bool {
        self.around(widget).all(|(_, it)| it.is_enabled)
    }
}
