state.dropped = true

return {
    save = function()
        return if instance.side() == "server" then "own bytes" else nil
    end,
    load = function(data: string)
        if data ~= "" then
            print(data)
        end
    end,
    server_tick = function()
        if time.tick() == 0 then
            local big, order =
                towbar.integer("9007199254740993"), towbar.map({ { "z", 1 }, { "a", 2 } })
            state.all = {
                3,
                "é",
                true,
                vector.create(1, 2, 3),
                buffer.fromstring("b"),
                big,
                towbar.quat.identity,
            }
            state.matrix, state.order, state.player =
                towbar.mat4.identity, order, Object.find("Player")
            state.own, state.none, state.dropped = state, towbar.none, nil
        elseif time.tick() == 3 then
            local all, first = state.all, nil
            for key in state.order do
                first = first or key
            end
            local is_whole = state.own == state and state.none == towbar.none
            print(
                all[1],
                all[2],
                all[3],
                all[4],
                buffer.tostring(all[5]),
                all[6],
                all[7],
                state.matrix == towbar.mat4.identity,
                first,
                state.player:name(),
                is_whole,
                state.dropped
            )
        end
    end,
}
