//! Each function of `world.idl`.

use towbar::catalog::text::fold;
use towbar::{Any, Call, Quat, Result, Slot, Vec2, Vec3};

use super::dynamic::any_of;
use super::{OBJECT_FUEL, changing, charge_for_row, listed, not_starting, parse_json, searched};
use crate::components::{Behaviour, Run};
use crate::fields::Schema;
use crate::idl::{
    Asset, Blueprint, Character, Delivery, Filter, Hit, Layout, Movement, Prefab, Shape, Solid,
    WorldApi,
};
use crate::numbers::{DISTANCE, FORCE, vec3, vector};
use crate::objects::{Connection, alive};
use crate::physics::Push;
use crate::scenes::Sort;
use crate::scripts::{Forget, Run as RunScripts, Server};
use crate::signals::Handler;
use crate::{Body, HasWorld, Object, Phases, Press, Transform, invalid};

/// Keeps the signatures on one line.
type C<'a, 'c> = &'a mut Call<'c>;

impl<G: HasWorld> WorldApi for G {
    fn object_find(&mut self, call: C, name: &str) -> Result<Option<Object>> {
        not_starting(call).map(|()| self.world().find(name))
    }

    fn object_at_path(&mut self, call: C, path: &str) -> Result<Option<Object>> {
        self.world().path_for(call, None, path)
    }

    fn object_local_avatar(&mut self, call: C) -> Result<Option<Object>> {
        not_starting(call).map(|()| self.world().avatar())
    }

    fn object_avatars(&mut self, call: C) -> Result<Vec<Object>> {
        listed(call, self.world().avatars().into_iter())
    }

    fn object_with_id(&mut self, call: C, id: &str) -> Result<Option<Object>> {
        let objects = &self.world().objects;
        not_starting(call).map(|()| objects.with_id(id).filter(|&found| objects.is_awake(found)))
    }

    fn object_all(&mut self, call: C) -> Result<Vec<Object>> {
        let world = &*self.world();
        world.listed_awake(call, world.objects.all.iter().copied())
    }

    fn object_in_class(&mut self, call: C, name: &str) -> Result<Vec<Object>> {
        listed(call, self.world().in_class(name))
    }

    fn object_with_component(&mut self, call: C, component: &str) -> Result<Vec<Object>> {
        let table = self.world().table_for(call, component)?;
        let world = &*self.world();
        world.listed_awake(call, world.components[table].rows.objects().iter().copied())
    }

    fn object_id(&mut self, _: C, this: Object) -> Result<String> {
        alive(self.world().id(this).map(str::to_owned))
    }

    fn object_name(&mut self, _: C, this: Object) -> Result<String> {
        alive(self.world().name(this).map(str::to_owned))
    }

    fn object_path(&mut self, _: C, this: Object) -> Result<String> {
        Ok(self.world().objects.path(this))
    }

    fn object_parent(&mut self, _: C, this: Object) -> Result<Option<Object>> {
        let objects = &self.world().objects;
        Ok(objects.parent(this).filter(|&parent| objects.is_awake(parent)))
    }

    fn object_children(&mut self, call: C, this: Object) -> Result<Vec<Object>> {
        let world = &*self.world();
        world.listed_awake(call, world.objects.children(this))
    }

    fn object_child(&mut self, call: C, this: Object, path: &str) -> Result<Option<Object>> {
        self.world().path_for(call, Some(this), path)
    }

    fn object_set_parent(&mut self, call: C, this: Object, parent: Option<Object>) -> Result {
        self.world().objects.charge_for_family(call, this)?;
        self.world().told_for(call, |world| world.set_parent(this, parent))
    }

    fn object_classes(&mut self, _: C, this: Object) -> Result<Vec<String>> {
        Ok(alive(self.world().objects.identity(this))?
            .classes
            .iter()
            .map(|it| it.to_string())
            .collect())
    }

