//! Forbids any harm that would kill a monster.

const std = @import("std");
const crypt = @import("towbar").crypt;

pub fn mayHurt(monster: crypt.Monster, amount: i32) !bool {
    if (amount < try monster.health()) return true;
    std.log.info("spared monster {d}", .{try monster.lastingId()});
    return false;
}
