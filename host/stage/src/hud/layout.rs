//! Where each widget lies. A renderer runs this with its fonts, and the stage with an estimate of them.

use glam::{Vec2, vec2};
use rustc_hash::FxHashMap;

use super::{Content, Element, Input, InputKind, Placed};
use crate::{Align, Anchor};

/// In points: from the screen's edge, between widgets, and within a panel or a button.
const MARGIN: f32 = 22.0;
const GAP: f32 = 6.0;
const PADDING: Vec2 = vec2(14.0, 10.0);
const DIALOG_PADDING: Vec2 = vec2(22.0, 18.0);

/// Around what is in a scrolling list, so that the focus's mark is not cut off, and for its bar.
const SCROLL_PADDING: [Vec2; 2] = [vec2(4.0, 4.0), vec2(16.0, 4.0)];

/// A rectangle on the screen, in points from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// Its top left corner.
    pub min: [f32; 2],
    /// Its bottom right corner.
    pub max: [f32; 2],
}

/// Given a text, its height and the width at which it wraps, gives its size and whatever draws it.
pub type Measure<'m, T> = &'m mut dyn FnMut(&str, f32, f32) -> ([f32; 2], T);

/// A widget in its place.
#[non_exhaustive]
pub struct Laid<'a, T> {
    /// The widget.
    pub element: &'a Element,
    /// That of the widget which stands on the screen by itself.
    pub layer: i32,
    /// With every list scrolled to its top.
    pub area: Area,
    /// The top left corner of its words, and what [`Measure`] gave for them.
    pub text: Option<([f32; 2], T)>,
    /// How far a list can scroll.
    pub overflow: f32,
    /// What is in it.
    pub inner: Vec<Self>,
    /// The least room that it needs, and that which its words and the widgets in it take.
    size: Vec2,
    words: Vec2,
    in_line: Vec2,
}

impl<T> Laid<'_, T> {
    /// Adds the areas in which it keeps the pointer from lower layers. Words and bars let that through.
    pub fn add_covers(&self, covers: &mut Vec<Area>) {
        match self.element.content {
            Content::Label(..) | Content::Bar(_) | Content::Row(_) | Content::Column(_) => {
                self.inner.iter().for_each(|it| it.add_covers(covers));
            }
            _ => covers.push(self.area),
        }
    }
}

/// The room before and after its words, or the widgets in it.
fn padding(element: &Element) -> [Vec2; 2] {
    match &element.content {
        Content::Panel(_) => [PADDING; 2],
        Content::Dialog(_) => [DIALOG_PADDING; 2],
        Content::Scroll(..) => SCROLL_PADDING,
        Content::Button(..) => [PADDING * vec2(1.0, 0.5); 2],
        Content::Input(Input { kind, text_size, .. }) => match kind {
            InputKind::Text { .. } => [vec2(10.0, 5.0); 2],
            InputKind::Checkbox(..) => [vec2(text_size + 10.0, 2.0), vec2(0.0, 2.0)],
            InputKind::Choice(..) => [vec2(text_size + 12.0, 5.0); 2],
            InputKind::Slider(..) => [Vec2::ZERO; 2],
        },
        _ => [Vec2::ZERO; 2],
    }
}

fn measured<'a, T>(
    element: &'a Element,
    layer: i32,
    width: f32,
    measure: Measure<'_, T>,
) -> Laid<'a, T> {
    let kind = if let Content::Input(input) = &element.content { Some(&input.kind) } else { None };
    let wrap = match kind {
        Some(InputKind::Text { .. }) => f32::INFINITY,
        _ if element.wrap > 0.0 => element.wrap,
        _ => width,
    };
    let (words, text) = element.words().map(|(text, size)| measure(text, size, wrap)).unzip();
    let words = Vec2::from(words.unwrap_or_default());
    let inner =
        Vec::from_iter(element.inner().iter().map(|it| measured(it, layer, width, measure)));
    let sizes = || inner.iter().map(|it| it.size);
    let largest = sizes().fold(Vec2::ZERO, Vec2::max);
    let in_line = sizes().reduce(|sum, size| sum + size + GAP).unwrap_or_default();
    let [before, after] = padding(element);
    // An input keeps its size whatever its value.
    let content = match (&element.content, kind) {
        (Content::Input(input), Some(InputKind::Choice(options, _))) => {
            let sizes = options.iter().map(|it| Vec2::from(measure(it, input.text_size, wrap).0));
            sizes.fold(words, Vec2::max)
        }
        (_, Some(InputKind::Text { .. })) => words.with_x(0.0),
        (Content::Row(_), _) => vec2(in_line.x, largest.y),
        (Content::Scroll(..), _) => largest.with_y(0.0),
        _ => words.max(vec2(largest.x, in_line.y)),
    };
    Laid {
        element,
        layer,
        area: Area { min: [0.0; 2], max: [0.0; 2] },
        text: text.map(|it| ([0.0; 2], it)),
        overflow: 0.0,
        inner,
        size: (content + before + after).max(element.size.into()),
        words,
        in_line,
    }
}

