-- The round map in the corner.

local places = require("../places")
local style = require("./style")

-- The width of `Map.png`, in metres.
local MAP_METRES = 320
local RADIUS, POINTS_A_METRE = 92, 1.15
local MIDDLE = vector.create(RADIUS + 4, RADIUS + 4)
local ARROW =
    { vector.create(0, -10), vector.create(7, 8), vector.create(0, 4), vector.create(-7, 8) }

local Minimap = {}
Minimap.__index = Minimap

function Minimap.new(kit: any): any
    local canvas = Canvas.create()
    kit.add(Widget.canvas(canvas, MIDDLE * 2)):place("bottom_left", vector.zero)
    return setmetatable({ canvas = canvas, picture = Texture.load("courier_res/Map.png") }, Minimap)
end

local function flat(point: vector): vector
    return vector.create(point.x, point.z) * POINTS_A_METRE
end

-- Clockwise from north, which is -z.
local function heading_of(object: Object): number
    local nose = view.transform_of(object).rotation * vector.create(0, 0, -1)
    return math.atan2(nose.x, -nose.z)
end

local function arrow(canvas: Canvas, at: vector, heading: number, colour: Vec4)
    canvas:save()
    canvas:translate(at)
    canvas:rotate(heading)
    canvas:circle(vector.zero, 11, style.NIGHT)
    canvas:scale(0.85)
    canvas:polygon(ARROW, colour)
    canvas:restore()
end

function Minimap.update(self: any, avatar: Object, target: Object?)
    local canvas: Canvas = self.canvas
    local own, size = flat(view.transform_of(avatar).position), MAP_METRES * POINTS_A_METRE
    -- What is out of sight stays on the rim.
    local function spot(object: Object): vector
        local way = flat(places.of(object)) - own
        return way * math.min(1, (RADIUS - 8) / math.max(vector.magnitude(way), 1))
    end
    local function badge(object: Object, letter: string, colour: Vec4)
        canvas:circle(spot(object), 10, colour)
        canvas:text(letter, spot(object), 14, style.NIGHT)
    end
    canvas:clear()
    canvas:translate(MIDDLE)
    canvas:rotate(if settings.boolean("turning_map") then -heading_of(avatar) else 0)
    canvas:circle(vector.zero, RADIUS, style.colour(0.13, 0.22, 0.18))
    canvas:save()
    canvas:clip_circle(vector.zero, RADIUS)
    canvas:image(
        self.picture,
        -own - vector.create(size, size) / 2,
        vector.create(size, size),
        style.WHITE
    )
    canvas:restore()
    canvas:ring(vector.zero, RADIUS, 5, style.NIGHT)
    badge(places.named("Garage"), translation.text("map-garage"), style.BLUE)
    for _, other in Object.avatars() do
        arrow(
            canvas,
            spot(other),
            heading_of(other),
            if other == avatar then style.WHITE else style.RED
        )
    end
    if target then
        canvas:circle(spot(target), 9, style.NIGHT)
        canvas:circle(spot(target), 6.5 + math.sin(time.seconds() * 6), style.GOLD)
    end
end

return Minimap
