//! `world.idl`, for any game that has a world.

use towbar::{Call, ErrorKind, Quat, Result, Vec3};

use crate::components::Run;
use crate::idl::{Blueprint, ComponentType, WorldApi};
use crate::{Body, HasWorld, Object, Transform, numbers};

impl<G: HasWorld> WorldApi for G {
    fn object_find(&mut self, _: &mut Call<'_>, name: &str) -> Result<Option<Object>> {
        Ok(self.world().find(name))
    }

    fn object_all(&mut self, call: &mut Call<'_>) -> Result<Vec<Object>> {
        call.charge(self.world().entities.len() as u64 * 100)?;
        Ok(self.world().objects().collect())
    }

    fn object_id(&mut self, _: &mut Call<'_>, this: Object) -> Result<u64> {
        Ok(this.0)
    }

    fn object_name(&mut self, _: &mut Call<'_>, this: Object) -> Result<String> {
        alive(self.world().name(this).map(str::to_owned))
    }

    fn object_transform(&mut self, _: &mut Call<'_>, this: Object) -> Result<Transform> {
        alive(self.world().transform(this))
    }

    fn object_teleport(
        &mut self,
        _: &mut Call<'_>,
        this: Object,
        position: Vec3,
        rotation: Quat,
    ) -> Result {
        let position = numbers::vector("position", position, numbers::DISTANCE)?;
        self.world().teleport(this, position, numbers::rotation(rotation)?);
        Ok(())
    }

    fn object_holds(&mut self, _: &mut Call<'_>, this: Object, action: &str) -> Result<bool> {
        self.world().holds(this, action)
    }

    fn object_despawn(&mut self, call: &mut Call<'_>, this: Object) -> Result {
        let world = self.world();
        if !world.spawned_by.get_mut(&call.caller()).is_some_and(|spawned| spawned.remove(&this)) {
            return Err(ErrorKind::InvalidArgument
                .because("a mod can remove only the objects that it spawned"));
        }
        world.destroy(this);
        call.retire(this);
        Ok(())
    }

    fn is_body(&mut self, this: Object) -> bool {
        self.world().body(this).is_some_and(|body| body.is_dynamic())
    }

    fn body_mass(&mut self, _: &mut Call<'_>, this: Body) -> Result<f32> {
        alive(self.world().body(this.into()).map(|body| body.mass()))
    }

    fn body_velocity(&mut self, _: &mut Call<'_>, this: Body) -> Result<Vec3> {
        alive(self.world().body(this.into()).map(|body| numbers::vec3(body.linvel())))
    }

    fn body_angular_velocity(&mut self, _: &mut Call<'_>, this: Body) -> Result<Vec3> {
        alive(self.world().body(this.into()).map(|body| numbers::vec3(body.angvel())))
    }

    fn body_add_force(&mut self, _: &mut Call<'_>, this: Body, force: Vec3, at: Vec3) -> Result {
        let force = numbers::vector("force", force, numbers::FORCE)?;
        let at = numbers::vector("point", at, numbers::DISTANCE)?;
        alive(
            self.world().body_mut(this.into()).map(|body| body.add_force_at_point(force, at, true)),
        )
    }

    fn body_add_torque(&mut self, _: &mut Call<'_>, this: Body, torque: Vec3) -> Result {
        let torque = numbers::vector("torque", torque, numbers::FORCE)?;
        alive(self.world().body_mut(this.into()).map(|body| body.add_torque(torque, true)))
    }

    fn blueprint_load(&mut self, call: &mut Call<'_>, name: &str) -> Result<Blueprint> {
        if call.is_starting() {
            return Err(ErrorKind::WrongTime
                .because("blueprints are read after `start`; load them in `enter`"));
        }
        call.charge(self.world().blueprints.search_fuel(name))?;
        self.world().blueprints.find(name)
    }

    fn blueprint_components(&mut self, _: &mut Call<'_>, this: Blueprint) -> Result<Vec<String>> {
        Ok(self.world().blueprints.prototype(this).component_names().map(str::to_owned).collect())
    }

    fn blueprint_spawn(
        &mut self,
        call: &mut Call<'_>,
        this: Blueprint,
        name: &str,
        position: Vec3,
    ) -> Result<Object> {
        let prototype = self.world().blueprints.prototype(this).clone();
        self.world().spawn_for(Some(call.caller()), &prototype, name, position)
    }

    // The world keeps every blueprint for as long as it lasts.
    fn release_blueprint(&mut self, _: Blueprint) {}

    fn components_define(
        &mut self,
        call: &mut Call<'_>,
        component: ComponentType,
        run: Run,
    ) -> Result {
        if !call.is_starting() {
            return Err(ErrorKind::WrongTime.because("components are defined in `start`"));
        }
        self.world().components.define(call.mod_id(), component, run)
    }
}

/// The host has checked the handle, so this fails only if the world forgot to retire it.
fn alive<T>(found: Option<T>) -> Result<T> {
    found.ok_or_else(|| ErrorKind::DeadHandle.because("the object is gone"))
}
