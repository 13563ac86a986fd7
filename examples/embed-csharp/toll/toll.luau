-- Heavy ships pay double, and every fourth ship is turned away.

state.callers = 0

local hooks: Hooks = {}

function hooks.docking(event: DockingEvent)
    state.callers += 1
    if state.callers % 4 == 0 then
        event.cancelled = true
        print(`{event.ship:name()} is turned away`)
    elseif event.ship:cargo() > 50 then
        event.fee *= 2
        print(`{event.ship:name()} pays {event.fee}`)
    end
end

return hooks
