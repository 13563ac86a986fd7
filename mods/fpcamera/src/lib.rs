//! Looks through the driver's eyes, while the player wants it.

use towbar::prelude::*;

/// Where they are in a Scout, and in a vehicle that this mod does not know.
const SEAT: Vec3 = Vec3::new(-0.3, 0.8, 0.3);
const ROOF: Vec3 = Vec3::new(0.0, 2.3, -1.0);
/// In radians: for each step of the mouse, and in a second at a stick's full tilt.
const MOUSE_TURN: f32 = 0.0025;
const STICK_TURN: f32 = 2.5;
/// How far the head turns, and nods.
const NECK: Vec2 = Vec2::new(2.6, 1.3);

const ACTIONS: [(&str, &[&str]); 5] = [
    ("switch", &["C", "RightStickPress"]),
    ("left", &["RightStickLeft"]),
    ("right", &["RightStickRight"]),
    ("up", &["RightStickUp"]),
    ("down", &["RightStickDown"]),
];

#[derive(Default)]
struct FirstPerson {
    is_off: bool,
    /// Dropping the camera gives it back.
    seated: Option<(Object, Camera)>,
    /// To the right, and down.
    look: Vec2,
}

#[export]
impl Mod for FirstPerson {
    fn start(&mut self) -> Result<()> {
        ACTIONS.into_iter().try_for_each(|(name, bindings)| input::define_action(name, bindings))
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        Ok(vec![self.is_off.into()])
    }

    fn load(&mut self, data: Vec<u8>, _version: String) -> Result<()> {
        self.is_off = data == [1];
        Ok(())
    }

    fn client_tick(&mut self, _dt: f32) -> Result<()> {
        let player = Object::local_avatar()?;
        if let Some(player) = player {
            self.is_off ^= player.action("fpcamera.switch")?.contains(Press::JUST_PRESSED);
        }
        let wanted = player.filter(|_| !self.is_off);
        if wanted != self.seated.as_ref().map(|(player, _)| *player) {
            (self.seated, self.look) = (wanted.map(sit_in).transpose()?, Vec2::ZERO);
        }
        Ok(())
    }

    fn client_update(&mut self, dt: f32) -> Result<()> {
        let Some((player, camera)) = &self.seated else { return Ok(()) };
        let stick = Vec2::new(
            player.axis("fpcamera.left", "fpcamera.right")?,
            player.axis("fpcamera.up", "fpcamera.down")?,
        );
        let mouse = view::mouse_motion()? * settings::float("sensitivity")? as f32;
        self.look = (self.look + mouse * MOUSE_TURN + stick * (STICK_TURN * dt)).clamp(-NECK, NECK);
        camera.set_rotation(
            Quat::from_rotation_y(-self.look.x) * Quat::from_rotation_x(-self.look.y),
        )?;
        camera.set_field_of_view((settings::float("field_of_view")? as f32).to_radians())
    }
}

fn sit_in(player: Object) -> Result<(Object, Camera)> {
    let (camera, is_scout) =
        (Camera::take()?, player.get("model", "/mesh").is_ok_and(|it| it.contains("Scout")));
    camera.follow(Some(player))?;
    camera.set_position(if is_scout { SEAT } else { ROOF })?;
    camera.set_captures_mouse(true)?;
    Ok((player, camera))
}