    fn object_add_class(&mut self, call: C, this: Object, name: &str) -> Result {
        self.world().told_for(call, |world| world.set_class(this, name, true))
    }

    fn object_remove_class(&mut self, call: C, this: Object, name: &str) -> Result {
        self.world().told_for(call, |world| world.set_class(this, name, false))
    }

    fn object_despawn(&mut self, call: C, this: Object) -> Result {
        changing(call)?;
        self.world().objects.charge_for_family(call, this)?;
        self.world().despawn(this)
    }

    fn object_transform(&mut self, _: C, this: Object) -> Result<Transform> {
        alive(self.world().transform(this))
    }

    fn object_teleport(&mut self, call: C, this: Object, position: Vec3, rotation: Quat) -> Result {
        self.world().objects.charge_for_family(call, this)?;
        self.world().teleport(this, position, rotation)
    }

    fn object_track(&mut self, call: C, this: Object) -> Result<Slot> {
        self.world().objects.track(call, this)
    }

    fn object_untrack(&mut self, call: C, this: Object) -> Result {
        self.world().objects.untrack(call, this);
        Ok(())
    }

    fn transforms_fetch(&mut self, call: C) -> Result {
        self.world().objects.fill_transforms(call)
    }

    fn transforms_store(&mut self, call: C) -> Result {
        let world = self.world();
        world.require_server("moves objects")?;
        world.objects.take_transforms(call).map(|()| world.simulation().follow_changes())
    }

    fn object_components(&mut self, _: C, this: Object) -> Result<Vec<String>> {
        let world = &*self.world();
        let tables =
            alive(world.objects.identity(this))?.tables.iter().map(|&it| &world.components[it]);
        Ok(tables
            .filter(|table| !table.is_retired)
            .map(|table| table.schema.name.clone())
            .collect())
    }

    fn object_has(&mut self, _: C, this: Object, component: &str) -> Result<bool> {
        let tables = &self.world().components;
        Ok(tables.get(component).is_some_and(|table| tables[table].rows.contains(this)))
    }

    fn object_get(
        &mut self,
        call: C,
        this: Object,
        component: &str,
        pointer: &str,
    ) -> Result<String> {
        charge_for_row(self.world(), call, this, component)?;
        Ok(self.world().get(this, component, pointer)?.to_string())
    }

    fn object_set(
        &mut self,
        call: C,
        this: Object,
        component: &str,
        pointer: &str,
        json: &str,
    ) -> Result {
        changing(call)?;
        charge_for_row(self.world(), call, this, component)?;
        let json = parse_json(call, json)?;
        self.world().paid_for(call, |world| world.set(this, component, pointer, &json))
    }

    fn object_field(&mut self, call: C, this: Object, component: &str, at: &str) -> Result<Any> {
        charge_for_row(self.world(), call, this, component)?;
        self.world().get(this, component, at).map(any_of)
    }

    fn object_set_field(&mut self, call: C, this: Object, name: &str, at: &str, to: Any) -> Result {
        changing(call)?;
        charge_for_row(self.world(), call, this, name)?;
        let json = self.world().json_of(call, to)?;
        self.world().paid_for(call, |world| world.set(this, name, at, &json))
    }

    fn object_add_component(
        &mut self,
        call: C,
        this: Object,
        component: &str,
        json: &str,
    ) -> Result {
        changing(call)?;
        self.world().table_for(call, component)?;
        self.world().objects.charge_for_family(call, this)?;
        let fields = parse_json(call, if json.trim().is_empty() { "{}" } else { json })?;
        self.world().told_for(call, |world| world.add_component(this, component, &fields))
    }

    fn object_remove_component(&mut self, call: C, this: Object, component: &str) -> Result {
        changing(call)?;
        charge_for_row(self.world(), call, this, component)?;
        self.world().remove_component(this, component)
    }

