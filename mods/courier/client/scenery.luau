-- What is lit and drawn in the town: its lamps, headlights, ropes, and the beacon over the next stop.

local components = require("../components")
local places = require("../places")

local LAMPLIGHT, HEADLIGHT = vector.create(1, 0.78, 0.5), vector.create(1, 0.95, 0.85)
local UP, ROPE_PIECES = vector.create(0, 1, 0), 10

local Scenery = {}
Scenery.__index = Scenery

function Scenery.new(): any
    local self: any = setmetatable({ lamps = {}, headlights = {} }, Scenery)
    for _, object in Object.all() do
        if string.find(object:name(), "^Lamp") then
            local lamp = Light.point(LAMPLIGHT, 17, 17)
            lamp:follow(object)
            lamp:set_halo(1.6)
            table.insert(self.lamps, lamp)
        end
    end
    local cylinder, beam =
        Mesh.of_shape("cylinder"), Material.create({ x = 1, y = 0.7, z = 0.2, w = 0.5 })
    beam:set_blend("additive")
    self.beacon = Node.create(nil)
    self.column, self.glow = Node.create(cylinder), Light.point(vector.create(1, 0.75, 0.3), 22, 14)
    self.column:set_material(beam)
    self.column:set_position(UP * 30)
    self.column:set_scale(vector.create(2.2, 60, 2.2))
    self.glow:set_position(UP * 3)
    self.sparks = Emitter.load("Effects/Beacon")
    for _, part in { self.column, self.glow, self.sparks } do
        part:set_parent(self.beacon)
    end
    self.confetti, self.ropes = Emitter.load("Effects/Confetti"), Batch.create(cylinder)
    return self
end

local function headlights_of(vehicle: Object): { Light }
    local lights = {}
    for _, side in { -0.6, 0.6 } do
        local light = Light.spot(HEADLIGHT, 420, 42, 0.42)
        light:follow(vehicle)
        light:set_position(places.bumper(vehicle, -1) + vector.create(side, 0.45, -0.1))
        light:set_rotation(towbar.quat.from_axis_angle(vector.create(1, 0, 0), -0.2))
        light:set_halo(0.9)
        table.insert(lights, light)
    end
    return lights
end

local function bumper_as_drawn(vehicle: Object, side: number): vector
    local place = view.transform_of(vehicle)
    return place.position + place.rotation * places.bumper(vehicle, side)
end

local function add_rope(pieces: { Instance }, from: vector, to: vector)
    local sag = math.clamp((5 - vector.magnitude(to - from)) / 2, 0.04, 0.5)
    local function along(part: number): vector
        return vector.lerp(from, to, part) - UP * (sag * 4 * part * (1 - part))
    end
    for piece = 1, ROPE_PIECES do
        local start, finish = along((piece - 1) / ROPE_PIECES), along(piece / ROPE_PIECES)
        local way = vector.normalize(finish - start + UP * 1e-4)
        local axis = vector.cross(UP, way)
        table.insert(pieces, {
            position = (start + finish) / 2,
            rotation = towbar.quat.create(axis.x, axis.y, axis.z, 1.0001 + way.y):normalize(),
            scale = vector.create(0.08, vector.magnitude(finish - start) + 0.02, 0.08),
            tint = { x = 1, y = if piece % 2 == 0 then 0.45 else 0.95, z = 0.2, w = 1 },
        })
    end
end

function Scenery.update(self: any, target: Object?)
    local pieces, present = {}, {}
    for _, vehicle in components.driver.all() do
        local driver = components.driver.read(vehicle)
        present[vehicle] = self.headlights[vehicle] or headlights_of(vehicle)
        local wreck: Object? = driver.wreck
        if driver.step == "tow" and wreck then
            add_rope(pieces, bumper_as_drawn(vehicle, 1), bumper_as_drawn(wreck, -1))
        end
    end
    for vehicle, lights in self.headlights do
        for _, light in if present[vehicle] then {} else lights do
            light:release()
        end
    end
    self.headlights = present
    self.ropes:set(pieces)
    self.beacon:set_visible(target ~= nil)
    if target then
        self.beacon:set_position(places.of(target))
    end
end

function Scenery.celebrate(self: any, avatar: Object)
    self.confetti:set_position(places.of(avatar) + UP * 1.5)
    self.confetti:burst(160)
end

function Scenery.release(self: any)
    local all = { self.beacon, self.ropes, self.confetti, table.unpack(self.lamps) }
    for _, lights in self.headlights do
        table.move(lights, 1, #lights, #all + 1, all)
    end
    for _, it in all do
        it:release()
    end
end

return Scenery
