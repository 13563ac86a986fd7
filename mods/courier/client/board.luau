-- The job in hand, the money, and what has just happened.

local components = require("../components")
local places = require("../places")
local style = require("./style")

local NEWS_SECONDS = 4

local Board = {}
Board.__index = Board

function Board.new(kit: any): any
    local self: any = setmetatable({ news_until = 0 }, Board)
    local job, purse = kit.add(Widget.panel()), kit.add(Widget.panel())
    self.title, self.detail =
        kit.label("", 22, style.WHITE, job), kit.label("", 15, style.GREY, job)
    self.clock = kit.add(Widget.bar(), job)
    self.clock:set_size(vector.create(250, 6))
    self.clock:set_align("stretch")
    self.clock:set_colour(style.GOLD)
    self.money, self.count =
        kit.label("", 28, style.GOLD, purse), kit.label("", 14, style.GREY, purse)
    self.banner, self.prompt = kit.add(Widget.panel()), kit.add(Widget.panel())
    self.news = kit.label("", 24, style.WHITE, self.banner)
    self.hint = kit.label("", 19, style.WHITE, self.prompt)
    for _, panel in { job, purse, self.banner, self.prompt } do
        panel:set_colour(style.NIGHT)
    end
    purse:place("top_right", vector.zero)
    self.banner:place("top", vector.create(0, 110))
    self.prompt:place("bottom", vector.create(0, -70))
    return self
end

function Board.announce(self: any, text: string, colour: Vec4)
    self.news:set_text(text)
    self.news:set_colour(colour)
    self.news_until = time.seconds() + NEWS_SECONDS
end

local function hint_for(avatar: Object, driver: any): string?
    local key = if driver.step == "hitch"
            and places.apart(avatar, driver.target) < places.ROPE_REACH
        then "hint-hitch"
        elseif driver.step ~= "tow" and places.is_at_garage(avatar) then "hint-garage"
        else nil
    local control = input.label(input.bindings("courier.use")[1] or "None")
    return key and translation.text_with(key, { key = control })
end

function Board.update(self: any, avatar: Object, driver: any, is_shopping: boolean)
    local stop = translation.text(components.stop.read(driver.stop).title)
    local left, metres =
        driver.due - time.seconds(), math.round(places.apart(avatar, driver.target))
    local detail = if driver.due == 0 then "distance" elseif left > 0 then "in-time" else "late"
    self.title:set_text(translation.text_with(`step-{driver.step}`, { stop = stop }))
    self.detail:set_text(
        translation.text_with(
            detail,
            { metres = metres, fee = driver.fee, seconds = math.ceil(left) }
        )
    )
    self.clock:set_visible(left > 0)
    self.clock:set_value(math.clamp(left / math.max(driver.due - driver.began, 1), 0, 1))
    self.money:set_text(style.money(driver.money))
    self.count:set_text(translation.text_with("jobs-done", { count = driver.delivered }))
    self.banner:set_visible(time.seconds() < self.news_until)
    local hint = not is_shopping and hint_for(avatar, driver)
    self.prompt:set_visible(not not hint)
    self.hint:set_text(hint or "")
end

return Board
