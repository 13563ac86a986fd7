//! libriscv's interpreter, which Godot Sandbox uses. It counts instructions, and runs `kernels.c`.

use std::cell::RefCell;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libriscv::{Machine, Options, SyscallContext, SyscallResult, syscall, syscall_registry};
use towbar_bench::{Engine, Entrant, Work};

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[syscall_registry]
mod host {
    use super::*;

    #[syscall(id = 500)]
    fn push(cx: &mut SyscallContext) -> SyscallResult<()> {
        let registers = cx.registers()?;
        let (thing, at) = (registers.x(10)?, registers.x(11)?);
        let bytes = cx.memview(at, 12)?;
        let status = ENGINE.with_borrow_mut(|engine| engine.push_from(thing, bytes, 0));
        cx.registers()?.set_x(10, status.into())
    }

    #[syscall(id = 501)]
    fn tally(cx: &mut SyscallContext) -> SyscallResult<()> {
        let amount = cx.registers()?.x(10)?;
        ENGINE.with_borrow_mut(|engine| engine.add(amount as u32));
        Ok(())
    }
}

fn compile() -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("kernels.c"), include_str!("kernels.c"))?;
    let mut zig = Command::new(env::var_os("TOWBAR_ZIG").unwrap_or("zig".into()));
    zig.args([
        "cc",
        "-target",
        "riscv64-linux-musl",
        "-O2",
        "-g",
        "-ffp-contract=off",
        "-rdynamic",
    ]);
    zig.args(["kernels.c", "-o", "kernels"]).current_dir(&folder);
    ensure!(zig.status()?.success(), "kernels.c is not sound");
    Ok(fs::read(folder.path().join("kernels"))?)
}

pub fn entrant(work: Work) -> Result<Entrant> {
    let options = Options::builder().max_memory(64 << 20).args(["kernels"]).build()?;
    let mut machine = Machine::new(compile()?, options, &host::registry()?)?;
    machine.run(u64::MAX)?;
    let hook =
        machine.address_of(&work.export().replace('.', "_"))?.context("it lacks the hook")?;
    Ok(Box::new(move |repeats| {
        for _ in 0..repeats {
            machine
                .setup_vmcall(hook)
                .and_then(|()| machine.run(u64::MAX))
                .expect("it does not trap");
        }
        ENGINE.with_borrow_mut(Engine::take_tally)
    }))
}
