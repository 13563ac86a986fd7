--!strict
-- Components, data assets and the scripts of objects, for games that have Towbar's world.
-- The VM loads this when a mod first needs it. `vm/rows.cpp` has what it is given.

type Described = { name: string, type: any, types: { any }, default: any }
type Definition = { [string]: any }

local native: any = ...

local Asset = native.global("world.Asset")
local Object = native.global("world.Object")

local PHASES = { "created", "ready", "pre_tick", "tick", "client_tick", "update", "destroyed" }
local TIMED = { pre_tick = true, tick = true, client_tick = true, update = true }

local KINDS_OF_DEFAULTS =
    { boolean = "boolean", number = "float", string = "text", vector = "vector", quat = "rotation" }

-- What the API calls the kinds whose own names it cannot have.
local API_KINDS = { list = "sequence", option = "optional" }

local function set_of(words: string): { [string]: boolean }
    local set = {}
    for word in string.gmatch(words, "%S+") do
        set[word] = true
    end
    return set
end

local KINDS = set_of(
    "boolean integer float text vector rotation choice object asset list option group map variant nothing"
)
local FIELD_KEYS = set_of(
    "name type default choices asset of key fields cases about unit min max replicated unreliable renamed_from"
)
local ASSET_KEYS = set_of("about fields removed")
local COMPONENT_KEYS = set_of("about fields removed order signals " .. table.concat(PHASES, " "))

-- A key that is mistyped would otherwise have no effect, and say nothing.
local function check_keys(definition: any, known: { [string]: boolean }, what: string)
    if type(definition) ~= "table" then
        native.fail(`{what} must be a table, not {typeof(definition)}`)
    end
    for key in definition do
        if not known[key] then
            native.fail(`{what} has the key "{key}", which has no meaning there`)
        end
    end
end

local function kind_of(field: Definition, what: string): string
    local kind = field.type
        or (field.choices and "choice")
        or (field.fields and "group")
        or (field.cases and "variant")
        or (field.asset and "asset")
        or KINDS_OF_DEFAULTS[typeof(field.default)]
    if not KINDS[kind] then
        native.fail(
            if kind
                then `{what} has the unknown type "{kind}"`
                else `{what} needs a type or a default`
        )
    end
    return kind
end

