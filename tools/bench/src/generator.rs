//! How the generator's time grows with an API, beside the time to compile what it writes.

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use towbar_codegen::{Files, Idl};

use crate::race::in_new_processes;

/// The argument with which this program calls [`time_once`].
pub const ONCE: &str = "--generate-once";

const SIZES: [usize; 2] = [1_000, 10_000];
const ROUNDS: u32 = 7;

/// Each class has ten functions, a record and an enum, and all but each fifth has a base.
pub fn synthetic_api(functions: usize) -> String {
    let class = |at: usize| {
        let base = if at.is_multiple_of(5) { String::new() } else { format!(": Part{}", at - 1) };
        format!(
            "enum Mode{at} {{ off, on }}
            record Shape{at} {{ name: string, at: Vec3, mode: Mode{at} }}
            /// One of many parts.
            class Part{at}{base} {{
                static fn all{at}() -> list<Part{at}>;
                static fn find{at}(name: string) -> option<Part{at}>;
                property mass{at}: f32;
                property shape{at}: Shape{at};
                /// Pushes it.
                @server fn push{at}(force: Vec3, at: Vec3);
                fn id{at}() -> u64;
                fn tags{at}(mode: Mode{at}) -> list<string>;
                fn watch{at}(watcher: fn(part: Part{at}, speed: f32) -> bool);
            }}\n"
        )
    };
    let classes: String = (0..functions / 10).map(class).collect();
    format!("api big 1;\nuse core;\n{classes}")
}

fn generate(text: &str) -> Result<Files> {
    Ok(Idl::parse("big.idl", text)?.generate())
}

/// How many seconds generating takes.
pub fn time_once(functions: usize) -> Result<Vec<f64>> {
    let text = synthetic_api(functions);
    let began = Instant::now();
    black_box(generate(&text)?);
    Ok(vec![began.elapsed().as_secs_f64()])
}

pub fn report() -> Result<()> {
    let runs = SIZES.map(|size| vec![ONCE.into(), size.to_string().into()]);
    let seconds = in_new_processes(ROUNDS, runs)?.map(|figures| figures[0].median());
    let texts = SIZES.map(synthetic_api);
    println!(
        "\n{:<12}{:>12}{:>14}{:>18}",
        "functions", "generate s", "of smallest", "compile C table s"
    );
    for ((size, text), taken) in SIZES.into_iter().zip(&texts).zip(seconds) {
        let folder = tempfile::tempdir()?;
        generate(text)?.write_to(folder.path())?;
        let mut compile = Command::new("cc");
        compile.args(["-O0", "-c", "-Ihost/capi/include", "-Isdk/c/include/towbar"]);
        compile
            .arg(folder.path().join("host/c/big_host.c"))
            .arg("-o")
            .arg(folder.path().join("big.o"));
        let began = Instant::now();
        ensure!(compile.status()?.success(), "the table did not compile");
        let (compiled, ratio) = (began.elapsed().as_secs_f64(), taken / seconds[0]);
        println!("{size:<12}{taken:>12.3}{ratio:>13.1}x{compiled:>18.2}");
    }
    Ok(())
}
