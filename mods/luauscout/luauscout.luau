-- A jetpack for the Scout. It burns while the player holds `vehicle.mod`.

-- How far the thrust rises or falls in a tick.
local RAMP = 0.03
-- The push of each thruster at full thrust, in newtons.
local FORCE = 10_000
local THRUSTERS = { vector.create(-1.8, 1, 0), vector.create(1.8, 1, 0) }
-- The twist against tilt and against spin, in newton metres for each radian.
local LEVELLING, STEADYING = 6_000, 2_500
-- How far full throttle leans it forward, and the push against each metre a second of sideslip.
local LEAN, KEEL = 0.7, 1_800

local X, Y, LEVEL = vector.create(1, 0, 0), vector.create(0, 1, 0), vector.create(1, 0, 1)

type Jetpack = { thrust: number, shown_as_lit: boolean }

local jetpack: ComponentDefinition = {
    fields = {
        { name = "thrust", default = 0, replicated = true },
        { name = "shown_as_lit", default = false, about = "What the client last told its player." },
    },
}

function jetpack.pre_tick(self: Jetpack, object: Object, _dt: number)
    local change = if object:holds("vehicle.mod") then RAMP else -RAMP
    self.thrust = math.clamp(self.thrust + change, 0, 1)
    if self.thrust == 0 then
        return
    end
    local body, place = Body.cast(object), object:transform()
    local position, rotation = place.position, place.rotation
    local up = rotation * Y
    for _, thruster in THRUSTERS do
        body:add_force(up * (self.thrust * FORCE), position + rotation * thruster)
    end
    local right = rotation * X * LEVEL
    body:add_force(right * (vector.dot(body:velocity(), right) * -KEEL * self.thrust), position)
    local lean = vector.cross(Y, right) * (object:axis("vehicle.back", "vehicle.forward") * LEAN)
    local correction = vector.cross(up, Y + lean) * LEVELLING - body:angular_velocity() * STEADYING
    body:add_torque(correction * self.thrust)
end

function jetpack.client_tick(self: Jetpack, object: Object, _dt: number)
    local is_lit = self.thrust > 0
    if is_lit ~= self.shown_as_lit then
        self.shown_as_lit = is_lit
        print(`{object:name()}'s jetpack is {if is_lit then "lit" else "out"}`)
    end
end

towbar.component("jetpack", jetpack)

return {}
