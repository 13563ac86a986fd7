//! How a jetpack looks and sounds on the client.

use towbar::prelude::*;

use crate::{Jetpack, THRUSTERS};

/// From a thruster's middle to its nozzle.
const NOZZLE: Vec3 = Vec3::new(0.0, -0.6, 0.0);
/// The outer flame and its core: the glow, and the size at full thrust.
const FLAMES: [(Vec3, Vec3); 2] = [
    (Vec3::new(3.5, 1.5, 0.35), Vec3::new(1.35, 3.4, 1.35)),
    (Vec3::new(1.5, 2.6, 5.0), Vec3::new(0.75, 1.5, 0.75)),
];

pub struct Looks {
    /// A node is drawn for as long as it is held.
    _pack: Node,
    flames: Vec<(Node, Vec3)>,
    turbine: Voice,
    gauge: Gauge,
    seconds: f32,
}

struct Gauge {
    panel: Widget,
    label: Widget,
    bar: Widget,
}

impl Companion for Looks {
    type Of = Jetpack;

    fn new(object: Object) -> Result<Self> {
        let pack = Node::create(Some(&Mesh::load("flyingscout_res/meshes/Jetpack.glb")?))?;
        pack.follow(object)?;
        let flames = light(&pack)?;
        Ok(Self {
            _pack: pack,
            flames,
            turbine: turbine(object)?,
            gauge: Gauge::new()?,
            seconds: 0.0,
        })
    }

    fn show(&mut self, object: Object, Jetpack { thrust, .. }: Jetpack, dt: f32) -> Result<()> {
        self.seconds += dt;
        for ((flame, size), phase) in self.flames.iter().zip([0.0, 1.7, 3.1, 4.9]) {
            let flicker =
                math::sin(self.seconds * 47.0 + phase) * math::sin(self.seconds * 29.0 - phase);
            flame.set_visible(thrust > 0.0)?;
            flame.set_scale(*size * Vec3::ONE.with_y(thrust * (1.0 + 0.2 * flicker)))?;
        }
        self.turbine.set_parameter("thrust", thrust)?;
        self.gauge.panel.set_visible(object.is_local_avatar()?)?;
        self.gauge.label.set_text(&match input::bindings("vehicle.mod")?.first() {
            Some(key) if thrust == 0.0 => format!("Hold {} to fly", input::label(key)?),
            _ => format!("Thrust {}%", (thrust * 100.0).round() as i32),
        })?;
        self.gauge.bar.set_value(thrust.clamp(0.0, 1.0))
    }
}

fn light(pack: &Node) -> Result<Vec<(Node, Vec3)>> {
    let (mesh, mut flames) = (Mesh::load("flyingscout_res/meshes/Flame.glb")?, Vec::new());
    for (glow, size) in FLAMES {
        let fire = Material::create(Vec4::W)?;
        fire.set_blend(Blend::Additive)?;
        fire.set_glow(glow)?;
        for thruster in THRUSTERS {
            let flame = Node::create(Some(&mesh))?;
            flame.set_parent(Some(pack))?;
            flame.set_position(thruster + NOZZLE)?;
            flame.set_material(Some(&fire))?;
            flames.push((flame, size));
        }
    }
    Ok(flames)
}

fn turbine(object: Object) -> Result<Voice> {
    let voice = Voice::start(&Sound::load("flyingscout_res/sounds/Turbine.sound")?, true)?;
    voice.place(Some(object), Vec3::Y)?;
    // The graph has a parameter of the same name, which mixes its parts. This spins up the whole.
    voice.drive("thrust", Effect::Pitch, &[Vec2::new(0.0, 0.5), Vec2::new(1.0, 1.25)])?;
    Ok(voice)
}

impl Gauge {
    fn new() -> Result<Self> {
        let (panel, label, bar) = (Widget::panel()?, Widget::label("")?, Widget::bar()?);
        panel.place(Anchor::BottomLeft, Vec2::ZERO)?;
        label.set_parent(&panel)?;
        bar.set_parent(&panel)?;
        bar.set_colour(Vec4::new(1.0, 0.6, 0.15, 1.0))?;
        Ok(Self { panel, label, bar })
    }
}
