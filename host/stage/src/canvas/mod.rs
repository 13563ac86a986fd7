//! Drawings in two dimensions. The stage turns, clips and cuts each shape into convex pieces as it
//! is drawn, on the mod's fuel, so a renderer only fills them.

mod clip;
mod outlines;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;
use towbar::{Call, Result};

pub use clip::{Clip, Corner};
pub use outlines::{Outline, point, rectangle};

use crate::Picture;
use crate::charge::Charge;
use crate::media::Loaded;
use crate::nodes::DEPTH;
use crate::numbers::{each_within, invalid, within};
use crate::quotas::STAGE_ITEMS;

const PICTURES: usize = 64;
const CORNER_FUEL: u64 = 30;

/// A shape counts one item more for so many square points that it fills, up to a whole screen.
const AREA_PER_ITEM: f32 = 4096.0;
const SCREEN_AREA: f32 = 1280.0 * 720.0;

/// What a canvas has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Drawing {
    /// From the bottom up, in points from the widget's top left corner.
    pub marks: Arc<Vec<Mark>>,
    /// Those that the marks use.
    pub pictures: Vec<Arc<Picture>>,
    pub(crate) weight: usize,
}

/// One piece of a drawing. Colours are in sRGB, with their opacity.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Mark {
    /// A convex polygon, clockwise, its colour, and perhaps the place of its picture in [`Drawing::pictures`].
    Shape(Vec<Corner>, [f32; 4], Option<usize>),
    /// Words.
    Text(Words),
}

/// Words on a canvas.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Words {
    /// A mod's, and never markup.
    pub text: String,
    /// Their middle.
    pub at: [f32; 2],
    /// Their height.
    pub size: f32,
    /// The direction in which they run, unless they stand upright.
    pub along: Option<[f32; 2]>,
    /// Their colour.
    pub colour: [f32; 4],
    /// Only a renderer knows their letters, so it must clip them.
    pub clip: Option<Clip>,
}

impl Drawing {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.marks
            .iter()
            .filter_map(|it| if let Mark::Text(it) = it { Some(&*it.text) } else { None })
    }
}

/// A widget keeps its canvas, after the handle is released.
pub type Shared = Rc<RefCell<CanvasState>>;

pub struct CanvasState {
    marks: Arc<Vec<Mark>>,
    pictures: Vec<Rc<Loaded<Picture>>>,
    charge: Charge,
    pen: Pen,
    saved: Vec<Pen>,
}

#[derive(Clone)]
struct Pen {
    origin: Vec2,
    /// Where a step of 1 to the right leads, which holds both the turn and the scale.
    axis: Vec2,
    clip: Option<Clip>,
}

impl Pen {
    const NEW: Self = Self { origin: Vec2::ZERO, axis: Vec2::X, clip: None };

    fn moved(&self, point: [f32; 2]) -> [f32; 2] {
        (self.origin + self.axis.rotate(point.into())).into()
    }

    /// What is both in this one's clip, and in a convex polygon on its axes.
    fn narrowed(&self, call: &mut Call<'_>, corners: Outline) -> Result<Clip> {
        self.placed(call, corners).and_then(|corners| Clip::new(&corners))
    }

    fn placed(&self, call: &mut Call<'_>, mut corners: Outline) -> Result<Outline> {
        corners.iter_mut().for_each(|it| it.at = self.moved(it.at));
        let work = self.clip.as_ref().map_or(0, |clip| clip.cut(&mut corners));
        call.charge((corners.len() as u64 + 4) * CORNER_FUEL + work as u64 * 3).map(|()| corners)
    }
}

fn weight(mark: &Mark) -> usize {
    match mark {
        Mark::Shape(corners, ..) => {
            corners.len() + (outlines::area(corners).min(SCREEN_AREA) / AREA_PER_ITEM) as usize
        }
        Mark::Text(Words { text, clip, .. }) => {
            32 + text.len() + clip.as_ref().map_or(0, |it| it.outline().len())
        }
    }
}

impl CanvasState {
    pub fn shared(call: &Call<'_>) -> Result<Shared> {
        let (marks, pictures, saved) = Default::default();
        let charge = Charge::take(call, &STAGE_ITEMS, 0)?;
        Ok(Rc::new(Self { marks, pictures, charge, pen: Pen::NEW, saved }.into()))
    }

    pub fn drawing(&self) -> Drawing {
        let pictures = self.pictures.iter().map(|it| it.data()).collect();
        Drawing { marks: self.marks.clone(), pictures, weight: self.charge.amount() }
    }

