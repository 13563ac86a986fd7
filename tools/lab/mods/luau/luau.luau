-- The lab's scenario. Its neighbours do the same in the other languages, line for line.

local checks = require("./checks")
local lifetimes = require("./lifetimes")
local shapes = require("./shapes")
local values = require("./values")
local check, refused = checks.check, checks.refused

local watched: Thing, second: Subscription

local hooks: Hooks = { damage = shapes.damage }

function hooks.server_tick(_dt: number)
    local tick = time.tick()
    if tick == 0 then
        local anchor = Thing.make("anchor")
        values(anchor)
        shapes.values(anchor)
        shapes.calls(anchor)
        refused("not_found", bench.refuse)
        refused("wrong_side", bench.client_only)
        refused("missing_capability", bench.secret)
        lifetimes.classes()
        lifetimes.resources()
        watched = Thing.make("watched")
        lifetimes.watch(watched, "first")
        second = lifetimes.watch(watched, "second")
        lifetimes.watch(watched, "third")
        bench.signal(5)
        print("signalled")
    elseif tick == 1 then
        second:cancel()
    elseif tick == 2 then
        watched:destroy()
        refused("dead_handle", lifetimes.watch, watched, "late")
    elseif tick == 3 then
        Thing.forget()
    else
        bench.refuse()
    end
end

function hooks.use_channels(thing: Thing, stale: Slot)
    local slot = assert(spots.slot_of(thing), "it has no slot")
    check("slot", slot.index == stale.index and spots.object_in(slot) == thing)
    check("stale slot", spots.object_in(stale) == nil)
    local all, generations = spots.fetch(), spots.generations()
    for index = 0, buffer.len(all) // spots.item_size - 1 do
        local spot = spots.read(all, index)
        spot.at = vector.create(spot.at.x, -2, spot.at.z)
        spot.heat += buffer.readu32(generations, index * 4)
        spots.write(all, index, spot)
    end
    refused("invalid_argument", spots.store, { spots.read(all, 1) })
    spots.store(all)
    local received = pings.receive()
    for index = 0, buffer.len(received) // pings.item_size - 1 do
        print("ping", pings.read(received, index).number)
    end
    print("sent", pings.send({ { number = 7 }, { number = 8 } }))
end

function hooks.tuning(it: TuningEvent)
    it.low, it.on, it.pitch, it.step, it.gain = -it.low, true, 440, -it.step, 2
end

function hooks.on_signal(number: number)
    print("signal", number)
end

function hooks.on_gift(token: Token)
    print("gift", token:value())
    token:release()
end

function hooks.describe(
    small: number,
    tree: Tree,
    thing: Thing,
    label: string,
    large: number
): { string }?
    check("hook", large == 1.7976931348623157e308 and tree.at.z == 3 and tree.note == nil)
    return { tree.name, thing:name(), `{small} {tree.rows[1][1]} {#label}`, "" }
end

function hooks.vote(round: number): boolean?
    if round == 2 then
        error("Undecided", 0)
    end
    return round == 1
end

return hooks