    fn object_row(&mut self, call: C, this: Object, component: &str) -> Result<Option<Vec<u8>>> {
        self.world().give_row(call, this, component)
    }

    fn object_set_row(&mut self, call: C, this: Object, component: &str, row: &[u8]) -> Result {
        self.world().take_row_from(call, this, component, row)
    }

    fn object_emit(
        &mut self,
        call: C,
        this: Object,
        signal: &str,
        other: Option<Object>,
        detail: &str,
    ) -> Result {
        changing(call)?;
        call.count_event()?;
        self.world().emit(this, signal, other, detail)
    }

    fn object_connect(
        &mut self,
        call: C,
        this: Object,
        signal: &str,
        target: Object,
        handler: &str,
    ) -> Result {
        let handler = self.world().handler(handler, Some(call.mod_id())).map_err(invalid);
        let connection =
            Connection { signal: signal.into(), target, handler: searched(call, handler)? };
        self.world().connect(this, connection)
    }

    fn object_disconnect(
        &mut self,
        _: C,
        this: Object,
        signal: &str,
        target: Object,
        handler: &str,
    ) -> Result<bool> {
        self.world().disconnect(
            this,
            &Connection { signal: signal.into(), target, handler: fold(handler).into() },
        )
    }

    fn object_is_avatar(&mut self, _: C, this: Object) -> Result<bool> {
        Ok(self.world().players.steering(this).is_some())
    }

    fn object_player_name(&mut self, _: C, this: Object) -> Result<Option<String>> {
        Ok(self.world().player_name(this).map(String::from))
    }

    fn object_player_id(&mut self, _: C, this: Object) -> Result<Option<String>> {
        Ok(self.world().player_id(this))
    }

    fn object_hand_over(&mut self, call: C, this: Object, to: Object) -> Result {
        not_starting(call)?;
        self.world().hand_over(this, to, call.caller())
    }

    fn object_is_local_avatar(&mut self, _: C, this: Object) -> Result<bool> {
        Ok(self.world().is_local_avatar(this))
    }

    fn object_holds(&mut self, call: C, this: Object, action: &str) -> Result<bool> {
        searched(call, self.world().holds(this, action))
    }

    fn object_action(&mut self, call: C, this: Object, action: &str) -> Result<Press> {
        searched(call, self.world().action(this, action))
    }

    fn object_axis(
        &mut self,
        call: C,
        this: Object,
        negative: &str,
        positive: &str,
    ) -> Result<f32> {
        searched(call, self.world().axis(this, negative, positive))
    }

    fn object_mouse_motion(&mut self, _: C, this: Object) -> Result<Vec2> {
        Ok(self.world().mouse_motion(this))
    }

    fn is_body(&mut self, this: Object) -> bool {
        self.world().can_move(this)
    }

    fn body_mass(&mut self, _: C, this: Body) -> Result<f32> {
        alive(self.world().mass(this.into()))
    }

    fn body_velocity(&mut self, _: C, this: Body) -> Result<Vec3> {
        Ok(vec3(alive(self.world().velocities(this.into()))?.0))
    }

    fn body_set_velocity(&mut self, _: C, this: Body, value: Vec3) -> Result {
        let (_, spin) = alive(self.world().velocities(this.into()))?;
        vector("velocity", value, DISTANCE)
            .map(|it| self.world().simulation().set_velocities(this.into(), it, spin))
    }

    fn body_angular_velocity(&mut self, _: C, this: Body) -> Result<Vec3> {
        Ok(vec3(alive(self.world().velocities(this.into()))?.1))
    }

    fn body_set_angular_velocity(&mut self, _: C, this: Body, value: Vec3) -> Result {
        let (velocity, _) = alive(self.world().velocities(this.into()))?;
        vector("spin", value, DISTANCE)
            .map(|it| self.world().simulation().set_velocities(this.into(), velocity, it))
    }

