-- The client's side. All of it is made from the world, so none of it is saved.

local Board = require("./client/board")
local Minimap = require("./client/minimap")
local Scenery = require("./client/scenery")
local Shop = require("./client/shop")
local components = require("./components")
local places = require("./places")
local style = require("./client/style")

local client = {}

local shown: any = nil

local function close_shop()
    local shop: any = shown.shop
    if shop ~= nil then
        shop:close()
        shown.shop = nil
    end
end

local function follow(town: Object?)
    if shown and shown.town ~= town then
        close_shop()
        shown.scenery:release()
        shown.kit.release()
        shown = nil
    end
    if town and not shown then
        local kit = style.kit()
        shown = {
            town = town,
            kit = kit,
            board = Board.new(kit),
            minimap = Minimap.new(kit),
            scenery = Scenery.new(),
            till = Sound.load("courier_res/sounds/Paid.ogg"),
        }
    end
end

-- None until the server has given the player a job.
local function own_driver(): (Object?, any)
    local avatar = Object.local_avatar()
    local driver = avatar and components.driver.read(avatar)
    if driver and driver.target and driver.stop then
        return avatar, driver
    end
    return nil, nil
end

function client.tick(town: Object?)
    follow(town)
    local avatar, driver = own_driver()
    if not (shown and avatar) then
        return
    end
    local is_at_garage = driver.step ~= "tow" and places.is_at_garage(avatar)
    if not is_at_garage then
        close_shop()
    elseif not shown.shop and avatar:action("courier.use").just_pressed then
        shown.shop = Shop.open()
    end
    shown.board:update(avatar, driver, shown.shop ~= nil)
end

function client.update(town: Object?)
    follow(town)
    local avatar, driver = own_driver()
    if shown and avatar then
        shown.scenery:update(driver.target)
        shown.minimap:update(avatar, driver.target)
        local shop: any = shown.shop
        if shop ~= nil then
            shop:update(components.town.read(shown.town).offers, driver)
        end
    end
end

function client.hear(town: Object?, name: string, text: string)
    follow(town)
    local avatar = Object.local_avatar()
    if not (shown and avatar) then
        return
    end
    shown.board:announce(
        text,
        if name == "paid" then style.GOLD elseif name == "refused" then style.RED else style.WHITE
    )
    if name == "paid" then
        shown.till:play(nil, 0.7)
        shown.scenery:celebrate(avatar)
    end
end

function client.press(button: string)
    local blueprint = string.match(button, "^buy (.*)")
    if blueprint then
        messages.send("buy", blueprint, "reliable")
    end
    if blueprint or button == "close" then
        close_shop()
    end
end

return client
