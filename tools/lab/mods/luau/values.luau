-- Every kind of value, at its extremes.

local checks = require("./checks")
local check, echoes = checks.check, checks.echoes

local function scalars()
    check("bool", echo.bool(true) and not echo.bool(false))
    check("u8", echoes(echo.u8, 255))
    check("u16", echoes(echo.u16, 65535))
    check("u32", echoes(echo.u32, 2 ^ 32 - 1))
    check("u64", echo.u64(HUGE) == towbar.integer("18446744073709551615") and echoes(echo.u64, 0))
    check("i8", echoes(echo.i8, -128) and echoes(echo.sure_i8, -128))
    check("i16", echoes(echo.i16, -32768) and echoes(echo.i16, 32767))
    check("i32", echoes(echo.i32, -2 ^ 31) and echo.i32(ANSWER) == -42)
    local least, most = echo.i64(TINY), towbar.integer("9223372036854775807")
    check("i64", tostring(least) == "-9223372036854775808" and echoes(echo.i64, most))
    local third = vector.create(1 / 3, 0, 0).x
    check("f32", echoes(echo.f32, 3.4028234663852886e38) and echo.f32(THIRD) == third)
    check("f64", echoes(echo.f64, 5e-324) and 1 / echo.f64(-0) < 0)
    local nan = echo.f32(0 / 0)
    check("nan", nan ~= nan)
    check("enum", echoes(echo.gear, "reverse") and echoes(echo.gear, 99))
    check("flags", echoes(echo.layers, { top = true, ground = true }) and READY)
end

local function sequences()
    check("text", echoes(echo.text, "") and echo.text(GREETING) == 'héllo "you"\n')
    check("wide text", echoes(echo.text, "日本\0🚀"))
    check("bytes", echoes(echo.data, "") and echoes(echo.data, "\0\255"))
    check("texts", echoes(echo.texts, { "", "é" }) and echoes(echo.sure_texts, {}))
    check("options", echoes(echo.maybe, nil))
    check("options", echoes(echo.maybe, {}))
    check("options", echoes(echo.maybe, { 255 }))
    for _, count in { 256, 257, 2 ^ 20 } do
        local ramp, counts_up = bench.ramp(count), true
        for at = 0, #ramp - 1, 64 do
            counts_up = counts_up and string.byte(ramp, at + 1) == at % 256
        end
        check("ramp", #ramp == count and counts_up and string.byte(ramp, -1) == (count - 1) % 256)
    end
end

local function records(anchor: Thing)
    local padded: Padded = { small = 255, large = -1e300, gear = "drive", on = true }
    check("flat", echoes(echo.padded, padded) and echoes(echo.sure_padded, padded))
    check("flat list", echoes(echo.padded_list, { padded, padded }))
    local tree: Tree = {
        name = "oak",
        at = vector.create(1, 2, 3),
        leaves = { padded },
        note = "é",
        rows = { {}, { -32768, 2 } },
    }
    check("tree", echoes(echo.tree, tree))
    for turn = 1, 2 do
        local to = if turn == 2 then anchor else nil
        check(
            "link",
            echoes(echo.link, { from = anchor, to = to, weight = -1 }) and echoes(echo.thing, to)
        )
    end
    bench.old()
end

local function note(label: string, value: vector)
    bench.note(label, { value.x, value.y, value.z })
end

local function maths()
    local one, other = vector.create(1.1, 2.2, 3.3), vector.create(-4.7, 5.9, 0.61)
    local quat = towbar.quat
    local turn = quat.from_axis_angle(vector.normalize(one), 0.7)
        * quat.from_axis_angle(vector.create(0, 1, 0), -2.1)
    local matrix = towbar.mat4.from_transform(one, turn, other)
    local part = vector.one * 0.3
    note("cross", vector.cross(one, other) * vector.dot(one, other))
    note("lerp", (one * (vector.one - part) + other * part) * vector.magnitude(one))
    note("rotate", turn * other)
    note("inverse", turn:inverse() * other)
    note("transform", matrix * matrix * other)
    note("slerp", turn:slerp(quat.identity, 0.3) * other)
    note("undo", matrix:inverse() * one)
end

return function(anchor: Thing)
    scalars()
    sequences()
    records(anchor)
    maths()
end
