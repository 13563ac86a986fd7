//! Fuzz targets. Each takes any bytes, and panics only if Towbar does or breaks one of its rules.
//! `cargo xtask fuzz` runs them under libFuzzer, and the tests on seeded input.

mod archives;
mod driving;
mod editing;
mod files;
mod game;
mod guest;
mod indexes;
mod luau;
mod media;
mod network;
mod samples;
mod stored;
#[cfg(test)]
mod tests;
mod wasm;

/// One thing that Towbar reads.
pub struct Target {
    /// What `cargo xtask fuzz` calls it.
    pub name: &'static str,
    /// Tries one input.
    pub run: fn(&[u8]),
    /// Input to begin with.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every target.
pub static TARGETS: [Target; 24] = [
    Target { name: "idl", run: files::idl, seeds: || samples::files_named(".idl") },
    Target { name: "gate", run: wasm::gate, seeds: wasm::modules },
    Target { name: "sections", run: wasm::sections, seeds: wasm::lines_and_values },
    Target { name: "values", run: wasm::values, seeds: wasm::shapes_and_values },
    Target { name: "manifests", run: files::manifest, seeds: || samples::files_named("mod.json") },
    Target { name: "packs", run: archives::pack, seeds: archives::of_each_kind },
    Target { name: "profiles", run: archives::profile, seeds: archives::profiles },
    Target { name: "meshes", run: media::mesh, seeds: media::meshes },
    Target { name: "audio", run: media::audio, seeds: media::recordings },
    Target { name: "fonts", run: media::font, seeds: || samples::noise(10) },
    Target { name: "scenes", run: files::scene, seeds: files::scenes },
    Target { name: "languages", run: files::language, seeds: || samples::files_named(".ftl") },
    Target { name: "sounds", run: files::sound, seeds: || samples::files_named(".sound") },
    Target { name: "indexes", run: indexes::part, seeds: indexes::parts },
    Target { name: "roots", run: indexes::root, seeds: indexes::roots },
    Target { name: "keys", run: indexes::key, seeds: indexes::keys },
    Target { name: "games", run: files::game, seeds: files::games },
    Target { name: "luau", run: luau::source, seeds: || samples::noise(48) },
    Target { name: "states", run: luau::state, seeds: luau::states },
    Target { name: "tools", run: driving::conversation, seeds: driving::conversations },
    Target { name: "saves", run: stored::save, seeds: || samples::noise(16) },
    Target { name: "replays", run: stored::replay, seeds: || samples::noise(16) },
    Target { name: "network", run: network::packet, seeds: network::packets },
    Target { name: "guest", run: guest::calls, seeds: || samples::noise(1500) },
];
