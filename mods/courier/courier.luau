-- A delivery game, in any level that has the component `courier.town`.

local client = require("./client")
local components = require("./components")
local server = require("./server")

local function town(): Object?
    return components.town.all()[1]
end

local hooks: Hooks = {
    player_left = server.see_off,
    command_given = server.obey,
    button_pressed = client.press,
}

function hooks.server_tick(_dt: number)
    local object = town()
    if object then
        server.tick(object)
    end
end

function hooks.client_tick(_dt: number)
    client.tick(town())
end

function hooks.client_update(_dt: number)
    client.update(town())
end

function hooks.message_received(name: string, data: string, sender: Object?)
    local object = town()
    if instance.side() == "client" then
        client.hear(object, name, data)
    elseif object and sender then
        server.hear(object, name, data, sender)
    end
end

return hooks
