//! The system packages that building, testing and linting need.

use std::env;
use std::path::Path;

use anyhow::{Result, bail};

use crate::shell::{command, output_of, run_aside};

/// How each installer is called, and whether it needs root.
const INSTALLERS: [(&str, bool); 6] = [
    ("apt-get install -y --no-install-recommends", true),
    ("dnf install -y", true),
    ("zypper install -y", true),
    ("pacman -S --noconfirm --needed", true),
    ("brew install", false),
    ("winget install", false),
];

/// A program or library, and its package for each of the `INSTALLERS`. A `-` is one that the
/// system's own compiler brings.
pub struct Need(&'static str, &'static str);

/// WAMR is built with these.
pub const TO_BUILD: &[Need] = &[
    Need("cmake", "cmake cmake cmake cmake cmake Kitware.CMake"),
    Need("make", "make make make make - -"),
    Need("ninja", "- - - - - Ninja-build.Ninja"),
    Need("libclang", "libclang-dev clang-devel clang-devel clang llvm LLVM.LLVM"),
];

/// The sandbox's window has sound and gamepads.
pub const FOR_WINDOW: &[Need] = &[
    Need("pkg-config", "pkg-config pkgconf pkg-config pkgconf pkgconf bloodrock.pkg-config-lite"),
    Need("alsa.pc", "libasound2-dev alsa-lib-devel alsa-devel alsa-lib - -"),
    Need("libudev.pc", "libudev-dev systemd-devel systemd-devel systemd-libs - -"),
];

/// One example game is in C++.
pub const FOR_GAMES: &[Need] = &[Need("c++", "g++ gcc-c++ gcc-c++ gcc - -")];

/// The manager for Dear ImGui is linted and tested with the real library.
pub const IMGUI: &[Need] = &[
    Need("pkg-config", "pkg-config pkgconf pkg-config pkgconf pkgconf bloodrock.pkg-config-lite"),
    Need("imgui.pc", "libimgui-dev,libstb-dev - - - - -"),
];

/// The tests draw pictures in software.
pub const TO_TEST: &[Need] =
    &[Need("lavapipe", "mesa-vulkan-drivers mesa-vulkan-drivers libvulkan_lvp vulkan-swrast - -")];

/// The tests check Towbar's signatures with the real minisign, and its own with Towbar.
pub const MINISIGN: &[Need] =
    &[Need("minisign", "minisign minisign minisign minisign minisign jedisct1.minisign")];

/// Godot's tests open a real window, on a screen that nobody sees.
pub const SCREEN: &[Need] =
    &[Need("xvfb-run", "xvfb,xauth xorg-x11-server-Xvfb xvfb-run xorg-server-xvfb - -")];

/// To build for Windows on Linux, and to run the result.
pub const FOR_WINDOWS: &[Need] = &[
    Need("clang", "clang clang clang clang - -"),
    Need("wine", "wine,wine64 wine wine wine - -"),
    Need(
        "x86_64-w64-mingw32-g++",
        "g++-mingw-w64-x86-64 mingw64-gcc-c++ mingw64-cross-gcc-c++ mingw-w64-gcc - -",
    ),
];

/// For the C and C++ of the checkout.
pub const TO_LINT: &[Need] = &[
    Need("clang-format", "clang-format clang-tools-extra clang-tools clang clang-format LLVM.LLVM"),
    Need("clang-tidy", "clang-tidy clang-tools-extra clang-tools clang llvm LLVM.LLVM"),
];

/// Installs what is missing if that needs no password, and otherwise says which command to run.
pub fn ensure(needs: &[Need]) -> Result<()> {
    let is_there = |need: &&Need| match need.0 {
        "libclang" => has_libclang(),
        "ninja" => !cfg!(target_env = "msvc") || on_path("ninja"),
        "lavapipe" => has_lavapipe(),
        name if let Some(library) = name.strip_suffix(".pc") => {
            !cfg!(target_os = "linux")
                || output_of(command("pkg-config").args(["--modversion", library])).is_some()
        }
        program => on_path(program),
    };
    let missing: Vec<&Need> = needs.iter().filter(|need| !is_there(need)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let Some(which) = INSTALLERS.iter().position(|it| it.0.split(' ').next().is_some_and(on_path))
    else {
        let names = Vec::from_iter(missing.iter().map(|need| need.0)).join(", ");
        bail!("these are missing: {names}. Install them, and run this again");
    };
    let packages =
        missing.iter().filter_map(|need| need.1.split(' ').nth(which)).filter(|it| *it != "-");
    let packages = packages.flat_map(|several| several.split(','));
    let (packages, (install, needs_root)) = (Vec::from_iter(packages), INSTALLERS[which]);
    if packages.is_empty() {
        return Ok(());
    }
    let mut steps = vec![[install.split(' ').collect(), packages].concat()];
    if install.starts_with("apt-get") {
        steps.insert(0, vec!["apt-get", "update"]);
    }
    if needs_root && output_of(command("id").arg("-u")).as_deref() != Some("0") {
        steps.iter_mut().for_each(|step| step.insert(0, "sudo"));
        if output_of(command("sudo").args(["-n", "true"])).is_none() {
            let lines = Vec::from_iter(steps.iter().map(|step| step.join(" "))).join(" && ");
            bail!("some system packages are missing. Run this, and try again:\n\n    {lines}\n");
        }
    }
    steps.iter().try_for_each(|step| run_aside(command(step[0]).args(&step[1..])))
}

fn on_path(program: &str) -> bool {
    which::which(program).is_ok()
}

/// Other systems have an adapter in software of their own.
fn has_lavapipe() -> bool {
    let mut drivers =
        Path::new("/usr/share/vulkan/icd.d").read_dir().into_iter().flatten().flatten();
    !cfg!(target_os = "linux")
        || drivers.any(|it| it.file_name().to_string_lossy().starts_with("lvp_icd"))
}

fn has_libclang() -> bool {
    if env::var_os("LIBCLANG_PATH").is_some() {
        return true;
    }
    if !cfg!(target_os = "linux") {
        // It comes with the compiler there.
        return on_path("clang");
    }
    let entries =
        |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let holds_it = |folder: &Path| folder.join("libclang.so").exists();
    ["/usr/lib", "/usr/lib64", "/usr/local/lib"]
        .map(Path::new)
        .iter()
        .any(|lib| holds_it(lib) || entries(lib).any(|inner| holds_it(&inner.join("lib"))))
}
