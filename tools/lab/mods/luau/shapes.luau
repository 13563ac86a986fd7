-- Values that hold others in more ways than a list does, and calls that are more than plain.

local checks = require("./checks")
local check, echoes, refused = checks.check, checks.echoes, checks.refused

local shapes = {}

local function leaf(name: string): Tech
    return { name = name, unlocks = {} }
end

function shapes.values(anchor: Thing)
    check("wide flags", echoes(echo.traits, { last = true, brave = true }))
    local scores, keys = echo.scores(towbar.map({ { "b", 1 }, { "a", -2 } } :: { { any } })), ""
    for key in scores do
        keys ..= key
    end
    check("map", keys == "ba" and scores.a == -2)
    check("variant", echoes(echo.target, { kind = "nothing" }))
    check("variant", echoes(echo.target, { kind = "point", value = vector.create(0, 1, 0) }))
    check("variant", echoes(echo.target, { kind = "thing", value = anchor }))
    check("variant", echoes(echo.target, { kind = "named", value = "é" }))
    check("array", echoes(echo.tile, { edges = { 1, 2, 3, 4, 5, 255 }, height = 0.5 }))

    local tech: Tech = { name = "wheel", unlocks = { leaf("cart") }, needs = leaf("axe") }
    check("recursion", echoes(echo.tech, tech))
    for _ = 1, 70 do
        tech = { name = "", unlocks = {}, needs = tech }
    end
    refused("invalid_argument", echo.tech, tech)

    local map = towbar.map({ { 1, "one" } } :: { { any } })
    local all: { any } =
        echo.any({ towbar.none, true, -3, 1.5, buffer.fromstring("\9"), anchor, map } :: { any })
    all[5] = buffer.tostring(all[5])
    check("any", checks.same(all, { towbar.none, true, -3, 1.5, "\9", anchor, map } :: { any }))
    local back = echo.any(anchor)
    check("any object", Thing.is(back) and back == anchor)
    refused("wrong_type", Machine.cast, back)
end

function shapes.calls(anchor: Thing)
    check("defaults", bench.greet("a") == "a 2 ! 5" and bench.greet("b", nil, "?") == "b 2 ? 5")
    check("no callback", not bench.offer() and bench.offer(function() end))
    local letters = 0
    local shown = Thing.each(function(thing: Thing): boolean
        letters += #thing:name()
        return true
    end)
    check("scoped", shown == 1 and letters == 6)
    anchor:on_poked(function(poked: ThingPokedEvent)
        poked.force += #poked.sender:name()
    end)
    check("own event", bench.strike(anchor, 3) == 3)

    local coin = Coin.strike(2026)
    check("base", coin:value() == 2026)
    coin:release()
    local large = Token.mint(2500)
    check("derived", Coin.cast(large):year() == 2500)
    large:release()
    local small = Token.mint(5)
    refused("wrong_type", Coin.cast, small)
    small:release()
end

function shapes.damage(event: DamageEvent)
    event.amount *= 2
    table.insert(event.tags, event.target:name())
    event.cancelled = event.fire
    if event.amount < 0 then
        error("Healing", 0)
    end
end

return shapes
