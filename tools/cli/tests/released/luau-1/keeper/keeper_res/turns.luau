return {
    update = function(self)
        self.turns = (self.turns or 0) + 1
        print("turn", self.turns)
    end,
}
