-- One skittle. It joins the class `fallen` as it tips over, and stands up again when it leaves that.

local UP = vector.create(0, 1, 0)

type Skittle = { spot: vector, has_fallen: boolean }

local script: Script = {}

function script.start(self: Skittle, object: Object)
    self.spot, self.has_fallen = object:transform().position, false
end

function script.update(self: Skittle, object: Object, _dt: number)
    if not self.has_fallen and (object:transform().rotation * UP).y < 0.7 then
        self.has_fallen = true
        object:add_class("fallen")
    elseif self.has_fallen and not table.find(object:classes(), "fallen") then
        self.has_fallen = false
        object:teleport(self.spot, towbar.quat.identity)
        Body.cast(object):set_velocity(vector.zero)
        Body.cast(object):set_angular_velocity(vector.zero)
    end
end

return script
