//! Installs the host as a C library.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use towbar_codegen::Files;

use crate::shell::root;

/// The headers that an engine shares with mods.
const SHARED_HEADERS: [&str; 4] = ["value.h", "result.hpp", "containers.hpp", "convert.hpp"];

/// Lays out `bin`, `include` and `lib` in `prefix`, from the folder that Cargo has built them in.
pub fn install(built: &Path, prefix: &Path) -> Result<()> {
    let shared = format!("{DLL_PREFIX}towbar_host{DLL_SUFFIX}");
    let (archive, import) = match (OS, cfg!(target_env = "msvc")) {
        (_, true) => ("towbar_host.lib", "towbar_host.dll.lib"),
        ("windows", _) => ("libtowbar_host.a", "libtowbar_host.dll.a"),
        _ => ("libtowbar_host.a", shared.as_str()),
    };
    // What Rust's standard library and the check of certificates link, which a static library leaves to its user.
    let system: &[&str] = match OS {
        "windows" => &["ws2_32", "userenv", "ntdll", "bcrypt", "advapi32", "pathcch", "crypt32"],
        "macos" => &["iconv", "-framework Security", "-framework CoreFoundation"],
        _ => &["pthread", "dl", "m"],
    };
    let mut files = Files::default();
    let own =
        root().join("host/capi/include/towbar").read_dir()?.map(|entry| entry.map(|it| it.path()));
    let borrowed = SHARED_HEADERS.map(|name| Ok(root().join("sdk/c/include/towbar").join(name)));
    for header in own.chain(borrowed) {
        let header = header?;
        files.add(
            format!("include/towbar/{}", header.file_name().unwrap_or_default().display()),
            fs::read_to_string(header)?,
        );
    }
    let templates = [
        ("TowbarConfig.cmake", "cmake/Towbar"),
        ("TowbarConfigVersion.cmake", "cmake/Towbar"),
        ("towbar.pc", "pkgconfig"),
    ];
    for (name, folder) in templates {
        let text = fs::read_to_string(root().join("host/capi/package").join(name))?
            .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
            .replace("@STATIC@", archive)
            .replace("@SHARED@", &shared)
            .replace("@IMPORT@", import)
            .replace("@SYSTEM_LIST@", &system.join(";"))
            .replace("@SYSTEM_FLAGS@", &format!("-l{}", system.join(" -l")).replace("-l-", "-"));
        files.add(format!("lib/{folder}/{name}"), text);
    }
    files.write_to(prefix)?;
    for (folder, name) in [
        ("lib", archive),
        ("lib", &shared),
        ("lib", import),
        ("bin", &format!("towbar{EXE_SUFFIX}")),
    ] {
        fs::create_dir_all(prefix.join(folder))?;
        fs::copy(built.join(name), prefix.join(folder).join(name))
            .with_context(|| format!("cannot install {name}"))?;
    }
    Ok(())
}
