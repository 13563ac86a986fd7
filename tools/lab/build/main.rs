//! Makes the lab's APIs, some of them from a seed, and generates their bindings as any engine's
//! build script would. Set `TOWBAR_SEED` to try others.

mod awkward;
mod bounce;
mod dice;
mod layouts;
mod random_api;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use towbar_codegen::{Files, Idl};

use dice::Dice;

const RANDOM_APIS: usize = 8;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-env-changed=TOWBAR_SEED");
    println!("cargo::rerun-if-changed=lab.idl");
    let mut dice = Dice::new(env::var("TOWBAR_SEED").map_or(Ok(1), |seed| seed.parse())?);
    generate(Path::new("lab.idl"), &out.join("lab"))?;
    println!("cargo::rerun-if-changed=arena/arena.idl");
    generate(Path::new("arena/arena.idl"), &out.join("arena"))?;

    let mut apis = awkward::apis();
    apis.extend(
        (0..RANDOM_APIS).map(|number| random_api::api(&format!("random{number}"), &mut dice)),
    );
    let uses: String = apis.iter().map(|(name, _)| format!("use {name};\n")).collect();
    apis.push(("names".into(), format!("api names 1;\n{uses}")));
    let mut files = Files::default();
    apis.into_iter().for_each(|(name, text)| files.add(format!("{name}.idl"), text));
    files.add("game.json", r#"{ "id": "names", "idl": "names.idl" }"#);
    files.write_to(&out.join("names"))?;
    generate(&out.join("names/names.idl"), &out.join("names"))?;

    let bounce = bounce::Bounce::new(&mut dice);
    bounce.files().write_to(&out.join("bounce"))?;
    generate(&out.join("bounce/bounce.idl"), &out.join("bounce"))?;
    layouts::measure(&bounce, &out.join("bounce"))
}

fn generate(idl: &Path, out: &Path) -> Result<()> {
    Idl::load(idl)?.generate().write_to(out)?;
    Ok(())
}
