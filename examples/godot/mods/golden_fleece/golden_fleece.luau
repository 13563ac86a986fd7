-- One sheep in each flock is golden. It is shy of the dog, and worth far more.

local GOLD, WHITE = { r = 1, g = 0.78, b = 0.2, a = 1 }, { r = 1, g = 1, b = 1, a = 1 }

local hooks: Hooks = {}

local function choose()
    local flock = Sheep.all()
    if #flock > 0 then
        state.golden = flock[math.random(#flock)]
        state.golden:set_wool(GOLD)
    end
end

-- The day may be under way when the player turns the mod on.
function hooks.enter(_reason: EnterReason)
    local golden: Sheep? = state.golden
    if golden and table.find(Sheep.all(), golden) then
        golden:set_wool(GOLD)
    else
        choose()
    end
end

function hooks.on_day(_day: number)
    choose()
end

function hooks.server_tick(_dt: number)
    local golden: Sheep? = state.golden
    if golden and settings.boolean("shy") and not golden:is_folded() then
        local away = golden:position() - meadow.dog_position()
        if vector.magnitude(away) < 240 then
            golden:nudge(vector.normalize(away) * 2)
        end
    end
end

function hooks.folded(event: FoldedEvent)
    if event.sheep == state.golden then
        event.points *= settings.integer("worth")
        meadow.announce("The golden fleece is home")
    end
end

function hooks.stop()
    local golden: Sheep? = state.golden
    if golden then
        pcall(golden.set_wool, golden, WHITE)
    end
end

return hooks
