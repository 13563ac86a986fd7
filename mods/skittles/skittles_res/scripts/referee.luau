-- Counts the skittles a while after the first has fallen, and has them set up again.

local SECONDS_TO_SETTLE = 4

type Referee = { score: number, waited: number }

local script: Script = {}

function script.start(self: Referee, _object: Object)
    self.score, self.waited = 0, 0
end

function script.update(self: Referee, _object: Object, dt: number)
    local fallen = Object.in_class("fallen")
    self.waited = if #fallen > 0 then self.waited + dt else 0
    if self.waited > SECONDS_TO_SETTLE then
        self.score += #fallen
        print(`{#fallen} of {#Object.in_class("skittle")} down, which makes {self.score}`)
        for _, skittle in fallen do
            skittle:remove_class("fallen")
        end
    end
end

return script