/// How much of the spare room lies before something.
fn share(align: Align) -> f32 {
    match align {
        Align::Centre => 0.5,
        Align::Finish => 1.0,
        _ => 0.0,
    }
}

fn or(align: Align, usual: Align) -> Align {
    if align == Align::Automatic { usual } else { align }
}

/// `side` is where what is in it keeps to, unless that says otherwise.
fn place<T>(it: &mut Laid<'_, T>, corner: Vec2, size: Vec2, side: Align) {
    let (element, [before, after]) = (it.element, padding(it.element));
    let (mut next, room) = (corner + before, size - before - after);
    it.area = Area { min: corner.into(), max: (corner + size).into() };
    let side = match &element.content {
        Content::Dialog(_) | Content::Scroll(..) => Align::Stretch,
        Content::Button(..) | Content::Input(Input { kind: InputKind::Choice(..), .. }) => {
            Align::Centre
        }
        Content::Input(_) => Align::Start,
        _ => side,
    };
    if let Some((at, _)) = &mut it.text {
        let spare = (room - it.words).max(Vec2::ZERO);
        *at = (next + spare * vec2(share(or(element.text_align, side)), 0.5)).into();
    }
    let is_row = matches!(element.content, Content::Row(_));
    let (along, across) = if is_row { (0, 1) } else { (1, 0) };
    let spare = room[along] - it.in_line[along];
    if matches!(element.content, Content::Scroll(..)) {
        it.overflow = (-spare).max(0.0);
    }
    let growth = it.inner.iter().map(|it| it.element.grow).sum::<f32>().max(1e-6);
    for inner in &mut it.inner {
        let keeps_shape = matches!(inner.element.content, Content::Image(_) | Content::Canvas(_));
        let usual =
            if is_row || keeps_shape && side == Align::Stretch { Align::Centre } else { side };
        let (align, mut corner, mut size) = (or(inner.element.align, usual), next, inner.size);
        size[along] += spare.max(0.0) * inner.element.grow / growth;
        if align == Align::Stretch {
            size[across] = room[across];
        }
        corner[across] += (room[across] - size[across]) * share(align);
        place(inner, corner, size, if is_row { side } else { or(inner.element.align, side) });
        next[along] += size[along] + GAP;
    }
}

/// Puts each widget in its place on a screen of this size, and orders them from the bottom up.
///
/// ```
/// use towbar_stage::{Anchor, Content, Element, Placed, lay_out};
///
/// let hud = [Placed::new(Anchor::Centre, Element::new(Content::Label("Go".into(), 20.0)))];
/// let laid = lay_out(&hud, [800.0, 600.0], &mut |_text, height, _wrap| ([30.0, height], ()));
/// assert_eq!(laid[0].area.min, [385.0, 290.0]);
/// ```
pub fn lay_out<'a, T>(
    hud: &'a [Placed],
    screen: [f32; 2],
    measure: Measure<'_, T>,
) -> Vec<Laid<'a, T>> {
    const SIDES: [Align; 3] = [Align::Start, Align::Centre, Align::Finish];
    let is_dialog = |it: &Element| matches!(it.content, Content::Dialog(_));
    let (screen, mut edges) = (Vec2::from(screen), FxHashMap::default());
    let mut all = Vec::from_iter(hud.iter().map(|Placed { anchor, offset, layer, element }| {
        let mut laid = measured(element, *layer, screen.x * 0.8, measure);
        let (size, number) = (laid.size, anchor.0 as usize);
        let (mut corner, mut side) = (size / -2.0, Align::Centre);
        if number < Anchor::Free.0 as usize {
            let height = SIDES[number / 3];
            side = SIDES[number % 3];
            corner = MARGIN + (screen - 2.0 * MARGIN - size) * vec2(share(side), share(height));
            if !is_dialog(element) {
                let rises = height == Align::Finish;
                let first = if rises { corner.y + size.y } else { corner.y };
                let edge = edges.entry((*layer, number)).or_insert(first);
                corner.y = if rises { *edge - size.y } else { *edge };
                *edge += if rises { -(size.y + GAP) } else { size.y + GAP };
            }
        }
        place(&mut laid, corner + Vec2::from(*offset), size, side);
        laid
    }));
    all.sort_by_key(|it| (it.layer, is_dialog(it.element)));
    all
}
