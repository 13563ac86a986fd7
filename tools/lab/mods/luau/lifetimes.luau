-- Objects, resources and callbacks, from their start to their end.

local checks = require("./checks")
local check, refused = checks.check, checks.refused

local lifetimes = {}

-- What the mod never lets go of.
lifetimes.kept = {} :: { Token }

function lifetimes.classes()
    local thing = Thing.make("machine")
    local machine = Machine.cast(thing)
    check("downcast", machine:power() == 7 and Thing.count() == 2)
    refused("wrong_type", Robot.cast, machine)
    thing:set_name("machine robot")
    local robot = Robot.cast(thing)
    check("upcast", robot:beep() == "beep" and robot:name() == "machine robot")
    robot:destroy()
    refused("dead_handle", machine.power, machine)
end

function lifetimes.resources()
    local token = Token.mint(40)
    check("counted", token:value() == 40)
    token:release()
    local batch = Token.batch(3)
    check("batch", Token.total(batch) == 6)
    for _, each in batch do
        each:release()
    end
    table.insert(lifetimes.kept, Token.mint(13))
end

function lifetimes.watch(watched: Thing, label: string): Subscription
    local function released()
        print(label, "was released")
    end
    local is_watching, outcome: any = pcall(
        watched.watch,
        watched,
        function(thing: Thing, note: string): number?
            print(`{label} sees {thing:name()} at {note}`)
            return if pcall(watched.name, watched) then -2 ^ 31 else nil
        end
    )
    if not is_watching then
        released()
        error(outcome)
    end
    outcome:on_end(released)
    return outcome
end

return lifetimes
