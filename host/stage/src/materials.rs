//! The surfaces that mods make.

use std::cell::RefCell;
use std::rc::Rc;

use crate::media::Loaded;
use crate::numbers::linear;
use crate::{Blend, Picture, Surface};

/// What uses a material keeps it, after its handle is released.
pub type Shared = Rc<RefCell<MaterialState>>;

pub struct MaterialState {
    pub colour: [f32; 4],
    pub glow: [f32; 3],
    pub roughness: f32,
    pub metalness: f32,
    pub blend: Blend,
    pub texture: Option<Rc<Loaded<Picture>>>,
}

impl MaterialState {
    pub fn shared(colour: [f32; 4]) -> Shared {
        let (glow, blend) = ([0.0; 3], Blend::Opaque);
        Rc::new(Self { colour, glow, roughness: 0.7, metalness: 0.0, blend, texture: None }.into())
    }

    pub fn surface(&self) -> Surface {
        let Self { colour: [red, green, blue, opacity], roughness, metalness, blend, .. } = *self;
        let [red, green, blue] = linear([red, green, blue]);
        Surface {
            colour: [red, green, blue, opacity],
            glow: linear(self.glow),
            roughness,
            metalness,
            blend,
            is_two_sided: true,
            colour_picture: self.texture.as_ref().map(|texture| texture.data()),
            ..Surface::default()
        }
    }
}
