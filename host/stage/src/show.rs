//! All that is to be seen and heard in one frame, as plain data that can go to another thread.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use towbar::{Host, Level};

use crate::numbers::Place;
use crate::painting::{Brush, Painter};
use crate::quotas::HUD_TEXT;
use crate::{
    Daylight, Eye, Font, HasStage, Lamp, Line, Particle, Pattern, Placed, Playing, Primitive, Prop,
    Spray, Stage, Surface,
};

/// The debug lines of all mods.
const LINES: usize = 1 << 20;

/// One frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Show {
    /// Where the player looks from.
    pub eye: Eye,
    /// Whether that camera wants the pointer hidden and kept in the window.
    pub captures_mouse: bool,
    /// Whether Escape belongs to the HUD: a dialog is shown, or the player is typing or moving through widgets.
    pub hud_has_controls: bool,
    /// The sun and the sky.
    pub daylight: Daylight,
    /// The point and spot lights.
    pub lamps: Vec<Lamp>,
    /// One for each texture that particles have, however many emitters there are.
    pub sprays: Vec<Spray>,
    /// The particles of all of them.
    pub particles: Vec<Particle>,
    /// One for each pair of triangles and surface, however many copies there are.
    pub draws: Vec<Draw>,
    /// The copies of all of them.
    pub copies: Vec<MeshCopy>,
    /// The top three rows of each bone's matrix. It comes before a copy's own.
    pub bones: Vec<[[f32; 4]; 3]>,
    /// Debug lines.
    pub lines: Vec<Line>,
    /// The HUD.
    pub hud: Vec<Placed>,
    /// What packs bring for the letters that the HUD's own font lacks.
    pub fonts: Vec<Arc<Font>>,
    /// The sounds.
    pub voices: Vec<Playing>,
}

/// One draw call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// Its triangles. A renderer can keep its buffers for as long as another holds this.
    pub primitive: Arc<Primitive>,
    /// What they are made of.
    pub surface: Surface,
    /// Marks on that.
    pub pattern: Pattern,
    /// Which of [`Show::copies`] it draws.
    pub copies: Range<u32>,
}

/// One copy of some triangles, laid out for an instance buffer.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct MeshCopy {
    /// The top three rows of its matrix.
    pub rows: [[f32; 4]; 3],
    /// What its colour and glow are multiplied by, in linear light.
    pub tint: [f32; 4],
    /// Where its own start in [`Show::bones`], or -1 if it has none.
    pub first_bone: i32,
}

impl Stage {
    /// The last frame, with the game's own `props`. It changes nothing that a mod can tell.
    pub fn show<G: HasStage>(game: &mut G, mods: &mut Host<G>, props: &[Prop]) -> Show {
        let (stage, world) = game.stage();
        let (stage, fraction) = (&*stage, stage.frame.fraction);
        let mut painter = Painter::new(mods.ledger());
        for Prop { figure, transform, pattern } in props {
            let brush = Brush { owner: figure.0.payer, pattern: *pattern, ..Brush::PLAIN };
            painter.paint(&figure.0.data(), &brush, &[((*transform).into(), [1.0; 4])]);
        }
        for look in &stage.models.looks {
            let Some(axes) = Place::of(world, Some(look.object), fraction) else { continue };
            let (mesh, [red, green, blue]) = (look.mesh.data(), look.colour);
            let clip = mesh.clip(&look.animation).filter(|clip| clip.seconds > 0.0);
            let pose =
                clip.map(|clip| (clip, (stage.frame.seconds % f64::from(clip.seconds)) as f32));
            let brush =
                Brush { owner: look.mesh.payer, pattern: look.pattern, pose, material: None };
            painter.paint(&mesh, &brush, &[(axes.then(&look.place), [red, green, blue, 1.0])]);
        }
        for (key, owner, node) in stage.nodes.iter() {
            let Some((mesh, (place, true))) = node.mesh.as_ref().zip(stage.locate(world, key))
            else {
                continue;
            };
            let source = node.movement.as_ref().map(|it| (it.source.data(), &it.name));
            let pose =
                source.as_ref().and_then(|(source, name)| Some((source.clip(name)?, node.time)));
            let brush = Brush {
                owner: Some(owner),
                material: node.material.as_ref(),
                pose,
                ..Brush::PLAIN
            };
            painter.paint(&mesh.data(), &brush, &[(place, node.tint)]);
        }
        for (owner, batch, copies) in stage.batches.placed(world, fraction) {
            let brush =
                Brush { owner: Some(owner), material: batch.material.as_ref(), ..Brush::PLAIN };
            painter.paint(&batch.mesh.data(), &brush, &copies);
        }
        painter.report(mods);
        let (hud, cut_short) = stage.fitting_hud(mods);
        for owner in cut_short {
            let text = format!("not all is shown: {}", mods.ledger().rule(&HUD_TEXT));
            mods.log_folded(owner, Level::Warn, &text);
        }
        let lamps = stage.fitting_lamps(world, mods);
        let (sprays, particles) = stage.sprays(mods);
        let ((camera, eye), is_running) = (stage.eye(world), |owner| mods.is_running(owner));
        let running = stage.order.iter().copied().filter(|&owner| is_running(owner));
        let voices = stage.voices.all().filter(|&(owner, _)| is_running(owner));
        Show {
            eye,
            captures_mouse: camera.is_some_and(|key| stage.cameras[key].captures_mouse)
                && stage.top_dialog().is_none(),
            hud_has_controls: stage.has_controls(),
            daylight: stage.sky().1.daylight(),
            lamps,
            sprays,
            particles,
            lines: running.flat_map(|owner| stage.lines.of(owner)).take(LINES).copied().collect(),
            hud,
            fonts: stage.fonts.iter().flatten().map(|it| it.data()).collect(),
            voices: voices.filter_map(|(_, voice)| voice.playing(world, fraction)).collect(),
            ..painter.finish()
        }
    }
}
