//! Puts on the stage what its setting `act` names: a word, and perhaps a resource path after it.

use std::any::Any;

use towbar::prelude::*;
use towbar::world::{Shape, ShapeKind};

#[derive(Default)]
struct Gallery {
    held: Vec<Box<dyn Any>>,
}

impl Gallery {
    fn keep<T: Clone + 'static>(&mut self, resource: T) -> T {
        self.held.push(Box::new(resource.clone()));
        resource
    }

    fn stand(&mut self, path: &str, x: f32) -> Result<(Mesh, Node)> {
        let mesh = Mesh::load(path)?;
        let node = self.keep(Node::create(Some(&mesh))?);
        node.set_position(Vec3::new(x, 0.0, -20.0)).map(|()| (mesh, node))
    }

    fn exhibit(&mut self) -> Result<()> {
        for (file, x) in [
            ("Several.glb", -7.0),
            ("Separate.gltf", -1.5),
            ("Embedded.gltf", 1.2),
            ("Bare.glb", 4.0),
            ("Missing.glb", 9.0),
        ] {
            self.stand(&format!("gallery_res/blender/{file}"), x)?;
        }
        let (mesh, post) = self.stand("gallery_res/blender/Skinned.glb", 7.0)?;
        post.play(Some(&Animation::of(&mesh, "Bend")?), false)?;
        let (glass, pane) = (
            Material::create(Vec4::new(0.2, 0.9, 1.0, 0.5))?,
            self.keep(Node::create(Some(&Mesh::of_shape(ShapeKind::Capsule)?))?),
        );
        glass.set_blend(Blend::Translucent)?;
        pane.set_material(Some(&glass))?;
        pane.set_position(Vec3::new(0.0, 1.0, -16.0))?;
        self.keep(Camera::take()?).set_position(Vec3::new(0.0, 3.5, -9.0))?;
        let (panel, row) = (self.keep(Widget::panel()?), self.keep(Widget::row()?));
        panel.place(Anchor::TopRight, Vec2::ZERO)?;
        row.set_parent(&panel)?;
        self.keep(Widget::image(&Texture::load("gallery_res/blender/colour grid é.png")?)?)
            .set_parent(&row)?;
        self.keep(Widget::label("<b>Größe</b> & [x](y)")?).set_parent(&row)?;
        self.keep(Widget::button("go", "Go")?).set_parent(&panel)
    }

    fn one_of_each(&mut self) -> Result<()> {
        self.stand("gallery_res/blender/Bare.glb", 0.0)?;
        self.keep(Widget::label("here")?);
        self.keep(Camera::take()?);
        let sound = Sound::load("sandbox_res/sounds/Engine.wav")?;
        self.keep(Voice::start(&sound, true)?);
        self.keep(Batch::create(&Mesh::of_shape(ShapeKind::Sphere)?)?)
            .add(Object::local_avatar()?.ok_or("no player")?)?;
        sound.play(None, 1.0)
    }
}

#[export]
impl Mod for Gallery {
    fn enter(&mut self, _: EnterReason) -> Result<()> {
        let act = settings::text("act")?;
        match act.split_once(' ').unwrap_or((&act, "")) {
            _ if instance::side() == Side::Server => {}
            ("mesh", path) => info!("{:?}", self.stand(path, 0.0)?.0.bounds()?),
            ("texture", path) => info!("{}", self.keep(Texture::load(path)?).size()?),
            ("sound", path) => info!("{} s", self.keep(Sound::load(path)?).seconds()?),
            ("exhibit", _) => self.exhibit()?,
            ("each" | "fault", _) => self.one_of_each()?,

            _ => {}
        }
        Ok(())
    }

    fn client_tick(&mut self, _dt: f32) -> Result<()> {
        let act = settings::text("act")?;
        assert!(act != "fault" || time::tick() % 600 != 5, "as it was told to");
        if act == "exhibit" {
            let shape =
                Shape { kind: ShapeKind::Capsule, size: Vec3::ONE, radius: 0.6, height: 3.0 };
            debug::shape(
                shape,
                Vec3::new(-3.0, 1.5, -16.0),
                Quat::IDENTITY,
                Vec4::new(1.0, 1.0, 0.0, 1.0),
            )?;
        }
        Ok(())
    }
}

#[export]
impl StageHooks for Gallery {
    fn button_pressed(&mut self, name: String) -> Result<()> {
        info!("{name} was pressed");
        Ok(())
    }
}
