-- What both sides work out alike.

local places = {}

-- How near a courier must come, in metres.
places.REACH = 6
places.GARAGE_REACH = 9
places.ROPE_REACH = 9

function places.of(object: Object): vector
    return object:transform().position
end

function places.apart(one: Object, other: Object): number
    return vector.magnitude(places.of(one) - places.of(other))
end

function places.named(name: string): Object
    return Object.find(name) or error(`the town has no object {name}`)
end

function places.is_at_garage(avatar: Object): boolean
    return places.apart(avatar, places.named("Garage")) < places.GARAGE_REACH
end

-- The middle of its front (-1) or its back (1), on its own axes.
function places.bumper(vehicle: Object, side: number): vector
    local length = if vehicle:has("collider") then vehicle:field("collider", "/size/2") else 4
    return vector.create(0, -0.2, side * length / 2)
end

return places
