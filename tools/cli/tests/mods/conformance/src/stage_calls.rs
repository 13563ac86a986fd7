//! The stage's API, on the client.

use towbar::prelude::*;
use towbar::stage::{CanvasTextOptions, WidgetSliderOptions};
use towbar::world::{Shape, ShapeKind};

use crate::trace;

const NOWHERE: Vec3 = Vec3::new(0.0, f32::NAN, 0.0);

/// Sets a property to a good value and then to a bad one, and reads it.
macro_rules! property {
    ($resource:ident.$get:ident, $set:ident, $good:expr $(, $bad:expr)?) => {
        info!("{} = {:?}", stringify!($resource.$get), ($resource.$set($good), $($resource.$set($bad),)? $resource.$get()))
    };
}

fn retain(resource: &impl Clone) {
    drop(resource.clone());
}

pub fn run() -> Result<()> {
    let player = Object::local_avatar()?.ok_or("there is no player")?;
    let (mesh, texture) =
        (Mesh::load("sandbox_res/meshes/Turbine.glb")?, Texture::load("conformance_res/None.png")?);
    trace!((mesh.bounds(), mesh.animations(), mesh.is_placeholder()));
    trace!((texture.size(), texture.is_placeholder(), Mesh::of_shape(ShapeKind(9)).err()));
    let material = Material::create(Vec4::ONE)?;
    property!(material.colour, set_colour, Vec4::W, Vec4::splat(2.0));
    property!(material.glow, set_glow, Vec3::ONE, NOWHERE);
    property!(material.roughness, set_roughness, 0.5, -1.0);
    property!(material.metalness, set_metalness, 1.0, 2.0);
    property!(material.blend, set_blend, Blend::Additive, Blend(7));
    trace!(material.set_texture(Some(&texture)));
    retain(&mesh);
    retain(&texture);
    retain(&material);
    nodes(player, &mesh, &material)?;
    batches(player, &mesh, &material)?;
    widgets(&texture)?;
    inputs(&texture)?;
    canvases(&texture)?;
    lights(player)?;
    emitters(player, &texture)?;
    made()?;
    cameras(player)?;
    voices(player)
}

fn nodes(player: Object, mesh: &Mesh, material: &Material) -> Result<()> {
    let (parent, node, turn) =
        (Node::create(None)?, Node::create(None)?, Animation::of(mesh, "Turn")?);
    trace!((turn.seconds(), Animation::of(mesh, "Spin").err()));
    trace!((
        node.set_mesh(Some(mesh)),
        node.set_material(Some(material)),
        node.play(Some(&turn), true)
    ));
    trace!((parent.follow(player), node.set_parent(Some(&parent)), parent.set_parent(Some(&node))));
    property!(node.position, set_position, Vec3::X, NOWHERE);
    property!(node.rotation, set_rotation, Quat::from_xyzw(0.0, 2.0, 0.0, 0.0), Quat::NAN);
    property!(node.scale, set_scale, Vec3::splat(2.0), Vec3::INFINITY);
    property!(node.tint, set_tint, Vec4::splat(3.0), Vec4::NEG_ONE);
    property!(node.visible, set_visible, false);
    property!(node.animation_time, set_animation_time, 1.5, f32::NAN);
    property!(node.animation_speed, set_animation_speed, -1.0, f32::NAN);
    trace!(node.world_transform());
    retain(&node);
    retain(&turn);
    drop(parent);
    trace!(node.world_transform());
    let shape = Shape { kind: ShapeKind::Cuboid, size: Vec3::ONE, radius: 0.0, height: 0.0 };
    trace!((
        debug::line(Vec3::ZERO, NOWHERE, Vec4::ONE),
        debug::shape(shape, Vec3::Y, Quat::IDENTITY, Vec4::ONE)
    ));
    Ok(())
}

