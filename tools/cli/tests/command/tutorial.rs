//! Follows `docs/tutorial.md`.

use std::path::Path;

use towbar_fixtures::ModFolder;
use xtask::shell::root;

use crate::support::{Ran, Scratch, TOWBAR};

/// A block of `sh` is run, and one below a line that ends in "`path`:" is that file. One that opens
/// a window is marked `console`.
fn script_of(text: &str) -> String {
    let (parts, mut script) = (Vec::from_iter(text.split("```")), String::from("set -e\n"));
    for [before, block] in parts.as_chunks().0 {
        let (language, body) = block.split_once('\n').unwrap();
        match before.trim_end().strip_suffix("`:").and_then(|it| it.rsplit('`').next()) {
            _ if language == "sh" => script += body,
            Some(path) if language != "console" => {
                script += &format!("cat > {path} <<'END'\n{body}END\n")
            }
            _ => {}
        }
    }
    script
}

/// Up to the part about Rust, the command lies alone in a folder, and no compiler can be found.
#[cfg(unix)]
#[test]
fn the_tutorial_leads_to_a_mod_that_passes_its_test() {
    let (scratch, text) =
        (Scratch::new(), std::fs::read_to_string(root().join("docs/tutorial.md")).unwrap());
    let (in_luau, in_rust) = text.split_once("## 7. The same in Rust").unwrap();
    let (bin, known) = (scratch.path("bin"), std::env::var_os("PATH").unwrap());
    std::fs::create_dir(&bin).unwrap();
    let usual = ["cat", "cp", "mkdir"].map(|name| Path::new("/bin").join(name));
    for program in usual.iter().map(|it| &**it).chain([Path::new(TOWBAR)]) {
        std::os::unix::fs::symlink(program, bin.join(program.file_name().unwrap())).unwrap();
    }
    let mut shell = scratch.command("/bin/sh");
    shell.args(["-c", &script_of(in_luau)]).env("PATH", &bin).env("CHECKOUT", root());
    Ran::of(shell.env_remove("TOWBAR_ZIG").env_remove("TOWBAR_WASM_RUSTC"))
        .expect(0)
        .says("2 passed, 0 failed");

    let path = std::env::join_paths([bin].into_iter().chain(std::env::split_paths(&known)));
    let mut shell = scratch.command("sh");
    shell.args(["-c", &format!("cd balloon\n{}", script_of(in_rust))]).env("PATH", path.unwrap());
    Ran::of(&mut shell).expect(0).says("2 passed, 0 failed");
    assert_eq!(scratch.listed(), "+balloon@0.1.0");
    assert!(scratch.path("balloon/tests/floating.png").is_file());
}
