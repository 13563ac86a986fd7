-- The garage's list of every mod's vehicles.

local style = require("./style")

type Ware = { blueprint: string, name: string, price: number, speed: number, mass: number }

local ORDERS: { (Ware, Ware) -> boolean } = {
    function(one, other)
        return if one.price == other.price then one.name < other.name else one.price < other.price
    end,
    function(one, other)
        return if one.speed == other.speed then one.name < other.name else one.speed > other.speed
    end,
    function(one, other)
        return one.name < other.name
    end,
}

local Shop = {}
Shop.__index = Shop

function Shop.open(): any
    local kit, rows = style.kit(), style.kit()
    local self: any = setmetatable({ kit = kit, rows = rows, shown = "" }, Shop)
    local dialog = kit.add(Widget.dialog("close"))
    dialog:set_colour(style.colour(0.06, 0.07, 0.13, 0.96))
    dialog:set_size(vector.create(640, 0))
    local heading, filters = kit.add(Widget.row(), dialog), kit.add(Widget.row(), dialog)
    kit.label(translation.text("shop-title"), 30, style.WHITE, heading):set_grow(1)
    self.money = kit.label("", 26, style.GOLD, heading)
    self.search = kit.add(Widget.text_input("search", translation.text("shop-search")), filters)
    self.search:set_grow(1)
    local orders = { "shop-by-price", "shop-by-speed", "shop-by-name" }
    for place, key in orders do
        orders[place] = translation.text(key)
    end
    self.order = kit.add(Widget.choice("order", orders), filters)
    self.affordable =
        kit.add(Widget.checkbox("affordable", translation.text("shop-affordable")), filters)
    self.list = kit.add(Widget.scroll(math.clamp(view.screen_size().y - 320, 120, 400)), dialog)
    local close = kit.add(Widget.button("close", translation.text("shop-close")), dialog)
    close:set_align("finish")
    close:set_accent(style.colour(0.25, 0.28, 0.38))
    messages.send("browse", "", "reliable")
    return self
end

local function ware_of(offer: any): Ware
    local blueprint = Blueprint.load(offer.blueprint)
    return {
        blueprint = offer.blueprint,
        name = (string.gsub(string.match(offer.blueprint, "[^/]*$") or "", "(%l)(%u)", "%1 %2")),
        price = offer.price,
        speed = math.round(blueprint:field("vehicle", "/drivetrain/top_speed") * 3.6),
        mass = math.round(blueprint:field("body", "/mass")),
    }
end

-- By blueprint. Each lies beside that one's file, as the sandbox's own menu has them.
local function pictures(): { [string]: string }
    local found = {}
    for _, path in resources.list("") do
        found[string.match(path, "^[^/]+/blueprints/(.*)%.jpg$") or ""] = path
    end
    return found
end

local function add_row(self: any, ware: Ware, driver: any, picture: string?)
    local kit, is_owned = self.rows, table.find(driver.owned, ware.blueprint) ~= nil
    local card = kit.add(Widget.panel(), self.list)
    card:set_colour(style.colour(1, 1, 1, 0.06))
    local row = kit.add(Widget.row(), card)
    row:set_align("stretch")
    if picture then
        kit.add(Widget.image(Texture.load(picture)), row):set_size(vector.create(128, 72))
    end
    local words = kit.add(Widget.column(), row)
    words:set_grow(1)
    local figures = translation.text_with("shop-figures", { speed = ware.speed, mass = ware.mass })
    kit.label(ware.name, 21, style.WHITE, words):set_align("start")
    kit.label(figures, 14, style.GREY, words):set_align("start")
    local text = if is_owned
        then translation.text("shop-drive")
        else translation.text_with("shop-buy", { price = ware.price })
    local button = kit.add(Widget.button(`buy {ware.blueprint}`, text), row)
    button:set_size(vector.create(170, 0))
    button:set_accent(
        if is_owned then style.colour(0.13, 0.5, 0.62) else style.colour(0.72, 0.45, 0.06)
    )
    if not is_owned and ware.price > driver.money then
        button:set_enabled(false)
        button:set_tooltip(
            translation.text_with("shop-lacking", { amount = ware.price - driver.money })
        )
    end
end

function Shop.update(self: any, offers: { any }, driver: any)
    local search, order = string.lower(self.search:text()), self.order:selected()
    local wanted = `{search} {order} {self.affordable:checked()} {driver.money}`
    for _, offer in offers do
        wanted ..= ` {offer.blueprint} {offer.price}`
    end
    if wanted == self.shown then
        return
    end
    self.shown = wanted
    self.money:set_text(style.money(driver.money))
    local wares, known = {}, pictures()
    for _, offer in offers do
        local ware = ware_of(offer)
        local is_in_reach = ware.price <= driver.money or table.find(driver.owned, ware.blueprint)
        local is_found = string.find(string.lower(ware.name), search, 1, true)
        if is_found and (is_in_reach or not self.affordable:checked()) then
            table.insert(wares, ware)
        end
    end
    table.sort(wares, ORDERS[order + 1])
    self.rows.release()
    for _, ware in wares do
        add_row(self, ware, driver, known[ware.blueprint])
    end
    if #wares == 0 and #offers > 0 then
        self.rows.label(translation.text("shop-empty"), 17, style.GREY, self.list)
    end
end

function Shop.close(self: any)
    self.rows.release()
    self.kit.release()
end

return Shop
