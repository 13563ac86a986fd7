--- A rotation. `a * b` is `b` and then `a`, and `a * vector` turns the vector.
declare extern type TowbarQuat_ with
    x: number
    y: number
    z: number
    w: number
    __mul: ((self: TowbarQuat_, point: vector) -> vector)
        & ((self: TowbarQuat_, first: TowbarQuat_) -> TowbarQuat_)
    function inverse(self): TowbarQuat_
    function normalize(self): TowbarQuat_
    --- A part of the shorter way to another rotation, at an even speed.
    function slerp(self, to: TowbarQuat_, part: number): TowbarQuat_
end

--- A 4 by 4 matrix. `a * b` is `b` and then `a`, and `a * vector` moves a point.
declare extern type TowbarMat4_ with
    x_axis: { x: number, y: number, z: number, w: number }
    y_axis: { x: number, y: number, z: number, w: number }
    z_axis: { x: number, y: number, z: number, w: number }
    w_axis: { x: number, y: number, z: number, w: number }
    __mul: ((self: TowbarMat4_, point: vector) -> vector)
        & ((self: TowbarMat4_, first: TowbarMat4_) -> TowbarMat4_)
    function inverse(self): TowbarMat4_
    function transpose(self): TowbarMat4_
end

--- The callbacks that one call gave to the game.
declare extern type Subscription with
    --- Makes sure that they are not run again.
    function cancel(self): ()
    --- Names a function to run once the game has let go of them.
    function on_end(self, run: () -> ()): ()
end

--- What `pcall` catches when the game refuses a call.
export type Refusal = {
    kind: "failed"
        | "dead_handle"
        | "wrong_type"
        | "wrong_side"
        | "missing_capability"
        | "quota"
        | "invalid_argument"
        | "not_found"
        | "wrong_time",
    message: string,
    --- The file and line of the call.
    place: string,
}

type TowbarCore_ = {
    --- Stands for `nil` in a list or a map.
    none: any,
    --- A map that keeps this order. Each item is a key and its value.
    map: (entries: { { any } }) -> { [any]: any },
    --- A whole number of up to 64 bits, from its digits.
    integer: (digits: string) -> number,
    quat: {
        identity: TowbarQuat_,
        create: (x: number, y: number, z: number, w: number) -> TowbarQuat_,
        --- The axis must have a length of 1. The angle is in radians.
        from_axis_angle: (axis: vector, angle: number) -> TowbarQuat_,
    },
    mat4: {
        identity: TowbarMat4_,
        --- Scales, then rotates, then moves.
        from_transform: (scale: vector, rotation: TowbarQuat_, position: vector) -> TowbarMat4_,
    },
}

--- It is saved with the game, and kept when the mod is reloaded or updated.
declare state: { [any]: any }
