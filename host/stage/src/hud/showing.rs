//! Gathers the widgets that are shown into a frame's HUD.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use towbar::catalog::Translations;
use towbar::{Host, ModIndex};

use super::{Content, Element, Focus, Input, InputKind, Placed, Sort, WidgetState};
use crate::Stage;
use crate::nodes::DEPTH;
use crate::quotas::HUD_TEXT;

/// What a widget or an option counts for on the HUD, beside its text.
const WIDGET_BYTES: usize = 32;

struct Gathering<'a> {
    children: FxHashMap<u64, Vec<(u64, &'a WidgetState)>>,
    /// How many have had each name so far.
    names: FxHashMap<String, u32>,
    focus: Option<(u64, Focus)>,
}

impl Gathering<'_> {
    /// The second that is shown with a name gains `#2`, so that a click reaches the right one.
    fn name(&mut self, id: &str, widget: &WidgetState) -> String {
        let name = format!("{id}.{}", widget.name);
        match *self.names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}#{count}"),
        }
    }

    fn element(
        &mut self,
        id: &str,
        (key, widget): (u64, &WidgetState),
        is_enabled: bool,
        depth: usize,
    ) -> Element {
        let is_enabled = is_enabled && widget.is_enabled;
        let own = self.children.remove(&key).filter(|_| depth < DEPTH).unwrap_or_default();
        let inner = own.into_iter().map(|it| self.element(id, it, is_enabled, depth + 1)).collect();
        let name = if widget.is_interactive() { self.name(id, widget) } else { String::new() };
        let &WidgetState { text_size, value, rewrites, colour, accent, size, .. } = widget;
        let input = |name, kind| Content::Input(Input { name, text_size, kind });
        let text = widget.text.clone();
        let content = match &widget.sort {
            Sort::Label => Content::Label(text, text_size),
            Sort::Bar => Content::Bar(value),
            Sort::Image(picture) => Content::Image(picture.data()),
            Sort::Button => Content::Button(text, text_size, name),
            Sort::Panel => Content::Panel(inner),
            Sort::Row => Content::Row(inner),
            Sort::Column => Content::Column(inner),
            Sort::Scroll(pages) => Content::Scroll(inner, *pages),
            Sort::Dialog => Content::Dialog(inner),
            Sort::TextInput(placeholder) => input(
                name,
                InputKind::Text { typed: text, placeholder: placeholder.clone(), rewrites },
            ),
            Sort::Checkbox => input(name, InputKind::Checkbox(text, widget.is_checked)),
            Sort::Slider(steps) => input(name, InputKind::Slider(value, [steps.min, steps.max])),
            Sort::Choice(options) => {
                input(name, InputKind::Choice(options.all.clone(), widget.selected as usize))
            }
            Sort::Canvas(canvas) => Content::Canvas(canvas.borrow().drawing()),
        };
        Element {
            content,
            colour,
            size,
            key,
            accent,
            is_enabled,
            tooltip: widget.tooltip.clone(),
            align: widget.align,
            text_align: widget.text_align,
            grow: widget.grow,
            wrap: widget.wrap,
            focus: self.focus.filter(|it| it.0 == key).map(|it| it.1),
        }
    }
}

fn weight(element: &Element) -> usize {
    let content = match &element.content {
        Content::Canvas(drawing) => drawing.weight,
        Content::Input(Input { kind: InputKind::Choice(options, _), .. }) => {
            options.iter().map(|it| WIDGET_BYTES + it.len()).sum()
        }
        _ => element.words().map_or(0, |(text, _)| text.len()),
    };
    WIDGET_BYTES + element.tooltip.len() + content
}

impl Stage {
    /// From the bottom up: by layer, and then in the player's order of mods.
    pub(crate) fn hud<G: 'static>(&self, mods: &Host<G>) -> Vec<(ModIndex, Placed)> {
        let (children, names, mut roots): (_, _, Vec<_>) = Default::default();
        let mut gathering = Gathering { children, names, focus: self.focus() };
        for (key, owner, widget) in self.widgets.iter().filter(|it| it.2.is_visible) {
            match widget.parent {
                Some(parent) => gathering.children.entry(parent).or_default().push((key, widget)),
                None => roots.push((key, owner, widget)),
            }
        }
        roots.sort_by_cached_key(|&(key, ..)| self.depth_of(key));
        let placed = |(key, owner, widget): (u64, ModIndex, &WidgetState)| {
            let element = gathering.element(mods.id(owner), (key, widget), true, 1);
            let &WidgetState { anchor, offset, layer, .. } = widget;
            (owner, Placed { anchor, offset, layer, element })
        };
        roots.into_iter().map(placed).collect()
    }

    /// The same as the player reads it. Nothing that a mod can tell may follow from this.
    pub(crate) fn translated_hud<G: 'static>(&self, mods: &Host<G>) -> Vec<(ModIndex, Placed)> {
        let (mut hud, mut budget) = (self.hud(mods), Translations::FRAME_BUDGET);
        hud.iter_mut().for_each(|(_, placed)| placed.translate(mods.translations(), &mut budget));
        hud
    }

    /// As much as the quota allows, and the mods that lose some. A renderer makes several vertices
    /// of each letter, and has a largest buffer.
    pub(crate) fn fitting_hud<G: 'static>(
        &self,
        mods: &Host<G>,
    ) -> (Vec<Placed>, BTreeSet<ModIndex>) {
        let (mut shown, mut cut_short) = (Vec::new(), BTreeSet::new());
        let mut room = usize::try_from(mods.ledger().limit(&HUD_TEXT)).unwrap_or(usize::MAX);
        for (owner, placed) in self.translated_hud(mods) {
            match room.checked_sub(placed.element.family().into_iter().map(weight).sum()) {
                Some(left) => {
                    room = left;
                    shown.push(placed);
                }
                None => _ = cut_short.insert(owner),
            }
        }
        (shown, cut_short)
    }
}
