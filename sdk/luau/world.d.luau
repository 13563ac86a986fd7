--- A field of a component or a data asset.
export type FieldDefinition = {
    name: string?,
    --- It may be left out where `default`, `choices`, `fields` or `cases` tells it.
    type: (
        "boolean"
        | "integer"
        | "float"
        | "text"
        | "vector"
        | "rotation"
        | "choice"
        | "object"
        | "asset"
        | "list"
        | "option"
        | "group"
        | "map"
        | "variant"
        | "nothing"
    )?,
    default: any,
    choices: { string }?,
    --- The type of an asset.
    asset: string?,
    --- What a list, an option or a map holds.
    of: FieldDefinition?,
    --- A map's key. It is a text unless this says otherwise.
    key: FieldDefinition?,
    fields: { FieldDefinition }?,
    cases: { FieldDefinition }?,
    about: string?,
    unit: string?,
    min: number?,
    max: number?,
    replicated: boolean?,
    unreliable: boolean?,
    --- What older files and saves call it.
    renamed_from: string?,
}

export type AssetDefinition = {
    about: string?,
    fields: { FieldDefinition }?,
    --- The fields that older files and saves may still have.
    removed: { string }?,
}

--- Each method gets the fields of one object as `self`, and may change them.
export type ComponentDefinition = {
    about: string?,
    fields: { FieldDefinition }?,
    removed: { string }?,
    --- Within a mod, a lower one runs first.
    order: number?,
    created: ((self: any, object: Object) -> ())?,
    ready: ((self: any, object: Object) -> ())?,
    pre_tick: ((self: any, object: Object, dt: number) -> ())?,
    tick: ((self: any, object: Object, dt: number) -> ())?,
    client_tick: ((self: any, object: Object, dt: number) -> ())?,
    update: ((self: any, object: Object, dt: number) -> ())?,
    destroyed: ((self: any, object: Object) -> ())?,
    --- Handlers, which files know as `<mod id>.<name>`.
    signals: { [string]: (self: any, object: Object, signal: Signal) -> () }?,
}

export type Component = {
    --- The objects that have it, oldest first.
    all: () -> { Object },
    --- A copy of its fields, if the object has it.
    read: (object: Object) -> any,
    write: (object: Object, fields: any) -> (),
}

export type AssetType = {
    read: (asset: Asset) -> any,
    write: (asset: Asset, fields: any) -> (),
}

--- What an object's script returns. `self` is that object's own table, which is saved.
export type Script = {
    start: ((self: any, object: Object) -> ())?,
    update: ((self: any, object: Object, dt: number) -> ())?,
}

type TowbarWorld_ = {
    --- Adds the component `<mod id>.<name>`. Call it as a file loads, or in `start`.
    component: (name: string, definition: ComponentDefinition) -> Component,
    --- Adds a type of data asset, in the same way.
    asset: (name: string, definition: AssetDefinition) -> AssetType,
}
