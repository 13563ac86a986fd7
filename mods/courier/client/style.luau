-- The colours of the HUD, and short ways to make its widgets.

local style = {}

function style.colour(red: number, green: number, blue: number, opacity: number?): Vec4
    return { x = red, y = green, z = blue, w = opacity or 1 }
end

style.WHITE = style.colour(1, 1, 1)
style.GREY = style.colour(0.72, 0.75, 0.84)
style.GOLD = style.colour(1, 0.76, 0.22)
style.BLUE = style.colour(0.25, 0.8, 0.95)
style.RED = style.colour(1, 0.45, 0.4)
style.NIGHT = style.colour(0.06, 0.07, 0.13, 0.88)

-- A widget is shown only while something holds it, so this keeps each one that it is given.
function style.kit(): any
    local kit, held = {}, {}
    function kit.add(widget: Widget, parent: Widget?): Widget
        if parent then
            widget:set_parent(parent)
        end
        table.insert(held, widget)
        return widget
    end
    function kit.label(text: string, size: number, colour: Vec4, parent: Widget?): Widget
        local label = kit.add(Widget.label(text), parent)
        label:set_text_size(size)
        label:set_colour(colour)
        return label
    end
    function kit.release()
        for _, widget in held do
            widget:release()
        end
        table.clear(held)
    end
    return kit
end

function style.money(amount: number): string
    return translation.text_with("money", { amount = amount })
end

return style
