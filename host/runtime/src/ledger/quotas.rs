//! The quotas that every game has. Set one with [`Options::quota`](crate::Options::quota).

crate::quotas! {
    FUEL = "fuel": 10_000_000 Fuel of "its code" per Tick,
        else "The mod is stopped. A frame has as much again, and a manifest can ask for more";
    SCRIPT_MOD_FUEL = "script_mod_fuel": 100_000_000 Fuel of "a script mod's code" per Tick,
        else "As for `fuel`, whose place it takes";
    MAX_FUEL = "max_fuel": 100_000_000 Fuel of "a tick of a mod whose manifest asks" per Game,
        else "The mod does not load";
    TOTAL_FUEL = "total_fuel": 200_000_000 Fuel of "a tick of all mods on a side" per Game,
        else "The heaviest mod is stopped";
    MEMORY = "memory_mib": 64 MiB of "wasm memory" per Mod,
        else "`memory.grow` fails. A manifest can ask for more";
    MAX_MEMORY = "max_memory_mib": 1024 MiB of "memory for a mod whose manifest asks" per Game,
        else "The mod does not load";
    TOTAL_MEMORY = "total_memory_mib": 4096 MiB of "memory for all mods and scripts on a side" per Game,
        else "The heaviest mod is stopped";
    RESOURCES = "resources": 65_536 Count of "resources" per Mod, else "Refused";
    CALLBACKS = "callbacks": 16_384 Count of "callbacks" per Mod, else "Refused";
    EVENTS = "events_per_tick": 1024 Count of "events and signals" per TickOrHook, else "Refused";
    LOG_LINES = "log_lines": 64 Count of "log lines" per Tick,
        else "Dropped and counted. Unused lines are kept for 16 ticks";
    REPLIES = "reply_kib": 16 KiB of "replies to commands" per TickOrHook,
        else "Refused. Each line counts 64 bytes more";
    STORAGE = "storage_kib": 1024 KiB of "storage" per Mod, else "Refused";
    STORAGE_KEYS = "storage_keys": 4096 Count of "keys in storage" per Mod, else "Refused";
    ATTACHED_DATA = "attached_data_mib": 16 MiB of "data on lasting objects" per Mod,
        else "Refused. Each object counts 64 bytes more";
    SAVED_DATA = "saved_data_mib": 16 MiB of "data from its `save` hook" per Mod,
        else "Its earlier data is kept";
    SCRIPT_FUEL = "script_fuel": 10_000_000 Fuel of "one call to a script" per Game,
        else "That script is stopped";
    SCRIPT_MEMORY = "script_memory_mib": 16 MiB of "memory for one script" per Game,
        else "`memory.grow` fails";
    SCRIPT_CODE = "script_code_mib": 256 MiB of "loaded scripts" per Mod,
        else "The next script does not load. Each counts four times its file";
}
