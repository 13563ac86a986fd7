//! The root of every mod. It exports the mod's hooks, and sends its log and panics to the host.

const std = @import("std");
const towbar = @import("towbar");

pub const panic = std.debug.FullPanic(towbar.glue_.hooks.panic);

pub const std_options: std.Options = .{
    .log_level = .debug,
    .logFn = towbar.glue_.hooks.log,
    .allow_stack_tracing = false,
    .enable_segfault_handler = false,
    .signal_stack_size = null,
};

pub const std_options_debug_io: std.Io = towbar.glue_.hooks.printing.io;

comptime {
    towbar.glue_.hooks.exportAll(@import("mod"), towbar.apis_);
}
