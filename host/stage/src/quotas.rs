//! The quotas of a game that has a stage. Set one with [`Options::quota`](towbar::Options::quota).

towbar::quotas! {
    STAGE_ITEMS = "stage_items": 327_680 Count of "items on the stage" per Mod,
        else "Refused. A copy in a batch counts 1, a node 4, a light 32, a widget 128, a batch 256, and a camera or a sky 4,096. On a canvas, a corner or a letter counts 1, and so do 4,096 square points that are filled";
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
    LIGHTS = "lights": 1024 Count of "lights" per Frame,
        else "The rest do not shine, and the log says so";
    EMITTERS = "emitters": 1024 Count of "emitters" per Mod,
        else "Refused. A component gives off nothing, and the log says so";
    PARTICLES = "particles": 65_536 Count of "particles" per Mod,
        else "No more appear until some have ended. All mods together show 4 times as many";
    HUD_TEXT = "hud_text_kib": 512 KiB of "text on the HUD" per Game,
        else "The rest is not shown, and the log says so. Each widget and each option counts 32 bytes more, and a canvas a byte for each of its items";
    MODEL_FILES = "model_files": 8192 Count of "meshes that a level's models name" per Game,
        else "The rest are placeholders";
}
