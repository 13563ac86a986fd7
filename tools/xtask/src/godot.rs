//! Sets up Godot, lays out the addon, and makes projects that have it.

use std::env::{
    self,
    consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX},
};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::setup::{Compilers, python_tool};
use crate::shell::{cargo, command, copy_files, root, run, run_aside, target};
use crate::{mods, programs, system};

/// Without it the addon's crate is empty.
pub const FEATURE: &str = "--features=towbar-godot-addon/engine";

/// Of Debian's unstable suite, which alone has Godot 4. The last three draw in software.
const PACKAGES: [&str; 5] =
    ["godot", "godot-template-release", "libgl1", "libgl1-mesa-dri", "libglx-mesa0"];
const SUITE: &str = "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian sid main\n";
const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";
const LOADER: &str = "usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2";

/// The folders that have GDScript.
const SCRIPTS: [&str; 4] = ["art", "examples/godot", "host/godot", "tools/bench/godot"];

/// What has Godot check every type, and every script of an addon too.
const STRICT: &str = "
[debug]

gdscript/warnings/directory_rules={\"res://addons\": 1}
gdscript/warnings/untyped_declaration=2
gdscript/warnings/unsafe_method_access=2
gdscript/warnings/unsafe_call_argument=2
gdscript/warnings/unused_variable=2
gdscript/warnings/unused_parameter=2
";

const PRESET: &str = "[preset.0]\nname=\"pack\"\nrunnable=true\nplatform=\"Linux\"\nexport_filter=\"all_resources\"\n\
    include_filter=\"*.txt\"\nexclude_filter=\"\"\n[preset.0.options]\nbinary_format/embed_pck=false\n";

/// Godot's editor, which also runs a project.
pub struct Godot {
    program: PathBuf,
    /// Where Debian's packages are unpacked, if it is theirs.
    unpacked: Option<PathBuf>,
}

impl Godot {
    /// The one that `TOWBAR_GODOT` names, or the one on the PATH, or else Debian's.
    pub fn set_up() -> Result<Self> {
        if let Some(program) =
            env::var_os("TOWBAR_GODOT").map(PathBuf::from).or_else(|| which::which("godot").ok())
        {
            return Ok(Self { program, unpacked: None });
        }
        let folder = target().join("tools/godot");
        let (program, unpacked) = (folder.join("godot"), folder.join("root"));
        if !program.exists() {
            which::which("apt-get")
                .context("Godot 4.5 or later is not on PATH: name it in TOWBAR_GODOT")?;
            unpack_from_debian(&folder, &unpacked)?;
            write_launcher(&program, &unpacked, &unpacked.join(LOADER), "godot")?;
        }
        Ok(Self { program, unpacked: Some(unpacked) })
    }

    /// What a `game.json` launches.
    pub fn program(&self) -> &Path {
        &self.program
    }

    /// It runs in a project, and keeps the editor's settings and the game's own files in there.
    pub fn command(&self, project: &Path) -> Command {
        let mut godot = command(&self.program);
        godot.current_dir(project).envs(own_folders(project));
        godot
    }

    /// Copies a project to `out`, gives it the addon from the folder that Cargo has built it in, and imports its files.
    pub fn make_project(&self, source: &Path, built: &Path, out: &Path) -> Result<()> {
        fs::remove_dir_all(out).ok();
        copy_files(source, out)?;
        lay_out_addon(built, &out.join("addons/towbar"))?;
        fs::write(
            out.join("project.godot"),
            fs::read_to_string(out.join("project.godot"))? + STRICT,
        )?;
        if let Ok(mut game) = fs::read(out.join("game.json"))
            .map(|it| serde_json::from_slice::<serde_json::Value>(&it).unwrap_or_default())
        {
            game["launch"] = serde_json::json!(self.program);
            fs::write(out.join("game.json"), format!("{game:#}\n"))?;
        }
        self.import(out)
    }

    /// As opening the editor does. It fails if Godot reports any error.
    pub fn import(&self, project: &Path) -> Result<()> {
        // Godot may crash as it ends a run in which it has first met an extension.
        fs::create_dir_all(project.join(".godot"))?;
        fs::write(
            project.join(".godot/extension_list.cfg"),
            "res://addons/towbar/towbar.gdextension\n",
        )?;
        quietly(self.command(project).args(["--headless", "--import"])).map(drop)
    }

    /// Exports a project into `out`, and returns what runs that: Godot's release build, if it is at hand.
    pub fn export(&self, project: &Path, out: &Path) -> Result<Command> {
        fs::create_dir_all(out)?;
        fs::write(project.join("export_presets.cfg"), PRESET)?;
        quietly(
            self.command(project)
                .args(["--headless", "--export-pack", "pack"])
                .arg(out.join("game.pck")),
        )?;
        fs::create_dir_all(out.join("addons/towbar/bin"))?;
        link(
            &project.join("addons/towbar/bin").join(library()),
            &out.join("addons/towbar/bin").join(library()),
        )?;
        let mut game = self.command(out);
        match &self.unpacked {
            // A release build takes only the pack that has its program's name.
            Some(unpacked) => {
                fs::copy(unpacked.join(LOADER), out.join("game"))?;
                write_launcher(
                    &out.join("play"),
                    unpacked,
                    &out.join("game"),
                    "godot-template-release",
                )?;
                game = command(out.join("play"));
                game.current_dir(out).envs(own_folders(out));
            }
            None => _ = game.args(["--main-pack", "game.pck"]),
        }
        Ok(game)
    }
}

/// The variables that keep Godot and the game out of the user's own folders.
pub fn own_folders(project: &Path) -> [(&'static str, PathBuf); 4] {
    ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "TOWBAR_HOME"]
        .map(|name| (name, project.join(".own").join(name.to_lowercase())))
}

/// What Godot prints. It exits with 0 after most errors, so those are looked for.
pub fn quietly(godot: &mut Command) -> Result<String> {
    let ended = godot.output().context("cannot start Godot")?;
    let said = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
    let without_progress =
        Vec::from_iter(said.lines().filter(|it| !it.is_empty() && !it.starts_with(['[', '\x1b'])))
            .join("\n");
    ensure!(
        ended.status.success() && !said.contains("ERROR"),
        "Godot has failed ({}):\n{without_progress}",
        ended.status
    );
    Ok(said)
}

/// With an apt configuration of its own, so that the system stays as it is.
fn unpack_from_debian(folder: &Path, unpacked: &Path) -> Result<()> {
    ["state/lists/partial", "cache/archives/partial"]
        .iter()
        .try_for_each(|it| fs::create_dir_all(folder.join(it)))?;
    fs::write(folder.join("sources.list"), SUITE)?;
    fs::write(folder.join("status"), "")?;
    let apt = |arguments: &[&str]| {
        let mut apt = command("apt-get");
        let places = [
            ("Etc::sourcelist", "sources.list"),
            ("Etc::sourceparts", "none"),
            ("State", "state"),
            ("State::status", "status"),
            ("Cache", "cache"),
        ];
        apt.args(
            places.map(|(name, place)| format!("-oDir::{name}={}", folder.join(place).display())),
        );
        run_aside(apt.args(["-qq", "-oDebug::NoLocking=true"]).args(arguments))
    };
    apt(&["update"])?;
    apt(&[&["install", "--download-only", "--no-install-recommends"], &PACKAGES[..]].concat())?;
    for package in folder
        .join("cache/archives")
        .read_dir()?
        .flatten()
        .filter(|it| it.path().extension().is_some_and(|it| it == "deb"))
    {
        run(command("dpkg-deb").arg("--extract").arg(package.path()).arg(unpacked))?;
    }
    Ok(fs::remove_dir_all(folder.join("cache"))?)
}

/// Debian's programs need a newer C library than the system's, so they run through their own loader.
fn write_launcher(path: &Path, unpacked: &Path, loader: &Path, program: &str) -> Result<()> {
    let (libraries, program) = (unpacked.join(LIBRARIES), unpacked.join("usr/bin").join(program));
    let [loader, libraries, program] = [loader, &libraries, &program].map(Path::display);
    fs::write(
        path,
        format!(
            "#!/bin/sh\nexec '{loader}' --library-path '{libraries}:{libraries}/pulseaudio' '{program}' \"$@\"\n"
        ),
    )?;
    run(command("chmod").arg("+x").arg(path))
}

fn library() -> String {
    format!("{DLL_PREFIX}towbar_godot{DLL_SUFFIX}")
}

/// These files are large, and `tar` keeps a link as one.
pub(crate) fn link(from: &Path, to: &Path) -> Result<()> {
    fs::remove_file(to).ok();
    fs::hard_link(from, to)
        .or_else(|_| fs::copy(from, to).map(drop))
        .with_context(|| format!("cannot copy {}", from.display()))
}

/// Writes the folder that a game copies in, with the library and the command that are in `built`.
pub fn lay_out_addon(built: &Path, out: &Path) -> Result<()> {
    copy_files(&root().join("host/godot/addons/towbar"), out)?;
    for (folder, name) in [("bin", library()), ("tools", format!("towbar{EXE_SUFFIX}"))] {
        fs::create_dir_all(out.join(folder))?;
        link(&built.join(&name), &out.join(folder).join(&name))?;
    }
    Ok(fs::write(out.join("tools/.gdignore"), "")?)
}

/// Builds the addon, the command and all else that its tests use.
pub fn build_addon() -> Result<()> {
    run(&mut cargo(["build", "--quiet", "--workspace", "--lib", "--bins", "--examples", FEATURE]))
}

/// Lays the example game out in `out`, as a project that has the addon, with its mods built into `mods` there.
pub fn make_example(godot: &Godot, compilers: &Compilers, out: &Path) -> Result<()> {
    godot.make_project(&root().join("examples/godot"), &target().join("debug"), out)?;
    fs::remove_dir_all(out.join("mods"))?;
    for project in mods::projects()?.iter().filter(|it| it.starts_with("examples/godot/")) {
        run(&mut mods::build_command(
            &programs::built("towbar"),
            compilers,
            project,
            &out.join("mods"),
        ))?;
    }
    Ok(fs::write(out.join("mods/.gdignore"), "")?)
}

/// Formatting and lints of GDScript. Godot itself checks the types, in the tests.
pub fn lint_scripts() -> Result<()> {
    let tools = python_tool("gdtoolkit", "4.5.0")?;
    run(command(tools.join("gdformat")).arg("--check").args(SCRIPTS))?;
    run(command(tools.join("gdlint")).args(SCRIPTS))
}

/// Lints the addon's Rust, runs its tests in the real engine, and leaves the example in `target/games/fold`.
pub fn test(compilers: &Compilers) -> Result<()> {
    [system::FOR_WINDOW, system::SCREEN].into_iter().try_for_each(system::ensure)?;
    let (godot, example) = (Godot::set_up()?, target().join("games/fold"));
    run(&mut cargo([
        "clippy",
        "--workspace",
        "--all-targets",
        FEATURE,
        "--",
        "--deny",
        "warnings",
    ]))?;
    run(cargo(["test", "--workspace", "--test", "in_godot", FEATURE]).envs(compilers.variables()))?;
    make_example(&godot, compilers, &example)?;
    println!("The screenshots are in {}", target().join("tmp/godot/screenshots").display());
    println!("Play: {} --path {}", godot.program.display(), example.display());
    Ok(())
}

/// Sets mods beside GDScript, in an exported game.
pub fn bench(compilers: &Compilers) -> Result<()> {
    build_addon()?;
    programs::build_release(&["--lib", "--bins"])?;
    let (godot, work) = (Godot::set_up()?, target().join("godot-bench"));
    let (source, project, folder) = (work.join("source"), work.join("project"), work.join("mods"));
    copy_files(&root().join("tools/bench/godot"), &source)?;
    fs::copy(root().join("tools/bench/bench.idl"), source.join("bench.idl"))?;
    godot.make_project(&source, &target().join("release"), &project)?;
    run(&mut mods::build_command(
        &programs::built("towbar"),
        compilers,
        "tools/bench/worker",
        &folder,
    ))?;
    for id in ["kernels", "script"] {
        fs::create_dir_all(folder.join(id))?;
        fs::write(folder.join(id).join("mod.json"), r#"{ "version": "1" }"#)?;
    }
    let mut rustc = command(compilers.wasm_rustc());
    rustc.args(
        "--edition=2024 --crate-type=cdylib --target=wasm32-unknown-unknown -Copt-level=3 -Clto"
            .split(' '),
    );
    run(rustc
        .args(["-Cstrip=debuginfo", "tools/bench/src/kernels.rs", "-o"])
        .arg(folder.join("kernels/kernels.wasm")))?;
    let kernels = fs::read_to_string(root().join("tools/bench/src/kernels.luau"))?;
    let script = format!(
        "local function kernels(...)\n{kernels}\nend return kernels(Thing.first, Thing.first().push, tally.add)"
    );
    fs::write(folder.join("script/script.luau"), script)?;
    fs::remove_dir_all(work.join("exported")).ok();
    run(godot.export(&project, &work.join("exported"))?.args(["--headless", "--"]).arg(folder))
}
