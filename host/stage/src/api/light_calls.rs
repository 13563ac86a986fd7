//! Where the calls of `Light`, `Sky` and `Emitter` lead.

/// The calls that say where a light or an emitter is.
macro_rules! mounts {
    ($resource:ty, $($held:ident).+, $set_parent:ident, $follow:ident) => {
        fn $set_parent(&mut self, _: C, this: $resource, parent: Option<Node>) -> Result {
            let axes = parent.map_or(Axes::Object(None), |it| Axes::Node(it.0));
            self.stage().0.$($held).+[this.0].mount.axes = axes;
            Ok(())
        }

        fn $follow(&mut self, _: C, this: $resource, object: Object) -> Result {
            self.stage().0.$($held).+[this.0].mount.axes = Axes::Object(Some(object));
            Ok(())
        }
    };
}

macro_rules! light_calls {
    () => {
        fn light_point(&mut self, call: C, colour: Vec3, brightness: f32, range: f32) -> Result<Light> {
            let state = LightState::new(Beam::Point, colour, brightness, range)?;
            self.stage().0.lighting.lights.add(state, call, Price::LIGHT).map(Light)
        }

        fn light_spot(
            &mut self,
            call: C,
            colour: Vec3,
            brightness: f32,
            range: f32,
            angle: f32,
        ) -> Result<Light> {
            let mut state = LightState::new(Beam::Spot, colour, brightness, range)?;
            state.fields.angle = lighting::angle(angle)?;
            self.stage().0.lighting.lights.add(state, call, Price::LIGHT).map(Light)
        }

        mounts!(Light, lighting.lights, light_set_parent, light_follow);

        properties!(Light, |stage, key, value| {
            light_position, light_set_position: Vec3 = stage.lighting.lights[key].mount.place.position, numbers::position(value)?;
            light_rotation, light_set_rotation: Quat = stage.lighting.lights[key].mount.place.rotation, numbers::rotation(value)?;
            light_colour, light_set_colour: Vec3 = stage.lighting.lights[key].fields.colour, lighting::colour(value)?;
            light_brightness, light_set_brightness: f32 = stage.lighting.lights[key].fields.brightness, lighting::brightness(value)?;
            light_range, light_set_range: f32 = stage.lighting.lights[key].fields.range, lighting::range(value)?;
            light_angle, light_set_angle: f32 = stage.lighting.lights[key].fields.angle, lighting::angle(value)?;
            light_softness, light_set_softness: f32 = stage.lighting.lights[key].fields.softness, within("softness", value, 0.0, 1.0)?;
            light_halo, light_set_halo: f32 = stage.lighting.lights[key].fields.halo, within("a halo's width", value, 0.0, 100.0)?;
            light_visible, light_set_visible: bool = stage.lighting.lights[key].fields.visible, value;
        });

        fn sky_take(&mut self, call: C) -> Result<Sky> {
            let (stage, world) = self.stage();
            stage.lighting.follow_sky(world);
            stage.lighting.skies.add(stage.sky().1.clone(), call, Price::CAMERA).map(Sky)
        }

        properties!(Sky, |stage, key, value| {
            sky_sun_elevation, sky_set_sun_elevation: f32 = stage.lighting.skies[key].sun_elevation,
                within("the sun's elevation, in radians,", value, -1.57, 1.57)?;
            sky_sun_bearing, sky_set_sun_bearing: f32 = stage.lighting.skies[key].sun_bearing, within("a bearing", value, -1e6, 1e6)?;
            sky_sun_tint, sky_set_sun_tint: Vec3 = stage.lighting.skies[key].sun_tint, numbers::light(value.to_array())?;
            sky_sky_tint, sky_set_sky_tint: Vec3 = stage.lighting.skies[key].sky_tint, numbers::light(value.to_array())?;
            sky_ambient, sky_set_ambient: f32 = stage.lighting.skies[key].ambient, within("`ambient`", value, 0.0, 100.0)?;
            sky_clouds, sky_set_clouds: f32 = stage.lighting.skies[key].clouds, within("`clouds`", value, 0.0, 1.0)?;
            sky_visibility, sky_set_visibility: f32 = stage.lighting.skies[key].visibility, within("visibility", value, 10.0, 1e5)?;
        });

        fn sky_is_used(&mut self, _: C, this: Sky) -> Result<bool> {
            Ok(self.stage().0.sky().0 == Some(this.0))
        }
    };
}

macro_rules! emitter_calls {
    () => {
        fn emitter_create(&mut self, call: C, particles: Particles) -> Result<Emitter> {
            let (design, emitters) = (EmitterFields::checked(&particles)?, &mut self.stage().0.emitters);
            let state = emitters.fresh(call.ledger(), Some(call.caller()), design);
            emitters.held.add(state, call, Price::EMITTER).map(Emitter)
        }

        fn emitter_load(&mut self, call: C, blueprint: &str) -> Result<Emitter> {
            let state = Stage::emitter_of_blueprint(self, call, blueprint)?;
            self.stage().0.emitters.held.add(state, call, Price::EMITTER).map(Emitter)
        }

        mounts!(Emitter, emitters.held, emitter_set_parent, emitter_follow);

        properties!(Emitter, |stage, key, value| {
            emitter_position, emitter_set_position: Vec3 = stage.emitters.held[key].mount.place.position, numbers::position(value)?;
            emitter_rotation, emitter_set_rotation: Quat = stage.emitters.held[key].mount.place.rotation, numbers::rotation(value)?;
            emitter_rate, emitter_set_rate: f32 = stage.emitters.held[key].design.rate, particles::rate(value)?;
        });

        fn emitter_particles(&mut self, _: C, this: Emitter) -> Result<Particles> {
            Ok(self.stage().0.emitters.held[this.0].design.record())
        }

        fn emitter_set_particles(&mut self, _: C, this: Emitter, value: Particles) -> Result {
            EmitterFields::checked(&value).map(|it| self.stage().0.emitters.held[this.0].design = it)
        }

        fn emitter_set_texture(&mut self, _: C, this: Emitter, texture: Option<Texture>) -> Result {
            let (stage, _) = self.stage();
            stage.emitters.held[this.0].texture = texture.map(|it| stage.textures[it.0].clone());
            Ok(())
        }

        fn emitter_burst(&mut self, call: C, this: Emitter, count: u32) -> Result {
            let (stage, world) = self.stage();
            stage.burst(world, call, this.0, count)
        }

        fn emitter_count(&mut self, _: C, this: Emitter) -> Result<u32> {
            Ok(self.stage().0.emitters.held[this.0].flight.count() as u32)
        }
    };
}
