//! Follows `docs/tutorial.md`.

use std::path::Path;

use towbar_fixtures::ModFolder;
use xtask::shell::root;

use crate::support::{Ran, Scratch, TOWBAR};

/// A block of `sh` is run, and one below a line that ends in "`path`:" is that file. One that opens
/// a window is marked `console`.
#[test]
fn the_tutorial_leads_to_a_mod_that_passes_its_test() {
    let (scratch, text) =
        (Scratch::new(), std::fs::read_to_string(root().join("docs/tutorial.md")).unwrap());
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
    let known = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(
        [Path::new(TOWBAR).with_file_name("")].into_iter().chain(std::env::split_paths(&known)),
    );
    let mut shell = scratch.command("sh");
    Ran::of(shell.args(["-c", &script]).env("PATH", path.unwrap()).env("CHECKOUT", root()))
        .expect(0)
        .says("2 passed, 0 failed");
    assert_eq!(scratch.listed(), "+balloon@0.1.0");
    assert!(scratch.path("balloon/tests/floating.png").is_file());
}