    fn body_add_force(&mut self, call: C, this: Body, force: Vec3, at: Vec3) -> Result {
        let (force, at) = (vector("force", force, FORCE)?, vector("point", at, DISTANCE)?);
        self.world().push_for(call, this.into(), Push::Force { force, at })
    }

    fn body_add_torque(&mut self, call: C, this: Body, torque: Vec3) -> Result {
        vector("torque", torque, FORCE)
            .and_then(|it| self.world().push_for(call, this.into(), Push::Torque(it)))
    }

    fn body_add_impulse(&mut self, call: C, this: Body, impulse: Vec3, at: Vec3) -> Result {
        let (impulse, at) = (vector("impulse", impulse, FORCE)?, vector("point", at, DISTANCE)?);
        self.world().push_for(call, this.into(), Push::Impulse { impulse, at })
    }

    fn body_add_angular_impulse(&mut self, call: C, this: Body, impulse: Vec3) -> Result {
        vector("impulse", impulse, FORCE)
            .and_then(|it| self.world().push_for(call, this.into(), Push::AngularImpulse(it)))
    }

    fn is_character(&mut self, this: Body) -> bool {
        self.world().is_character(this.into())
    }

    fn character_walk(&mut self, call: C, this: Character, motion: Vec3) -> Result<Movement> {
        self.world().objects.charge_for_family(call, this.into())?;
        self.world().paid_for(call, |world| world.walk(this.into(), motion))
    }

    fn physics_cast_ray(
        &mut self,
        call: C,
        origin: Vec3,
        way: Vec3,
        distance: f32,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        not_starting(call)?;
        self.world().paid_for(call, |world| world.cast_ray(origin, way, distance, &filter))
    }

    fn physics_cast_shape(
        &mut self,
        call: C,
        shape: Shape,
        position: Vec3,
        rotation: Quat,
        direction: Vec3,
        distance: f32,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        not_starting(call)?;
        self.world().paid_for(call, |world| {
            world.cast_shape(shape, (position, rotation), direction, distance, &filter)
        })
    }

    fn physics_sweep(
        &mut self,
        call: C,
        solid: Solid,
        position: Vec3,
        direction: Vec3,
        distance: f32,
        rotation: Quat,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        self.physics_cast_shape(call, solid.into(), position, rotation, direction, distance, filter)
    }

    fn physics_within(
        &mut self,
        call: C,
        solid: Solid,
        at: Vec3,
        turn: Quat,
        filter: Filter,
    ) -> Result<Vec<Object>> {
        self.physics_overlapping(call, solid.into(), at, turn, filter)
    }

    fn physics_overlapping(
        &mut self,
        call: C,
        shape: Shape,
        at: Vec3,
        turn: Quat,
        filter: Filter,
    ) -> Result<Vec<Object>> {
        let found =
            self.world().paid_for(call, |world| world.overlapping(shape, (at, turn), &filter))?;
        listed(call, found.into_iter())
    }

    fn blueprint_load(&mut self, call: C, name: &str) -> Result<Blueprint> {
        self.world().hold_template(call, Sort::Blueprint, name).map(Blueprint)
    }

    fn blueprint_all(&mut self, call: C) -> Result<Vec<String>> {
        self.world().charge_for_blueprints(call).map(|()| self.world().blueprints())
    }

    fn blueprint_in_class(&mut self, call: C, name: &str) -> Result<Vec<String>> {
        self.world().charge_for_blueprints(call)?;
        self.world().paid_for(call, |world| Ok(world.blueprints_in_class(name)))
    }

    fn blueprint_components(&mut self, _: C, this: Blueprint) -> Result<Vec<String>> {
        let key = self.world().scenes.held(this.0);
        self.world().components_of_blueprint(&key)
    }

    fn blueprint_field(&mut self, call: C, this: Blueprint, name: &str, at: &str) -> Result<Any> {
        let key = self.world().scenes.held(this.0);
        let (table, row) = searched(call, self.world().row_of_blueprint(&key, name))?;
        call.charge(crate::fields::Value::weigh(&row) as u64 * 4)?;
        let world = &*self.world();
        world.json_at(&world.components[table].schema, &row, at).map(any_of).map_err(invalid)
    }

