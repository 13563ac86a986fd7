-- Has a say in two of the Courier's events. The building is a patch of its level.

-- Eggs that arrive any faster are broken, in metres a second.
local GENTLE = 8

local hooks: Hooks = {}

function hooks.pricing(event: PricingEvent)
    event.price = math.round(event.price * 0.8)
end

function hooks.delivering(event: DeliveringEvent)
    if event.stop:name() ~= "Bakery stop" then
        return
    elseif vector.magnitude(Body.cast(event.courier):velocity()) > GENTLE then
        event.cancelled, event.reason = true, translation.text("broken-eggs")
    else
        event.fee *= 2
    end
end

return hooks