fn batches(player: Object, mesh: &Mesh, material: &Material) -> Result<()> {
    let (batch, copy) = (
        Batch::create(mesh)?,
        Instance { position: Vec3::Y, rotation: Quat::IDENTITY, scale: Vec3::ONE, tint: Vec4::ONE },
    );
    retain(&batch);
    let lost = Instance { position: NOWHERE, ..copy };
    trace!((batch.set_material(Some(material)), batch.set(&[copy]), batch.set(&[copy, lost])));
    trace!((batch.add(player), Batch::create(mesh)?.add(player), instances::slot_of(player)));
    trace!((
        instances::fetch()?.to_vec(),
        instances::object_in(batch.add(player)?)? == Some(player)
    ));
    trace!((instances::store(&[copy]), instances::store(&[lost]), instances::fetch()?.to_vec()));
    trace!((batch.remove(player), instances::generations()?.to_vec()));
    Ok(())
}

fn widgets(texture: &Texture) -> Result<()> {
    let (panel, row, widget) = (Widget::panel()?, Widget::row()?, Widget::label("a")?);
    trace!((row.set_parent(&panel), panel.set_parent(&row), Widget::bar()?.set_parent(&widget)));
    trace!((
        Widget::image(texture)?.size(),
        Widget::button("go", "Go")?.place(Anchor(99), Vec2::ZERO)
    ));
    retain(&widget);
    property!(widget.text, set_text, "Größe", &"x".repeat(1025));
    property!(widget.text_size, set_text_size, 20.0, 200.0);
    property!(widget.value, set_value, 0.5, 1.5);
    property!(widget.colour, set_colour, Vec4::W, Vec4::NAN);
    property!(widget.size, set_size, Vec2::ONE, Vec2::NEG_ONE);
    property!(widget.visible, set_visible, false);
    Ok(())
}

fn inputs(texture: &Texture) -> Result<()> {
    let (dialog, list) = (Widget::dialog("back")?, Widget::scroll(100.0)?);
    trace!((list.set_parent(&dialog), dialog.set_parent(&Widget::column()?), dialog.focus()));
    let (slider, tick) = (
        Widget::slider_with("s", 1.0, 9.0, WidgetSliderOptions { step: 2.0 })?,
        Widget::checkbox("c", "Tick")?,
    );
    let choice = Widget::choice("o", &["a", "b"])?;
    property!(slider.value, set_value, 5.5, 0.5);
    property!(tick.checked, set_checked, true);
    property!(choice.selected, set_selected, 1, 2);
    trace!((choice.set_options(&["c"]), choice.selected(), choice.set_options(&[])));
    trace!((Widget::text_input("t", "Name")?.focus(), tick.focus(), tick.is_focused()));
    trace!((Widget::image(texture)?.set_texture(texture), tick.set_texture(texture)));
    property!(tick.enabled, set_enabled, false);
    property!(tick.tooltip, set_tooltip, "Why");
    property!(tick.accent, set_accent, Vec4::W, Vec4::NAN);
    property!(tick.align, set_align, Align::Stretch, Align(9));
    property!(tick.text_align, set_text_align, Align::Finish, Align(-1));
    property!(tick.grow, set_grow, 2.0, -1.0);
    property!(tick.wrap, set_wrap, 200.0, f32::NAN);
    property!(dialog.layer, set_layer, -3, 101);
    Ok(())
}

fn canvases(texture: &Texture) -> Result<()> {
    let (canvas, at, white) = (Canvas::create()?, Vec2::ONE, Vec4::ONE);
    retain(&canvas);
    trace!((canvas.save(), canvas.translate(at), canvas.rotate(1.0), canvas.scale(0.0)));
    trace!((canvas.clip_circle(at, 9.0), canvas.clip_rectangle(at, at), canvas.restore()));
    trace!((canvas.rectangle(at, at, white), canvas.circle(at, -1.0, white)));
    trace!((canvas.ring(at, 5.0, 1.0, white), canvas.line(&[at, Vec2::X], 2.0, white)));
    trace!((canvas.polygon(&[at], white), canvas.image(texture, at, at, white)));
    trace!((
        canvas.text_with("N", at, 12.0, white, CanvasTextOptions { upright: false }),
        canvas.draw(&canvas),
        canvas.clear()
    ));
    trace!(Widget::canvas(&canvas, at)?.size());
    Ok(())
}

