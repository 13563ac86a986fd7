const std = @import("std");
const towbar = @import("towbar");
const Note = towbar.notes.Note;

pub fn thirdDeskPass(note: Note, hops: u8) !Note {
    var back = try towbar.second.second_desk.pass(towbar.scratch(), note, hops + 1);
    back.text = try std.fmt.allocPrint(towbar.scratch(), "{s}, Zig", .{back.text});
    back.at.y += 1;
    _ = try towbar.third.third_stamps.send(&.{.{ .hop = hops }});
    return back;
}

pub fn selling(sale: *towbar.first.SellingEvent) void {
    sale.price.coins *= 2;
    sale.cancelled = std.mem.eql(u8, sale.item, "moon");
}
