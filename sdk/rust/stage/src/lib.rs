//! Meshes, lights, particles, the HUD, the camera and sounds, for mods of games that use Towbar's stage.

mod companions;
#[doc(hidden)]
#[path = "generated.rs"]
#[rustfmt::skip]
#[allow(unused_imports)]
pub mod idl;

pub use companions::{Companion, Companions};
#[doc(inline)]
pub use idl::*;
#[doc(hidden)]
pub use towbar_sdk::glue;

/// What a mod needs to show and to sound.
pub mod prelude {
    pub use crate::{Align, Canvas, Emitter, Geometry, Light, ParticleLook, Particles, Sky};
    pub use crate::{Anchor, Animation, Batch, Blend, Camera, Effect, Instance, Material, Mesh};
    pub use crate::{Companion, Companions, Node, Sound, StageHooks, Texture, Voice, Widget};
    pub use crate::{debug, instances, view};
}