    fn blueprint_spawn(
        &mut self,
        call: C,
        this: Blueprint,
        name: &str,
        position: Vec3,
    ) -> Result<Object> {
        self.world().place_held(call, this.0, name, position, "")
    }

    fn blueprint_spawn_with(
        &mut self,
        call: C,
        this: Blueprint,
        name: &str,
        at: Vec3,
        json: &str,
    ) -> Result<Object> {
        self.world().place_held(call, this.0, name, at, json)
    }

    fn release_blueprint(&mut self, this: Blueprint) {
        self.world().scenes.release(this.0);
    }

    fn prefab_load(&mut self, call: C, path: &str) -> Result<Prefab> {
        self.world().hold_template(call, Sort::Scene, path).map(Prefab)
    }

    fn prefab_place(
        &mut self,
        call: C,
        this: Prefab,
        name: &str,
        at: Vec3,
        json: &str,
    ) -> Result<Object> {
        self.world().place_held(call, this.0, name, at, json)
    }

    fn release_prefab(&mut self, this: Prefab) {
        self.world().scenes.release(this.0);
    }

    fn levels_all(&mut self, call: C) -> Result<Vec<String>> {
        not_starting(call)?;
        call.charge(self.world().roster.resource_count() as u64 * OBJECT_FUEL)?;
        Ok(self.world().levels())
    }

    fn levels_current(&mut self, call: C) -> Result<Option<String>> {
        not_starting(call).map(|()| self.world().level().map(str::to_owned))
    }

    fn levels_load(&mut self, call: C, path: &str) -> Result {
        not_starting(call)?;
        self.world().load_level_for(path, Some(call))
    }

    fn components_define(
        &mut self,
        call: C,
        layout: Layout,
        order: i32,
        phases: Phases,
        run: Run,
    ) -> Result {
        let schema = Schema::declared(call.mod_id(), layout)?;
        self.world().stage_component(call, schema, Behaviour { order, number: 0, phases, run })
    }

    fn asset_define(&mut self, call: C, layout: Layout) -> Result {
        let schema = Schema::declared(call.mod_id(), layout)?;
        self.world().stage_asset_type(call, schema)
    }

    fn asset_load(&mut self, call: C, path: &str) -> Result<Asset> {
        self.world().shared_asset(call, path)
    }

    fn asset_load_saved(&mut self, call: C, key: &str) -> Result<Option<Asset>> {
        self.world().saved_asset(call, key)
    }

    fn asset_type_name(&mut self, _: C, this: Asset) -> Result<String> {
        Ok(self.world().asset_data(this)?.schema.name.clone())
    }

    fn asset_path(&mut self, _: C, this: Asset) -> Result<Option<String>> {
        let assets = &self.world().assets;
        let is_whole = assets.view(this)?.path.is_empty();
        Ok(assets.file_of(this)?.filter(|_| is_whole).map(|(path, _)| path.to_owned()))
    }

    fn asset_revision(&mut self, _: C, this: Asset) -> Result<u32> {
        Ok(self.world().assets.file_of(this)?.map_or(1, |(_, revision)| revision))
    }

    fn asset_get(&mut self, call: C, this: Asset, pointer: &str) -> Result<String> {
        let data = self.world().paid_asset(call, this)?;
        Ok(self.world().json_at(&data.schema, &data.row, pointer).map_err(invalid)?.to_string())
    }

    fn asset_set(&mut self, call: C, this: Asset, pointer: &str, json: &str) -> Result {
        self.world().set_asset_field(call, this, pointer, json)
    }

