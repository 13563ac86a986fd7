//! `stage.idl`, for any game that has a stage: where each of a mod's calls leads.
//!
//! One trait has one `impl`, so the calls of the HUD and of lights come into it as macros.

#[macro_use]
mod hud_calls;
#[macro_use]
mod light_calls;

use towbar::{Call, ErrorKind, Quat, Result, Slot, Vec2, Vec3, Vec4};
use towbar_world::idl::{Shape, ShapeKind};
use towbar_world::{Object, Transform};

use crate::cameras::CameraState;
use crate::canvas::{self, CanvasState, Mark, Words};
use crate::held::Price;
use crate::hud::{self, Options, Sort, Steps, WidgetState};
use crate::idl::*;
use crate::lighting::{self, Beam, LightState};
use crate::materials::MaterialState;
use crate::nodes::{Axes, Movement, NodeState};
use crate::numbers::{self, each_within, known, within};
use crate::particles::{self, EmitterFields};
use crate::voices::{CUTOFFS, PITCHES, VOLUMES};
use crate::{HasStage, Stage};

type C<'a, 'b> = &'a mut Call<'b>;

/// For each property, its getter, its setter, where the stage keeps it, and the check of a new value.
macro_rules! properties {
    ($resource:ty, |$stage:ident, $key:ident, $value:ident| {
        $($get:ident, $set:ident: $type:ty = $place:expr, $checked:expr;)*
    }) => {$(
        fn $get(&mut self, _: C, this: $resource) -> Result<$type> {
            let ($stage, $key) = (self.stage().0, this.0);
            Ok($place.given())
        }

        fn $set(&mut self, _: C, this: $resource, $value: $type) -> Result {
            let ($stage, $key) = (self.stage().0, this.0);
            $place = $checked;
            Ok(())
        }
    )*};
}

/// What the stage keeps, as the API has it.
trait Given<T> {
    fn given(self) -> T;
}

macro_rules! given {
    ($($kept:ty => $type:ty: |$own:ident| $made:expr;)*) => {$(
        impl Given<$type> for $kept {
            fn given(self) -> $type {
                let $own = self;
                $made
            }
        }
    )*};
}

given! {
    f32 => f32: |it| it;
    bool => bool: |it| it;
    i32 => i32: |it| it;
    u32 => u32: |it| it;
    Align => Align: |it| it;
    Blend => Blend: |it| it;
    [f32; 2] => Vec2: |it| it.into();
    [f32; 3] => Vec3: |it| it.into();
    [f32; 4] => Vec4: |it| it.into();
    glam::Vec3 => Vec3: |it| it.to_array().into();
    glam::Quat => Quat: |it| it.to_array().into();
}

macro_rules! releases {
    ($($name:ident: $resource:ty, $($held:ident).+;)*) => {$(
        fn $name(&mut self, this: $resource) {
            self.stage().0.$($held).+.remove(this.0);
        }
    )*};
}

fn widget<G: HasStage>(
    game: &mut G,
    call: C,
    sort: Sort,
    name: &str,
    text: &str,
) -> Result<Widget> {
    let state = WidgetState::new(sort, name, text)?;
    game.stage().0.widgets.add(state, call, Price::WIDGET).map(Widget)
}

impl<G: HasStage> StageApi for G {
    releases! {
        release_mesh: Mesh, meshes;
        release_texture: Texture, textures;
        release_material: Material, materials;
        release_animation: Animation, animations;
        release_node: Node, nodes;
        release_widget: Widget, widgets;
        release_canvas: Canvas, canvases;
        release_light: Light, lighting.lights;
        release_sky: Sky, lighting.skies;
        release_emitter: Emitter, emitters.held;
        release_camera: Camera, cameras;
        release_sound: Sound, sounds;
        release_voice: Voice, voices.held;
    }

    fn mesh_load(&mut self, call: C, path: &str) -> Result<Mesh> {
        let (stage, _) = self.stage();
        stage.meshes.add(stage.library.load(call, path)?, call, Price::FREE).map(Mesh)
    }

    fn mesh_of_shape(&mut self, call: C, kind: ShapeKind) -> Result<Mesh> {
        let (stage, _) = self.stage();
        stage
            .meshes
            .add(
                stage.library.shape(known(kind, kind.0, ShapeKind::Cylinder.0)?),
                call,
                Price::FREE,
            )
            .map(Mesh)
    }

    fn mesh_create(&mut self, call: C, geometry: Geometry) -> Result<Mesh> {
        let (stage, _) = self.stage();
        stage.meshes.add(stage.made.mesh(call, geometry)?, call, Price::FREE).map(Mesh)
    }

