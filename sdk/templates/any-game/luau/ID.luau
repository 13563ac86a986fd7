-- What is in the table `state` is saved with the game.

local hooks: Hooks = {}

function hooks.start()
    print("hello")
end

return hooks