    fn asset_field(&mut self, call: C, this: Asset, pointer: &str) -> Result<Any> {
        let data = self.world().paid_asset(call, this)?;
        self.world().json_at(&data.schema, &data.row, pointer).map(any_of).map_err(invalid)
    }

    fn asset_set_field(&mut self, call: C, this: Asset, pointer: &str, value: Any) -> Result {
        self.world().paid_asset(call, this)?;
        let json = self.world().json_of(call, value)?;
        self.world().paid_for(call, |world| world.set_in_asset(this, pointer, &json))
    }

    fn asset_row(&mut self, call: C, this: Asset) -> Result<Vec<u8>> {
        self.world().give_asset(call, this)
    }

    fn asset_set_row(&mut self, call: C, this: Asset, row: &[u8]) -> Result {
        self.world().take_asset_from(call, this, row)
    }

    fn asset_duplicate(&mut self, call: C, this: Asset) -> Result<Asset> {
        let data = self.world().paid_asset(call, this)?;
        self.world().assets.add_copy(call.caller(), data)
    }

    fn asset_discard(&mut self, call: C, this: Asset) -> Result {
        let assets = &mut self.world().assets;
        assets.discard(this, call.caller())?;
        assets.take_retired().into_iter().for_each(|asset| call.retire(asset));
        Ok(())
    }

    fn asset_save(&mut self, call: C, this: Asset, key: &str) -> Result {
        let data = self.world().paid_asset(call, this)?;
        call.store(key, Some(&self.world().asset_text(&data)))
    }

    fn signals_define_handler(&mut self, call: C, name: &str, run: Handler) -> Result {
        self.world().definitions.add_handler(call, name, run)
    }

    fn scripts_serve(
        &mut self,
        call: C,
        extension: &str,
        run: RunScripts,
        forget: Forget,
    ) -> Result {
        self.world()
            .definitions
            .add_server(call, Server { extension: extension.into(), run, forget })
    }

    fn timers_start(&mut self, call: C, name: &str, seconds: f32, repeats: bool) -> Result {
        not_starting(call)?;
        self.world().timers.start(call, name, seconds, repeats)
    }

    fn timers_stop(&mut self, call: C, name: &str) -> Result<bool> {
        not_starting(call).map(|()| self.world().timers.stop(call.caller(), name))
    }

    fn timers_left(&mut self, call: C, name: &str) -> Result<Option<f32>> {
        not_starting(call).map(|()| self.world().timers.left(call.caller(), call.tick(), name))
    }

    fn messages_send(&mut self, call: C, name: &str, data: &[u8], delivery: Delivery) -> Result {
        not_starting(call)?;
        self.world().messages.send(call, None, (name, data), delivery)
    }

    fn messages_send_to(
        &mut self,
        call: C,
        avatar: Object,
        name: &str,
        data: &[u8],
        delivery: Delivery,
    ) -> Result {
        let player = self.world().players.steering(avatar).map(|presence| presence.player);
        let player = player.ok_or_else(|| invalid("the object is no player's avatar"))?;
        self.world().messages.send(call, Some(player), (name, data), delivery)
    }

    fn input_define_action(&mut self, call: C, name: &str, bindings: Vec<String>) -> Result {
        self.world().definitions.add_action(call, name, &bindings)
    }

    fn input_actions(&mut self, call: C) -> Result<Vec<String>> {
        not_starting(call)
            .map(|()| self.world().actions().map(|(name, _)| name.to_owned()).collect())
    }

    fn input_bindings(&mut self, call: C, action: &str) -> Result<Vec<String>> {
        not_starting(call)?;
        searched(call, self.world().input.find(action).map(|(_, action)| action.bindings.clone()))
    }

    fn input_label(&mut self, _: C, control: &str) -> Result<String> {
        crate::objects::require_short("a control's name", control)?;
        Ok(towbar::catalog::control_label(control))
    }

    fn input_key(&mut self, _: C, name: &str) -> Result<Press> {
        self.world().input.key(name)
    }
}