    fn mesh_bounds(&mut self, _: C, this: Mesh) -> Result<Bounds> {
        let [min, max] = self.stage().0.meshes[this.0].data().bounds.map(Given::given);
        Ok(Bounds { min, max })
    }

    fn mesh_animations(&mut self, _: C, this: Mesh) -> Result<Vec<String>> {
        Ok(self.stage().0.meshes[this.0]
            .data()
            .clips
            .iter()
            .map(|clip| clip.name.clone())
            .collect())
    }

    fn mesh_is_placeholder(&mut self, _: C, this: Mesh) -> Result<bool> {
        Ok(self.stage().0.meshes[this.0].is_placeholder.get())
    }

    fn texture_load(&mut self, call: C, path: &str) -> Result<Texture> {
        let (stage, _) = self.stage();
        stage.textures.add(stage.library.load(call, path)?, call, Price::FREE).map(Texture)
    }

    fn texture_create(
        &mut self,
        call: C,
        width: u32,
        height: u32,
        pixels: &[u8],
    ) -> Result<Texture> {
        let (stage, _) = self.stage();
        let made = stage.made.texture(call, [width, height], pixels)?;
        stage.textures.add(made, call, Price::FREE).map(Texture)
    }

    fn texture_size(&mut self, _: C, this: Texture) -> Result<Vec2> {
        Ok(self.stage().0.textures[this.0].data().size.map(|side| side as f32).into())
    }

    fn texture_is_placeholder(&mut self, _: C, this: Texture) -> Result<bool> {
        Ok(self.stage().0.textures[this.0].is_placeholder.get())
    }

    fn material_create(&mut self, call: C, colour: Vec4) -> Result<Material> {
        let state = MaterialState::shared(numbers::colour(colour)?);
        self.stage().0.materials.add(state, call, Price::FREE).map(Material)
    }

    properties!(Material, |stage, key, value| {
        material_colour, material_set_colour: Vec4 = stage.materials[key].borrow_mut().colour, numbers::colour(value)?;
        material_glow, material_set_glow: Vec3 = stage.materials[key].borrow_mut().glow, numbers::light(value.to_array())?;
        material_roughness, material_set_roughness: f32 = stage.materials[key].borrow_mut().roughness,
            within("roughness", value, 0.0, 1.0)?;
        material_metalness, material_set_metalness: f32 = stage.materials[key].borrow_mut().metalness,
            within("metalness", value, 0.0, 1.0)?;
        material_blend, material_set_blend: Blend = stage.materials[key].borrow_mut().blend,
            known(value, value.0, Blend::Additive.0)?;
    });

    fn material_set_texture(&mut self, _: C, this: Material, texture: Option<Texture>) -> Result {
        let (stage, _) = self.stage();
        stage.materials[this.0].borrow_mut().texture =
            texture.map(|it| stage.textures[it.0].clone());
        Ok(())
    }

    fn animation_of(&mut self, call: C, mesh: Mesh, name: &str) -> Result<Animation> {
        let (stage, _) = self.stage();
        let source = stage.meshes[mesh.0].clone();
        let (data, name) = (source.data(), hud::text(name)?);
        if data.clip(&name).is_none() && !source.is_placeholder.get() {
            let known =
                Vec::from_iter(data.clips.iter().take(8).map(|clip| format!("`{}`", clip.name)));
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            let refusal = format!("`{}` has no animation `{name}`; it has {known}", source.path);
            return Err(ErrorKind::NotFound.because(refusal));
        }
        stage
            .animations
            .add(Movement { source, name: name.into() }, call, Price::FREE)
            .map(Animation)
    }

    fn animation_seconds(&mut self, _: C, this: Animation) -> Result<f32> {
        Ok(self.stage().0.animations[this.0].seconds())
    }

    fn node_create(&mut self, call: C, mesh: Option<Mesh>) -> Result<Node> {
        let (stage, _) = self.stage();
        let state = NodeState::new(mesh.map(|it| stage.meshes[it.0].clone()));
        stage.nodes.add(state, call, Price::NODE).map(Node)
    }

    fn node_set_mesh(&mut self, _: C, this: Node, mesh: Option<Mesh>) -> Result {
        let (stage, _) = self.stage();
        stage.nodes[this.0].mesh = mesh.map(|it| stage.meshes[it.0].clone());
        Ok(())
    }

    fn node_set_material(&mut self, _: C, this: Node, material: Option<Material>) -> Result {
        let (stage, _) = self.stage();
        stage.nodes[this.0].material = material.map(|it| stage.materials[it.0].clone());
        Ok(())
    }

