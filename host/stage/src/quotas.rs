//! The quotas of a game that has a stage. Set one with [`Options::quota`](towbar::Options::quota).

towbar::quotas! {
    STAGE_ITEMS = "stage_items": 327_680 Count of "items on the stage" per Mod,
        else "Refused. A copy in a batch counts 1, a node 4, a widget 128, a batch 256 and a camera 4,096";
    VOICES = "voices": 64 Count of "voices" per Mod,
        else "Refused. As many sounds can play once, and then the oldest ends";
    MEDIA_MEMORY = "media_memory_mib": 512 MiB of "decoded meshes, textures and sounds" per Mod,
        else "Those that are not in use are dropped, and then a load is refused";
    DEBUG_LINES = "debug_lines": 16_384 Count of "debug lines" per Frame,
        else "Refused. A tick has as many";
    TRIANGLES = "triangles": 8_000_000 Count of "triangles" per Frame,
        else "The rest is not drawn, and the log says so. All mods together have 8 times as many";
    MESH_PARTS = "mesh_parts": 262_144 Count of "parts of meshes and bones" per Frame,
        else "The rest is not drawn, and the log says so";
    DRAW_CALLS = "draw_calls": 4096 Count of "draw calls" per Frame,
        else "The rest is not drawn, and the log says so. All mods together have 8 times as many";
    HUD_TEXT = "hud_text_kib": 512 KiB of "text on the HUD" per Game,
        else "The rest is not shown, and the log says so. Each widget counts 32 bytes more";
    MODEL_FILES = "model_files": 8192 Count of "meshes that a level's models name" per Game,
        else "The rest are placeholders";
}
