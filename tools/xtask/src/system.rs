//! The system packages that WAMR needs to build: CMake and libclang.

use std::env;
use std::path::Path;

use anyhow::{Result, bail};

use crate::shell::{command, output_of, run_aside};

struct Installer {
    program: &'static str,
    install: &'static [&'static str],
    cmake: &'static [&'static str],
    libclang: &'static str,
    needs_root: bool,
}

const INSTALLERS: [Installer; 6] = {
    const fn linux(
        program: &'static str,
        install: &'static [&'static str],
        libclang: &'static str,
    ) -> Installer {
        Installer { program, install, cmake: &["cmake", "make"], libclang, needs_root: true }
    }
    [
        linux("apt-get", &["install", "-y", "--no-install-recommends"], "libclang-dev"),
        linux("dnf", &["install", "-y"], "clang-devel"),
        linux("zypper", &["install", "-y"], "clang-devel"),
        linux("pacman", &["-S", "--noconfirm", "--needed"], "clang"),
        Installer {
            program: "brew",
            install: &["install"],
            cmake: &["cmake"],
            libclang: "llvm",
            needs_root: false,
        },
        Installer {
            program: "winget",
            install: &["install"],
            cmake: &["Kitware.CMake"],
            libclang: "LLVM.LLVM",
            needs_root: false,
        },
    ]
};

/// Installs what is missing if that needs no password, and otherwise says which command to run.
pub fn ensure_packages() -> Result<()> {
    let has_cmake = on_path("cmake") && (cfg!(windows) || on_path("make"));
    let has_libclang = has_libclang();
    if has_cmake && has_libclang {
        return Ok(());
    }
    let Some(installer) = INSTALLERS.iter().find(|installer| on_path(installer.program)) else {
        bail!("WAMR needs CMake, make and libclang: install them, and run this again");
    };
    let mut packages = if has_cmake { Vec::new() } else { installer.cmake.to_vec() };
    packages.extend((!has_libclang).then_some(installer.libclang));
    let mut steps = vec![[&[installer.program], installer.install, &packages].concat()];
    if installer.program == "apt-get" {
        steps.insert(0, vec!["apt-get", "update"]);
    }
    if installer.needs_root && output_of(command("id").arg("-u")).as_deref() != Some("0") {
        steps.iter_mut().for_each(|step| step.insert(0, "sudo"));
        if output_of(command("sudo").args(["-n", "true"])).is_none() {
            let lines: Vec<String> = steps.iter().map(|step| step.join(" ")).collect();
            bail!(
                "WAMR needs system packages. Run this, and try again:\n\n    {}\n",
                lines.join(" && ")
            );
        }
    }
    steps.iter().try_for_each(|step| run_aside(command(step[0]).args(&step[1..])))
}

fn on_path(program: &str) -> bool {
    which::which(program).is_ok()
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
