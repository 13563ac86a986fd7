-- The server's side: who the couriers are, and what they ask for.

local components = require("./components")
local garage = require("./server/garage")
local jobs = require("./server/jobs")
local places = require("./places")

-- By each player's lasting id, so that it outlasts their vehicle and their stay.
state.couriers = {}
state.jobs = 0
-- Vehicles whose players have changed to others.
state.traded_in = {}

local FIRST_VEHICLE = "Vehicles/Van"

local server = {}

local function courier_of(avatar: Object): any
    local id = avatar:player_id() or ""
    state.couriers[id] = state.couriers[id]
        or { money = 0, delivered = 0, owned = { FIRST_VEHICLE }, vehicle = "" }
    return state.couriers[id]
end

local function fish_out(avatar: Object, courier: any)
    jobs.drop_rope(courier)
    avatar:teleport(places.of(places.named("Start")), towbar.quat.identity)
    Body.cast(avatar):set_velocity(vector.zero)
    messages.send_to(avatar, "refused", translation.text("splash"), "reliable")
end

function server.tick(object: Object)
    local town = components.town.read(object)
    -- A player changes vehicles only as a tick ends.
    for vehicle in state.traded_in do
        if not (Object.is(vehicle) and vehicle:is_avatar()) then
            state.traded_in[vehicle] = nil
            if Object.is(vehicle) then
                vehicle:despawn()
            end
        end
    end
    for _, avatar in Object.avatars() do
        local courier = courier_of(avatar)
        if not avatar:has("courier.driver") then
            avatar:add_component("courier.driver", "")
        end
        if places.of(avatar).y < -2 then
            fish_out(avatar, courier)
        end
        jobs.advance(courier, avatar, town)
        components.driver.write(avatar, courier)
    end
end

function server.hear(object: Object, name: string, data: string, avatar: Object)
    local courier = courier_of(avatar)
    if name == "browse" and places.is_at_garage(avatar) then
        -- Not in each tick, since that reads every vehicle's blueprint.
        local town = components.town.read(object)
        town.offers = garage.offers()
        components.town.write(object, town)
    elseif name == "buy" and not state.traded_in[avatar] then
        if garage.sell(courier, avatar, data) then
            jobs.drop_rope(courier)
            state.traded_in[avatar] = true
        end
    end
end

function server.see_off(avatar: Object)
    local courier = state.couriers[avatar:player_id() or ""]
    if courier then
        jobs.scrap_wreck(courier)
        courier.target = nil
    end
end

local function sender(): any
    local courier = state.couriers[command.sender() or ""]
    return if #components.town.all() > 0 and courier
        then courier
        else error(translation.text("not-in-town"), 0)
end

function server.obey(name: string)
    if name == "pay" then
        local courier = sender()
        courier.money += command.integer("amount")
        command.reply(translation.text_with("money", { amount = courier.money }))
    elseif name == "job" then
        local courier, wanted = sender(), command.text("stop")
        local stop = Object.find(wanted)
        if wanted ~= "" and not (stop and stop:has("courier.stop")) then
            error(translation.text_with("no-such-stop", { name = wanted }), 0)
        end
        jobs.assign(courier, command.text("kind"), stop)
    else
        for _, avatar in Object.avatars() do
            local courier = courier_of(avatar)
            command.reply(translation.text_with("score", {
                name = avatar:player_name(),
                count = courier.delivered,
                amount = courier.money,
            }))
        end
    end
end

return server
