-- Which vehicles are for sale, and putting a player in one.

local places = require("../places")

type Offer = { blueprint: string, price: number }

-- Room for the longest vehicle with its trailer, whose middle is behind its origin.
local BAY, BAY_MIDDLE = vector.create(3.6, 1, 14), vector.create(0, 0.4, 4)

local garage = {}

-- None for what cannot be driven, such as a trailer.
local function price_of(name: string): number?
    local blueprint = Blueprint.load(name)
    local parts = blueprint:components()
    if not table.find(parts, "vehicle") then
        return nil
    end
    local drivetrain: { force: number, top_speed: number } =
        blueprint:field("vehicle", "/drivetrain")
    if drivetrain.force == 0 then
        return nil
    end
    local worth: number = drivetrain.top_speed * 4 + drivetrain.force / 200
    for _, part in parts do
        -- What a mod has added, such as a jetpack.
        worth += if string.find(part, ".", 1, true) then 300 else 0
    end
    return math.min(math.round(worth / 10) * 10, 1_000_000)
end

function garage.offers(): { Offer }
    local offers = {}
    for _, name in Blueprint.all() do
        local price = string.find(name, "^[Vv]ehicles/") and price_of(name)
        local outcome = price and send.pricing(name, price)
        if outcome and not outcome.cancelled then
            table.insert(offers, { blueprint = name, price = outcome.price })
        end
    end
    return offers
end

-- On the road outside, ahead of whatever stands there.
local function free_bay(): vector
    local bay = places.of(places.named("Garage")) * vector.create(0, 0, 1)
        + vector.create(0, 1.3, 0)
    for _ = 1, 8 do
        if #physics.within({ kind = "cuboid", value = BAY }, bay + BAY_MIDDLE) == 0 then
            break
        end
        bay -= vector.create(0, 0, 8)
    end
    return bay
end

-- Returns whether the player has it now.
function garage.sell(courier: any, avatar: Object, name: string): boolean
    for _, offer in garage.offers() do
        local price = if table.find(courier.owned, name) then 0 else offer.price
        if offer.blueprint == name and price <= courier.money and places.is_at_garage(avatar) then
            avatar:hand_over(Blueprint.load(name):spawn(avatar:name(), free_bay()))
            courier.money -= price
            courier.vehicle = name
            if not table.find(courier.owned, name) then
                table.insert(courier.owned, name)
            end
            return true
        end
    end
    return false
end

return garage
