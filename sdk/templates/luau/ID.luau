-- The server and the client each run this file. What is in `state` is saved with the game.
state.ticks = 0

local hooks: Hooks = {}

function hooks.start()
    print(`hello from the {instance.side()}`)
end

function hooks.server_tick(_dt: number)
    state.ticks += 1
    if state.ticks % 60 == 0 then
        print(`{state.ticks // 60} s of play`)
    end
end

return hooks
