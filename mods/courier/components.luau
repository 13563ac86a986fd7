-- All that the server tells the clients.

local components = {}

components.town = towbar.component("town", {
    about = "Makes a level one for couriers. It needs the objects `Depot` and `Garage`, and some stops.",
    fields = {
        { name = "fee", default = 40, min = 0, about = "For any job, beside its distance." },
        { name = "fee_a_metre", default = 0.3, min = 0 },
        { name = "pace", default = 9, min = 1, unit = "m/s", about = "What earns a tip." },
        {
            name = "offers",
            type = "list",
            replicated = true,
            of = {
                fields = { { name = "blueprint", default = "" }, { name = "price", default = 0 } },
            },
        },
    },
})

components.stop = towbar.component("stop", {
    about = "A place that parcels go to.",
    fields = {
        { name = "title", default = "", about = "A message's key, as in `bakery:stop`." },
    },
})

components.driver = towbar.component("driver", {
    about = "How the player who steers this is doing.",
    fields = {
        { name = "money", default = 0, replicated = true },
        { name = "delivered", default = 0, replicated = true },
        { name = "owned", type = "list", of = { type = "text" }, replicated = true },
        { name = "vehicle", default = "", replicated = true },
        { name = "step", choices = { "collect", "deliver", "hitch", "tow" }, replicated = true },
        { name = "target", type = "object", replicated = true },
        { name = "stop", type = "object", replicated = true },
        { name = "wreck", type = "object", replicated = true },
        { name = "fee", default = 0, replicated = true },
        { name = "began", default = 0, unit = "s", replicated = true },
        {
            name = "due",
            default = 0,
            unit = "s",
            replicated = true,
            about = "When the tip is lost.",
        },
    },
})

return components
