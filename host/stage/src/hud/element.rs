//! The HUD of one frame, as plain data.

use std::borrow::Cow;
use std::sync::Arc;

use towbar::catalog::Translations;

use crate::{Align, Anchor, Drawing, Mark, Picture};

pub const ACCENT: [f32; 4] = [36.0 / 255.0, 104.0 / 255.0, 212.0 / 255.0, 1.0];

/// A widget that is on the screen by itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placed {
    /// Those of a layer with one anchor are stacked from its edge inwards, in the order of the list.
    pub anchor: Anchor,
    /// From where that puts it, in points.
    pub offset: [f32; 2],
    /// A higher one covers a lower one.
    pub layer: i32,
    /// The widget.
    pub element: Element,
}

impl Placed {
    /// With no offset, on layer 0.
    pub fn new(anchor: Anchor, element: Element) -> Self {
        Self { anchor, offset: [0.0; 2], layer: 0, element }
    }
}

/// A widget that is shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Element {
    /// What it is.
    pub content: Content,
    /// In sRGB, with its opacity.
    pub colour: [f32; 4],
    /// That of a bar, a picture or a canvas, and the least of any other, in points.
    pub size: [f32; 2],
    /// Tells a mod's widget from all others, in every frame. The game's own have 0.
    pub key: u64,
    /// The colour of a button, and of an input's marks.
    pub accent: [f32; 4],
    /// Whether it and all around it are enabled.
    pub is_enabled: bool,
    /// Empty for none.
    pub tooltip: String,
    /// Across what holds it.
    pub align: Align,
    /// Of its text.
    pub text_align: Align,
    /// Its share of the spare room along what holds it.
    pub grow: f32,
    /// Where its text wraps, or 0 to leave that to the screen's width.
    pub wrap: f32,
    /// At most one widget has any.
    pub focus: Option<Focus>,
}

/// How a widget has the focus. In each case, it is scrolled into view as it gains that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Focus {
    /// The keys drive the game, so it has no mark.
    Resting,
    /// Enter would use it, so it has a mark.
    Marked,
    /// The player has moved to it with keys or a gamepad, so its tooltip is shown too.
    Steered,
    /// The player is typing in it.
    Typing,
}

/// What a widget is. Its text is a mod's, and never markup.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Content {
    /// Words, and their height in points.
    Label(String, f32),
    /// A bar, and how full it is, from 0 to 1.
    Bar(f32),
    /// A picture.
    Image(Arc<Picture>),
    /// A button's words, their height, and the name to give [`Stage::click`](crate::Stage::click).
    Button(String, f32, String),
    /// Widgets from the top down, on a background.
    Panel(Vec<Element>),
    /// Widgets from left to right.
    Row(Vec<Element>),
    /// Widgets from the top down.
    Column(Vec<Element>),
    /// A column that scrolls, and how many pages keys have turned it down so far, less those up.
    Scroll(Vec<Element>, i32),
    /// A panel that keeps the pointer from all that lies below it.
    Dialog(Vec<Element>),
    /// Something that the player sets.
    Input(Input),
    /// A drawing, which is cut off at the widget's edges.
    Canvas(Drawing),
}

/// A widget that has a value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    /// What to give [`Stage::click`](crate::Stage::click) and [`Stage::fill_in`](crate::Stage::fill_in).
    pub name: String,
    /// The height of its words, in points.
    pub text_size: f32,
    /// Which it is.
    pub kind: InputKind,
}

/// A kind of input, with its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum InputKind {
    /// A line to type in.
    Text {
        /// The player's own words.
        typed: String,
        /// Shown while there are none.
        placeholder: String,
        /// Rises when anything but `fill_in` changes `typed`, so that an editor knows to take it over.
        rewrites: u64,
    },
    /// Its words, and whether it is ticked.
    Checkbox(String, bool),
    /// Its value, its least and its most.
    Slider(f32, [f32; 2]),
    /// Its options, of which there is at least one, and the place of the one that is chosen.
    Choice(Arc<Vec<String>>, usize),
}

impl Element {
    /// In white, and as small as it can be.
    pub fn new(content: Content) -> Self {
        Self {
            content,
            colour: [1.0; 4],
            size: [0.0; 2],
            key: 0,
            accent: ACCENT,
            is_enabled: true,
            tooltip: String::new(),
            align: Align::Automatic,
            text_align: Align::Automatic,
            grow: 0.0,
            wrap: 0.0,
            focus: None,
        }
    }

    /// That of a button or an input.
    pub fn name(&self) -> Option<&str> {
        match &self.content {
            Content::Button(.., name) | Content::Input(Input { name, .. }) => Some(name),
            _ => None,
        }
    }

    /// The words that it shows, and their height.
    pub(crate) fn words(&self) -> Option<(&str, f32)> {
        let input = match &self.content {
            Content::Label(text, size) | Content::Button(text, size, _) => {
                return Some((text, *size));
            }
            Content::Input(input) => input,
            _ => return None,
        };
        let words = match &input.kind {
            InputKind::Text { typed, placeholder, .. } if typed.is_empty() => placeholder,
            InputKind::Text { typed: text, .. } | InputKind::Checkbox(text, _) => text,
            InputKind::Choice(options, selected) => options.get(*selected)?,
            InputKind::Slider(..) => return None,
        };
        Some((words, input.text_size))
    }

    pub(crate) fn inner(&self) -> &[Self] {
        use Content::*;
        match &self.content {
            Panel(inner) | Row(inner) | Column(inner) | Scroll(inner, _) | Dialog(inner) => inner,
            _ => &[],
        }
    }

    /// This and all that is in it.
    pub(crate) fn family(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.inner().iter().flat_map(Self::family)).collect()
    }

    fn visit_texts(&mut self, visit: &mut dyn FnMut(&mut String)) {
        use Content::*;
        visit(&mut self.tooltip);
        match &mut self.content {
            Label(text, _) | Button(text, ..) => visit(text),
            Panel(inner) | Row(inner) | Column(inner) | Scroll(inner, _) | Dialog(inner) => {
                inner.iter_mut().for_each(|it| it.visit_texts(visit));
            }
            Input(input) => match &mut input.kind {
                InputKind::Text { placeholder: text, .. } | InputKind::Checkbox(text, _) => {
                    visit(text);
                }
                InputKind::Choice(options, _) => Arc::make_mut(options).iter_mut().for_each(visit),
                InputKind::Slider(..) => {}
            },
            Canvas(drawing) if drawing.texts().next().is_some() => {
                for mark in Arc::make_mut(&mut drawing.marks) {
                    if let Mark::Text(words) = mark {
                        visit(&mut words.text);
                    }
                }
            }
            Canvas(_) | Bar(_) | Image(_) => {}
        }
    }
}

impl Placed {
    /// Puts each phrase into words, but not in what the player has typed.
    pub(crate) fn translate(&mut self, translations: &Translations, budget: &mut usize) {
        self.element.visit_texts(&mut |text| {
            if let Cow::Owned(words) = translations.translate_within(text, budget) {
                *text = words;
            }
        });
    }
}
