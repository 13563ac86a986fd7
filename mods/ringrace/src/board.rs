//! What the racer sees and hears: the clock, the laps, the standings, and the way to the next ring.

use towbar::prelude::*;

use crate::Race;
use crate::racer::Racer;

/// The button that starts the race anew, and the message that it sends.
const AGAIN: &str = "again";

/// The standings have so many lines, and the player's own.
const LEADERS: usize = 5;

const GOLD: Vec4 = Vec4::new(1.0, 0.82, 0.25, 1.0);
/// How far the marker keeps from the screen's edge, in points.
const INSET: Vec2 = Vec2::new(70.0, 130.0);

pub struct Board {
    _panel: Widget,
    lap: Widget,
    clock: Widget,
    times: Widget,
    standings: Widget,
    again: Widget,
    marker: Widget,
    halo: Node,
    chime: Sound,
    next_ring: Option<Object>,
}

impl Companion for Board {
    type Of = Race;

    fn new(_: Object) -> Result<Self> {
        let (panel, lap, clock, times) =
            (Widget::panel()?, Widget::label("")?, Widget::label("")?, Widget::label("")?);
        let (again, marker) = (Widget::button(AGAIN, "Race again")?, Widget::label("")?);
        let standings = Widget::label("")?;
        [&lap, &clock, &times, &standings, &again]
            .into_iter()
            .try_for_each(|it| it.set_parent(&panel))?;
        panel.set_size(Vec2::new(190.0, 0.0))?;
        clock.set_text_size(40.0)?;
        lap.set_colour(GOLD)?;
        marker.set_text_size(24.0)?;
        let (halo, neon) = (
            Node::create(Some(&Mesh::load("ringrace_res/meshes/Halo.glb")?))?,
            Material::create(Vec4::W)?,
        );
        neon.set_glow(Vec3::new(0.6, 4.0, 5.0))?;
        halo.set_material(Some(&neon))?;
        let chime = Sound::load("ringrace_res/sounds/Chime.ogg")?;
        Ok(Self {
            _panel: panel,
            lap,
            clock,
            times,
            standings,
            again,
            marker,
            halo,
            chime,
            next_ring: None,
        })
    }

    fn show(&mut self, _: Object, race: Race, _dt: f32) -> Result<()> {
        let Some(Some(place)) = Object::local_avatar()?.map(|it| race.place_of(it)).transpose()?
        else {
            return Ok(());
        };
        let own = &race.standings[place];
        self.standings.set_visible(race.standings.len() > 1)?;
        let shown =
            race.standings.iter().enumerate().filter(|&(it, _)| it < LEADERS || it == place);
        self.standings.set_text(&Vec::from_iter(shown.map(standing)).join("\n"))?;
        if std::mem::replace(&mut self.next_ring, own.next_ring)
            .is_some_and(|passed| Some(passed) != own.next_ring)
        {
            self.chime.play(None, 0.7)?;
        }
        let (title, seconds) = match own.next_ring {
            None => ("Finished".into(), own.split),
            Some(_) if own.lap == 0 => ("To the first ring".into(), 0.0),
            Some(_) => (format!("Lap {} of {}", own.lap, race.laps()?), own.seconds_in_lap()),
        };
        self.lap.set_text(&title)?;
        self.clock.set_text(&on_clock(seconds))?;
        let best = format!("Best lap  {}", race.best_lap.map_or("–".into(), on_clock));
        let laps = own
            .lap_times
            .iter()
            .enumerate()
            .rev()
            .take(3)
            .map(|(lap, time)| format!("\nLap {}  {}", lap + 1, on_clock(*time)));
        self.times.set_text(&String::from_iter([best].into_iter().chain(laps)))?;
        self.again.set_visible(own.next_ring.is_none())?;
        self.halo.set_visible(own.next_ring.is_some())?;
        self.marker.set_visible(own.next_ring.is_some())?;
        own.next_ring.map_or(Ok(()), |ring| self.point_at(ring))
    }
}

impl Board {
    /// A ring that is out of sight is marked at the edge that is nearest to it.
    fn point_at(&self, ring: Object) -> Result<()> {
        let (eye, screen, target) =
            (view::camera()?, view::screen_size()?, view::transform_of(ring)?.position);
        let is_to_the_right = (eye.rotation * Vec3::X).dot(target - eye.position) > 0.0;
        let behind = screen * Vec2::new(f32::from(is_to_the_right), 0.5);
        let at = view::project(target)?.unwrap_or(behind).max(INSET).min(screen - INSET);
        self.marker.place(Anchor::Free, at)?;
        self.marker.set_text(&format!("{} m", eye.position.distance(target) as i32))?;
        self.halo.follow(ring)
    }
}

fn standing((place, racer): (usize, &Racer)) -> String {
    let progress = match racer.next_ring {
        None => on_clock(racer.split),
        Some(_) if racer.has_left => "has left".into(),
        Some(_) => format!("ring {}", racer.rings),
    };
    format!("{}. {}  {progress}", place + 1, racer.name)
}

fn on_clock(seconds: f32) -> String {
    let hundredths = (seconds * 100.0).round() as u32;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}
