-- Each monster shrugs off every third blow.

-- A monster can be a key, and is the same one after a load.
state.blows = {}

local hooks: Hooks = {}

function hooks.may_hurt(monster: Monster, _amount: number): boolean?
    local blows = (state.blows[monster] or 0) + 1
    state.blows[monster] = blows
    if blows % 3 == 0 then
        print(`monster {monster:lasting_id()} shrugs off blow {blows}`)
    end
    return blows % 3 ~= 0
end

return hooks