    fn node_set_parent(&mut self, _: C, this: Node, parent: Option<Node>) -> Result {
        self.stage().0.hang(this.0, parent.map_or(Axes::Object(None), |it| Axes::Node(it.0)))
    }

    fn node_follow(&mut self, _: C, this: Node, object: Object) -> Result {
        self.stage().0.hang(this.0, Axes::Object(Some(object)))
    }

    properties!(Node, |stage, key, value| {
        node_position, node_set_position: Vec3 = stage.nodes[key].place.position, numbers::position(value)?;
        node_rotation, node_set_rotation: Quat = stage.nodes[key].place.rotation, numbers::rotation(value)?;
        node_scale, node_set_scale: Vec3 = stage.nodes[key].place.scale, numbers::scale(value)?;
        node_tint, node_set_tint: Vec4 = stage.nodes[key].tint, numbers::light(value.to_array())?;
        node_visible, node_set_visible: bool = stage.nodes[key].is_visible, value;
        node_animation_time, node_set_animation_time: f32 = stage.nodes[key].time,
            within("an animation's time", value, 0.0, 1e9)?;
        node_animation_speed, node_set_animation_speed: f32 = stage.nodes[key].speed,
            within("an animation's speed", value, -1e3, 1e3)?;
    });

    fn node_world_transform(&mut self, _: C, this: Node) -> Result<Option<Transform>> {
        let (stage, world) = self.stage();
        Ok(stage.locate(world, this.0).map(|(place, _)| place.into()))
    }

    fn node_play(&mut self, _: C, this: Node, animation: Option<Animation>, loops: bool) -> Result {
        let (stage, _) = self.stage();
        let node = &mut stage.nodes[this.0];
        (node.movement, node.loops, node.time) =
            (animation.map(|it| stage.animations[it.0].clone()), loops, 0.0);
        Ok(())
    }

    fn batch_create(&mut self, call: C, mesh: Mesh) -> Result<Batch> {
        let (stage, _) = self.stage();
        stage.batches.create(call, stage.meshes[mesh.0].clone()).map(Batch)
    }

    fn batch_set_material(&mut self, _: C, this: Batch, material: Option<Material>) -> Result {
        let (stage, _) = self.stage();
        stage.batches.all[this.0].material = material.map(|it| stage.materials[it.0].clone());
        Ok(())
    }

    fn batch_set(&mut self, call: C, this: Batch, instances: Vec<Instance>) -> Result {
        self.stage().0.batches.set(call, this.0, &instances)
    }

    fn batch_add(&mut self, call: C, this: Batch, object: Object) -> Result<Slot> {
        self.stage().0.batches.add(call, this.0, object)
    }

    fn batch_remove(&mut self, call: C, this: Batch, object: Object) -> Result {
        self.stage().0.batches.remove(call, this.0, object);
        Ok(())
    }

    fn release_batch(&mut self, this: Batch) {
        self.stage().0.batches.release(this.0);
    }

    fn instances_fetch(&mut self, call: C) -> Result {
        self.stage().0.batches.fill(call)
    }

    fn instances_store(&mut self, call: C) -> Result {
        self.stage().0.batches.take(call)
    }

    fn debug_line(&mut self, call: C, from: Vec3, to: Vec3, colour: Vec4) -> Result {
        let ends = [numbers::position(from)?, numbers::position(to)?];
        self.stage().0.lines.add(call, &[ends], numbers::colour(colour)?)
    }

    fn debug_shape(
        &mut self,
        call: C,
        shape: Shape,
        position: Vec3,
        rotation: Quat,
        colour: Vec4,
    ) -> Result {
        let lines = crate::lines::outline(
            shape,
            numbers::position(position)?,
            numbers::rotation(rotation)?,
        )?;
        self.stage().0.lines.add(call, &lines, numbers::colour(colour)?)
    }

    widget_calls!();
    canvas_calls!();
    light_calls!();
    emitter_calls!();

    fn camera_take(&mut self, call: C) -> Result<Camera> {
        let (stage, world) = self.stage();
        let state = CameraState::at(stage.eye(world).1);
        stage.cameras.add(state, call, Price::CAMERA).map(Camera)
    }

    fn camera_follow(&mut self, _: C, this: Camera, object: Option<Object>) -> Result {
        self.stage().0.cameras[this.0].object = object;
        Ok(())
    }

    properties!(Camera, |stage, key, value| {
        camera_position, camera_set_position: Vec3 = stage.cameras[key].place.position, numbers::position(value)?;
        camera_rotation, camera_set_rotation: Quat = stage.cameras[key].place.rotation, numbers::rotation(value)?;
        camera_field_of_view, camera_set_field_of_view: f32 = stage.cameras[key].field_of_view,
            within("a field of view, in radians,", value, 0.05, 2.8)?;
        camera_captures_mouse, camera_set_captures_mouse: bool = stage.cameras[key].captures_mouse, value;
    });

