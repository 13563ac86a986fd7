//! The widgets that mods put on the screen.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use towbar::{Host, ModIndex, Result};

use crate::media::Loaded;
use crate::nodes::DEPTH;
use crate::numbers::invalid;
use crate::{Anchor, Picture, Stage};

const TEXT_BYTES: usize = 1024;

/// A widget that is on the screen by itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Placed {
    /// Those with one anchor are stacked from its edge inwards, in the order of the list.
    pub anchor: Anchor,
    /// From where that puts it, in points.
    pub offset: [f32; 2],
    /// The widget.
    pub element: Element,
}

impl Placed {
    /// With no offset.
    pub fn new(anchor: Anchor, element: Element) -> Self {
        Self { anchor, offset: [0.0; 2], element }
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
    /// That of a bar or a picture, and the least of any other, in points.
    pub size: [f32; 2],
}

impl Element {
    /// In white, and as small as it can be.
    pub fn new(content: Content) -> Self {
        Self { content, colour: [1.0; 4], size: [0.0; 2] }
    }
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
    /// A button's words, their height, and the name to give [`Stage::click`].
    Button(String, f32, String),
    /// Widgets from the top down, on a background.
    Panel(Vec<Element>),
    /// Widgets from left to right.
    Row(Vec<Element>),
}

impl Element {
    /// This and all that is in it.
    pub(crate) fn family(&self) -> Vec<&Self> {
        let inner = match &self.content {
            Content::Panel(inner) | Content::Row(inner) => &inner[..],
            _ => &[],
        };
        std::iter::once(self).chain(inner.iter().flat_map(Self::family)).collect()
    }
}

pub enum Sort {
    Label,
    Bar,
    Image(Rc<Loaded<Picture>>),
    /// With its name.
    Button(String),
    Panel,
    Row,
}

pub struct WidgetState {
    sort: Sort,
    pub parent: Option<u64>,
    pub anchor: Anchor,
    pub offset: [f32; 2],
    pub text: String,
    pub text_size: f32,
    pub value: f32,
    pub colour: [f32; 4],
    pub size: [f32; 2],
    pub is_visible: bool,
}

pub fn text(given: &str) -> Result<String> {
    let refusal =
        || invalid(format!("a text here has at most {TEXT_BYTES} bytes, not {}", given.len()));
    (given.len() <= TEXT_BYTES).then(|| given.to_owned()).ok_or_else(refusal)
}

impl WidgetState {
    pub fn new(sort: Sort, text: String) -> Self {
        let size = match &sort {
            Sort::Bar => [180.0, 12.0],
            Sort::Image(picture) => picture.data().size.map(|pixels| pixels as f32),
            _ => [0.0; 2],
        };
        let colour = if matches!(sort, Sort::Panel) { [0.04, 0.05, 0.08, 0.6] } else { [1.0; 4] };
        let (parent, anchor, offset) = (None, Anchor::TopLeft, [0.0; 2]);
        Self {
            sort,
            parent,
            anchor,
            offset,
            text,
            text_size: 18.0,
            value: 0.0,
            colour,
            size,
            is_visible: true,
        }
    }
}

type Children<'a> = FxHashMap<Option<u64>, Vec<(u64, ModIndex, &'a WidgetState)>>;

fn element(
    key: u64,
    widget: &WidgetState,
    id: &str,
    children: &Children<'_>,
    depth: usize,
) -> Element {
    let inner = || {
        let own = children.get(&Some(key)).filter(|_| depth < DEPTH).into_iter().flatten();
        own.map(|&(key, _, widget)| element(key, widget, id, children, depth + 1)).collect()
    };
    let content = match &widget.sort {
        Sort::Label => Content::Label(widget.text.clone(), widget.text_size),
        Sort::Bar => Content::Bar(widget.value),
        Sort::Image(picture) => Content::Image(picture.data()),
        Sort::Button(name) => {
            Content::Button(widget.text.clone(), widget.text_size, format!("{id}.{name}"))
        }
        Sort::Panel => Content::Panel(inner()),
        Sort::Row => Content::Row(inner()),
    };
    Element { content, colour: widget.colour, size: widget.size }
}

impl Stage {
    pub(crate) fn enclose(&mut self, widget: u64, parent: u64) -> Result {
        let around =
            || std::iter::successors(Some(parent), |&it| self.widgets.get(it)?.parent).take(DEPTH);
        if !matches!(self.widgets[parent].sort, Sort::Panel | Sort::Row) {
            return Err(invalid("only a panel or a row holds widgets"));
        } else if around().any(|outer| outer == widget) {
            return Err(invalid("a panel cannot be put inside itself"));
        } else if around().count() == DEPTH {
            return Err(invalid(format!("widgets are nested at most {DEPTH} deep")));
        }
        self.widgets[widget].parent = Some(parent);
        Ok(())
    }

    /// In the player's order of mods.
    pub(crate) fn hud<G: 'static>(&self, mods: &Host<G>) -> Vec<(ModIndex, Placed)> {
        let mut children = Children::default();
        for found in self.widgets.iter().filter(|(.., widget)| widget.is_visible) {
            children.entry(found.2.parent).or_default().push(found);
        }
        let mut roots = children.remove(&None).unwrap_or_default();
        roots.sort_by_key(|&(_, owner, _)| self.place_of(owner));
        let placed = |(key, owner, widget): (u64, ModIndex, &WidgetState)| {
            let element = element(key, widget, mods.id(owner), &children, 1);
            (owner, Placed { anchor: widget.anchor, offset: widget.offset, element })
        };
        roots.into_iter().map(placed).collect()
    }

    pub(crate) fn buttons<G: 'static>(&self, mods: &Host<G>) -> Vec<(ModIndex, String)> {
        let mut buttons = Vec::new();
        for (owner, placed) in self.hud(mods) {
            for element in placed.element.family() {
                if let Content::Button(.., name) = &element.content {
                    buttons.push((owner, name.clone()));
                }
            }
        }
        buttons
    }
}
