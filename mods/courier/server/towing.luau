-- A car that has broken down, and the rope that pulls it.

local places = require("../places")

local LENGTH = 5

local towing = {}

function towing.strand(stop: Object): Object
    return Blueprint.load("Props/Wreck"):spawn("Wreck", places.of(stop) + vector.create(0, 1, 0))
end

function towing.hitch(wreck: Object, avatar: Object)
    local nose, tail = places.bumper(wreck, -1), places.bumper(avatar, 1)
    local from, to = wreck:transform(), avatar:transform()
    local gap = (from.position + from.rotation * nose) - (to.position + to.rotation * tail)
    wreck:add_component(
        "joint",
        `\{"kind": "rope", "to": "{avatar:id()}", "anchor": [{nose}], "to_anchor": [{tail}], `
            .. `"limits": \{"min": 0, "max": {math.max(LENGTH, vector.magnitude(gap))}}}`
    )
end

function towing.unhitch(wreck: Object)
    if wreck:has("joint") then
        wreck:remove_component("joint")
    end
    Vehicle.cast(wreck):set_controls({ throttle = 0, steering = 0, brake = true })
end

-- Its driver steers after the rope, and brakes when that is slack.
function towing.follow(wreck: Object, avatar: Object)
    local place, car = wreck:transform(), Vehicle.cast(wreck)
    local way = place.rotation:inverse() * (places.of(avatar) - place.position)
    car:set_controls({
        throttle = 0,
        steering = math.clamp(math.atan2(-way.x, -way.z) * 2, -1, 1),
        brake = car:speed() > vector.magnitude(Body.cast(avatar):velocity()) + 1,
    })
end

return towing
