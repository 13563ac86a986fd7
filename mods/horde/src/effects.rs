//! The siege on the client: the cannon, its beam, flying scrap and the score.

use towbar::prelude::*;

use crate::cannon::MOUNT;
use crate::{AGAIN, Siege};

/// In seconds.
const BEAM_TIME: f32 = 0.1;
const SCRAP_TIME: f32 = 0.8;

pub struct Effects {
    cannon: Node,
    beam: Node,
    beam_left: f32,
    scrap: Batch,
    /// Each piece's position, its velocity and the time that it has left.
    pieces: Vec<(Vec3, Vec3, f32)>,
    /// Where each walker was in the last frame, oldest first.
    walkers: Vec<(Object, Vec3)>,
    shots: Option<i64>,
    shot: Sound,
    crash: Sound,
    board: Board,
}

impl Companion for Effects {
    type Of = Siege;

    fn new(_: Object) -> Result<Self> {
        let (cube, plasma) =
            (Mesh::of_shape(towbar::world::ShapeKind::Cuboid)?, Material::create(Vec4::W)?);
        let (beam, scrap) = (Node::create(Some(&cube))?, Batch::create(&cube)?);
        plasma.set_glow(Vec3::new(6.0, 3.2, 0.8))?;
        plasma.set_blend(Blend::Translucent)?;
        beam.set_material(Some(&plasma))?;
        scrap.set_material(Some(&plasma))?;
        Ok(Self {
            cannon: Node::create(Some(&Mesh::load("horde_res/meshes/Cannon.glb")?))?,
            beam,
            beam_left: 0.0,
            scrap,
            pieces: Vec::new(),
            walkers: Vec::new(),
            shots: None,
            shot: Sound::load("horde_res/sounds/Shot.wav")?,
            crash: Sound::load("horde_res/sounds/Crash.wav")?,
            board: Board::new()?,
        })
    }

    fn show(&mut self, _: Object, siege: Siege, dt: f32) -> Result<()> {
        self.scatter_the_fallen()?;
        self.move_scrap(dt)?;
        self.board.show(&siege, self.walkers.len())?;
        Object::avatars()?.first().map_or(Ok(()), |&gunner| self.show_cannon(gunner, &siege, dt))
    }
}

fn facing(way: Vec3) -> Quat {
    let level = math::hypot(way.x, way.z);
    Quat::from_rotation_y(math::atan2(-way.x, -way.z))
        * Quat::from_rotation_x(math::atan2(way.y, level))
}

impl Effects {
    fn show_cannon(&mut self, player: Object, siege: &Siege, dt: f32) -> Result<()> {
        let Transform { position, rotation, .. } = view::transform_of(player)?;
        let muzzle = position + rotation * MOUNT;
        let target = self.walkers.iter().find(|(walker, _)| Some(*walker) == siege.target);
        let aim = target.map_or(rotation, |(_, at)| facing(*at - muzzle));
        self.cannon.set_position(muzzle)?;
        self.cannon.set_rotation(self.cannon.rotation()?.slerp(aim, (dt * 20.0).min(1.0)))?;
        self.beam_left -= dt;
        if self.shots.replace(siege.shots).is_some_and(|earlier| earlier != siege.shots) {
            self.beam_left = BEAM_TIME;
            self.shot.play(Some(muzzle), 0.5)?;
        }
        self.beam.set_visible(self.beam_left > 0.0)?;
        self.beam.set_position(muzzle.midpoint(siege.impact))?;
        self.beam.set_rotation(facing(siege.impact - muzzle))?;
        self.beam
            .set_scale(Vec3::splat(self.beam_left.max(0.0)).with_z(muzzle.distance(siege.impact)))
    }

    fn scatter_the_fallen(&mut self) -> Result<()> {
        let standing = Object::in_class("walker")?;
        for &(_, at) in self.walkers.iter().filter(|(walker, _)| !standing.contains(walker)) {
            let thrown =
                || (Vec3::new(random::unit(), random::unit() + 0.4, random::unit()) - 0.5) * 12.0;
            self.pieces.extend((0..16).map(|_| (at, thrown(), SCRAP_TIME)));
            self.crash.play(Some(at), 2.0)?;
        }
        self.walkers = standing
            .into_iter()
            .map(|it| Ok((it, view::transform_of(it)?.position)))
            .collect::<Result<_>>()?;
        Ok(())
    }

    fn move_scrap(&mut self, dt: f32) -> Result<()> {
        self.pieces.retain_mut(|(position, velocity, left)| {
            (*position, velocity.y, *left) =
                (*position + *velocity * dt, velocity.y - 14.0 * dt, *left - dt);
            *left > 0.0
        });
        let copy = |&(position, velocity, left): &(Vec3, Vec3, f32)| Instance {
            position,
            rotation: facing(velocity),
            scale: Vec3::new(0.15, 0.15, 0.5) * (left / SCRAP_TIME),
            tint: Vec4::ONE,
        };
        self.scrap.set(&Vec::from_iter(self.pieces.iter().map(copy)))
    }
}

struct Board {
    _panel: Widget,
    wave: Widget,
    score: Widget,
    health: Widget,
    best: Widget,
    again: Widget,
}

impl Board {
    fn new() -> Result<Self> {
        let (panel, wave, score, health) =
            (Widget::panel()?, Widget::label("")?, Widget::label("")?, Widget::bar()?);
        let (best, again) = (Widget::label("")?, Widget::button(AGAIN, "Fight again")?);
        [&wave, &score, &health, &best, &again]
            .into_iter()
            .try_for_each(|it| it.set_parent(&panel))?;
        score.set_text_size(40.0)?;
        health.set_colour(Vec4::new(0.45, 0.9, 0.3, 1.0))?;
        Ok(Self { _panel: panel, wave, score, health, best, again })
    }

    fn show(&self, siege: &Siege, walkers: usize) -> Result<()> {
        self.wave.set_text(&match walkers {
            _ if siege.health == 0.0 => format!("Overrun in wave {}", siege.wave),
            0 => format!(
                "Wave {} is coming. {} fires",
                siege.wave + 1,
                input::label(input::bindings("horde.fire")?.first().map_or("Nothing", |it| it))?
            ),
            _ => format!("Wave {}: {walkers} left", siege.wave),
        })?;
        self.score.set_text(&siege.score.to_string())?;
        self.best.set_text(&format!("Best {}", siege.best))?;
        self.health.set_value(siege.health)?;
        self.again.set_visible(siege.health == 0.0)
    }
}