    pub fn clear(&mut self) {
        (self.marks, self.pictures, self.saved) = Default::default();
        self.pen = Pen::NEW;
        self.charge.shrink_to(0);
    }

    pub fn save(&mut self) -> Result {
        if self.saved.len() == DEPTH {
            return Err(invalid(format!("a canvas is saved at most {DEPTH} deep")));
        }
        self.saved.push(self.pen.clone());
        Ok(())
    }

    pub fn restore(&mut self) -> Result {
        self.saved.pop().map(|pen| self.pen = pen).ok_or_else(|| invalid("nothing has been saved"))
    }

    pub fn translate(&mut self, by: Vec2) -> Result {
        each_within("each part of a canvas's origin", self.pen.moved(by.into()), -1e9, 1e9)
            .map(|origin| self.pen.origin = origin.into())
    }

    pub fn rotate(&mut self, radians: f32) -> Result {
        let (sin, cos) = libm::sincosf(within("an angle", radians, -1e6, 1e6)?);
        self.pen.axis = self.pen.axis.rotate(Vec2::new(cos, sin));
        Ok(())
    }

    pub fn scale(&mut self, factor: f32) -> Result {
        within("a canvas's scale", self.zoom() * factor, 1e-4, 1e4).map(|_| self.pen.axis *= factor)
    }

    fn zoom(&self) -> f32 {
        self.pen.axis.length()
    }

    pub fn clip(&mut self, call: &mut Call<'_>, outline: Outline) -> Result {
        self.pen.narrowed(call, outline).map(|clip| self.pen.clip = Some(clip))
    }

    pub fn fill(
        &mut self,
        call: &mut Call<'_>,
        pieces: impl IntoIterator<Item = Outline>,
        colour: [f32; 4],
    ) -> Result {
        self.add(call, pieces.into_iter().map(|it| Mark::Shape(it, colour, None)), &[])
    }

    pub fn draw(call: &mut Call<'_>, this: &Shared, other: &Shared) -> Result {
        let (marks, pictures) = (other.borrow().marks.clone(), other.borrow().pictures.clone());
        this.borrow_mut().add(call, marks.iter().cloned(), &pictures)
    }

    /// Adds all of `marks`, or none. They are on the pen's axes, and their pictures are among `pictures`.
    pub fn add(
        &mut self,
        call: &mut Call<'_>,
        marks: impl IntoIterator<Item = Mark>,
        pictures: &[Rc<Loaded<Picture>>],
    ) -> Result {
        let mut known = self.pictures.clone();
        let places = Vec::from_iter(pictures.iter().map(|picture| {
            known.iter().position(|it| Rc::ptr_eq(it, picture)).unwrap_or_else(|| {
                known.push(picture.clone());
                known.len() - 1
            })
        }));
        if known.len() > PICTURES {
            return Err(invalid(format!("a canvas has at most {PICTURES} textures")));
        }
        let (pen, mut added, mut items) = (&self.pen, Vec::new(), 0);
        for mark in marks {
            let mark = match mark {
                Mark::Shape(corners, colour, picture) => match pen.placed(call, corners)? {
                    corners if corners.len() < 3 => continue,
                    corners => Mark::Shape(corners, colour, picture.map(|it| places[it])),
                },
                Mark::Text(words) => {
                    call.charge(words.text.len() as u64 + 8 * CORNER_FUEL)?;
                    let own = words.clip.map(|it| pen.narrowed(call, it.outline())).transpose()?;
                    let turned = |along: [f32; 2]| pen.axis.normalize().rotate(along.into()).into();
                    let (at, along) = (pen.moved(words.at), words.along.map(turned));
                    Mark::Text(Words { at, along, clip: own.or(pen.clip.clone()), ..words })
                }
            };
            check_place(&mark)?;
            items += weight(&mark);
            call.ledger().require_room(call.caller(), &STAGE_ITEMS, items)?;
            added.push(mark);
        }
        self.charge.grow(items)?;
        self.pictures = known;
        Arc::make_mut(&mut self.marks).extend(added);
        Ok(())
    }
}

/// Drawing one canvas in another multiplies their scales, which must have an end.
fn check_place(mark: &Mark) -> Result {
    let check = |at| each_within("each part of a point on a canvas", at, -1e9, 1e9).map(drop);
    match mark {
        Mark::Shape(corners, ..) => corners.iter().try_for_each(|it| check(it.at)),
        Mark::Text(words) => check(words.at),
    }
}