    fn camera_is_used(&mut self, _: C, this: Camera) -> Result<bool> {
        let (stage, world) = self.stage();
        Ok(stage.eye(world).0 == Some(this.0))
    }

    fn view_screen_size(&mut self, _: C) -> Result<Vec2> {
        Ok(self.stage().0.frame.screen.into())
    }

    fn view_camera(&mut self, _: C) -> Result<Transform> {
        let (stage, world) = self.stage();
        Ok(stage.eye(world).1.place().into())
    }

    fn view_project(&mut self, _: C, point: Vec3) -> Result<Option<Vec2>> {
        let (stage, world) = self.stage();
        Ok(stage
            .eye(world)
            .1
            .project(numbers::position(point)?, stage.frame.screen)
            .map(Into::into))
    }

    fn view_transform_of(&mut self, _: C, object: Object) -> Result<Transform> {
        let (stage, world) = self.stage();
        let gone = || ErrorKind::DeadHandle.because("the object is gone");
        world.transform_between(object, stage.frame.fraction).ok_or_else(gone)
    }

    fn view_mouse_motion(&mut self, _: C) -> Result<Vec2> {
        Ok(self.stage().0.frame.mouse.into())
    }

    fn sound_load(&mut self, call: C, path: &str) -> Result<Sound> {
        let (stage, _) = self.stage();
        stage.sounds.add(stage.library.load(call, path)?, call, Price::FREE).map(Sound)
    }

    fn sound_seconds(&mut self, _: C, this: Sound) -> Result<f32> {
        Ok(self.stage().0.sounds[this.0].data().seconds())
    }

    fn sound_is_placeholder(&mut self, _: C, this: Sound) -> Result<bool> {
        Ok(self.stage().0.sounds[this.0].is_placeholder.get())
    }

    fn sound_play(&mut self, call: C, this: Sound, at: Option<Vec3>, volume: f32) -> Result {
        let (stage, _) = self.stage();
        let mut voice = stage.voices.fresh(stage.sounds[this.0].clone(), false);
        voice.source = at.map(numbers::position).transpose()?.map(|at| (None, at));
        voice.volume = within("a volume", volume, VOLUMES.0, VOLUMES.1)?;
        stage.voices.let_loose(call, voice);
        Ok(())
    }

    fn voice_start(&mut self, call: C, sound: Sound, loops: bool) -> Result<Voice> {
        let (stage, _) = self.stage();
        let voice = stage.voices.fresh(stage.sounds[sound.0].clone(), loops);
        stage.voices.held.add(voice, call, Price::VOICE).map(Voice)
    }

    fn voice_place(&mut self, _: C, this: Voice, object: Option<Object>, position: Vec3) -> Result {
        numbers::position(position)
            .map(|it| self.stage().0.voices.held[this.0].source = Some((object, it)))
    }

    properties!(Voice, |stage, key, value| {
        voice_volume, voice_set_volume: f32 = stage.voices.held[key].volume, within("a volume", value, VOLUMES.0, VOLUMES.1)?;
        voice_pitch, voice_set_pitch: f32 = stage.voices.held[key].pitch, within("a pitch", value, PITCHES.0, PITCHES.1)?;
        voice_cutoff, voice_set_cutoff: f32 = stage.voices.held[key].cutoff, within("a cutoff", value, CUTOFFS.0, CUTOFFS.1)?;
        voice_reach, voice_set_reach: f32 = stage.voices.held[key].reach, within("a reach", value, 1.0, 1e5)?;
    });

    fn voice_playing(&mut self, _: C, this: Voice) -> Result<bool> {
        Ok(self.stage().0.voices.held[this.0].is_playing())
    }

    fn voice_set_playing(&mut self, _: C, this: Voice, value: bool) -> Result {
        self.stage().0.voices.set_playing(this.0, value);
        Ok(())
    }

    fn voice_drive(
        &mut self,
        _: C,
        this: Voice,
        parameter: &str,
        effect: Effect,
        curve: Vec<Vec2>,
    ) -> Result {
        self.stage().0.voices.held[this.0].drive(
            parameter,
            known(effect, effect.0, Effect::Cutoff.0)?,
            &curve,
        )
    }

    fn voice_set_parameter(&mut self, _: C, this: Voice, parameter: &str, value: f32) -> Result {
        self.stage().0.voices.held[this.0].set_parameter(parameter, value)
    }
}
