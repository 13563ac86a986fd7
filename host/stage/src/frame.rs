//! The moments at which a game hands over to its stage.

use towbar::{Host, Result, Vec2};

use crate::numbers::each_within;
use crate::{Eye, HasStage, Stage};

pub struct Frame {
    /// How far it is from the tick before the last to the last.
    pub fraction: f32,
    /// The game's time since the stage was made.
    pub seconds: f64,
    pub screen: [f32; 2],
    /// The game's own.
    pub eye: Eye,
    pub mouse: [f32; 2],
    next_mouse: [f32; 2],
}

impl Default for Frame {
    fn default() -> Self {
        let (mouse, next_mouse, eye) = Default::default();
        Self { fraction: 1.0, seconds: 0.0, screen: [1280.0, 720.0], eye, mouse, next_mouse }
    }
}

impl Stage {
    /// Takes in the mods' order, and loads anew each file that is in use and has changed. Call it
    /// after [`World::follow_mods`](towbar_world::World::follow_mods).
    pub fn follow_mods<G: HasStage>(game: &mut G, mods: &mut Host<G>) {
        let (stage, _) = game.stage();
        stage.order = mods.mods().map(|(index, _)| index).collect();
        (stage.models, stage.fonts) = Default::default();
        stage.library.follow_mods(mods);
        stage.lighting.forget_components();
        stage.emitters.forget_components();
    }

    /// Call it before a tick's first hook.
    pub fn start_tick(&mut self) {
        self.frame.fraction = 1.0;
        self.lines.start_tick();
    }

    /// Moves animations, particles and voices on by `dt`, loads the models that are new, and carries out
    /// what keys and the gamepad have asked of the HUD. Call it before
    /// [`Host::update`], with how far the frame is between the last two ticks and the game's own camera.
    pub fn start_frame<G: HasStage>(
        game: &mut G,
        mods: &mut Host<G>,
        dt: f32,
        fraction: f32,
        eye: Eye,
    ) {
        let (stage, world) = game.stage();
        let frame = &mut stage.frame;
        (frame.fraction, frame.eye, frame.mouse) =
            (fraction, eye, std::mem::take(&mut frame.next_mouse));
        frame.seconds += f64::from(dt);
        stage.lines.start_frame();
        stage.nodes.values_mut().for_each(|node| node.advance(dt));
        stage.voices.advance(mods, dt);
        stage.batches.free_slots(mods);
        stage.follow_models(world, mods);
        stage.fonts.get_or_insert_with(|| stage.library.fonts_of_packs(mods));
        stage.made.sweep();
        stage.lighting.follow_components(world, mods);
        stage.advance_emitters(world, mods, dt);
        Self::obey_controls(game, mods, dt);
    }

    /// Call it after a frame's last hook.
    pub fn finish_frame(&mut self) {
        self.lines.finish_frame();
    }

    /// Says how large the screen is, in points.
    pub fn resize(&mut self, size: Vec2) -> Result {
        each_within("the screen's size", size.to_array(), 1.0, 1e5)
            .map(|size| self.frame.screen = size)
    }

    /// Adds to how far the mouse has moved since the last frame.
    pub fn move_mouse(&mut self, by: Vec2) {
        let [x, y] = self.frame.next_mouse;
        self.frame.next_mouse = [x + by.x, y + by.y].map(|part| part.clamp(-1e6, 1e6));
    }
}
