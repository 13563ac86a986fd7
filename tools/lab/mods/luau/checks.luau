-- How the scenario tells what it finds.

local checks = {}

function checks.check(name: string, holds: any)
    print(if holds then "ok" else "BAD", name)
end

function checks.refused(kind: string, run: (...any) -> ...any, ...: any)
    local succeeded, refusal: any = pcall(run, ...)
    print(
        if not succeeded and refusal.kind == kind
            then `refused {refusal.message}`
            else "BAD refusal"
    )
end

function checks.same(one: any, other: any): boolean
    if type(one) ~= "table" or type(other) ~= "table" then
        return one == other
    end
    for key, value in one do
        if not checks.same(value, other[key]) then
            return false
        end
    end
    for key in other do
        if one[key] == nil then
            return false
        end
    end
    return true
end

-- Whether a function gives back what it is given.
function checks.echoes(run: (any) -> any, value: any): boolean
    return checks.same(run(value), value)
end

return checks
