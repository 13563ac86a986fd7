//! Keeping a player's paths, which often hold their name, out of what they share.

use std::path::Path;

/// The text with `<home>` in place of the game's home, and `~` in place of the player's own folder.
///
/// ```
/// # use towbar_catalog::without_private_paths;
/// let text = without_private_paths("cannot read /srv/ada/mods/x", Some("/srv/ada".as_ref()));
/// assert_eq!(text, "cannot read <home>/mods/x");
/// ```
pub fn without_private_paths(text: &str, home: Option<&Path>) -> String {
    let home = home.map(|home| (std::path::absolute(home).unwrap_or(home.into()), "<home>"));
    let folders = home.into_iter().chain(std::env::home_dir().map(|own| (own, "~")));
    folders.fold(text.to_owned(), |text, (folder, stand_in)| hide(text, &folder, stand_in))
}

fn hide(text: String, folder: &Path, stand_in: &str) -> String {
    let path = folder.display().to_string();
    let path = path.trim_end_matches(['/', '\\']);
    let spellings = [path.replace('\\', "\\\\"), path.replace('\\', "/"), path.to_owned()];
    let spellings = spellings.iter().filter(|spelling| spelling.len() > 2);
    spellings.fold(text, |text, spelling| text.replace(spelling, stand_in))
}
