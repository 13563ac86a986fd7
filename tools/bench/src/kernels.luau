-- The work of `kernels.rs`. Luau's vectors have 32-bit parts, so the results agree.

local first: () -> number, push: (number, vector) -> (), tally: (number) -> () = ...

local BOIDS, KEYS, PUSHES = 500, 2000, 1000

local function scattered(number: number, x: number, y: number, z: number, width: number): vector
    local wide = vector.create(
        number * x % 1009 % width,
        number * y % 1009 % width,
        number * z % 1009 % width
    )
    return wide * 0.25
end

local function pushes()
    local thing = first()
    for _ = 1, PUSHES do
        push(thing, vector.create(1, 2, 3))
    end
end

local function flock()
    local positions: { vector }, velocities: { vector } =
        table.create(BOIDS, vector.zero), table.create(BOIDS, vector.zero)
    for at = 1, BOIDS do
        positions[at] = scattered(at - 1, 37, 101, 211, 160)
        velocities[at] = scattered(at - 1, 7, 13, 29, 9)
    end
    local sum = 0
    for at = 1, BOIDS do
        local position: vector, seen = positions[at], 0
        local apart: vector, along: vector, towards: vector = vector.zero, vector.zero, vector.zero
        for other = 1, BOIDS do
            local there: vector = positions[other]
            local gap: vector = there - position
            local distance = vector.dot(gap, gap)
            if distance > 0 and distance < 256 then
                local heading: vector = velocities[other]
                apart += gap * (-1 / distance)
                along += heading
                towards += gap
                seen += 1
            end
        end
        local velocity: vector = velocities[at]
            + apart * 0.5
            + (along + towards * 0.25) * (1 / (seen + 1))
        local parts = vector.floor(vector.abs(velocity) * 1024)
        sum += parts.x + parts.y + parts.z
    end
    tally(sum)
end

-- Luau has no ordered map, so its keys are sorted afterwards.
local function map()
    local values: { [string]: number }, keys: { string } = {}, table.create(KEYS) :: any
    for number = 0, KEYS - 1 do
        local key = string.format("key-%d-%d", number * 7919 % 10007, number)
        values[key], keys[number + 1] = number, key
    end
    table.sort(keys)
    local hash = 0
    for _, key in keys do
        hash = (hash * 31 + values[key]) % 2 ^ 32
    end
    tally(hash)
end

return { nothing = function() end, pushes = pushes, flock = flock, map = map }