-- The fields that follow one in a layout.
local function members_of(field: Definition, kind: string, name: string): { Definition }
    if kind == "map" then
        local key, value = table.clone(field.key or { type = "text" }), table.clone(field.of or {})
        key.name, value.name = "key", "value"
        return { { name = name, fields = { key, value } } }
    elseif kind == "list" or kind == "option" then
        local item = table.clone(field.of or {})
        item.name = name
        return { item }
    end
    local members = (if kind == "variant" then field.cases else field.fields) or {}
    if type(members) ~= "table" or (#members == 0 and next(members) ~= nil) then
        native.fail(`the fields of {name} must be a list, each with its name`)
    end
    return members
end

-- Adds a field to a layout's list, and then those within it.
local function describe(field: Definition, out: { Definition }, within: string): Described
    check_keys(field, FIELD_KEYS, `a field of {within}`)
    local name = field.name or native.fail(`a field of {within} needs a name`)
    local kind = kind_of(field, `the field {name}`)
    local entry: Definition = {
        name = name,
        kind = API_KINDS[kind] or kind,
        choices = field.choices,
        asset_type = field.asset,
        unit = field.unit,
        about = field.about,
        min = field.min,
        max = field.max,
        replicated = field.replicated or field.unreliable,
        unreliable = field.unreliable,
        members = 0,
        defaults = "",
    }
    table.insert(out, entry)
    local names, types, default = {}, {}, field.default
    local members: { Described } = {}
    for place, member in members_of(field, kind, name) do
        if kind == "variant" and type(member) == "string" then
            member = { name = member, type = "nothing" }
        end
        members[place] = describe(member, out, name)
        names[place], types[place] = members[place].name, members[place].type
    end
    local own
    if kind == "object" or kind == "asset" then
        local class = native.class(if kind == "object" then "world.Object" else "world.Asset")
        own = native.describe("option", { "" }, { class })
    elseif kind == "map" then
        own = native.describe(kind, { "key", "value" }, members[1].types)
    elseif kind ~= "nothing" then
        own = native.describe(kind, field.choices or names, types)
    end
    if kind == "group" then
        default = table.clone(default or {})
        for _, member in members do
            if default[member.name] == nil then
                default[member.name] = member.default
            end
        end
        entry.defaults = native.encode(own, name, default)
    end
    entry.members = if kind == "group" or kind == "variant" then #members else 0
    return { name = name, type = own, types = types, default = default }
end

-- Also returns the type of a row.
local function layout_of(name: string, definition: Definition): (Definition, any)
    local fields: { Definition }, migrations: { any } = {}, {}
    local row = describe({ name = name, fields = definition.fields or {} }, fields, "")
    for _, field in definition.fields or {} do
        if field.renamed_from then
            table.insert(migrations, { from = field.renamed_from, to = field.name })
        end
    end
    for _, removed in definition.removed or {} do
        table.insert(migrations, { from = removed, to = "" })
    end
    local whole: any = table.remove(fields, 1)
    local layout = {
        name = name,
        about = definition.about,
        fields = fields,
        defaults = whole.defaults,
        migrations = migrations,
    }
    return layout, row.type
end

local function full_name(name: string): string
    return `{native.global("core.instance").mod_id()}.{name}`
end

local library = {}

function library.component(name: string, definition: Definition): any
    check_keys(definition, COMPONENT_KEYS, `the component {name}`)
    local layout, row = layout_of(name, definition)
    local full, phases = full_name(name), {}
    for _, phase in PHASES do
        phases[phase] = definition[phase] ~= nil
    end
    local function run(phase: Definition, dt: number, objects: { any }, rows: string): string
        local which = next(phase) :: string
        return native.run_rows(row, name, objects, rows, definition[which], TIMED[which] and dt)
    end
    native.global("world.components").define(layout, definition.order or 0, phases, run)

    local component = {}
    function component.all(): { any }
        return Object.with_component(full)
    end
    function component.read(object: any): any
        local bytes = object:row(full)
        return bytes and native.decode(row, bytes)
    end
    function component.write(object: any, fields: any)
        object:set_row(full, native.encode(row, name, fields))
    end
    -- In order of name, so that the order of a table's keys decides nothing.
    local handlers: { string }, signals: Definition = {}, definition.signals or {}
    for handler in signals do
        table.insert(handlers, handler)
    end
    table.sort(handlers)
    for _, handler in handlers do
        native.global("world.signals").define_handler(handler, function(target: any, signal: any)
            local fields = component.read(target) or native.fail(`{target:name()} has no {full}`)
            signals[handler](fields, target, signal)
            component.write(target, fields)
        end)
    end
    return table.freeze(component)
end

function library.asset(name: string, definition: Definition): any
    check_keys(definition, ASSET_KEYS, `the asset {name}`)
    local layout, row = layout_of(name, definition)
    local full = full_name(name)
    Asset.define(layout)
    local function checked(asset: any): any
        if string.lower(asset:type_name()) ~= string.lower(full) then
            native.fail(`the asset is a {asset:type_name()}, not a {full}`)
        end
        return asset
    end
    return table.freeze({
        read = function(asset: any): any
            return native.decode(row, checked(asset):row())
        end,
        write = function(asset: any, fields: any)
            checked(asset):set_row(native.encode(row, name, fields))
        end,
    })
end

-- Each object's table is saved under its lasting id, so `start` runs once in its life.
function library.serve()
    local saved, attempt = native.saved, native.attempt
    local selves: { [any]: any }, objects_by_id: { [string]: any } = {}, {}
    local scripts: { [string]: any } = {}

    local function load(path: string)
        local script = native.load(path)
        check_keys(script, set_of("start update"), `what {path} returns`)
        scripts[path] = script
    end

    local function begin(script: any, object: any)
        local id = object:id()
        local is_new = saved[id] == nil
        saved[id] = saved[id] or {}
        selves[object], objects_by_id[id] = saved[id], object
        local start: ((any, any) -> ())? = script.start
        if is_new and start then
            start(saved[id], object)
        end
    end

    local function run(path: string, dt: number, objects: { any }, are_new: boolean)
        if scripts[path] == nil and not attempt(load, path) then
            scripts[path] = false
        end
        local script = scripts[path]
        if not script then
            return
        end
        local update, done = script.update, 0
        local function run_rest()
            for place = done + 1, #objects do
                local object = objects[place]
                done = place
                if are_new or not selves[object] then
                    begin(script, object)
                end
                if update then
                    update(selves[object], object, dt)
                end
            end
        end
        -- An error ends only one object's turn.
        repeat
            attempt(run_rest)
        until done == #objects
    end

    local function forget(id: string)
        if objects_by_id[id] then
            selves[objects_by_id[id]] = nil
        end
        saved[id], objects_by_id[id] = nil, nil
    end

    native.global("world.scripts").serve("luau", run, forget)
end

return library
