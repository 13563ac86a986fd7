//! The game's own resources, compiled into it.

use include_dir::{Dir, include_dir};
use towbar::catalog::Pack;

static FILES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/sandbox_res");

pub fn load() -> Pack {
    let (mut folders, mut files) = (vec![&FILES], Vec::new());
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(
            folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents()))),
        );
    }
    Pack::embedded("sandbox_res", files).expect("the sandbox's own pack is sound")
}