fn lights(player: Object) -> Result<()> {
    let (light, sky) = (Light::spot(Vec3::ONE, 5.0, 20.0, 0.5)?, Sky::take()?);
    trace!((Light::point(NOWHERE, 1.0, 1.0).err(), light.follow(player), light.set_parent(None)));
    retain(&light);
    retain(&sky);
    property!(light.position, set_position, Vec3::X, NOWHERE);
    property!(light.rotation, set_rotation, Quat::IDENTITY, Quat::NAN);
    property!(light.colour, set_colour, Vec3::X, Vec3::splat(2.0));
    property!(light.brightness, set_brightness, 9.0, -1.0);
    property!(light.range, set_range, 9.0, 0.0);
    property!(light.angle, set_angle, 1.0, 45.0);
    property!(light.softness, set_softness, 1.0, 2.0);
    property!(light.halo, set_halo, 1.0, -1.0);
    property!(light.visible, set_visible, false);
    property!(sky.sun_elevation, set_sun_elevation, -0.25, 45.0);
    property!(sky.sun_bearing, set_sun_bearing, 2.0, f32::NAN);
    property!(sky.sun_tint, set_sun_tint, Vec3::X, NOWHERE);
    property!(sky.sky_tint, set_sky_tint, Vec3::Z, NOWHERE);
    property!(sky.ambient, set_ambient, 2.0, -1.0);
    property!(sky.clouds, set_clouds, 1.0, 2.0);
    property!(sky.visibility, set_visibility, 50.0, 0.0);
    trace!((sky.is_used(), Sky::take()?.is_used()));
    Ok(())
}

fn emitters(player: Object, texture: &Texture) -> Result<()> {
    let smoke = Emitter::load("Tests/Smoke")?.particles()?;
    let emitter = Emitter::create(&smoke)?;
    retain(&emitter);
    trace!((emitter.follow(player), emitter.set_parent(None), emitter.set_texture(Some(texture))));
    property!(emitter.position, set_position, Vec3::X, NOWHERE);
    property!(emitter.rotation, set_rotation, Quat::IDENTITY, Quat::NAN);
    property!(emitter.rate, set_rate, 0.0, -1.0);
    property!(emitter.particles, set_particles, &smoke, &Particles::default());
    trace!((emitter.burst(7), emitter.count()));
    Ok(())
}

fn made() -> Result<()> {
    let geometry = Geometry { positions: Vec3::AXES.into(), ..Geometry::default() };
    trace!((Mesh::create(&geometry)?.bounds(), Mesh::create(&Geometry::default()).err()));
    trace!((Texture::create(2, 1, &[9; 8])?.size(), Texture::create(2, 2, &[9; 8]).err()));
    Ok(())
}

fn cameras(player: Object) -> Result<()> {
    trace!((view::screen_size(), view::camera(), view::mouse_motion(), view::transform_of(player)));
    let (older, camera) = (Camera::take()?, Camera::take()?);
    trace!((camera.follow(None), older.is_used(), camera.is_used()));
    retain(&camera);
    property!(camera.position, set_position, Vec3::Z, NOWHERE);
    property!(camera.rotation, set_rotation, Quat::IDENTITY, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    property!(camera.field_of_view, set_field_of_view, std::f32::consts::FRAC_PI_2, 90.0);
    property!(camera.captures_mouse, set_captures_mouse, true);
    trace!((view::project(Vec3::Y), view::project(Vec3::Z * 2.0)));
    Ok(())
}

fn voices(player: Object) -> Result<()> {
    let sound = Sound::load("sandbox_res/sounds/Engine.wav")?;
    trace!((
        sound.seconds(),
        sound.is_placeholder(),
        sound.play(Some(Vec3::X), 1.0),
        sound.play(None, 9.0)
    ));
    let voice = Voice::start(&sound, true)?;
    trace!(voice.place(Some(player), Vec3::Y));
    retain(&sound);
    retain(&voice);
    property!(voice.volume, set_volume, 0.5, -1.0);
    property!(voice.pitch, set_pitch, 2.0, 0.0);
    property!(voice.cutoff, set_cutoff, 800.0, 0.0);
    property!(voice.reach, set_reach, 40.0, f32::NAN);
    property!(voice.playing, set_playing, false);
    trace!((
        voice.drive("rpm", Effect::Pitch, &[Vec2::ONE]),
        voice.drive("rpm", Effect::Pitch, &[Vec2::ONE, Vec2::ZERO])
    ));
    trace!((voice.set_parameter("rpm", 1.0), voice.set_parameter("load", 1.0)));
    Ok(())
}
