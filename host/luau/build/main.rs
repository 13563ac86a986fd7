//! Builds the VM and the compiler as wasm, with Zig's Clang.

mod headers;
mod snapshot;
mod sources;
mod unwinding;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use sources::Luau;

/// Zig's C library is a part of both modules, so another series would give other results.
const ZIG_SERIES: &str = "0.16.";

/// `towbar build` has the same where they decide how Zig builds its own libraries, which takes minutes.
const TARGET: &str = "-target wasm32-wasi -O2 -fno-sanitize=undefined -fno-stack-protector -g";

const COMPILING: &str = "-std=c++20 -g0 -DNDEBUG -ffp-contract=off -fno-math-errno -fwrapv \
    -fvisibility=hidden -ffunction-sections -fdata-sections";

/// `setjmp` and `longjmp` become what `unwinding` makes of them.
const FOR_VM: &str = "-fno-exceptions -DLUA_USE_LONGJMP=1 -Ivm -Ivm/include";

/// Enough for the 200 calls that Luau lets its C functions nest.
const VM_STACK_BYTES: u32 = 384 << 10;
const COMPILER_STACK_BYTES: u32 = 4 << 20;

struct Zig {
    program: OsString,
    out: PathBuf,
}

fn main() -> Result<()> {
    for input in ["build", "compiler", "library", "vm"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let program = env::var_os("TOWBAR_ZIG").filter(|it| !it.is_empty()).unwrap_or("zig".into());
    let zig = Zig { program, out: env::var_os("OUT_DIR").context("OUT_DIR")?.into() };
    let (vm, compiler) = (zig.out.join("vm.wasm"), zig.out.join("compiler.wasm"));
    let version = Command::new(&zig.program).arg("version").output();
    if !version.is_ok_and(|it| it.stdout.starts_with(ZIG_SERIES.as_bytes())) {
        // Only then, so that a build which has both modules is kept wherever Zig is later.
        println!("cargo::rerun-if-env-changed=TOWBAR_ZIG\ncargo::rerun-if-env-changed=PATH");
        println!(
            "cargo::warning=Luau mods will not run: install Zig 0.16, or name it in TOWBAR_ZIG"
        );
        return [vm, compiler].iter().try_for_each(|path| Ok(fs::write(path, [])?));
    }
    let luau = Luau::find(&zig.out)?;
    let mut flags = luau.includes();
    flags.extend(headers::write(&zig.out)?);
    let of_vm = [flags.clone(), FOR_VM.split_whitespace().map(Into::into).collect()].concat();
    // For `cargo xtask lint` and `dist`.
    fs::write(zig.out.join("includes.txt"), flags.join("\n".as_ref()).as_encoded_bytes())?;
    fs::copy(luau.licence(), zig.out.join("LICENSE"))?;
    let linked = zig.build("vm", &luau.of_vm(&zig.out)?, &of_vm, VM_STACK_BYTES)?;
    let modules = [
        snapshot::take(&unwinding::rewrite(&linked)?)?,
        unwinding::bare(&zig.build(
            "compiler",
            &luau.of_compiler()?,
            &flags,
            COMPILER_STACK_BYTES,
        )?)?,
    ];
    [vm, compiler].iter().zip(&modules).try_for_each(|(path, bytes)| fs::write(path, bytes))?;
    let hash = Sha256::digest([modules.concat(), fs::read("library/world.luau")?].concat());
    println!(
        "cargo::rustc-env=TOWBAR_LUAU_BUILD=Luau {} {}",
        luau.version,
        hex::encode(&hash[..8])
    );
    Ok(())
}

impl Zig {
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("c++").args(TARGET.split_whitespace());
        command
    }

    /// Zig keeps each object in its cache, so only what has changed is compiled again.
    fn build(
        &self,
        name: &str,
        sources: &[PathBuf],
        flags: &[OsString],
        stack: u32,
    ) -> Result<Vec<u8>> {
        let object = |(number, source): (usize, &PathBuf)| {
            let (object, mut compile) =
                (self.out.join(format!("{name}-{number}.o")), self.command());
            compile.args(COMPILING.split_whitespace()).args(flags);
            run(compile.arg("-c").arg(source).arg("-o").arg(&object), source).map(|()| object)
        };
        let objects = sources.par_iter().enumerate().map(object).collect::<Result<Vec<_>>>()?;
        let (linked, mut link) = (self.out.join(format!("{name}-linked.wasm")), self.command());
        link.args(["-mexec-model=reactor", &format!("-Wl,-z,stack-size={stack}")]);
        run(link.args(objects).arg("-o").arg(&linked), &linked)?;
        Ok(fs::read(linked)?)
    }
}

fn run(command: &mut Command, file: &Path) -> Result<()> {
    let output = command.output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "Zig failed on {}:\n{said}", file.display());
    Ok(())
}
