//! The quotas of a game that has a world. Set one with [`Options::quota`](towbar::Options::quota).

towbar::quotas! {
    OBJECTS = "objects": 16_384 Count of "spawned objects" per Mod, else "Refused";
    WORLD_MEMORY = "world_memory_mib": 160 MiB of "components and data assets" per Mod,
        else "Refused. A client that is full passes over the server's rows, and its log says so";
    DEFINITIONS = "definitions_mib": 32 MiB of "types, handlers and actions" per Mod,
        else "Refused. Each counts 8 KiB, and a type also its fields and defaults";
    TIMERS = "timers": 1024 Count of "timers" per Mod, else "Refused";
    CHANGES = "changes_mib": 64 MiB of "new objects, components, classes and parents" per Tick,
        else "Refused";
    RELIABLE_MESSAGES = "reliable_messages_kib": 256 KiB of "reliable messages" per Tick,
        else "Refused";
    UNRELIABLE_MESSAGES = "unreliable_messages_kib": 16 KiB of "unreliable messages" per Tick,
        else "They are lost";
    SAVED_SCRIPTS = "saved_scripts_mib": 128 MiB of "scripts' memory in a save" per Mod,
        else "The newer scripts start afresh when it is loaded, and the log says so";
    PHYSICS_FUEL = "physics_fuel": 300_000_000 Fuel of "its bodies" per Tick,
        else "Its newest bodies are held still. All mods together have twice as much";
    MESH_FUEL = "mesh_fuel": 3_000_000_000 Fuel of "making colliders from meshes" per Mod,
        else "The next colliders wait, and their bodies are held still. A thousandth comes back in each tick";
    MESH_MEMORY = "mesh_memory_mib": 256 MiB of "meshes for colliders, and their shapes" per Mod,
        else "Those that are not in use are dropped. Then a cuboid stands in, and the log says so";
    MESH_TRIANGLES = "mesh_triangles": 4_000_000 Count of "triangles, cells and hulls in colliders" per Mod,
        else "A cuboid stands in, and the log says so. Each copy of a mesh counts";
    ANIMATION_FUEL = "animation_fuel": 30_000_000 Fuel of "its animations" per Tick,
        else "The newer animations wait, and the log says so. A track costs about 3,000";
    OVERLAPS = "overlaps": 400_000 Count of "overlaps, with those of sleeping bodies" per Game,
        else "Whatever moves or is added may have about 24";
    SWEPT_PAIRS = "swept_pairs": 2_000_000 Count of "pairs that fast bodies could hit in a step" per Game,
        else "Fast bodies can pass through thin things, and the log says so";
    WHEEL_TESTS = "wheel_tests": 1_000_000 Count of "colliders under all wheels in a step" per Game,
        else "The newer vehicles' wheels do nothing, and the log says so";
    TERRAINS = "terrains": 8 Count of "terrains" per Game,
        else "The rest keep their colliders' shapes, and the log says so";
    HANDLER_RUNS = "handler_runs": 1_000_000 Count of "runs of handlers in a tick" per Game,
        else "Dropped, and the log says so";
    SCENE_OBJECTS = "scene_objects": 100_000 Count of "objects in one scene" per Game,
        else "The file is refused. All that it places counts too";
    SCENE_MEMORY = "scene_memory_mib": 128 MiB of "memory for one scene" per Game,
        else "The file is refused. All that it places counts too";
    ALL_SCENE_OBJECTS = "all_scene_objects": 1_000_000 Count of "objects in all scenes and blueprints" per Game,
        else "The next file is refused";
    ALL_SCENE_MEMORY = "all_scene_memory_mib": 512 MiB of "memory for all scenes and blueprints" per Game,
        else "The next file is refused";
}
