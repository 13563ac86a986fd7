-- Each courier's round: a parcel from the depot to a stop or, every third time, a car to the garage.

local components = require("../components")
local places = require("../places")
local towing = require("./towing")

-- What `state` keeps of a player. The component `driver` has the same fields.
type Courier = any

-- As parts of the fee.
local TIP, TOWING_BONUS = 0.5, 1

local jobs = {}

local function tell(avatar: Object, kind: string, text: string)
    messages.send_to(avatar, kind, text, "reliable")
end

local function start_clock(courier: Courier, avatar: Object, town: any, target: Object)
    local way = places.of(target) - places.of(avatar)
    local metres = math.abs(way.x) + math.abs(way.z)
    courier.target, courier.fee = target, math.round(town.fee + town.fee_a_metre * metres)
    courier.began = time.seconds()
    courier.due = courier.began + 8 + metres / town.pace
end

function jobs.scrap_wreck(courier: Courier)
    if courier.wreck and Object.is(courier.wreck) then
        courier.wreck:despawn()
    end
    courier.wreck = nil
end

-- Without a kind or a stop, it is the next in turn.
function jobs.assign(courier: Courier, kind: string?, stop: Object?)
    jobs.scrap_wreck(courier)
    local stops = components.stop.all()
    state.jobs += 1
    courier.stop = stop or stops[(state.jobs - 1) % #stops + 1]
    courier.fee, courier.began, courier.due = 0, 0, 0
    if kind == "tow" or not kind and courier.delivered % 3 == 2 then
        courier.wreck = towing.strand(courier.stop)
        courier.step, courier.target = "hitch", courier.wreck
    else
        courier.step, courier.target = "collect", places.named("Depot")
    end
end

local function pay(courier: Courier, avatar: Object, fee: number)
    local tip = if time.seconds() <= courier.due then math.round(fee * TIP) else 0
    courier.money += fee + tip
    courier.delivered += 1
    tell(avatar, "paid", translation.text_with("paid", { fee = fee, tip = tip }))
    jobs.assign(courier)
end

local function deliver(courier: Courier, avatar: Object)
    local outcome = send.delivering(avatar, courier.stop, courier.fee, translation.text("refused"))
    if outcome.cancelled then
        tell(avatar, "refused", outcome.reason)
        jobs.assign(courier, "parcel", courier.stop)
    else
        pay(courier, avatar, outcome.fee)
    end
end

function jobs.drop_rope(courier: Courier)
    if courier.step == "tow" and Object.is(courier.wreck) then
        towing.unhitch(courier.wreck)
        courier.step, courier.target = "hitch", courier.wreck
    end
end

function jobs.advance(courier: Courier, avatar: Object, town: any)
    local step, wreck = courier.step, courier.wreck
    -- The stop may have been another mod's, and a wreck can roll into the river.
    local is_lost = not (Object.is(courier.stop) and Object.is(courier.target))
        or wreck and (not Object.is(wreck) or places.of(wreck).y < -2)
    if is_lost then
        return jobs.assign(courier)
    end
    local uses = avatar:action("courier.use").just_pressed
    local distance = places.apart(avatar, courier.target)
    if step == "collect" and distance < places.REACH then
        courier.step = "deliver"
        start_clock(courier, avatar, town, courier.stop)
        tell(avatar, "news", translation.text("collected"))
    elseif step == "deliver" and distance < places.REACH then
        deliver(courier, avatar)
    elseif step == "hitch" and distance < places.ROPE_REACH and uses then
        towing.hitch(wreck, avatar)
        courier.step, courier.target = "tow", places.named("Garage")
        if courier.due == 0 then
            start_clock(courier, avatar, town, courier.target)
        end
    elseif step == "tow" and places.apart(wreck, courier.target) < places.GARAGE_REACH + 3 then
        pay(courier, avatar, math.round(courier.fee * (1 + TOWING_BONUS)))
    elseif step == "tow" and uses then
        jobs.drop_rope(courier)
    elseif step == "tow" then
        towing.follow(wreck, avatar)
    end
end

return jobs
